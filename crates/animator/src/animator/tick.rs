//! One tick of an animator: parameters, playheads, the blended pose, and then the constraints.

use glam::DVec3;

use super::Animator;
use crate::{Placement, Pose, Source, layer::Layer, look_at::smoothing_factor};

/// What moves an entity, for the parameters that have a source. Velocities are in the world.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Controller {
    pub velocity: DVec3,
    /// The velocity that the entity was asked to move at.
    pub input: DVec3,
    pub is_grounded: bool,
}

impl Controller {
    fn read(&self, source: Source, placement: &Placement) -> f64 {
        let along = |velocity: DVec3, axis: DVec3| velocity.dot(placement.rotation * axis);
        match source {
            Source::Speed => self.velocity.with_y(0.0).length(),
            Source::StrafeX => along(self.velocity, DVec3::NEG_X),
            Source::StrafeY => along(self.velocity, DVec3::Z),
            Source::InputSpeed => self.input.with_y(0.0).length(),
            Source::InputStrafeX => along(self.input, DVec3::NEG_X),
            Source::InputStrafeY => along(self.input, DVec3::Z),
            Source::VerticalSpeed => self.velocity.y,
            Source::Grounded => f64::from(u8::from(self.is_grounded)),
        }
    }
}

impl Animator {
    /// Advances by one tick that lasts `seconds`. `frame` is used only to label pops.
    pub fn advance(
        &mut self,
        frame: u64,
        seconds: f64,
        placement: &Placement,
        controller: &Controller,
    ) {
        for (parameter, value) in self.graph.parameters.iter().zip(&mut self.parameters) {
            if let Some(source) = parameter.source {
                *value += (controller.read(source, placement) - *value)
                    * smoothing_factor(seconds, parameter.smoothing);
            }
        }
        (self.root_delta, self.has_advanced) = (DVec3::ZERO, true);
        if self.speed > 0.0 {
            let travel = self.play_on(seconds * self.speed);
            self.root_delta = placement.rotation * travel * self.graph.scale;
            self.hand_over_if_due();
            self.compose();
            let moved = Placement { position: placement.position + self.root_delta, ..*placement };
            self.constrain(&moved, seconds * self.speed);
        } else {
            self.gaze.hold(placement);
        }
        let graph = &*self.graph;
        self.pops.watch(&graph.rig, &self.pose, (frame, self.state), |it| &graph.states[it].name);
    }

    /// Advances every layer. Returns the root's travel, blended with the same weights as the pose.
    fn play_on(&mut self, seconds: f64) -> DVec3 {
        let mut travel = DVec3::ZERO;
        for layer in &mut self.layers {
            let own = layer.advance(&self.graph, seconds, &self.parameters);
            travel = travel.lerp(own, layer.share());
        }
        for overlay in &mut self.overlays {
            overlay.advance(&self.graph, seconds, &self.parameters);
        }
        let covered = self.layers.iter().rposition(|layer| layer.share() == 1.0);
        self.layers.drain(..covered.unwrap_or(0));
        self.overlays.retain(|overlay| !Layer::has_faded_out(overlay));
        travel
    }

    pub(super) fn compose(&mut self) {
        let (graph, [own, spare]) = (&*self.graph, &mut self.spares);
        self.pose.0.clone_from(&graph.rig.bind.0);
        for layer in self.layers.iter().chain(&self.overlays) {
            let (mask, share) = (&graph.states[layer.state].mask, layer.share());
            if mask.is_none() && share == 1.0 {
                layer.sample(graph, &mut self.pose, spare);
                continue;
            }
            layer.sample(graph, own, spare);
            match mask {
                None => self.pose.move_toward(own, share),
                Some(bones) => {
                    bones.iter().for_each(|&it| self.pose.0[it].move_toward(&own.0[it], share))
                }
            }
        }
    }

    /// The look-at goes first, since it carries the shoulders that an arm reaches from.
    fn constrain(&mut self, placement: &Placement, seconds: f64) {
        let graph = &*self.graph;
        self.gaze.apply(graph, &mut self.pose, placement, seconds);
        if self.ik_targets.iter().any(|(target, weight)| target.is_some() && *weight > 0.0) {
            self.before_ik.get_or_insert_with(|| Pose(Vec::new())).0.clone_from(&self.pose.0);
        } else {
            self.before_ik = None;
        }
        for (chain, &(target, weight)) in graph.chains.iter().zip(&self.ik_targets) {
            if let Some(target) = target.filter(|_| weight > 0.0) {
                chain.solve(
                    &graph.rig,
                    &mut self.pose,
                    placement.to_local(target) / graph.scale,
                    weight,
                );
            }
        }
    }
}
