//! Joining the reports of a run's generators into the one that a single generator would have made.

use serde::Deserialize;

use crate::{
    Percentiles, Plan, Report, SavedReport, Second,
    measured::{Measured, ServerSample},
    report::Findings,
};

pub fn merge(reports: Vec<SavedReport>) -> Result<Report, String> {
    let plan = plan_of(&reports)?;
    let read = |report: &SavedReport| {
        Findings::deserialize(&report.json)
            .map_err(|cause| format!("a report cannot be read ({cause})"))
    };
    let parts = reports.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let windows = || {
        parts.iter().map(|it| {
            (it.measured.began_at_seconds, it.measured.began_at_seconds + it.measured.seconds)
        })
    };
    let (last_start, first_end) =
        windows().fold((f64::MIN, f64::MAX), |all, it| (all.0.max(it.0), all.1.min(it.1)));
    let together_seconds = (first_end - last_start).max(0.0);

    let mut whole = Findings::default();
    for part in parts {
        whole.measured.add(part.measured);
        whole.error_log.add(part.error_log);
        whole.timeline = overlay(whole.timeline, part.timeline);
        whole.is_interrupted |= part.is_interrupted;
    }
    let mut report = Report::new(plan, whole);
    let failure = (together_seconds < report.duration_seconds / 2.0).then(|| {
        format!("by their clocks the generators ran together for only {together_seconds:.0} s, so the load was less")
    });
    report.check("generators", failure);
    Ok(report)
}

/// The plan of the whole run, if these are all of its reports and no others.
fn plan_of(reports: &[SavedReport]) -> Result<Plan, String> {
    let lone = "a report is not of one generator among several; run each with --generators, --generator-index and --run";
    let parts: Vec<_> =
        reports.iter().map(|it| it.plan.part.as_ref()).collect::<Option<_>>().ok_or(lone)?;
    let (first, part) = reports.first().zip(parts.first()).ok_or("there is no report to merge")?;
    if let Some(other) =
        parts.iter().find(|it| (&it.run, it.generators) != (&part.run, part.generators))
    {
        return Err(format!(
            "the reports are of two runs, `{}` of {} generators and `{}` of {}; give those of one",
            part.run, part.generators, other.run, other.generators
        ));
    }
    if let Some((key, one, other)) = reports.iter().find_map(|it| first.plan.difference(&it.plan)) {
        return Err(format!(
            "one generator had `{key}` {one}, and another {other}; run all with the same flags"
        ));
    }
    for index in 0..part.generators {
        match parts.iter().filter(|it| it.index == index).count() {
            0 => {
                return Err(format!(
                    "generator {index} of the run `{}` has no report here; add it",
                    part.run
                ));
            }
            1 => {}
            _ => return Err(format!("generator {index} has two reports here; give each once")),
        }
    }
    Ok(Plan { part: None, ..first.plan.clone() })
}

impl Measured {
    fn add(&mut self, more: Self) {
        let players = f64::from(self.players) + f64::from(more.players);
        self.seconds += (more.seconds - self.seconds) * f64::from(more.players) / players.max(1.0);
        self.players = self.players.saturating_add(more.players);
        self.steady_players = self.steady_players.saturating_add(more.steady_players);
        self.unseated_players = self.unseated_players.saturating_add(more.unseated_players);
        self.arenas = self.arenas.saturating_add(more.arenas);
        self.after_ramp.add(&more.after_ramp);
        self.whole_run.add(&more.whole_run);
        self.queue_waits.add(&more.queue_waits);
        self.has_left_replays |= more.has_left_replays;
        self.spectators = self.spectators.saturating_add(more.spectators);
        self.timed_spectators = self.timed_spectators.saturating_add(more.timed_spectators);
        self.generator_cores += more.generator_cores;
        self.generator_threads = self.generator_threads.saturating_add(more.generator_threads);
        self.is_bottleneck |= more.is_bottleneck;
        // Each read the same server. The one that waited longest has seen the most of its replays made.
        let seen = |sample: &Option<ServerSample>| sample.map(|it| it.replay_cpu_seconds);
        if seen(&more.server) > seen(&self.server) {
            self.server = more.server;
        }
    }
}

/// Lays two timelines over each other from the ends of their ramps. A second's percentiles are the worse of the two.
fn overlay(one: Vec<Second>, other: Vec<Second>) -> Vec<Second> {
    let [mut joined, shorter] = if one.len() >= other.len() { [one, other] } else { [other, one] };
    for is_ramp in [true, false] {
        let theirs = shorter.iter().filter(|it| it.is_ramp == is_ramp);
        joined
            .iter_mut()
            .filter(|it| it.is_ramp == is_ramp)
            .zip(theirs)
            .for_each(|(ours, theirs)| ours.add(theirs));
    }
    joined
}

impl Second {
    fn add(&mut self, more: &Self) {
        let worse = |a: Percentiles, b: Percentiles| Percentiles {
            p50: a.p50.max(b.p50),
            p99: a.p99.max(b.p99),
            max: a.max.max(b.max),
        };
        self.frames_per_second += more.frames_per_second;
        self.frame_gap_ms = worse(self.frame_gap_ms, more.frame_gap_ms);
        self.command_latency_ms = worse(self.command_latency_ms, more.command_latency_ms);
        self.generator_cores += more.generator_cores;
        self.replay_backlog_seconds = self
            .replay_backlog_seconds
            .into_iter()
            .chain(more.replay_backlog_seconds)
            .reduce(f64::max);
        self.errors = self.errors.saturating_add(more.errors);
        self.violations = self.violations.saturating_add(more.violations);
    }
}
