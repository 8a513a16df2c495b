//! Respawning a unit after it went down, and resetting units and props after a goal.

use tickpit_geometry::{reduce_degrees, tile_at};
use tickpit_protocol::{Tether, TetherEndReason, ticks};

use crate::{UnitId, World, body::BodyId, log::LogEvent, modes::RespawnRule, prop::PropId};

impl World {
    /// How a unit that is going down will come back, if it will. This uses up one of its respawns.
    pub(crate) fn take_respawn(&mut self, id: UnitId) -> Option<RespawnRule> {
        let Some(respawn) = self.arena.respawn else { return self.mode.respawn_rule(self) };
        if let Some(left) = &mut self.units[id].respawns_left {
            *left = left.checked_sub(1)?;
        }
        Some(RespawnRule { after_ticks: ticks(respawn.delay_seconds), leaves_corpse: true })
    }

    pub(crate) fn respawn_units(&mut self) {
        for id in 0..self.units.len() {
            if self.units[id].respawn_tick.take_if(|tick| *tick <= self.tick).is_none() {
                continue;
            }
            if let Some(corpse) = self.corpse_of(id) {
                self.remove_prop(corpse);
            }
            self.put_on_spawn(id);
            let unit = &mut self.units[id];
            let max_energy = unit.stats.max_energy;
            unit.energy.refill(unit.origin.spawn.energy.unwrap_or(max_energy).min(max_energy));
            (unit.down, unit.last_hit_tick) = (None, None);
            (unit.stun, unit.weapon) = Default::default();
            (unit.motor.heat, unit.torso.heat) = Default::default();
            unit.body.radius_meters = unit.stats.body_radius_meters;
            unit.body.mass_kg = unit.stats.mass_kg;
            self.physics.add(BodyId::Unit(id), &mut unit.body, 0.0);
            self.log.events.push(LogEvent::Respawned { unit: id });
        }
    }

    pub(crate) fn corpse_of(&self, unit: UnitId) -> Option<PropId> {
        self.props.iter().position(|prop| prop.is_corpse() && prop.id == self.units[unit].id)
    }

    /// Puts every unit that is up back on its spawn, at rest, with the energy that it has.
    pub(crate) fn return_units(&mut self) {
        let up: Vec<_> = (0..self.units.len()).filter(|&id| self.units[id].is_up()).collect();
        // All bodies are taken out of play first, so that no unit's spawn is blocked by a unit that
        // is about to be moved.
        let handles: Vec<_> = up.iter().map(|&id| self.units[id].body.handle.take()).collect();
        for (&id, handle) in up.iter().zip(handles) {
            self.put_on_spawn(id);
            self.units[id].body.handle = handle;
            self.end_tether(id, Tether::Tow, TetherEndReason::PlayRestarted);
        }
    }

    fn put_on_spawn(&mut self, id: UnitId) {
        let spawn = &self.units[id].origin.spawn;
        let place = self.room_near(spawn.position(), self.units[id].stats.body_radius_meters);
        let facing_degrees = reduce_degrees(spawn.facing_degrees.unwrap_or(0.0));
        let unit = &mut self.units[id];
        unit.body.put(place, self.map.ground(tile_at(place)).elevation_meters);
        unit.stand_still();
        (unit.motor.facing_degrees, unit.torso.facing_degrees) = (facing_degrees, facing_degrees);
    }

    /// Puts a prop back where it first stood, even if it has fallen.
    pub(crate) fn return_prop(&mut self, id: PropId) {
        self.cut_tethers_to(id);
        let prop = &mut self.props[id];
        let (place, bounce) = (prop.origin, prop.bounce());
        prop.body.put(place, self.map.ground(tile_at(place)).elevation_meters);
        (prop.handler, prop.away) = (None, None);
        if !prop.body.is_in_play() {
            self.physics.add(BodyId::Prop(id), &mut prop.body, bounce);
        }
    }
}
