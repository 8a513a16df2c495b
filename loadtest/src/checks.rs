//! What a test must show to pass.

use tickpit_protocol::STEP_SECONDS;
use tickpit_text::counted;

use crate::{Percentiles, Report};

/// A server leaves about 17 frames unread, and a slow reader takes four a second.
const MAX_FRAME_AGE_MS: f64 = 6000.0;
/// It also leaves those of a round trip, each of which takes that reader five steps to read.
const AGE_PER_ROUND_TRIP: f64 = 6.0;

#[derive(Debug, Clone)]
pub(crate) struct Check {
    pub name: String,
    pub failure: Option<String>,
}

impl Report {
    /// Notes a check that has been made, and why it failed if it did.
    pub(crate) fn check(&mut self, name: &str, failure: Option<String>) {
        self.passed &= failure.is_none();
        self.failures.extend(failure.clone());
        self.checks.push(Check { name: name.into(), failure });
    }

    pub(crate) fn judge(&mut self) {
        let count = self.violations;
        self.check(
            "protocol",
            (count > 0).then(|| format!("the server broke the protocol {count} times")),
        );
        // An interruption may come before a player's turn to join.
        let unseated = if self.interrupted { 0 } else { self.players_unseated as usize };
        let turned_away = || format!("{} never got a seat", counted(unseated, "player"));
        self.check("seats", (unseated > 0).then(turned_away));
        self.check("delivery", self.delivery_failure());
        let has_no_results =
            self.results_checked == 0 && self.commands_sent > self.players_driven.into();
        self.check("results", has_no_results.then(|| "no command got a result".into()));
        self.judge_times();
        if let Some(league) = &self.league {
            self.check(
                "league",
                (league.frames_received == 0).then(|| "the league gave no match".into()),
            );
        }
        if self.replay_backlog.is_some() {
            self.check("replay backlog", self.backlog_failure());
        }
    }

    fn delivery_failure(&self) -> Option<String> {
        if self.frames_received == 0 {
            return Some("no frame came after the ramp".into());
        }
        let of_spectators = self.spectating.as_ref().and_then(|it| it.delivered_fraction);
        let least = self.plan.min_delivered;
        [("frames", self.delivered_fraction), ("spectators' messages", of_spectators)]
            .into_iter()
            .find_map(|(what, part)| {
                let part = part.filter(|&part| part < least)?;
                Some(format!(
                    "{:.1}% of the {what} came, and {}% should",
                    100.0 * part,
                    100.0 * least
                ))
            })
    }

    /// Each limit is raised by what the load itself adds.
    fn judge_times(&mut self) {
        let plan = self.plan.clone();
        let round_trip_ms = 2.0 * (plan.delay_ms + plan.jitter_ms);
        let turn_ms = 1000.0 * (plan.turn_seconds() - STEP_SECONDS).max(0.0);
        // Frames fall on steps, so some gaps are longer than their mean.
        let steps_skipped =
            ((plan.frame_seconds() - plan.turn_seconds()) / STEP_SECONDS - 1e-9).ceil();
        let wait_for_frame_ms = 1000.0 * STEP_SECONDS * steps_skipped;
        let gap_ms = plan.max_p99_ms + 2.0 * plan.jitter_ms + turn_ms;
        self.check_p99("frame gap", self.frame_gap_ms, gap_ms + wait_for_frame_ms);
        self.check_p99(
            "latency",
            self.command_latency_ms,
            plan.max_p99_ms + round_trip_ms + wait_for_frame_ms,
        );
        if let Some(spectating) = &self.spectating {
            self.check_p99("gap for spectators", spectating.gap_ms, gap_ms);
        }
        if let Some(ages) = self.slow_readers_frame_age_ms {
            self.check_p99(
                "age of slow readers' frames",
                ages,
                MAX_FRAME_AGE_MS + AGE_PER_ROUND_TRIP * round_trip_ms,
            );
        }
    }

    fn check_p99(&mut self, what: &str, Percentiles { p99, .. }: Percentiles, most_ms: f64) {
        let most_ms = (most_ms * 10.0).round() / 10.0;
        self.check(
            what,
            (p99 > most_ms).then(|| format!("the p99 {what} is {p99} ms, over {most_ms} ms")),
        );
    }

    fn backlog_failure(&self) -> Option<String> {
        if let Some(backlog) = self.replay_backlog.as_ref().filter(|it| it.is_growing) {
            return Some(format!(
                "the backlog of replays grew, to a wait of {:.0} s",
                backlog.max_seconds
            ));
        }
        if self.replay_backlog.as_ref().is_some_and(|it| !it.has_drained) {
            return Some("long after the test, the server had not made all of its replays".into());
        }
        let server = self.server.as_ref()?;
        let threads = server.threads.filter(|&threads| server.cores > threads)?;
        Some(format!(
            "play and replays need {:.2} cores and the server has {threads}, so the backlog of replays would grow",
            server.cores
        ))
    }
}
