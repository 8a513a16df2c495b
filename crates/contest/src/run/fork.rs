//! A run that begins in the middle of a replay.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use tickpit_protocol::seconds;
use tickpit_session::{SeatInfo, Session, headless::NOW};
use tickpit_text::{printable, quote, unknown};

use super::{Options, Plan};
use crate::{Error, Player, Result, read_recording};

pub struct Fork {
    file: PathBuf,
    tick: u64,
    /// For each player, its seat, and whether that changes hands. A house bot that keeps its seat
    /// remembers the match so far.
    pub seats: Vec<(SeatInfo, bool)>,
    /// Whether even the first match gives the house bots new seeds.
    pub is_reseeded: bool,
}

impl Fork {
    pub fn open(&self, session_id: Arc<str>, is_recorded: bool) -> Result<Session> {
        let mut session = read_recording(&self.file, |recording| {
            Session::fork(recording, self.tick, session_id, is_recorded)
        })?;
        session.start(NOW).map_err(|_| {
            Error::input(format!(
                "the match is over after {:.2} s, or nobody had joined it; give --at an earlier time",
                seconds(session.tick())
            ))
        })?;
        Ok(session)
    }
}

impl Plan {
    /// Plans matches that play on from a tick of a recording. `named_seats` has the seat, by id or
    /// gaii, for each of the first players. `note` is told of each seat that goes to a house bot.
    pub fn from_recording(
        file: &Path,
        tick: u64,
        named_seats: &[String],
        options: &Options,
        note: &dyn Fn(&str),
    ) -> Result<Self> {
        if options.fills_teams {
            return Err(Error::input(
                "a fork hands over single seats; leave out --whole-team, and name each with --seat",
            ));
        }
        let mut fork = Fork {
            file: file.into(),
            tick,
            seats: Vec::new(),
            is_reseeded: options.seed.is_some(),
        };
        let session = fork.open(Arc::default(), false)?;
        if session.tick() + tickpit_protocol::TICKS_PER_STEP <= tick {
            let length = seconds(session.tick());
            return Err(Error::input(format!(
                "the record ends at {length:.2} s; give --at an earlier time"
            )));
        }
        let (arena, mut players) = (session.arena(), options.players.clone());
        let mut free: Vec<_> = session.contestants().cloned().collect();
        if players.len() > free.len() || named_seats.len() > players.len() {
            return Err(Error::input(format!(
                "the match has {} seats, and you named {} players and {} seats; give each --seat a --bot \
                 or an --exec, and no more of those than there are seats",
                free.len(),
                players.len(),
                named_seats.len()
            )));
        }
        for index in 0..players.len() {
            let place = named_seats.get(index).map_or(Ok(0), |name| place_of(name, &free))?;
            fork.seats.push((free.remove(place), true));
        }
        let solution = || {
            let name = quote(&arena.name);
            arena
                .solution
                .ok_or(Error::input(format!("{name} has no `solution`; leave out --solution")))
        };
        let solution = options.uses_solution.then(solution).transpose()?;
        for seat in free {
            let kind = solution.or(seat.bot).unwrap_or(arena.filler());
            let changes_hands = seat.bot != Some(kind);
            if seat.bot.is_none() {
                note(&format!("`{kind}` takes the seat of {}", printable(&seat.gaii)));
            }
            players.push(Player::Bot(kind).into());
            fork.seats.push((seat, changes_hands));
        }
        let plan = Self::with_players(arena, players, options)?;
        Ok(Self { first_seed: options.seed.unwrap_or(session.seed()), fork: Some(fork), ..plan })
    }
}

fn place_of(name: &str, free: &[SeatInfo]) -> Result<usize> {
    let by = |key: fn(&SeatInfo) -> &str| free.iter().position(|seat| key(seat) == name);
    by(|seat| &seat.player_id).or(by(|seat| &seat.gaii)).ok_or_else(|| {
        let names = free.iter().flat_map(|seat| [&*seat.player_id, &*seat.gaii]);
        Error::input(printable(&unknown("seat", name, names)))
    })
}
