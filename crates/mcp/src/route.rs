//! The route that the `travel` tool takes over the tiles that a unit has seen.

use tickpit_geometry::{DVec2, IVec2, tile_at};
use tickpit_player::{KnownMap, PathOptions, TileSet, find_path_toward, turning_points};
use tickpit_protocol::{Baseline, Observation};

const MAX_WAYPOINTS: usize = 32;

pub(crate) struct Route {
    pub waypoints: Vec<DVec2>,
    /// A description for the model.
    pub summary: String,
}

/// Plans a route to the goal's tile, or else to the reachable tile nearest to it. The observation
/// must hold every tile that the unit has seen.
pub(crate) fn plan(
    observation: &Observation,
    baseline: &Baseline,
    goal: DVec2,
) -> Result<Route, String> {
    let mut map = KnownMap::for_arena(baseline);
    map.learn(observation);
    let bodies = (observation.visible_players.iter().map(|it| it.player.position))
        .chain(observation.visible_corpses.iter().map(|it| it.position))
        .chain(observation.visible_objects.iter().map(|it| it.position));
    let occupied = bodies.map(|at| tile_at(at.xy())).collect();
    plan_on(&map, occupied, observation.me.position.xy(), tile_at(goal))
}

fn plan_on(map: &KnownMap, occupied: TileSet, from: DVec2, goal: IVec2) -> Result<Route, String> {
    if !map.contains(goal) {
        let last = map.size() - 1;
        return Err(format!(
            "That is off the map. Give x from 0 to {} and y from 0 to {}.",
            last.x, last.y
        ));
    }
    let start = tile_at(from);
    let options = PathOptions { crosses_unseen: false, occupied, max_searched_tiles: None };
    let path = find_path_toward(map, start, goal, &options);
    let end = path.last().copied().unwrap_or(start);
    let why_not = match map.tile(goal).map(|tile| tile.ground.terrain) {
        None => "you have not seen that tile".into(),
        Some(terrain) if !terrain.has_floor() => format!("that tile is {terrain}"),
        Some(_) => "no way there is known".to_owned(),
    };
    if end == start && end != goal {
        return Err(format!(
            "Nothing was sent: {why_not}, and you can get no nearer over known tiles. `act` with `aim` or \
             `scan` to see more, or `travel` to a tile beside a `?`."
        ));
    }

    // The unit first goes to the centre of its own tile, so that no leg clips a corner.
    let is_off_centre = from.distance(start.as_dvec2()) > 0.1 && end != start;
    let stops = is_off_centre.then_some(start).into_iter().chain(turning_points(&path));
    let mut waypoints: Vec<_> = stops.chain([end]).map(|tile| tile.as_dvec2()).collect();
    let meters: f64 = path.windows(2).map(|pair| (pair[1] - pair[0]).as_dvec2().length()).sum();
    let mut summary = format!("Route: {meters:.0} m to ({}, {}).", end.x, end.y);
    if end != goal {
        summary += &format!(" That is as near as you can plan, since {why_not}.");
    }
    if waypoints.len() > MAX_WAYPOINTS {
        waypoints.truncate(MAX_WAYPOINTS);
        let last = waypoints[MAX_WAYPOINTS - 1];
        summary +=
            &format!(" You will stop at ({}, {}); call `travel` again from there.", last.x, last.y);
    }
    Ok(Route { waypoints, summary })
}

#[cfg(test)]
mod tests {
    use tickpit_player::{KnownTile, Owner};
    use tickpit_protocol::Ground;

    use super::*;

    /// The waypoints from (1, 1) to a goal. The rows get an unseen outer ring.
    fn waypoints(rows: &[&str], goal: [i32; 2]) -> Vec<[i32; 2]> {
        let mut map = KnownMap::new(IVec2::new(rows[0].len() as i32, rows.len() as i32) + 2);
        for (y, row) in (1..).zip(rows) {
            for (x, glyph) in (1..).zip(row.chars()) {
                let ground = Ground::from_glyph(glyph).unwrap();
                map.set(IVec2::new(x, y), KnownTile { ground, owner: Owner::Nobody });
            }
        }
        let route = plan_on(&map, TileSet::default(), DVec2::ONE, goal.into()).unwrap();
        route.waypoints.into_iter().map(|at| tile_at(at).to_array()).collect()
    }

    #[test]
    fn a_route_cuts_no_corner_over_slick_ground_or_beside_a_gap() {
        assert_eq!(waypoints(&["..", ".."], [2, 2]), [[2, 2]]);
        assert_eq!(waypoints(&[".~", ".."], [2, 2]), [[1, 2], [2, 2]]);
        assert_eq!(waypoints(&[".._", "..."], [2, 2]), [[1, 2], [2, 2]]);
    }

    #[test]
    fn a_route_goes_round_a_hazard_only_if_that_adds_under_six_metres() {
        assert_eq!(waypoints(&[".!.", ".#.", "..."], [3, 1]), [[1, 3], [3, 3], [3, 1]]);
        assert_eq!(waypoints(&[".!.", ".#.", ".#.", ".#.", "..."], [3, 1]), [[3, 1]]);
    }
}
