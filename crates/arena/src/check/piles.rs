//! Refusing piles of bodies. The time and the memory of a step grow with the pairs that overlap.

use tickpit_geometry::DVec2;
use tickpit_protocol::{AgentStats, input::Key};

use super::Check;
use crate::{Effect, Layout};

/// 45 bodies on one spot.
const MAX_OVERLAPS: usize = 1000;

/// A body where the file puts it.
struct Body {
    at: DVec2,
    radius_meters: f64,
    path: Vec<Key>,
}

impl Check<'_> {
    /// What a stage brings in counts with all that came before, since that need not have moved.
    pub(super) fn piles(&mut self, layout: &Layout) {
        let mut overlaps = 0;
        let bodies = self.bodies(layout);
        for (index, body) in bodies.iter().enumerate() {
            let is_overlapped = |other: &&Body| {
                let reach = body.radius_meters + other.radius_meters;
                body.at.distance_squared(other.at) < reach * reach - 1e-9
            };
            overlaps += bodies[..index].iter().filter(is_overlapped).count();
            if overlaps > MAX_OVERLAPS {
                let message = format!(
                    "with this at ({}, {}), over {MAX_OVERLAPS} pairs of bodies overlap, and such a \
                     pile takes too long to simulate; spread them out",
                    body.at.x, body.at.y
                );
                return self.report(body.path.clone(), message);
            }
        }
    }

    fn bodies(&self, layout: &Layout) -> Vec<Body> {
        let stats = AgentStats::default().patched(&self.file.agent_stats);
        let patches = self.file.team_stats.values().chain(self.file.classes.values());
        let widest =
            patches.filter_map(|it| it.body_radius_meters).fold(stats.body_radius_meters, f64::max);
        let unit = |at, path| Body { at, radius_meters: widest, path };
        let mut bodies = Vec::new();
        for (index, spawn) in layout.spawns.iter().enumerate().take(self.file.spawns.len()) {
            bodies.push(unit(spawn.position(), vec!["spawns".into(), index.into()]));
        }
        for (index, object) in layout.objects.iter().enumerate() {
            let (at, radius_meters) = (object.position(), object.radius_meters(&stats));
            bodies.push(Body { at, radius_meters, path: vec!["objects".into(), index.into()] });
        }
        for (number, stage) in layout.stages.iter().enumerate() {
            for (index, effect) in stage.on_start.iter().enumerate() {
                let path = vec!["stages".into(), number.into(), "onStart".into(), index.into()];
                bodies.extend(match effect {
                    Effect::SpawnBot(bot) => bot.spawn().map(|spawn| unit(spawn.position(), path)),
                    Effect::SpawnObject(object) => Some(Body {
                        at: object.position(),
                        radius_meters: object.radius_meters(&stats),
                        path,
                    }),
                    _ => None,
                });
            }
        }
        bodies
    }
}
