//! Tows and hacks while they last: what they cost, and all the ways they end.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{ActionType, TICK_SECONDS, Tether, TetherEndReason};

use crate::{UnitId, World, log::LogEvent, physics::RopeHandle, prop::PropId};

/// A rope starts as long as the distance to its load, and is wound in at this rate, not with a
/// jerk.
const WINCH_METERS_PER_SECOND: f64 = 2.0;

const HACK_COST_PER_SECOND: f64 = 0.5;

/// A hack lasts up to this many times the range at which it can begin.
const HACK_SLACK: f64 = 1.5;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Tow {
    pub prop: PropId,
    pub length_meters: f64,
    pub rope: RopeHandle,
}

impl World {
    pub(crate) fn begin_tow(&mut self, unit: UnitId, prop: PropId) {
        let (body, load) = (&self.units[unit].body, &self.props[prop].body);
        let length_meters = body.position.distance(load.position).max(self.rope_length(unit, prop));
        if let Some(rope) = self.physics.tie(body, load, length_meters) {
            self.units[unit].tow = Some(Tow { prop, length_meters, rope });
            self.props[prop].towed_by = Some(unit);
            self.props[prop].handler = Some(unit);
        }
    }

    /// A rope is never so short that it would pull the two bodies into each other.
    fn rope_length(&self, unit: UnitId, prop: PropId) -> f64 {
        let touching = self.units[unit].body.radius_meters + self.props[prop].body.radius_meters;
        self.arena.tow_params.rope_length_meters.max(touching + 0.05)
    }

    /// Ends the tether if the unit has it, and returns the prop that it held.
    pub(crate) fn drop_tether(&mut self, unit: UnitId, tether: Tether) -> Option<PropId> {
        match tether {
            Tether::Hack => self.units[unit].hack.take(),
            Tether::Tow => {
                let tow = self.units[unit].tow.take()?;
                self.physics.untie(tow.rope);
                self.props[tow.prop].towed_by = None;
                Some(tow.prop)
            }
        }
    }

    /// As `drop_tether`, and tells the player why.
    pub(crate) fn end_tether(&mut self, unit: UnitId, tether: Tether, reason: TetherEndReason) {
        if let Some(prop) = self.drop_tether(unit, tether) {
            self.log.events.push(LogEvent::TetherEnded { unit, tether, prop, reason });
        }
    }

    pub(crate) fn cut_tethers_to(&mut self, prop: PropId) {
        if let Some(unit) = self.props[prop].towed_by {
            self.end_tether(unit, Tether::Tow, TetherEndReason::TargetGone);
        }
        for unit in 0..self.units.len() {
            if self.units[unit].hack == Some(prop) {
                self.end_tether(unit, Tether::Hack, TetherEndReason::TargetGone);
            }
        }
    }

    pub(crate) fn hold_tethers(&mut self) {
        for unit in 0..self.units.len() {
            if let Err(reason) = self.hold_tow(unit) {
                self.end_tether(unit, Tether::Tow, reason);
            }
            if let Err(reason) = self.hold_hack(unit) {
                self.end_tether(unit, Tether::Hack, reason);
            }
        }
    }

    fn hold_tow(&mut self, unit: UnitId) -> Result<(), TetherEndReason> {
        let Some(Tow { prop, length_meters, rope }) = self.units[unit].tow else { return Ok(()) };
        if !self.units[unit].body.is_grounded() {
            return Err(TetherEndReason::Fell);
        }
        if !self.props[prop].body.is_grounded() {
            return Err(TetherEndReason::TargetFell);
        }
        self.keep_running(unit, ActionType::Tow, self.arena.tow_params.energy_cost_per_second)?;
        let take_damage = (length_meters - WINCH_METERS_PER_SECOND * TICK_SECONDS)
            .max(self.rope_length(unit, prop));
        if take_damage != length_meters {
            self.physics.set_rope_length(rope, take_damage);
            self.units[unit].tow = Some(Tow { prop, length_meters: take_damage, rope });
        }
        Ok(())
    }

    fn hold_hack(&mut self, unit: UnitId) -> Result<(), TetherEndReason> {
        let Some(prop) = self.units[unit].hack else { return Ok(()) };
        let distance = self.units[unit].body.position.distance(self.props[prop].body.position);
        if distance >= HACK_SLACK * self.units[unit].stats.hack_range_meters {
            return Err(TetherEndReason::OutOfRange);
        }
        self.keep_running(unit, ActionType::Hack, HACK_COST_PER_SECOND)
    }

    fn keep_running(
        &mut self,
        unit: UnitId,
        action: ActionType,
        cost_per_second: f64,
    ) -> Result<(), TetherEndReason> {
        let energy = &mut self.units[unit].energy;
        if !energy.can_run(cost_per_second) {
            return Err(TetherEndReason::InsufficientEnergy);
        }
        energy.draw(action, cost_per_second * TICK_SECONDS);
        Ok(())
    }
}
