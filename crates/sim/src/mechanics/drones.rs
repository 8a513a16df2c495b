//! Drones: eyes that fly straight to a point, over gaps and platforms and not through walls.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, first_blocked, tile_at};
use tickpit_protocol::{Position, TICK_SECONDS};

use crate::{UnitId, World, log::LogEvent, view::Aliases};

pub(crate) const DRONE_RADIUS_METERS: f64 = 0.25;
const SPEED_METERS_PER_SECOND: f64 = 4.0;
const HOVER_METERS: f64 = 1.0;

/// During a tick, no part of a drone has been further than this from its current position.
pub(super) const DRONE_REACH_METERS: f64 =
    DRONE_RADIUS_METERS + SPEED_METERS_PER_SECOND * TICK_SECONDS;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Drone {
    pub serial: u64,
    pub owner: UnitId,
    /// What its owner calls it.
    pub name: Arc<str>,
    pub position: DVec2,
    pub velocity: DVec2,
    pub target: DVec2,
    pub until_tick: u64,
    pub destroyed: bool,
    pub aliases: Aliases,
    /// The target and the map revision when a wall stopped the drone. The drone stays still until
    /// either changes.
    #[serde(skip)]
    pub stopped_with: Option<(DVec2, u64)>,
}

impl World {
    pub(crate) fn fly_drones(&mut self) {
        for drone in &mut self.drones {
            let target_and_revision = Some((drone.target, self.map_revision));
            if drone.position == drone.target || drone.stopped_with == target_and_revision {
                drone.velocity = DVec2::ZERO;
                continue;
            }
            let travel = (drone.target - drone.position)
                .clamp_length_max(SPEED_METERS_PER_SECOND * TICK_SECONDS);
            let nose = drone.position + travel + travel.normalize_or_zero() * DRONE_RADIUS_METERS;
            let solid = |tile| self.map.ground(tile).terrain.is_solid();
            let clear = first_blocked(drone.position, nose, solid).is_none();
            drone.stopped_with = target_and_revision.filter(|_| !clear);
            let travel = if clear { travel } else { DVec2::ZERO };
            drone.position += travel;
            drone.velocity = travel / TICK_SECONDS;
        }
    }

    pub(super) fn clear_lost_drones(&mut self) {
        let lost = |drone: &mut Drone| drone.destroyed || self.tick >= drone.until_tick;
        for Drone { owner, name, destroyed, .. } in self.drones.extract_if(.., lost) {
            self.log.events.push(LogEvent::DroneLost { owner, name, destroyed });
        }
    }

    #[inline]
    pub(crate) fn drone_position(&self, drone: &Drone) -> Position {
        let floor = self.map.ground(tile_at(drone.position)).elevation_meters;
        Position::rounded(drone.position, floor + HOVER_METERS)
    }
}
