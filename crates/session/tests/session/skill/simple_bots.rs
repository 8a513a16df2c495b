//! Bots of a few lines each, written to exploit a duellist. None knows a coordinate. With no enemy in
//! sight, each leaves the driving to a house bot, which also keeps it inside the ring.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tickpit_bots::HouseBot;
use tickpit_geometry::heading;
use tickpit_protocol::{Action, AgentStats, BotKind, Frame, Observation, VisiblePlayer};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    /// Waits, sidesteps on the spot, and fires all that it has at point-blank range.
    Ambusher,
    /// Charges behind a shield, and fires and siphons at point-blank range.
    Rusher,
    /// Stands, and leads its shots at any range that they reach in under a second.
    Sniper,
    /// Circles at mid range, reverses at random, and varies how far it leads.
    Strafer,
    /// Recovers, shields each shot that comes, and answers only those that cannot be dodged.
    Turtle,
    /// Zigzags in, and keeps its target stunned with a stream of the smallest shots.
    Stunner,
}

impl Style {
    pub const ALL: [Self; 6] =
        [Self::Ambusher, Self::Rusher, Self::Sniper, Self::Strafer, Self::Turtle, Self::Stunner];
}

pub struct SimpleBot {
    style: Style,
    driver: HouseBot,
    rng: ChaCha8Rng,
    stats: AgentStats,
    side: f64,
}

impl SimpleBot {
    pub fn new(style: Style, seed: u64) -> Self {
        let waits = matches!(style, Style::Ambusher | Style::Sniper | Style::Turtle);
        let driver = HouseBot::new(if waits { BotKind::Sentry } else { BotKind::Hunter }, seed);
        Self {
            style,
            driver,
            rng: ChaCha8Rng::seed_from_u64(seed),
            stats: AgentStats::default(),
            side: 1.0,
        }
    }

    pub fn play(&mut self, frame: Frame) -> Option<Vec<Action>> {
        self.stats = frame.arena_baseline.as_ref().map_or(self.stats, |it| it.agent_stats);
        let (seen, turn) = (frame.observation.clone(), frame.state.turn.unwrap_or(0));
        let mut driven = self.driver.play(frame)?;
        let Some(enemy) = seen.visible_players.first() else { return Some(driven) };
        let mut actions = self.fight(&seen, enemy, turn);
        let ring = seen.arena.mode_params.ring;
        if ring.is_some_and(|ring| ring.depth_after(2.0, seen.me.position.xy()) < 0.5) {
            let is_legs = |action: &Action| matches!(action, Action::Move { .. } | Action::Recover);
            actions.retain(|action| !is_legs(action));
            actions.extend(driven.extract_if(.., |action| is_legs(action)));
        }
        Some(actions)
    }

    fn fight(&mut self, seen: &Observation, enemy: &VisiblePlayer, turn: u64) -> Vec<Action> {
        let (me, stats, away) = (&seen.me, self.stats, enemy.distance_meters);
        if seen.capabilities.movement.blocked || self.rng.random_bool(0.3) {
            self.side = -self.side;
        }
        let (side, most) = (self.side, stats.project_max_energy);
        let is_shot_at = seen.visible_projectiles.iter().any(|shot| !shot.own);
        // The angle of its move from the enemy's bearing, the range that it fires within, the size of its
        // shot, the share of a full lead, and whether it wants a shield.
        let (course, range, shot, lead, shields) = match self.style {
            Style::Ambusher => {
                (Some(if turn % 4 < 2 { 100.0 } else { -100.0 }), 4.5, most, 1.0, away < 5.5)
            }
            Style::Rusher => (Some(15.0 * side), 4.5, most, 1.0, away < 9.0),
            Style::Sniper => (None, 13.0, most, 1.0, false),
            Style::Strafer => {
                let course = side * (90.0 - 15.0 * (away - 5.0).clamp(-3.0, 3.0));
                (Some(course), 7.0, most, self.rng.random_range(0.4..1.0), away < 4.0)
            }
            Style::Turtle => (None, 5.5, most, 1.0, is_shot_at || away < 5.0),
            Style::Stunner => {
                (Some(45.0 * side), 9.0, if away < 4.0 { most } else { 2.0 }, 0.8, away < 4.0)
            }
        };
        let flight = lead * away / stats.projectile_speed_meters_per_second;
        let target = enemy.player.position.xy() + enemy.player.velocity.xy() * flight;
        let mut actions = vec![Action::Aim { heading_degrees: heading(target - me.position.xy()) }];
        actions.push(course.map_or(Action::Recover, |course| Action::Move {
            heading_degrees: Some(enemy.bearing_degrees + course),
            waypoints: None,
            speed_meters_per_second: None,
            duration_seconds: Some(0.5),
        }));
        if shields && me.shield_energy < 1.0 && me.energy_reserve > 30.0 {
            actions.push(Action::Defend { energy_amount: 20.0, duration_seconds: None });
        }
        if away < range && me.energy_reserve > 4.0 {
            actions.push(Action::Project { energy_amount: shot.min(me.energy_reserve - 2.0) });
        }
        if away < stats.siphon_range_meters {
            actions
                .push(Action::Siphon { target_id: enemy.player.id.clone(), energy_amount: 10.0 });
        }
        actions
    }
}
