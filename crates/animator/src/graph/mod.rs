//! A rig with all that is declared for it: checked, with names turned into indices, and measured.

mod compile;
mod survey;

use glam::{DVec2, DVec3};
use tickpit_protocol::input::{Mistake, quote, unknown};

use crate::{
    AnimatorError, AnimatorSpec, FeelAnimator, Placement, PlayOptions, Pose, Rig, Source,
    ik::Chain,
    look_at::LookAt,
    measure::{self, RootPath},
    reel::Reel,
    round4, rounded,
};

#[derive(Debug)]
pub struct Graph {
    pub(crate) rig: Rig,
    /// From the file's units to metres.
    pub(crate) scale: f64,
    /// The declared ones, by name, and after them one for each clip, for `play`.
    pub(crate) states: Vec<State>,
    pub(crate) declared: usize,
    pub(crate) initial: Option<usize>,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) chains: Vec<Chain>,
    pub(crate) look_at: Option<LookAt>,
    pub(crate) root_paths: Vec<RootPath>,
    survey: survey::Survey,
}

#[derive(Debug)]
pub(crate) struct State {
    pub name: String,
    /// Never empty. A state that is no blend tree has one.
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
    /// The bones that it moves, unless that is all.
    pub mask: Option<Vec<usize>>,
}

#[derive(Debug)]
pub(crate) struct Point {
    pub reel: Reel,
    pub at: DVec2,
    pub ref_speed: Option<f64>,
    /// In a stride-matched tree, the ground speed that it is played against. Else 0.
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
    /// Gives all of the mistakes, each with its path in the spec.
    pub fn new(rig: Rig, spec: &AnimatorSpec, scale: f64) -> Result<Self, Vec<Mistake>> {
        let mut graph = compile::graph(rig, spec, scale)?;
        survey::measure(&mut graph, &spec.feet);
        Ok(graph)
    }

    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// What plays, and would look wrong: `animator-loop-seam` and `animator-stride-rate`.
    pub fn warnings(&self) -> &[Mistake] {
        &self.survey.warnings
    }

    /// Sorted.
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

    /// A state, or else a clip.
    pub fn playable_named(&self, name: &str) -> Result<usize, AnimatorError> {
        let names = self.states.iter().map(|state| state.name.as_str());
        let found = names.clone().position(|known| known == name);
        found.ok_or_else(|| AnimatorError::PlayUnknown(unknown("state or clip", name, names)))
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

    /// Refuses options that `play` would refuse. Gives the state that `then` names.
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

    /// In the rig's own frame, in metres.
    pub(crate) fn feet<'a>(&'a self, pose: &'a Pose) -> impl Iterator<Item = DVec3> + 'a {
        self.survey.feet.joints.iter().map(|&foot| pose.position(&self.rig, foot) * self.scale)
    }

    /// All but the pops, which belong to one animator.
    pub(crate) fn report(&self, entity: &str, pose: &Pose, placement: &Placement) -> FeelAnimator {
        let (rig, survey, feet) = (&self.rig, &self.survey, &self.survey.feet);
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
            clips: survey.clips.clone(),
            loop_seams: survey.loop_seams.clone(),
            loop_ranges: survey.loop_ranges.clone(),
            strides: survey.strides.clone(),
            pops: None,
        }
    }
}
