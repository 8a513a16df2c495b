//! What is declared for a rig: its states, parameters and constraints. These names are a file
//! format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AnimatorSpec {
    /// The state to begin in. Without it, the rig stands in its bind pose until a state is set.
    pub initial: Option<String>,
    #[serde(default)]
    pub states: BTreeMap<String, StateSpec>,
    #[serde(default)]
    pub parameters: BTreeMap<String, ParameterSpec>,
    #[serde(default)]
    pub ik: BTreeMap<String, ChainSpec>,
    pub look_at: Option<LookAtSpec>,
    /// The joints that are the rig's feet. If none are listed, they are detected.
    #[serde(default)]
    #[schema(max_items = 4)]
    pub feet: Vec<String>,
}

/// A state plays exactly one of `clip`, `clips` and `blend`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StateSpec {
    pub clip: Option<String>,
    /// Clips to play one after another.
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
    /// The length of the cross-fade into this state, in seconds.
    #[schema(minimum = 0, maximum = 60)]
    pub fade: Option<f64>,
    /// Takes the root's travel out of the pose, and applies it to the entity.
    pub root_motion: Option<bool>,
    /// Makes the state a one-shot, which plays once even when `set` starts it.
    pub once: Option<PlayOptions>,
    /// Limits a one-shot to these joints and their descendants. The previous state moves the rest.
    #[serde(default)]
    pub mask: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BlendSpec {
    pub parameter: String,
    /// Makes the tree two-dimensional.
    pub parameter_y: Option<String>,
    /// Sets the clips' rates so that the feet move at the speed that the parameters give, in m/s.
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
    /// The state to play afterwards, in place of the state that was playing before.
    pub then: Option<String>,
    /// The only states and clips that may interrupt the one-shot. Without a list, any may.
    pub interrupt: Option<Vec<String>>,
    pub blend_in: Option<f64>,
    pub blend_out: Option<f64>,
    /// The name of the event that its end raises. Default: `animation-end`.
    pub event: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
pub struct ParameterSpec {
    /// The initial value. Default: 0.
    #[schema(minimum = -1000000, maximum = 1000000)]
    pub value: Option<f64>,
    pub source: Option<Source>,
    /// The time that the parameter takes to catch up with its source, in seconds. Default: 0.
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
    /// Three joints, such as hip, knee and foot.
    #[schema(min_items = 3, max_items = 3)]
    pub joints: Vec<String>,
    /// The direction that the middle joint bends toward, in the rig's frame. Default: as in the
    /// clip.
    #[schema(min_items = 3, max_items = 3)]
    pub pole: Option<Vec<f64>>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LookAtSpec {
    /// The joints, from the lowest to the joint that looks. They share the turn evenly.
    #[schema(min_items = 1, max_items = 16)]
    pub joints: Vec<String>,
    /// In degrees, to either side. Default: 80.
    #[schema(minimum = 0, maximum = 180)]
    pub max_yaw: Option<f64>,
    /// Default: 60.
    #[schema(minimum = 0, maximum = 90)]
    pub max_pitch: Option<f64>,
    /// The time that it takes to turn onto a target or away from it, in seconds. Default: 0.2.
    #[schema(minimum = 0, maximum = 60)]
    pub smoothing: Option<f64>,
}

impl PlayOptions {
    /// Returns these options, with each unset field taken from `other`.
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
