//! A stage's answers to `GET /feel` and `GET /entities`.

use std::collections::BTreeMap;

use glam::DVec3;
use tickpit_animator::{AnimatorMiss, FeelAnimator, round4, rounded};
use tickpit_sim::Gauges;

use super::{
    Scene,
    entity::{Entity, EntityKey, Kind, Label},
};
use crate::{
    EntityView, FeelCamera, FeelEmitter, FeelHaptics, FeelParticles, FeelPlayer, FeelUnit,
    FeelView, FeelVision, Page, Query, TransformView,
    solids::{Body, Solids},
};

/// By entity, call and name.
pub(super) type Misses = BTreeMap<(String, String, String), (Label, AnimatorMiss)>;

pub(super) fn add_misses(misses: &mut Misses, entity: &Entity) {
    for miss in entity.animator().into_iter().flat_map(|it| it.misses(&entity.label.id)) {
        let key = (miss.entity.clone(), miss.call.clone(), miss.name.clone());
        let count = miss.count + misses.get(&key).map_or(0, |(_, earlier)| earlier.count);
        misses.insert(key, (entity.label.clone(), AnimatorMiss { count, ..miss }));
    }
}

impl Scene {
    pub fn feel(&self, query: &Query) -> Page<FeelView> {
        let kept = self.entities.all().filter(|entity| query.keeps(&entity.label));
        let rigged = kept.clone().filter_map(|entity| Some((entity, entity.animator()?)));
        let Page { body: rigged, total, next_cursor } = query.page(rigged.collect());
        let kept_id = |key: EntityKey| {
            Some(self.entities.get(key).filter(|it| query.keeps(&it.label))?.label.id.to_string())
        };
        let is_kept = |id: &Option<String>| id.is_some() || query.is_of_all_entities();
        let emitters = kept.flat_map(|entity| {
            entity.emitters().map(|emitter| FeelEmitter {
                entity: entity.label.id.to_string(),
                preset: emitter.preset.clone(),
                emitted: emitter.emitted,
                live: emitter.live,
            })
        });
        let has_rumbles = self.look.file.cues.iter().any(|cue| cue.rumble.is_some());
        let body = FeelView {
            frame: self.now.tick,
            player: self.player().map(player),
            camera: self.camera_report(),
            animators: rigged
                .iter()
                .map(|(it, animator)| FeelAnimator {
                    position: rounded(it.placement.position),
                    ..animator.report(&it.label.id, &it.model_placement())
                })
                .collect(),
            audio: self.mixer.report(),
            particles: (!self.look.file.particles.is_empty()).then(|| FeelParticles {
                bursts: self.bursts.total(),
                burst_particles: self.bursts.particles,
                recent: self
                    .bursts
                    .recent(kept_id)
                    .filter(|burst| is_kept(&burst.entity))
                    .collect(),
                emitters: emitters.collect(),
            }),
            haptics: (has_rumbles || self.look.has_behaviors()).then(|| FeelHaptics {
                total: self.haptics.total(),
                played: 0,
                recent: self
                    .haptics
                    .recent(kept_id)
                    .filter(|rumble| is_kept(&rumble.source))
                    .collect(),
            }),
            animator_misses: self
                .misses()
                .into_values()
                .filter(|it| query.keeps(&it.0))
                .map(|it| it.1)
                .collect(),
            behavior_errors: query.kept(&self.behavior_errors),
            behavior_logs: query.kept(self.logs.numbered().map(|(_, log)| log)),
            look_errors: self.look.refused_edit.lock().clone(),
            unit: self.now.gauges.as_ref().map(unit),
        };
        Page { body, total, next_cursor }
    }

    pub fn entities(&self, query: &Query) -> Page<Vec<EntityView>> {
        let kept = self.entities.all().filter(|entity| query.keeps(&entity.label));
        let Page { body, total, next_cursor } = query.page(kept.collect());
        let shown = body.into_iter().map(|entity| EntityView {
            id: entity.label.id.to_string(),
            name: entity.label.name.to_string(),
            tags: entity.label.tags.iter().map(ToString::to_string).collect(),
            transform: TransformView {
                position: rounded(entity.placement.position),
                rotation: entity.shown_rotation(),
                scale: [entity.scale(); 3],
            },
            anim: entity.animator().map(|animator| animator.anim()),
        });
        Page { body: shown.collect(), total, next_cursor }
    }

    pub fn misses(&self) -> Misses {
        let mut misses = self.old_misses.clone();
        self.entities.all().for_each(|entity| add_misses(&mut misses, entity));
        misses
    }

    pub fn camera_report(&self) -> Option<FeelCamera> {
        let (player, mount) = (self.player(), self.mount());
        let is_other = |it: &&Entity| [player, mount].iter().flatten().all(|own| own.key != it.key);
        let bodies = self.entities.all().filter(is_other).filter_map(|entity| {
            // Units walk through props, and a dome or an arch has the unit inside its box.
            let surrounds = |body: &Body<'_>| {
                entity.kind == Kind::Prop
                    && player.is_some_and(|player| body.distance(player.middle()) == 0.0)
            };
            entity.body().filter(|body| !surrounds(body))
        });
        self.camera.report(
            self.followed().map(|entity| &*entity.label.id),
            player.map(Entity::subject),
            Solids { columns: &self.columns, bodies: &bodies.collect::<Vec<_>>() },
        )
    }
}

fn player(entity: &Entity) -> FeelPlayer {
    let unit_state = entity.unit_state.as_ref();
    FeelPlayer {
        id: entity.label.id.to_string(),
        position: rounded(entity.placement.position),
        velocity: rounded(unit_state.map_or(DVec3::ZERO, |_| entity.controller.velocity)),
        grounded: unit_state.is_none() || entity.controller.is_grounded,
        controller: unit_state.is_some(),
        blocked: unit_state.is_some_and(|unit_state| unit_state.is_blocked),
    }
}

fn unit(gauges: &Gauges) -> FeelUnit {
    FeelUnit {
        id: gauges.id.to_string(),
        alive: gauges.is_up,
        energy: round4(gauges.energy),
        max_energy: gauges.max_energy,
        shield: round4(gauges.shield),
        motor_heat: round4(gauges.motor_heat),
        motor_derate: round4(gauges.motor_derate),
        aim_heat: round4(gauges.aim_heat),
        aim_derate: round4(gauges.aim_derate),
        weapon_heat: round4(gauges.weapon_heat),
        weapon_derate: if gauges.is_overheated { 0.0 } else { 1.0 },
        overheated: gauges.is_overheated,
        full_stun: gauges.full_stun,
        partial_stun: gauges.partial_stun,
        vision: FeelVision {
            heading_degrees: round4(gauges.vision_heading_degrees),
            arc_degrees: round4(gauges.vision_arc_degrees),
            range_meters: round4(gauges.vision_range_meters),
            scanning: gauges.is_scanning,
        },
        tow: gauges.tow.as_deref().map(String::from),
        hack: gauges.hack.as_deref().map(String::from),
        top_speed: round4(gauges.top_speed),
    }
}
