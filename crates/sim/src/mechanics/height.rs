//! Height: stepping up and down, falling, landing, and the void.

use tickpit_arena::Map;
use tickpit_geometry::{DVec2, tile_at};
use tickpit_protocol::{
    DownReason, Obstacle, STEP_HEIGHT_METERS, TICK_SECONDS, Terrain, Tether, TetherEndReason,
};

use super::impacts::terrain_within_reach;
use crate::{
    World,
    body::{Body, Fall},
    log::LogEvent,
};

const GRAVITY: f64 = 9.81;
const VOID_Z: f64 = -2.0;
const BOUNDARY_MARGIN_METERS: f64 = 1.0;

enum Change {
    Landed { meters: f64 },
    Lost(DownReason),
}

impl World {
    pub(crate) fn settle_heights(&mut self) {
        for id in 0..self.units.len() {
            match settle(&mut self.units[id].body, &self.map) {
                Some(Change::Lost(reason)) => self.put_down(id, reason),
                Some(Change::Landed { meters }) if meters >= 1.0 => {
                    let stun = self.units[id].stun.raise_full(meters as u32);
                    self.log.events.push(LogEvent::Landed { unit: id, meters, stun });
                    self.end_tether(id, Tether::Tow, TetherEndReason::Stunned);
                    self.end_tether(id, Tether::Hack, TetherEndReason::Stunned);
                }
                _ => {}
            }
        }
        for id in 0..self.props.len() {
            if let Some(Change::Lost(_)) = settle(&mut self.props[id].body, &self.map) {
                self.remove_prop(id);
            }
        }
    }
}

fn settle(body: &mut Body, map: &Map) -> Option<Change> {
    if !body.is_in_play() {
        return None;
    }
    let footing_before = body.footing_z();
    let change = rise_or_fall(body, map);
    // Going lower turns floors into ledges, and the body may overlap them already.
    let allowed = if body.footing_z() < footing_before { f64::MAX } else { body.overhang_meters };
    if allowed > 0.0 {
        let ledges = terrain_within_reach(body, map).filter(|(kind, _)| *kind == Obstacle::Ledge);
        let overlap =
            ledges.map(|(_, away)| body.radius_meters - away.length()).fold(0.0, f64::max);
        body.overhang_meters = overlap.min(allowed);
    }
    change
}

fn rise_or_fall(body: &mut Body, map: &Map) -> Option<Change> {
    if is_out_of_bounds(body.position, map) {
        return Some(Change::Lost(DownReason::OutOfBounds));
    }
    let ground = map.ground(tile_at(body.position));
    let (floor, over_gap) = (ground.elevation_meters, ground.terrain == Terrain::Gap);
    if body.is_grounded() && !over_gap && body.z - floor <= STEP_HEIGHT_METERS + 1e-9 {
        body.z = floor;
        return None;
    }
    let fall = body.fall.get_or_insert(Fall { from_z: body.z, speed: 0.0, doomed_at_z: None });
    if over_gap {
        fall.doomed_at_z.get_or_insert(body.z);
    }
    body.z -= (fall.speed + 0.5 * GRAVITY * TICK_SECONDS) * TICK_SECONDS;
    fall.speed += GRAVITY * TICK_SECONDS;
    if fall.doomed_at_z.is_none() && body.z <= floor {
        let meters = fall.from_z - floor + 1e-9;
        (body.z, body.fall) = (floor, None);
        return Some(Change::Landed { meters });
    }
    (body.z < VOID_Z).then_some(Change::Lost(DownReason::Fell))
}

fn is_out_of_bounds(position: DVec2, map: &Map) -> bool {
    let half_size = map.size().as_dvec2() / 2.0;
    let from_centre = (position + 0.5 - half_size).abs();
    (from_centre - half_size).max_element() > BOUNDARY_MARGIN_METERS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Entrant;

    /// No command can take a unit through the outer ring, so this one test sets its position
    /// directly.
    #[test]
    fn a_unit_more_than_a_metre_outside_the_boundary_is_eliminated_with_no_corpse() {
        for (x, eliminated) in [(-1.4, false), (-1.6, true), (3.4, false), (3.6, true)] {
            let file = br####"map.rows = ["###", "#.#", "###"]"####;
            let arena = tickpit_arena::Document::parse(file, None).unwrap().arena("cell").unwrap();
            let mut world = World::new(arena.into(), 1);
            let unit = world.join(Entrant {
                id: "player-1".into(),
                gaii: "stray".into(),
                team: None,
                is_player: true,
                spawn: None,
            });
            world.units[unit].body.position.x = x;
            world.settle_heights();
            let reason = world.units[unit].down.map(|down| down.reason);
            assert_eq!(reason, eliminated.then_some(DownReason::OutOfBounds), "at x = {x}");
            assert!(world.props.is_empty());
        }
    }
}
