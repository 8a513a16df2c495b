//! One entity's animator: the calls that drive it, and what it reports.

mod states;
mod tick;

use std::{collections::BTreeMap, sync::Arc};

use glam::DVec3;
pub use tick::Controller;

use crate::{
    AnimView, AnimatorError, AnimatorMiss, FeelAnimator, FeelPops, Graph, Placement, Pose,
    layer::Layer, look_at::Gaze, measure::Pops, round4,
};

#[derive(Debug, Clone)]
pub struct Animator {
    graph: Arc<Graph>,
    state: Option<usize>,
    shot: Option<states::OneShot>,
    /// The layer of the current state comes last, after the layers that it is fading in over.
    layers: Vec<Layer>,
    /// The layers of masked one-shots, which are applied on top of `layers`.
    overlays: Vec<Layer>,
    parameters: Vec<f64>,
    speed: f64,
    /// The target and the weight of each IK chain.
    ik_targets: Vec<(Option<DVec3>, f64)>,
    gaze: Gaze,
    pose: Pose,
    /// The pose as it was before IK, while a chain has a target.
    before_ik: Option<Pose>,
    spares: [Pose; 2],
    root_delta: DVec3,
    has_advanced: bool,
    endings: Vec<AnimationEnd>,
    misses: BTreeMap<(&'static str, String), u64>,
    pops: Pops,
}

/// Reports that a one-shot (an animation that plays once) has finished or was interrupted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AnimationEnd {
    /// The name of the event to raise.
    pub event: String,
    pub name: String,
    pub interrupted: bool,
}

/// What `ik` and `look_at` aim at: a point in the world, or an entity.
pub trait Located {
    fn position(&self) -> DVec3;
}

impl Located for DVec3 {
    fn position(&self) -> DVec3 {
        *self
    }
}

impl Located for Placement {
    fn position(&self) -> DVec3 {
        self.position
    }
}

fn finite(what: &str, value: f64) -> Result<f64, AnimatorError> {
    match value.is_finite() {
        true => Ok(value),
        false => Err(AnimatorError::Range(format!("{what} is {value}; give a finite number"))),
    }
}

fn point_of(target: Option<&dyn Located>) -> Result<Option<DVec3>, AnimatorError> {
    let point = |target: &dyn Located| {
        finite("a target", target.position().length()).map(|_| target.position())
    };
    target.map(point).transpose()
}

impl Animator {
    /// Creates an animator at the first frame of the graph's initial state.
    pub fn new(graph: Arc<Graph>) -> Self {
        let bind = &graph.rig.bind;
        let mut animator = Self {
            state: None,
            shot: None,
            layers: Vec::new(),
            overlays: Vec::new(),
            parameters: graph.parameters.iter().map(|parameter| parameter.value).collect(),
            speed: 1.0,
            ik_targets: vec![(None, 1.0); graph.chains.len()],
            gaze: Gaze::default(),
            pose: bind.clone(),
            before_ik: None,
            spares: [bind.clone(), bind.clone()],
            root_delta: DVec3::ZERO,
            has_advanced: false,
            endings: Vec::new(),
            misses: BTreeMap::new(),
            pops: Pops::default(),
            graph,
        };
        if let Some(initial) = animator.graph.initial {
            animator.enter(initial, None, None);
        }
        animator.compose();
        animator
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// The state that is playing. For a clip that `play` was given, the clip's name.
    pub fn state(&self) -> Option<&str> {
        self.state.map(|state| self.graph.states[state].name.as_str())
    }

    /// Sets a parameter. A parameter that has a source is overwritten at the next tick.
    pub fn param(&mut self, name: &str, value: f64) -> Result<(), AnimatorError> {
        const LARGEST: f64 = 1e6;
        let parameter = self.graph.parameter_named(name)?;
        self.parameters[parameter] = finite("a parameter", value)?.clamp(-LARGEST, LARGEST);
        Ok(())
    }

    /// A parameter's value. `None` if it is unknown or has a source, since no caller owns it then.
    pub fn written_param(&self, name: &str) -> Option<f64> {
        let parameter = self.graph.parameter_named(name).ok()?;
        self.graph.parameters[parameter].source.is_none().then(|| self.parameters[parameter])
    }

    /// How far root motion moved the entity in the last tick, in the world. The caller does the
    /// moving.
    pub fn root_delta(&self) -> DVec3 {
        self.root_delta
    }

    /// Makes the end of an IK chain reach for a target, until the chain is given another target or
    /// `None`. The weight, from 0 to 1, applies from the next tick on, with no ramp.
    pub fn ik(
        &mut self,
        chain: &str,
        target: Option<&dyn Located>,
        weight: Option<f64>,
    ) -> Result<(), AnimatorError> {
        let reach = &mut self.ik_targets[self.graph.chain_named(chain)?];
        *reach =
            (point_of(target)?, finite("a weight", weight.unwrap_or(reach.1))?.clamp(0.0, 1.0));
        Ok(())
    }

    pub fn release_chains(&mut self) {
        self.ik_targets.fill((None, 1.0));
    }

    /// Aims the look-at chain at a target, or with None eases it back to the clips.
    pub fn look_at(&mut self, target: Option<&dyn Located>) -> Result<(), AnimatorError> {
        if !self.graph.has_look_at() {
            return Err(AnimatorError::NoLookAt);
        }
        self.gaze.target = point_of(target)?;
        Ok(())
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Sets a multiplier on the playback rate of every clip. 0 freezes the pose.
    pub fn set_speed(&mut self, speed: f64) -> Result<(), AnimatorError> {
        if finite("the speed", speed)? < 0.0 {
            return Err(AnimatorError::Range(format!("the speed is {speed}; give 0 or more")));
        }
        self.speed = speed;
        Ok(())
    }

    /// Returns the one-shots that have ended since the last call, in order.
    pub fn take_endings(&mut self) -> Vec<AnimationEnd> {
        std::mem::take(&mut self.endings)
    }

    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The positions of the feet in the rig's own frame, in metres.
    pub fn feet(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.graph.feet(&self.pose)
    }

    /// The same feet, where the clips put them.
    pub fn feet_before_ik(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.graph.feet(self.pose_before_ik())
    }

    /// The same feet in the bind pose, which is taken to stand on the floor.
    pub fn feet_at_rest(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.graph.feet(&self.graph.rig.bind)
    }

    /// The joint of the foot at this index of [`Animator::feet`].
    pub fn foot_name(&self, index: usize) -> &str {
        self.graph.foot_name(index)
    }

    pub fn pose_before_ik(&self) -> &Pose {
        self.before_ik.as_ref().unwrap_or(&self.pose)
    }

    /// Where one of this animator's poses has a joint, in the rig's own frame and in metres.
    pub fn joint(&self, pose: &Pose, name: &str) -> Option<DVec3> {
        let rig = &self.graph.rig;
        Some(pose.position(rig, rig.joint_named(name)?) * self.graph.scale)
    }

    pub fn pops(&self) -> Option<&FeelPops> {
        self.pops.found.as_ref()
    }

    pub fn misses(&self, entity: &str) -> impl Iterator<Item = AnimatorMiss> {
        self.misses.iter().map(move |(&(call, ref name), &count)| AnimatorMiss {
            entity: entity.into(),
            call: call.into(),
            name: name.clone(),
            count,
            states: self.graph.state_names().map(String::from).collect(),
        })
    }

    pub fn report(&self, entity: &str, placement: &Placement) -> FeelAnimator {
        FeelAnimator {
            pops: self.pops.found.clone(),
            ..self.graph.report(entity, &self.pose, placement)
        }
    }

    pub fn anim(&self) -> AnimView {
        let (graph, layer) = (&*self.graph, self.playing_layer());
        let playhead = layer.map(|layer| layer.playhead(graph));
        let parameters = graph.parameters.iter().zip(&self.parameters);
        AnimView {
            state: self.state().map(String::from),
            clip: playhead.map(|(clip, _)| graph.rig.clips[clip].name.clone()),
            playhead: round4(playhead.map_or(0.0, |(_, seconds)| seconds)),
            parameters: parameters.map(|(it, &value)| (it.name.clone(), round4(value))).collect(),
            speed: round4(self.speed * layer.map_or(1.0, |layer| layer.rate)),
        }
    }

    fn playing_layer(&self) -> Option<&Layer> {
        let is_masked = self.graph.states[self.state?].mask.is_some();
        if is_masked { self.overlays.last() } else { self.layers.last() }
    }
}
