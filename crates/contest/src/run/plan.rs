//! What a run is to play: the arena, the players, and what counts as passing.

use std::{num::NonZeroU32, path::PathBuf, sync::Arc};

use tickpit_arena::Arena;
use tickpit_matchup::{seats_each, teams_of};
use tickpit_session::headless;

use super::fork::Fork;
use crate::{Error, NamedPlayer, Player, ProgramOptions, Result, TimeLimits, files::ReplayFiles};

/// What the user asks of a run.
#[derive(Clone)]
pub struct Options {
    /// The players that the user named, in order. House bots take the other seats, or in a
    /// scenario copies of these.
    pub players: Vec<NamedPlayer>,
    /// Whether each player has all the seats of one team.
    pub fills_teams: bool,
    /// Whether a scenario's `solution` takes the other seats.
    pub uses_solution: bool,
    /// The first match's seed. The default is the arena's, else random.
    pub seed: Option<u64>,
    pub matches: NonZeroU32,
    /// The share of matches that must pass. The default is 1 for a scenario.
    pub min_pass_rate: Option<f64>,
    pub programs: ProgramOptions,
    /// The replay file. With several matches, each gets its number before the extension.
    pub replay: Option<PathBuf>,
    /// Whether only the matches that the first player lost get a replay.
    pub keeps_only_losses: bool,
}

pub struct Plan {
    pub arena: Arc<Arena>,
    pub first_seed: u64,
    pub matches: u32,
    /// One for each seat, except those that a scenario fills itself; or one for each team.
    pub players: Vec<NamedPlayer>,
    /// The team of each of the first seats. Seat i goes to player i, counted round and round.
    pub(super) seat_teams: Vec<Option<Arc<str>>>,
    /// How many seats each player has.
    pub(super) seats_each: usize,
    pub(super) limits: TimeLimits,
    /// `None` when the run is not a test of anything.
    pub(super) min_pass_rate: Option<f64>,
    pub(super) replays: Option<ReplayFiles>,
    pub(super) keeps_only_losses: bool,
    /// `None` to play from the lobby.
    pub(super) fork: Option<Fork>,
}

impl Plan {
    /// Plans matches from the lobby. `note` is told of any choice that may surprise the user.
    pub fn new(arena: &Arena, options: &Options, note: &dyn Fn(&str)) -> Result<Self> {
        if options.fills_teams && !arena.is_scenario() {
            return Self::of_teams(arena, options);
        }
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
                let players = with_copies(arena, players);
                if players.len() > options.players.len() {
                    note(&format!(
                        "`{name}` has {seats} seats, and copies of your players take the rest"
                    ));
                }
                return Self::with_players(arena, players, options);
            }
            (false, _) => arena.filler(),
        };
        players.resize(seats, Player::Bot(filler).into());
        Self::with_players(arena, players, options)
    }

    fn of_teams(arena: &Arena, options: &Options) -> Result<Self> {
        let (name, teams, mut players) = (&arena.name, teams_of(arena), options.players.clone());
        if teams.len() < 2 {
            return Err(Error::input(format!("`{name}` has no two teams; leave out --whole-team")));
        }
        if players.len() > teams.len() {
            return Err(Error::input(format!(
                "`{name}` has {} teams and you named {} players; name fewer",
                teams.len(),
                players.len()
            )));
        }
        players.resize(teams.len(), Player::Bot(arena.filler()).into());
        let seats_each = seats_each(arena, teams.len());
        let seat_teams =
            teams.iter().cycle().take(seats_each * teams.len()).cloned().map(Some).collect();
        Ok(Self { seats_each, seat_teams, ..Self::with_players(arena, players, options)? })
    }

    /// A scenario for one player, which has been [prepared](ProgramOptions::prepare).
    pub(crate) fn of_one(
        arena: &Arena,
        player: Player,
        first_seed: u64,
        limits: TimeLimits,
    ) -> Self {
        Self::bare(arena, with_copies(arena, vec![player.into()]), first_seed, limits)
    }

    pub(super) fn with_players(
        arena: &Arena,
        mut players: Vec<NamedPlayer>,
        options: &Options,
    ) -> Result<Self> {
        let matches = options.matches.get();
        let replays =
            options.replay.as_deref().map(|path| ReplayFiles::new(path, matches)).transpose()?;
        options.programs.prepare(
            players.iter_mut().map(|it| &mut it.player),
            options.replay.as_deref().as_slice(),
        )?;
        let first_seed = options.seed.or(arena.seed).unwrap_or_else(tickpit_random::new_seed);
        Ok(Self {
            matches,
            min_pass_rate: options.min_pass_rate.or(arena.is_scenario().then_some(1.0)),
            replays,
            keeps_only_losses: options.keeps_only_losses,
            ..Self::bare(arena, players, first_seed, options.programs.limits)
        })
    }

    fn bare(arena: &Arena, players: Vec<NamedPlayer>, first_seed: u64, limits: TimeLimits) -> Self {
        Self {
            arena: Arc::new(headless::arena(arena)),
            first_seed,
            matches: 1,
            players,
            seat_teams: arena.seats.iter().map(|seat| seat.team.clone()).collect(),
            seats_each: 1,
            limits,
            min_pass_rate: None,
            replays: None,
            keeps_only_losses: false,
            fork: None,
        }
    }
}

/// No house bot may earn a scenario's pass. The session sees to that for `fillWithBots`.
fn with_copies(arena: &Arena, players: Vec<NamedPlayer>) -> Vec<NamedPlayer> {
    let seats =
        if arena.fill_with_bots.is_none() { arena.max_players as usize } else { players.len() };
    let copy = |seat: usize| {
        let (NamedPlayer { player, name }, number) =
            (players[seat % players.len()].clone(), seat / players.len() + 1);
        NamedPlayer {
            player,
            name: name.map(|it| if number == 1 { it } else { format!("{it} #{number}") }),
        }
    };
    (0..seats).map(copy).collect()
}
