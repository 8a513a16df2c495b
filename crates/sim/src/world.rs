//! The state of one match, and the changes that a host makes to it between steps.

use std::{cell::OnceCell, sync::Arc};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use tickpit_arena::{Arena, Layout, Map};
use tickpit_geometry::{IVec2, tile_at};
use tickpit_protocol::{AgentStats, ArenaPatch, EndReason, Ground, Zone, ticks};

use crate::{
    Rules, UnitId,
    body::{Body, BodyId},
    log::{Log, LogEvent},
    mechanics::{Drone, PendingDamage, Shot},
    modes::{self, Mode, Side},
    owners::Owners,
    physics::Physics,
    prop::Prop,
    scenario::Progress,
    unit::Unit,
    view::{BitGrid, Overview, solid_tiles},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum MatchPhase {
    Lobby,
    Live,
    Ended(EndReason),
}

/// What a draw from the seeded generator is for.
#[derive(Debug, Clone, Copy)]
pub(crate) enum RandomUse {
    Spawn = 1,
    TowContest = 2,
    FlagStand = 3,
}

#[derive(Clone)]
pub struct World {
    pub(crate) rules: Rules,
    pub(crate) arena: Arc<Arena>,
    pub(crate) mode: &'static dyn Mode,
    pub(crate) scenario: Option<Progress>,
    /// The map as it was at the start, and what stood on it.
    pub(crate) layout: Arc<Layout>,
    pub(crate) seed: u64,
    pub(crate) tick: u64,
    pub(crate) phase: MatchPhase,
    pub(crate) map: Map,
    pub(crate) solid: BitGrid,
    /// Rises whenever a tile changes.
    pub(crate) map_revision: u64,
    /// Where generated spawns may go, once one has been needed.
    pub(crate) spawning_ground: OnceCell<Vec<IVec2>>,
    pub(crate) owners: Owners,
    pub(crate) zones: Vec<Zone>,
    pub(crate) sides: Vec<Side>,
    /// Units and props are never removed, so an index is an identity.
    pub(crate) units: Vec<Unit>,
    pub(crate) props: Vec<Prop>,
    pub(crate) shots: Vec<Shot>,
    pub(crate) drones: Vec<Drone>,
    /// How many shots and drones there have been. Only spectators see these numbers.
    pub(crate) launches: u64,
    /// Damage that has been dealt in this tick and has yet to land.
    pub(crate) pending_damage: Vec<PendingDamage>,
    pub(crate) physics: Physics,
    pub(crate) log: Log,
    pub(crate) overview: Overview,
}

impl World {
    /// An arena in its lobby, with its objects placed and nobody in it.
    pub fn new(arena: Arc<Arena>, seed: u64) -> Self {
        let layout = arena.plan.layout(seed);
        Self::laid_out(arena, layout, seed, Rules::LATEST)
    }

    /// As [`World::new`], on a layout that was made earlier, and under any rules.
    pub fn laid_out(arena: Arc<Arena>, layout: Arc<Layout>, seed: u64, rules: Rules) -> Self {
        let mut world = Self {
            rules,
            mode: modes::named(arena.mode),
            scenario: Progress::new(&arena, &layout.stages, rules),
            layout: Arc::clone(&layout),
            owners: Owners::default(),
            arena,
            seed,
            tick: 0,
            phase: MatchPhase::Lobby,
            map: layout.map.clone(),
            solid: solid_tiles(&layout.map),
            map_revision: 0,
            spawning_ground: OnceCell::new(),
            zones: layout.placed_zones(),
            sides: Vec::new(),
            units: Vec::new(),
            props: Vec::new(),
            shots: Vec::new(),
            drones: Vec::new(),
            launches: 0,
            pending_damage: Vec::new(),
            physics: Physics::new(&layout.map),
            log: Log::default(),
            overview: Overview::default(),
        };
        for team in &Arc::clone(&world.arena).teams {
            world.side_of_team(team);
        }
        for object in &layout.objects {
            world.place_object(object);
        }
        world
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn arena(&self) -> &Arc<Arena> {
        &self.arena
    }

    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    pub fn unit_count(&self) -> usize {
        self.units.len()
    }

    /// False once some number that the rules go by is infinite, or no number at all.
    pub fn is_finite(&self) -> bool {
        let is_sound =
            |body: &Body| (body.position + body.velocity).is_finite() && body.z.is_finite();
        let gauges = |unit: &Unit| {
            let heat = unit.motor.heat.level + unit.torso.heat.level + unit.weapon.heat;
            let facings = unit.motor.facing_degrees + unit.torso.facing_degrees;
            unit.energy.reserve() + unit.shield.energy + heat + facings
        };
        self.bodies().all(|(_, body)| is_sound(body))
            && self.units.iter().all(|unit| gauges(unit).is_finite())
            && self.shots.iter().all(|shot| (shot.position + shot.damage).is_finite())
            && self.drones.iter().all(|drone| drone.position.is_finite())
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn has_started(&self) -> bool {
        self.phase != MatchPhase::Lobby
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.phase, MatchPhase::Ended(_))
    }

    /// Whether the mode lets a player join a match that has started.
    pub fn allows_late_join(&self) -> bool {
        self.mode.allows_late_join()
    }

    /// Every public method that changes the world opens with this.
    pub(crate) fn begin_change(&mut self) {
        self.log.clear();
        self.overview.expire();
    }

    /// Leaves the lobby.
    pub fn start(&mut self) {
        self.begin_change();
        if self.phase == MatchPhase::Lobby {
            self.phase = MatchPhase::Live;
            self.log.events.push(LogEvent::Started);
            self.begin_stage();
        }
    }

    /// Ends the match with no winner.
    pub fn abort(&mut self) {
        self.begin_change();
        if !self.has_ended() {
            self.end(EndReason::Aborted);
        }
    }

    pub(crate) fn end(&mut self, reason: EndReason) {
        self.phase = MatchPhase::Ended(reason);
        self.log.events.push(LogEvent::Ended(reason));
    }

    /// Changes `agentStats` and `towParams` for every unit at once, except what its team or its class
    /// sets. A match that has ended stays as it ended.
    pub fn reconfigure(&mut self, patch: &ArenaPatch) {
        self.begin_change();
        if !self.has_ended() {
            self.change_stats(patch);
            self.update_sight();
        }
    }

    pub(crate) fn change_stats(&mut self, patch: &ArenaPatch) {
        self.arena = Arc::new(self.arena.patched(patch));
        self.refresh_stats();
        for unit in self.units.iter_mut().filter(|unit| unit.is_up()) {
            let stats = &unit.stats;
            unit.energy.cap(stats.max_energy);
            unit.body.radius_meters = stats.body_radius_meters;
            unit.body.mass_kg = stats.mass_kg;
            self.physics.reshape(&unit.body);
        }
    }

    /// Works out each unit's stats from the arena's.
    pub(crate) fn refresh_stats(&mut self) {
        for unit in &mut self.units {
            *unit.stats = self.arena.stats_of(unit.team.as_deref(), unit.class().map(|it| &**it));
        }
    }

    pub fn stats_of(&self, unit: UnitId) -> &AgentStats {
        &self.units[unit].stats
    }

    /// Changes a tile inside the outer ring; returns false if the map cannot take the change.
    /// A body that the new tile would bury moves to the nearest place that holds it.
    pub fn set_tile(&mut self, tile: IVec2, ground: Ground) -> bool {
        self.begin_change();
        let changed = self.change_tile(tile, ground);
        self.update_sight();
        changed
    }

    pub(crate) fn change_tile(&mut self, tile: IVec2, ground: Ground) -> bool {
        if !self.map.set_ground(tile, ground) {
            return false;
        }
        self.map_revision += 1;
        self.note_tile_change(tile);
        self.spawning_ground.take();
        self.physics.forget_outlines(&self.map);
        let buried = |body: &Body| tile_at(body.position) == tile && ground.terrain.is_solid();
        let buried: Vec<_> =
            self.bodies().filter(|(_, body)| buried(body)).map(|(id, _)| id).collect();
        for id in buried {
            let place = self.room_near(tile.as_dvec2(), self.body(id).radius_meters);
            let floor = self.map.ground(tile_at(place)).elevation_meters;
            self.body_mut(id).put(place, floor);
        }
        true
    }

    pub(crate) fn time_limit_ticks(&self) -> u64 {
        ticks(self.arena.time_limit_seconds)
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.tick >= self.time_limit_ticks()
    }

    /// The match's seeded generator. Each draw has a stream of its own, so that what happens in
    /// one corner of the map cannot change the luck in another.
    pub(crate) fn rng(&self, draw: RandomUse, subject: usize) -> ChaCha8Rng {
        let words = [self.seed, self.tick, draw as u64, subject as u64].map(u64::to_le_bytes);
        let mut key = [0; 32];
        key.copy_from_slice(words.as_flattened());
        ChaCha8Rng::from_seed(key)
    }

    /// Every body that is in play: units that are up, corpses and objects.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        let units = self.units.iter().enumerate().map(|(id, unit)| (BodyId::Unit(id), &unit.body));
        let props = self.props.iter().enumerate().map(|(id, prop)| (BodyId::Prop(id), &prop.body));
        units.chain(props).filter(|(_, body)| body.is_in_play())
    }

    pub(crate) fn body(&self, id: BodyId) -> &Body {
        match id {
            BodyId::Unit(unit) => &self.units[unit].body,
            BodyId::Prop(prop) => &self.props[prop].body,
        }
    }

    pub(crate) fn body_mut(&mut self, id: BodyId) -> &mut Body {
        id.among(&mut self.units, &mut self.props)
    }
}
