//! Which of two players is better, from as few seeds as will tell.
//!
//! Two generalised sequential probability ratio tests run side by side. Each weighs "no difference"
//! against one player being ahead by a margin. A trial is all that was played on one seed, so
//! matches with swapped seats are never taken for independent.

use std::collections::BTreeSet;

use crate::{ELO_PER_LOGIT, Interval, logistic};

/// The chance, for each of two equal players, that it is called the better one. Twice this is under
/// 5%, with room for the error of the normal approximation.
const FALSE_ALARM: f64 = 0.02;

/// The chance that a player which is ahead by the margin is called equal.
const MISS: f64 = 0.05;

/// A test that stops as soon as it can tends to stop on a lucky run, most of all when the lead is near
/// the margin. An interval there is this much wider, which simulation shows to be enough.
const STOPPING_ALLOWANCE: f64 = 1.025;

/// What the first player's score is set against.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    /// The two play each other.
    EachOther,
    /// Each plays the same task or opponents.
    SameTask,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    First,
    Second,
    /// Neither is ahead by the margin.
    Equal,
    Undecided,
}

pub struct SequentialTest {
    reference: Reference,
    /// As a difference in score.
    margin: f64,
    sums: Sums,
    fingerprints: BTreeSet<u64>,
    /// For each player, whether it has been found not to be ahead.
    is_ruled_out: [bool; 2],
    decision: Decision,
}

/// Sums over trials, of the first player's score and of what that is set against.
#[derive(Default, Clone, Copy)]
struct Sums {
    count: f64,
    scores: [f64; 2],
    squares: [f64; 2],
    products: f64,
}

impl Sums {
    fn add(&mut self, [a, b]: [f64; 2], weight: f64) {
        self.count += weight;
        self.scores = [self.scores[0] + weight * a, self.scores[1] + weight * b];
        self.squares = [self.squares[0] + weight * a * a, self.squares[1] + weight * b * b];
        self.products += weight * a * b;
    }

    fn means(&self) -> [f64; 2] {
        self.scores.map(|sum| sum / self.count)
    }

    /// The variance of `x * first - y * second`.
    fn variance(&self, [x, y]: [f64; 2]) -> f64 {
        let [a, b] = self.means();
        let squares =
            x * x * self.squares[0] + y * y * self.squares[1] - 2.0 * x * y * self.products;
        squares / self.count - (x * a - y * b).powi(2)
    }
}

impl SequentialTest {
    pub fn new(reference: Reference, margin_elo: f64) -> Self {
        Self {
            reference,
            margin: logistic(margin_elo / ELO_PER_LOGIT) - 0.5,
            sums: Sums::default(),
            fingerprints: BTreeSet::new(),
            is_ruled_out: [false; 2],
            decision: Decision::Undecided,
        }
    }

    /// Adds each player's mean score on one seed. Seeds that played alike have the same fingerprint.
    pub fn add(&mut self, scores: [f64; 2], fingerprint: u64) {
        self.sums.add(self.against_reference(scores), 1.0);
        self.fingerprints.insert(fingerprint);
        let (sums, trials) = (self.padded_sums(), self.different() as f64);
        let ([a, b], variance) = (sums.means(), sums.variance([1.0, 1.0]));
        let spread_around = |lead: f64| variance + (a - b - lead).powi(2);
        for (player, lead, decision) in
            [(0, self.margin, Decision::First), (1, -self.margin, Decision::Second)]
        {
            let log_ratio = trials / 2.0 * (spread_around(0.0) / spread_around(lead)).ln();
            if log_ratio >= ((1.0 - MISS) / FALSE_ALARM).ln() {
                self.decision = decision;
            }
            self.is_ruled_out[player] |= log_ratio <= (MISS / (1.0 - FALSE_ALARM)).ln();
        }
        if self.is_ruled_out == [true; 2] {
            self.decision = Decision::Equal;
        }
    }

    /// Stop adding seeds once this is no longer [`Decision::Undecided`].
    pub fn decision(&self) -> Decision {
        self.decision
    }

    /// How many of the seeds were not copies of another.
    pub fn different(&self) -> usize {
        self.fingerprints.len()
    }

    /// How far the first player is ahead.
    pub fn elo(&self) -> Interval {
        let sums = self.padded_sums();
        let [a, b] = sums.means().map(|mean| (mean / (1.0 - mean)).ln());
        let slopes = sums.means().map(|mean| 1.0 / (mean * (1.0 - mean)));
        let variance = sums.variance(slopes).max(0.0) / sums.count;
        let is_close = (sums.scores[0] - sums.scores[1]).abs() / sums.count < 2.0 * self.margin;
        let deviation = variance.sqrt() * if is_close { STOPPING_ALLOWANCE } else { 1.0 };
        Interval::around(ELO_PER_LOGIT * (a - b), ELO_PER_LOGIT * deviation)
    }

    fn against_reference(&self, [first, second]: [f64; 2]) -> [f64; 2] {
        [first, if self.reference == Reference::EachOther { 0.5 } else { second }]
    }

    /// The sums with copies weighed down, and half a trial added for each player, so that a run of
    /// equal results does not pass for certainty.
    fn padded_sums(&self) -> Sums {
        let Sums { count, scores, squares, products } = self.sums;
        let scale = |sum: f64| sum * self.different() as f64 / count.max(1.0);
        let mut sums = Sums {
            count: scale(count),
            scores: scores.map(scale),
            squares: squares.map(scale),
            products: scale(products),
        };
        sums.add(self.against_reference([1.0, 0.0]), 0.5);
        sums.add(self.against_reference([0.0, 1.0]), 0.5);
        sums
    }
}
