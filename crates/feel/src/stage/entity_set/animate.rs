//! One tick of every animator and emitter, and the events that the poses cause.

use glam::DVec3;
use tickpit_animator::Located;

use super::EntitySet;
use crate::{
    Look,
    stage::{
        entity::{CORPSE, Entity, EntityKey, Foot, Kind},
        events::Event,
    },
};

/// A corpse that the arena places is posed as if it fell this long ago.
const LONG_AGO_SECONDS: f64 = 60.0;

impl EntitySet {
    /// `player` is the spectated unit's chest, which props look at.
    pub fn animate(&mut self, frame: u64, seconds: f64, player: Option<DVec3>) -> Vec<Event> {
        let held = |entity: &Entity| {
            let unit_state = entity.unit_state.as_ref()?;
            let id = unit_state.hack.as_ref().or(unit_state.tow.as_ref())?;
            let body =
                self.all().find(|it| it.label.id == *id && matches!(it.kind, Kind::Object(_)))?;
            Some((entity.key, body.middle()))
        };
        let held: Vec<(EntityKey, DVec3)> = self.all().filter_map(held).collect();
        let mut events = Vec::new();
        for entity in self.entities.values_mut() {
            if seconds > 0.0 {
                let emitters = entity.running.iter_mut().filter_map(|it| it.emitter.as_mut());
                emitters.for_each(|emitter| emitter.tick(frame));
            }
            let own = held.iter().find(|(key, _)| *key == entity.key).map(|(_, place)| *place);
            entity.reach(&self.look, own.or(player), seconds);
            entity.pose(frame, seconds, player, &mut events);
        }
        events
    }
}

impl Entity {
    /// Ramps the weights of the entity's IK chains, which the animator leaves to its caller.
    fn reach(&mut self, look: &Look, target: Option<DVec3>, seconds: f64) {
        for running in &mut self.running {
            let Some(call) = &look.file.cues[running.cue].reach else { continue };
            let change = match call.seconds.unwrap_or(0.3) {
                0.0 => 1.0,
                ramp => seconds / ramp,
            };
            if running.holds {
                running.reach_target = target;
            }
            let weight = (running.reach_weight + if running.holds { change } else { -change })
                .clamp(0.0, 1.0);
            running.reach_weight = weight;
            if let Some(rigging) = &mut self.rigging {
                let target = running.reach_target.as_ref().map(|it| it as &dyn Located);
                // A cue may be meant for another rig, which has this chain.
                _ = rigging.animator.ik(&call.chain, target, Some(weight));
            }
        }
        self.running.retain(|running| running.holds || running.reach_weight > 0.0);
    }

    fn pose(
        &mut self,
        frame: u64,
        mut seconds: f64,
        player: Option<DVec3>,
        events: &mut Vec<Event>,
    ) {
        let (aim, model_placement) = (self.aim(), self.model_placement());
        let Some(rigging) = self.rigging.as_mut().filter(|it| seconds > 0.0 || !it.is_posed) else {
            return;
        };
        if !std::mem::replace(&mut rigging.is_posed, true) && self.kind == CORPSE {
            seconds = LONG_AGO_SECONDS;
        }
        let animator = &mut rigging.animator;
        let gaze = match self.kind {
            Kind::Unit => Some(aim),
            Kind::Prop => player,
            _ => None,
        };
        if !rigging.is_gaze_scripted {
            // Only a rig with no look-at refuses this call.
            _ = animator.look_at(gaze.as_ref().map(|it| it as &dyn Located));
        }
        animator.advance(frame, seconds, &model_placement, &self.controller);
        rigging.overrides.age(animator, seconds);
        if self.kind == Kind::Prop && seconds > 0.0 {
            self.placement.position += animator.root_delta();
            self.controller.velocity = animator.root_delta() / seconds;
        }
        let mut footfalls = Vec::new();
        for (index, foot) in animator.feet_before_ik().enumerate() {
            match rigging.feet.get_mut(index) {
                Some(known) => footfalls.extend(known.lands_at(foot.y).then_some(foot)),
                None => rigging.feet.push(Foot::at(foot.y)),
            }
        }
        let endings = animator.take_endings();
        events.extend(endings.into_iter().map(|ending| Event::of_ending(ending, self)));
        if self.controller.is_grounded && self.kind != CORPSE {
            let at = |foot: DVec3| {
                Event::of("footfall", self).at(self.placement.to_world(foot.with_y(0.0)))
            };
            events.extend(footfalls.into_iter().map(at));
        }
    }
}
