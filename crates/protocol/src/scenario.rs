//! Scenarios on the wire: what a stage asks for, and how the stages went.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Something that holds or does not. "A player" is any unit but the arena's own bots.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Condition {
    /// The stage has run this long.
    SurviveSeconds(StageSeconds),
    /// A living player is in the zone with this id.
    ReachZone(Arc<str>),
    /// An object or a corpse is in a zone.
    ObjectInZone {
        /// The id of the object or the corpse.
        object: Arc<str>,
        /// The id of the zone.
        zone: Arc<str>,
    },
    /// The team has had units, and all of them are down.
    TeamDown(Arc<str>),
    /// The players have seen this share of the tiles that can be reached.
    ExploredFraction(Fraction),
    /// A living player's reserve is under this.
    EnergyBelow(Amount),
    /// A player is hacking the corpse with this id, or with `true`, any corpse.
    Hacked(HackTarget),
    /// In this stage a player has sent a signal with this text in it, in any case.
    SignalContains(Arc<str>),
    /// The scores of a player's side add up to this or more.
    ScoreAtLeast(Amount),
    /// Every one of these holds.
    #[schema(no_recursion)]
    All(Vec<Condition>),
    /// At least one of these holds.
    #[schema(no_recursion)]
    Any(Vec<Condition>),
    /// This does not hold.
    #[schema(no_recursion)]
    Not(Box<Condition>),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(minimum = 0, maximum = 86400)]
pub struct StageSeconds(pub f64);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(minimum = 0, maximum = 1)]
pub struct Fraction(pub f64);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(minimum = 0, maximum = 1000000)]
pub struct Amount(pub f64);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum HackTarget {
    Any(bool),
    Corpse(Arc<str>),
}

impl Condition {
    /// The conditions directly inside this one.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::All(parts) | Self::Any(parts) => parts,
            Self::Not(part) => std::slice::from_ref(part),
            _ => &[],
        }
    }

    /// Calls `visit` on each id and each phrase in this condition, however deep.
    pub fn visit_texts(&mut self, visit: &mut dyn FnMut(&mut Arc<str>)) {
        match self {
            Self::ReachZone(text)
            | Self::TeamDown(text)
            | Self::Hacked(HackTarget::Corpse(text))
            | Self::SignalContains(text) => visit(text),
            Self::ObjectInZone { object, zone } => [object, zone].into_iter().for_each(visit),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter_mut().for_each(|part| part.visit_texts(visit))
            }
            Self::Not(part) => part.visit_texts(visit),
            Self::SurviveSeconds(_)
            | Self::ExploredFraction(_)
            | Self::EnergyBelow(_)
            | Self::Hacked(HackTarget::Any(_))
            | Self::ScoreAtLeast(_) => {}
        }
    }

    /// The id of the zone that this condition itself names.
    pub fn zone(&self) -> Option<&str> {
        match self {
            Self::ReachZone(zone) | Self::ObjectInZone { zone, .. } => Some(zone),
            _ => None,
        }
    }

    /// The id of the object or corpse that this condition itself names.
    pub fn body(&self) -> Option<&str> {
        match self {
            Self::ObjectInZone { object: id, .. } | Self::Hacked(HackTarget::Corpse(id)) => {
                Some(id)
            }
            _ => None,
        }
    }

    /// The simple conditions in this one that are wanted true, in written order.
    pub fn goals(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::goals).collect(),
            Self::Not(_) => Vec::new(),
            simple => vec![simple],
        }
    }
}

/// The stage that is being played.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StageView {
    /// The stage's number, counted from 1.
    pub stage: u32,
    /// How many stages the scenario has.
    pub stage_count: u32,
    /// The stage's name.
    pub name: Arc<str>,
    /// What the scenario tells the players. It may be empty.
    pub briefing: Arc<str>,
    /// What wins the stage, in words.
    pub objective: Arc<str>,
    /// What loses the stage, in words, if it has a `lose`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<Arc<str>>,
    /// The game time left until the stage fails: by its own limit, or by the arena's if that is sooner.
    #[serde(default)]
    #[schema(required = true)]
    pub seconds_remaining: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ScenarioResult {
    pub passed: bool,
    /// Every stage, also those never reached.
    pub stages: Vec<StageResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StageResult {
    pub name: Arc<str>,
    pub passed: bool,
    /// Game time, without the stage's pause.
    pub seconds: f64,
    /// Why it was not passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl ScenarioResult {
    /// The stage at which it failed and why, in one line.
    pub fn failure(&self) -> Option<String> {
        let (index, stage) = self.stages.iter().enumerate().find(|(_, stage)| !stage.passed)?;
        let reason = stage.reason.as_deref().unwrap_or_default();
        Some(format!("stage {} ({}): {reason}", index + 1, stage.name))
    }
}
