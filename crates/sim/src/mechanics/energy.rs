//! The reserve: fuel, ammunition and health at once. Only damage and drains can empty it.

use serde::{Deserialize, Serialize};
use tickpit_geometry::round3;
use tickpit_protocol::{ActionType, DownReason, Drain, EnergyLedger, EnergyUse};

use crate::{digest::Digest, usage::Spending};

/// The motor, a tow and a hack never draw the reserve below this.
const LAST_RESERVE: f64 = 1.0;

/// A reserve below this is only rounding error, and counts as empty.
const EMPTY: f64 = 1e-9;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Energy {
    reserve: f64,
    ledger: EnergyLedger,
    spending: Spending,
    /// What emptied the reserve, once something has.
    spent_by: Option<DownReason>,
}

impl Energy {
    pub fn new(reserve: f64) -> Self {
        Self {
            reserve,
            ledger: EnergyLedger { initial: reserve, ..Default::default() },
            spending: Spending::default(),
            spent_by: None,
        }
    }

    pub fn digest(&self, digest: &mut Digest) {
        let &Self { reserve, spent_by, ledger, spending: _ } = self;
        digest.amounts(&[reserve]);
        digest.since_version(2, |digest| {
            // A result has this as `damageTaken`. The rest of the ledger only explains the reserve.
            digest.amounts(&[ledger.damage]);
            digest.optional(spent_by, |digest, reason| digest.counts(&[reason as u64]));
        });
    }

    pub fn reserve(&self) -> f64 {
        self.reserve
    }

    pub fn ledger(&self) -> EnergyLedger {
        self.ledger
    }

    pub fn report(&self) -> EnergyUse {
        EnergyUse {
            initial: round3(self.ledger.initial),
            gained: round3(self.ledger.gained),
            actions: self.spending.by_action(),
            drains: self.spending.by_drain(),
            left: round3(self.reserve),
        }
    }

    pub fn spent_by(&self) -> Option<DownReason> {
        self.spent_by
    }

    /// Pays for an action, unless that would leave nothing.
    pub fn pay(&mut self, action: ActionType, cost: f64) -> bool {
        let affordable = cost == 0.0 || self.reserve - cost > EMPTY;
        if affordable {
            self.reserve -= cost;
            self.ledger.actions += cost;
            self.spending.note_action(action, cost);
        }
        affordable
    }

    /// Whether something with this running cost can work at all.
    pub fn can_run(&self, cost_per_second: f64) -> bool {
        cost_per_second == 0.0 || self.reserve > LAST_RESERVE + EMPTY
    }

    /// Draws a running cost as far as the reserve allows, and returns what it drew.
    pub fn draw(&mut self, action: ActionType, need: f64) -> f64 {
        let drawn = need.min(self.reserve - LAST_RESERVE).max(0.0);
        self.reserve -= drawn;
        self.ledger.running += drawn;
        self.spending.note_action(action, drawn);
        drawn
    }

    /// Adds energy, and returns how much was added. An emptied reserve gains nothing.
    pub fn gain(&mut self, amount: f64, max_energy: f64) -> f64 {
        let room = if self.spent_by.is_some() { 0.0 } else { max_energy - self.reserve };
        let gained = amount.min(room).max(0.0);
        self.reserve += gained;
        self.ledger.gained += gained;
        gained
    }

    /// Takes an enemy's damage, and returns what the reserve lost.
    pub fn take_damage(&mut self, amount: f64, cause: DownReason) -> f64 {
        let lost = self.lose(amount, cause);
        self.ledger.damage += lost;
        lost
    }

    pub fn drain(&mut self, amount: f64, drain: Drain, cause: DownReason) {
        let lost = self.lose(amount, cause);
        self.ledger.drained += lost;
        self.spending.note_drain(drain, lost);
    }

    /// Starts a new life with this much energy.
    pub fn refill(&mut self, reserve: f64) {
        self.cap(reserve);
        self.ledger.gained += reserve - self.reserve;
        (self.reserve, self.spent_by) = (reserve, None);
    }

    pub fn cap(&mut self, max_energy: f64) {
        let excess = (self.reserve - max_energy).max(0.0);
        self.reserve -= excess;
        self.ledger.drained += excess;
        self.spending.note_drain(Drain::Capped, excess);
    }

    fn lose(&mut self, amount: f64, cause: DownReason) -> f64 {
        let lost = if self.reserve - amount > EMPTY { amount } else { self.reserve };
        self.reserve -= lost;
        if self.reserve == 0.0 {
            self.spent_by.get_or_insert(cause);
        }
        lost
    }
}
