//! The `contact` part of an observation: where an enemy was last seen, for a policy with no memory.

use tickpit_geometry::DVec2;
use tickpit_protocol::{Observation, seconds};

use super::{Scene, nearest_enemy, squash};

pub const COLUMNS: [&str; 5] = ["present", "direction_x", "direction_y", "distance", "age"];

/// The nearest enemy of the last frame that had any.
#[derive(Clone, Copy)]
pub struct Contact {
    position: DVec2,
    tick: u64,
}

impl Contact {
    pub fn in_sight(seen: &Observation, tick: u64) -> Option<Self> {
        nearest_enemy(seen).map(|enemy| Self { position: enemy.player.position.xy(), tick })
    }

    pub(super) fn row(self, scene: &Scene<'_>, tick: u64) -> [f64; COLUMNS.len()] {
        let [present, x, y, distance] = scene.toward(self.position);
        [present, x, y, distance, squash(seconds(tick.saturating_sub(self.tick)))]
    }
}
