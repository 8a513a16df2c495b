//! Starting a match that has no server: `tickpit run`, a tournament, or a training episode.

use std::{sync::Arc, time::Duration};

use tickpit_arena::Arena;
use tickpit_protocol::{BotKind, Clock, Error, JoinRequest};

use crate::{Identity, SeatInfo, Session};

/// The time to give a headless session in every call. It never waits on its clock.
pub const NOW: Duration = Duration::ZERO;

/// An arena as it is played with no server: in lockstep, and with the caller's seed and players.
pub fn arena(arena: &Arena) -> Arena {
    Arena {
        clock: Clock::Lockstep,
        paced: false,
        refereed: false,
        auto_start: true,
        seed: None,
        join_code: None,
        seats: Vec::new(),
        ..arena.clone()
    }
}

/// Who plays a seat.
#[derive(Debug, Clone)]
pub enum Occupant {
    /// A house bot, which the session names after its kind.
    Bot(BotKind),
    NamedBot {
        gaii: String,
        kind: BotKind,
    },
    /// A player whose commands the caller submits.
    External {
        gaii: String,
    },
}

#[derive(Debug, Clone)]
pub struct SeatRequest {
    pub occupant: Occupant,
    /// `None` lets the session choose.
    pub team: Option<Arc<str>>,
}

#[derive(Debug)]
pub enum StartError {
    /// A player was refused its seat.
    Join(Error),
    /// Every player was seated, but the match could not start.
    Start(Error),
}

/// Seats the players in order and starts the match. Returns the seats in the same order. The arena
/// should come from [`arena`].
pub fn start(
    arena: Arc<Arena>,
    identity: Identity,
    is_recorded: bool,
    requests: Vec<SeatRequest>,
) -> Result<(Session, Vec<SeatInfo>), StartError> {
    let open = if is_recorded { Session::recorded } else { Session::new };
    let mut session = open(arena, identity, NOW);
    session.takes_snapshots = false;
    let seats = requests.into_iter().map(|request| join(&mut session, request));
    let seats = seats.collect::<Result<_, _>>().map_err(StartError::Join)?;
    session.start(NOW).map_err(StartError::Start)?;
    Ok((session, seats))
}

fn join(
    session: &mut Session,
    SeatRequest { occupant, team }: SeatRequest,
) -> Result<SeatInfo, Error> {
    let named = |gaii| JoinRequest {
        gaii,
        team: team.as_deref().map(String::from),
        ..JoinRequest::default()
    };
    match occupant {
        Occupant::Bot(kind) => session.join_bot(kind, team, NOW),
        Occupant::NamedBot { gaii, kind } => session.join_as_bot(&named(gaii), kind, NOW),
        Occupant::External { gaii } => session.join(&named(gaii), NOW),
    }
}
