//! Shows a bot its match flipped left to right, top to bottom, both or neither, by a seeded draw.
//!
//! A bot breaks ties somehow: which of two equal ways it takes, which way it turns to look. On a
//! symmetric map such habits suit one side, and no fixed choice avoids that. Flipped at random,
//! they suit each side equally often.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, IVec2, reduce_degrees};
use tickpit_protocol::{Action, Observation, Place, Point, Position};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Mirror {
    pub flips_x: bool,
    pub flips_y: bool,
    pub map_size: IVec2,
}

impl Mirror {
    /// Flips everything in an observation that has a place or a direction.
    pub fn reflect(self, seen: &mut Observation) {
        let position = |at: &mut Position| self.place(&mut at.x, &mut at.y);
        let motion = |at: &mut Position, velocity: &mut Point| {
            position(at);
            (velocity.x, velocity.y) = self.vector(velocity.xy()).into();
        };
        motion(&mut seen.me.position, &mut seen.me.velocity);
        self.angles([&mut seen.me.movement_facing_degrees, &mut seen.me.torso_facing_degrees]);
        for other in &mut seen.visible_players {
            let player = &mut other.player;
            motion(&mut player.position, &mut player.velocity);
            self.angles([
                &mut other.bearing_degrees,
                &mut player.movement_facing_degrees,
                &mut player.torso_facing_degrees,
            ]);
        }
        for mate in &mut seen.teammates {
            position(&mut mate.position);
            self.angles([&mut mate.torso_facing_degrees]);
        }
        for tile in &mut seen.visible_tiles {
            let flipped = self.map_size - 1 - IVec2::new(tile.x, tile.y);
            tile.x = if self.flips_x { flipped.x } else { tile.x };
            tile.y = if self.flips_y { flipped.y } else { tile.y };
        }
        seen.visible_corpses.iter_mut().for_each(|corpse| position(&mut corpse.position));
        seen.visible_projectiles
            .iter_mut()
            .for_each(|shot| motion(&mut shot.position, &mut shot.velocity));
        seen.visible_drones
            .iter_mut()
            .for_each(|drone| motion(&mut drone.position, &mut drone.velocity));
        seen.visible_objects
            .iter_mut()
            .for_each(|object| motion(&mut object.position, &mut object.velocity));
        let zones = seen.arena.world_zones.iter_mut().chain(&mut seen.arena.mode_params.objectives);
        zones.for_each(|zone| position(&mut zone.position));
        let ring = seen.arena.mode_params.ring.iter_mut();
        ring.for_each(|ring| self.place(&mut ring.position.x, &mut ring.position.y));
        let signals =
            seen.team_signals.iter_mut().chain(seen.intercepted_signals.iter_mut().flatten());
        signals
            .filter_map(|signal| signal.position.as_mut())
            .for_each(|at| self.place(&mut at.x, &mut at.y));
        self.angles(seen.incoming_hits.iter_mut().map(|hit| &mut hit.from_bearing_degrees));
        self.angles(seen.contacts.points.iter_mut().map(|point| &mut point.normal_degrees));
    }

    /// Flips an action back, for the real map.
    pub fn restore(self, action: &mut Action) {
        let place = |at: &mut Place| self.place(&mut at.x, &mut at.y);
        match action {
            Action::Move { heading_degrees, waypoints, .. } => {
                self.angles(heading_degrees);
                waypoints.iter_mut().flatten().for_each(place);
            }
            Action::Aim { heading_degrees } | Action::Kick { heading_degrees, .. } => {
                self.angles([heading_degrees])
            }
            Action::Scan { heading_degrees, .. } => self.angles(heading_degrees),
            Action::Signal { position, .. } => position.iter_mut().for_each(place),
            Action::Drone { target, .. } => place(target),
            Action::Project { .. }
            | Action::Defend { .. }
            | Action::Siphon { .. }
            | Action::Recover
            | Action::Tow { .. }
            | Action::Hack { .. }
            | Action::Release { .. }
            | Action::Wait
            | Action::Withdraw => {}
        }
    }

    /// Flips a point, either way.
    pub fn point(self, mut at: DVec2) -> DVec2 {
        self.place(&mut at.x, &mut at.y);
        at
    }

    /// Flips a velocity, either way.
    pub fn vector(self, vector: DVec2) -> DVec2 {
        let sign = |flips: bool| if flips { -1.0 } else { 1.0 };
        vector * DVec2::new(sign(self.flips_x), sign(self.flips_y))
    }

    fn place(self, x: &mut f64, y: &mut f64) {
        let last = (self.map_size - 1).as_dvec2();
        *x = if self.flips_x { last.x - *x } else { *x };
        *y = if self.flips_y { last.y - *y } else { *y };
    }

    fn angles<'a>(self, angles: impl IntoIterator<Item = &'a mut f64>) {
        for degrees in angles {
            let across = if self.flips_x { 180.0 - *degrees } else { *degrees };
            *degrees = reduce_degrees(if self.flips_y { -across } else { across });
        }
    }
}
