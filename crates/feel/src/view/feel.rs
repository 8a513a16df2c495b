//! The bodies of `GET /feel` and `GET /entities`. Lengths are in metres, with Y up.

use std::fmt;

use serde::Serialize;
use tickpit_animator::{AnimView, AnimatorMiss, FeelAnimator};
use utoipa::ToSchema;

use super::{CameraKind, FeelAudio};

/// What a spectator of one unit sees, hears and feels. `section` and `fields` leave parts out.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelView {
    /// The tick.
    pub frame: u64,
    /// Absent while the unit has no body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<FeelPlayer>,
    /// Absent until the camera has a unit to follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<FeelCamera>,
    pub animators: Vec<FeelAnimator>,
    pub audio: FeelAudio,
    /// Absent for a look with no presets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub particles: Option<FeelParticles>,
    /// Absent for a look with no rumbles and no scripts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub haptics: Option<FeelHaptics>,
    pub animator_misses: Vec<AnimatorMiss>,
    /// The scripts that have been stopped, in that order.
    pub behavior_errors: Vec<BehaviorError>,
    /// The last 64 calls of `console.log`, oldest first. Absent while there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub behavior_logs: Vec<BehaviorLog>,
    /// The mistakes in the look's files as they are now. While there are any, these numbers are of
    /// its last good version. `section` never leaves this out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub look_errors: Vec<String>,
    /// Absent until the unit has joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<FeelUnit>,
}

/// Why an entity's script was stopped. It stays stopped for the rest of the match.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct BehaviorError {
    pub entity: String,
    /// The script's path in the look.
    pub file: String,
    pub line: u32,
    pub frame: u64,
    /// The `name` of what was thrown, or `LimitError`.
    pub name: String,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct BehaviorLog {
    pub entity: String,
    pub frame: u64,
    pub text: String,
}

impl fmt::Display for BehaviorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { entity, file, line, frame, name, message } = self;
        write!(f, "{file}:{line}: {name}: {message} (for {entity}, at frame {frame})")
    }
}

/// The spectated unit's body, or its corpse.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelPlayer {
    pub id: String,
    /// The position of its feet.
    #[schema(min_items = 3, max_items = 3)]
    pub position: [f64; 3],
    #[schema(min_items = 3, max_items = 3)]
    pub velocity: [f64; 3],
    pub grounded: bool,
    /// False for a corpse, whose `velocity` is then 0 and `grounded` true.
    pub controller: bool,
    /// Whether something in its way stops its move.
    pub blocked: bool,
}

/// What limits the spectated unit. A derate is the fraction of its strength that a part has left.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelUnit {
    pub id: String,
    pub alive: bool,
    pub energy: f64,
    pub max_energy: f64,
    pub shield: f64,
    pub motor_heat: f64,
    pub motor_derate: f64,
    pub aim_heat: f64,
    pub aim_derate: f64,
    pub weapon_heat: f64,
    /// A weapon works fully or not at all.
    pub weapon_derate: f64,
    pub overheated: bool,
    /// Executes that will be lost.
    pub full_stun: u32,
    /// Executes that will run at half strength.
    pub partial_stun: u32,
    pub vision: FeelVision,
    /// The id of what it tows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tow: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hack: Option<String>,
    /// In m/s, on this ground and with this load.
    pub top_speed: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelVision {
    /// Measured in the same way as the arena's headings.
    pub heading_degrees: f64,
    pub arc_degrees: f64,
    pub range_meters: f64,
    pub scanning: bool,
}

/// The camera and its view. A solid is named by its entity's id, or for a tile as `wall:3,4`.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelCamera {
    pub kind: CameraKind,
    /// `entity` for a scene camera, and else `rig`.
    pub source: String,
    /// The prop that a scene camera rides on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<String>,
    #[schema(min_items = 3, max_items = 3)]
    pub position: [f64; 3],
    #[schema(min_items = 3, max_items = 3)]
    pub forward: [f64; 3],
    /// In radians: 0 looks along -Z, and a quarter turn along -X.
    pub yaw: f64,
    /// In degrees.
    pub fov_y: f64,
    pub near: f64,
    /// The radius of the sphere about the eye that holds the near plane of the widest picture.
    pub near_radius: f64,
    /// False when a solid is in that sphere.
    pub near_clear: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near_hit: Option<String>,
    /// The distance from the eye to the nearest solid, up to 1.
    pub clearance: f64,
    /// In radians, upward.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pitch: Option<f64>,
    /// The point that a fixed camera looks at.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(min_items = 3, max_items = 3)]
    pub look_at: Option<[f64; 3]>,
    /// The target of a lock-on rig. This server has no such rig.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow: Option<String>,
    /// The distance from the eye to the unit's chest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_player: Option<f64>,
    /// Whether a ray from the eye reaches the unit's chest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player_visible: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occluder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arm: Option<CameraArmView>,
    /// How far a running shake has moved the eye.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shake: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CameraArmView {
    pub desired: f64,
    pub length: f64,
    /// Whether the arm is shorter than 0.5 m.
    pub collapsed: bool,
    pub blocked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocker: Option<String>,
    /// How far the unit is faded away, from 0 to 1.
    pub fade: f64,
    /// The radius of the sphere that is swept, widened to hold the near plane.
    pub probe_radius: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelHaptics {
    pub total: u64,
    /// 0: a server has no gamepad.
    pub played: u64,
    /// The last 64, oldest first.
    pub recent: Vec<FeelRumble>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelRumble {
    pub seq: u64,
    pub frame: u64,
    /// The entity that it came from, unless that is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The heavy motor, from 0 to 1.
    pub strength: f64,
    /// The light motor, from 0 to 1.
    pub high: f64,
    pub seconds: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelParticles {
    pub bursts: u64,
    pub burst_particles: u64,
    /// The last 64 bursts, oldest first.
    pub recent: Vec<FeelEmit>,
    pub emitters: Vec<FeelEmitter>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelEmit {
    pub seq: u64,
    pub frame: u64,
    /// The entity that it came from, unless that is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<String>,
    pub preset: String,
    pub count: u32,
    #[schema(min_items = 3, max_items = 3)]
    pub position: [f64; 3],
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct FeelEmitter {
    pub entity: String,
    pub preset: String,
    pub emitted: u64,
    pub live: u32,
}

/// One item of `GET /entities`.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct EntityView {
    pub id: String,
    pub name: String,
    /// Its kind, and then its team or a prop's own tags.
    pub tags: Vec<String>,
    pub transform: TransformView,
    /// Absent for an entity with no rig.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anim: Option<AnimView>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct TransformView {
    #[schema(min_items = 3, max_items = 3)]
    pub position: [f64; 3],
    /// A quaternion, as x, y, z, w. With no rotation, a model faces +Z.
    #[schema(min_items = 4, max_items = 4)]
    pub rotation: [f64; 4],
    #[schema(min_items = 3, max_items = 3)]
    pub scale: [f64; 3],
}
