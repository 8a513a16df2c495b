//! The ids of a seat's frames.
//!
//! Each journal entry that can bring the seat mail opens a new range of ids, and frames take theirs from
//! the latest range. So an id tells which mail its frame came after, on any server that has the journal.
//! Other seats' commands open no range: the gaps would tell of them through the fog.

use serde::{Deserialize, Serialize};
use tickpit_journal::Entry;
use tickpit_sim::UnitId;

use crate::{Session, seat::Seat};

const IDS_PER_RANGE: u64 = 256;
/// Ids stay exact in JavaScript for an arena's first 131,072 matches.
const IDS_PER_MATCH: u64 = 1 << 36;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FrameIds {
    /// The ranges that were opened for this seat alone.
    own_ranges: u64,
    /// No frame has had a higher id.
    pub last: u64,
}

/// The ranges that have been opened for all seats.
#[derive(Clone, Copy)]
pub(crate) struct IdRanges {
    first_id: u64,
}

impl FrameIds {
    fn first_of_range(&self, shared: IdRanges) -> u64 {
        shared.first_id + self.own_ranges * IDS_PER_RANGE
    }

    pub fn next(&self, shared: IdRanges) -> u64 {
        self.first_of_range(shared).max(self.last + 1)
    }

    /// An earlier server may have used any id of the latest range.
    pub fn use_up_range(&mut self, shared: IdRanges) {
        self.last = self.first_of_range(shared) + IDS_PER_RANGE - 1;
    }
}

impl Session {
    pub(crate) fn open_id_range(&mut self, entry: &Entry) {
        match entry {
            Entry::Queue { command, .. } => self.seats[command.unit].play.ids.own_ranges += 1,
            Entry::Seat { unit, .. } => self.seats[*unit].play.ids.own_ranges += 1,
            Entry::Hash { .. } | Entry::Snapshot(_) | Entry::View(_) => {}
            _ => self.id_ranges += 1,
        }
    }

    /// Every frame of the arena's earlier matches had a lower id.
    pub(crate) fn first_id_of_match(&self) -> u64 {
        u64::from(self.generation.saturating_sub(1)) * IDS_PER_MATCH
    }

    pub(crate) fn id_ranges(&self) -> IdRanges {
        IdRanges { first_id: self.first_id_of_match() + self.id_ranges * IDS_PER_RANGE }
    }

    /// Call it when a client asks for a frame. If many have been sent while the match stood still, an
    /// entry that changes nothing opens another range.
    pub(crate) fn keep_ids_in_range(&mut self, unit: UnitId) {
        let Seat { has_arrived, is_vacated, ref play, .. } = self.seats[unit];
        if play.ids.last >= play.ids.first_of_range(self.id_ranges()) + IDS_PER_RANGE / 2 {
            self.apply_and_record(Entry::Seat { unit, has_arrived, is_vacated });
        }
    }
}
