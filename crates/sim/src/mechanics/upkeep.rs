//! What each tick takes from a unit and gives to it: drains, wells, recovery, cooling, expiry.

use tickpit_geometry::tile_at;
use tickpit_protocol::{DownReason, Drain, Obstacle, TICK_SECONDS, Terrain, ticks};

use super::{Shield, heat::HeatSettings, ring::is_outside};
use crate::{World, unit::Unit};

// These are in energy per second.
const RIFT_DRAIN: f64 = 5.0;
const HAZARD_DRAIN: f64 = 4.0;
const WELL_GAIN: f64 = 3.0;

const RECOVERY_DELAY_SECONDS: f64 = 3.0;

/// A unit slower than this has stopped. A nudge from another body does not interrupt its recovery.
const AT_REST_METERS_PER_SECOND: f64 = 0.5;

impl World {
    pub(crate) fn drain_and_cool(&mut self) {
        let ring = self.ring();
        for unit in self.units.iter_mut().filter(|unit| unit.is_up()) {
            let stats = &*unit.stats;
            let (motor, aim) = (HeatSettings::of_motor(stats), HeatSettings::of_aim(stats));
            let burn = motor.tick(&mut unit.motor.heat) + aim.tick(&mut unit.torso.heat);
            unit.energy.drain(burn, Drain::Heat, DownReason::Heat);
            unit.weapon.cool(stats);

            if unit.contacts.iter().any(|contact| contact.kind == Obstacle::RiftWall) {
                unit.energy.drain(RIFT_DRAIN * TICK_SECONDS, Drain::RiftWall, DownReason::RiftWall);
            }
            let outside = ring.filter(|ring| is_outside(ring, unit.body.position));
            if let Some(ring) = outside {
                unit.energy.drain(
                    ring.drain_per_second * TICK_SECONDS,
                    Drain::Ring,
                    DownReason::Ring,
                );
            }
            match self.map.ground(tile_at(unit.body.position)).terrain {
                _ if !unit.body.is_grounded() => {}
                Terrain::Hazard => unit.energy.drain(
                    HAZARD_DRAIN * TICK_SECONDS,
                    Drain::Hazard,
                    DownReason::Hazard,
                ),
                Terrain::EnergyWell if outside.is_none() => {
                    _ = unit.energy.gain(WELL_GAIN * TICK_SECONDS, stats.max_energy)
                }
                _ => {}
            }

            if unit.recovering && outside.is_none() && can_recover(unit, self.tick) {
                unit.energy.gain(stats.recover_rate * TICK_SECONDS, stats.max_energy);
            }
            unit.recovering &= unit.energy.reserve() < stats.max_energy - 1e-9;
            if self.tick >= unit.shield.until_tick {
                unit.shield = Shield::default();
            }
            unit.scan.take_if(|scan| self.tick > scan.until_tick);
        }
    }
}

fn can_recover(unit: &Unit, tick: u64) -> bool {
    let calm = unit.last_hit_tick.is_none_or(|hit| tick - hit > ticks(RECOVERY_DELAY_SECONDS));
    calm && !unit.shield.is_up() && unit.body.velocity.length() < AT_REST_METERS_PER_SECOND
}
