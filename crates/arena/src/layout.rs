//! What one match begins with, once the seed has drawn all that the file leaves to it.

use std::sync::Arc;

use tickpit_geometry::tile_at;
use tickpit_protocol::{Position, Zone, ZoneKind};

use crate::{Effect, Map, ObjectEntry, RingEntry, Site, Spawn, Stage, ZoneEntry};

/// The map, what stands on it, and the stages with their places and secrets filled in.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    pub map: Map,
    pub spawns: Vec<Spawn>,
    pub zones: Vec<ZoneEntry>,
    pub objects: Vec<ObjectEntry>,
    pub ring: Option<RingEntry>,
    pub stages: Arc<[Stage]>,
}

impl Layout {
    /// The zones as a match begins with them.
    pub fn placed_zones(&self) -> Vec<Zone> {
        let place_in_course = |index| {
            self.zones[..=index].iter().filter(|zone| zone.kind == ZoneKind::Checkpoint).count()
                as u32
        };
        let zones = self.zones.iter().enumerate().map(|(index, zone)| {
            let at = zone.position();
            Zone {
                id: zone.id(index),
                kind: zone.kind,
                position: Position {
                    x: at.x,
                    y: at.y,
                    z: self.map.ground(tile_at(at)).elevation_meters,
                },
                radius_meters: zone.radius_meters(),
                team: zone.team.clone(),
                order: zone.order.or_else(|| {
                    (zone.kind == ZoneKind::Checkpoint).then(|| place_in_course(index))
                }),
                holder: None,
                contested: (zone.kind == ZoneKind::Control).then_some(false),
            }
        });
        zones.collect()
    }

    /// Calls `visit` on every site, the spawns' first. A signal's position counts as one.
    pub(crate) fn visit_sites(&mut self, visit: &mut dyn FnMut(&mut Site)) {
        self.spawns.iter_mut().for_each(|spawn| visit(&mut spawn.site));
        self.zones.iter_mut().for_each(|zone| visit(&mut zone.site));
        self.objects.iter_mut().for_each(|object| visit(&mut object.site));
        self.ring.iter_mut().for_each(|ring| visit(&mut ring.site));
        let stages = Arc::make_mut(&mut self.stages);
        for effect in stages.iter_mut().flat_map(|stage| &mut stage.on_start) {
            match effect {
                Effect::SetTile(change) => visit(&mut change.site),
                Effect::SpawnBot(bot) => visit(&mut bot.site),
                Effect::SpawnObject(object) => visit(&mut object.site),
                Effect::Signal(signal) => signal.visit_site(visit),
                Effect::Announce(_) | Effect::SetStats(_) => {}
            }
        }
    }
}
