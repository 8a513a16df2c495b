//! The first line of a journal or a replay, and whether this release can play the match that it describes.
//!
//! These names are a stored format. Add fields with a default; never rename or remove one.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tickpit_arena::{Arena, Layout};
use tickpit_sim::{Rules, World};
use tickpit_text::quote;

use crate::{FORMAT_VERSION, JournalError};

/// All that is needed to set the match up again. It has no token and no join code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub format_version: u32,
    pub rules_version: u32,
    #[serde(default = "first_hash_version")]
    pub hash_version: u32,
    pub session_id: Arc<str>,
    pub generation: u32,
    pub seed: u64,
    /// How many player ids the arena had given out, in its earlier matches.
    pub earlier_joins: u32,
    /// An arena file with every default written out.
    pub arena: Value,
    /// The map, what was put on it and the stages, if the seed drew any of that. Otherwise see `arena`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Value>,
    /// The fields that a later release has added.
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

fn first_hash_version() -> u32 {
    1
}

impl Header {
    /// Describes a world that nobody has joined yet.
    pub fn of(world: &World, session_id: Arc<str>, generation: u32, earlier_joins: u32) -> Self {
        let arena = Arena { join_code: None, ..Arena::clone(world.arena()) };
        Self {
            format_version: FORMAT_VERSION,
            rules_version: world.rules().version,
            hash_version: world.rules().hash_version,
            session_id,
            generation,
            seed: world.seed(),
            earlier_joins,
            arena: arena.to_resolved(),
            layout: arena.plan.is_drawn().then(|| world.layout().to_resolved(&arena)),
            unknown: Map::new(),
        }
    }

    pub fn arena(&self) -> Result<Arena, JournalError> {
        Arena::from_resolved(&self.arena)
            .map_err(|mistake| JournalError::unreadable(format!("in its arena, {mistake}")))
    }

    /// The match's map as it began. Nothing is drawn again, since the way of drawing may have changed.
    pub fn layout(&self, arena: &Arena) -> Result<Arc<Layout>, JournalError> {
        match &self.layout {
            Some(layout) => Layout::from_resolved(layout, arena)
                .map_err(|mistake| JournalError::unreadable(format!("in its layout, {mistake}"))),
            None => (arena.plan.as_written())
                .ok_or_else(|| JournalError::unreadable("its map is missing")),
        }
    }

    /// The world before the first entry. `arena` must be the header's own arena, except for its
    /// hosting settings. Under rules that this release lacks, only the hashes can show that the world
    /// plays as recorded.
    pub fn world(&self, arena: Arc<Arena>) -> Result<World, JournalError> {
        let hash_version = self.hash_version;
        if !(1..=Rules::LATEST.hash_version).contains(&hash_version) {
            return Err(JournalError::unreadable(format!("it has hash version {hash_version}")));
        }
        let layout = self.layout(&arena)?;
        let rules = Rules { hash_version, ..Rules::nearest_to(self.rules_version) };
        Ok(World::laid_out(arena, layout, self.seed, rules))
    }

    /// The rules version or the key, of a later release, that this release does not know.
    pub(crate) fn unknown_part(&self) -> Option<String> {
        if self.rules_version > Rules::LATEST.version {
            return Some(format!("rules version {}", self.rules_version));
        }
        let key = (self.unknown.keys().next().cloned())
            .or_else(|| Arena::unknown_key(&self.arena))
            .or_else(|| Layout::unknown_key(self.layout.as_ref()?))?;
        Some(format!("the unknown key {}", quote(&key)))
    }

    /// What this release lacks of the match's rules, if anything. A simulation that then differs from
    /// the recording says nothing against the recording.
    pub fn unsupported(&self) -> Option<String> {
        match Rules::of_version(self.rules_version) {
            None => Some(format!("rules version {}", self.rules_version)),
            Some(_) => self.unknown_part(),
        }
    }
}
