//! A stage's messages to the viewer.

use std::sync::Arc;

use glam::DVec3;
use tickpit_animator::{Transform, round4, rounded};

use super::{Scene, entity::Entity};
use crate::{
    StageCursor, StageEmitter, StageEntity, StageModel, StageSetup, StageShot, StageStep,
    tick_state::{velocity_of, y_up},
};

/// Only this many of the nearest entities get a pose. Poses are nearly all of a message's size, and
/// distant poses would hardly show.
const MAX_POSED: usize = 48;

impl Scene {
    pub fn step(&self, cursor: &mut StageCursor) -> StageStep {
        let now = StageCursor {
            maps: Some(self.maps),
            look_revision: self.look.revision,
            bursts: self.bursts.total(),
            rumbles: self.haptics.total(),
        };
        let earlier = Some(std::mem::replace(cursor, now.clone()));
        let earlier =
            earlier.filter(|it| it.look_revision == now.look_revision).unwrap_or_default();
        // A new reader is not sent the bursts and rumbles from before it connected.
        let seen = if earlier.maps.is_some() { &earlier } else { &now };
        let id_of = |key| Some(self.entities.get(key)?.label.id.to_string());
        let shots = self.now.shots.iter().map(|shot| StageShot {
            id: shot.shot_id(),
            owner: self.entities.player_id(shot.owner),
            position: rounded(y_up(
                shot.motion.position,
                shot.motion.z + self.entities.shot_height(),
            )),
            velocity: rounded(velocity_of(&shot.motion)),
        });
        let emitters = self.entities.all().flat_map(|entity| {
            entity.emitters().map(|emitter| StageEmitter {
                entity: Arc::clone(&entity.label.id),
                preset: emitter.preset.clone(),
                position: rounded(entity.middle()),
                emitted: emitter.emitted,
            })
        });
        StageStep {
            session_id: Arc::clone(&self.session_id),
            frame: self.now.tick,
            unit: self.unit.clone(),
            ended: self.now.has_ended,
            setup: earlier.maps.is_none().then(|| self.setup()),
            map: (earlier.maps != now.maps).then(|| self.columns.map.view()),
            camera: self.camera.for_the_viewer(),
            entities: self.shown_entities(self.camera.listener().position),
            shots: shots.collect(),
            zones: self.now.zones.clone(),
            ring: self.now.ring,
            voices: self.mixer.voices(),
            bursts: self.bursts.recent(id_of).filter(|burst| burst.seq > seen.bursts).collect(),
            emitters: emitters.collect(),
            rumbles: self
                .haptics
                .recent(id_of)
                .filter(|rumble| rumble.seq > seen.rumbles)
                .collect(),
        }
    }

    fn setup(&self) -> StageSetup {
        let look = &*self.look;
        let models = look.rigs.iter().map(|(name, graph)| {
            (
                look.file.rigs[name].model.clone(),
                StageModel { nodes: graph.rig().nodes().collect() },
            )
        });
        StageSetup {
            look: look.name().into(),
            revision: format!("{:016x}", look.revision),
            assets_url: format!("/api/looks/{}/", look.name()),
            models: models.collect(),
            sounds: look.sounds.keys().cloned().collect(),
            particles: look.file.particles.clone(),
        }
    }

    fn shown_entities(&self, eye: DVec3) -> Vec<StageEntity> {
        let mut rigged: Vec<_> =
            self.entities.all().filter(|entity| entity.rigging.is_some()).collect();
        rigged.sort_by(|a, b| {
            eye.distance_squared(a.middle()).total_cmp(&eye.distance_squared(b.middle()))
        });
        rigged.truncate(MAX_POSED);
        self.entities
            .all()
            .map(|entity| shown(entity, rigged.iter().any(|it| it.key == entity.key)))
            .collect()
    }
}

fn numbers(transform: &Transform) -> impl Iterator<Item = f64> {
    let Transform { translation, rotation, scale } = *transform;
    // A parent may scale a translation up, so these keep more digits than a position in the world.
    let finer = |number: f64| (number * 1e5).round() / 1e5 + 0.0;
    let parts =
        translation.to_array().into_iter().chain(rotation.to_array()).chain(scale.to_array());
    parts.map(finer)
}

fn shown(entity: &Entity, is_posed: bool) -> StageEntity {
    let unit_state = entity.unit_state.as_ref();
    let pose = entity.animator().filter(|_| is_posed).map(|animator| animator.pose());
    let turn = entity.animator().map(|it| it.graph().rig().file_rotation()).unwrap_or_default();
    StageEntity {
        id: Arc::clone(&entity.label.id),
        name: Arc::clone(&entity.label.name),
        kind: entity.kind.name().into(),
        team: entity.team.clone(),
        owner: entity.owner.clone(),
        position: rounded(entity.model_placement().position),
        rotation: (entity.placement.rotation * turn).to_array().map(round4),
        scale: entity.scale(),
        radius: round4(entity.radius),
        model: entity.rigging.as_ref().map(|rigging| rigging.model.clone()),
        joints: pose.map(|pose| pose.transforms().iter().flat_map(numbers).collect()),
        shield: unit_state
            .map(|unit_state| round4(unit_state.shield))
            .filter(|&shield| shield > 0.0),
        tow: unit_state.and_then(|unit_state| unit_state.tow.clone()),
        hack: unit_state.and_then(|unit_state| unit_state.hack.clone()),
    }
}
