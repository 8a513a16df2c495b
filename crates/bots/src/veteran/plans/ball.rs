//! Where a ball will roll, off walls too, and which kick sends it nearest to a goal.

use tickpit_geometry::{DVec2, direction, tile_at};
use tickpit_protocol::{KICK_METERS_PER_SECOND, KICK_REACH_METERS, Zone};

use crate::sense::Sense;

/// A kick that an enemy gets to first is as bad as being this much further from the goal.
const LOST_BALL_METERS: f64 = 12.0;

const RADIUS_METERS: f64 = 0.3;
const BOUNCE: f64 = 0.8;
const FRICTION: f64 = 1.0;

const STEP_SECONDS: f64 = 0.05;
const STEPS: usize = 60;
const HEADINGS: u32 = 90;

/// A player needs this long to see a kick and start after the ball.
const REACTION_SECONDS: f64 = 0.4;

/// The ball's positions over the next seconds, each with its time.
pub(super) fn roll<'a>(
    sense: &'a Sense<'_>,
    mut at: DVec2,
    mut velocity: DVec2,
) -> impl Iterator<Item = (f64, DVec2)> + 'a {
    let z = sense.map.ground(tile_at(at)).map_or(0.0, |ground| ground.elevation_meters);
    (0..STEPS).map(move |step| {
        let now = (step as f64 * STEP_SECONDS, at);
        for axis in DVec2::AXES {
            let way = axis * velocity.dot(axis);
            let nose = at + way * STEP_SECONDS + way.normalize_or_zero() * RADIUS_METERS;
            match sense.map.ground(tile_at(nose)).is_some_and(|ground| ground.stops_body_at(z)) {
                true => velocity -= (1.0 + BOUNCE) * way,
                false => at += way * STEP_SECONDS,
            }
        }
        velocity -= velocity.clamp_length_max(FRICTION * STEP_SECONDS);
        now
    })
}

/// The heading and the power of the best kick. `foot` is where the unit will be, and `enemies` has each
/// one's position and velocity.
pub(super) fn best_kick(
    sense: &Sense<'_>,
    ball: DVec2,
    foot: DVec2,
    enemies: &[(DVec2, DVec2)],
    target: &Zone,
    own: Option<&Zone>,
) -> (f64, f64) {
    let (top, body) =
        (sense.stats.max_speed_meters_per_second, sense.stats.body_radius_meters + RADIUS_METERS);
    let is_in = |zone: &Zone, at: DVec2, share: f64| {
        at.distance(zone.position.xy()) < share * zone.radius_meters
    };
    let value = |&(degrees, power): &(f64, f64)| {
        let mut last = ball;
        for (seconds, at) in
            roll(sense, ball, direction(degrees) * KICK_METERS_PER_SECOND * power).skip(1)
        {
            let run = 0.7 * top * (seconds - REACTION_SECONDS).max(0.0);
            let is_cut_off = |&(enemy, velocity): &(DVec2, DVec2)| {
                at.distance(enemy + velocity * seconds.min(REACTION_SECONDS)) < 1.3 * body + run
            };
            let own_body = foot + sense.me().velocity.xy() * seconds.min(0.2);
            let goal_meters = at.distance(target.position.xy());
            if is_in(target, at, 0.8) {
                return 100.0 - seconds;
            } else if own.is_some_and(|own| is_in(own, at, 1.3)) {
                return -1000.0;
            } else if seconds < 0.3 && at.distance(own_body) < body.min(ball.distance(foot))
                || enemies.iter().any(is_cut_off)
            {
                return -goal_meters - LOST_BALL_METERS;
            } else if seconds > 0.75 && at.distance(foot) < KICK_REACH_METERS + 0.8 * top * seconds
            {
                // The unit is first to the ball again.
                return -goal_meters;
            }
            last = at;
        }
        -last.distance(target.position.xy()) - 6.0
    };
    let kicks = (0..HEADINGS).map(|index| 360.0 * f64::from(index) / f64::from(HEADINGS));
    let kicks = kicks.flat_map(|degrees| [(degrees, 1.0), (degrees, 0.45)]);
    let best = kicks.map(|kick| (value(&kick), kick)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or((0.0, 1.0), |(_, kick)| kick)
}
