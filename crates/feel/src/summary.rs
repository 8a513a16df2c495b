//! The faults of a look over a whole match, each as one number with its worst frame.

use serde::{Serialize, Serializer};
use tickpit_animator::{AnimatorMiss, round4};
use tickpit_journal::JournalError;

use crate::{BehaviorError, Stage, stage::Readings};

/// In the order of [`MEASURES`].
#[derive(Debug, Clone, Copy)]
pub(crate) enum Fault {
    Hidden,
    CameraInWall,
    FootSlide,
    FootError,
    Pops,
    Clipping,
    Misses,
    Unplayable,
    BehaviorErrors,
}

/// How a measure's readings become its value.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Rule {
    /// The number of frames. The worst is the start of the longest run of them.
    Runs,
    Mean,
    /// The number of readings, whatever their size.
    Count,
    Sum,
}

/// Each measure, before any reading.
pub const MEASURES: [Measure; 9] = [
    Measure::new("hidden", Rule::Runs, "frames", "frames in a row"),
    Measure::new("camera_in_wall", Rule::Runs, "frames", "frames in a row"),
    Measure::new("foot_slide", Rule::Mean, "m/s", "m/s"),
    Measure::new("foot_error", Rule::Mean, "m", "m"),
    Measure::new("pops", Rule::Count, "pops", "degrees"),
    Measure::new("clipping", Rule::Count, "frames", "of full scale"),
    Measure::new("misses", Rule::Sum, "calls", "calls"),
    Measure::new("unplayable", Rule::Sum, "sounds", "sounds"),
    Measure::new("behavior_errors", Rule::Sum, "scripts", "scripts"),
];

#[derive(Debug, Serialize)]
pub struct Summary {
    /// The last frame.
    pub frames: u64,
    #[serde(serialize_with = "by_name")]
    pub measures: [Measure; 9],
    pub animator_misses: Vec<AnimatorMiss>,
    pub behavior_errors: Vec<BehaviorError>,
}

#[derive(Debug, Serialize)]
pub struct Measure {
    #[serde(skip)]
    pub name: &'static str,
    pub value: f64,
    pub unit: &'static str,
    /// None if the value is 0.
    pub worst: Option<Worst>,
    #[serde(skip)]
    rule: Rule,
    #[serde(skip)]
    worst_unit: &'static str,
    #[serde(skip)]
    readings: u64,
    /// The first and the last frame of the latest run.
    #[serde(skip)]
    run: Option<(u64, u64)>,
}

#[derive(Debug, Serialize)]
pub struct Worst {
    pub frame: u64,
    pub value: f64,
    pub unit: &'static str,
    /// What had the fault or caused it, such as a foot, a wall or a sound.
    pub what: String,
}

fn by_name<S: Serializer>(measures: &[Measure; 9], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(measures.iter().map(|measure| (measure.name, measure)))
}

impl Measure {
    const fn new(
        name: &'static str,
        rule: Rule,
        unit: &'static str,
        worst_unit: &'static str,
    ) -> Self {
        Self { name, value: 0.0, unit, worst: None, rule, worst_unit, readings: 0, run: None }
    }

    fn add(&mut self, mut frame: u64, mut size: f64, what: impl FnOnce() -> String) {
        self.readings += 1;
        self.value += if self.rule == Rule::Count { 1.0 } else { size };
        if self.rule == Rule::Runs {
            let first = self.run.filter(|run| run.1 + 1 == frame).map_or(frame, |run| run.0);
            (self.run, size, frame) = (Some((first, frame)), (frame + 1 - first) as f64, first);
        }
        let value = round4(size);
        match &mut self.worst {
            Some(worst) if value <= worst.value => {}
            Some(worst) if self.rule == Rule::Runs && worst.frame == frame => worst.value = value,
            _ if value == 0.0 => {}
            worst => *worst = Some(Worst { frame, value, unit: self.worst_unit, what: what() }),
        }
    }

    fn finish(&mut self) {
        if self.rule == Rule::Mean && self.readings > 0 {
            // Most feet are exactly right, so a mean needs more places than a reading.
            self.value = (self.value / self.readings as f64 * 1e6).round() / 1e6;
        }
    }
}

impl Summary {
    /// Plays a new stage to the end of its recording.
    pub fn of(stage: &mut Stage<'_>) -> Result<Self, JournalError> {
        let (animator_misses, behavior_errors) = Default::default();
        let mut summary = Self { frames: 0, measures: MEASURES, animator_misses, behavior_errors };
        let mut readings = Readings::default();
        for frame in 0.. {
            stage.advance_to(frame)?;
            if stage.frame() < frame {
                break;
            }
            summary.frames = frame;
            stage.read_faults(&mut readings, &mut summary);
        }
        summary.measures.iter_mut().for_each(Measure::finish);
        Ok(summary)
    }

    pub(crate) fn add(
        &mut self,
        fault: Fault,
        frame: u64,
        size: f64,
        what: impl FnOnce() -> String,
    ) {
        self.measures[fault as usize].add(frame, size, what);
    }
}
