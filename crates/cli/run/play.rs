//! One headless match, from its lobby to its result.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tickpit_protocol::{JoinRequest, MatchResult};
use tickpit_session::{Identity, SeatInfo, Session};

use super::{
    Guest, Manners, NOW,
    fork::Fork,
    plan::{Entrant, Plan},
    play_out,
    program::Program,
};
use crate::failure::{Failure, Outcome};

const FAREWELL: Duration = Duration::from_secs(5);

pub struct Played {
    pub result: MatchResult,
    /// For each entrant, the id that it played under.
    pub player_ids: Vec<Arc<str>>,
    pub wall_time: Duration,
}

impl Played {
    /// Why the match is no pass: a failed stage, or in any other arena no win for the first
    /// entrant.
    pub fn failure(&self) -> Option<String> {
        match &self.result.scenario {
            Some(scenario) => scenario.failure(),
            None if self.player_ids.first().is_some_and(|id| self.result.winners.contains(id)) => {
                None
            }
            None => Some("the first player did not win".into()),
        }
    }

    /// Each program that was put out of the match, with the reason.
    pub fn forfeits(&self) -> impl Iterator<Item = String> + '_ {
        let ranking = self.result.ranking.iter();
        ranking.filter_map(|standing| {
            Some(format!("{} forfeited: {}", standing.gaii, standing.forfeit.as_ref()?))
        })
    }
}

pub fn play(plan: &Plan, index: u32) -> Outcome<Played> {
    let began = Instant::now();
    let identity = Identity {
        session_id: format!("run-{}", index + 1).into(),
        seed: plan.first_seed.wrapping_add(index.into()),
    };
    let (mut session, seats) = match &plan.fork {
        None => seat_afresh(plan, identity, index)?,
        Some(fork) => seat_in_fork(plan, fork, identity, index)?,
    };
    let mut guests = Vec::new();
    for (entrant, seat) in plan.entrants.iter().zip(&seats) {
        if let Entrant::Program(command) = entrant {
            guests.push(Guest::new(seat.clone(), Program::start(command, None)?));
        }
    }
    let manners = Manners { patience: plan.patience, farewell: FAREWELL, ends_at_a_forfeit: false };
    let (result, journal) = play_out(&mut session, &mut guests, manners);
    let wall_time = began.elapsed();
    plan.replays.iter().try_for_each(|files| files.write(index, &journal))?;
    let player_ids = seats.into_iter().map(|seat| seat.player_id).collect();
    Ok(Played { result, player_ids, wall_time })
}

/// A match that has just started, and each entrant's seat in it.
fn seat_afresh(plan: &Plan, identity: Identity, index: u32) -> Outcome<(Session, Vec<SeatInfo>)> {
    let open = if plan.replays.is_some() { Session::recorded } else { Session::new };
    let mut session = open(Arc::clone(&plan.arena), identity, NOW);
    let (count, mut seats) = (plan.entrants.len(), Vec::new());
    for seat in 0..count {
        let entrant = (seat + index as usize) % count;
        let team = plan.seat_teams.get(seat).cloned().flatten();
        seats.push(match &plan.entrants[entrant] {
            Entrant::Bot(kind) => session.join_bot(*kind, team, NOW).map_err(Failure::work)?,
            Entrant::Program(_) => {
                let request = JoinRequest {
                    gaii: format!("exec-{}", entrant + 1),
                    team: team.as_deref().map(String::from),
                    join_code: None,
                };
                session.join(&request, NOW).map_err(Failure::input)?
            }
        });
    }
    seats.rotate_right(index as usize % count.max(1));
    session.start(NOW).map_err(Failure::work)?;
    Ok((session, seats))
}

/// The seed is the house bots' only: the world goes on with its own.
fn seat_in_fork(
    plan: &Plan,
    fork: &Fork,
    identity: Identity,
    index: u32,
) -> Outcome<(Session, Vec<SeatInfo>)> {
    let mut session = fork.open(identity.session_id, plan.replays.is_some())?;
    for (entrant, (seat, changes_hands)) in plan.entrants.iter().zip(&fork.seats) {
        let bot = if let Entrant::Bot(kind) = entrant { Some(*kind) } else { None };
        if *changes_hands {
            session.hand_over(seat.number, bot).map_err(Failure::work)?;
        }
    }
    if fork.is_reseeded || index > 0 {
        session.reseed_bots(identity.seed);
    }
    Ok((session, fork.seats.iter().map(|(seat, _)| seat.clone()).collect()))
}
