//! Checking where things go: fixed points, drawn places, and the symmetry that twins rely on.

use std::{collections::BTreeSet, sync::Arc};

use tickpit_geometry::{DVec2, tile_at};
use tickpit_protocol::{Terrain, input::Key};
use tickpit_text::{quote, unknown};

use super::{Check, under};
use crate::{
    Blueprint, DrawnPlace, Map, PlaceChoice, Site,
    draw::{MapSource, Miss},
    generate::Symmetry,
    places::{CENTER, SPAWNS},
};

/// Each is a search of the whole map, in every match.
const MAX_PLACES: usize = 64;
const MAX_ANCHORS: usize = 8;

const GENERATED_TRIES: u64 = 3;

/// What must be under a point.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Footing {
    Floor,
    /// A zone may mark a gap: only bodies need a floor.
    FloorOrGap,
    Anything,
}

impl Check<'_> {
    /// Returns false if the places are too many to draw.
    pub(super) fn named_places(&mut self, plan: &Blueprint) -> bool {
        let count = plan.drawn_places().count();
        if count > MAX_PLACES {
            let message = format!(
                "the file has {count} places, with those written where they are used; use at most {MAX_PLACES}"
            );
            self.report(["places".into()], message);
        }
        for (name, place) in self.file.places.iter().take(MAX_PLACES) {
            let path = vec!["places".into(), (&**name).into()];
            if [CENTER, SPAWNS].contains(&&**name) {
                self.report(path.clone(), "this name has a meaning in `from`; choose another");
            } else if count <= MAX_PLACES && self.leads_back_to(name) {
                self.report(
                    path.clone(),
                    "is measured from itself; break the loop of `from` or `twinOf`",
                );
            }
            self.name(path.clone(), name);
            self.drawn_place(&path, place);
        }
        if plan.measures_from_spawns() && plan.spawns.is_empty() && plan.spawn_count == 0 {
            let message = "is missing, and a place is measured from it; list the spawns";
            self.report(["spawns".into()], message);
        }
        count <= MAX_PLACES && plan.drawn_places().all(|place| place.anchors().len() <= MAX_ANCHORS)
    }

    fn leads_back_to(&self, name: &Arc<str>) -> bool {
        let (mut seen, mut unsearched) = (BTreeSet::new(), vec![name]);
        while let Some(next) = unsearched.pop() {
            let place = self.file.places.get(next).into_iter();
            let needed =
                place.flat_map(|it| it.anchors().iter().take(MAX_ANCHORS).chain(&it.twin_of));
            unsearched.extend(needed.filter(|other| seen.insert(*other)));
        }
        seen.contains(name)
    }

    fn drawn_place(&mut self, path: &[Key], place: &DrawnPlace) {
        let (file, at) = (self.file, |key: &str| under(path, [key.into()]));
        if let Some(other) = &place.twin_of {
            self.place_name(at("twinOf"), other, &[]);
            if *place != (DrawnPlace { twin_of: Some(other.clone()), ..DrawnPlace::default() }) {
                self.report(at("twinOf"), "says all that there is to say; remove the other keys");
            }
            let symmetry = file.map.generate.as_ref().map(|it| it.symmetry).or(file.map.symmetry);
            if symmetry.unwrap_or_default() == Symmetry::None {
                self.report(
                    at("twinOf"),
                    "the map has no `symmetry`; give it `mirror` or `rotate`",
                );
            }
            return;
        }
        let anchors = place.anchors();
        if anchors.len() > MAX_ANCHORS {
            return self.report(
                at("from"),
                format!("has {} names; use at most {MAX_ANCHORS}", anchors.len()),
            );
        }
        anchors.iter().for_each(|name| self.place_name(at("from"), name, &[CENTER, SPAWNS]));
        let is_measured =
            place.min_meters.or(place.max_meters).is_some() || place.out_of_sight == Some(true);
        match (is_measured, anchors.is_empty()) {
            (true, true) => self.report(at("from"), "is missing; name the place to measure from"),
            (false, false) => {
                self.report(at("from"), "has no use; add `minMeters`, `maxMeters` or `outOfSight`")
            }
            _ => {}
        }
        if place.min_meters.zip(place.max_meters).is_some_and(|(least, most)| least > most) {
            self.report(at("minMeters"), "is more than `maxMeters`; swap them");
        }
        let (first, last) = place.region.unwrap_or_default().corners();
        if first.cmpgt(last).any() {
            self.report(at("region"), "has a least edge past its greatest; swap them");
        }
        if place.one_of.is_some() && place.terrain.is_some() {
            self.report(at("terrain"), "has no use with `oneOf`; remove one of them");
        }
    }

    fn place_name(&mut self, path: Vec<Key>, name: &str, also: &[&str]) {
        if !self.file.places.contains_key(name) && !also.contains(&name) {
            let known = self.file.places.keys().map(|name| &**name).chain(also.iter().copied());
            self.report(path, unknown("place", name, known) + " Or add it to `places`.");
        }
    }

    /// A place that nothing meets is a mistake. A generated map is another for each seed, so more are tried.
    pub(super) fn misses(&mut self, plan: &Blueprint, mut misses: Vec<Miss>) {
        for seed in 1..GENERATED_TRIES {
            if plan.has_generated_map() && !misses.is_empty() {
                let again = plan.draw(seed, false).1;
                misses.retain(|miss| again.contains(miss));
            }
        }
        for Miss(choice) in &misses {
            let fix = "no free point meets all of its keys; loosen them";
            match choice {
                PlaceChoice::Named(name) => self.report(["places".into(), (&**name).into()], fix),
                PlaceChoice::Written(place) => {
                    let path = self.written_places.iter().find(|(_, written)| *written == **place);
                    self.report(path.map(|(path, _)| path.clone()).unwrap_or_default(), fix);
                }
            }
        }
    }

    pub(super) fn symmetry(&mut self, plan: &Blueprint) {
        let path = ["map".into(), "symmetry".into()];
        let MapSource::Written(map) = &plan.source else {
            let stray = self.file.map.symmetry.is_some().then_some(path);
            return stray
                .into_iter()
                .for_each(|path| self.report(path, "move it into `map.generate`"));
        };
        let twin = |tile| plan.symmetry.twin_tile(tile, map.size());
        if let Some(tile) = map.tiles().find(|&tile| map.ground(tile) != map.ground(twin(tile))) {
            let (x, y, other) = (tile.x, tile.y, twin(tile));
            let message = format!(
                "({x}, {y}) and its twin ({}, {}) differ; make them alike",
                other.x, other.y
            );
            self.report(path, message);
        }
    }

    pub(super) fn places(&mut self, map: &Map) {
        let file = self.file;
        for (index, spawn) in file.spawns.iter().enumerate() {
            self.site(map, vec!["spawns".into(), index.into()], &spawn.site, Footing::Floor);
        }
        for (index, object) in file.objects.iter().enumerate() {
            self.site(map, vec!["objects".into(), index.into()], &object.site, Footing::Floor);
        }
        for (index, zone) in file.zones.iter().enumerate() {
            self.site(map, vec!["zones".into(), index.into()], &zone.site, Footing::FloorOrGap);
        }
        if let Some(ring) = file.ring.as_ref().filter(|ring| ring.site.is_given()) {
            self.site(map, vec!["ring".into()], &ring.site, Footing::Anything);
        }
        if !map.tiles().any(|tile| map.is_standable(tile)) {
            let message = "the map has no tile to stand on; add some floor with `.`";
            self.report(["map".into(), "rows".into()], message);
        }
    }

    pub(super) fn site(&mut self, map: &Map, path: Vec<Key>, site: &Site, footing: Footing) {
        let in_place = under(&path, ["place".into()]);
        let place = match (&site.place, site.x, site.y) {
            (None, Some(x), Some(y)) => return self.point(map, path, DVec2::new(x, y), footing),
            (None, x, _) => {
                let axis = if x.is_none() { "x" } else { "y" };
                let message = "is missing; give both `x` and `y`, or a `place`";
                return self.report(under(&path, [axis.into()]), message);
            }
            (Some(PlaceChoice::Named(name)), None, None) => {
                self.place_name(in_place.clone(), name, &[]);
                self.file.places.get(name)
            }
            (Some(PlaceChoice::Written(place)), None, None) => {
                self.drawn_place(&in_place, place);
                self.written_places.push((in_place.clone(), DrawnPlace::clone(place)));
                Some(&**place)
            }
            (Some(_), ..) => {
                return self.report(in_place, "cannot stand beside a point; remove one");
            }
        };
        let Some(place) = place else { return };
        place.spots().for_each(|at| self.point(map, in_place.clone(), at, footing));
        if let Some(terrain) = place.terrain.filter(|&terrain| !footing.allows(terrain)) {
            let message =
                format!("is on {}; choose a `terrain` with a floor", quote(terrain.name()));
            self.report(in_place, message);
        }
    }

    fn point(&mut self, map: &Map, path: Vec<Key>, at: DVec2, footing: Footing) {
        let tile = tile_at(at);
        let fault = if map.index(tile).is_none() {
            format!("outside the {} x {} map", map.width(), map.height())
        } else if footing.allows(map.ground(tile).terrain) {
            return;
        } else {
            format!("in a {}", map.ground(tile).terrain)
        };
        let message = format!("({}, {}) is {fault}; move it onto a floor tile", at.x, at.y);
        self.report(path, message);
    }
}

impl Footing {
    fn allows(self, terrain: Terrain) -> bool {
        match self {
            Self::Floor => terrain.has_floor(),
            Self::FloorOrGap => !terrain.is_solid(),
            Self::Anything => true,
        }
    }
}
