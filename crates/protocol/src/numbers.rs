//! The game's fixed numbers that players need as well as the simulation.
//!
//! They are part of the released rules: a change to one changes how stored matches play.

/// The least energy of a shot.
pub const MIN_SHOT_ENERGY: f64 = 2.0;

pub const MAX_SHIELD_ENERGY: f64 = 20.0;

pub const MAX_SIPHON_ENERGY: f64 = 10.0;
pub const SIPHON_COOLDOWN_SECONDS: f64 = 1.0;

/// The energy cost of a full-circle scan, per metre of range and per second.
pub const SCAN_COST: f64 = 0.4;

/// The energy that a launch takes.
pub const DRONE_COST: f64 = 10.0;
pub const DRONE_SIGHT_METERS: f64 = 6.0;

/// The ball's speed after a kick at full power.
pub const KICK_METERS_PER_SECOND: f64 = 12.0;
pub const KICK_REACH_METERS: f64 = 1.2;
/// How long a kick waits for a ball to come within reach.
pub const KICK_ARMED_SECONDS: f64 = 0.25;
pub const KICK_COOLDOWN_SECONDS: f64 = 0.75;

/// The fraction of normal acceleration and braking on a slick tile.
pub const SLICK_GRIP: f64 = 0.25;
/// The fraction of top speed on rubble.
pub const RUBBLE_SPEED: f64 = 0.5;

/// In one `move`.
pub const MAX_WAYPOINTS: usize = 32;
pub const MAX_SIGNAL_CHARACTERS: usize = 256;
