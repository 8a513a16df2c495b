//! From a file and a seed to one match's layout.
//!
//! A journal keeps the layout that was drawn, so nothing here has to stay the same between releases.

mod flip;
mod places;
mod secrets;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use places::Miss;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
pub(crate) use secrets::names_in;
use tickpit_geometry::{DVec2, IVec2};
use tickpit_protocol::ObjectKind;

use crate::{
    DrawnPlace, Effect, Layout, Map, Needs, ObjectEntry, PlaceChoice, RingEntry, Site, Spawn,
    Stage, ZoneEntry,
    file::Flip,
    generate::{Recipe, Symmetry, furnish},
    places::SPAWNS,
};

/// Each draw of a generated map makes the whole map again.
const MAX_DRAWS: usize = 16;

pub(crate) type SeededRng = ChaCha8Rng;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum MapSource {
    Written(Map),
    Generated(Recipe),
}

/// The map and all that goes on it, as the file has them.
#[derive(Debug, Clone, PartialEq)]
pub struct Blueprint {
    pub(crate) source: MapSource,
    pub(crate) symmetry: Symmetry,
    pub(crate) flip: Vec<Flip>,
    pub(crate) places: BTreeMap<Arc<str>, DrawnPlace>,
    pub(crate) spawns: Vec<Spawn>,
    pub(crate) zones: Vec<ZoneEntry>,
    pub(crate) objects: Vec<ObjectEntry>,
    pub(crate) ring: Option<RingEntry>,
    pub(crate) stages: Arc<[Stage]>,
    pub(crate) needs: Needs,
    pub(crate) teams: Vec<Arc<str>>,
    /// How many spawns to place if the file lists none: for each team, or in all when there are none.
    pub(crate) spawn_count: usize,
}

impl Blueprint {
    pub fn size(&self) -> IVec2 {
        match &self.source {
            MapSource::Written(map) => map.size(),
            MapSource::Generated(recipe) => recipe.size(),
        }
    }

    /// The spawns that the file itself lists.
    pub fn listed_spawns(&self) -> &[Spawn] {
        &self.spawns
    }

    pub fn has_generated_map(&self) -> bool {
        matches!(self.source, MapSource::Generated(_))
    }

    /// Whether the layout may be other than just what the file says.
    pub fn is_drawn(&self) -> bool {
        self.has_draws() || self.places_spawns() || self.needs.object == Some(ObjectKind::Flag)
    }

    /// The layout as the file has it, unless the file leaves the map or some point to the seed.
    pub fn as_written(&self) -> Option<Arc<Layout>> {
        match &self.source {
            MapSource::Written(map) if !self.has_draws() => Some(Arc::new(self.on(map.clone()))),
            _ => None,
        }
    }

    /// If some place has no point that meets it, all is drawn again, up to a limit.
    pub fn layout(&self, seed: u64) -> Arc<Layout> {
        let (mut layout, mut misses) = self.draw(seed, true);
        let mut other_seeds = SeededRng::seed_from_u64(!seed);
        for _ in 1..MAX_DRAWS {
            if misses.is_empty() {
                break;
            }
            (layout, misses) = self.draw(other_seeds.next_u64(), true);
        }
        Arc::new(layout)
    }

    /// Also returns the places that no point met. Without `may_flip`, the layout has the file's own
    /// coordinates.
    pub(crate) fn draw(&self, seed: u64, may_flip: bool) -> (Layout, Vec<Miss>) {
        let rng = &mut SeededRng::seed_from_u64(seed);
        let mut layout = self.on(match &self.source {
            MapSource::Written(map) => map.clone(),
            MapSource::Generated(recipe) => {
                let units = self.spawn_count * self.teams.len().max(1);
                recipe.generate(self.points_that_need_floor(), units, rng)
            }
        });
        // Spawns are placed last if they can be, so that they are fair to an objective that is drawn.
        if self.places_spawns() && self.measures_from_spawns() {
            layout.spawns = furnish::spawns(self, &layout, rng);
        }
        let misses = places::draw(self, &mut layout, rng);
        if self.places_spawns() && layout.spawns.is_empty() {
            layout.spawns = furnish::spawns(self, &layout, rng);
        }
        if self.has_generated_map() {
            furnish::add_objectives(self, &mut layout, rng);
        }
        if self.needs.object == Some(ObjectKind::Flag) {
            furnish::add_flags(self, &mut layout, rng);
        }
        secrets::draw(&mut layout, rng);
        if may_flip {
            flip::draw(&self.flip, &mut layout, rng);
        }
        (layout, misses)
    }

    fn on(&self, map: Map) -> Layout {
        Layout {
            map,
            spawns: self.spawns.clone(),
            zones: self.zones.clone(),
            objects: self.objects.clone(),
            ring: self.ring.clone(),
            stages: Arc::clone(&self.stages),
        }
    }

    fn places_spawns(&self) -> bool {
        self.spawns.is_empty() && self.spawn_count > 0
    }

    pub(crate) fn measures_from_spawns(&self) -> bool {
        self.drawn_places().flat_map(DrawnPlace::anchors).any(|name| &**name == SPAWNS)
    }

    fn has_draws(&self) -> bool {
        self.has_generated_map()
            || !self.flip.is_empty()
            || self.drawn_places().next().is_some()
            || self.stages.iter().any(|stage| !stage.secrets.is_empty())
    }

    /// Whether some zone or object is where the file says, and not at a drawn place.
    pub(crate) fn has_fixed_objectives(&self) -> bool {
        let brought = self.effects().filter_map(|effect| match effect {
            Effect::SpawnObject(object) => Some(object),
            _ => None,
        });
        let objects = self.objects.iter().chain(brought).map(|object| &object.site);
        self.zones.iter().map(|zone| &zone.site).chain(objects).any(|site| site.place.is_none())
    }

    fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.stages.iter().flat_map(|stage| &stage.on_start)
    }

    /// The sites of all that stands on the map, now or in a later stage.
    fn standing_sites(&self) -> impl Iterator<Item = &Site> {
        let brought = self.effects().filter_map(|effect| match effect {
            Effect::SpawnBot(bot) => Some(&bot.site),
            Effect::SpawnObject(object) => Some(&object.site),
            _ => None,
        });
        (self.spawns.iter().map(|spawn| &spawn.site))
            .chain(self.zones.iter().map(|zone| &zone.site))
            .chain(self.objects.iter().map(|object| &object.site))
            .chain(brought)
    }

    /// The named places, and those that are written out where they are used.
    pub(crate) fn drawn_places(&self) -> impl Iterator<Item = &DrawnPlace> {
        let of_effects = self.effects().filter_map(|effect| match effect {
            Effect::SetTile(change) => change.site.place.as_ref(),
            Effect::Signal(signal) => signal.place.as_ref(),
            _ => None,
        });
        let sites = self.standing_sites().chain(self.ring.iter().map(|ring| &ring.site));
        let choices = sites.filter_map(|site| site.place.as_ref()).chain(of_effects);
        self.places.values().chain(choices.filter_map(|choice| match choice {
            PlaceChoice::Written(place) => Some(&**place),
            PlaceChoice::Named(_) => None,
        }))
    }

    fn points_that_need_floor(&self) -> impl Iterator<Item = DVec2> {
        let fixed = self.standing_sites().filter_map(Site::point);
        fixed.chain(self.drawn_places().flat_map(DrawnPlace::spots))
    }
}
