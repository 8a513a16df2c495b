//! Several scenarios as one test, with one score.

use tickpit_arena::Arena;
use tickpit_statistics::{Interval, mean_rate};

use super::{Options, Plan, Summary, percent};
use crate::{Error, Result, files::with_suffix};

const MAX_TASKS: usize = 1000;

pub struct Suite {
    pub tasks: Vec<Plan>,
    least_score: f64,
}

impl Suite {
    /// Each task plays the same seeds, unless there is no `seed` and its arena has its own.
    pub fn new(arenas: &[&Arena], options: &Options, note: &dyn Fn(&str)) -> Result<Self> {
        if arenas.len() > MAX_TASKS {
            return Err(Error::input(format!(
                "a suite takes up to {MAX_TASKS} scenarios; name fewer"
            )));
        }
        let seed = tickpit_random::new_seed();
        let plan = |(index, arena): (usize, &&Arena)| {
            let name = &arena.name;
            if !arena.is_scenario() {
                return Err(Error::input(format!(
                    "`{name}` is no scenario, so it cannot be in a suite; run it by itself"
                )));
            }
            if arenas[..index].iter().any(|earlier| earlier.name == *name) {
                return Err(Error::input(format!("`{name}` is in the suite twice; name it once")));
            }
            let options = Options {
                seed: options.seed.or(arena.seed).or(Some(seed)),
                replay: options.replay.as_deref().map(|path| with_suffix(path, name)),
                // The suite's own score decides.
                min_pass_rate: Some(0.0),
                ..options.clone()
            };
            Plan::new(arena, &options, note)
        };
        let tasks = arenas.iter().enumerate().map(plan).collect::<Result<_>>()?;
        Ok(Self { tasks, least_score: options.min_pass_rate.unwrap_or(1.0) })
    }

    /// The mean of the tasks' pass rates.
    pub fn score(summaries: &[Summary<'_>]) -> Interval {
        mean_rate(&Vec::from_iter(summaries.iter().map(Summary::passes)))
    }

    /// Fails for any forfeit, and for too low a score.
    pub fn verdict(&self, summaries: &[Summary<'_>]) -> Result {
        let score = Self::score(summaries).estimate;
        // A mean of rates that is exactly the least may be a hair under it.
        let is_too_low = score < self.least_score - 1e-9;
        let of_task = |summary: &Summary<'_>| {
            let example =
                summary.first_forfeit().or(summary.first_failure().filter(|_| is_too_low))?;
            Some(format!("{}, {example}", summary.plan.arena.name))
        };
        let mut problems = Vec::from_iter(summaries.iter().filter_map(of_task));
        if is_too_low {
            let [score, least] = [score, self.least_score].map(percent);
            problems.push(format!("the score is {score}, and the least allowed is {least}"));
        }
        if problems.is_empty() { Ok(()) } else { Err(Error::work(problems.join("\n"))) }
    }
}
