//! Who plays, and one match from its lobby to its result.

use std::{sync::Arc, time::Duration};

use tickpit_arena::Arena;
use tickpit_protocol::{BotKind, Clock, MatchResult};
use tickpit_session::{Identity, Session};

use super::Args;
use crate::failure::{Failure, Outcome};

/// A headless match never waits, so its session's clock need not move.
const NOW: Duration = Duration::ZERO;

pub struct Plan {
    pub arena: Arc<Arena>,
    pub first_seed: u64,
    /// One for each seat.
    pub entrants: Vec<BotKind>,
    /// The teams of the arena's reserved seats.
    seat_teams: Vec<Option<Arc<str>>>,
}

pub struct Played {
    pub result: MatchResult,
    /// For each entrant, the id that it played under.
    pub player_ids: Vec<Arc<str>>,
}

impl Plan {
    pub fn new(arena: &Arena, args: &Args) -> Outcome<Self> {
        let seats = arena.max_players as usize;
        if args.bots.len() > seats {
            let (name, given) = (&arena.name, args.bots.len());
            return Err(Failure::input(format!(
                "`{name}` has {seats} seats and you named {given} players; name fewer"
            )));
        }
        let mut entrants = args.bots.clone();
        entrants.resize(seats, arena.fill_with_bots.unwrap_or(BotKind::Hunter));
        let headless = Arena {
            clock: Clock::Lockstep,
            seed: None,
            join_code: None,
            seats: Vec::new(),
            ..arena.clone()
        };
        Ok(Self {
            arena: Arc::new(headless),
            first_seed: args.seed.or(arena.seed).unwrap_or_else(tickpit_server::new_seed),
            entrants,
            seat_teams: arena.seats.iter().map(|seat| seat.team.clone()).collect(),
        })
    }

    pub fn play(&self, index: u32) -> Outcome<Played> {
        let identity = Identity {
            session_id: format!("run-{}", index + 1).into(),
            seed: self.first_seed.wrapping_add(index.into()),
        };
        let mut session = Session::new(Arc::clone(&self.arena), identity, NOW);
        let count = self.entrants.len();
        let mut player_ids = vec![Arc::default(); count];
        for seat in 0..count {
            let entrant = (seat + index as usize) % count;
            let team = self.seat_teams.get(seat).cloned().flatten();
            player_ids[entrant] = session
                .join_bot(self.entrants[entrant], team, NOW)
                .map_err(Failure::work)?
                .player_id;
        }
        session.start(NOW).map_err(Failure::work)?;
        loop {
            if let Some(result) = session.result() {
                return Ok(Played { result, player_ids });
            }
            session.play_turn();
        }
    }
}
