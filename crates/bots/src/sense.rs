//! All that a bot has to decide on: the latest frame, and what it remembers of the earlier ones.

use tickpit_protocol::{
    AgentStats, IncomingHit, Observation, Player, SelfView, Signal,
    space::{DVec2, direction, first_blocked},
};

use crate::atlas::Atlas;

pub(crate) struct Sense<'a> {
    pub observation: &'a Observation,
    pub stats: &'a AgentStats,
    pub atlas: &'a Atlas,
    /// Those since the last decision.
    pub hits: &'a [IncomingHit],
    pub signals: &'a [Signal],
    pub now_seconds: f64,
    /// Until the next decision.
    pub interval_seconds: f64,
}

impl Sense<'_> {
    pub fn me(&self) -> &SelfView {
        &self.observation.me
    }

    pub fn position(&self) -> DVec2 {
        self.me().position.xy()
    }

    /// The reserve, from 0 to 1.
    pub fn charge(&self) -> f64 {
        self.me().energy_reserve / self.stats.max_energy
    }

    pub fn is_enemy(&self, player: &Player) -> bool {
        player.team.is_none() || player.team != self.me().team
    }

    pub fn nearest_enemy(&self) -> Option<&Player> {
        let enemies =
            self.observation.visible_players.iter().filter(|seen| self.is_enemy(&seen.player));
        enemies
            .min_by(|a, b| a.distance_meters.total_cmp(&b.distance_meters))
            .map(|seen| &seen.player)
    }

    /// Whether the unit is looking at a point now, as far as its known map can tell.
    pub fn has_in_view(&self, point: DVec2) -> bool {
        let (me, way) = (self.me(), point - self.position());
        let opaque = |tile| self.atlas.ground(tile).is_none_or(|ground| ground.terrain.is_solid());
        way.length() <= me.vision_range_meters
            && way.dot(direction(me.torso_facing_degrees)) >= 0.0
            && first_blocked(self.position(), point, opaque).is_none()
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
