//! A checked arena, with every default filled in.

use std::sync::Arc;

use tickpit_protocol::{
    AgentStats, ArenaPatch, BotKind, Clock, ModeName, TemplateSummary, TowParams,
};

use crate::{ArenaFile, BotEntry, Map, ObjectEntry, SeatEntry, Spawn, Spectators, ZoneEntry};

/// The most units in one arena at one time, bots included.
pub const MAX_UNITS: u32 = 512;

pub(crate) const DEFAULT_LOOK: &str = "default";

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
    /// When empty, a player may name any team or none.
    pub teams: Vec<Arc<str>>,
    pub min_players: u32,
    pub max_players: u32,
    pub lobby_seconds: f64,
    pub fill_with_bots: Option<BotKind>,
    pub hide_objectives: bool,
    pub look: String,
    pub join_code: Option<String>,
    pub seats: Vec<SeatEntry>,
    pub bots: Vec<BotEntry>,
    pub agent_stats: AgentStats,
    pub tow_params: TowParams,
    pub layout: Arc<Layout>,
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
    pub(crate) fn new(file: ArenaFile, map: Map, default_name: &str) -> Self {
        let max_players = file.max_players();
        Self {
            name: file.name.unwrap_or_else(|| default_name.to_owned()),
            description: file.description.unwrap_or_default(),
            mode: file.mode.unwrap_or_default(),
            seed: file.seed,
            clock: file.clock.unwrap_or_default(),
            turn_seconds: file.turn_seconds.unwrap_or(0.25),
            turn_timeout_seconds: file.turn_timeout_seconds.unwrap_or(30.0),
            time_limit_seconds: file.time_limit_seconds.unwrap_or(300.0),
            combat: file.combat.unwrap_or(true),
            friendly_fire: file.friendly_fire.unwrap_or(false),
            spectators: file.spectators.unwrap_or_default(),
            teams: file.teams,
            min_players: file.min_players.unwrap_or(max_players.min(1)),
            max_players,
            lobby_seconds: file.lobby_seconds.unwrap_or(10.0),
            fill_with_bots: file.fill_with_bots,
            hide_objectives: file.hide_objectives.unwrap_or(false),
            look: file.look.unwrap_or_else(|| DEFAULT_LOOK.to_owned()),
            join_code: file.join_code,
            seats: file.seats,
            bots: file.bots,
            agent_stats: AgentStats::default().patched(&file.agent_stats),
            tow_params: TowParams::default().patched(&file.tow_params),
            layout: Arc::new(Layout {
                map,
                spawns: file.spawns,
                zones: file.zones,
                objects: file.objects,
            }),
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

    /// Whether only invited players may join, and only they may read the result.
    pub fn is_private(&self) -> bool {
        self.join_code.is_some() || !self.seats.is_empty()
    }

    pub fn summary(&self) -> TemplateSummary {
        TemplateSummary {
            name: self.name.clone(),
            description: self.description.clone(),
            mode: self.mode,
            scenario: false,
            clock: self.clock,
            max_players: self.max_players,
            teams: self.teams.clone(),
            map_width: self.layout.map.width(),
            map_height: self.layout.map.height(),
        }
    }
}

impl ArenaFile {
    pub(crate) fn max_players(&self) -> u32 {
        let counted = [self.seats.len(), self.spawns.len()].into_iter().find(|&count| count > 0);
        self.max_players.unwrap_or(counted.map_or(8, |count| count as u32))
    }
}
