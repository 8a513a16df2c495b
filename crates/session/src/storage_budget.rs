//! How many bytes a seat may add to its match's journal.
//!
//! The budget grows with game time, so it is the same on every clock. Drawings give way first: past their
//! share, some are left out of the journal. Only past the whole budget is a command refused.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{Error, ErrorCode, NoticeKind, TICKS_PER_SECOND};
use tickpit_sim::{Execute, UnitId};

use crate::{PlayerNumber, Session};

/// A seat has its budget at the start, and gains as much again in each such period.
const PERIOD_TICKS: u64 = 30 * 60 * TICKS_PER_SECOND;
/// Drawings have one part in this many of the budget at the start,
const DRAWINGS_AT_START: u64 = 64;
/// and one part in this many of what it gains.
const DRAWINGS_OF_GAINS: u64 = 4;

/// What the driver lets a seat store, for reasons that the session knows nothing of.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Allowance {
    #[default]
    Everything,
    NoDrawings,
    /// Its commands get this refusal.
    Nothing(Error),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct StoredBytes {
    all: u64,
    drawings: u64,
    has_been_told: bool,
    /// What the driver has yet to take.
    #[serde(skip)]
    unbilled: u64,
    #[serde(skip)]
    allowance: Allowance,
}

impl Session {
    /// Returns what the seat has added to the journal since the last call, and sets what it may add.
    pub fn settle_storage(&mut self, player: PlayerNumber, allowance: Allowance) -> u64 {
        let Ok(unit) = self.unit_of(player) else { return 0 };
        let stored = &mut self.seats[unit].play.stored;
        stored.allowance = allowance;
        std::mem::take(&mut stored.unbilled)
    }

    fn gained(&self, budget: u64) -> u64 {
        (budget / PERIOD_TICKS).saturating_mul(self.tick())
    }

    pub(crate) fn check_storage(&self, unit: UnitId) -> Result<(), Error> {
        let stored = &self.seats[unit].play.stored;
        if let Allowance::Nothing(refusal) = &stored.allowance {
            return Err(refusal.clone());
        }
        match self.seat_stored_bytes {
            Some(budget) if stored.all >= budget.saturating_add(self.gained(budget)) => {
                Err(ErrorCode::RateLimited.because(format!(
                    "a seat's commands may take {budget} bytes of storage, and as many more for each 30 \
                     minutes of play; send fewer or shorter ones"
                )))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn count_stored(&mut self, unit: UnitId, bytes: u64) {
        let stored = &mut self.seats[unit].play.stored;
        stored.all += bytes;
        stored.unbilled += bytes;
    }

    /// Takes out of a step's commands the drawings that are not to be stored.
    pub(crate) fn thin_drawings(&mut self, inputs: &mut [Execute]) {
        let Some(budget) = self.seat_stored_bytes else { return };
        let share = budget / DRAWINGS_AT_START + self.gained(budget) / DRAWINGS_OF_GAINS;
        for Execute { unit, debug, .. } in inputs.iter_mut().filter(|input| input.debug.is_some()) {
            let stored = &mut self.seats[*unit].play.stored;
            if stored.allowance == Allowance::Everything && stored.drawings < share {
                let bytes = serde_json::to_vec(debug).map_or(0, |text| text.len() as u64);
                stored.drawings += bytes;
                self.count_stored(*unit, bytes);
                continue;
            }
            *debug = None;
            if !std::mem::replace(&mut stored.has_been_told, true) {
                let line =
                    "Your drawings pass their share of storage, so the replay will lack some.";
                self.tell(*unit, NoticeKind::DrawingsThinned.saying(line));
            }
        }
    }
}
