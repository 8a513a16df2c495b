//! What results say about skill, and how sure that is: [rates](Tally), [ratings], and a
//! [`SequentialTest`] of two players.
//!
//! Results that are copies of each other set an estimate by how often they came, but count as one
//! trial in its interval.

mod rates;
mod ratings;
mod sequential;

pub use rates::{Tally, mean_rate};
pub use ratings::{Leg, Meeting, Rating, ratings};
pub use sequential::{Decision, Reference, SequentialTest};

/// The normal quantile for 95% confidence.
const Z: f64 = 1.959_964;

/// Elo points in one unit of log-odds.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// An estimate with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Interval {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    fn around(estimate: f64, deviation: f64) -> Self {
        Self { estimate, low: estimate - Z * deviation, high: estimate + Z * deviation }
    }
}

/// The expected score of a player that is ahead by these log-odds.
fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
