//! A run that begins in the middle of a replay.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use clap::ArgMatches;
use tickpit_protocol::{BotKind, seconds};
use tickpit_session::{SeatInfo, Session};
use tickpit_text::{printable, quote, unknown};

use super::{
    PlayFlags,
    plan::{Entrant, Plan, named_entrants},
};
use crate::{
    failure::{Failure, Outcome},
    replay,
};

pub struct Fork {
    file: PathBuf,
    tick: u64,
    /// For each entrant, its seat, and whether that changes hands. A house bot that keeps its seat
    /// remembers the match so far.
    pub seats: Vec<(SeatInfo, bool)>,
    /// Whether even the first match gives the house bots other luck than they had.
    pub is_reseeded: bool,
}

impl Fork {
    pub fn open(&self, session_id: Arc<str>, is_recorded: bool) -> Outcome<Session> {
        let mut session = replay::read(&self.file, |recording| {
            Session::fork(recording, self.tick, session_id, is_recorded)
        })?;
        session.start(Duration::ZERO).map_err(|_| {
            Failure::input(format!(
                "the match is over after {:.2} s, or nobody had joined it; give --at an earlier time",
                seconds(session.tick())
            ))
        })?;
        Ok(session)
    }
}

pub fn plan(
    file: &Path,
    tick: u64,
    named_seats: &[String],
    args: &PlayFlags,
    flags: &ArgMatches,
) -> Outcome<Plan> {
    let mut fork =
        Fork { file: file.into(), tick, seats: Vec::new(), is_reseeded: args.seed.is_some() };
    let session = fork.open(Arc::default(), false)?;
    if session.tick() + tickpit_protocol::TICKS_PER_STEP <= tick {
        let length = seconds(session.tick());
        return Err(Failure::input(format!(
            "the record ends at {length:.2} s; give --at an earlier time"
        )));
    }
    let (arena, mut entrants) = (session.arena(), named_entrants(args, flags));
    let mut free: Vec<_> = session.contestants().cloned().collect();
    if entrants.len() > free.len() || named_seats.len() > entrants.len() {
        return Err(Failure::input(format!(
            "the match has {} seats, and you named {} players and {} seats; give each --seat a --bot \
             or an --exec, and no more of those than there are seats",
            free.len(),
            entrants.len(),
            named_seats.len()
        )));
    }
    for index in 0..entrants.len() {
        let place = named_seats.get(index).map_or(Ok(0), |name| place_of(name, &free))?;
        fork.seats.push((free.remove(place), true));
    }
    let solution = || {
        let name = quote(&arena.name);
        arena
            .solution
            .ok_or(Failure::input(format!("{name} has no `solution`; leave out --solution")))
    };
    let solution = args.solution.then(solution).transpose()?;
    for seat in free {
        let kind = solution.or(seat.bot).or(arena.fill_with_bots).unwrap_or(BotKind::Hunter);
        let changes_hands = seat.bot != Some(kind);
        if seat.bot.is_none() {
            eprintln!("note: `{kind}` takes the seat of {}", printable(&seat.gaii));
        }
        entrants.push(Entrant::Bot(kind));
        fork.seats.push((seat, changes_hands));
    }
    let plan = Plan::with(arena, entrants, args)?;
    Ok(Plan { first_seed: args.seed.unwrap_or(session.seed()), fork: Some(fork), ..plan })
}

fn place_of(name: &str, free: &[SeatInfo]) -> Outcome<usize> {
    let by = |key: fn(&SeatInfo) -> &str| free.iter().position(|seat| key(seat) == name);
    by(|seat| &seat.player_id).or(by(|seat| &seat.gaii)).ok_or_else(|| {
        let names = free.iter().flat_map(|seat| [&*seat.player_id, &*seat.gaii]);
        Failure::input(printable(&unknown("seat", name, names)))
    })
}
