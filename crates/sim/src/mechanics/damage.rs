//! Damage. All simultaneous hits are applied together, so seat order gives no advantage.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{DownReason, Tether, TetherEndReason};

use crate::{UnitId, World, log::LogEvent};

/// A shot stuns for one execute per this much damage that gets past the shield.
const DAMAGE_PER_STUN: f64 = 5.0;

const TOW_BREAKING_DAMAGE: f64 = 10.0;
const SIPHON_YIELD: f64 = 0.5;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Shield {
    /// How much more damage the shield can absorb.
    pub energy: f64,
    pub until_tick: u64,
}

impl Shield {
    pub fn is_up(self) -> bool {
        self.energy > 0.0
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PendingDamage {
    pub victim: UnitId,
    pub attacker: UnitId,
    pub amount: f64,
    pub kind: DamageKind,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum DamageKind {
    Shot { from_degrees: f64 },
    Siphon,
}

/// One hit's part in what its victim's shield and reserve lost.
struct DamageShare {
    hit: PendingDamage,
    absorbed: f64,
    lost: f64,
}

impl World {
    pub(crate) fn can_harm(&self, attacker: UnitId, victim: UnitId) -> bool {
        let allies = self.units[attacker].is_ally_of(&self.units[victim]);
        attacker != victim && (!allies || self.arena.friendly_fire)
    }

    pub(crate) fn apply_damage(&mut self) {
        let mut pending_damage = std::mem::take(&mut self.pending_damage);
        pending_damage.sort_by(|a, b| a.victim.cmp(&b.victim).then(a.amount.total_cmp(&b.amount)));
        let mut losses = Vec::new();
        for volley in pending_damage.chunk_by(|a, b| a.victim == b.victim) {
            let victim = &mut self.units[volley[0].victim];
            let total: f64 = volley.iter().map(|hit| hit.amount).sum();
            let absorbed = victim.shield.energy.min(total);
            victim.shield.energy -= absorbed;
            let cause = match volley[0].kind {
                DamageKind::Shot { .. } => DownReason::Shot,
                DamageKind::Siphon => DownReason::Siphoned,
            };
            let lost = victim.energy.take_damage(total - absorbed, cause);
            losses.extend(volley.iter().map(|&hit| {
                let share = if total > 0.0 { hit.amount / total } else { 0.0 };
                DamageShare { hit, absorbed: absorbed * share, lost: lost * share }
            }));
        }
        // Side effects come after all damage, so that a siphon's gain cannot save a unit that was
        // emptied at the same time.
        for loss in losses {
            self.apply_side_effects(&loss);
        }
    }

    fn apply_side_effects(&mut self, &DamageShare { hit, absorbed, lost }: &DamageShare) {
        let PendingDamage { victim, attacker, amount, kind } = hit;
        let tick = self.tick;
        self.units[victim].last_hit_tick = Some(tick);
        if amount > 0.0 && !self.units[attacker].is_ally_of(&self.units[victim]) {
            self.units[attacker].record.damage_dealt += lost;
            match &mut self.units[victim].last_attack {
                Some((when, attackers)) if *when == tick => {
                    attackers.retain(|&other| other != attacker);
                    attackers.push(attacker);
                }
                earlier => *earlier = Some((tick, vec![attacker])),
            }
        }
        let event = match kind {
            DamageKind::Shot { from_degrees } => {
                let executes = ((amount - absorbed) / DAMAGE_PER_STUN - 1e-9).ceil() as u32;
                self.units[victim].stun.raise_partial(executes.max(1));
                let position = self.units[victim].body.position;
                LogEvent::Shot {
                    victim,
                    attacker,
                    position,
                    tick,
                    damage: amount,
                    absorbed,
                    from_degrees,
                }
            }
            DamageKind::Siphon => {
                let max_energy = self.units[attacker].stats.max_energy;
                let gained = self.units[attacker].energy.gain(lost * SIPHON_YIELD, max_energy);
                LogEvent::Siphoned { victim, attacker, amount, absorbed, gained }
            }
        };
        self.log.events.push(event);
        if amount >= TOW_BREAKING_DAMAGE {
            self.end_tether(victim, Tether::Tow, TetherEndReason::Hit);
        }
    }
}
