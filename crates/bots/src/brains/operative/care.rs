//! Not losing a stage: keeping out of the zones that lose it, and refuelling.

use tickpit_geometry::DVec2;
use tickpit_protocol::{Action, Condition, MAX_SIPHON_ENERGY};

use crate::{orders::Orders, sense::Sense, skills::Navigator};

const CELL_DETOUR_METERS: f64 = 9.0;

/// The centres and the radii of the zones to keep out of. A secret one may be any objective but the goals.
pub(super) fn forbidden_zones(sense: &Sense<'_>, goals: &[Condition]) -> Vec<(DVec2, f64)> {
    let params = sense.params();
    let losses = params.lose_condition.iter().flat_map(|lose| lose.goals());
    let named: Vec<_> = losses
        .filter(|it| matches!(it, Condition::ReachZone(_)))
        .filter_map(Condition::zone)
        .collect();
    let decoys = params.objectives.iter().filter(|zone| {
        named.contains(&"") && goals.iter().all(|goal| goal.zone() != Some(&zone.id))
    });
    let zones = named.iter().filter_map(|id| sense.memory.zone(id)).chain(decoys);
    zones.map(|zone| (zone.position.xy(), zone.radius_meters)).collect()
}

/// Where the unit cannot recover, drains a cell that is nearby. Returns false if there is none, or no need.
pub(super) fn refuel(sense: &Sense<'_>, goals: &[Condition], orders: &mut Orders) -> bool {
    let (here, room) = (sense.position(), sense.stats.max_energy - sense.me().energy_reserve);
    let cells = sense
        .memory
        .sightings()
        .filter(|body| body.energy > 0.0 && goals.iter().all(|goal| goal.body() != Some(&body.id)));
    let mut cells = cells.filter(|cell| {
        cell.position.distance(here) < CELL_DETOUR_METERS && sense.has_line_to(cell.position)
    });
    let Some(cell) =
        cells.next().filter(|_| sense.stats.recover_rate == 0.0 && room > MAX_SIPHON_ENERGY / 2.0)
    else {
        return false;
    };
    orders.look_along(cell.position - here);
    if cell.position.distance(here) > sense.stats.siphon_range_meters - 0.1 {
        let beside = cell.position
            + (here - cell.position).clamp_length_max(0.6 * sense.stats.siphon_range_meters);
        return Navigator::new(sense).go_to(beside, orders);
    }
    orders.halt();
    orders.add(Action::Siphon { target_id: cell.id.clone(), energy_amount: MAX_SIPHON_ENERGY });
    true
}
