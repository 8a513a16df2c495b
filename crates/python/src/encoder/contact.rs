//! The `contact` part of an observation: where an enemy was last seen, for a policy with no memory.

use tickpit_geometry::DVec2;
use tickpit_protocol::seconds;

use super::{Scene, squash};

pub const COLUMNS: [&str; 5] = ["present", "direction_x", "direction_y", "distance", "age"];

/// The nearest enemy of the last frame that had any.
#[derive(Clone, Copy)]
pub struct Contact {
    pub position: DVec2,
    pub tick: u64,
}

impl Contact {
    pub(super) fn row(self, scene: &Scene<'_, '_>, tick: u64) -> [f64; COLUMNS.len()] {
        let [present, x, y, distance] = scene.toward(self.position);
        [present, x, y, distance, squash(seconds(tick.saturating_sub(self.tick)))]
    }
}
