//! The schema of a scenario's stages.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_geometry::IVec2;
use tickpit_protocol::{
    AgentStatsPatch, ArenaPatch, BotKind, Condition, Ground, Point, Terrain, TowParamsPatch,
};
use utoipa::ToSchema;

use crate::{ObjectEntry, Spawn};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stage {
    /// Default: `Stage 1`, `Stage 2` and so on.
    pub name: Option<Arc<str>>,
    /// What the players are told when the stage begins.
    #[schema(max_length = 2000)]
    pub briefing: Option<Arc<str>>,
    /// What wins the stage, in words. Default: made from `win`.
    #[schema(max_length = 500)]
    pub objective: Option<Arc<str>>,
    /// The world stands still this long first, for the briefing to be read. Default: 0.
    #[schema(minimum = 0, maximum = 600)]
    pub pause_seconds: Option<f64>,
    /// Default: only the arena's limit.
    #[schema(minimum = 0.05, maximum = 86400)]
    pub time_limit_seconds: Option<f64>,
    pub win: Condition,
    pub lose: Option<Condition>,
    /// What changes when the stage begins, in order.
    #[serde(default)]
    #[schema(max_items = 1024)]
    pub on_start: Vec<Effect>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    /// An event line for every unit.
    Announce(Arc<str>),
    SetTile(TileChange),
    SpawnBot(BotSpawn),
    SpawnObject(ObjectEntry),
    SetStats(Box<StatsChange>),
    /// A signal to a team, from `scenario`. Whoever hacks a corpse of that team gets it too.
    Signal(ScriptedSignal),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TileChange {
    #[schema(maximum = 511)]
    pub x: u32,
    #[schema(maximum = 511)]
    pub y: u32,
    pub terrain: Terrain,
    /// Default: 0.
    #[schema(minimum = 0, maximum = 100)]
    pub elevation_meters: Option<f64>,
}

/// A house bot that comes in with a stage.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BotSpawn {
    pub kind: BotKind,
    pub team: Option<Arc<str>>,
    /// With no `x` and `y`, it takes a spawn as any unit does.
    #[schema(minimum = 0, maximum = 511)]
    pub x: Option<f64>,
    #[schema(minimum = 0, maximum = 511)]
    pub y: Option<f64>,
    pub facing_degrees: Option<f64>,
    /// Default: `maxEnergy`.
    #[schema(minimum = 0.001, maximum = 1000000)]
    pub energy: Option<f64>,
}

/// Any of the `agentStats` by name, or `agentStats` and `towParams` as an arena has them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StatsChange {
    #[serde(flatten)]
    pub by_name: AgentStatsPatch,
    pub agent_stats: Option<AgentStatsPatch>,
    pub tow_params: Option<TowParamsPatch>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ScriptedSignal {
    pub team: Arc<str>,
    #[schema(max_length = 256)]
    pub message: Arc<str>,
    pub position: Option<Point>,
}

impl Stage {
    /// The name, given the stage's index.
    pub fn name(&self, index: usize) -> Arc<str> {
        self.name.clone().unwrap_or_else(|| format!("Stage {}", index + 1).into())
    }
}

impl TileChange {
    pub fn tile(&self) -> IVec2 {
        IVec2::new(self.x as i32, self.y as i32)
    }

    pub fn ground(&self) -> Ground {
        Ground { terrain: self.terrain, elevation_meters: self.elevation_meters.unwrap_or(0.0) }
    }
}

impl BotSpawn {
    /// Its own spawn, if it names a place.
    pub fn spawn(&self) -> Option<Spawn> {
        Some(Spawn {
            x: self.x?,
            y: self.y?,
            team: None,
            facing_degrees: self.facing_degrees,
            energy: self.energy,
        })
    }
}

impl StatsChange {
    /// The patches to apply, in order.
    pub fn patches(&self) -> [ArenaPatch; 2] {
        [
            ArenaPatch { agent_stats: self.by_name, ..ArenaPatch::default() },
            ArenaPatch {
                agent_stats: self.agent_stats.unwrap_or_default(),
                tow_params: self.tow_params.unwrap_or_default(),
            },
        ]
    }
}
