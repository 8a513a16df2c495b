//! The border between the tiles that stop a body and those that do not, as few long segments.
//!
//! With a collider for each tile, or merged rectangles, a body that slides along a flat wall
//! catches on the seams. A straight run of this outline has none.

use tickpit_geometry::{DVec2, IVec2};
use tickpit_protocol::Ground;

use crate::Map;

impl Map {
    /// The segments between the ground that stops a body and the rest.
    pub fn outline(&self, stops: impl Fn(Ground) -> bool) -> Vec<[DVec2; 2]> {
        trace(self.size(), |tile| stops(self.ground(tile)))
    }
}

fn trace(size: IVec2, stops: impl Fn(IVec2) -> bool) -> Vec<[DVec2; 2]> {
    let mut segments = Vec::new();
    for (along, across) in [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::X)] {
        for line in 0..size.dot(across) - 1 {
            let tile = |place: i32| along * place + across * line;
            let corner = |place: i32| tile(place).as_dvec2() + 0.5 * (across - along).as_dvec2();
            // Which side of the line stops a body, if exactly one side does.
            let facing = |place: i32| {
                let near = stops(tile(place));
                (near != stops(tile(place) + across)).then_some(near)
            };
            let (mut start, mut run) = (0, None);
            for place in 0..=size.dot(along) {
                let next = facing(place);
                if next != run {
                    segments.extend(run.map(|_| [corner(start), corner(place)]));
                    (start, run) = (place, next);
                }
            }
        }
    }
    segments
}
