//! Knowing when to stop for energy, and where.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{nearest, tile_at};
use tickpit_protocol::Action;

use super::{Navigator, stays_in_ring};
use crate::{orders::Orders, sense::Sense};

const WELL_DETOUR_METERS: f64 = 12.0;
const WELL_VISIT_SECONDS: f64 = 8.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Rest {
    is_resting: bool,
}

impl Rest {
    /// Rests from when the charge falls below `below` until it reaches `until`. Both are fractions
    /// of a full reserve. The unit rests on a well if a well is near, and keeps looking round.
    /// Returns false if the unit does not need to rest, or cannot.
    pub fn take(&mut self, sense: &Sense<'_>, below: f64, until: f64, orders: &mut Orders) -> bool {
        self.is_resting = sense.charge() < if self.is_resting { until } else { below };
        if !self.is_resting {
            return false;
        }
        let here = sense.position();
        let wells = sense.memory.wells().iter().map(|well| well.as_dvec2());
        let wells = wells.filter(|&well| stays_in_ring(sense, well, WELL_VISIT_SECONDS));
        let well = nearest(here, wells, |&well| well);
        let is_on_well = well.is_some_and(|well| tile_at(well) == tile_at(here));
        let can_recover = sense.stats.recover_rate > 0.0;
        let (least_fuel, longest_detour) =
            if can_recover { (4.0, WELL_DETOUR_METERS) } else { (1.0, f64::MAX) };
        let can_drive = sense.me().energy_reserve > least_fuel;
        let detour =
            well.filter(|well| can_drive && !is_on_well && well.distance(here) < longest_detour);
        if detour.is_some_and(|well| Navigator::new(sense).go_to(well, orders)) {
            return true;
        }
        if !can_recover && !is_on_well {
            return false;
        }
        orders.add(Action::Recover);
        orders.look_round(sense);
        true
    }
}
