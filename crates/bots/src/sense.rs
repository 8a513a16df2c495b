//! All that a bot has to decide on: the latest frame, and what it remembers of the earlier ones.

use tickpit_geometry::DVec2;
use tickpit_player::KnownMap;
use tickpit_protocol::{
    ActionType, AgentStats, Baseline, IncomingHit, ModeParams, Observation, Player, SelfView,
    Signal, TowParams,
};

use crate::{Mechanic, memory::Memory, mirror::Mirror};

pub(crate) struct Sense<'a> {
    pub observation: &'a Observation,
    pub stats: &'a AgentStats,
    pub tow: &'a TowParams,
    pub map: &'a KnownMap,
    pub memory: &'a Memory,
    /// Those since the last decision.
    pub hits: &'a [IncomingHit],
    /// Its team's, and those that it has intercepted.
    pub signals: &'a [Signal],
    pub now_seconds: f64,
    /// Until the next decision.
    pub interval_seconds: f64,
    pub baseline: &'a Baseline,
    /// For points in the text of a signal, which nothing else flips.
    pub mirror: Mirror,
    pub lacks: Option<Mechanic>,
    /// The centres and the radii of circles that a path goes round.
    pub keep_out: &'a [(DVec2, f64)],
    /// The speed to drive at, from a brain that minds the motor's heat itself.
    pub pace: Option<f64>,
}

impl Sense<'_> {
    pub fn me(&self) -> &SelfView {
        &self.observation.me
    }

    pub fn params(&self) -> &ModeParams {
        &self.observation.arena.mode_params
    }

    pub fn may_use(&self, mechanic: Mechanic) -> bool {
        self.lacks != Some(mechanic)
    }

    pub fn may_fight(&self) -> bool {
        self.observation.arena.allowed_actions.contains(&ActionType::Project)
    }

    pub fn position(&self) -> DVec2 {
        self.me().position.xy()
    }

    /// The reserve, from 0 to 1.
    pub fn charge(&self) -> f64 {
        self.me().energy_reserve / self.stats.max_energy
    }

    pub fn is_enemy(&self, player: &Player) -> bool {
        self.me().is_foreign(&player.team)
    }

    fn nearest_enemy(&self) -> Option<&Player> {
        let enemies =
            self.observation.visible_players.iter().filter(|seen| self.is_enemy(&seen.player));
        enemies
            .min_by(|a, b| a.distance_meters.total_cmp(&b.distance_meters))
            .map(|seen| &seen.player)
    }

    /// The nearest enemy, if the unit may attack.
    pub fn nearest_target(&self) -> Option<&Player> {
        self.nearest_enemy().filter(|_| self.may_fight())
    }

    pub fn has_in_view(&self, point: DVec2) -> bool {
        self.memory.is_in_view(self.me(), point)
    }

    pub fn has_line_to(&self, point: DVec2) -> bool {
        self.map.has_line(self.position(), point)
    }

    /// The heading from which something that is not in sight has just hit or touched the unit.
    pub fn threat_degrees(&self) -> Option<f64> {
        let bumps = self.observation.contacts.points.iter();
        let bump = bumps
            .filter(|point| point.kind == tickpit_protocol::Obstacle::Player && point.id.is_none());
        (self.hits.last().map(|hit| hit.from_bearing_degrees))
            .or(bump.map(|point| point.normal_degrees + 180.0).next())
    }
}
