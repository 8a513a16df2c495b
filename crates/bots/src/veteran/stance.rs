//! Where to stand in a fight, and where to hide: by range, cover, height, room to dodge and the ring.

use tickpit_geometry::{DVec2, IVec2, SIDES, tile_at};
use tickpit_protocol::Terrain;

use super::{
    aiming::has_line_of_fire,
    contacts::{Contact, Contacts},
};
use crate::sense::Sense;

/// At the fighting range, a shot flies for this many times as long as a dodge takes.
const DODGE_MARGIN: f64 = 1.65;

// What a spot is worth: for a line of fire, for each enemy that has one to it, for each metre off the
// fighting range, for each metre to get there, and for each side with room to dodge.
const LINE_OF_FIRE: f64 = 5.0;
const EXPOSURE: f64 = 2.0;
const OFF_RANGE: f64 = 0.8;
const TRAVEL: f64 = 0.3;
const ROOM: f64 = 0.4;

const SEARCH_TILES: i32 = 5;

/// The range at which the unit can still dodge, and a target that does not dodge well is hit.
pub(super) fn fighting_range(sense: &Sense<'_>) -> f64 {
    let stats = sense.stats;
    let dodge_seconds = (2.0 * stats.body_radius_meters / stats.max_acceleration).sqrt();
    let range = DODGE_MARGIN * dodge_seconds * stats.projectile_speed_meters_per_second;
    range
        .min(0.8 * stats.projectile_range_meters)
        .min(0.9 * sense.me().resolved_max_sight_range_meters)
}

/// The best tile nearby to fire on the target from.
pub(super) fn firing_spot(
    sense: &Sense<'_>,
    contacts: &Contacts,
    target: &Contact,
    range: f64,
) -> DVec2 {
    let now = sense.now_seconds;
    let at = target.position_at(now + 0.3);
    best_tile(sense, contacts, |spot, z| {
        let off_range = (spot.distance(at) - range).abs();
        let can_fire = has_line_of_fire(sense, spot, z, at);
        let exposures = contacts.placed().filter(|it| {
            now - it.seconds < 2.0 && has_line_of_fire(sense, it.position, it.z, spot)
        });
        // On high ground the unit can fire and not be fired on.
        let exposure = exposures.count() as f64;
        f64::from(u8::from(can_fire)) * LINE_OF_FIRE - EXPOSURE * exposure - OFF_RANGE * off_range
    })
}

/// The best tile nearby to be left alone on.
pub(super) fn hiding_spot(sense: &Sense<'_>, contacts: &Contacts) -> DVec2 {
    best_tile(sense, contacts, |spot, _| {
        let safety = contacts.placed().map(|it| {
            let at = it.position_at(sense.now_seconds);
            let cover = if has_line_of_fire(sense, at, it.z, spot) { 0.0 } else { 3.0 };
            cover + 0.8 * spot.distance(at).min(14.0)
        });
        let is_well = sense.map.terrain(tile_at(spot)) == Some(Terrain::EnergyWell);
        safety.min_by(f64::total_cmp).unwrap_or(0.0) + if is_well { 2.0 } else { 0.0 }
    })
}

fn best_tile(sense: &Sense<'_>, contacts: &Contacts, merit: impl Fn(DVec2, f64) -> f64) -> DVec2 {
    let (here, own) = (sense.position(), tile_at(sense.position()));
    let enemies: Vec<_> = contacts.current(sense).map(|it| it.position).collect();
    let rate = |(tile, moves): (IVec2, f64)| {
        let (spot, ground) = (tile.as_dvec2(), sense.map.ground(tile)?);
        let footing = match ground.terrain {
            Terrain::Hazard => return None,
            Terrain::Rubble | Terrain::Slick => -1.5,
            Terrain::EnergyWell => 0.5,
            _ => 0.0,
        };
        let is_open = |tile| {
            sense.map.ground(tile).is_some_and(|it| {
                it.terrain.has_floor() && !it.stops_body_at(ground.elevation_meters)
            })
        };
        let room =
            SIDES.iter().filter(|&&side| is_open(tile + side) && is_open(tile + 2 * side)).count()
                as f64;
        let outside =
            sense.params().ring.map_or(0.0, |ring| (1.5 - ring.depth_after(4.0, spot)).max(0.0));
        // The way there must not lead past an enemy.
        let brush = |&at: &DVec2| {
            let along = ((at - here).dot(spot - here) / (spot - here).length_squared().max(1e-9))
                .clamp(0.0, 1.0);
            (at.distance(here).min(5.0) - at.distance(here.lerp(spot, along))).max(0.0)
        };
        let cost = TRAVEL * moves + 2.0 * outside + enemies.iter().map(brush).sum::<f64>();
        Some((merit(spot, ground.elevation_meters) + footing + ROOM * room - cost, spot))
    };
    let best =
        within_reach(sense, own).into_iter().filter_map(rate).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(here, |(_, spot)| spot)
}

/// The seen tiles nearby that the unit can drive to with no fall, each with about how far that is.
fn within_reach(sense: &Sense<'_>, own: IVec2) -> Vec<(IVec2, f64)> {
    const SIDE: i32 = 2 * SEARCH_TILES + 1;
    let mut is_reached = [false; (SIDE * SIDE) as usize];
    let mut claim = |tile: IVec2| {
        let within = tile - own + SEARCH_TILES;
        within.min_element() >= 0
            && within.max_element() < SIDE
            && !std::mem::replace(&mut is_reached[(within.y * SIDE + within.x) as usize], true)
    };
    claim(own);
    let (mut reached, mut searched) = (vec![(own, 0.0)], 0);
    while let Some(&(tile, moves)) = reached.get(searched) {
        let z = sense.map.ground(tile).map_or(0.0, |ground| ground.elevation_meters);
        let is_level = |next: &IVec2| {
            sense
                .map
                .ground(*next)
                .is_some_and(|it| it.terrain.has_floor() && (it.elevation_meters - z).abs() <= 0.5)
        };
        let exits = SIDES.map(|side| tile + side).into_iter().filter(is_level);
        reached.extend(exits.filter(|&next| claim(next)).map(|next| (next, moves + 1.0)));
        searched += 1;
    }
    reached
}
