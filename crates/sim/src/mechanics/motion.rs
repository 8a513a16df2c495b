//! One tick of physics, and the guarantee that no body's centre ever enters what should stop it.

use tickpit_arena::Map;
use tickpit_protocol::space::{DVec2, first_blocked};

use crate::{
    World,
    body::{Body, BodyId},
};

impl World {
    pub(crate) fn move_bodies(&mut self) {
        for (id, unit) in self.units.iter().enumerate() {
            self.physics.push(&self.map, BodyId::Unit(id), &unit.body);
        }
        for (id, prop) in self.props.iter().enumerate() {
            self.physics.push(&self.map, BodyId::Prop(id), &prop.body);
        }
        self.physics.advance(&self.map);

        let units = self.units.iter_mut().map(|unit| &mut unit.body);
        let props = self.props.iter_mut().map(|prop| &mut prop.body);
        for body in units.chain(props).filter(|body| body.is_in_play()) {
            body.previous_position = body.position;
            body.approach = body.velocity;
            self.physics.pull(body);
            keep_out_of_walls(body, &self.map);
        }
    }
}

/// The outline is hollow and contacts are soft, so a crush or a rope could force a body through.
/// Such a tick is undone for that body.
fn keep_out_of_walls(body: &mut Body, map: &Map) {
    let stops = |tile| map.ground(tile).stops_body_at(body.footing_z());
    let sound = body.position.is_finite() && body.velocity.is_finite();
    if !sound || first_blocked(body.previous_position, body.position, stops).is_some() {
        body.position = body.previous_position;
        body.velocity = DVec2::ZERO;
    }
}
