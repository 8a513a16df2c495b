//! Placing spawns and the mode's objectives.
//!
//! Sides start equally far from the centre, measured along the path that a unit drives. Under a
//! symmetry they start on twin tiles, and every objective is at the centre or one of a pair of
//! twins.

use std::{collections::BTreeSet, sync::Arc};

use rand::seq::SliceRandom;
use tickpit_geometry::{DVec2, IVec2, heading, rectangle, tile_at};
use tickpit_protocol::{ObjectKind, ZoneKind};

use super::{
    Blueprint, SeededRng,
    grid::{FLOOR, Grid},
};
use crate::{Layout, Map, ObjectEntry, Spawn, ZoneEntry};

/// How far from the centre the sides start, as a fraction of the distance to the furthest tile.
const HOME_DISTANCE: f64 = 0.75;

const ZONE_RADIUS_METERS: f64 = 1.5;
const CHECKPOINTS: usize = 3;
const SALVAGE_PAIRS: usize = 2;

struct Placer<'a> {
    grid: &'a Grid,
    map: Map,
    /// Plain floor in random order, without the tiles that are already used.
    free: Vec<IVec2>,
    /// For each tile, its distance from the centre, in moves.
    from_centre: Vec<u32>,
}

pub(super) fn furnish(blueprint: &Blueprint, grid: &Grid, rng: &mut SeededRng) -> Layout {
    let map = grid.to_map();
    let from_centre = map.distances_from(grid.centre_tiles());
    let listed = blueprint
        .objects
        .iter()
        .map(ObjectEntry::position)
        .chain(blueprint.spawns.iter().map(Spawn::position));
    let listed = listed.map(tile_at).flat_map(|tile| [tile, grid.twin(tile)]);
    let taken: BTreeSet<_> =
        listed.chain(grid.centre_tiles()).map(|tile| tile.to_array()).collect();
    let is_free = |tile: &IVec2| grid.get(*tile) == FLOOR && !taken.contains(&tile.to_array());
    let mut free: Vec<_> = grid.inside().filter(is_free).collect();
    free.shuffle(rng);
    let mut placer = Placer { grid, map, free, from_centre };

    let spawns = if blueprint.spawns.is_empty() {
        placer.spawns(blueprint)
    } else {
        blueprint.spawns.clone()
    };
    let (mut zones, mut objects) = (blueprint.zones.clone(), blueprint.objects.clone());
    let needs = blueprint.needs;
    for mut zone in
        needs.zone.map_or_else(Vec::new, |kind| placer.zones(kind, &blueprint.teams, &spawns))
    {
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
    let is_missing = |&kind: &ObjectKind| {
        if needs.is_team_game {
            objects.iter().all(|object| object.kind != kind)
        } else {
            objects.is_empty()
        }
    };
    if let Some(kind) = needs.object.filter(is_missing) {
        objects.extend(placer.objects(kind, &zones));
    }
    Layout { map: placer.map, spawns, zones, objects }
}

impl Placer<'_> {
    fn take(&mut self, tile: IVec2) {
        let twin = self.grid.twin(tile);
        self.free.retain(|&free| free != tile && free != twin);
    }

    /// Chooses up to `count` of the candidates, each as far as possible from `others` and from the
    /// tiles already chosen. Under a symmetry each tile comes with its twin, unless it is its own
    /// twin.
    fn spread(&mut self, candidates: Vec<IVec2>, others: &[DVec2], count: usize) -> Vec<IVec2> {
        let grid = self.grid;
        let first_room = |tile: IVec2| {
            let twin =
                Some(grid.twin(tile)).filter(|&twin| twin != tile).map(|twin| twin.as_dvec2());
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
            let mut pair = vec![best, grid.twin(best)];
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

    /// One tile for each side: all equally far from the centre if the map has that many such tiles.
    fn homes(&mut self, sides: usize) -> Vec<IVec2> {
        let distance = |tile: &IVec2| self.from_centre[self.grid.index(*tile)];
        let has_twin =
            |tile: &&IVec2| !self.grid.is_symmetric() || self.grid.twin(**tile) != **tile;
        let mut tiles: Vec<_> = self.free.iter().filter(has_twin).copied().collect();
        let furthest = tiles.iter().map(distance).max().unwrap_or(0);
        let ideal = (f64::from(furthest) * HOME_DISTANCE).ceil() as u32;
        tiles.sort_by_key(|tile| (distance(tile).abs_diff(ideal), distance(tile)));

        let rings = || tiles.chunk_by(|a, b| distance(a) == distance(b));
        // If a ring's tiles were all close together, the sides would start next to each other.
        let is_wide = |ring: &&[IVec2]| {
            sides == 1
                || ring.iter().any(|tile| {
                    (*tile - ring[0]).abs().max_element() >= self.grid.size.min_element() / 2
                })
        };
        let roomy = || rings().filter(|ring| ring.len() >= sides);
        let candidates =
            roomy().find(is_wide).or_else(|| roomy().next()).unwrap_or(&tiles).to_vec();
        let mut homes = self.spread(candidates, &[], sides);
        homes.truncate(sides);
        homes
    }

    fn spawns(&mut self, blueprint: &Blueprint) -> Vec<Spawn> {
        let (teams, count, centre) = (&blueprint.teams, blueprint.spawn_count, self.grid.centre());
        let spawn = |tile: IVec2, team: Option<&Arc<str>>| Spawn {
            x: tile.x.into(),
            y: tile.y.into(),
            team: team.cloned(),
            facing_degrees: Some(heading(centre - tile.as_dvec2()).round()),
            energy: None,
        };
        if teams.is_empty() {
            return self.homes(count).into_iter().map(|tile| spawn(tile, None)).collect();
        }
        let homes = self.homes(teams.len());
        let mut camps: Vec<Vec<IVec2>> = Vec::new();
        for &home in &homes {
            let twin_camp = camps
                .iter()
                .find(|camp| self.grid.is_symmetric() && camp[0] == self.grid.twin(home));
            camps.push(match twin_camp {
                Some(camp) => camp.iter().map(|&tile| self.grid.twin(tile)).collect(),
                None => self.camp(home, count),
            });
        }
        let members = teams
            .iter()
            .zip(camps)
            .flat_map(|(team, camp)| camp.into_iter().map(move |tile| (tile, team)));
        members.map(|(tile, team)| spawn(tile, Some(team))).collect()
    }

    /// A team's tiles: its home, and others near it that do not touch.
    fn camp(&mut self, home: IVec2, count: usize) -> Vec<IVec2> {
        let mut is_free = vec![false; self.grid.tile_count()];
        self.free.iter().for_each(|&tile| is_free[self.grid.index(tile)] = true);
        let mut camp = Vec::new();
        for tile in self.map.reachable_from(home) {
            let has_twin = !self.grid.is_symmetric() || self.grid.twin(tile) != tile;
            if camp.is_empty() || (is_free[self.grid.index(tile)] && has_twin) {
                camp.push(tile);
                for near in rectangle(tile - 1, tile + 1).chain([self.grid.twin(tile)]) {
                    is_free[self.grid.index(near)] = false;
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
            x: at.x,
            y: at.y,
            radius_meters: Some(ZONE_RADIUS_METERS),
            team: None,
            order: None,
        };
        let centre = self.grid.centre();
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
            ZoneKind::Depot | ZoneKind::Goal if !teams.is_empty() => {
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
        let bias =
            |tile: &IVec2| one[self.grid.index(*tile)].abs_diff(other[self.grid.index(*tile)]);
        let centre = self.grid.centre();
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
            Some(self.grid.centre()).filter(|&centre| kind == ObjectKind::Ball || is_clear(centre)),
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
        let object = |at: DVec2| ObjectEntry {
            id: id.clone(),
            kind,
            x: at.x,
            y: at.y,
            team: None,
            radius_meters: None,
            mass_kg: None,
            energy: None,
        };
        places.into_iter().map(object).collect()
    }
}
