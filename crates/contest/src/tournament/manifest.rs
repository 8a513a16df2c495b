//! `tournament.json`: the settings that all of a folder's matches share.

use std::{
    collections::BTreeMap,
    fs,
    num::{NonZeroU8, NonZeroU16},
    path::Path,
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tickpit_arena::Arena;
use tickpit_session::{Rules, headless};

use super::{Format, Options, Pairing, folder::replace};
use crate::{Error, Result};

pub const MANIFEST: &str = "tournament.json";
const FORMAT_VERSION: u32 = 2;

const DEFAULT_BEST_OF: NonZeroU8 = NonZeroU8::new(3).unwrap();

/// These names are a stored format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    format_version: u32,
    rules_version: u32,
    /// Each match's seed is made from this.
    seed: u64,
    arena: Value,
    #[serde(default)]
    pub format: Format,
    /// The number that was last asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<NonZeroU16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_of: Option<NonZeroU8>,
    /// The records of version 1 do not say which files played. This has each entrant's, by name, as they
    /// were when a later release first opened the folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files_at_upgrade: BTreeMap<String, String>,
}

/// The arena of the tournament in a folder, if there is one that this release can read.
pub fn stored_arena(folder: &Path) -> Option<Arena> {
    Arena::from_resolved(&Manifest::read(folder)?.arena).ok()
}

impl Manifest {
    fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(MANIFEST)).ok()?).ok()
    }

    pub fn write(&self, folder: &Path) -> Result {
        replace(&folder.join(MANIFEST), format!("{:#}\n", json!(self)).as_bytes())
    }

    /// What a run asks for, or else what its folder has.
    pub fn format_and_rounds(options: &Options<'_>) -> (Format, Option<NonZeroU16>) {
        let (format, rounds) =
            Self::read(options.folder).map(|it| (it.format, it.rounds)).unwrap_or_default();
        let format = options.format.unwrap_or(format);
        (format, options.rounds.or(rounds.filter(|_| format != Format::Knockout)))
    }

    /// Writes a new folder's, or checks this run against the one that is there.
    pub fn write_or_check(arena: &Arena, options: &Options<'_>) -> Result<Self> {
        let (folder, resolved) = (options.folder, headless::arena(arena).to_resolved());
        if !folder.join(MANIFEST).exists() {
            let format = options.format.unwrap_or_default();
            let manifest = Self {
                format_version: FORMAT_VERSION,
                rules_version: Rules::LATEST.version,
                seed: options.seed.or(arena.seed).unwrap_or_else(tickpit_random::new_secret_seed),
                arena: resolved,
                format,
                rounds: options.rounds,
                best_of: (format == Format::Knockout)
                    .then(|| options.best_of.unwrap_or(DEFAULT_BEST_OF)),
                files_at_upgrade: BTreeMap::new(),
            };
            return manifest.write(folder).map(|()| manifest);
        }
        // Read again, so that a key which a later release has added gets its default.
        let is_same_arena = |manifest: &Self| {
            Arena::unknown_key(&manifest.arena).is_none()
                && Arena::from_resolved(&manifest.arena)
                    .is_ok_and(|it| it.to_resolved() == resolved)
        };
        let difference = match Self::read(folder) {
            None => format!("whose {MANIFEST} cannot be read"),
            Some(it) if it.format_version > FORMAT_VERSION => "of a later release".into(),
            Some(it) if Rules::of_version(it.rules_version).is_none() => "under other rules".into(),
            Some(it) if !is_same_arena(&it) => "in another arena".into(),
            Some(it) if options.seed.is_some_and(|seed| seed != it.seed) => {
                format!("from seed {}", it.seed)
            }
            Some(it) if options.format.is_some_and(|format| format != it.format) => {
                format!("in the format {}", it.format)
            }
            Some(it) if options.best_of.is_some_and(|best_of| best_of != it.best_of()) => {
                format!("with --best-of {}", it.best_of())
            }
            Some(manifest) => return Ok(manifest),
        };
        Err(Error::input(format!(
            "{} holds a tournament {difference}; give --out another folder",
            folder.display()
        )))
    }

    /// The rules that its first match was played under.
    pub fn rules(&self) -> Rules {
        Rules::nearest_to(self.rules_version)
    }

    pub fn best_of(&self) -> NonZeroU8 {
        self.best_of.unwrap_or(DEFAULT_BEST_OF)
    }

    /// A one-way hash, so that a match's seed tells nothing of another's. Version 1 counted up.
    pub fn seed_of(&self, pairing: Pairing) -> u64 {
        if self.format_version == 1 {
            return self.seed.wrapping_add(u64::from(pairing.round) - 1);
        }
        let (round, pair) = pairing.seed_slot();
        let hash = Sha256::digest(format!("{} {round} {pair}", self.seed));
        // Under 2^53, as every seed that we draw is.
        hash.iter().take(8).fold(0, |seed, &byte| seed << 8 | u64::from(byte)) >> 11
    }
}
