//! Finds the faults of one frame, for a summary of the match.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3Swizzles};
use tickpit_protocol::seconds;

use super::{
    Scene,
    entity::{Entity, EntityKey, Kind},
};
use crate::{Summary, summary::Fault};

/// A foot is planted while its clip lifts it no higher than this.
const PLANTED_METERS: f64 = 0.02;

/// A foot in a wall or over a drop counts as this far off, however high those are.
const WORST_FOOT_METERS: f64 = 0.5;

/// A foot that moves further in a tick has been put elsewhere with its unit.
const LONGEST_SLIDE_METERS: f64 = 1.0;

/// What is kept from the frame before.
#[derive(Default)]
pub(crate) struct Readings {
    planted_feet: BTreeMap<(EntityKey, usize), DVec3>,
    unplayable: u64,
}

impl Readings {
    pub(super) fn take(&mut self, scene: &Scene, summary: &mut Summary) {
        let frame = scene.now.tick;
        if let Some(camera) = scene.camera_report() {
            let solids = [(Fault::Hidden, camera.occluder), (Fault::CameraInWall, camera.near_hit)];
            for (fault, solid) in solids {
                solid.into_iter().for_each(|solid| summary.add(fault, frame, 1.0, || solid));
            }
        }
        let earlier = std::mem::take(&mut self.planted_feet);
        for entity in scene.entities.all() {
            if entity.kind == Kind::Unit && entity.controller.is_grounded {
                self.feet(scene, entity, &earlier, summary);
            }
            // A pop is known one tick after it.
            let pop = entity.animator().and_then(|animator| animator.pops()?.recent.last());
            if let Some(pop) = pop.filter(|pop| pop.frame + 1 == frame) {
                let what = || format!("{} {}", entity.label.id, pop.joint);
                summary.add(Fault::Pops, pop.frame, pop.degrees, what);
            }
        }
        self.sounds(scene, summary);
        misses_and_errors(scene, summary);
    }

    fn feet(
        &mut self,
        scene: &Scene,
        entity: &Entity,
        earlier: &BTreeMap<(EntityKey, usize), DVec3>,
        summary: &mut Summary,
    ) {
        let (Some(animator), frame) = (entity.animator(), scene.now.tick) else { return };
        let feet = animator.feet().zip(animator.feet_before_ik()).zip(animator.feet_at_rest());
        for (index, ((posed, of_clip), at_rest)) in feet.enumerate() {
            let what = || format!("{} {}", entity.label.id, animator.foot_name(index));
            let (foot, lift) = (entity.model_placement().to_world(posed), of_clip.y - at_rest.y);
            let floor = scene.columns.top_at(foot).unwrap_or(f64::NEG_INFINITY);
            let (height, is_planted) = (foot.y - at_rest.y - floor, lift <= PLANTED_METERS);
            let hover = if is_planted { height - lift.max(0.0) } else { 0.0 };
            summary.add(
                Fault::FootError,
                frame,
                hover.max(-height).clamp(0.0, WORST_FOOT_METERS),
                what,
            );
            if is_planted {
                let moved = earlier.get(&(entity.key, index)).map(|it| it.xz().distance(foot.xz()));
                if let Some(meters) = moved.filter(|&meters| meters <= LONGEST_SLIDE_METERS) {
                    summary.add(Fault::FootSlide, frame, meters / seconds(1), what);
                }
                self.planted_feet.insert((entity.key, index), foot);
            }
        }
    }

    fn sounds(&mut self, scene: &Scene, summary: &mut Summary) {
        let (mixer, frame) = (&scene.mixer, scene.now.tick);
        if mixer.peak() > 1.0 {
            let loudest = || mixer.voices().into_iter().next().map(|it| it.voice.asset);
            summary.add(Fault::Clipping, frame, mixer.peak(), || loudest().unwrap_or_default());
        }
        let (count, latest) = mixer.unplayable();
        let new = count - std::mem::replace(&mut self.unplayable, count);
        summary.add(Fault::Unplayable, frame, new as f64, || latest.into());
    }
}

fn misses_and_errors(scene: &Scene, summary: &mut Summary) {
    let frame = scene.now.tick;
    let misses = scene.misses().into_values().map(|(_, miss)| miss).collect();
    let earlier = std::mem::replace(&mut summary.animator_misses, misses);
    if let Some(miss) = summary.animator_misses.iter().find(|miss| !earlier.contains(miss)) {
        let what = format!("{} {} {}", miss.entity, miss.call, miss.name);
        let [before, now] = [&earlier, &summary.animator_misses]
            .map(|misses| misses.iter().map(|miss| miss.count).sum::<u64>());
        summary.add(Fault::Misses, frame, (now - before) as f64, || what);
    }
    let errors = &scene.behavior_errors[summary.behavior_errors.len()..];
    if let Some((_, first)) = errors.first() {
        let what = || format!("{}:{}", first.file, first.line);
        summary.add(Fault::BehaviorErrors, frame, errors.len() as f64, what);
        summary.behavior_errors.extend(errors.iter().map(|(_, error)| error.clone()));
    }
}
