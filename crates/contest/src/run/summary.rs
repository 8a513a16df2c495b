//! The totals of a run, and whether it passed.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use tickpit_protocol::{EndReason, MatchResult};

use super::{Plan, play::PlayedMatch};
use crate::{Error, Result};

/// Of a run's forfeits and failures, this many are described.
const MAX_EXAMPLES: usize = 5;

/// The normal quantile for 95% confidence.
const Z: f64 = 1.959_964;

pub struct Summary<'a> {
    pub plan: &'a Plan,
    pub matches: u32,
    pub draws: u32,
    pub ticks: u64,
    /// The wins of each player.
    pub wins: Vec<u32>,
    pub endings: BTreeMap<EndReason, u32>,
    /// For each stage of a scenario, its name and how often it was passed.
    pub stages: Vec<(Arc<str>, u32)>,
    /// The result of the first match.
    pub first: Option<MatchResult>,
    /// One for each different match.
    fingerprints: BTreeSet<u64>,
    failures: Examples,
    forfeits: Examples,
}

/// Counts the matches in which something went wrong, and keeps the first few with their seeds.
#[derive(Default)]
struct Examples {
    count: u32,
    first: Vec<String>,
}

impl Examples {
    fn note(&mut self, seed: u64, what: String) {
        self.count += 1;
        if self.first.len() < MAX_EXAMPLES {
            self.first.push(format!("seed {seed}: {what}"));
        }
    }
}

impl<'a> Summary<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        let wins = vec![0; plan.players.len()];
        let stages = plan
            .arena
            .stages
            .iter()
            .enumerate()
            .map(|(index, stage)| (stage.name(index), 0))
            .collect();
        Self {
            plan,
            matches: 0,
            draws: 0,
            ticks: 0,
            wins,
            endings: BTreeMap::new(),
            first: None,
            fingerprints: BTreeSet::new(),
            failures: Examples::default(),
            forfeits: Examples::default(),
            stages,
        }
    }

    pub(super) fn add(&mut self, played: &PlayedMatch) {
        let seed = played.result.seed;
        played.failure().into_iter().for_each(|failure| self.failures.note(seed, failure));
        played.forfeits().for_each(|forfeit| self.forfeits.note(seed, forfeit));
        let PlayedMatch { result, player_ids, .. } = played;
        for ((_, passes), stage) in
            self.stages.iter_mut().zip(result.scenario.iter().flat_map(|scenario| &scenario.stages))
        {
            *passes += u32::from(stage.passed);
        }
        self.matches += 1;
        self.fingerprints.insert(played.fingerprint);
        self.draws += u32::from(result.winners.is_empty());
        self.ticks += result.ticks;
        *self.endings.entry(result.reason).or_default() += 1;
        for (wins, id) in self.wins.iter_mut().zip(player_ids) {
            *wins += u32::from(result.winners.contains(id));
        }
        self.first.get_or_insert_with(|| result.clone());
    }

    /// How many of the matches were not copies of an earlier one.
    pub fn different(&self) -> u32 {
        self.fingerprints.len() as u32
    }

    /// The share of matches, and its interval. Copies of one match count as one trial there.
    pub fn rate(&self, matches: u32) -> [f64; 3] {
        wilson(f64::from(matches) / f64::from(self.matches), self.different().into())
    }

    /// Fails for any forfeit, and for too few passes.
    pub fn verdict(self) -> Result {
        let (matches, passes) = (self.matches, self.matches - self.failures.count);
        let mut problems = self.forfeits.first;
        if self.forfeits.count as usize > problems.len() {
            problems.push(format!("there were {} forfeits in all", self.forfeits.count));
        }
        let rate = f64::from(passes) / f64::from(matches);
        if let Some(least) = self.plan.min_pass_rate.filter(|&least| rate < least) {
            problems.extend(self.failures.first);
            if matches > 1 {
                problems.push(format!(
                    "{passes} of {matches} matches passed, and the least allowed is {}",
                    percent(least)
                ));
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(Error::work(problems.join("\n"))) }
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The share of successes, and Wilson's interval for it, which stays accurate near 0 and 1.
pub fn rate_with_interval(successes: u32, trials: u32) -> [f64; 3] {
    wilson(f64::from(successes) / f64::from(trials), trials.into())
}

fn wilson(rate: f64, count: f64) -> [f64; 3] {
    let centre = rate + Z * Z / (2.0 * count);
    let spread = Z * (rate * (1.0 - rate) / count + Z * Z / (4.0 * count * count)).sqrt();
    let bound = |edge: f64| (edge / (1.0 + Z * Z / count)).clamp(0.0, 1.0);
    [rate, bound(centre - spread), bound(centre + spread)]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_is_wilsons() {
        let percent = |wins, matches| {
            super::rate_with_interval(wins, matches).map(|share| (share * 1000.0).round() / 10.0)
        };
        assert_eq!(percent(50, 100), [50.0, 40.4, 59.6]);
        assert_eq!(percent(10, 10), [100.0, 72.2, 100.0]);
    }
}
