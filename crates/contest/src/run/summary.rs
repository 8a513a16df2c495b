//! The totals of a run, and whether it passed.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::Arc,
};

use tickpit_protocol::{EndReason, MatchResult};
use tickpit_statistics::Tally;

use super::{Plan, play::PlayedMatch};
use crate::{Error, Result};

/// Of a run's forfeits and failures, this many are described.
const MAX_EXAMPLES: usize = 5;

pub struct Summary<'a> {
    pub plan: &'a Plan,
    pub matches: u32,
    pub draws: u32,
    pub ticks: u64,
    /// The replays that were written, if only losses get one.
    pub lost_replays: Vec<PathBuf>,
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
            lost_replays: Vec::new(),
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
        let PlayedMatch { result, has_won, replay, .. } = played;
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
        self.lost_replays.extend(replay.clone().filter(|_| self.plan.keeps_only_losses));
        for (wins, has_won) in self.wins.iter_mut().zip(has_won) {
            *wins += u32::from(*has_won);
        }
        self.first.get_or_insert_with(|| result.clone());
    }

    /// How many of the matches were not copies of an earlier one.
    pub fn different(&self) -> u32 {
        self.fingerprints.len() as u32
    }

    /// So many of the run's matches.
    pub fn tally(&self, successes: u32) -> Tally {
        Tally { successes, matches: self.matches, different: self.different() }
    }

    pub fn passes(&self) -> Tally {
        self.tally(self.matches - self.failures.count)
    }

    pub(super) fn first_forfeit(&self) -> Option<&String> {
        self.forfeits.first.first()
    }

    pub(super) fn first_failure(&self) -> Option<&String> {
        self.failures.first.first()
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
