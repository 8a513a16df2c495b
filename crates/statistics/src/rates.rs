//! Shares of matches that were won or passed.

use crate::{Interval, Z};

#[derive(Debug, Clone, Copy)]
pub struct Tally {
    pub successes: u32,
    pub matches: u32,
    /// How many of the matches were not copies of another.
    pub different: u32,
}

impl Tally {
    fn share(self) -> f64 {
        f64::from(self.successes) / f64::from(self.matches)
    }

    pub fn rate(self) -> Interval {
        wilson(self.share(), self.different.into())
    }
}

/// The mean of several tasks' rates. The tasks are fixed, so only the luck within each one counts.
pub fn mean_rate(tasks: &[Tally]) -> Interval {
    let count = tasks.len() as f64;
    let mean = tasks.iter().map(|task| task.share()).sum::<f64>() / count;
    // Two successes and two failures are added, shared among the tasks (Price and Bonett, 2004).
    let added = 2.0 / count;
    let (mut centre, mut variance) = (0.0, 0.0);
    for task in tasks {
        let trials = f64::from(task.different);
        let rate = (task.share() * trials + added) / (trials + 2.0 * added);
        centre += rate / count;
        variance += rate * (1.0 - rate) / (trials - 1.0 + 2.0 * added) / (count * count);
    }
    let Interval { low, high, .. } = Interval::around(centre, f64::sqrt(variance));
    let within_tasks =
        Interval { estimate: mean, low: low.clamp(0.0, mean), high: high.clamp(mean, 1.0) };
    // Too few trials show nothing of the luck within a task, so they are taken as one sample.
    let trials: u32 = tasks.iter().map(|task| task.different).sum();
    let is_sparse = f64::from(trials) < 3.0 * count;
    if is_sparse || tasks.len() == 1 { wilson(mean, trials.into()) } else { within_tasks }
}

/// Wilson's interval stays accurate near 0 and 1.
fn wilson(rate: f64, trials: f64) -> Interval {
    let centre = rate + Z * Z / (2.0 * trials);
    let spread = Z * (rate * (1.0 - rate) / trials + Z * Z / (4.0 * trials * trials)).sqrt();
    let bound = |edge: f64| (edge / (1.0 + Z * Z / trials)).clamp(0.0, 1.0);
    Interval { estimate: rate, low: bound(centre - spread), high: bound(centre + spread) }
}
