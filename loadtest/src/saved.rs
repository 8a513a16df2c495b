//! Reading back what `--json` has printed.

use serde::Deserialize;
use serde_json::Value;

use crate::Plan;

/// The longest delay and the highest rate are far below this. It keeps a report's numbers usable as times.
const MAX_SETTING: f64 = 1e6;

pub struct SavedReport {
    pub(crate) plan: Plan,
    pub(crate) json: Value,
}

impl SavedReport {
    /// Finds each report that begins a line. A generator's log may have its progress between them.
    pub fn all_in(bytes: &[u8]) -> Result<Vec<Self>, String> {
        let text = tickpit_text::decode(bytes)?;
        let (mut rest, mut reports) = (&text[..], Vec::new());
        while !rest.is_empty() {
            rest = rest.trim_start();
            if !rest.starts_with('{') {
                rest = rest.split_once('\n').map_or("", |(_, rest)| rest);
                continue;
            }
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
            let json = values
                .next()
                .transpose()
                .map_err(|cause| format!("a report in it is cut or damaged ({cause})"))?;
            reports.push(Self::of(json.unwrap_or_default())?);
            rest = &rest[values.byte_offset()..];
        }
        Some(reports)
            .filter(|it| !it.is_empty())
            .ok_or("it has no report; save what `tickpit loadtest --json` prints".into())
    }

    fn of(json: Value) -> Result<Self, String> {
        if !json["frameGapMs"].is_object() {
            return Err("it has JSON that is no load test's report; save what `tickpit loadtest --json` prints".into());
        }
        let plan = Plan::deserialize(&json)
            .map_err(|cause| format!("a report in it cannot be read ({cause})"))?;
        let settings = [plan.delay_ms, plan.jitter_ms, plan.commands_per_second.recip()];
        match settings.iter().all(|it| (0.0..MAX_SETTING).contains(it)) {
            true => Ok(Self { plan, json }),
            false => Err("a report in it has a delay or a rate that no test has".into()),
        }
    }
}
