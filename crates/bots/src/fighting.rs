//! A fight with an enemy in sight: shoot, siphon, and keep moving across its line of fire.

use rand::RngExt;
use tickpit_protocol::{Action, ActionType, Player, space::DVec2};

use crate::{Dice, gunnery::Gunner, navigation::Navigator, orders::Orders, sense::Sense};

const SIPHON_AMOUNT: f64 = 10.0;
const SIPHON_COOLDOWN_SECONDS: f64 = 1.0;

/// Nearer than this, a shot arrives before its target can step aside.
const DUELLING_SECONDS: f64 = 0.3;

const SIDESTEP_METERS: f64 = 2.0;

#[derive(Default)]
pub(crate) struct Fighter {
    gunner: Gunner,
    siphon_ready_seconds: f64,
    clockwise: bool,
}

impl Fighter {
    /// Attacks from where the unit is. Gives false if it has no line of fire.
    pub fn attack(&mut self, sense: &Sense<'_>, enemy: &Player, orders: &mut Orders) -> bool {
        let in_reach =
            sense.position().distance(enemy.position.xy()) <= sense.stats.siphon_range_meters;
        if in_reach && sense.now_seconds >= self.siphon_ready_seconds {
            orders
                .add(Action::Siphon { target_id: enemy.id.clone(), energy_amount: SIPHON_AMOUNT });
            self.siphon_ready_seconds = sense.now_seconds + SIPHON_COOLDOWN_SECONDS - 1e-6;
        }
        self.gunner.engage(sense, enemy, orders)
    }

    /// Attacks, and closes in on a course that is hard to lead. Gives false if it can do neither.
    pub fn fight(
        &mut self,
        sense: &Sense<'_>,
        enemy: &Player,
        dice: &mut Dice,
        orders: &mut Orders,
    ) -> bool {
        let has_line = self.attack(sense, enemy, orders);
        let navigator = Navigator::new(sense);
        let way = enemy.position.xy() - sense.position();
        let duelling_meters = DUELLING_SECONDS * sense.stats.projectile_speed_meters_per_second;
        let is_fleeing = enemy.velocity.xy().dot(way.normalize_or_zero()) > 1.0;
        if has_line && way.length() < 2.5 * duelling_meters && !is_fleeing {
            self.weave(sense, &navigator, way, dice, orders);
        }
        orders.has(ActionType::Move) || navigator.go_to(enemy.position.xy(), orders) || has_line
    }

    fn weave(
        &mut self,
        sense: &Sense<'_>,
        navigator: &Navigator<'_>,
        way: DVec2,
        dice: &mut Dice,
        orders: &mut Orders,
    ) {
        self.clockwise ^= dice.random_bool(0.3);
        // A siphon is free, so it always pays to be just within its range.
        let closing =
            ((way.length() - 0.75 * sense.stats.siphon_range_meters) / 2.0).clamp(-0.5, 1.0);
        let (here, toward) = (sense.position(), way.normalize_or(DVec2::X));
        for _ in 0..2 {
            let across = if self.clockwise { toward.perp() } else { -toward.perp() };
            let spot = here + (toward * closing + across).normalize() * SIDESTEP_METERS;
            if navigator.has_room(spot) && navigator.is_clear(here, spot) {
                return orders.drive_through(&[spot], navigator.safe_speed());
            }
            self.clockwise = !self.clockwise;
        }
    }
}
