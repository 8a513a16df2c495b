//! Whether a wall stands between two points. [`first_blocked`] defines the answer, and goes tile by
//! tile. This module gets the same answer a row at a time.

use tickpit_geometry::{DVec2, Vec2Swizzles, first_blocked, tile_at};

use super::BitGrid;

/// Positions along a row are fixed-point numbers, with this many parts per tile.
const PARTS: i64 = 1 << 32;

/// Nearer to a corner than this, rounding could decide which tiles a line enters.
const CORNER_PARTS: i64 = PARTS / 10_000;

/// A line that rises less than this has no slope that can be relied on.
const FLAT_METERS: f64 = 1e-3;

#[inline(never)]
pub(super) fn is_clear(solid: &BitGrid, from: DVec2, to: DVec2) -> bool {
    by_rows(solid, from, to).unwrap_or_else(|| by_tiles(solid, from, to))
}

#[cold]
fn by_tiles(solid: &BitGrid, from: DVec2, to: DVec2) -> bool {
    first_blocked(from, to, |tile| solid.get(tile).unwrap_or(true)).is_none()
}

/// Returns `None` where `first_blocked` has a special case, or where rounding could decide.
#[inline]
fn by_rows(solid: &BitGrid, mut from: DVec2, mut to: DVec2) -> Option<bool> {
    let (mut first, mut last) = (tile_at(from), tile_at(to));
    if !solid.contains(last) || solid.get(first)? {
        return None;
    }
    // Rows are taken along the line's main direction, so that the line crosses few of them.
    let is_steep = (to.y - from.y).abs() > (to.x - from.x).abs();
    if is_steep {
        (from, to, first, last) = (from.yx(), to.yx(), first.yx(), last.yx());
    }
    let has_wall = |row, one: i32, other: i32| {
        let line = solid.line(is_steep.into(), row);
        solid.find(line, true, one.min(other), one.max(other)).is_some()
    };
    let (mut row, mut column) = (first.y, first.x);
    if row != last.y {
        let (travel, stride) = (to - from, if last.y > row { 1 } else { -1 });
        if travel.y.abs() < FLAT_METERS {
            return None;
        }
        let slope = travel.x / travel.y.abs();
        let to_edge = 0.5 + (f64::from(row) - from.y) * f64::from(stride);
        let in_parts = |meters: f64| (meters * PARTS as f64) as i64;
        let (mut exit, step) = (in_parts(from.x + 0.5 + slope * to_edge), in_parts(slope));
        while row != last.y {
            if (exit + CORNER_PARTS).rem_euclid(PARTS) < 2 * CORNER_PARTS {
                return None;
            }
            let exit_column = exit.div_euclid(PARTS) as i32;
            if has_wall(row, column, exit_column) {
                return Some(false);
            }
            (row, column, exit) = (row + stride, exit_column, exit + step);
        }
    }
    Some(!has_wall(row, column, last.x))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;
    use tickpit_geometry::{IVec2, rectangle};

    use super::*;

    #[test]
    fn rows_and_tiles_agree_also_at_corners_on_edges_and_off_the_map() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut verdicts = [0; 3];
        for (width, height, share) in [(7, 9, 0.2), (24, 24, 0.06), (150, 5, 0.01), (4, 131, 0.01)]
        {
            let size = IVec2::new(width, height);
            let mut solid = BitGrid::new(size);
            for tile in rectangle(IVec2::ZERO, size - 1) {
                solid.set(tile, rng.random_bool(share));
            }
            let mut coordinate = |tiles: i32| {
                let half_way = f64::from(rng.random_range(-1..=2 * tiles)) / 2.0;
                let nudge = [0.0, 1e-16, 1e-9, 1e-4, 1e-3, 0.5, 0.5][rng.random_range(0..7)];
                half_way + nudge * rng.random_range(-1.0..1.0)
            };
            for _ in 0..50_000 {
                let [from, to] =
                    [(); 2].map(|()| DVec2::new(coordinate(width), coordinate(height)));
                let rule = by_tiles(&solid, from, to);
                assert_eq!(is_clear(&solid, from, to), rule, "from {from} to {to} in {size}");
                verdicts[by_rows(&solid, from, to).map_or(2, usize::from)] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count > 10_000), "each is met often: {verdicts:?}");
    }
}
