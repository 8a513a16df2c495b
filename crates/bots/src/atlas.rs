//! A bot's own map: the tiles and zones that its frames have shown, and where it last saw each
//! body.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, IVec2, Sparse, direction, first_blocked};
use tickpit_protocol::{
    Baseline, Ground, ObjectKind, Observation, SelfView, Terrain, Zone, ZoneKind,
};

const OUTSIDE: Ground = Ground { terrain: Terrain::Wall, elevation_meters: 0.0 };

/// Who holds a tile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Holding {
    Nobody,
    Ours,
    Theirs,
}

/// A corpse or an object, as it was last seen.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sighting {
    pub id: Arc<str>,
    pub position: DVec2,
    pub team: Option<Arc<str>>,
    pub is_corpse: bool,
    pub is_towable: bool,
    /// Another unit was towing it.
    pub is_taken: bool,
    pub is_in_sight: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Atlas {
    size: IVec2,
    /// For each tile, its place in `looks` plus one; 0 for a tile never seen.
    kinds: Sparse<u8>,
    looks: Vec<(Ground, Holding)>,
    wells: Vec<IVec2>,
    zones: BTreeMap<Arc<str>, Zone>,
    sightings: BTreeMap<Arc<str>, Sighting>,
}

impl Atlas {
    pub fn new(baseline: &Baseline) -> Self {
        let size = IVec2::new(baseline.map_width as i32, baseline.map_height as i32);
        Self { size, ..Self::default() }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    fn index(&self, tile: IVec2) -> Option<usize> {
        let inside = tile.cmpge(IVec2::ZERO).all() && tile.cmplt(self.size).all();
        inside.then(|| (tile.y * self.size.x + tile.x) as usize)
    }

    fn look(&self, tile: IVec2) -> Option<(Ground, Holding)> {
        Some(self.looks[usize::from(self.kinds.get(self.index(tile)?).checked_sub(1)?)])
    }

    /// None for a tile never seen. The outer ring needs no seeing.
    pub fn ground(&self, tile: IVec2) -> Option<Ground> {
        let is_inner = tile.min_element() > 0 && (self.size - tile).min_element() > 1;
        self.look(tile).map(|(ground, _)| ground).or((!is_inner).then_some(OUTSIDE))
    }

    pub fn terrain(&self, tile: IVec2) -> Option<Terrain> {
        self.ground(tile).map(|ground| ground.terrain)
    }

    pub fn holding(&self, tile: IVec2) -> Holding {
        self.look(tile).map_or(Holding::Nobody, |(_, holding)| holding)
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

    /// Balls are left out: where one was says little of where it is.
    pub fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.sightings.values()
    }

    /// Whether known, open ground lies all the way between two points.
    pub fn has_line(&self, from: DVec2, to: DVec2) -> bool {
        first_blocked(from, to, |tile| self.terrain(tile).is_none_or(Terrain::is_solid)).is_none()
    }

    /// Whether the unit is looking at a point now, with a margin for what lies on an edge.
    pub fn is_in_view(&self, me: &SelfView, point: DVec2) -> bool {
        let way = point - me.position.xy();
        let is_ahead =
            me.vision_arc_degrees == 180.0 && way.dot(direction(me.torso_facing_degrees)) >= 0.05;
        (is_ahead || me.vision_arc_degrees == 360.0)
            && way.length() < me.vision_range_meters
            && self.has_line(me.position.xy(), point)
    }

    pub fn learn(&mut self, observation: &Observation) {
        let side = observation.me.team.as_ref().unwrap_or(&observation.me.id);
        for tile in &observation.visible_tiles {
            let at = IVec2::new(tile.x, tile.y);
            let Some(index) = self.index(at) else { continue };
            let holding = tile.owner_id.as_ref().map_or(Holding::Nobody, |owner| {
                if owner == side { Holding::Ours } else { Holding::Theirs }
            });
            let look = (tile.ground(), holding);
            let kind = self.looks.iter().position(|known| *known == look).unwrap_or_else(|| {
                self.looks.push(look);
                self.looks.len() - 1
            });
            self.kinds.set(index, u8::try_from(kind + 1).unwrap_or(0));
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
            // Its own load is somewhere on the rope, and what is not where it was is gone.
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
            (&object.id, object.position, None, object.towable, &object.towed_by_id, false)
        });
        let corpses = (observation.visible_corpses.iter()).map(|corpse| {
            (&corpse.id, corpse.position, corpse.team.clone(), true, &corpse.towed_by_id, true)
        });
        for (id, position, team, is_towable, tower, is_corpse) in objects.chain(corpses) {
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
                },
            );
        }
        self.sightings = sightings;
    }
}
