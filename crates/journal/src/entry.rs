//! What a journal holds after its header: entries, each one line of JSON.
//!
//! These names are a stored format. Add fields with a default; never rename or remove one.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{ArenaPatch, BotKind, MatchResult};
use tickpit_sim::{Entrant, Execute, UnitId, World};

use crate::View;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Entry {
    Join(Box<Join>),
    Leave {
        unit: UnitId,
        /// Why the player was put out, if it did not leave by itself.
        #[serde(skip_serializing_if = "Option::is_none")]
        forfeit: Option<String>,
    },
    Start {},
    Reconfigure(Box<ArenaPatch>),
    /// One step, with the commands that it ran.
    Step(Vec<Execute>),
    Abort {
        /// `None` when the host aborted the match.
        #[serde(skip_serializing_if = "Option::is_none")]
        cause: Option<String>,
        /// A fault interrupted a step, so replaying the entries cannot reproduce the final state.
        #[serde(default)]
        is_fault: bool,
    },
    /// The state hash that the entries so far must lead to. It is recorded once per second.
    Hash {
        tick: u64,
        state_hash: String,
    },
    End(Box<MatchResult>),

    // The next four serve recovery, and a replay leaves them out.
    Seat {
        unit: UnitId,
        has_arrived: bool,
        is_vacated: bool,
    },
    Pause(bool),
    /// A command that was accepted. It waits for its step, or is answered at once if its unit cannot play.
    Queue {
        command: Execute,
        /// Its `requestId`, hashed.
        #[serde(skip_serializing_if = "Option::is_none")]
        request: Option<u64>,
        commands_sent: u32,
        /// With a time bank, all that the player has used of it.
        #[serde(skip_serializing_if = "Option::is_none")]
        time_spent_micros: Option<u64>,
    },
    /// The session's serialized state. It only saves time, since the entries alone determine the
    /// match.
    #[serde(skip)]
    Snapshot(Vec<u8>),

    /// In a replay only: what the entry before it did.
    View(View),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Join {
    #[serde(flatten)]
    pub entrant: Entrant,
    /// The N of `player-N`.
    pub number: u32,
    pub role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotKind>,
    pub has_arrived: bool,
    /// The commands that the player sent in the arena's earlier matches.
    pub commands_sent: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Counts toward `maxPlayers`.
    Player,
    /// A house bot that fills a seat until a latecomer takes it. It also counts toward
    /// `maxPlayers`.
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

impl Entry {
    /// Applies the entry to the world. Returns false for a kind of entry that does not change the
    /// world.
    pub fn apply_to(&self, world: &mut World) -> bool {
        match self {
            Self::Join(join) => _ = world.join(join.entrant.clone()),
            Self::Leave { unit, .. } => world.leave(*unit),
            Self::Start {} => world.start(),
            Self::Reconfigure(patch) => world.reconfigure(patch),
            Self::Step(inputs) => world.step(inputs),
            Self::Abort { .. } => world.abort(),
            Self::Hash { .. }
            | Self::End(_)
            | Self::Seat { .. }
            | Self::Pause(_)
            | Self::Queue { .. }
            | Self::Snapshot(_)
            | Self::View(_) => return false,
        }
        true
    }

    pub fn is_for_recovery(&self) -> bool {
        matches!(self, Self::Seat { .. } | Self::Pause(_) | Self::Queue { .. } | Self::Snapshot(_))
    }
}

/// The first line of a journal or a replay.
#[derive(Serialize, Deserialize)]
pub(crate) struct FirstLine<H> {
    pub header: H,
}

pub(crate) fn write_line(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(&mut *out, value).expect("an entry has only text keys");
    out.push(b'\n');
}
