//! `striker`: meets the ball, and kicks it along the way to the other team's goal.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, direction, first_blocked, heading, nearest};
use tickpit_protocol::{
    Action, KICK_ARMED_SECONDS, KICK_COOLDOWN_SECONDS, KICK_REACH_METERS, ZoneKind,
};

use super::Brain;
use crate::{
    SeededRng,
    orders::Orders,
    sense::Sense,
    skills::BallWatch,
    skills::{Fighter, Navigator, Patrol, Rest},
};

const BALL_RADIUS_METERS: f64 = 0.3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Striker {
    fighter: Fighter,
    patrol: Patrol,
    rest: Rest,
    #[serde(flatten)]
    watch: BallWatch,
    kick_ready_seconds: f64,
}

impl Brain for Striker {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        self.patrol.look(sense);
        let (here, navigator) = (sense.position(), Navigator::new(sense));
        // A siphon costs nothing and needs no aim, so it pays for the kicks.
        if let Some(enemy) = sense.nearest_target() {
            self.fighter.siphon(sense, enemy, orders);
        }
        let ball = self.watch.look(sense);
        if let Some((at, velocity)) = ball {
            self.watch.last_ball = Some(meeting_point(sense, at, velocity));
            orders.look_along(at + velocity * sense.interval_seconds.min(0.25) - here);
            self.try_kick(sense, &navigator, at, velocity, rng, orders);
        }
        if self.rest.take(sense, 0.06, 0.2, orders) {
            return;
        }
        let is_lost = |spot: &mut DVec2| {
            ball.is_none() && spot.distance(here) < 3.0 && sense.has_in_view(*spot)
        };
        self.watch.last_ball.take_if(is_lost);
        if !self.watch.last_ball.is_some_and(|spot| navigator.go_to(spot, orders)) {
            // One full-circle scan finds a ball sooner than turning does.
            let range = 15.0_f64.min(sense.me().resolved_max_sight_range_meters);
            self.patrol.scan_now_and_then(sense, range, orders);
            self.patrol.search(sense, rng, orders);
        }
    }
}

impl Striker {
    fn try_kick(
        &mut self,
        sense: &Sense<'_>,
        navigator: &Navigator<'_>,
        ball: DVec2,
        velocity: DVec2,
        rng: &mut SeededRng,
        orders: &mut Orders,
    ) {
        let (me, here) = (sense.me(), sense.position());
        let moments = (0..=5).map(|moment| f64::from(moment) * KICK_ARMED_SECONDS / 5.0);
        let mut places =
            moments.map(|seconds| (here + me.velocity.xy() * seconds, ball + velocity * seconds));
        let Some((foot, ball)) =
            places.find(|(foot, ball)| foot.distance(*ball) < KICK_REACH_METERS - 0.05)
        else {
            return;
        };
        let goals = sense.memory.zones_of(ZoneKind::Goal).filter(|goal| goal.team != me.team);
        let goal = nearest(ball, goals.map(|goal| goal.position.xy()), |&goal| goal);
        let Some(goal) = goal.filter(|_| sense.now_seconds >= self.kick_ready_seconds) else {
            return;
        };

        let mark = navigator.furthest_in_line(ball, goal, BALL_RADIUS_METERS).unwrap_or(goal);
        let others = sense.observation.visible_players.iter().map(|seen| seen.player.position.xy());
        let bodies: Vec<_> = others.chain([foot]).collect();
        let is_clear = |degrees: &f64| {
            let way = direction(*degrees);
            let is_hit = |body: &DVec2| {
                (0.0..4.0).contains(&(*body - ball).dot(way))
                    && (*body - ball).perp_dot(way).abs() < 0.75
            };
            !bodies.iter().any(is_hit)
        };
        let (straight, side) =
            (heading(mark - ball), if rng.random_bool(0.5) { 1.0 } else { -1.0 });
        let turns = [0.0, 20.0, -20.0, 40.0, -40.0, 60.0, -60.0, 80.0, -80.0];
        let Some(heading_degrees) =
            turns.into_iter().map(|turn| straight + side * turn).find(is_clear)
        else {
            return;
        };
        // A shot goes at full power. A pass goes no faster than the unit can follow.
        let is_shot = mark.distance(goal) < 1.0 && heading_degrees == straight;
        let power = if is_shot { 1.0 } else { rng.random_range(0.3..0.45) };
        orders.add(Action::Kick { heading_degrees, power: Some(power) });
        self.kick_ready_seconds = sense.now_seconds + KICK_COOLDOWN_SECONDS - 1e-6;
    }
}

/// The first point on the ball's course that the unit can reach in time, or the point where a wall
/// deflects the ball.
fn meeting_point(sense: &Sense<'_>, ball: DVec2, velocity: DVec2) -> DVec2 {
    let reach =
        |seconds: f64| KICK_REACH_METERS + 0.8 * sense.stats.max_speed_meters_per_second * seconds;
    let mut moments = (0..=15).map(|moment| 0.1 * f64::from(moment));
    let seconds = moments
        .find(|&seconds| (ball + velocity * seconds).distance(sense.position()) < reach(seconds))
        .unwrap_or(1.5);
    let stops = |tile| sense.map.ground(tile).is_some_and(|ground| ground.stops_body_at(0.0));
    let share =
        first_blocked(ball, ball + velocity * seconds, stops).map_or(1.0, |share| 0.8 * share);
    ball + velocity * seconds * share
}
