//! The route that the `travel` tool takes. It stays on tiles that the unit has seen.

use tickpit_geometry::{DVec2, IVec2, heading, tile_at};
use tickpit_player::{KnownMap, PathOptions, TileSet, find_path, find_path_toward, turning_points};
use tickpit_protocol::MAX_WAYPOINTS;

use crate::{Seat, glances::Glances};

pub(crate) struct Route {
    pub waypoints: Vec<DVec2>,
    /// The last waypoint.
    pub end: DVec2,
    /// Whether it ends on the tile that was asked for.
    pub is_whole: bool,
    pub aim_degrees: f64,
    /// A description for the model.
    pub summary: String,
}

/// The known way to the goal's tile. Without one, the known part of the way that would be best if every
/// unseen tile were floor. If even that is none, the way to the nearest tile.
///
/// If it `looks_ahead`, it also stops before a tile that a new stage may have changed.
pub(crate) fn plan(seat: &Seat, goal: DVec2, looks_ahead: bool) -> Result<Route, String> {
    let seen = &seat.frame.observation;
    let bodies = (seen.visible_players.iter().map(|it| (&it.player.id, it.player.position)))
        .chain(seen.visible_corpses.iter().map(|it| (&it.id, it.position)))
        .chain(seen.visible_objects.iter().map(|it| (&it.id, it.position)));
    let obstacles = bodies.filter(|(id, _)| seen.me.towing_id.as_ref() != Some(id));
    let occupied = obstacles.map(|(_, at)| tile_at(at.xy())).collect();
    let looks_ahead = looks_ahead && Glances::can_look_ahead(&seen.me, &seat.baseline.agent_stats);
    let glances = seat.glances.as_ref().filter(|_| looks_ahead);
    plan_on(&seat.map, occupied, seen.me.position.xy(), goal, glances)
}

fn plan_on(
    map: &KnownMap,
    occupied: TileSet,
    from: DVec2,
    to: DVec2,
    glances: Option<&Glances>,
) -> Result<Route, String> {
    let (start, goal) = (tile_at(from), tile_at(to));
    if !map.contains(goal) {
        let last = map.size() - 1;
        return Err(format!(
            "that is off the map. Give x from 0 to {} and y from 0 to {}.",
            last.x, last.y
        ));
    }
    let known = PathOptions { crosses_unseen: false, occupied, max_searched_tiles: None };
    let hopeful = PathOptions { crosses_unseen: true, ..known.clone() };
    let found =
        find_path(map, start, goal, &known).or_else(|| find_path(map, start, goal, &hopeful));
    let mut path = found.unwrap_or_else(|| find_path_toward(map, start, goal, &known));
    let is_known =
        |tile| map.ground(tile).is_some() && glances.is_none_or(|it| it.have_covered(map, tile));
    // A diagonal step also passes over the two tiles beside it.
    let unseen_in = |step: &[IVec2]| {
        let passed = [step[1], step[0].with_x(step[1].x), step[0].with_y(step[1].y)];
        passed.into_iter().find(|&tile| tile != start && !is_known(tile))
    };
    let edge =
        path.windows(2).enumerate().find_map(|(index, step)| Some((index, unseen_in(step)?)));
    if let Some((index, _)) = edge {
        path.truncate(index + 1);
    }
    let end = path.last().copied().unwrap_or(start);
    let meters = path.windows(2).fold(0.0, |sum, it| sum + (it[1] - it[0]).as_dvec2().length());
    let mut summary = format!("Route: {meters:.0} m to ({}, {}).", end.x, end.y);
    if edge.is_some_and(|(_, tile)| map.ground(tile).is_some()) {
        summary +=
            " There you look ahead, since this stage may have changed tiles that you remember.";
    } else if edge.is_some() {
        summary += " That is the edge of what you have seen, on the way that looks best.";
    } else if start == goal {
        summary += " You were on that tile already; give the x and y of where you want to be.";
    } else if end != goal {
        let why_not = match map.terrain(goal) {
            Some(terrain) if !terrain.has_floor() => format!("that tile is {terrain}"),
            _ => "no way leads there on the map as you know it".to_owned(),
        };
        if end == start {
            return Err(format!("{why_not}, and you can get no nearer. Choose another tile."));
        }
        summary += &format!(" That is as near as you can plan, since {why_not}.");
    }

    let mut waypoints: Vec<_> =
        turning_points(&path).chain([end]).map(|it| it.as_dvec2()).collect();
    // A unit that is off the line of its first leg joins that at the next tile, or else clips a corner.
    if let [_, next, ..] = path[..] {
        let (along, off) = ((next - start).as_dvec2().normalize(), from - start.as_dvec2());
        if off.perp_dot(along).abs() > 0.1 {
            waypoints.insert(0, start.as_dvec2() + along * (off.dot(along).max(0.0) + 0.3));
        }
    }
    let is_cut = waypoints.len() > MAX_WAYPOINTS;
    waypoints.truncate(MAX_WAYPOINTS);
    let last = waypoints[waypoints.len() - 1];
    if is_cut {
        summary +=
            &format!(" You will stop at ({}, {}); call `travel` again from there.", last.x, last.y);
    }
    let look = edge.map_or(to - from, |(_, unseen)| (unseen - end).as_dvec2());
    let is_whole = end == goal && !is_cut;
    Ok(Route { waypoints, end: last, is_whole, aim_degrees: heading(look), summary })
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
        let route =
            plan_on(&map, TileSet::default(), DVec2::ONE, IVec2::from(goal).as_dvec2(), None)
                .unwrap();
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
