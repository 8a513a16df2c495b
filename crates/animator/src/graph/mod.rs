//! A rig together with its spec: checked, with names turned into indices, and measured.

mod compile;
mod facing;
mod measurements;

pub use facing::WrongFacing;
use glam::{DVec2, DVec3};
use tickpit_protocol::input::Mistake;
use tickpit_text::{quote, unknown};

use crate::{
    AnimatorError, AnimatorSpec, FeelAnimator, Placement, PlayOptions, Pose, Rig, Source,
    clip_sequence::ClipSequence,
    ik::Chain,
    look_at::LookAt,
    measure::{self, RootPath},
    round4, rounded,
};

#[derive(Debug)]
pub struct Graph {
    pub(crate) rig: Rig,
    /// The factor that converts the file's units to metres.
    pub(crate) scale: f64,
    /// The declared states, sorted by name, followed by one state per clip for `play` to use.
    pub(crate) states: Vec<State>,
    pub(crate) declared: usize,
    pub(crate) initial: Option<usize>,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) chains: Vec<Chain>,
    pub(crate) look_at: Option<LookAt>,
    pub(crate) root_paths: Vec<RootPath>,
    measurements: measurements::Measurements,
}

#[derive(Debug)]
pub(crate) struct State {
    pub name: String,
    /// Never empty. A state that is not a blend tree has exactly one point.
    pub points: Vec<Point>,
    /// The parameters that a tree is blended by.
    pub axes: [Option<usize>; 2],
    pub is_stride_matched: bool,
    pub loops: bool,
    pub speed: f64,
    pub speed_param: Option<usize>,
    pub fade: Option<f64>,
    pub has_root_motion: bool,
    pub once: Option<PlayOptions>,
    /// The bones that the state moves, or `None` if it moves all of them.
    pub mask: Option<Vec<usize>>,
}

#[derive(Debug)]
pub(crate) struct Point {
    pub sequence: ClipSequence,
    pub at: DVec2,
    pub ref_speed: Option<f64>,
    /// In a stride-matched tree, the clip's ground speed, which sets its playback rate. Otherwise
    /// 0.
    pub pace: f64,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: String,
    pub value: f64,
    pub source: Option<Source>,
    pub smoothing: f64,
}

impl Graph {
    /// On failure, returns every mistake, each with its path in the spec.
    pub fn new(rig: Rig, spec: &AnimatorSpec, scale: f64) -> Result<Self, Vec<Mistake>> {
        let mut graph = compile::graph(rig, spec, scale)?;
        measurements::measure(&mut graph, &spec.feet);
        Ok(graph)
    }

    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Problems that do not stop playback but would look wrong: `animator-loop-seam` and
    /// `animator-stride-rate`.
    pub fn warnings(&self) -> &[Mistake] {
        &self.measurements.warnings
    }

    /// Set if the clips that are meant to go ahead all go another way.
    pub fn wrong_facing(&self) -> Option<&WrongFacing> {
        self.measurements.wrong_facing.as_ref()
    }

    /// The names of the declared states, sorted.
    pub fn state_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.states[..self.declared].iter().map(|state| state.name.as_str())
    }

    pub fn has_look_at(&self) -> bool {
        self.look_at.is_some()
    }

    pub fn state_named(&self, name: &str) -> Result<usize, AnimatorError> {
        let found = self.state_names().position(|known| known == name);
        found.ok_or_else(|| AnimatorError::UnknownState(unknown("state", name, self.state_names())))
    }

    /// Finds the state with this name, or else the clip.
    pub fn playable_named(&self, name: &str) -> Result<usize, AnimatorError> {
        let names = self.states.iter().map(|state| state.name.as_str());
        let found = names.clone().position(|known| known == name);
        found.ok_or_else(|| {
            // A state often has its clip's name.
            let names = std::collections::BTreeSet::from_iter(names);
            AnimatorError::PlayUnknown(unknown("state or clip", name, names.iter().copied()))
        })
    }

    pub fn parameter_named(&self, name: &str) -> Result<usize, AnimatorError> {
        let names = self.parameters.iter().map(|parameter| parameter.name.as_str());
        let found = names.clone().position(|known| known == name);
        found.ok_or_else(|| AnimatorError::UnknownParam(unknown("parameter", name, names)))
    }

    pub fn chain_named(&self, name: &str) -> Result<usize, AnimatorError> {
        let names = self.chains.iter().map(|chain| chain.name.as_str());
        let found = names.clone().position(|known| known == name);
        found.ok_or_else(|| AnimatorError::UnknownChain(unknown("chain", name, names)))
    }

    /// Refuses options that `play` would refuse. Returns the state that `then` names.
    pub fn check_options(&self, options: &PlayOptions) -> Result<Option<usize>, AnimatorError> {
        for (name, seconds) in [("blendIn", options.blend_in), ("blendOut", options.blend_out)] {
            if let Some(seconds) = seconds.filter(|it| !(it.is_finite() && *it >= 0.0)) {
                let why = format!("{} is {seconds}; write 0 or more seconds", quote(name));
                return Err(AnimatorError::PlayInvalid(why));
            }
        }
        let no_state =
            |name| AnimatorError::PlayUnknown(unknown("`then` state", name, self.state_names()));
        options
            .then
            .as_deref()
            .map(|name| self.state_named(name).map_err(|_| no_state(name)))
            .transpose()
    }

    /// The positions of the feet in the rig's own frame, in metres.
    pub(crate) fn feet<'a>(&'a self, pose: &'a Pose) -> impl Iterator<Item = DVec3> + 'a {
        self.measurements
            .feet
            .joints
            .iter()
            .map(|&foot| pose.position(&self.rig, foot) * self.scale)
    }

    pub(crate) fn foot_name(&self, index: usize) -> &str {
        self.rig.name(self.measurements.feet.joints[index])
    }

    /// Builds the whole report except the pops, which each animator tracks for itself.
    pub(crate) fn report(&self, entity: &str, pose: &Pose, placement: &Placement) -> FeelAnimator {
        let (rig, measurements, feet) = (&self.rig, &self.measurements, &self.measurements.feet);
        FeelAnimator {
            entity: entity.into(),
            position: rounded(placement.position),
            states: self.state_names().map(String::from).collect(),
            joints: rig.joints.len(),
            bind_deviation: round4(measure::bind_deviation(rig, pose, self.scale)),
            pose: measure::pose_points(rig, pose, self.scale).into_iter().map(rounded).collect(),
            feet: self.feet(pose).map(|foot| rounded(placement.to_world(foot))).collect(),
            foot_joints: feet.joints.iter().map(|&foot| rig.name(foot).into()).collect(),
            feet_from: if feet.method == "animator" { "animator" } else { "auto" }.into(),
            feet_method: Some(feet.method.into()),
            feet_confidence: feet.evidence.as_ref().map(|evidence| evidence.0),
            feet_reason: feet.evidence.as_ref().map(|evidence| evidence.1.clone()),
            feet_unknown: feet.unknown.clone(),
            rig_joints: rig.joint_names().map(String::from).collect(),
            clips: measurements.clips.clone(),
            loop_seams: measurements.loop_seams.clone(),
            loop_ranges: measurements.loop_ranges.clone(),
            strides: measurements.strides.clone(),
            pops: None,
        }
    }
}
