//! What a run is to play: the arena, the players, and what counts as passing.

use std::{num::NonZeroU32, path::PathBuf, sync::Arc, time::Duration};

use tickpit_arena::Arena;
use tickpit_session::headless;

use super::fork::Fork;
use crate::{Error, Player, Result, files::ReplayFiles};

/// What the user asks of a run.
pub struct Options {
    /// The players that the user named, in order. House bots take the other seats, or in a
    /// scenario copies of these.
    pub players: Vec<Player>,
    /// Whether a scenario's `solution` takes the other seats.
    pub uses_solution: bool,
    /// The first match's seed. The default is the arena's, else random.
    pub seed: Option<u64>,
    pub matches: NonZeroU32,
    /// The share of matches that must pass. The default is 1 for a scenario.
    pub min_pass_rate: Option<f64>,
    /// How long a program may take over one answer. `None` waits for ever.
    pub answer_timeout: Option<Duration>,
    /// The replay file. With several matches, each gets its number before the extension.
    pub replay: Option<PathBuf>,
    /// The file for a JUnit report.
    pub junit: Option<PathBuf>,
}

pub struct Plan {
    pub arena: Arc<Arena>,
    pub first_seed: u64,
    pub matches: u32,
    /// One for each seat, except those that a scenario fills itself.
    pub players: Vec<Player>,
    /// The teams of the arena's reserved seats.
    pub(super) seat_teams: Vec<Option<Arc<str>>>,
    pub(super) answer_timeout: Option<Duration>,
    /// `None` when the run is not a test of anything.
    pub(super) min_pass_rate: Option<f64>,
    pub(super) replays: Option<ReplayFiles>,
    pub(super) junit: Option<PathBuf>,
    /// `None` to play from the lobby.
    pub(super) fork: Option<Fork>,
}

impl Plan {
    /// Plans matches from the lobby. `note` is told of any choice that may surprise the user.
    pub fn new(arena: &Arena, options: &Options, note: &dyn Fn(&str)) -> Result<Self> {
        let (name, seats) = (&arena.name, arena.max_players as usize);
        let mut players = options.players.clone();
        if players.len() > seats {
            return Err(Error::input(format!(
                "`{name}` has {seats} seats and you named {} players; name fewer",
                players.len()
            )));
        }
        let filler = match (options.uses_solution, arena.solution) {
            (true, None) => {
                return Err(Error::input(format!(
                    "`{name}` has no `solution`; name a player with --bot or --exec"
                )));
            }
            (true, Some(_)) if players.len() == seats => {
                return Err(Error::input(format!(
                    "`{name}` has no seat left for --solution; leave it out"
                )));
            }
            (true, Some(solution)) => solution,
            (false, _) if arena.is_scenario() && players.is_empty() => {
                let fix = if arena.solution.is_some() {
                    "--exec CMD, --bot KIND or --solution"
                } else {
                    "--exec CMD or --bot KIND"
                };
                return Err(Error::input(format!(
                    "`{name}` is a scenario and needs a player; give {fix}"
                )));
            }
            (false, _) if arena.is_scenario() => {
                // No house bot may earn the pass. The session sees to that for `fillWithBots`.
                if arena.fill_with_bots.is_none() && players.len() < seats {
                    note(&format!(
                        "`{name}` has {seats} seats, and copies of your players take the rest"
                    ));
                    players = players.into_iter().cycle().take(seats).collect();
                }
                return Self::with_players(arena, players, options);
            }
            (false, _) => arena.filler(),
        };
        players.resize(seats, Player::Bot(filler));
        Self::with_players(arena, players, options)
    }

    pub(super) fn with_players(
        arena: &Arena,
        players: Vec<Player>,
        options: &Options,
    ) -> Result<Self> {
        Ok(Self {
            arena: Arc::new(headless::arena(arena)),
            first_seed: options.seed.or(arena.seed).unwrap_or_else(tickpit_random::new_seed),
            matches: options.matches.get(),
            players,
            seat_teams: arena.seats.iter().map(|seat| seat.team.clone()).collect(),
            answer_timeout: options.answer_timeout,
            min_pass_rate: options.min_pass_rate.or(arena.is_scenario().then_some(1.0)),
            replays: (options.replay.as_deref())
                .map(|path| ReplayFiles::new(path, options.matches.get()))
                .transpose()?,
            junit: options.junit.clone(),
            fork: None,
        })
    }
}
