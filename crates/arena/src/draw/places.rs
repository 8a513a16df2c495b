//! Drawing places. A draw cannot fail: where no point meets a place's keys, the nearest miss is taken.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    sync::Arc,
};

use rand::seq::SliceRandom;
use tickpit_geometry::{DVec2, IVec2, first_blocked, rectangle, tile_at};
use tickpit_protocol::Terrain;

use super::{Blueprint, SeededRng};
use crate::{
    DrawnPlace, Layout, Map, PlaceChoice, Site, Spawn,
    places::{CENTER, SPAWNS},
};

/// Sight and margins are costly to test, so only this many points are tried for them.
const MAX_TRIES: usize = 1024;

/// Fewer are tried where they would take more lines of sight than this.
const MAX_LINES: usize = 8 * MAX_TRIES;

/// A point that cannot be reached misses a distance by this much.
const UNREACHABLE_METERS: f64 = 1e6;

/// A place that no point met.
#[derive(PartialEq)]
pub(crate) struct Miss(pub PlaceChoice);

struct Drawer<'a> {
    blueprint: &'a Blueprint,
    map: &'a Map,
    rng: &'a mut SeededRng,
    /// `None` while the place is being drawn, so that a loop among places ends.
    named: BTreeMap<Arc<str>, Option<DVec2>>,
    spawns: Vec<DVec2>,
    /// No two draws share a tile.
    taken: BTreeSet<[i32; 2]>,
    /// By the tiles that they are measured from.
    distances: BTreeMap<Vec<[i32; 2]>, Rc<[u32]>>,
    largest_area: OnceCell<Vec<IVec2>>,
    misses: Vec<Miss>,
}

pub(super) fn draw(blueprint: &Blueprint, layout: &mut Layout, rng: &mut SeededRng) -> Vec<Miss> {
    if blueprint.drawn_places().next().is_none() {
        return Vec::new();
    }
    let map = layout.map.clone();
    let spawns: Vec<_> = layout.spawns.iter().filter_map(|spawn| spawn.site.point()).collect();
    let fixed = blueprint.standing_sites().filter_map(Site::point).chain(spawns.clone());
    let mut drawer = Drawer {
        blueprint,
        map: &map,
        rng,
        named: BTreeMap::new(),
        taken: fixed.map(|at| tile_at(at).to_array()).collect(),
        spawns,
        distances: BTreeMap::new(),
        largest_area: OnceCell::new(),
        misses: Vec::new(),
    };
    for spawn in &mut layout.spawns {
        if let Some(at) = drawer.settle(&mut spawn.site) {
            let usual = Spawn::facing(at, map.centre()).facing_degrees;
            spawn.facing_degrees = spawn.facing_degrees.or(usual);
            drawer.spawns.push(at);
        }
    }
    layout.visit_sites(&mut |site| _ = drawer.settle(site));
    drawer.misses
}

impl Drawer<'_> {
    /// Gives a site that has a `place` its point.
    fn settle(&mut self, site: &mut Site) -> Option<DVec2> {
        let at = match site.place.take()? {
            PlaceChoice::Named(name) => self.named(&name),
            PlaceChoice::Written(place) => self.draw(&place, None),
        };
        *site = Site::at(at);
        Some(at)
    }

    fn named(&mut self, name: &Arc<str>) -> DVec2 {
        if let (false, Some(place)) =
            (self.named.contains_key(name), self.blueprint.places.get(name))
        {
            self.named.insert(name.clone(), None);
            let at = self.draw(place, Some(name));
            self.named.insert(name.clone(), Some(at));
        }
        self.named.get(name).copied().flatten().unwrap_or(self.map.centre())
    }

    fn twin(&self, at: DVec2) -> DVec2 {
        self.blueprint.symmetry.twin(at, self.map.size())
    }

    fn draw(&mut self, place: &DrawnPlace, name: Option<&Arc<str>>) -> DVec2 {
        if let Some(other) = &place.twin_of {
            let at = self.named(other);
            return self.twin(at);
        }
        let mut anchors: Vec<_> = place.anchors().iter().map(|name| self.anchor(name)).collect();
        // The first spawn has no earlier one to keep away from.
        anchors.retain(|points| !points.is_empty());
        let ways: Vec<_> = anchors.iter().map(|points| self.distances_from(points)).collect();
        let has_twin =
            name.is_some() && self.blueprint.drawn_places().any(|it| it.twin_of.as_ref() == name);
        let miss_of = |at: DVec2| {
            let is_taken = |at: DVec2| self.taken.contains(&tile_at(at).to_array());
            let twin = self.twin(at);
            let is_crowded =
                is_taken(at) || has_twin && (is_taken(twin) || twin.distance(at) < 1.0);
            let (first, last) = place.region.unwrap_or_default().corners();
            let outside = ((first - at).max(at - last)).max(DVec2::ZERO).element_sum();
            let index = self.map.index(tile_at(at));
            let off_course = ways.iter().map(|way| match index.map(|index| way[index]) {
                _ if place.min_meters.or(place.max_meters).is_none() => 0.0,
                None | Some(u32::MAX) => UNREACHABLE_METERS,
                Some(moves) => (place.min_meters.unwrap_or(0.0) - f64::from(moves))
                    .max(f64::from(moves) - place.max_meters.unwrap_or(f64::MAX))
                    .max(0.0),
            });
            outside + off_course.sum::<f64>() + if is_crowded { 2.0 } else { 0.0 }
        };
        let mut points: Vec<_> =
            self.candidates(place).into_iter().map(|at| (miss_of(at), at)).collect();
        let least = points.iter().map(|point| point.0).fold(f64::MAX, f64::min);
        points.retain(|point| point.0 == least);
        let lines_each = anchors.iter().map(Vec::len).sum::<usize>().max(1);
        let tries = (MAX_LINES / lines_each).clamp(1, MAX_TRIES);
        let (tried, _) = points.partial_shuffle(self.rng, tries);
        let fit = tried.iter().find(|point| self.suits(place, point.1, &anchors));
        if fit.is_none() || least > 0.0 {
            let written = || PlaceChoice::Written(Box::new(place.clone()));
            self.misses.push(Miss(name.cloned().map_or_else(written, PlaceChoice::Named)));
        }
        let at = fit.or(tried.first()).map_or(self.map.centre(), |point| point.1);
        let twin = has_twin.then(|| self.twin(at));
        self.taken.extend([at].into_iter().chain(twin).map(|at| tile_at(at).to_array()));
        at
    }

    fn candidates(&self, place: &DrawnPlace) -> Vec<DVec2> {
        if place.one_of.is_some() {
            return place.spots().collect();
        }
        let (map, terrain) = (self.map, place.terrain.unwrap_or(Terrain::Floor));
        let is_inner =
            |tile: IVec2| tile.min_element() > 0 && (map.size() - tile).min_element() > 1;
        let is_wanted = |tile: &IVec2| is_inner(*tile) && map.ground(*tile).terrain == terrain;
        // A region may be a sealed room that a stage opens. With none, a sealed room is never meant.
        let tiles: Vec<_> = if place.region.is_some() || !terrain.has_floor() {
            map.tiles().filter(is_wanted).collect()
        } else {
            let area = self.largest_area.get_or_init(|| map.largest_area());
            area.iter().copied().filter(is_wanted).collect()
        };
        tiles.into_iter().map(IVec2::as_dvec2).collect()
    }

    fn suits(&self, place: &DrawnPlace, at: DVec2, anchors: &[Vec<DVec2>]) -> bool {
        let (tile, margin) = (tile_at(at), place.margin_tiles.unwrap_or(0) as i32);
        let is_solid = |tile| self.map.ground(tile).terrain.is_solid();
        let is_hidden = |from: &DVec2| first_blocked(*from, at, is_solid).is_some();
        rectangle(tile - margin, tile + margin)
            .all(|near| self.map.ground(near) == self.map.ground(tile))
            && (place.out_of_sight != Some(true) || anchors.iter().flatten().all(is_hidden))
    }

    fn anchor(&mut self, name: &Arc<str>) -> Vec<DVec2> {
        match &**name {
            SPAWNS => self.spawns.clone(),
            CENTER => self.map.central_tiles().into_iter().map(IVec2::as_dvec2).collect(),
            _ => vec![self.named(name)],
        }
    }

    fn distances_from(&mut self, points: &[DVec2]) -> Rc<[u32]> {
        let tiles: Vec<_> = points.iter().map(|&at| tile_at(at)).collect();
        let key = tiles.iter().map(IVec2::to_array).collect();
        let search = || self.map.distances_from(tiles).into();
        Rc::clone(self.distances.entry(key).or_insert_with(search))
    }
}
