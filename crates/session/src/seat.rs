//! A seat: one player's place in an arena, kept from one match to its rematch.

use std::{collections::VecDeque, sync::Arc};

use tickpit_bots::HouseBot;
use tickpit_protocol::{BotKind, CommandId};
use tickpit_sim::Execute;

use crate::{frames::Delivery, mailbox::Mailbox};

/// The N of `player-N`. It counts joins, and no outside player's is ever given out again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlayerNumber(pub u32);

#[derive(Debug, Clone, PartialEq)]
pub struct SeatInfo {
    pub number: PlayerNumber,
    pub player_id: Arc<str>,
    pub gaii: Arc<str>,
    pub team: Option<Arc<str>>,
    pub bot: Option<BotKind>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// One of `maxPlayers`.
    Player,
    /// One of them too: a house bot that keeps a seat warm, and gives way to a latecomer.
    StandIn,
    /// One of the arena's own `bots`.
    Resident,
    /// Brought in by a scenario's stage, for this match only.
    Summoned,
}

impl Role {
    pub fn is_counted(self) -> bool {
        matches!(self, Self::Player | Self::StandIn)
    }
}

/// Seats and the world's units are in the same order, so a seat's index is its unit.
pub(crate) struct Seat {
    pub info: SeatInfo,
    pub role: Role,
    /// False for a reserved seat whose player has not been heard from.
    pub has_arrived: bool,
    /// Its player has left the arena, and will not be in a rematch.
    pub is_vacated: bool,
    pub has_stream: bool,
    pub commands_sent: u32,
    pub play: Play,
}

/// The part of a seat that a rematch starts afresh.
#[derive(Default)]
pub(crate) struct Play {
    pub bot: Option<Box<HouseBot>>,
    pub queue: VecDeque<Execute>,
    /// The latest `requestId`s, hashed, with the ids that they got.
    pub requests: VecDeque<(u64, CommandId)>,
    pub missed_turns: u32,
    /// It joined while this turn was already being waited for, so missing it does not count.
    pub is_excused: bool,
    pub mailbox: Mailbox,
    pub delivery: Delivery,
}
