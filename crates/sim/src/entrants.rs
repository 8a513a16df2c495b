//! Units coming into the arena, where they are put, and units leaving it.

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_arena::Spawn;
use tickpit_geometry::{DVec2, IVec2, reduce_degrees, tile_at};
use tickpit_protocol::{DownReason, Terrain, Zone};

use crate::{
    UnitId, World,
    body::{Body, BodyId},
    mechanics::{Energy, Motor, Torso},
    unit::{Origin, Presence, Unit},
    world::RandomUse,
};

/// A generated spawn is the best placed of this many random tiles.
const SPAWN_CANDIDATES: usize = 24;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entrant {
    /// The player's id, such as `player-1`.
    pub id: Arc<str>,
    pub gaii: Arc<str>,
    pub team: Option<Arc<str>>,
    /// False for the arena's own bots.
    pub is_player: bool,
    /// A spawn point of its own, to use in place of the arena's spawns.
    pub spawn: Option<Spawn>,
}

impl World {
    /// Puts a new unit on the next free spawn of its team, else on a free spawn of no team, else on
    /// a generated spawn.
    pub fn join(
        &mut self,
        Entrant { id: player_id, gaii, team, is_player, spawn }: Entrant,
    ) -> UnitId {
        self.begin_change();
        let id = self.units.len();
        let origin = spawn.map_or_else(
            || self.choose_origin(team.as_ref()),
            |spawn| Origin { spawn, listed_as: None },
        );
        let stats = self.arena.stats_of(team.as_deref(), origin.spawn.class.as_deref());
        let position = self.room_near(origin.spawn.position(), stats.body_radius_meters);
        let floor = self.map.ground(tile_at(position)).elevation_meters;
        let mut body = Body::at_rest(position, floor, stats.body_radius_meters, stats.mass_kg);
        self.physics.add(BodyId::Unit(id), &mut body, 0.0);
        let facing_degrees = reduce_degrees(origin.spawn.facing_degrees.unwrap_or(0.0));
        let side = match &team {
            Some(team) => self.side_of_team(team),
            None => self.new_side(&player_id, false),
        };
        let unit = Unit {
            id: player_id,
            gaii,
            side,
            is_player,
            stats: Box::new(stats),
            respawn_tick: None,
            respawns_left: self.arena.respawn.and_then(|respawn| respawn.limit),
            foot: Default::default(),
            team,
            energy: Energy::new(origin.spawn.energy.unwrap_or(f64::MAX).min(stats.max_energy)),
            origin,
            down: None,
            presence: Presence::Here,
            body,
            contacts: Vec::new(),
            motor: Motor::facing(facing_degrees),
            torso: Torso::facing(facing_degrees),
            weapon: Default::default(),
            shield: Default::default(),
            stun: Default::default(),
            scan: None,
            sight: Default::default(),
            recovering: false,
            tow: None,
            hack: None,
            last_hit_tick: None,
            last_attack: None,
            record: Default::default(),
            failures: Default::default(),
            last_action: None,
            last_contact: None,
        };
        self.units.push(unit);
        self.update_sight_of(id..id + 1);
        id
    }

    /// Takes a unit out for good, stunned or not. The mode judges that at the next step's end.
    pub fn leave(&mut self, unit: UnitId) {
        self.begin_change();
        if !self.has_ended() {
            self.withdraw(unit);
        }
    }

    pub(crate) fn withdraw(&mut self, unit: UnitId) {
        if self.units[unit].presence != Presence::Here {
            return;
        }
        if self.units[unit].is_up() {
            self.put_down(unit, DownReason::Withdrew);
        }
        self.units[unit].respawn_tick = None;
        self.units[unit].presence =
            if self.has_started() { Presence::Left } else { Presence::NeverPlayed };
    }

    pub fn is_up(&self, unit: UnitId) -> bool {
        self.units[unit].is_up()
    }

    pub fn has_left(&self, unit: UnitId) -> bool {
        self.units[unit].presence != Presence::Here
    }

    pub fn player_id(&self, unit: UnitId) -> &Arc<str> {
        &self.units[unit].id
    }

    /// The arena's spawns that no unit holds, in order, each with its index.
    pub fn free_spawns(&self) -> impl Iterator<Item = (usize, &Spawn)> {
        let spawns = &self.layout.spawns;
        let mut taken = vec![false; spawns.len()];
        for index in self.origins_in_use().filter_map(|unit| unit.origin.listed_as) {
            taken[index] = true;
        }
        spawns.iter().enumerate().filter(move |(index, _)| !taken[*index])
    }

    fn origins_in_use(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(|unit| unit.presence == Presence::Here)
    }

    fn choose_origin(&self, team: Option<&Arc<str>>) -> Origin {
        let of = |team| self.free_spawns().find(|(_, spawn)| spawn.team.as_ref() == team);
        match of(team).or_else(|| of(None)) {
            Some((index, spawn)) => Origin { spawn: spawn.clone(), listed_as: Some(index) },
            None => Origin { spawn: self.generate_spawn(team), listed_as: None },
        }
    }

    /// Generates a spawn beside the team's first spawn, or else far from all other spawns. It uses
    /// where units spawned and not where they are now, so the position reveals nothing that fog
    /// hides.
    fn generate_spawn(&self, team: Option<&Arc<str>>) -> Spawn {
        let taken: Vec<_> =
            self.origins_in_use().map(|unit| unit.origin.spawn.position()).collect();
        let room =
            |at: DVec2| taken.iter().map(|other| other.distance(at)).fold(f64::MAX, f64::min);
        let teammate =
            self.origins_in_use().find(|unit| team.is_some() && unit.team.as_ref() == team);
        let beside_team = teammate.and_then(|unit| {
            let nearby = self.map.reachable_from(tile_at(unit.origin.spawn.position()));
            nearby.filter(|&tile| self.is_plain(tile)).find(|tile| room(tile.as_dvec2()) >= 2.0)
        });
        let at = beside_team.map_or_else(
            || {
                let tiles = self.spawning_ground.get_or_init(|| self.find_spawn_tiles());
                let mut rng = self.rng(RandomUse::Spawn, self.units.len());
                let candidates = (0..SPAWN_CANDIDATES)
                    .map(|_| tiles[rng.random_range(0..tiles.len() as u32) as usize].as_dvec2());
                candidates.max_by(|a, b| room(*a).total_cmp(&room(*b))).unwrap_or_default()
            },
            |tile| tile.as_dvec2(),
        );
        Spawn::facing(at, self.map.centre())
    }

    fn is_plain(&self, tile: IVec2) -> bool {
        // A unit that began in a stage's zone would win it by doing nothing.
        let is_in =
            |zone: &Zone| zone.position.xy().distance(tile.as_dvec2()) <= zone.radius_meters;
        let is_goal = self.scenario.is_some() && self.zones.iter().any(is_in);
        self.map.ground(tile).terrain == Terrain::Floor && !is_goal
    }

    /// The tiles that generated spawns are drawn from: the plain floor of the map's largest area,
    /// so that nobody starts in a sealed room. Never empty.
    fn find_spawn_tiles(&self) -> Vec<IVec2> {
        let mut largest = self.map.largest_area();
        if largest.iter().any(|&tile| self.is_plain(tile)) {
            largest.retain(|&tile| self.is_plain(tile));
        }
        if largest.is_empty() {
            largest.push(IVec2::ONE);
        }
        largest
    }

    /// Returns `place` if a body fits there, else the nearest tile that has room. On a map with no
    /// room left the bodies overlap, and the physics pushes them apart.
    pub(crate) fn room_near(&self, place: DVec2, radius_meters: f64) -> DVec2 {
        let clear = |at: &DVec2| {
            let apart = |body: &Body| {
                body.position.distance(*at) >= body.radius_meters + radius_meters - 1e-6
            };
            self.bodies().all(|(_, body)| apart(body))
        };
        let start = tile_at(place);
        let around = self.map.reachable_from(start).skip(1).map(|tile| tile.as_dvec2());
        let own = Some(place).filter(|_| self.map.is_standable(start));
        let anywhere = || self.map.tiles().find(|&tile| self.map.is_standable(tile));
        (own.into_iter().chain(around).find(clear))
            .or(own)
            .or_else(|| anywhere().map(|tile| tile.as_dvec2()))
            .unwrap_or(place)
    }
}
