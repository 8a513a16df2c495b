//! `drone`: launches a drone, or sends one of the unit's own somewhere else.

use tickpit_geometry::DVec2;
use tickpit_protocol::{DRONE_COST, Outcome, Place, ticks};

use super::attempt::{Attempt, Refusal, refuse};
use crate::{
    mechanics::Drone,
    view::{Aliases, drone_name},
};

const LIFETIME_SECONDS: f64 = 20.0;

impl Attempt<'_> {
    pub(super) fn drone(&mut self, target: Place, name: Option<&str>) -> Result<(), Refusal> {
        let target = self.clamp_to_map("target", &[target])[0];
        let (owner, most) = (self.actor, self.stats().max_drones);
        let mut own = self.world.drones.iter_mut().filter(|drone| drone.owner == owner);
        if let Some(name) = name {
            let Some(drone) = own.find(|drone| &*drone.name == name) else {
                return refuse(
                    Outcome::NoTarget,
                    "you have no drone with that id; omit it to launch one",
                );
            };
            drone.target = target;
            return Ok(());
        }
        if own.count() >= most as usize {
            let message =
                format!("a unit flies at most {most} drones; redirect one with `droneId`");
            return refuse(Outcome::LimitReached, message);
        }
        self.pay(DRONE_COST)?;

        let mut aliases = Aliases::default();
        let name = drone_name(aliases.give(owner, &mut self.unit().sight.drones_seen));
        self.remark(format!("launched {name}"));
        let world = &mut *self.world;
        world.launches += 1;
        world.drones.push(Drone {
            serial: world.launches,
            owner,
            name,
            position: world.units[owner].body.position,
            velocity: DVec2::ZERO,
            target,
            until_tick: world.tick + ticks(LIFETIME_SECONDS),
            destroyed: false,
            aliases,
            stopped_with: None,
        });
        Ok(())
    }
}
