//! Comparing a test with an earlier one of the same load, to fail on a regression.

use serde_json::json;

use crate::{Plan, Report, SavedReport};

/// Each figure that must not rise: its name, its place in a report, and a rise so small that it is only noise.
const FIGURES: [(&str, &str, f64); 7] = [
    ("p99 frame gap in ms", "/frameGapMs/p99", 5.0),
    ("p99 latency in ms", "/commandLatencyMs/p99", 5.0),
    ("p99 gap for spectators in ms", "/spectating/gapMs/p99", 5.0),
    ("bytes per frame", "/bytesPerFrame", 0.0),
    ("socket bytes per frame", "/socketBytesPerFrame", 0.0),
    ("server's µs per frame", "/server/cpuMicrosecondsPerFrame", 0.0),
    ("server's memory in bytes", "/server/memoryBytes", 0.0),
];

/// The share of the frames that delivery may fall by.
const DELIVERY_NOISE: f64 = 0.01;

/// The start of a match costs the most, so tests of very different lengths cannot be compared.
const MAX_DURATION_RATIO: f64 = 1.5;

pub struct Baseline {
    earlier: SavedReport,
    /// The share by which a figure may rise.
    tolerance: f64,
}

impl Baseline {
    pub fn new(mut reports: Vec<SavedReport>, tolerance: f64) -> Result<Self, String> {
        match reports.pop() {
            Some(earlier) if earlier.json["interrupted"] == true => Err("its test was interrupted; save the report of a whole one".into()),
            Some(earlier) if reports.is_empty() && earlier.plan.part.is_none() => Ok(Self { earlier, tolerance }),
            _ => Err("it is not one whole run's report; give that of one run, or of `loadtest merge --json`".into()),
        }
    }

    /// Figures of another load would say nothing of the server.
    pub fn require_load_of(&self, plan: &Plan, seconds: f64) -> Result<(), String> {
        let then = self.earlier.json["durationSeconds"].as_f64().unwrap_or(seconds);
        if then.max(seconds) > MAX_DURATION_RATIO * then.min(seconds) {
            return Err(format!(
                "its test lasted {then:.0} s, and this one {seconds:.0} s; give the same --duration"
            ));
        }
        plan.difference(&self.earlier.plan).map_or(Ok(()), |(key, now, then)| {
            Err(format!("its `{key}` is {then}, and this run's is {now}; run the same load, or save a new baseline"))
        })
    }

    /// Adds a check for each figure that both reports have.
    pub fn judge(&self, report: &mut Report) {
        let json = json!(report);
        let both = |place| {
            Some((self.earlier.json.pointer(place)?.as_f64()?, json.pointer(place)?.as_f64()?))
        };
        for (name, place, noise) in FIGURES {
            if let Some((then, now)) = both(place) {
                let has_risen = now > (then * (1.0 + self.tolerance)).max(then + noise);
                let failure = || {
                    format!(
                        "the {name} rose from {then:.1} to {now:.1}, by over {}%",
                        (self.tolerance * 100.0).round()
                    )
                };
                report.check(&format!("baseline: {name}"), has_risen.then(failure));
            }
        }
        if let Some((then, now)) = both("/deliveredFraction") {
            let failure =
                || format!("delivery fell from {:.1}% to {:.1}%", 100.0 * then, 100.0 * now);
            report.check("baseline: delivery", (now < then - DELIVERY_NOISE).then(failure));
        }
    }
}
