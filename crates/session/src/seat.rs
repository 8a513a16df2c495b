//! A seat: one player's place in an arena, kept from one match to its rematch.

use std::{collections::VecDeque, sync::Arc};

use serde::{Deserialize, Serialize};
use tickpit_bots::HouseBot;
use tickpit_journal::Role;
use tickpit_protocol::{BotKind, CommandId};
use tickpit_sim::{Execute, Mail};

use crate::{
    frame_ids::{FrameIds, IdRanges},
    frames::Delivery,
    mail_log::MailLog,
    mailbox::Mailbox,
    storage_budget::StoredBytes,
    time_bank::TimeUsed,
};

/// The N of `player-N`. It counts joins, and no outside player's is ever given out again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerNumber(pub u32);

impl PlayerNumber {
    pub fn player_id(self) -> Arc<str> {
        format!("player-{}", self.0).into()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeatInfo {
    pub number: PlayerNumber,
    pub player_id: Arc<str>,
    pub gaii: Arc<str>,
    pub team: Option<Arc<str>>,
    pub bot: Option<BotKind>,
}

/// Seats and the world's units are in the same order, so a seat's index is its unit.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub info: SeatInfo,
    pub role: Role,
    /// False for a reserved seat whose player has not been heard from.
    pub has_arrived: bool,
    /// Its player has left the arena, and will not be in a rematch.
    pub is_vacated: bool,
    #[serde(skip)]
    pub has_stream: bool,
    /// For a unit whose team or class changes its stats.
    #[serde(skip)]
    pub own_baseline_revision: Option<Arc<str>>,
    pub commands_sent: u32,
    /// It is empty unless a server hosts the match.
    pub mail_log: MailLog,
    pub play: MatchSeat,
}

/// The part of a seat that a rematch resets.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct MatchSeat {
    pub bot: Option<Box<HouseBot>>,
    pub queue: VecDeque<Execute>,
    /// The latest `requestId`s, hashed, with the ids that they got.
    pub requests: VecDeque<(u64, CommandId)>,
    pub missed_turns: u32,
    pub time_used: TimeUsed,
    /// It joined while this turn was already being waited for, so missing it does not count.
    pub is_excused: bool,
    /// Why its player was put out of the match.
    pub forfeit: Option<String>,
    pub mailbox: Mailbox,
    pub delivery: Delivery,
    pub ids: FrameIds,
    pub stored: StoredBytes,
}

impl Seat {
    /// With `logged_under`, an outside player's mail also goes into its log.
    #[inline]
    pub fn put_mail(&mut self, mail: Mail, capacity: usize, logged_under: Option<IdRanges>) {
        if let Some(ranges) = logged_under.filter(|_| self.info.bot.is_none()) {
            self.mail_log.put(self.play.ids.next(ranges), mail.clone(), capacity);
        }
        self.play.mailbox.put(mail, capacity);
    }
}
