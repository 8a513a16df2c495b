//! A bot's own map: the tiles that its frames have shown, and where it last saw loose bodies.

use std::{collections::BTreeMap, sync::Arc};

use tickpit_protocol::{
    Baseline, Ground, ObjectKind, Observation, Terrain,
    space::{DVec2, IVec2, direction, tile_at},
};

const OUTSIDE: Ground = Ground { terrain: Terrain::Wall, elevation_meters: 0.0 };

/// A remembered body this near and straight ahead would be in the frame if it were still there.
const PLAIN_SIGHT_METERS: f64 = 1.5;

#[derive(Default)]
pub(crate) struct Atlas {
    size: IVec2,
    /// For each tile, its place in `grounds` plus one; 0 for a tile never seen.
    kinds: Vec<u8>,
    grounds: Vec<Ground>,
    wells: Vec<IVec2>,
    clutter: BTreeMap<Arc<str>, DVec2>,
}

impl Atlas {
    pub fn new(baseline: &Baseline) -> Self {
        let size = IVec2::new(baseline.map_width as i32, baseline.map_height as i32);
        Self { size, kinds: vec![0; size.element_product() as usize], ..Self::default() }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    fn index(&self, tile: IVec2) -> Option<usize> {
        let inside = tile.cmpge(IVec2::ZERO).all() && tile.cmplt(self.size).all();
        inside.then(|| (tile.y * self.size.x + tile.x) as usize)
    }

    /// None for a tile never seen. The outer ring needs no seeing.
    pub fn ground(&self, tile: IVec2) -> Option<Ground> {
        let Some(index) = self.index(tile) else { return Some(OUTSIDE) };
        match self.kinds[index].checked_sub(1) {
            Some(kind) => Some(self.grounds[usize::from(kind)]),
            None => (tile.min_element() == 0 || (self.size - tile).min_element() == 1)
                .then_some(OUTSIDE),
        }
    }

    pub fn terrain(&self, tile: IVec2) -> Option<Terrain> {
        self.ground(tile).map(|ground| ground.terrain)
    }

    pub fn wells(&self) -> &[IVec2] {
        &self.wells
    }

    /// The tiles on which corpses and objects were last seen.
    pub fn cluttered_tiles(&self) -> impl Iterator<Item = IVec2> + '_ {
        self.clutter.values().map(|&at| tile_at(at))
    }

    pub fn learn(&mut self, observation: &Observation) {
        for tile in &observation.visible_tiles {
            let (at, ground) = (IVec2::new(tile.x, tile.y), tile.ground());
            let Some(index) = self.index(at) else { continue };
            let kind =
                self.grounds.iter().position(|known| *known == ground).unwrap_or_else(|| {
                    self.grounds.push(ground);
                    self.grounds.len() - 1
                });
            self.kinds[index] = u8::try_from(kind + 1).unwrap_or(0);
            self.wells.retain(|&well| well != at);
            self.wells.extend((ground.terrain == Terrain::EnergyWell).then_some(at));
        }

        let me = &observation.me;
        let ahead = direction(me.torso_facing_degrees);
        self.clutter.retain(|_, at| {
            let way = *at - me.position.xy();
            way.length() > PLAIN_SIGHT_METERS || way.dot(ahead) < 0.0
        });
        let objects =
            observation.visible_objects.iter().filter(|object| object.kind != ObjectKind::Ball);
        let corpses =
            observation.visible_corpses.iter().map(|corpse| (&corpse.id, corpse.position));
        for (id, position) in objects.map(|object| (&object.id, object.position)).chain(corpses) {
            self.clutter.insert(id.clone(), position.xy());
        }
        if let Some(load) = &me.towing_id {
            self.clutter.remove(load);
        }
    }
}
