//! Driving along a path.
//!
//! A path counts unseen tiles as floor. The unit drives only as far as it has seen, and looks at the
//! first unseen tile. So it explores on the way, and never drives into a gap that it has not seen.

use tickpit_geometry::{DIAGONALS, DVec2, IVec2, SIDES, first_blocked, rectangle, tile_at};
use tickpit_player::{PathOptions, find_path};
use tickpit_protocol::{Ground, Terrain, Zone};

use crate::{orders::Orders, sense::Sense};

/// Bounds the work of one search on a large map.
const MAX_SEARCHED_TILES: u32 = 4000;

const MAX_WAYPOINTS: usize = 8;
const CAUTIOUS_SPEED: f64 = 2.8;
/// Cruising may use this share of the cooling. The rest is for getting up to speed.
const COOL_SHARE: f64 = 0.75;

const CLEARANCE_METERS: f64 = 0.08;
const KEEP_OUT_MARGIN_METERS: f64 = 0.9;

/// Bounds the work of keeping out of a large zone.
const MAX_KEEP_OUT_METERS: f64 = 16.0;

pub(crate) struct Navigator<'a> {
    sense: &'a Sense<'a>,
    path_options: PathOptions,
    speed_limit: f64,
}

impl<'a> Navigator<'a> {
    pub fn new(sense: &'a Sense<'a>) -> Self {
        let units = sense.observation.visible_players.iter().map(|seen| seen.player.position);
        let units = units.chain(sense.observation.teammates.iter().map(|mate| mate.position));
        let near =
            units.filter(|at| at.xy().distance(sense.position()) < 3.0).map(|at| tile_at(at.xy()));
        let bodies =
            sense.memory.sightings().filter(|body| Some(&body.id) != sense.me().towing_id.as_ref());
        let forbidden = sense.keep_out.iter().flat_map(|&(centre, radius)| {
            let reach = radius.min(MAX_KEEP_OUT_METERS) + KEEP_OUT_MARGIN_METERS;
            let around = rectangle(tile_at(centre - reach), tile_at(centre + reach));
            around.filter(move |tile| tile.as_dvec2().distance(centre) <= reach)
        });
        let path_options = PathOptions {
            // A unit that cannot see the next tile can only go where it has been shown.
            crosses_unseen: sense.me().resolved_max_sight_range_meters >= 1.0,
            occupied: bodies
                .map(|body| tile_at(body.position))
                .chain(near)
                .chain(forbidden)
                .collect(),
            max_searched_tiles: Some(MAX_SEARCHED_TILES),
        };
        Self { sense, path_options, speed_limit: f64::MAX }
    }

    #[must_use]
    pub fn at_most(self, speed_limit: f64) -> Self {
        Self { speed_limit, ..self }
    }

    /// As `go_to`, for the zone's centre or, if that is no place to stand, another tile of it.
    pub fn go_into(&self, zone: &Zone, orders: &mut Orders) -> bool {
        self.go_near(zone.position.xy(), zone.radius_meters, orders)
    }

    /// As `go_into`, for any circle.
    pub fn go_near(&self, centre: DVec2, radius_meters: f64, orders: &mut Orders) -> bool {
        let around =
            SIDES.iter().chain(&DIAGONALS).map(|side| (tile_at(centre) + *side).as_dvec2());
        let mut spots =
            [centre].into_iter().chain(around.filter(|spot| spot.distance(centre) < radius_meters));
        spots
            .find(|&spot| self.sense.map.may_have_floor(tile_at(spot)))
            .is_some_and(|spot| self.go_to(spot, orders))
    }

    /// On the way from one point to another, the furthest place that a disc could slide straight
    /// to.
    pub fn furthest_in_line(&self, from: DVec2, goal: DVec2, radius_meters: f64) -> Option<DVec2> {
        let map = self.sense.map;
        let z = map.ground(tile_at(from)).map_or(0.0, |ground| ground.elevation_meters);
        let stops = |tile| {
            map.ground(tile)
                .is_some_and(|ground| ground.stops_body_at(z) || ground.terrain == Terrain::Gap)
        };
        let is_in_line = |to: &DVec2| {
            let beside = (*to - from).normalize_or_zero().perp() * 0.9 * radius_meters;
            [beside, -beside]
                .iter()
                .all(|&side| first_blocked(from + side, *to + side, stops).is_none())
        };
        let path = self.path(from, goal)?;
        path.iter().skip(1).map(|tile| tile.as_dvec2()).chain([goal]).rfind(is_in_line)
    }

    /// Orders a move toward the goal and a look ahead. Returns false if there is no way there.
    pub fn go_to(&self, goal: DVec2, orders: &mut Orders) -> bool {
        let here = self.sense.position();
        let Some((waypoints, unseen)) = self.way_to(goal) else { return false };
        let look_at = unseen.filter(|at| at.distance(here) < 4.0).or(waypoints.first().copied());
        orders.look_along(look_at.map_or(DVec2::ZERO, |at| at - here));
        match waypoints.is_empty() {
            true => orders.halt(),
            false => orders.drive_through(&waypoints, self.safe_speed()),
        }
        true
    }

    /// Waypoints along the seen part of the path to the goal, and the path's first unseen tile.
    pub fn way_to(&self, goal: DVec2) -> Option<(Vec<DVec2>, Option<DVec2>)> {
        let here = self.sense.position();
        let path = self.path(here, goal)?;
        let seen = path.iter().take_while(|&&tile| self.sense.map.ground(tile).is_some()).count();
        let mut stops: Vec<_> = path[..seen].iter().map(|tile| tile.as_dvec2()).collect();
        if seen == path.len() && path.last() == Some(&tile_at(goal)) && self.has_room(goal) {
            stops.pop();
            stops.push(goal);
        }
        Some((self.straighten(here, &stops), path.get(seen).map(|tile| tile.as_dvec2())))
    }

    /// A speed that keeps the motor cool, and lets the unit stop near a gap, a drop or slick ground.
    pub fn safe_speed(&self) -> f64 {
        let (me, stats) = (self.sense.me(), self.sense.stats);
        // No frame shows heat, but the baseline says at what speed cooling keeps up with drag.
        let heat_per_meter =
            stats.motor_heat_factor * stats.motor_energy_cost * stats.drag / stats.max_acceleration;
        let can_overheat =
            heat_per_meter > 0.0 && stats.motor_safe_heat + stats.motor_critical_heat > 0.0;
        let cool = if can_overheat {
            (COOL_SHARE * stats.motor_cooling_rate / heat_per_meter).max(0.5)
        } else {
            f64::MAX
        };
        let top = stats
            .max_speed_meters_per_second
            .min(self.speed_limit)
            .min(self.sense.pace.unwrap_or(cool));
        let ahead = tile_at(me.position.xy() + 0.2 * me.velocity.xy());
        let is_risky = rectangle(ahead - 2, ahead + 2).any(|tile| {
            self.sense.map.ground(tile).is_some_and(|ground| match ground.terrain {
                Terrain::Gap | Terrain::Slick => true,
                terrain => !terrain.is_solid() && me.position.z - ground.elevation_meters > 1.0,
            })
        });
        if is_risky { top.min(CAUTIOUS_SPEED) } else { top }
    }

    fn path(&self, from: DVec2, goal: DVec2) -> Option<Vec<IVec2>> {
        find_path(self.sense.map, tile_at(from), tile_at(goal), &self.path_options)
    }

    /// Joins the stops of a path into as few straight legs as the ground allows.
    fn straighten(&self, mut from: DVec2, stops: &[DVec2]) -> Vec<DVec2> {
        let mut waypoints = Vec::new();
        // The first stop is the unit's own tile. It is needed only if the next is not in line.
        let mut next = usize::from(stops.len() > 1 && self.can_leave_for(from, stops[1]));
        while next < stops.len() && waypoints.len() < MAX_WAYPOINTS {
            let further =
                stops[next + 1..].iter().take_while(|&&stop| self.is_clear(from, stop)).count();
            from = stops[next + further];
            waypoints.push(from);
            next += further + 1;
        }
        waypoints
    }

    /// Whether the unit is lined up well enough to drive straight into the next tile.
    fn can_leave_for(&self, from: DVec2, next: DVec2) -> bool {
        let way = (next - tile_at(from).as_dvec2()).normalize_or_zero();
        (next - from).perp_dot(way).abs() < 0.25 || self.is_clear(from, next)
    }

    /// Whether the unit's whole width passes over seen, level, harmless floor.
    pub fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        let Some(start) = self.sense.map.ground(tile_at(from)) else { return false };
        let unfit = |tile: IVec2| {
            tile != tile_at(from)
                && (!self.is_like(tile, start) || self.path_options.occupied.contains(tile))
        };
        let width = self.sense.stats.body_radius_meters + CLEARANCE_METERS;
        let beside = (to - from).normalize_or_zero().perp() * width;
        [DVec2::ZERO, beside, -beside]
            .iter()
            .all(|&side| first_blocked(from + side, to + side, unfit).is_none())
    }

    fn is_like(&self, tile: IVec2, start: Ground) -> bool {
        self.sense.map.ground(tile).is_some_and(|ground| {
            let plain = matches!(ground.terrain, Terrain::Floor | Terrain::EnergyWell);
            let same = ground.terrain == start.terrain && ground.terrain != Terrain::Hazard;
            (plain || same) && ground.elevation_meters == start.elevation_meters
        })
    }

    /// Whether the unit could stand at a point and touch nothing.
    pub fn has_room(&self, at: DVec2) -> bool {
        let reach = self.sense.stats.body_radius_meters + CLEARANCE_METERS;
        self.sense.map.ground(tile_at(at)).is_some_and(|ground| {
            self.sense.map.may_have_floor(tile_at(at))
                && DIAGONALS
                    .iter()
                    .all(|corner| self.is_like(tile_at(at + corner.as_dvec2() * reach), ground))
        })
    }
}
