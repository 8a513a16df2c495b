//! A look file, key by key. These names are a file format: add, and never rename or remove.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickpit_animator::PlayOptions;
use utoipa::ToSchema;

use super::rigs::RigEntry;

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub(crate) struct LookFile {
    #[serde(default)]
    pub rigs: BTreeMap<String, RigEntry>,
    #[serde(default)]
    pub units: UnitsEntry,
    #[serde(default)]
    #[schema(max_items = 256)]
    pub props: Vec<PropEntry>,
    #[serde(default)]
    pub camera: CameraEntry,
    /// Without this table there is no mixer, and no sound can play.
    pub audio: Option<AudioEntry>,
    #[serde(default)]
    pub particles: BTreeMap<String, Preset>,
    #[serde(default)]
    #[schema(max_items = 1024)]
    pub cues: Vec<CueEntry>,
}

#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct UnitsEntry {
    /// The rig of units and corpses.
    pub rig: Option<String>,
    #[schema(minimum = 0.1, maximum = 20)]
    pub height: Option<f64>,
    #[schema(minimum = 0, maximum = 20)]
    pub chest_height: Option<f64>,
    /// The time that the legs take to turn to a new movement facing.
    #[schema(minimum = 0, maximum = 10)]
    pub turn_seconds: Option<f64>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PropEntry {
    #[schema(min_length = 1, max_length = 128)]
    pub id: String,
    pub rig: Option<String>,
    /// The position on the map. A negative coordinate counts from the far side, so -1 is the last
    /// tile.
    #[schema(minimum = -1000, maximum = 1000)]
    pub x: f64,
    #[schema(minimum = -1000, maximum = 1000)]
    pub y: f64,
    /// The height above the floor or the wall at that position.
    #[schema(minimum = -1000, maximum = 1000)]
    pub height: Option<f64>,
    pub facing_degrees: Option<f64>,
    #[serde(default)]
    pub tags: Vec<String>,
    /// Whether the box around its model stops the camera. Default: true.
    pub solid: Option<bool>,
    /// The script that runs for it, in place of its rig's.
    pub behavior: Option<String>,
    /// What its script gets as `ctx.props`, over its rig's.
    #[serde(default)]
    pub props: BTreeMap<String, ScriptValue>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CameraKind {
    #[default]
    ThirdPerson,
    FirstPerson,
    Orbit,
    Fixed,
    /// The camera is mounted on a prop.
    Scene,
}

#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CameraEntry {
    #[serde(default)]
    pub kind: CameraKind,
    #[schema(minimum = 10, maximum = 140)]
    pub fov_y: Option<f64>,
    #[schema(minimum = 0.01, maximum = 2)]
    pub near: Option<f64>,
    /// The length of the arm.
    #[schema(minimum = 0, maximum = 100)]
    pub distance: Option<f64>,
    /// The height of the arm's pivot, or of a first-person eye, above the unit's feet.
    #[schema(minimum = 0, maximum = 100)]
    pub height: Option<f64>,
    #[schema(minimum = -89, maximum = 89)]
    pub pitch_degrees: Option<f64>,
    /// Whether walls and floors shorten the arm.
    pub collide: Option<bool>,
    #[schema(minimum = 0, maximum = 0.9)]
    pub probe_radius: Option<f64>,
    #[schema(minimum = 0, maximum = 60)]
    pub turn_seconds: Option<f64>,
    #[schema(minimum = 0, maximum = 60)]
    pub recover_seconds: Option<f64>,
    #[schema(minimum = -720, maximum = 720)]
    pub orbit_degrees_per_second: Option<f64>,
    /// The position of a fixed camera, with Y up.
    #[schema(min_items = 3, max_items = 3)]
    pub position: Option<Vec<f64>>,
    /// The point that a fixed camera looks at. Without it, the camera turns to follow the unit.
    #[schema(min_items = 3, max_items = 3)]
    pub look_at: Option<Vec<f64>>,
    /// The prop that a scene camera rides on.
    pub entity: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AudioEntry {
    /// `master`, `music` and `sfx` are there without being listed.
    #[serde(default)]
    #[schema(max_items = 64)]
    pub buses: Vec<BusEntry>,
    /// Within this many metres a voice is at full volume.
    #[schema(minimum = 0.1, maximum = 1000)]
    pub reference_distance: Option<f64>,
    #[schema(minimum = 0, maximum = 100)]
    pub rolloff: Option<f64>,
    /// Turns the whole mix down whenever its peak would pass this.
    #[schema(minimum = 0.01, maximum = 10)]
    pub max_peak: Option<f64>,
    #[schema(minimum = 1, maximum = 256)]
    pub max_voices: Option<u32>,
    /// Files that only the viewer decodes, each with its length in seconds.
    #[serde(default)]
    pub streamed: BTreeMap<String, f64>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub(crate) struct BusEntry {
    pub name: String,
    pub parent: Option<String>,
    #[schema(minimum = 0, maximum = 1)]
    pub volume: Option<f64>,
    pub muted: Option<bool>,
}

/// A kind of particle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Preset {
    /// The colour, as `#rrggbb`.
    pub color: String,
    /// The size, in metres.
    #[schema(minimum = 0.001, maximum = 10)]
    pub size: f64,
    /// The speed, in m/s, in any direction.
    #[schema(minimum = 0, maximum = 100)]
    pub speed: f64,
    /// The downward acceleration, in m/s².
    #[serde(default)]
    #[schema(minimum = -100, maximum = 100)]
    pub gravity: f64,
    /// The lifetime of each particle.
    #[schema(minimum = 0.01, maximum = 60)]
    pub seconds: f64,
    /// The most particles in one burst, or alive from one emitter.
    #[schema(minimum = 1, maximum = 4096)]
    pub pool: u32,
}

/// A cue has `on` or `while`, and any of the calls.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CueEntry {
    pub on: Option<String>,
    #[serde(rename = "while")]
    pub during: Option<Condition>,
    pub who: Option<Who>,
    pub tag: Option<String>,
    /// Makes the sound, burst, rumble and shake as strong as the event was.
    #[serde(default)]
    pub by_force: bool,

    pub set: Option<String>,
    pub play: Option<String>,
    #[serde(default)]
    pub options: PlayOptions,
    #[serde(default)]
    pub param: BTreeMap<String, f64>,
    #[schema(minimum = 0, maximum = 100)]
    pub speed: Option<f64>,
    /// How long `param` and `speed` last.
    #[schema(minimum = 0.01, maximum = 3600)]
    pub seconds: Option<f64>,
    pub reach: Option<ReachCall>,
    pub sound: Option<SoundCall>,
    pub bus: Option<BusCall>,
    pub burst: Option<BurstCall>,
    pub emitter: Option<EmitterCall>,
    pub rumble: Option<RumbleCall>,
    pub shake: Option<ShakeCall>,
}

/// A condition that can be true of an entity. Exactly one of the first six is true of a unit or a
/// corpse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Condition {
    Down,
    Falling,
    Stunned,
    Hacking,
    Towing,
    Free,
    Present,
    Moving,
    Shielded,
    Overheated,
    Recovering,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Who {
    Player,
    Others,
}

/// Makes an IK chain reach for what the entity tows or hacks, or else for the spectated unit.
#[derive(Debug, Clone, Deserialize, ToSchema)]
pub(crate) struct ReachCall {
    pub chain: String,
    /// The time that the chain's weight takes to ramp up, and to ramp down again.
    #[schema(minimum = 0, maximum = 60)]
    pub seconds: Option<f64>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SoundCall {
    pub asset: String,
    pub bus: Option<String>,
    #[schema(minimum = 0, maximum = 10)]
    pub volume: Option<f64>,
    #[schema(minimum = 0.1, maximum = 10)]
    pub pitch: Option<f64>,
    /// The fraction by which each voice's pitch may differ.
    #[schema(minimum = 0, maximum = 0.9)]
    pub pitch_spread: Option<f64>,
    #[serde(default, rename = "loop")]
    pub loops: bool,
    /// Default: true, for an event that has a place.
    pub spatial: Option<bool>,
    /// The time that the sound takes to fade in, and a loop to fade out, in seconds.
    #[schema(minimum = 0, maximum = 60)]
    pub fade: Option<f64>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub(crate) struct BusCall {
    pub name: String,
    #[schema(minimum = 0, maximum = 1)]
    pub volume: f64,
    #[schema(minimum = 0, maximum = 60)]
    pub seconds: Option<f64>,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub(crate) struct BurstCall {
    pub preset: String,
    #[schema(minimum = 1, maximum = 100000)]
    pub count: u32,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct EmitterCall {
    pub preset: String,
    #[schema(minimum = 0, maximum = 10000)]
    pub per_second: f64,
}

/// Its numbers are clamped when it is called: the motors to 0..1, and `seconds` to 0..10.
#[derive(Debug, Clone, Deserialize, ToSchema)]
pub(crate) struct RumbleCall {
    #[serde(default)]
    pub strength: f64,
    #[serde(default)]
    pub high: f64,
    pub seconds: f64,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub(crate) struct ShakeCall {
    #[schema(minimum = 0, maximum = 2)]
    pub meters: f64,
    #[schema(minimum = 0.01, maximum = 10)]
    pub seconds: f64,
}

/// A value in `props`, which only a script reads.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
#[schema(no_recursion)]
pub(crate) enum ScriptValue {
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<ScriptValue>),
    Table(BTreeMap<String, ScriptValue>),
}
