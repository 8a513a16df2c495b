//! What is declared for a rig: its states, parameters and constraints. These names are a file format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AnimatorSpec {
    /// The state to begin in. With none, the rig stands in its bind pose until one is set.
    pub initial: Option<String>,
    #[serde(default)]
    pub states: BTreeMap<String, StateSpec>,
    #[serde(default)]
    pub parameters: BTreeMap<String, ParameterSpec>,
    #[serde(default)]
    pub ik: BTreeMap<String, ChainSpec>,
    pub look_at: Option<LookAtSpec>,
    /// The joints that are its feet. With none, they are found.
    #[serde(default)]
    #[schema(max_items = 4)]
    pub feet: Vec<String>,
}

/// It plays one of `clip`, `clips` and `blend`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StateSpec {
    pub clip: Option<String>,
    /// One after another.
    #[serde(default)]
    #[schema(max_items = 64)]
    pub clips: Vec<String>,
    pub blend: Option<BlendSpec>,
    /// Default: true. A state that does not loop holds its last frame.
    #[serde(rename = "loop")]
    pub loops: Option<bool>,
    #[schema(minimum = 0, maximum = 1)]
    pub loop_start: Option<f64>,
    #[schema(minimum = 0, maximum = 1)]
    pub loop_end: Option<f64>,
    #[schema(minimum = 0, maximum = 100)]
    pub speed: Option<f64>,
    /// A parameter that multiplies `speed`.
    pub speed_param: Option<String>,
    /// The seconds of the cross-fade into it.
    #[schema(minimum = 0, maximum = 60)]
    pub fade: Option<f64>,
    /// Takes the root's travel out of the pose, and gives it to the entity.
    pub root_motion: Option<bool>,
    /// Makes it a one-shot, also for `set`.
    pub once: Option<PlayOptions>,
    /// A one-shot then moves only these joints and what hangs from them, over the state before it.
    #[serde(default)]
    pub mask: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BlendSpec {
    pub parameter: String,
    /// Makes the tree two-dimensional.
    pub parameter_y: Option<String>,
    /// Paces the clips so that their feet keep up with the parameters, taken as m/s.
    pub stride_match: Option<bool>,
    #[schema(min_items = 1, max_items = 32)]
    pub points: Vec<PointSpec>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PointSpec {
    pub clip: String,
    #[schema(minimum = -1000, maximum = 1000)]
    pub at: f64,
    #[schema(minimum = -1000, maximum = 1000)]
    pub at_y: Option<f64>,
    /// The clip's ground speed in m/s, in place of the measured one.
    #[schema(minimum = 0, maximum = 1000)]
    pub ref_speed: Option<f64>,
    #[schema(minimum = 0, maximum = 1)]
    pub loop_start: Option<f64>,
    #[schema(minimum = 0, maximum = 1)]
    pub loop_end: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlayOptions {
    /// The state to hand over to, in place of the one that was playing.
    pub then: Option<String>,
    /// The only states and clips that may cut it short. With no list, any may.
    pub interrupt: Option<Vec<String>>,
    pub blend_in: Option<f64>,
    pub blend_out: Option<f64>,
    /// The name of the event that its end raises. Default: `animation-end`.
    pub event: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
pub struct ParameterSpec {
    /// Until it is written. Default: 0.
    #[schema(minimum = -1000000, maximum = 1000000)]
    pub value: Option<f64>,
    pub source: Option<Source>,
    /// The seconds in which it catches up with its source. Default: 0.
    #[schema(minimum = 0, maximum = 60)]
    pub smoothing: Option<f64>,
}

/// What writes a parameter each tick. `strafeX` is to the entity's right, and `strafeY` ahead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Speed,
    StrafeX,
    StrafeY,
    InputSpeed,
    InputStrafeX,
    InputStrafeY,
    VerticalSpeed,
    Grounded,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
pub struct ChainSpec {
    /// Such as hip, knee and foot.
    #[schema(min_items = 3, max_items = 3)]
    pub joints: Vec<String>,
    /// Where the middle joint bends to, in the rig's frame. Default: as the clip has it.
    #[schema(min_items = 3, max_items = 3)]
    pub pole: Option<Vec<f64>>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LookAtSpec {
    /// From the lowest to the one that looks. They share the turn evenly.
    #[schema(min_items = 1, max_items = 16)]
    pub joints: Vec<String>,
    /// In degrees, to either side. Default: 80.
    #[schema(minimum = 0, maximum = 180)]
    pub max_yaw: Option<f64>,
    /// Default: 60.
    #[schema(minimum = 0, maximum = 90)]
    pub max_pitch: Option<f64>,
    /// The seconds that it takes to come onto a target, or off one. Default: 0.2.
    #[schema(minimum = 0, maximum = 60)]
    pub smoothing: Option<f64>,
}

impl PlayOptions {
    /// These options, with another's where these have none.
    pub(crate) fn or(&self, other: &Self) -> Self {
        Self {
            then: self.then.clone().or_else(|| other.then.clone()),
            interrupt: self.interrupt.clone().or_else(|| other.interrupt.clone()),
            blend_in: self.blend_in.or(other.blend_in),
            blend_out: self.blend_out.or(other.blend_out),
            event: self.event.clone().or_else(|| other.event.clone()),
        }
    }
}
