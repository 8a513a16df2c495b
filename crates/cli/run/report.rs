//! A run's results, for people: one match in full, or many as rates. And the run's verdict.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    sync::Arc,
};

use tickpit_protocol::{EndReason, MatchResult, seconds};
use tickpit_text::printable;

use super::{plan::Plan, play::Played};
use crate::{
    failure::{Failure, Outcome},
    table::{row, write_table},
};

/// Of a run's forfeits and failures, this many are spelt out.
const MAX_EXAMPLES: usize = 5;

/// The normal quantile for 95% confidence.
const Z: f64 = 1.959_964;

pub struct Tally<'a> {
    plan: &'a Plan,
    matches: u32,
    draws: u32,
    ticks: u64,
    /// For each entrant.
    wins: Vec<u32>,
    endings: BTreeMap<EndReason, u32>,
    latest: Option<MatchResult>,
    failures: Examples,
    forfeits: Examples,
    /// For each stage of a scenario, its name and how often it was passed.
    stages: Vec<(Arc<str>, u32)>,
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

impl<'a> Tally<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let wins = vec![0; plan.entrants.len()];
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
            latest: None,
            failures: Examples::default(),
            forfeits: Examples::default(),
            stages,
        }
    }

    pub fn add(&mut self, played: Played) {
        let seed = played.result.seed;
        played.failure().into_iter().for_each(|failure| self.failures.note(seed, failure));
        played.forfeits().for_each(|forfeit| self.forfeits.note(seed, forfeit));
        let Played { result, player_ids, .. } = played;
        for ((_, passes), stage) in
            self.stages.iter_mut().zip(result.scenario.iter().flat_map(|scenario| &scenario.stages))
        {
            *passes += u32::from(stage.passed);
        }
        self.matches += 1;
        self.draws += u32::from(result.winners.is_empty());
        self.ticks += result.ticks;
        *self.endings.entry(result.reason).or_default() += 1;
        for (wins, id) in self.wins.iter_mut().zip(&player_ids) {
            *wins += u32::from(result.winners.contains(id));
        }
        self.latest = Some(result);
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match &self.latest {
            Some(result) if self.matches == 1 => write_match(out, result),
            _ => self.write_rates(out),
        }
    }

    /// Fails for any forfeit, and for too few passes.
    pub fn verdict(self) -> Outcome {
        let (matches, passes) = (self.matches, self.matches - self.failures.count);
        let mut complaints = self.forfeits.first;
        if self.forfeits.count as usize > complaints.len() {
            complaints.push(format!("there were {} forfeits in all", self.forfeits.count));
        }
        let rate = f64::from(passes) / f64::from(matches);
        if let Some(least) = self.plan.min_pass_rate.filter(|&least| rate < least) {
            complaints.extend(self.failures.first);
            if matches > 1 {
                complaints.push(format!(
                    "{passes} of {matches} matches passed, and the least allowed is {}",
                    percent(least)
                ));
            }
        }
        if complaints.is_empty() { Ok(()) } else { Err(Failure::work(complaints.join("\n"))) }
    }

    fn write_pass_rates(&self, out: &mut impl Write) -> io::Result<()> {
        let mut rows = vec![row!["STAGE", "PASSED", "RATE", "95% INTERVAL"]];
        for (index, (name, passes)) in self.stages.iter().enumerate() {
            let [rate, low, high] = rate_with_interval(*passes, self.matches).map(percent);
            rows.push(row![
                format!("{}. {name}", index + 1),
                passes,
                rate,
                format!("{low} to {high}")
            ]);
        }
        write_table(out, &rows)
    }

    fn write_rates(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { plan, matches, draws, .. } = *self;
        let (name, seed) = (printable(&plan.arena.name), plan.first_seed);
        let mean_seconds = seconds(self.ticks) / f64::from(matches);
        writeln!(
            out,
            "{name}: {matches} matches from seed {seed}, {mean_seconds:.1} s each on average\n"
        )?;
        if !self.stages.is_empty() {
            return self.write_pass_rates(out);
        }
        let mut rows = vec![row!["PLAYER", "WON", "DRAWN", "LOST", "WIN RATE", "95% INTERVAL"]];
        for (index, (entrant, &wins)) in plan.entrants.iter().zip(&self.wins).enumerate() {
            let [rate, low, high] = rate_with_interval(wins, matches).map(percent);
            rows.push(row![
                format!("{}. {entrant}", index + 1),
                wins,
                draws,
                matches - wins - draws,
                rate,
                format!("{low} to {high}")
            ]);
        }
        write_table(out, &rows)?;
        let endings: Vec<_> =
            self.endings.iter().map(|(reason, count)| format!("{reason} {count}")).collect();
        writeln!(out, "\nEnded by: {}", endings.join(", "))
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn write_match(out: &mut impl Write, result: &MatchResult) -> io::Result<()> {
    let cause = result.abort_cause.as_ref().map(|cause| format!(" ({cause})")).unwrap_or_default();
    writeln!(out, "{}\n", printable(&format!("{}: {}{cause}", result.name, result.headline())))?;
    if let Some(scenario) = &result.scenario {
        let mut rows = vec![row!["STAGE", "SECONDS", "OUTCOME"]];
        for (index, stage) in scenario.stages.iter().enumerate() {
            rows.push(row![
                format!("{}. {}", index + 1, stage.name),
                format!("{:.1}", stage.seconds),
                stage.reason.as_deref().unwrap_or("passed")
            ]);
        }
        write_table(out, &rows)?;
        writeln!(out)?;
    }
    let mut rows = vec![row!["RANK", "PLAYER", "TEAM", "SCORE", "DEALT", "TAKEN", "FATE"]];
    for standing in &result.ranking {
        let fate = match standing.down_reason.zip(standing.down_tick) {
            _ if standing.forfeit.is_some() => "forfeited".into(),
            Some((reason, tick)) => format!("down at {:.1} s: {reason}", seconds(tick)),
            None => "up".into(),
        };
        let [dealt, taken] =
            [standing.damage_dealt, standing.damage_taken].map(|damage| format!("{damage:.1}"));
        rows.push(row![
            standing.rank,
            standing.gaii,
            standing.team.as_deref().unwrap_or("-"),
            standing.score,
            dealt,
            taken,
            fate
        ]);
    }
    write_table(out, &rows)?;
    writeln!(out, "\nseed {}, state hash {}", result.seed, printable(&result.state_hash))
}

/// The share of successes, and Wilson's interval for it, which stays honest near 0 and 1.
fn rate_with_interval(successes: u32, trials: u32) -> [f64; 3] {
    let (count, rate) = (f64::from(trials), f64::from(successes) / f64::from(trials));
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
