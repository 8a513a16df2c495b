//! Not losing a stage: keeping out of the zones that lose it, pacing the motor, and refuelling.

use tickpit_geometry::DVec2;
use tickpit_protocol::{Action, Condition};

use crate::{
    orders::Orders,
    sense::Sense,
    skills::{HeatGauge, Navigator, cruising_speed},
};

/// The operative sprints until its motor is this near to burning.
const HEAT_SHARE: f64 = 0.85;

const CELL_DETOUR_METERS: f64 = 9.0;
const SIPHON_AMOUNT: f64 = 10.0;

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

/// The motor's heat from a fall in the reserve, as far as the motor could have caused that.
pub(super) fn heat_of(sense: &Sense<'_>, energy_spent: f64) -> f64 {
    let stats = sense.stats;
    stats.motor_heat_factor
        * energy_spent.clamp(0.0, stats.motor_energy_cost * sense.interval_seconds)
}

/// The speed for a motor that cannot keep up its top speed: all of it while it is cool, and then what
/// cooling can keep up with.
pub(super) fn pace(sense: &Sense<'_>, heat: &HeatGauge) -> Option<f64> {
    let (stats, cruise) = (sense.stats, cruising_speed(sense.stats));
    let (top, critical) = (stats.max_speed_meters_per_second, stats.motor_critical_heat);
    // Each corner costs a start from rest.
    let corner = HeatGauge::per_push(stats) * cruise;
    (cruise < top && critical > 0.0).then(|| match HEAT_SHARE * critical - corner - heat.level() {
        room if room > HeatGauge::per_push(stats) * (top - sense.me().velocity.xy().length()) => {
            top
        }
        room if room > -corner => 0.98 * cruise,
        _ => 0.7 * cruise,
    })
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
        cells.next().filter(|_| sense.stats.recover_rate == 0.0 && room > SIPHON_AMOUNT / 2.0)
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
    orders.add(Action::Siphon { target_id: cell.id.clone(), energy_amount: SIPHON_AMOUNT });
    true
}
