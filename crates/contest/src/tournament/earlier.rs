//! The matches that earlier runs have left in a folder, and which of them still count.

use std::collections::{BTreeMap, BTreeSet};

use super::{Entrant, Pairing, Record};

type Key = (u16, Option<u16>, [String; 2]);

pub struct Earlier {
    /// A pair's last line counts.
    latest: BTreeMap<Key, Record>,
    /// The entrants whose files are not those that played some match here.
    pub changed: BTreeSet<usize>,
}

/// What a stored match must have been played with.
pub struct Terms {
    /// For each entrant that is a program, a hash of its files.
    pub files: Vec<Option<String>>,
    /// The programs' time limits and sandbox, in words.
    pub limits: String,
}

impl Earlier {
    /// `files_at_upgrade` stands in for the hashes that a record lacks.
    pub fn new(
        records: Vec<Record>,
        entrants: &[Entrant],
        terms: &Terms,
        files_at_upgrade: &BTreeMap<String, String>,
    ) -> Self {
        let key =
            |it: &Record| (it.round, it.game, it.sides.each_ref().map(|side| side.name.clone()));
        let mut latest =
            BTreeMap::from_iter(records.into_iter().map(|record| (key(&record), record)));
        let indexes = BTreeMap::from_iter(entrants.iter().map(|it| &it.name).zip(0..));
        let mut changed = BTreeSet::new();
        latest.retain(|_, record: &mut Record| {
            let mut is_current =
                record.limits.as_ref().is_none_or(|limits| *limits == terms.limits);
            for side in &record.sides {
                let Some(&index) = indexes.get(&side.name) else { return false };
                let files = side.files.as_ref().or(files_at_upgrade.get(&side.name));
                let has_same_files =
                    terms.files[index].as_ref().is_none_or(|now| files == Some(now));
                let is_same_player = side.player == entrants[index].player_text;
                changed.extend((is_same_player && !has_same_files).then_some(index));
                is_current &= is_same_player && has_same_files;
            }
            is_current
        });
        Self { latest, changed }
    }

    pub fn drop_forfeits(&mut self) {
        self.latest.retain(|_, record| record.sides.iter().all(|side| side.forfeit.is_none()));
    }

    pub fn take(&mut self, pairing: Pairing, entrants: &[Entrant]) -> Option<Record> {
        self.latest.remove(&(
            pairing.round,
            pairing.game,
            pairing.sides.map(|it| entrants[it].name.clone()),
        ))
    }
}
