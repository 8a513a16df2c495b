//! `move`: sets the motor's course. It turns the legs and never the torso.

use tickpit_geometry::{direction, reduce_degrees};
use tickpit_protocol::{ActionType, ActuatorStatus, Outcome, Place, ticks};

use super::attempt::{Attempt, Refusal};
use crate::{
    World,
    mechanics::{Course, Drive, Route},
};

const DEFAULT_SECONDS: f64 = 1.0;
const MAX_SECONDS: f64 = 30.0;

impl Attempt<'_> {
    pub(super) fn drive(
        &mut self,
        heading_degrees: Option<f64>,
        waypoints: Option<&[Place]>,
        speed: Option<f64>,
        seconds: Option<f64>,
    ) -> Result<(), Refusal> {
        let top_speed = self.stats().max_speed_meters_per_second;
        let speed = self.clamp("speedMetersPerSecond", speed.unwrap_or(top_speed), top_speed);
        let speed = speed * self.effectiveness;
        let default_seconds = if waypoints.is_some() { MAX_SECONDS } else { DEFAULT_SECONDS };
        let seconds =
            self.clamp("durationSeconds", seconds.unwrap_or(default_seconds), MAX_SECONDS);
        if speed > 0.0 {
            self.require_power(self.stats().motor_energy_cost)?;
        }

        let course = match waypoints {
            Some(waypoints) => {
                let waypoints = self.clamp_to_map("waypoints", waypoints);
                let (map, unit) = (&self.world.map, &self.world.units[self.actor]);
                // Slowing for ground that the unit has not seen would reveal that ground.
                let is_known = |tile| map.index(tile).is_some_and(|index| unit.sight.knows(index));
                let grip_at =
                    |tile| if is_known(tile) { map.ground(tile).terrain.grip() } else { 1.0 };
                Some(Course::Route(Route::new(unit.body.position, &waypoints, grip_at)))
            }
            None => heading_degrees.map(|degrees| {
                self.unit().motor.facing_degrees = reduce_degrees(degrees);
                Course::Heading(direction(degrees))
            }),
        };
        let until_tick = self.world.tick + ticks(seconds);
        let motor = &mut self.unit().motor;
        motor.met = None;
        motor.drive = course.filter(|_| speed > 0.0).map(|course| Drive {
            course,
            speed,
            until_tick,
            blocked_ticks: 0,
        });
        Ok(())
    }
}

impl World {
    /// Completes the results of this step's moves, now that its ticks have run.
    pub(crate) fn report_moves(&mut self) {
        for answer in &mut self.log.reports {
            let unit = &self.units[answer.unit];
            let moves =
                answer.results.iter_mut().filter(|result| result.action_type == ActionType::Move);
            for result in moves {
                let mut feedback = unit.motor.feedback(unit.body.velocity);
                if !result.success {
                    feedback.status = ActuatorStatus::Disabled;
                } else if unit.motor.met.is_some() {
                    (result.success, result.outcome) = (false, Outcome::Blocked);
                    feedback.status = ActuatorStatus::Blocked;
                    (feedback.blocked, feedback.blocked_by) = (true, unit.motor.met);
                }
                result.actuator_feedback = Some(feedback);
            }
        }
    }
}
