//! The stage's WebSocket: all that a renderer needs, step by step.

use std::{collections::BTreeMap, sync::Arc};

use serde::Serialize;
use tickpit_protocol::{MapView, Ring, Zone};
use utoipa::ToSchema;

use super::{FeelEmit, FeelRumble, FeelVoice, Preset};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum StageMessage {
    Stage { stage: Box<StageStep> },
}

/// Steps of a finished match's stage, one for each 3 ticks.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StagePage {
    /// The first has the `setup` and the `map`.
    pub steps: Vec<StageStep>,
    /// Send it as `tick` for the next page. Absent on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_tick: Option<u64>,
}

/// What one reader has been sent.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StageCursor {
    /// How many maps the stage had used at the reader's last step. `None` before the first step.
    pub(crate) maps: Option<u64>,
    pub(crate) look_revision: u64,
    pub(crate) bursts: u64,
    pub(crate) rumbles: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StageStep {
    pub session_id: Arc<str>,
    pub frame: u64,
    /// The spectated unit's id.
    pub unit: String,
    pub ended: bool,
    /// Present in a match's first message, and after its look has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<StageSetup>,
    /// Present only when the map is new or has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<MapView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<StageCamera>,
    pub entities: Vec<StageEntity>,
    pub shots: Vec<StageShot>,
    /// In the arena's coordinates.
    pub zones: Vec<Zone>,
    /// In the arena's coordinates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ring: Option<Ring>,
    /// All the voices that are playing now.
    pub voices: Vec<StageVoice>,
    /// Since the last message.
    pub bursts: Vec<FeelEmit>,
    pub emitters: Vec<StageEmitter>,
    /// Since the last message.
    pub rumbles: Vec<FeelRumble>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StageSetup {
    pub look: String,
    /// It changes with the look's files, which must then be fetched again.
    pub revision: String,
    /// Append a file's name to this to get the file's URL.
    pub assets_url: String,
    pub models: BTreeMap<String, StageModel>,
    pub sounds: Vec<Arc<str>>,
    pub particles: BTreeMap<String, Preset>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct StageModel {
    /// The file's index of each node that an entity's `joints` poses.
    pub nodes: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct StageCamera {
    #[schema(min_items = 3, max_items = 3)]
    pub position: [f64; 3],
    #[schema(min_items = 3, max_items = 3)]
    pub forward: [f64; 3],
    pub fov_y: f64,
    pub near: f64,
    /// How far to fade the spectated unit away.
    pub fade: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct StageEntity {
    pub id: Arc<str>,
    pub name: Arc<str>,
    /// `unit`, `corpse`, `drone`, `prop`, or an object's kind.
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    /// The player of a corpse or a drone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Arc<str>>,
    /// Where to draw its model, with any offset that its script has set.
    #[schema(min_items = 3, max_items = 3)]
    pub position: [f64; 3],
    #[schema(min_items = 4, max_items = 4)]
    pub rotation: [f64; 4],
    pub scale: f64,
    pub radius: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Ten numbers for each node, relative to its parent: translation, rotation, scale. Only the 48
    /// rigs nearest the camera have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub joints: Option<Vec<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shield: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tow: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hack: Option<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct StageShot {
    pub id: Arc<str>,
    pub owner: Arc<str>,
    #[schema(min_items = 3, max_items = 3)]
    pub position: [f64; 3],
    #[schema(min_items = 3, max_items = 3)]
    pub velocity: [f64; 3],
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct StageVoice {
    #[serde(flatten)]
    pub voice: FeelVoice,
    /// From -1 on the left to 1 on the right.
    pub pan: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct StageEmitter {
    pub entity: Arc<str>,
    pub preset: String,
    #[schema(min_items = 3, max_items = 3)]
    pub position: [f64; 3],
    /// The number of particles emitted so far.
    pub emitted: u64,
}
