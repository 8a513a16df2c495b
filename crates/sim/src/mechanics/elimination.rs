//! Going down: who gets the credit, and what is left behind.

use tickpit_protocol::{DownReason, ObjectKind, Tether, ticks};

use crate::{UnitId, World, log::LogEvent, prop::Prop, unit::Down};

/// An enemy whose damage landed this recently gets the credit, whatever ends the unit.
const CREDIT_SECONDS: f64 = 5.0;

impl World {
    pub(crate) fn eliminate_exhausted(&mut self) {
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

        let respawn_rule =
            (reason != DownReason::Withdrew).then(|| self.take_respawn(id)).flatten();
        let vanishes =
            matches!(reason, DownReason::Fell | DownReason::OutOfBounds | DownReason::Withdrew);
        if vanishes || respawn_rule.is_some_and(|respawn_rule| !respawn_rule.leaves_corpse) {
            self.physics.remove(&mut self.units[id].body);
        } else {
            self.leave_corpse(id);
        }

        let unit = &mut self.units[id];
        unit.down = Some(Down { reason, tick: self.tick });
        unit.respawn_tick = respawn_rule.map(|respawn_rule| self.tick + respawn_rule.after_ticks);
        unit.stand_still();
        unit.shield = Default::default();
        unit.scan = None;
        unit.recovering = false;
        self.log.closed_eyes.push((id, unit.sight.close()));

        let attack = unit.last_attack.take();
        let recent = attack.filter(|(tick, _)| self.tick - tick <= ticks(CREDIT_SECONDS));
        let attackers = recent.map_or_else(Vec::new, |(_, attackers)| attackers);
        for &attacker in &attackers {
            self.units[attacker].record.eliminations += 1;
        }
        self.log.events.push(LogEvent::WentDown {
            unit: id,
            reason,
            position: self.units[id].body.position,
            attackers,
        });
    }

    /// The corpse takes over the body. The unit's own view stays where it fell, since following the
    /// corpse would see through fog.
    fn leave_corpse(&mut self, id: UnitId) {
        let earlier = self.corpse_of(id);
        let unit = &mut self.units[id];
        let corpse =
            Prop::new(unit.id.clone(), ObjectKind::Corpse, unit.team.clone(), unit.body.clone());
        unit.body.handle = None;
        match earlier {
            Some(prop) => self.props[prop] = corpse,
            None => self.props.push(corpse),
        }
    }
}
