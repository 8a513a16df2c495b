//! One tick of physics, and the guarantee that no body's centre ever enters what should stop it.

use smallvec::SmallVec;
use tickpit_arena::Map;
use tickpit_geometry::{DVec2, first_blocked, rectangle, tile_at};
use tickpit_protocol::TICK_SECONDS;

use crate::{
    World,
    body::{Body, BodyId},
    spatial_index::SpatialIndex,
};

/// A body is near whatever comes this close to its path. That is more than rapier looks ahead, and
/// more than the gap at which bodies count as touching.
const NEAR_METERS: f64 = 0.025;

/// This is more than any body travels in one tick.
const MAX_TRAVEL_METERS: f64 = 2.0;

/// A body in play, and a circle round all that it could touch in this tick.
struct Mover {
    id: BodyId,
    centre: DVec2,
    reach_meters: f64,
    is_near_something: bool,
}

type Movers = SmallVec<[Mover; 16]>;

impl World {
    pub(crate) fn move_bodies(&mut self) {
        let mut movers = Movers::new();
        self.find_movers(&mut movers);
        let (units, props) = (&mut self.units, &mut self.props);
        for &Mover { id, is_near_something, .. } in &movers {
            let body = id.among(units, props);
            match is_near_something {
                true => self.physics.push(&self.map, id, body),
                false => self.physics.park(body),
            }
        }
        self.physics.advance(&self.map);
        for &Mover { id, is_near_something, .. } in &movers {
            let body = id.among(units, props);
            body.previous_position = body.position;
            body.approach = body.velocity;
            match is_near_something {
                true => self.physics.pull(body),
                false => self.physics.coast(body),
            }
            keep_out_of_walls(body, &self.map, is_near_something);
        }
    }

    fn find_movers(&self, movers: &mut Movers) {
        let mut longest_reach = 0.0_f64;
        for (id, body) in self.bodies() {
            let half_way = (body.velocity * TICK_SECONDS).clamp_length_max(MAX_TRAVEL_METERS) / 2.0;
            let centre = body.position + half_way;
            let reach_meters = body.radius_meters + half_way.length() + NEAR_METERS;
            let is_roped = match id {
                BodyId::Unit(unit) => self.units[unit].tow.is_some(),
                BodyId::Prop(prop) => self.props[prop].towed_by.is_some(),
            };
            let is_near_something =
                is_roped || is_near_terrain(centre, reach_meters, body.footing_z(), &self.map);
            movers.push(Mover { id, centre, reach_meters, is_near_something });
            longest_reach = longest_reach.max(reach_meters);
        }
        let mut positions = SpatialIndex::default();
        positions.fill(movers.iter().map(|mover| mover.centre).zip(0..));
        for index in 0..movers.len() {
            let Mover { centre, reach_meters, .. } = movers[index];
            positions.near(centre, reach_meters + longest_reach, |at, other| {
                let meets = at.distance(centre) <= reach_meters + movers[other].reach_meters;
                movers[index].is_near_something |= meets && other != index;
            });
        }
    }
}

fn is_near_terrain(at: DVec2, reach_meters: f64, z: f64, map: &Map) -> bool {
    rectangle(tile_at(at - reach_meters), tile_at(at + reach_meters)).any(|tile| {
        let gap = || ((at - tile.as_dvec2()).abs() - 0.5).max(DVec2::ZERO);
        map.ground(tile).stops_body_at(z) && gap().length() <= reach_meters
    })
}

/// The outline is hollow and contacts are soft, so a crush or a rope could force a body through.
/// Such a tick is undone for that body.
fn keep_out_of_walls(body: &mut Body, map: &Map, is_near_something: bool) {
    let stops = |tile| map.ground(tile).stops_body_at(body.footing_z());
    let sound = body.position.is_finite() && body.velocity.is_finite();
    let went_through = || first_blocked(body.previous_position, body.position, stops).is_some();
    if !sound || (is_near_something && went_through()) {
        body.position = body.previous_position;
        body.velocity = DVec2::ZERO;
    }
}
