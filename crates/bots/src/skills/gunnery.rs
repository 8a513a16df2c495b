//! Leading a target, and judging whether a shot is worth its energy.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, first_blocked, heading, tile_at, turn_between};
use tickpit_protocol::{Action, MIN_SHOT_ENERGY, Player, TICK_SECONDS};

use crate::{orders::Orders, sense::Sense};

/// This much energy is never spent on shots, so that the motor keeps working.
const KEPT_ENERGY: f64 = 3.0;

/// Aims at a target and remembers how it moves.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Gunner {
    /// The last target, its velocity then, and when that was.
    track: Option<(Arc<str>, DVec2, f64)>,
    /// How sharply the target has been changing its velocity, in m/s².
    swerve: f64,
}

struct FiringSolution {
    muzzle: DVec2,
    impact: DVec2,
    seconds: f64,
}

impl Gunner {
    /// Aims ahead of the target, and fires if that should cost the target more than the shooter.
    /// Returns false if something is in the line of fire.
    pub fn engage(
        &mut self,
        sense: &Sense<'_>,
        target: &Player,
        may_fire: bool,
        orders: &mut Orders,
    ) -> bool {
        self.follow(sense, target);
        let solution = lead(sense, target);
        orders.look_along(solution.impact - solution.muzzle);
        if !has_line_of_fire(sense, target, &solution) {
            return false;
        }
        // How far the target could stray from the predicted point before the shot gets there.
        let stray = 0.5 * self.swerve * solution.seconds * solution.seconds;
        let hit_chance = (target.body_radius_meters / stray.max(1e-6)).min(1.0);
        let shield = if target.shielded { sense.stats.defend_factor.max(1.0) } else { 1.0 };
        // At long range the bot waits to see what its last shot does, which may be enough or may
        // miss.
        let is_waiting = solution.seconds > sense.interval_seconds * 1.5
            && sense.observation.visible_projectiles.iter().any(|shot| shot.own);
        if may_fire && !is_waiting && hit_chance * sense.stats.project_damage_factor / shield > 1.2
        {
            let energy_amount = affordable(sense, hit_chance);
            if energy_amount >= MIN_SHOT_ENERGY && !sense.me().overheated {
                orders.add(Action::Project { energy_amount });
            }
        }
        true
    }

    fn follow(&mut self, sense: &Sense<'_>, target: &Player) {
        let (velocity, most) = (target.velocity.xy(), sense.stats.max_acceleration);
        self.swerve = match &self.track {
            Some((id, earlier, then))
                if *id == target.id && sense.now_seconds - then < 2.5 * sense.interval_seconds =>
            {
                let latest = earlier.distance(velocity)
                    / (sense.now_seconds - then).clamp(TICK_SECONDS, 0.5);
                // A unit on the move must stop or turn some time, however steady it looks.
                let least = if velocity == DVec2::ZERO { 0.05 } else { 0.3 } * most;
                (0.5 * (self.swerve + latest)).max(least)
            }
            _ => 0.6 * most,
        };
        self.track = Some((target.id.clone(), velocity, sense.now_seconds));
    }
}

/// Where shot and target meet, given that the torso must turn first.
fn lead(sense: &Sense<'_>, target: &Player) -> FiringSolution {
    let (me, stats) = (sense.me(), sense.stats);
    let mut solution =
        FiringSolution { muzzle: sense.position(), impact: target.position.xy(), seconds: 0.0 };
    for _ in 0..4 {
        let way = solution.impact - solution.muzzle;
        let turning = turn_between(me.torso_facing_degrees, heading(way)).abs()
            / stats.max_aim_degrees_per_second;
        let seconds = turning + way.length() / stats.projectile_speed_meters_per_second;
        let muzzle = sense.position() + me.velocity.xy() * turning;
        solution = FiringSolution {
            muzzle,
            impact: target.position.xy() + target.velocity.xy() * seconds,
            seconds,
        };
    }
    solution
}

fn has_line_of_fire(
    sense: &Sense<'_>,
    target: &Player,
    &FiringSolution { muzzle, impact, .. }: &FiringSolution,
) -> bool {
    let z = sense.me().position.z;
    let stops = |tile| sense.map.ground(tile).is_some_and(|ground| ground.stops_shot_from(z));
    !stops(tile_at(target.position.xy()))
        && first_blocked(muzzle, impact, stops).is_none()
        && passes_bodies(sense, muzzle, impact)
}

/// Whether a shot has the range, and would meet no corpse, object or teammate on its way.
pub(crate) fn passes_bodies(sense: &Sense<'_>, muzzle: DVec2, impact: DVec2) -> bool {
    let (seen, way) = (sense.observation, impact - muzzle);
    let in_the_way = |(at, radius): (DVec2, f64)| {
        let along = (at - muzzle).dot(way) / way.length_squared().max(1e-9);
        (0.0..1.0).contains(&along) && (muzzle + way * along).distance(at) < radius + 0.05
    };
    let corpses = seen.visible_corpses.iter().map(|it| (it.position.xy(), it.body_radius_meters));
    let objects = seen.visible_objects.iter().map(|it| (it.position.xy(), it.radius_meters));
    let mates =
        seen.teammates.iter().map(|it| (it.position.xy(), sense.stats.body_radius_meters + 0.2));
    way.length() < sense.stats.projectile_range_meters
        && !corpses.chain(objects).chain(mates).any(in_the_way)
}

/// The `energyAmount` to ask for: more when a hit is likelier, and never enough to overheat or run
/// dry.
fn affordable(sense: &Sense<'_>, hit_chance: f64) -> f64 {
    let (me, stats) = (sense.me(), sense.stats);
    let heat_room = match stats.project_overheat_threshold {
        0.0 => f64::MAX,
        threshold => threshold - me.project_heat - 0.5,
    };
    let spare = (me.energy_reserve - KEPT_ENERGY) * 0.6;
    let wanted = (stats.project_max_energy * hit_chance * hit_chance).min(heat_room).min(spare);
    let stun = if me.stun_executes_remaining > 0 { 2.0 } else { 1.0 };
    (wanted * stun).min(stats.project_max_energy)
}
