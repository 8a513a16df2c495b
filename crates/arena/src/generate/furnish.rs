//! Placing the spawns and the objectives that a file leaves out.
//!
//! Under a symmetry two sides start on twin tiles, and every objective is at the centre or one of a
//! pair of twins.

use std::{collections::BTreeSet, sync::Arc};

use rand::seq::{IndexedRandom, SliceRandom};
use tickpit_geometry::{DVec2, IVec2, rectangle, tile_at};
use tickpit_protocol::{ObjectKind, Terrain, ZoneKind};

use super::{SeededRng, Symmetry, homes};
use crate::{Blueprint, Layout, Map, ObjectEntry, Site, Spawn, ZoneEntry};

const ZONE_RADIUS_METERS: f64 = 1.5;
const CHECKPOINTS: usize = 3;
const SALVAGE_PAIRS: usize = 2;

struct Placer<'a> {
    map: &'a Map,
    symmetry: Symmetry,
    /// Plain floor in random order, without the tiles that are already used.
    free: Vec<IVec2>,
    /// The zones that every side plays for, or else the centre.
    objective: Vec<IVec2>,
    rng: &'a mut SeededRng,
}

pub(crate) fn spawns(blueprint: &Blueprint, layout: &Layout, rng: &mut SeededRng) -> Vec<Spawn> {
    Placer::new(blueprint, layout, rng).spawns(blueprint, &layout.zones)
}

pub(crate) fn add_objectives(blueprint: &Blueprint, layout: &mut Layout, rng: &mut SeededRng) {
    let needs = blueprint.needs;
    let Some(kind) = needs.zone else { return };
    let (mut zones, mut objects) = (layout.zones.clone(), layout.objects.clone());
    let mut placer = Placer::new(blueprint, layout, rng);
    for mut zone in placer.zones(kind, &blueprint.teams, &layout.spawns) {
        // In a team game each team needs its own zone. In other modes, a file that lists any zone
        // of this kind is taken to list them all.
        let serves = |listed: &ZoneEntry| {
            listed.kind == zone.kind && (!needs.is_team_game || listed.team == zone.team)
        };
        if blueprint.zones.iter().any(serves) {
            continue;
        }
        while zones.iter().any(|other| other.id == zone.id) {
            zone.id = zone.id.map(|id| format!("{id}-placed").into());
        }
        zones.push(zone);
    }
    let is_missing = |&kind: &ObjectKind| match kind {
        ObjectKind::Flag => false,
        _ if needs.is_team_game => objects.iter().all(|object| object.kind != kind),
        _ => objects.is_empty(),
    };
    if let Some(kind) = needs.object.filter(is_missing) {
        objects.extend(placer.objects(kind, &zones));
    }
    (layout.zones, layout.objects) = (zones, objects);
}

/// Gives each team that has a base and no flag one: on one of its stands, or else in its base.
pub(crate) fn add_flags(blueprint: &Blueprint, layout: &mut Layout, rng: &mut SeededRng) {
    let twin = |at| blueprint.symmetry.twin(at, layout.map.size());
    let mut flags_by_base: Vec<(DVec2, DVec2)> = Vec::new();
    for team in &blueprint.teams {
        let own = |kind: ZoneKind| {
            let zones = layout.zones.iter().filter(|it| it.team.as_ref() == Some(team));
            zones.filter(|it| it.kind == kind).map(ZoneEntry::position).collect::<Vec<_>>()
        };
        let is_its_flag =
            |it: &ObjectEntry| it.kind == ObjectKind::Flag && it.team.as_ref() == Some(team);
        let has_flag = layout.objects.iter().any(is_its_flag);
        let Some(&base) = own(ZoneKind::Base).first().filter(|_| !has_flag) else { continue };
        let at = own(ZoneKind::Stand).choose(rng).copied().unwrap_or_else(|| {
            let rival = flags_by_base.iter().find(|(other, _)| twin(*other) == base);
            let is_clear =
                |at: &DVec2| layout.spawns.iter().all(|it| it.position().distance(*at) >= 1.0);
            let around = layout.map.reachable_from(tile_at(base)).map(|tile| tile.as_dvec2());
            let clear = || [base].into_iter().chain(around).find(is_clear);
            let at = rival.map(|&(_, flag)| twin(flag)).or_else(clear).unwrap_or(base);
            flags_by_base.push((base, at));
            at
        });
        let flag = ObjectEntry::new(Some(format!("flag-{team}").into()), ObjectKind::Flag, at);
        layout.objects.push(ObjectEntry { team: Some(team.clone()), ..flag });
    }
}

impl<'a> Placer<'a> {
    fn new(blueprint: &Blueprint, layout: &'a Layout, rng: &'a mut SeededRng) -> Self {
        let (map, symmetry) = (&layout.map, blueprint.symmetry);
        let is_shared = |zone: &&ZoneEntry| {
            Some(zone.kind) == blueprint.needs.zone && zone.team.is_none() && zone.site.x.is_some()
        };
        let shared: Vec<_> = layout.zones.iter().filter(is_shared).collect();
        // A race's later checkpoints are the same way for everyone.
        let first = shared.iter().min_by_key(|zone| zone.order);
        let is_first = |zone: &&&ZoneEntry| match first {
            Some(first) if first.kind == ZoneKind::Checkpoint => {
                std::ptr::eq(**zone, *first) || zone.order.is_some() && zone.order == first.order
            }
            _ => true,
        };
        let points = shared.iter().filter(is_first).map(|zone| zone.position());
        let ring = layout.ring.iter().filter_map(|ring| ring.site.point());
        let mut objective: Vec<_> =
            points.chain(ring.filter(|_| shared.is_empty())).map(tile_at).collect();
        objective.retain(|&tile| map.is_standable(tile));
        let mut area = map.largest_area();
        if objective.is_empty() {
            let away = |tile: &IVec2| (2 * *tile + 1 - map.size()).length_squared();
            let least = area.iter().map(away).min();
            objective = area.iter().copied().filter(|tile| Some(away(tile)) == least).collect();
        }

        let bodies =
            layout.objects.iter().map(|it| &it.site).chain(layout.spawns.iter().map(|it| &it.site));
        let used = bodies.filter_map(Site::point).map(tile_at).chain(objective.iter().copied());
        let used = used.flat_map(|tile| [tile, symmetry.twin_tile(tile, map.size())]);
        let used: BTreeSet<_> = used.map(|tile| tile.to_array()).collect();
        area.retain(|tile| {
            map.ground(*tile).terrain == Terrain::Floor && !used.contains(&tile.to_array())
        });
        area.shuffle(rng);
        Self { map, symmetry, free: area, objective, rng }
    }

    fn twin(&self, tile: IVec2) -> IVec2 {
        self.symmetry.twin_tile(tile, self.map.size())
    }

    fn has_twin(&self, tile: IVec2) -> bool {
        self.symmetry == Symmetry::None || self.twin(tile) != tile
    }

    fn index(&self, tile: IVec2) -> usize {
        self.map.index(tile).unwrap_or_default()
    }

    fn take(&mut self, tile: IVec2) {
        let twin = self.twin(tile);
        self.free.retain(|&free| free != tile && free != twin);
    }

    /// Chooses up to `count` of the candidates, each as far as possible from `others` and from the
    /// tiles already chosen. Under a symmetry each tile comes with its twin, unless it is its own
    /// twin.
    fn spread(&mut self, candidates: Vec<IVec2>, others: &[DVec2], count: usize) -> Vec<IVec2> {
        let first_room = |tile: IVec2| {
            let twin =
                Some(self.twin(tile)).filter(|&twin| twin != tile).map(|twin| twin.as_dvec2());
            others
                .iter()
                .copied()
                .chain(twin)
                .map(|other| other.distance(tile.as_dvec2()))
                .fold(f64::MAX, f64::min)
        };
        let mut rooms: Vec<_> =
            candidates.into_iter().map(|tile| (tile, first_room(tile))).collect();
        let mut chosen = Vec::new();
        while chosen.len() < count {
            let Some(&(best, _)) = rooms.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let mut pair = vec![best, self.twin(best)];
            pair.sort_by_key(|tile| tile.to_array());
            pair.dedup();
            rooms.retain(|(tile, _)| !pair.contains(tile));
            for (tile, room) in &mut rooms {
                *room = pair
                    .iter()
                    .map(|other| other.as_dvec2().distance(tile.as_dvec2()))
                    .fold(*room, f64::min);
            }
            chosen.append(&mut pair);
        }
        let given: BTreeSet<_> = chosen.iter().map(|tile| tile.to_array()).collect();
        self.free.retain(|tile| !given.contains(&tile.to_array()));
        chosen
    }

    /// One tile for each side. Too many sides to search for are only spread out.
    fn homes(&mut self, sides: usize) -> Vec<IVec2> {
        let from_objective = self.map.distances_from(self.objective.iter().copied());
        let fair = (2..=homes::MAX_SIDES).contains(&sides).then(|| {
            homes::choose(self.map, self.symmetry, &self.free, &from_objective, sides, self.rng)
        });
        let mut homes = fair.flatten().unwrap_or_else(|| {
            let moves = |tile: &IVec2| from_objective[self.index(*tile)];
            let mut tiles: Vec<_> =
                self.free.iter().copied().filter(|&it| self.has_twin(it)).collect();
            let reachable = tiles.iter().map(moves).filter(|&moves| moves != u32::MAX);
            let ideal = reachable.max().unwrap_or(0) / 4 * 3;
            tiles.sort_by_key(|tile| moves(tile).abs_diff(ideal));
            tiles.truncate(16 * sides);
            self.spread(tiles, &[], sides)
        });
        homes.truncate(sides);
        homes.iter().for_each(|&home| self.take(home));
        homes
    }

    fn spawns(&mut self, blueprint: &Blueprint, zones: &[ZoneEntry]) -> Vec<Spawn> {
        let (teams, count, centre) = (&blueprint.teams, blueprint.spawn_count, self.map.centre());
        let spawn = |tile: IVec2, team: Option<&Arc<str>>| Spawn {
            team: team.cloned(),
            ..Spawn::facing(tile.as_dvec2(), centre)
        };
        if teams.is_empty() {
            return self.homes(count).into_iter().map(|tile| spawn(tile, None)).collect();
        }
        let is_free = self.free_mask();
        let own_zone = |team: &Arc<str>| {
            let is_own = |zone: &&ZoneEntry| {
                Some(zone.kind) == blueprint.needs.zone && zone.team.as_ref() == Some(team)
            };
            let tile = tile_at(zones.iter().find(is_own)?.site.point()?);
            self.map.reachable_from(tile).find(|&tile| is_free[self.index(tile)])
        };
        let by_own_zones: Option<Vec<_>> = teams.iter().map(own_zone).collect();
        let homes = by_own_zones.unwrap_or_else(|| self.homes(teams.len()));
        let mut camps: Vec<Vec<IVec2>> = Vec::new();
        for &home in &homes {
            let twin_camp = camps
                .iter()
                .find(|camp| self.symmetry != Symmetry::None && camp[0] == self.twin(home));
            camps.push(match twin_camp {
                Some(camp) => camp.iter().map(|&tile| self.twin(tile)).collect(),
                None => self.camp(home, count),
            });
        }
        let members = teams
            .iter()
            .zip(camps)
            .flat_map(|(team, camp)| camp.into_iter().map(move |tile| (tile, team)));
        members.map(|(tile, team)| spawn(tile, Some(team))).collect()
    }

    fn free_mask(&self) -> Vec<bool> {
        let mut is_free = vec![false; self.map.tile_count()];
        self.free.iter().for_each(|&tile| is_free[self.index(tile)] = true);
        is_free
    }

    /// A team's tiles: its home, and others near it that do not touch.
    fn camp(&mut self, home: IVec2, count: usize) -> Vec<IVec2> {
        let (mut is_free, mut camp) = (self.free_mask(), Vec::new());
        for tile in self.map.reachable_from(home) {
            if camp.is_empty() || (is_free[self.index(tile)] && self.has_twin(tile)) {
                camp.push(tile);
                for near in rectangle(tile - 1, tile + 1).chain([self.twin(tile)]) {
                    is_free[self.index(near)] = false;
                }
            }
            if camp.len() >= count {
                break;
            }
        }
        camp.iter().for_each(|&tile| self.take(tile));
        camp
    }

    fn zones(&mut self, kind: ZoneKind, teams: &[Arc<str>], spawns: &[Spawn]) -> Vec<ZoneEntry> {
        let zone = |id: String, at: DVec2| ZoneEntry {
            id: Some(id.into()),
            kind,
            site: Site::at(at),
            radius_meters: Some(ZONE_RADIUS_METERS),
            team: None,
            order: None,
        };
        let centre = self.map.centre();
        match kind {
            ZoneKind::Checkpoint => {
                let course = [centre].into_iter().chain(self.course(spawns)).zip(1..);
                course
                    .map(|(at, order)| ZoneEntry {
                        order: Some(order),
                        ..zone(format!("{kind}-{order}"), at)
                    })
                    .collect()
            }
            ZoneKind::Depot | ZoneKind::Goal | ZoneKind::Base if !teams.is_empty() => {
                let mut spare = None;
                let mut home_of = |team: &Arc<str>| match spawns
                    .iter()
                    .find(|spawn| spawn.team.as_ref() == Some(team))
                {
                    Some(spawn) => Some(spawn.position()),
                    None => spare
                        .get_or_insert_with(|| self.homes(teams.len()).into_iter())
                        .next()
                        .map(|tile| tile.as_dvec2()),
                };
                let owned = teams.iter().filter_map(|team| Some((team, home_of(team)?)));
                owned
                    .map(|(team, at)| ZoneEntry {
                        team: Some(team.clone()),
                        ..zone(format!("{kind}-{team}"), at)
                    })
                    .collect()
            }
            _ => vec![zone(kind.to_string(), centre)],
        }
    }

    /// The checkpoints after the one at the centre. All sides drive the same legs between them; as
    /// far as the map allows, each checkpoint is also as far from the first side's home as from the
    /// second's.
    fn course(&mut self, spawns: &[Spawn]) -> Vec<DVec2> {
        let Some(first) = spawns.first() else { return Vec::new() };
        let second = spawns
            .iter()
            .skip(1)
            .find(|spawn| spawn.team.is_none() || spawn.team != first.team)
            .unwrap_or(first);
        let [one, other] =
            [first, second].map(|spawn| self.map.distances_from([tile_at(spawn.position())]));
        let bias = |tile: &IVec2| one[self.index(*tile)].abs_diff(other[self.index(*tile)]);
        let centre = self.map.centre();
        let far = || {
            self.free
                .iter()
                .filter(|tile| tile.as_dvec2().distance(centre) > 2.0 * ZONE_RADIUS_METERS)
        };
        let least = far().map(bias).min().unwrap_or(0);
        let candidates = far().filter(|tile| bias(tile) <= least).copied().collect();
        self.spread(candidates, &[centre], CHECKPOINTS - 1)
            .iter()
            .map(|tile| tile.as_dvec2())
            .collect()
    }

    fn objects(&mut self, kind: ObjectKind, zones: &[ZoneEntry]) -> Vec<ObjectEntry> {
        let is_clear = |at: DVec2| {
            zones.iter().all(|zone| zone.position().distance(at) > zone.radius_meters() + 0.5)
        };
        let mut places = Vec::from_iter(
            Some(self.map.centre()).filter(|&centre| kind == ObjectKind::Ball || is_clear(centre)),
        );
        if kind != ObjectKind::Ball {
            // Choosing among only a few random tiles keeps the objects from always being in the
            // corners.
            let candidates = self
                .free
                .iter()
                .copied()
                .filter(|tile| is_clear(tile.as_dvec2()))
                .take(12)
                .collect();
            let others: Vec<_> =
                zones.iter().map(ZoneEntry::position).chain(places.clone()).collect();
            places.extend(
                self.spread(candidates, &others, 2 * SALVAGE_PAIRS)
                    .iter()
                    .map(|tile| tile.as_dvec2()),
            );
        }
        let id = (kind == ObjectKind::Ball).then(|| Arc::from(kind.name()));
        places.into_iter().map(|at| ObjectEntry::new(id.clone(), kind, at)).collect()
    }
}
