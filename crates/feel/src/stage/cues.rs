//! Cues: from an event, or a condition that has begun, to the calls that the look asks for.

use std::sync::Arc;

use super::{
    Scene,
    entity::{ActiveCue, AnimatedModel, Conditions, Entity, EntityKey},
    events::Event,
    overrides::Setting,
};
use crate::{
    look::file::{CueEntry, Who},
    mixer::Origin,
    particles::{Burst, Emitter},
};

/// What happens this far from the spectated unit is felt half as strongly as what happens to it.
const HALF_FELT_METERS: f64 = 3.0;

impl Scene {
    pub(super) fn raise(&mut self, event: Event) {
        let look = Arc::clone(&self.look);
        for (index, cue) in look.file.cues.iter().enumerate() {
            if cue.on.as_deref() == Some(&event.name) && self.is_for(cue, event.entity) {
                self.call((index, cue), &event);
            }
        }
        self.events.push(event);
    }

    /// Ends an entity's `while` cues whose conditions have become false, and starts the cues whose
    /// conditions have become true.
    pub(super) fn follow_conditions(&mut self, key: EntityKey, earlier: Conditions) {
        let look = Arc::clone(&self.look);
        let Some(entity) = self.entities.get_mut(key) else { return };
        let (now, event) = (entity.conditions, Event::of("", entity));
        for running in &mut entity.running {
            if look.file.cues[running.cue].during.is_some_and(|condition| !now.has(condition)) {
                running.voice.take().into_iter().for_each(|voice| self.mixer.stop(voice));
                (running.holds, running.emitter) = (false, None);
                if let Some(rigging) = &mut entity.rigging {
                    rigging.overrides.end_cue(&mut rigging.animator, running.cue);
                }
            }
        }
        for (index, cue) in look.file.cues.iter().enumerate() {
            if !cue.during.is_some_and(|it| now.has(it) && !earlier.has(it))
                || !self.is_for(cue, Some(key))
            {
                continue;
            }
            let voice = self
                .call((index, cue), &event)
                .filter(|_| cue.sound.as_ref().is_some_and(|it| it.loops));
            let emitter = cue
                .emitter
                .as_ref()
                .and_then(|it| Some(Emitter::new(it, look.preset(&it.preset)?)));
            let Some(running) = self.entities.get_mut(key).map(|entity| &mut entity.running) else {
                continue;
            };
            // A reach that is still easing off goes on from where it is.
            let easing = running.extract_if(.., |it| it.cue == index).last();
            let reach_weight = easing.map_or(0.0, |it| it.reach_weight);
            running.push(ActiveCue {
                cue: index,
                voice,
                emitter,
                holds: true,
                reach_weight,
                reach_target: None,
            });
        }
    }

    fn is_player(&self, entity: Option<EntityKey>) -> bool {
        self.player().is_some_and(|player| Some(player.key) == entity)
    }

    fn is_for(&self, cue: &CueEntry, entity: Option<EntityKey>) -> bool {
        let tags = || {
            entity.and_then(|key| self.entities.get(key)).into_iter().flat_map(|it| &it.label.tags)
        };
        cue.who.is_none_or(|who| (who == Who::Player) == self.is_player(entity))
            && cue.tag.as_deref().is_none_or(|tag| tags().any(|own| &**own == tag))
    }

    /// Makes a cue's calls. Returns the voice that it started, if any.
    fn call(
        &mut self,
        (index, cue): (usize, &CueEntry),
        &Event { entity, place, force, .. }: &Event,
    ) -> Option<u64> {
        let (frame, share) = (self.now.tick, if cue.by_force { force } else { 1.0 });
        if let Some(rigging) = entity.and_then(|key| self.entities.get_mut(key)?.rigging.as_mut()) {
            drive(rigging, index, cue);
        }
        let player = self.player().map(Entity::middle);
        let listener = self.camera.listener().position;
        if let Some((call, preset)) =
            cue.burst.as_ref().and_then(|it| Some((it, self.look.preset(&it.preset)?)))
        {
            let count = ((f64::from(call.count) * share).ceil() as u32).min(preset.pool);
            let position = place.or(player).unwrap_or(listener);
            self.bursts.add(Burst { frame, entity, preset: call.preset.clone(), count, position });
        }
        let distance = place.map_or(0.0, |place| place.distance(player.unwrap_or(listener)));
        let is_own = self.is_player(entity) && distance < HALF_FELT_METERS;
        let ratio = if is_own { 0.0 } else { distance / HALF_FELT_METERS };
        let felt = share / (1.0 + ratio * ratio);
        if let Some(call) = &cue.rumble {
            self.haptics.rumble(frame, entity, call, felt);
        }
        if let Some(call) = &cue.shake {
            self.camera.shake(call, felt);
        }
        if let Some(call) = &cue.bus {
            self.mixer.set_bus(call);
        }
        self.mixer.play(cue.sound.as_ref()?, Origin { place, entity, script: None }, share)
    }
}

/// Errors are ignored here. The animator counts an unknown state as a miss, and the look's check
/// has found every other call valid for at least one rig.
fn drive(
    AnimatedModel { animator, overrides, .. }: &mut AnimatedModel,
    index: usize,
    cue: &CueEntry,
) {
    let params = cue.param.iter().map(|(name, &value)| (Setting::Param(name.clone()), value));
    for (setting, value) in params.chain(cue.speed.map(|speed| (Setting::Speed, speed))) {
        match cue.during.is_some() || cue.seconds.is_some() {
            true => overrides.begin(animator, setting, value, index, cue.seconds),
            false => _ = overrides.write(animator, &setting, value),
        }
    }
    if let Some(state) = &cue.set {
        _ = animator.set(state);
    }
    if let Some(name) = &cue.play {
        _ = animator.play(name, &cue.options);
    }
}
