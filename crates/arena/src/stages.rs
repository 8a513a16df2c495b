//! The schema of a scenario's stages.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use tickpit_geometry::{IVec2, tile_at};
use tickpit_protocol::{
    AgentStatsPatch, ArenaPatch, BotKind, Condition, Ground, Point, Terrain, TowParamsPatch,
};
use utoipa::ToSchema;

use crate::{ObjectEntry, PlaceChoice, Site, Spawn};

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
    /// Texts that the seed draws. `{name}` stands for one in any stage's texts and conditions.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub secrets: BTreeMap<Arc<str>, Secret>,
    pub win: Condition,
    pub lose: Option<Condition>,
    /// What changes when the stage begins, in order.
    #[serde(default)]
    #[schema(max_items = 1024)]
    pub on_start: Vec<Effect>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Secret {
    /// A made-up word of this many letters.
    Letters(WordLength),
    /// Secrets with the same list get different items, while any are left.
    OneOf(Vec<Arc<str>>),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(minimum = 6, maximum = 32)]
pub struct WordLength(pub u32);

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
    #[serde(flatten)]
    pub site: Site,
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
    /// With none, it takes a spawn as any unit does.
    #[serde(flatten)]
    pub site: Site,
    /// A name from `classes`.
    pub class: Option<Arc<str>>,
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
    /// In place of `position`.
    pub place: Option<PlaceChoice>,
}

impl Stage {
    /// The name, given the stage's index.
    pub fn name(&self, index: usize) -> Arc<str> {
        self.name.clone().unwrap_or_else(|| format!("Stage {}", index + 1).into())
    }

    /// Calls `visit` on each text that may hold a secret.
    pub(crate) fn visit_texts(&mut self, visit: &mut dyn FnMut(&mut Arc<str>)) {
        self.briefing.iter_mut().chain(&mut self.objective).for_each(&mut *visit);
        [&mut self.win].into_iter().chain(&mut self.lose).for_each(|it| it.visit_texts(visit));
        for effect in &mut self.on_start {
            match effect {
                Effect::Announce(text) => visit(text),
                Effect::Signal(signal) => {
                    [&mut signal.team, &mut signal.message].into_iter().for_each(&mut *visit)
                }
                Effect::SpawnBot(bot) => bot.class.iter_mut().for_each(&mut *visit),
                Effect::SetTile(_) | Effect::SpawnObject(_) | Effect::SetStats(_) => {}
            }
        }
    }
}

impl TileChange {
    pub fn tile(&self) -> IVec2 {
        tile_at(self.site.point().unwrap_or_default())
    }

    pub fn ground(&self) -> Ground {
        Ground { terrain: self.terrain, elevation_meters: self.elevation_meters.unwrap_or(0.0) }
    }
}

impl BotSpawn {
    /// Its own spawn, if it names a place.
    pub fn spawn(&self) -> Option<Spawn> {
        Some(Spawn {
            site: Site::at(self.site.point()?),
            team: None,
            class: self.class.clone(),
            facing_degrees: self.facing_degrees,
            energy: self.energy,
        })
    }
}

impl ScriptedSignal {
    pub(crate) fn site(&self) -> Site {
        let point = self.position.map_or_else(Site::default, |at| Site::at(at.xy()));
        Site { place: self.place.clone(), ..point }
    }

    pub(crate) fn visit_site(&mut self, visit: &mut dyn FnMut(&mut Site)) {
        let mut site = self.site();
        visit(&mut site);
        self.position = site.point().map(|at| Point { x: at.x, y: at.y });
        self.place = site.place;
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
