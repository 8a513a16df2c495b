//! Which remembered tiles can be trusted. A scenario's new stage may have changed any that is out of sight.

use std::collections::VecDeque;

use tickpit_geometry::{DVec2, IVec2, heading, tile_at, turn_between};
use tickpit_player::KnownMap;
use tickpit_protocol::{AgentStats, SelfView};

const MOST_KEPT: usize = 256;

/// A unit that sees or turns less than this cannot look ahead, and must go by its memory.
const MIN_SIGHT_METERS: f64 = 2.0;
const MIN_AIM_DEGREES_PER_SECOND: f64 = 45.0;

#[derive(PartialEq)]
struct Cone {
    eye: DVec2,
    degrees: f64,
    arc_degrees: f64,
    range_meters: f64,
}

/// The unit's cones of vision since the stage began. Frames do not say which tiles are in sight now.
#[derive(Default)]
pub(crate) struct Glances(VecDeque<Cone>);

impl Glances {
    pub fn can_look_ahead(me: &SelfView, stats: &AgentStats) -> bool {
        me.resolved_max_sight_range_meters >= MIN_SIGHT_METERS
            && stats.max_aim_degrees_per_second >= MIN_AIM_DEGREES_PER_SECOND
    }

    pub fn note(&mut self, me: &SelfView) {
        let cone = Cone {
            eye: me.position.xy(),
            degrees: me.torso_facing_degrees,
            arc_degrees: me.vision_arc_degrees,
            range_meters: me.vision_range_meters,
        };
        // A narrow scan may have a heading of its own, which no frame gives.
        let has_heading = me.scan_seconds_remaining == 0.0 || cone.arc_degrees >= 360.0;
        if has_heading && self.0.front() != Some(&cone) {
            self.0.push_front(cone);
            self.0.truncate(MOST_KEPT);
        }
    }

    pub fn have_covered(&self, map: &KnownMap, tile: IVec2) -> bool {
        self.0.iter().any(|cone| {
            let way = tile.as_dvec2() - cone.eye;
            tile_at(cone.eye) == tile
                || way.length() <= cone.range_meters
                    && turn_between(cone.degrees, heading(way)).abs() < cone.arc_degrees / 2.0
                    && map.has_line(cone.eye, tile.as_dvec2())
        })
    }
}
