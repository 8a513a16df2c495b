//! What a run is to play: the arena, the players, and what counts as passing.

use std::{fmt, sync::Arc, time::Duration};

use clap::ArgMatches;
use tickpit_arena::Arena;
use tickpit_protocol::{BotKind, Clock};
use tickpit_text::quote;

use super::{PlayFlags, fork::Fork, replay_file::ReplayFiles};
use crate::failure::{Failure, Outcome};

#[derive(Debug, Clone)]
pub enum Entrant {
    Bot(BotKind),
    /// A shell command.
    Program(String),
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bot(kind) => kind.fmt(f),
            Self::Program(command) => f.write_str(&quote(command)),
        }
    }
}

pub struct Plan {
    pub arena: Arc<Arena>,
    pub first_seed: u64,
    /// One for each seat.
    pub entrants: Vec<Entrant>,
    /// The teams of the arena's reserved seats.
    pub seat_teams: Vec<Option<Arc<str>>>,
    /// None waits for ever.
    pub patience: Option<Duration>,
    /// None when the run is not a test of anything.
    pub min_pass_rate: Option<f64>,
    pub replays: Option<ReplayFiles>,
    /// None to play from the lobby.
    pub fork: Option<Fork>,
}

impl Plan {
    pub fn new(arena: &Arena, args: &PlayFlags, flags: &ArgMatches) -> Outcome<Self> {
        let (name, seats) = (&arena.name, arena.max_players as usize);
        let mut entrants = named_entrants(args, flags);
        if entrants.len() > seats {
            return Err(Failure::input(format!(
                "`{name}` has {seats} seats and you named {} players; name fewer",
                entrants.len()
            )));
        }
        let filler = match (args.solution, arena.solution) {
            (true, None) => {
                return Err(Failure::input(format!(
                    "`{name}` has no `solution`; name a player with --bot or --exec"
                )));
            }
            (true, Some(_)) if entrants.len() == seats => {
                return Err(Failure::input(format!(
                    "`{name}` has no seat left for --solution; leave it out"
                )));
            }
            (true, Some(solution)) => solution,
            (false, _) if arena.is_scenario() && entrants.is_empty() => {
                let mend = if arena.solution.is_some() {
                    "--exec CMD, --bot KIND or --solution"
                } else {
                    "--exec CMD or --bot KIND"
                };
                return Err(Failure::input(format!(
                    "`{name}` is a scenario and needs a player; give {mend}"
                )));
            }
            (false, _) => arena.fill_with_bots.unwrap_or(BotKind::Hunter),
        };
        if arena.is_scenario() && !args.solution && entrants.len() < seats {
            eprintln!(
                "note: `{filler}` takes the other {} seats of `{name}`, and what it achieves counts \
                 as a pass; set `maxPlayers = {}` to test your players alone",
                seats - entrants.len(),
                entrants.len()
            );
        }
        entrants.resize(seats, Entrant::Bot(filler));
        Self::with(arena, entrants, args)
    }

    pub fn with(arena: &Arena, entrants: Vec<Entrant>, args: &PlayFlags) -> Outcome<Self> {
        Ok(Self {
            arena: Arc::new(headless(arena)),
            first_seed: args.seed.or(arena.seed).unwrap_or_else(tickpit_server::new_seed),
            entrants,
            seat_teams: arena.seats.iter().map(|seat| seat.team.clone()).collect(),
            patience: Some(args.exec_timeout).filter(|patience| !patience.is_zero()),
            min_pass_rate: args.min_pass_rate.or(arena.is_scenario().then_some(1.0)),
            replays: (args.replay.as_deref())
                .map(|path| ReplayFiles::new(path, args.matches.get()))
                .transpose()?,
            fork: None,
        })
    }
}

/// An arena as it is played with no server.
pub fn headless(arena: &Arena) -> Arena {
    Arena {
        clock: Clock::Lockstep,
        seed: None,
        join_code: None,
        seats: Vec::new(),
        ..arena.clone()
    }
}

/// The players of `--bot` and `--exec`, in the order that they were written.
pub fn named_entrants(args: &PlayFlags, flags: &ArgMatches) -> Vec<Entrant> {
    let places = |id| flags.indices_of(id).into_iter().flatten();
    let bots = places("bots").zip(args.bots.iter().copied().map(Entrant::Bot));
    let programs = places("programs").zip(args.programs.iter().cloned().map(Entrant::Program));
    let mut named: Vec<_> = bots.chain(programs).collect();
    named.sort_by_key(|(place, _)| *place);
    named.into_iter().map(|(_, entrant)| entrant).collect()
}
