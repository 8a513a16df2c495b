//! What an animator reports on `GET /feel` and `GET /entities`. Clients depend on these names.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::Serialize;
use utoipa::ToSchema;

/// Rounds to a tenth of a millimetre. Adding zero turns `-0.0` into `0.0`.
pub fn round4(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

pub fn rounded(point: DVec3) -> [f64; 3] {
    point.to_array().map(round4)
}

/// One animator, at one tick. Lengths are in metres.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelAnimator {
    pub entity: String,
    pub position: [f64; 3],
    /// The declared states, sorted.
    pub states: Vec<String>,
    pub joints: usize,
    /// The largest distance of a joint, or of a point 10 cm from a joint, from its position in the
    /// bind pose. A value near 0 means a T-pose.
    pub bind_deviation: f64,
    /// Up to 32 points in the rig's own frame, each 10 cm from a joint and moving with it.
    pub pose: Vec<[f64; 3]>,
    /// The positions of the feet, in world coordinates.
    pub feet: Vec<[f64; 3]>,
    pub foot_joints: Vec<String>,
    /// `animator` or `auto`.
    pub feet_from: String,
    /// `animator`, `names`, `motion`, `bind` or `none`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feet_method: Option<String>,
    /// From 0 to 1. If it is below 0.5, name the feet in the look.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feet_confidence: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feet_reason: Option<String>,
    /// The declared feet that the rig lacks.
    pub feet_unknown: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rig_joints: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<FeelClip>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loop_seams: Vec<FeelLoopSeam>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loop_ranges: Vec<FeelLoopRange>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strides: Vec<FeelStride>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pops: Option<FeelPops>,
}

/// The measurements of one clip. A frame, here and below, is a sixtieth of a second.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelClip {
    pub name: String,
    pub duration: f64,
    pub loopable: bool,
    /// The largest turn of a joint from the last frame to the first.
    pub seam_deg: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seam_joint: Option<String>,
    /// The largest turn of a joint from one frame to the next.
    pub max_step_deg: f64,
    /// In m/s, at rate 1.
    pub ground_speed: f64,
    /// `feet`, `root` or `none`.
    pub speed_from: String,
    /// Present when the feet step while the root stays in place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_place: Option<bool>,
    /// How far the root travels in one cycle.
    pub root_travel: f64,
}

/// A clip that loops over a part of itself, measured over that part.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelLoopRange {
    pub state: String,
    /// The point's index in the state's blend tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<usize>,
    pub clip: String,
    pub loop_start: f64,
    pub loop_end: f64,
    pub loopable: bool,
    pub seam_deg: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seam_joint: Option<String>,
    pub max_step_deg: f64,
    pub ground_speed: f64,
}

/// A place where a state jumps from the end of `clip` to the start of `next`.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelLoopSeam {
    pub state: String,
    pub clip: String,
    pub next: String,
    pub seam_deg: f64,
    pub joint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loop_range: Option<[f64; 2]>,
}

/// One point of a stride-matched blend tree.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelStride {
    pub state: String,
    pub clip: String,
    pub at: f64,
    /// The clip's ground speed.
    pub measured: f64,
    /// The speed that the tree uses in place of `measured`. The feet slide by as much as the two
    /// differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ref_speed: Option<f64>,
    /// The playback rate at `at`.
    pub rate: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelPops {
    pub count: u64,
    pub worst: FeelPop,
    /// Up to eight, oldest first.
    pub recent: Vec<FeelPop>,
}

/// A tick on which a joint turned far more than on the ticks either side.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelPop {
    pub frame: u64,
    pub joint: String,
    pub degrees: f64,
    /// Null if no state was playing.
    #[schema(required)]
    pub state: Option<String>,
}

/// A name that `set` or `play` was given, and that the animator does not have.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct AnimatorMiss {
    pub entity: String,
    /// `set` or `play`.
    pub call: String,
    pub name: String,
    pub count: u64,
    /// The states that the animator has, sorted.
    pub states: Vec<String>,
}

/// What an animator is playing.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct AnimView {
    #[schema(required)]
    pub state: Option<String>,
    /// The current clip. In a blend tree, this is the clip with the most weight.
    #[schema(required)]
    pub clip: Option<String>,
    /// Seconds into that clip.
    pub playhead: f64,
    pub parameters: BTreeMap<String, f64>,
    /// The rate at which that clip plays, with every multiplier applied.
    pub speed: f64,
}
