//! A checked arena, with every default filled in.

use std::sync::Arc;

use tickpit_geometry::{IVec2, tile_at};
use tickpit_protocol::{
    AgentStats, ArenaPatch, BotKind, Clock, ModeName, Position, TemplateSummary, TowParams, Zone,
    ZoneKind, input::Mistake,
};

use crate::{
    ArenaFile, Blueprint, BotEntry, Effect, Map, ModeSettings, Needs, ObjectEntry, SeatEntry,
    Spawn, Spectators, Stage, ZoneEntry, rows,
};

/// The most units in one arena at one time, bots included.
pub const MAX_UNITS: u32 = 512;

/// The most objects in one arena, those that stages bring in included.
pub(crate) const MAX_OBJECTS: usize = 4096;

pub(crate) const DEFAULT_TIME_LIMIT_SECONDS: f64 = 300.0;
pub const DEFAULT_LOOK: &str = "default";

#[derive(Debug, Clone, PartialEq)]
pub struct Arena {
    pub name: String,
    pub description: String,
    pub mode: ModeName,
    pub seed: Option<u64>,
    pub clock: Clock,
    pub turn_seconds: f64,
    pub turn_timeout_seconds: f64,
    pub time_limit_seconds: f64,
    pub combat: bool,
    pub friendly_fire: bool,
    pub spectators: Spectators,
    pub spectator_delay_seconds: f64,
    /// See [`Arena::is_private`].
    pub private: Option<bool>,
    /// When empty, a player may name any team or none.
    pub teams: Vec<Arc<str>>,
    pub min_players: u32,
    pub max_players: u32,
    pub lobby_seconds: f64,
    pub fill_with_bots: Option<BotKind>,
    pub hide_objectives: bool,
    pub keep: bool,
    pub look: String,
    pub join_code: Option<String>,
    pub seats: Vec<SeatEntry>,
    pub bots: Vec<BotEntry>,
    pub agent_stats: AgentStats,
    pub tow_params: TowParams,
    pub mode_settings: ModeSettings,
    /// Empty unless it is a scenario.
    pub stages: Arc<[Stage]>,
    pub solution: Option<BotKind>,
    pub plan: MapSource,
}

/// Where a match's map comes from.
#[derive(Debug, Clone, PartialEq)]
pub enum MapSource {
    Written(Arc<Layout>),
    Generated(Arc<Blueprint>),
}

impl MapSource {
    pub fn layout(&self, seed: u64) -> Arc<Layout> {
        match self {
            Self::Written(layout) => Arc::clone(layout),
            Self::Generated(blueprint) => Arc::new(blueprint.generate(seed)),
        }
    }

    pub fn size(&self) -> IVec2 {
        match self {
            Self::Written(layout) => layout.map.size(),
            Self::Generated(blueprint) => blueprint.recipe.size(),
        }
    }

    /// The spawns that the file itself places.
    pub fn listed_spawns(&self) -> &[Spawn] {
        match self {
            Self::Written(layout) => &layout.spawns,
            Self::Generated(blueprint) => &blueprint.spawns,
        }
    }
}

/// The map and what stands on it.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    pub map: Map,
    pub spawns: Vec<Spawn>,
    pub zones: Vec<ZoneEntry>,
    pub objects: Vec<ObjectEntry>,
}

impl Arena {
    pub(crate) fn new(file: ArenaFile, plan: MapSource, default_name: &str) -> Self {
        let (max_players, teams) = (file.max_players(), file.teams());
        Self {
            name: file.name.unwrap_or_else(|| default_name.to_owned()),
            description: file.description.unwrap_or_default(),
            mode: file.mode.unwrap_or_default(),
            seed: file.seed,
            clock: file.clock.unwrap_or_default(),
            turn_seconds: file.turn_seconds.unwrap_or(0.25),
            turn_timeout_seconds: file.turn_timeout_seconds.unwrap_or(30.0),
            time_limit_seconds: file.time_limit_seconds.unwrap_or(DEFAULT_TIME_LIMIT_SECONDS),
            combat: file.combat.unwrap_or(true),
            friendly_fire: file.friendly_fire.unwrap_or(false),
            spectators: file.spectators.unwrap_or_default(),
            spectator_delay_seconds: file.spectator_delay_seconds.unwrap_or(0.0),
            private: file.private,
            teams,
            min_players: file.min_players.unwrap_or(max_players.min(1)),
            max_players,
            lobby_seconds: file.lobby_seconds.unwrap_or(10.0),
            fill_with_bots: file.fill_with_bots,
            hide_objectives: file.hide_objectives.unwrap_or(false),
            keep: file.keep.unwrap_or(true),
            look: file.look.unwrap_or_else(|| DEFAULT_LOOK.to_owned()),
            join_code: file.join_code,
            seats: file.seats,
            bots: file.bots,
            agent_stats: AgentStats::default().patched(&file.agent_stats),
            tow_params: TowParams::default().patched(&file.tow_params),
            mode_settings: file.mode_params,
            stages: file.stages.into(),
            solution: file.solution,
            plan,
        }
    }

    #[must_use]
    pub fn patched(&self, patch: &ArenaPatch) -> Self {
        Self {
            agent_stats: self.agent_stats.patched(&patch.agent_stats),
            tow_params: self.tow_params.patched(&patch.tow_params),
            ..self.clone()
        }
    }

    pub fn is_invitation_only(&self) -> bool {
        self.join_code.is_some() || !self.seats.is_empty()
    }

    /// Whether results and replays take one of the arena's tokens.
    pub fn is_private(&self) -> bool {
        self.private.unwrap_or_else(|| self.is_invitation_only())
    }

    /// The most units, and objects that the file places, that a match can have.
    pub fn most_bodies(&self) -> usize {
        let objects = match &self.plan {
            MapSource::Written(layout) => &layout.objects,
            MapSource::Generated(blueprint) => &blueprint.objects,
        };
        let effects = self.stages.iter().flat_map(|stage| &stage.on_start);
        let brought =
            effects.filter(|it| matches!(it, Effect::SpawnBot(_) | Effect::SpawnObject(_)));
        let units = self.max_players + self.bots.iter().map(BotEntry::count).sum::<u32>();
        units as usize + objects.len() + brought.count()
    }

    pub fn is_scenario(&self) -> bool {
        !self.stages.is_empty()
    }

    pub fn summary(&self) -> TemplateSummary {
        TemplateSummary {
            name: self.name.clone(),
            description: self.description.clone(),
            mode: self.mode,
            scenario: self.is_scenario(),
            clock: self.clock,
            max_players: self.max_players,
            teams: self.teams.clone(),
            map_width: self.plan.size().x as u32,
            map_height: self.plan.size().y as u32,
        }
    }
}

impl Layout {
    /// The zones as a match begins with them.
    pub fn placed_zones(&self) -> Vec<Zone> {
        let place_in_course = |index| {
            self.zones[..=index].iter().filter(|zone| zone.kind == ZoneKind::Checkpoint).count()
                as u32
        };
        let zones = self.zones.iter().enumerate().map(|(index, zone)| Zone {
            id: zone.id(index),
            kind: zone.kind,
            position: Position {
                x: zone.x,
                y: zone.y,
                z: self.map.ground(tile_at(zone.position())).elevation_meters,
            },
            radius_meters: zone.radius_meters(),
            team: zone.team.clone(),
            order: zone
                .order
                .or_else(|| (zone.kind == ZoneKind::Checkpoint).then(|| place_in_course(index))),
            holder: None,
            contested: (zone.kind == ZoneKind::Control).then_some(false),
        });
        zones.collect()
    }
}

impl ArenaFile {
    pub(crate) fn max_players(&self) -> u32 {
        let counted = [self.seats.len(), self.spawns.len()].into_iter().find(|&count| count > 0);
        self.max_players.unwrap_or(counted.map_or(8, |count| count as u32))
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.stages.iter().flat_map(|stage| &stage.on_start)
    }

    /// The players, the arena's own bots, and those that stages bring in.
    pub(crate) fn unit_count(&self) -> u32 {
        let summoned =
            self.effects().filter(|effect| matches!(effect, Effect::SpawnBot(_))).count();
        self.max_players() + self.bots.iter().map(BotEntry::count).sum::<u32>() + summoned as u32
    }

    /// The arena's own objects, and those that stages bring in.
    pub(crate) fn object_count(&self) -> usize {
        let is_object = |effect: &&Effect| matches!(effect, Effect::SpawnObject(_));
        self.objects.len() + self.effects().filter(is_object).count()
    }

    fn needs(&self) -> Needs {
        Needs::of(self.mode.unwrap_or_default())
    }

    /// A team game that lists no teams uses the teams of its spawns and zones. If there are fewer
    /// than two, red and blue are added until there are two.
    pub(crate) fn teams(&self) -> Vec<Arc<str>> {
        if !self.teams.is_empty() || !self.needs().is_team_game {
            return self.teams.clone();
        }
        let named = self
            .spawns
            .iter()
            .map(|spawn| &spawn.team)
            .chain(self.zones.iter().map(|zone| &zone.team));
        let mut teams: Vec<Arc<str>> = Vec::new();
        for team in named.flatten() {
            teams.extend((!teams.contains(team)).then(|| team.clone()));
        }
        for usual in ["red", "blue"].map(Arc::from) {
            teams.extend((teams.len() < 2 && !teams.contains(&usual)).then_some(usual));
        }
        teams
    }

    /// The map as written or as it is to be generated. Returns `None` if the map is unusable.
    pub(crate) fn plan(&self, mistakes: &mut Vec<Mistake>) -> Option<MapSource> {
        let (spawns, zones, objects) =
            (self.spawns.clone(), self.zones.clone(), self.objects.clone());
        let recipe = match (&self.map.rows, &self.map.generate) {
            (Some(text), None) => {
                let map = rows::build(text, &self.map.legend, mistakes)?;
                return Some(MapSource::Written(Arc::new(Layout { map, spawns, zones, objects })));
            }
            (None, Some(recipe)) => recipe.clone(),
            (given, _) => {
                let fix = if given.is_some() {
                    "has both `rows` and `generate`; remove one"
                } else {
                    "give it `rows` or `generate`"
                };
                mistakes.push(Mistake::at(["map".into()], fix));
                return None;
            }
        };
        let stage_spawn_points = self.effects().filter_map(|effect| match effect {
            Effect::SpawnBot(bot) => bot.spawn().map(|spawn| spawn.position()),
            Effect::SpawnObject(object) => Some(object.position()),
            _ => None,
        });
        let teams = self.teams();
        let own_bots = |team| {
            self.bots
                .iter()
                .filter(|bot| bot.team.as_ref() == team)
                .map(BotEntry::count)
                .sum::<u32>()
        };
        let spawn_count = match teams.iter().map(|team| own_bots(Some(team))).max() {
            Some(most_bots) => {
                (self.max_players() + own_bots(None)).div_ceil(teams.len() as u32) + most_bots
            }
            None => self.unit_count(),
        };
        Some(MapSource::Generated(Arc::new(Blueprint {
            recipe,
            spawns,
            zones,
            objects,
            stage_spawn_points: stage_spawn_points.collect(),
            needs: self.needs(),
            teams,
            spawn_count: spawn_count.min(MAX_UNITS) as usize,
        })))
    }
}
