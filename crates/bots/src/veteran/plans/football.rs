//! `football`: meet the ball sooner than the enemy can, and kick it toward the other goal.

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::{Action, ObjectKind, ZoneKind};

use super::{
    Goal, Situation, Task,
    ball::{KICK_REACH_METERS, best_kick, roll},
    nearest,
};

/// The unit comes at the ball from this far toward its own goal.
const GOAL_SIDE_METERS: f64 = 1.1;

const ARMED_SECONDS: f64 = 0.25;
const COOLDOWN_SECONDS: f64 = 0.75;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Football {
    kick_ready_seconds: f64,
    /// Where the ball was last seen to be heading.
    last_ball: Option<DVec2>,
    /// Where the unit first saw the ball, which is where it returns after a goal.
    kick_off: Option<DVec2>,
    goals_seen: f64,
}

impl Football {
    pub fn plan(&mut self, now: &mut Situation<'_>) -> Option<Task> {
        let (sense, here) = (now.sense, now.sense.position());
        let goals = sense.params().side_scores.values().sum();
        if std::mem::replace(&mut self.goals_seen, goals) != goals {
            self.last_ball = self.kick_off;
        }
        let balls =
            sense.observation.visible_objects.iter().filter(|it| it.kind == ObjectKind::Ball);
        let ball = nearest(here, balls, |it| it.position.xy());
        if let Some(ball) = ball {
            let (at, velocity) = (ball.position.xy(), ball.velocity.xy());
            self.kick_off.get_or_insert(at);
            let reach = |seconds: f64| {
                0.5 * KICK_REACH_METERS + 0.8 * sense.stats.max_speed_meters_per_second * seconds
            };
            let meeting =
                roll(sense, at, velocity).find(|&(seconds, at)| at.distance(here) < reach(seconds));
            self.last_ball = meeting.or_else(|| roll(sense, at, velocity).last()).map(|(_, at)| at);
            self.kick(now, at, velocity);
        }
        self.last_ball
            .take_if(|at| ball.is_none() && at.distance(here) < 3.0 && sense.has_in_view(*at));
        let spot = self.last_ball?;
        let own_goals =
            sense.memory.zones_of(ZoneKind::Goal).filter(|it| it.team == sense.me().team);
        let home =
            nearest(spot, own_goals, |it| it.position.xy()).map_or(spot, |it| it.position.xy());
        // The nearest player goes for the ball, from the side of its own goal. The others stay back.
        let at = match now.rank_toward(spot) {
            0 => spot + (home - spot).normalize_or_zero() * GOAL_SIDE_METERS,
            _ => home.lerp(spot, 0.4),
        };
        let is_in_view = ball.is_some_and(|it| {
            now.contacts.nearest(sense, 0.0).is_some_and(|enemy| {
                (enemy.position - here)
                    .normalize_or_zero()
                    .dot((it.position.xy() - here).normalize_or_zero())
                    > 0.3
            })
        });
        Some(Task {
            interest: Some(ball.map_or(spot, |it| it.position.xy() + 0.25 * it.velocity.xy())),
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
            roll(sense, ball, velocity).take_while(|&(seconds, _)| seconds <= ARMED_SECONDS);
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
        self.kick_ready_seconds = sense.now_seconds + COOLDOWN_SECONDS - 1e-6;
        Some(())
    }
}
