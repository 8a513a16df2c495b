//! What a journal holds: a header, and then entries. Each is one line of JSON.
//!
//! These names are a stored format. Add fields with a default; never rename or remove one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tickpit_arena::{Arena, Layout, MapSource};
use tickpit_protocol::{ArenaPatch, BotKind, MatchResult};
use tickpit_sim::{Entrant, Execute, RULES_VERSION, UnitId, World};

use crate::{FORMAT_VERSION, JournalError, View};

/// All that is needed to set the match up again. It has no token and no join code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub format_version: u32,
    pub rules_version: u32,
    pub session_id: Arc<str>,
    pub generation: u32,
    pub seed: u64,
    /// How many player ids the arena had given out, in its earlier matches.
    pub earlier_joins: u32,
    /// An arena file with every default written out.
    pub arena: Value,
    /// The map that was generated, and what was put on it. A written map is in `arena`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Value>,
}

impl Header {
    /// Describes a world that nobody has joined yet.
    pub fn of(world: &World, session_id: Arc<str>, generation: u32, earlier_joins: u32) -> Self {
        let arena = Arena { join_code: None, ..Arena::clone(world.arena()) };
        let is_generated = matches!(arena.plan, MapSource::Generated(_));
        Self {
            format_version: FORMAT_VERSION,
            rules_version: RULES_VERSION,
            session_id,
            generation,
            seed: world.seed(),
            earlier_joins,
            arena: arena.to_resolved(),
            layout: is_generated.then(|| world.layout().to_resolved()),
        }
    }

    pub fn arena(&self) -> Result<Arena, JournalError> {
        Arena::from_resolved(&self.arena)
            .map_err(|mistake| JournalError::damaged(format!("in its arena, {mistake}")))
    }

    /// The match's map as it began. The generator is not run again, since it may have changed.
    pub fn layout(&self, arena: &Arena) -> Result<Arc<Layout>, JournalError> {
        match (&self.layout, &arena.plan) {
            (None, MapSource::Written(layout)) => Ok(Arc::clone(layout)),
            (Some(layout), _) => Layout::from_resolved(layout)
                .map_err(|mistake| JournalError::damaged(format!("in its layout, {mistake}"))),
            (None, MapSource::Generated(_)) => Err(JournalError::damaged("its map is missing")),
        }
    }

    /// The world before the first entry. `arena` must be the header's own arena, except for its
    /// hosting settings.
    pub fn world(&self, arena: Arc<Arena>) -> Result<World, JournalError> {
        if self.rules_version != RULES_VERSION {
            return Err(JournalError::OtherRules(self.rules_version));
        }
        let layout = self.layout(&arena)?;
        Ok(World::laid_out(arena, layout, self.seed))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Entry {
    Join(Box<Join>),
    Leave {
        unit: UnitId,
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
    /// A command that was accepted and waits for its step.
    Queue {
        command: Execute,
        /// Its `requestId`, hashed.
        #[serde(skip_serializing_if = "Option::is_none")]
        request: Option<u64>,
        commands_sent: u32,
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
            Self::Leave { unit } => world.leave(*unit),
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
