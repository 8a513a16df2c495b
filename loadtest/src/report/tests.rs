use std::time::Duration;

use serde_json::json;

use super::*;
use crate::{Baseline, Part, SavedReport, merge};

/// Ten seconds in which 8 players got all their frames.
fn findings() -> Findings {
    let mut measured =
        Measured { players: 8, steady_players: 8, arenas: 1, seconds: 10.0, ..Measured::default() };
    (measured.after_ramp.counts.frames, measured.after_ramp.counts.steady_frames) = (1600, 1600);
    measured.whole_run = measured.after_ramp.counts.clone();
    Findings { measured, ..Findings::default() }
}

fn with_backlog(waits: impl Iterator<Item = f64>) -> Findings {
    let none = json!({"p50": 0, "p99": 0, "max": 0});
    let second = |wait| {
        json!({
            "atSeconds": 0, "isRamp": false, "framesPerSecond": 0, "frameGapMs": none, "commandLatencyMs": none,
            "generatorCores": 0, "replayBacklogSeconds": wait, "errors": 0, "violations": 0,
        })
    };
    Findings {
        timeline: serde_json::from_value(waits.map(second).collect()).unwrap(),
        ..findings()
    }
}

fn saved(report: &Report) -> Vec<SavedReport> {
    SavedReport::all_in(format!("5/23 s: 160 frames/s\n{}\nPASSED\n", json!(report)).as_bytes())
        .unwrap()
}

fn part(index: u32, findings: Findings) -> Vec<SavedReport> {
    let part = Some(Part { run: "one".into(), generators: 2, index });
    saved(&Report::new(Plan { players: 16, part, ..Plan::default() }, findings))
}

#[test]
fn a_backlog_fails_a_test_if_it_grows_and_not_if_it_comes_and_goes() {
    let failures = |findings| Report::new(Plan::default(), findings).failures;
    assert_eq!(failures(with_backlog((0..90).map(|at| f64::from(at % 20)))), [""; 0]);
    assert_eq!(
        failures(with_backlog((0..90).map(|at| f64::from(at) / 10.0))),
        ["the backlog of replays grew, to a wait of 9 s"]
    );
}

#[test]
fn replays_that_are_never_made_or_spectators_that_get_little_fail_a_test() {
    let mut unmade = with_backlog([0.0; 10].into_iter());
    unmade.measured.has_left_replays = true;
    assert!(Report::new(Plan::default(), unmade).failures[0].contains("had not made"));
    let mut unserved = findings();
    (unserved.measured.spectators, unserved.measured.timed_spectators) = (2, 2);
    unserved.measured.after_ramp.spectator_gaps.record(&[Duration::from_millis(50); 200]);
    assert_eq!(
        Report::new(Plan::default(), unserved).failures,
        ["50.0% of the spectators' messages came, and 90% should"]
    );
}

#[test]
fn replays_that_are_made_after_a_short_test_count_in_its_cost() {
    let report = |replay_cpu_seconds| {
        let mut findings = with_backlog([0.0; 10].into_iter());
        let server = json!({"cores": 0.8, "replayCores": 0.1, "replayCpuSeconds": replay_cpu_seconds, "threads": 1, "slowedSeconds": 0});
        findings.measured.server = serde_json::from_value(server).unwrap();
        Report::new(Plan::default(), findings)
    };
    let (fits, overflows) = (report(2.0), report(4.0));
    let server = fits.server.unwrap();
    assert_eq!(
        (server.cores, server.cpu_microseconds_per_frame, server.replay_microseconds_per_frame),
        (0.9, 5625.0, Some(1250.0))
    );
    assert!(
        fits.passed && overflows.failures[0].contains("need 1.10 cores and the server has 1"),
        "{:?}",
        overflows.failures
    );
}

#[test]
fn stale_frames_fail_a_test_and_what_the_load_itself_adds_does_not() {
    let failures = |plan, age_ms, latency_ms| {
        let mut findings = findings();
        findings.measured.after_ramp.frame_ages.record(&[Duration::from_millis(age_ms)]);
        findings.measured.after_ramp.latencies.record(&[Duration::from_millis(latency_ms)]);
        Report::new(plan, findings).failures.join("; ")
    };
    assert!(
        failures(Plan::default(), 9000, 50).starts_with("the p99 age of slow readers' frames is 9")
    );
    assert!(failures(Plan::default(), 4000, 400).ends_with("over 250 ms"));
    assert_eq!(failures(Plan { delay_ms: 100.0, ..Plan::default() }, 4000, 400), "");
    assert_eq!(failures(Plan { frames_per_second: Some(4.0), ..Plan::default() }, 4000, 400), "");
}

#[test]
fn merged_percentiles_are_those_of_the_pooled_samples() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let mut pooled = Vec::new();
        // One generator has many quick samples and the other a few slow ones, so no mean of percentiles would do.
        let parts = [(0, rng.usize(500..5000), 50_000), (1, rng.usize(1..200), 900_000)].map(
            |(index, count, most)| {
                let times =
                    Vec::from_iter((0..count).map(|_| Duration::from_micros(rng.u64(..most))));
                let mut findings = findings();
                findings.measured.after_ramp.latencies.record(&times);
                findings
                    .error_log
                    .note_violation(Violation::HitMissing, format!("of generator {index}"));
                pooled.extend(times);
                part(index, findings)
            },
        );
        let merged = merge(parts.into_iter().flatten().collect()).unwrap();
        pooled.sort();
        let Percentiles { p50, p99, max } = merged.command_latency_ms;
        for (found, quantile) in [(p50, 0.5), (p99, 0.99), (max, 1.0)] {
            let exact =
                1000.0 * pooled[(quantile * pooled.len() as f64).ceil() as usize - 1].as_secs_f64();
            assert!(
                (found - exact).abs() <= 0.05 + exact / 1000.0,
                "{found} is not {exact} at {quantile}"
            );
        }
        assert_eq!(
            (merged.players_driven, merged.frames_received, merged.delivered_fraction),
            (16, 3200, Some(1.0))
        );
        assert_eq!((merged.violations, merged.examples.len(), merged.passed), (2, 2, false));
    }
}

#[test]
fn a_merge_takes_each_generator_once_and_fails_those_that_did_not_run_together() {
    let merged = |parts: Vec<Vec<SavedReport>>| merge(parts.into_iter().flatten().collect());
    assert!(merged(vec![part(0, findings()), part(1, findings())]).unwrap().passed);
    assert!(
        merged(vec![part(0, findings())])
            .unwrap_err()
            .contains("generator 1 of the run `one` has no report")
    );
    assert!(
        merged(vec![part(0, findings()), part(0, findings())]).unwrap_err().contains("two reports")
    );
    let (mut other, mut late) = (part(1, findings()), findings());
    other[0].plan.compact = true;
    assert!(
        merged(vec![part(0, findings()), other])
            .unwrap_err()
            .contains("`compact` false, and another true")
    );
    late.measured.began_at_seconds = 8.0;
    assert!(
        merged(vec![part(0, findings()), part(1, late)]).unwrap().failures[0]
            .contains("together for only 2 s")
    );
}

#[test]
fn a_rise_past_the_tolerance_is_a_regression() {
    let report = |latency_ms| {
        let mut findings = findings();
        findings.measured.after_ramp.latencies.record(&[Duration::from_millis(latency_ms)]);
        Report::new(Plan::default(), findings)
    };
    let baseline = Baseline::new(saved(&report(50)), 0.2).unwrap();
    let [quicker, within, slower] = [20, 59, 62].map(|latency_ms| {
        let mut report = report(latency_ms);
        baseline.judge(&mut report);
        report.failures
    });
    assert!(baseline.require_load_of(&Plan::default(), 600.0).unwrap_err().contains("lasted 10 s"));
    assert!(quicker.is_empty() && within.is_empty());
    assert_eq!(slower, ["the p99 latency in ms rose from 50.0 to 62.0, by over 20%"]);
    assert!(baseline.require_load_of(&Plan { max_p99_ms: 1.0, ..Plan::default() }, 11.0).is_ok());
    assert!(
        baseline
            .require_load_of(&Plan { players: 9, ..Plan::default() }, 10.0)
            .unwrap_err()
            .contains("`players` is 200")
    );
}
