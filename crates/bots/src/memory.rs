//! What a bot remembers of its match: the map, its wells and zones, and where it last saw each body.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, IVec2, direction};
use tickpit_player::KnownMap;
use tickpit_protocol::{Baseline, ObjectKind, Observation, SelfView, Terrain, Zone, ZoneKind};

/// Recorded matches were played with this limit, and they resume only if the bots decide as before.
const MAX_DISTINCT_TILES: u16 = 255;

const UNDERFOOT_METERS: f64 = 0.25;

/// A corpse or an object, as it was last seen.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub id: Arc<str>,
    pub position: DVec2,
    pub team: Option<Arc<str>>,
    pub is_corpse: bool,
    pub is_towable: bool,
    /// Another unit was towing it.
    pub is_taken: bool,
    pub is_in_sight: bool,
    /// What an energy cell held.
    #[serde(default)]
    pub energy: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    map: KnownMap,
    /// Rises with each frame that shows tiles.
    #[serde(default)]
    map_revision: u64,
    wells: Vec<IVec2>,
    zones: BTreeMap<Arc<str>, Zone>,
    sightings: BTreeMap<Arc<str>, Sighting>,
}

impl Memory {
    pub fn new(baseline: &Baseline) -> Self {
        let map = KnownMap::for_arena(baseline).with_max_distinct_tiles(MAX_DISTINCT_TILES);
        Self { map, ..Self::default() }
    }

    pub fn map(&self) -> &KnownMap {
        &self.map
    }

    pub fn map_revision(&self) -> u64 {
        self.map_revision
    }

    pub fn wells(&self) -> &[IVec2] {
        &self.wells
    }

    pub fn zone(&self, id: &str) -> Option<&Zone> {
        self.zones.get(id)
    }

    pub fn zones_of(&self, kind: ZoneKind) -> impl Iterator<Item = &Zone> {
        self.zones.values().filter(move |zone| zone.kind == kind)
    }

    pub fn sighting(&self, id: &str) -> Option<&Sighting> {
        self.sightings.get(id)
    }

    /// Balls are left out, because they seldom stay where they were seen.
    pub fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.sightings.values()
    }

    /// Whether the unit is looking at a point now, with a margin for what lies on an edge.
    pub fn is_in_view(&self, me: &SelfView, point: DVec2) -> bool {
        let way = point - me.position.xy();
        // No cone holds the point that the unit stands on, but nothing else can be there.
        if way.length() < UNDERFOOT_METERS {
            return true;
        }
        let is_ahead =
            me.vision_arc_degrees == 180.0 && way.dot(direction(me.torso_facing_degrees)) >= 0.05;
        (is_ahead || me.vision_arc_degrees == 360.0)
            && way.length() < me.vision_range_meters
            && self.map.has_line(me.position.xy(), point)
    }

    pub fn learn(&mut self, observation: &Observation) {
        self.map.learn(&observation.me, &observation.visible_tiles);
        self.map_revision += u64::from(!observation.visible_tiles.is_empty());
        for tile in &observation.visible_tiles {
            let at = IVec2::new(tile.x, tile.y);
            if !self.map.contains(at) {
                continue;
            }
            self.wells.retain(|&well| well != at);
            self.wells.extend((tile.terrain == Terrain::EnergyWell).then_some(at));
        }
        for zone in
            observation.arena.mode_params.objectives.iter().chain(&observation.arena.world_zones)
        {
            self.zones.insert(zone.id.clone(), zone.clone());
        }
        self.track_bodies(observation);
    }

    fn track_bodies(&mut self, observation: &Observation) {
        let me = &observation.me;
        let mut sightings = std::mem::take(&mut self.sightings);
        sightings.retain(|id, body| {
            body.is_in_sight = false;
            // The unit's own load stays within the rope's reach. Any other body is forgotten once
            // its place is in view, and is added again below if it is still there.
            if me.towing_id.as_ref() == Some(id) {
                body.position =
                    me.position.xy() + (body.position - me.position.xy()).clamp_length_max(1.5);
                return true;
            }
            !self.is_in_view(me, body.position)
        });
        let is_taken =
            |tower: &Option<Arc<str>>| tower.as_ref().is_some_and(|tower| *tower != me.id);
        let objects =
            observation.visible_objects.iter().filter(|object| object.kind != ObjectKind::Ball);
        let objects = objects.map(|object| {
            (
                &object.id,
                object.position,
                object.team.clone(),
                object.towable,
                &object.towed_by_id,
                false,
                object.energy,
            )
        });
        let corpses = (observation.visible_corpses.iter()).map(|corpse| {
            (
                &corpse.id,
                corpse.position,
                corpse.team.clone(),
                true,
                &corpse.towed_by_id,
                true,
                None,
            )
        });
        for (id, position, team, is_towable, tower, is_corpse, energy) in objects.chain(corpses) {
            let (position, is_taken) = (position.xy(), is_taken(tower));
            sightings.insert(
                id.clone(),
                Sighting {
                    id: id.clone(),
                    position,
                    team,
                    is_corpse,
                    is_towable,
                    is_taken,
                    is_in_sight: true,
                    energy: energy.unwrap_or(0.0),
                },
            );
        }
        self.sightings = sightings;
    }
}
