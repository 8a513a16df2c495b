//! Finding how many players a server can serve: doubling until a trial fails, and then halving the
//! gap.

use serde::Serialize;

use crate::{LoadError, Plan, Report, run::Tester};

/// The search ends when the largest passing count of players is within this fraction of the
/// smallest failing count.
const CLOSENESS: f64 = 0.1;
const MAX_PLAYERS: u32 = 1_000_000;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Capacity {
    /// The largest number of players that passed.
    pub players: u32,
    pub limited_by: Limit,
    pub trials: Vec<Trial>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    Server,
    Generator,
    OpenFiles,
    Interruption,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub players: u32,
    pub passed: bool,
    pub failures: Vec<String>,
    pub frame_gap_p99_ms: f64,
    pub command_latency_p99_ms: f64,
    pub server_cores: Option<f64>,
    pub generator_cores: f64,
}

pub(crate) async fn search(
    tester: &Tester<'_>,
    first: &Plan,
    on_trial: &dyn Fn(&Trial),
) -> Result<Report, LoadError> {
    let (mut best, mut too_many, mut limited_by) = (None::<Report>, None, Limit::Generator);
    let (mut players, mut trials) = (first.players, Vec::new());
    let last_failure = loop {
        let mut failure = None;
        match tester.run(&Plan { players, ..first.clone() }).await {
            Err(LoadError::TooFewFiles { .. }) if best.is_some() => {
                (too_many, limited_by) = (Some(players), Limit::OpenFiles);
            }
            Err(LoadError::Interrupted) if best.is_some() => {
                limited_by = Limit::Interruption;
                break None;
            }
            Err(error) => return Err(error),
            Ok(report) if report.interrupted && report.violations == 0 => {
                limited_by = Limit::Interruption;
                break best.is_none().then_some(report);
            }
            Ok(report) => {
                trials.push(Trial::of(&report));
                trials.last().into_iter().for_each(on_trial);
                if report.passed {
                    best = Some(report);
                } else if report.violations > 0 {
                    break Some(report);
                } else {
                    let is_ours = report.generator.is_bottleneck;
                    limited_by = if is_ours { Limit::Generator } else { Limit::Server };
                    (too_many, failure) = (Some(players), Some(report));
                }
            }
        }
        match next_trial(best.as_ref().map_or(0, |best| best.plan.players), too_many) {
            Some(next) => players = next,
            None => break failure.filter(|_| best.is_none()),
        }
    };
    let players = best.as_ref().map_or(0, |best| best.plan.players);
    let report = last_failure.or(best).expect("the first trial gave a report or an error");
    Ok(Report { capacity: Some(Capacity { players, limited_by, trials }), ..report })
}

fn next_trial(passed: u32, failed: Option<u32>) -> Option<u32> {
    let Some(failed) = failed else { return Some(2 * passed).filter(|&next| next <= MAX_PLAYERS) };
    let is_close = f64::from(failed - passed) <= (CLOSENESS * f64::from(passed)).max(1.0);
    (!is_close).then(|| passed.midpoint(failed))
}

impl Trial {
    fn of(report: &Report) -> Self {
        Self {
            players: report.plan.players,
            passed: report.passed,
            failures: report.failures.clone(),
            frame_gap_p99_ms: report.frame_gap_ms.p99,
            command_latency_p99_ms: report.command_latency_ms.p99,
            server_cores: report.server.as_ref().map(|server| server.cores),
            generator_cores: report.generator.cores,
        }
    }

    pub fn outcome(&self) -> String {
        match self.passed {
            true => format!("passed, with a p99 latency of {} ms", self.command_latency_p99_ms),
            false => format!("failed: {}", self.failures.join("; ")),
        }
    }
}

impl Capacity {
    pub(crate) fn verdict(&self) -> String {
        let cause = match self.limited_by {
            Limit::Server => return format!("CAPACITY: about {} players", self.players),
            Limit::Generator => {
                "the generator gave out before the server; run it on another machine"
            }
            Limit::OpenFiles => {
                "more would pass the limit on open files; raise it with `ulimit -n`"
            }
            Limit::Interruption => "the search was interrupted",
        };
        format!("CAPACITY: at least {} players ({cause})", self.players)
    }
}

#[cfg(test)]
mod tests {
    use super::next_trial;

    #[test]
    fn the_search_ends_within_a_tenth_of_any_capacity() {
        for capacity in [0, 1, 7, 199, 200, 1234, 50_000] {
            let (mut passed, mut failed, mut next, mut trials) = (0, None, Some(200), 0);
            while let Some(players) = next {
                if players <= capacity {
                    passed = players
                } else {
                    failed = Some(players)
                }
                (next, trials) = (next_trial(passed, failed), trials + 1);
            }
            assert!(
                passed <= capacity && f64::from(passed) * 1.1 >= f64::from(capacity),
                "{capacity}"
            );
            assert!(trials <= 14, "{capacity} took {trials}");
        }
    }
}
