//! Mapping with drones, for a unit that can hardly see.

use tickpit_geometry::{DVec2, first_blocked, rectangle, tile_at};
use tickpit_protocol::{Action, DRONE_COST, DRONE_SIGHT_METERS, Place, Terrain};

use crate::{orders::Orders, sense::Sense};

/// Only tiles this near to a drone are considered, which bounds the work on a large map.
const SEARCH_TILES: i32 = 40;

/// Keeps its drones flying to the nearest ground that it has not seen. Returns false if it has no use for them.
pub(super) fn fly_drones(sense: &Sense<'_>, orders: &mut Orders) -> bool {
    let (me, stats) = (sense.me(), sense.stats);
    if me.resolved_max_sight_range_meters > DRONE_SIGHT_METERS / 2.0 || stats.max_drones == 0 {
        return false;
    }
    let drones = sense.observation.visible_drones.iter().filter(|drone| drone.owner_id == me.id);
    let drones: Vec<_> = drones.collect();
    let launches = drones.len() < stats.max_drones as usize && me.energy_reserve > 2.0 * DRONE_COST;
    let turn = (sense.now_seconds / sense.interval_seconds).round() as usize;
    let steered = turn.checked_rem(drones.len()).map(|index| drones[index]).filter(|_| !launches);
    let from = steered.map_or(sense.position(), |drone| drone.position.xy());
    let others = || drones.iter().map(|drone| drone.position.xy()).filter(|&at| at != from);
    let effort =
        |at: &DVec2| at.distance(from) - others().map(|it| it.distance(*at).min(14.0)).sum::<f64>();
    let around = rectangle(tile_at(from) - SEARCH_TILES, tile_at(from) + SEARCH_TILES);
    let unseen =
        around.filter(|&tile| sense.map.ground(tile).is_none()).map(|tile| tile.as_dvec2());
    let is_solid = |tile| sense.map.terrain(tile).is_some_and(Terrain::is_solid);
    let open = unseen.filter(|&at| first_blocked(from, at, is_solid).is_none());
    if let Some(target) = open
        .min_by(|a, b| effort(a).total_cmp(&effort(b)))
        .filter(|_| launches || steered.is_some())
    {
        orders.add(Action::Drone {
            target: Place::rounded(target),
            drone_id: steered.map(|it| it.id.clone()),
        });
    }
    true
}
