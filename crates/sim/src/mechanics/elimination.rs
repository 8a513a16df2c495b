//! Going down: who gets the credit, and what is left behind.

use tickpit_protocol::{
    DownReason, ObjectKind, Tether,
    space::{DVec2, ticks},
};

use super::{Motor, Torso};
use crate::{UnitId, World, log::Happening, prop::Prop, unit::Down};

/// An enemy whose damage landed this recently gets the credit, whatever ends the unit.
const CREDIT_SECONDS: f64 = 5.0;

impl World {
    pub(crate) fn retire_the_spent(&mut self) {
        for id in 0..self.units.len() {
            let unit = &self.units[id];
            if let Some(reason) = unit.energy.spent_by().filter(|_| unit.is_up()) {
                self.put_down(id, reason);
            }
        }
    }

    pub(crate) fn put_down(&mut self, id: UnitId, reason: DownReason) {
        self.drop_tether(id, Tether::Tow);
        self.drop_tether(id, Tether::Hack);
        self.drones.retain(|drone| drone.owner != id);

        let unit = &mut self.units[id];
        unit.down = Some(Down { reason, tick: self.tick });
        if matches!(reason, DownReason::Fell | DownReason::OutOfBounds | DownReason::Withdrew) {
            self.physics.remove(&mut unit.body);
        } else {
            self.props.push(Prop {
                id: unit.id.clone(),
                kind: ObjectKind::Corpse,
                team: unit.team.clone(),
                body: unit.body.clone(),
                energy: 0.0,
                towed_by: None,
            });
            unit.body.handle = None;
        }
        // The unit's own view stays where it fell. Following its corpse would see through fog.
        unit.body.velocity = DVec2::ZERO;
        unit.motor = Motor { heat: unit.motor.heat, ..Motor::facing(unit.motor.facing_degrees) };
        let torso = std::mem::take(&mut unit.torso);
        unit.torso = Torso::facing(torso.facing_degrees);
        unit.torso.heat = torso.heat;
        unit.weapon.held_damage = None;
        unit.shield = Default::default();
        unit.contacts.clear();
        unit.scan = None;
        unit.recovering = false;
        unit.sight.close();

        let attack = unit.last_attack.take();
        let recent = attack.filter(|(tick, _)| self.tick - tick <= ticks(CREDIT_SECONDS));
        for attacker in recent.into_iter().flat_map(|(_, attackers)| attackers) {
            self.units[attacker].record.eliminations += 1;
        }
        self.log.happenings.push(Happening::WentDown { unit: id });
    }
}
