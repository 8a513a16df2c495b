//! An armed kick sends off the nearest ball in reach. Kicks in one tick add up.

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::{KICK_REACH_METERS, ObjectKind};

use crate::{World, body::heights_meet, log::LogEvent};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct KickState {
    /// The velocity that the kick would give a ball, and the last tick at which it is armed.
    pub armed: Option<(DVec2, u64)>,
    pub ready_tick: u64,
}

impl World {
    pub(crate) fn resolve_kicks(&mut self) {
        let mut kicks = Vec::new();
        for (id, unit) in self.units.iter_mut().enumerate() {
            unit.foot.armed.take_if(|(_, until)| self.tick > *until);
            let Some((velocity, _)) = unit.foot.armed else { continue };
            let balls = self.props.iter().enumerate().filter(|(_, prop)| {
                prop.kind == ObjectKind::Ball
                    && prop.body.is_in_play()
                    && heights_meet(prop.body.z, unit.body.z)
            });
            let nearest = balls
                .map(|(ball, prop)| (prop.body.position.distance(unit.body.position), ball))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, ball)) =
                nearest.filter(|&(distance, _)| distance <= KICK_REACH_METERS + 1e-6)
            {
                unit.foot.armed = None;
                kicks.push((ball, id, velocity));
            }
        }
        kicks.sort_by_key(|kick| kick.0);
        for kicks in kicks.chunk_by(|a, b| a.0 == b.0) {
            let ball = &mut self.props[kicks[0].0];
            ball.body.velocity = kicks.iter().map(|kick| kick.2).sum();
            // A ball that several units kick at once has no handler.
            ball.handler = (kicks.len() == 1).then_some(kicks[0].1);
            self.log
                .events
                .extend(kicks.iter().map(|&(ball, unit, _)| LogEvent::Kicked { unit, ball }));
        }
    }
}
