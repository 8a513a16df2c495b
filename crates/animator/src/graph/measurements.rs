//! Measuring a graph's clips and states, once, when it is built.

use tickpit_protocol::input::{Key, Mistake};
use tickpit_text::quote;

use super::{Graph, Point, State, WrongFacing, facing};
use crate::{
    FeelClip, FeelLoopRange, FeelLoopSeam, FeelStride, Rig,
    measure::{BindMetrics, Feet, Gait, SampledClip, Seam},
    round4,
};

/// A clip that is played faster than this, or slower than its inverse, no longer looks like itself.
const WORST_RATE: f64 = 3.0;

#[derive(Debug, Default)]
pub(super) struct Measurements {
    pub feet: Feet,
    pub clips: Vec<FeelClip>,
    pub loop_seams: Vec<FeelLoopSeam>,
    pub loop_ranges: Vec<FeelLoopRange>,
    pub strides: Vec<FeelStride>,
    pub warnings: Vec<Mistake>,
    pub wrong_facing: Option<WrongFacing>,
}

struct Measurer<'a> {
    rig: &'a Rig,
    scale: f64,
    metrics: &'a BindMetrics,
    sampled_clips: &'a [SampledClip],
    found: Measurements,
}

pub(super) fn measure(graph: &mut Graph, declared_feet: &[String]) {
    // A cape or a weapon that moves beside the skeleton must not be taken for its root or a limb.
    let rig = &graph.rig.skeleton();
    let metrics = &BindMetrics::of(rig);
    let sampled_clips: Vec<_> =
        (0..rig.clips.len()).map(|clip| SampledClip::of(rig, metrics, clip, [0.0, 1.0])).collect();
    let found = Measurements {
        feet: Feet::find(rig, metrics, &sampled_clips, declared_feet),
        ..Measurements::default()
    };
    let mut measurer =
        Measurer { rig, scale: graph.scale, metrics, sampled_clips: &sampled_clips, found };
    measurer.found.clips =
        (0..sampled_clips.len()).map(|clip| measurer.clip(clip, &sampled_clips[clip])).collect();
    for state in &mut graph.states[..graph.declared] {
        for index in 0..state.points.len() {
            state.points[index].pace = measurer.point(state, index);
        }
    }
    let feet = &measurer.found.feet.joints;
    let heading = |sampled: &SampledClip| sampled.gait(feet, metrics).velocity().try_normalize();
    let headings: Vec<_> = sampled_clips.iter().map(heading).collect();
    measurer.found.wrong_facing = facing::check(graph, &headings, !feet.is_empty());
    graph.measurements = measurer.found;
    graph.root_paths = sampled_clips.into_iter().map(|sampled| sampled.root).collect();
}

impl Measurer<'_> {
    fn clip(&self, clip: usize, sampled: &SampledClip) -> FeelClip {
        let seam = sampled.seam_into(sampled, self.rig, self.metrics);
        let gait = sampled.gait(&self.found.feet.joints, self.metrics);
        FeelClip {
            name: self.rig.clips[clip].name.clone(),
            duration: round4(self.rig.clips[clip].seconds),
            loopable: !seam.jumps,
            seam_deg: round4(seam.degrees),
            seam_joint: seam.joint.map(|joint| self.rig.name(joint).into()),
            max_step_deg: round4(sampled.max_step_degrees),
            ground_speed: round4(gait.velocity().length() * self.scale),
            speed_from: match gait {
                Gait::Root(_) => "root",
                Gait::Feet(_) => "feet",
                Gait::None => "none",
            }
            .into(),
            in_place: matches!(gait, Gait::Feet(_)).then_some(true),
            root_travel: round4(sampled.root.travel() * self.scale),
        }
    }

    /// Records a blend point's seams, loop range and stride. Returns the value for `Point::pace`.
    fn point(&mut self, state: &State, index: usize) -> f64 {
        let point @ Point { sequence, .. } = &state.points[index];
        let first = sequence.clips[0];
        let ranged =
            sequence.range.map(|part| SampledClip::of(self.rig, self.metrics, first, part));
        let sampled_clips = self.sampled_clips;
        let sampled_of = |clip: usize| ranged.as_ref().unwrap_or(&sampled_clips[clip]);
        let following = sequence.clips[1..].iter().chain(state.loops.then_some(&first));
        for (&clip, &next) in sequence.clips.iter().zip(following) {
            let seam = sampled_of(clip).seam_into(sampled_of(next), self.rig, self.metrics);
            self.seam(state, [clip, next], seam, sequence.range);
        }
        let measured = self.clip(first, sampled_of(first));
        if let Some([loop_start, loop_end]) = sequence.range {
            self.found.loop_ranges.push(FeelLoopRange {
                state: state.name.clone(),
                point: state.axes[0].map(|_| index),
                clip: measured.name.clone(),
                loop_start,
                loop_end,
                loopable: measured.loopable,
                seam_deg: measured.seam_deg,
                seam_joint: measured.seam_joint.clone(),
                max_step_deg: measured.max_step_deg,
                ground_speed: measured.ground_speed,
            });
        }
        if state.is_stride_matched { self.stride(state, point, index, &measured) } else { 0.0 }
    }

    fn seam(&mut self, state: &State, clips: [usize; 2], seam: Seam, loop_range: Option<[f64; 2]>) {
        let Some(joint) = seam.joint.filter(|_| seam.jumps).map(|joint| self.rig.name(joint))
        else {
            return;
        };
        let [clip, next] = clips.map(|clip| self.rig.clips[clip].name.clone());
        let message = format!(
            "animator-loop-seam: {} jumps ({:.0}°) from the end of {} to the start of {}; make them \
             meet, or loop a part with loopStart and loopEnd",
            quote(joint),
            seam.degrees,
            quote(&clip),
            quote(&next)
        );
        self.found.warnings.push(Mistake::at(["states", &state.name].map(Key::from), message));
        let (state, seam_deg, joint) = (state.name.clone(), round4(seam.degrees), joint.into());
        self.found.loop_seams.push(FeelLoopSeam { state, clip, next, seam_deg, joint, loop_range });
    }

    fn stride(&mut self, state: &State, point: &Point, index: usize, clip: &FeelClip) -> f64 {
        let at = if state.axes[1].is_some() { point.at.length() } else { point.at.x };
        let pace = point.ref_speed.unwrap_or(clip.ground_speed);
        let rate = if pace > 0.0 { at.abs() / pace } else { 1.0 };
        if !(1.0 / WORST_RATE..=WORST_RATE).contains(&rate) {
            let message = format!(
                "animator-stride-rate: {} covers {pace:.2} m/s, so at {at} it plays at {rate:.2} times \
                 its rate; move the point nearer that speed, or fix its refSpeed",
                quote(&clip.name)
            );
            let path = ["states", &state.name, "blend", "points"].map(Key::from);
            self.found.warnings.push(Mistake::at(path.into_iter().chain([index.into()]), message));
        }
        self.found.strides.push(FeelStride {
            state: state.name.clone(),
            clip: clip.name.clone(),
            at: round4(at),
            measured: clip.ground_speed,
            ref_speed: point.ref_speed,
            rate: round4(rate),
        });
        pace
    }
}
