//! `football`: meet the ball sooner than the enemy can, and kick it toward the other goal.

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::{
    Action, KICK_ARMED_SECONDS, KICK_COOLDOWN_SECONDS, KICK_REACH_METERS, ZoneKind,
};

use super::{
    Goal, Situation, Task,
    ball::{best_kick, roll},
    nearest,
};
use crate::skills::BallWatch;

/// The unit comes at the ball from this far toward its own goal.
const GOAL_SIDE_METERS: f64 = 1.1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Football {
    kick_ready_seconds: f64,
    #[serde(flatten)]
    watch: BallWatch,
}

impl Football {
    pub fn plan(&mut self, now: &mut Situation<'_>) -> Option<Task> {
        let (sense, here) = (now.sense, now.sense.position());
        let ball = self.watch.look(sense);
        if let Some((at, velocity)) = ball {
            let reach = |seconds: f64| {
                0.5 * KICK_REACH_METERS + 0.8 * sense.stats.max_speed_meters_per_second * seconds
            };
            let meeting =
                roll(sense, at, velocity).find(|&(seconds, at)| at.distance(here) < reach(seconds));
            self.watch.last_ball =
                meeting.or_else(|| roll(sense, at, velocity).last()).map(|(_, at)| at);
            self.kick(now, at, velocity);
        }
        self.watch
            .last_ball
            .take_if(|at| ball.is_none() && at.distance(here) < 3.0 && sense.has_in_view(*at));
        let spot = self.watch.last_ball?;
        let own_goals =
            sense.memory.zones_of(ZoneKind::Goal).filter(|it| it.team == sense.me().team);
        let home =
            nearest(spot, own_goals, |it| it.position.xy()).map_or(spot, |it| it.position.xy());
        // The nearest player goes for the ball, from the side of its own goal. The others stay back.
        let at = match now.rank_toward(spot) {
            0 => spot + (home - spot).normalize_or_zero() * GOAL_SIDE_METERS,
            _ => home.lerp(spot, 0.4),
        };
        let is_in_view = ball.is_some_and(|(at, _)| {
            now.contacts.nearest(sense, 0.0).is_some_and(|enemy| {
                (enemy.position - here).normalize_or_zero().dot((at - here).normalize_or_zero())
                    > 0.3
            })
        });
        Some(Task {
            interest: Some(ball.map_or(spot, |(at, velocity)| at + 0.25 * velocity)),
            needs_eyes: !is_in_view,
            is_bold: true,
            // Its energy is better spent on running and kicking than on shots.
            kept_charge: 1.0,
            rest: (0.04, 0.12),
            ..Task::to(Goal { haste: 2.0, ..Goal::through(at, 0.1) })
        })
    }

    fn kick(&mut self, now: &mut Situation<'_>, ball: DVec2, velocity: DVec2) -> Option<()> {
        let (sense, me) = (now.sense, now.sense.me());
        let foot = |seconds: f64| sense.position() + me.velocity.xy() * seconds;
        let mut armed =
            roll(sense, ball, velocity).take_while(|&(seconds, _)| seconds <= KICK_ARMED_SECONDS);
        let (seconds, ball) =
            armed.find(|&(seconds, at)| at.distance(foot(seconds)) < KICK_REACH_METERS - 0.05)?;
        let goal = |is_own: bool| {
            let goals =
                sense.memory.zones_of(ZoneKind::Goal).filter(|it| (it.team == me.team) == is_own);
            nearest(ball, goals, |it| it.position.xy())
        };
        let target = goal(false).filter(|_| sense.now_seconds >= self.kick_ready_seconds)?;
        let enemies = now.contacts.placed().filter(|it| sense.now_seconds - it.seconds < 1.5);
        let enemies: Vec<_> =
            enemies.map(|it| (it.position_at(sense.now_seconds + seconds), it.velocity)).collect();
        let (heading_degrees, power) =
            best_kick(sense, ball, foot(seconds), &enemies, target, goal(true));
        now.orders.add(Action::Kick { heading_degrees, power: Some(power) });
        self.kick_ready_seconds = sense.now_seconds + KICK_COOLDOWN_SECONDS - 1e-6;
        Some(())
    }
}
