//! Angles, tiles and rounding.
//!
//! The simulation and the bots both compute with these, so every function gives the same bits on
//! every CPU: trigonometry comes from `libm`, never from the platform.

mod sparse;

pub use glam::{DVec2, IVec2, Vec2Swizzles};
pub use sparse::Sparse;

/// Rounds to the three decimals that frames carry. Adding zero turns `-0.0` into `0.0`.
#[inline]
pub fn round3(value: f64) -> f64 {
    nearest_whole(value * 1000.0) / 1000.0 + 0.0
}

/// The same as `round`, which on x86-64 is a call into the C library.
#[inline]
pub fn nearest_whole(value: f64) -> f64 {
    // From here up every number is whole, so adding it rounds, though a half to the even side.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let size = value.abs();
    let lift = if size < WHOLE { WHOLE } else { 0.0 };
    let nearest = (size + lift) - lift;
    (nearest + if size - nearest == 0.5 { 1.0 } else { 0.0 }).copysign(value)
}

/// Reduces any finite angle to [0, 360).
#[inline]
pub fn reduce_degrees(degrees: f64) -> f64 {
    if (0.0..360.0).contains(&degrees) {
        return degrees + 0.0;
    }
    let rest = if degrees.abs() < 360.0 { degrees } else { libm::fmod(degrees, 360.0) };
    let lifted = if rest < 0.0 { rest + 360.0 } else { rest + 0.0 };
    if lifted < 360.0 { lifted } else { 0.0 }
}

/// An angle as frames report it: three decimals, in [0, 360).
#[inline]
pub fn round_degrees(degrees: f64) -> f64 {
    reduce_degrees(round3(reduce_degrees(degrees)))
}

/// The short way from one heading to another, in (-180, 180].
#[inline]
pub fn turn_between(from_degrees: f64, to_degrees: f64) -> f64 {
    let turn = reduce_degrees(to_degrees - from_degrees);
    if turn > 180.0 { turn - 360.0 } else { turn }
}

/// The unit vector of a heading. It is exact on the axes and the same for a heading and its mirror
/// image, so that a unit sent along a row stays on it and neither side of a map has an edge.
pub fn direction(degrees: f64) -> DVec2 {
    let degrees = reduce_degrees(degrees);
    let (half, y_sign) = if degrees > 180.0 { (360.0 - degrees, -1.0) } else { (degrees, 1.0) };
    let (quarter, x_sign) = if half > 90.0 { (180.0 - half, -1.0) } else { (half, 1.0) };
    let sine = |degrees: f64| libm::sin(degrees.to_radians());
    DVec2::new(x_sign * sine(90.0 - quarter), y_sign * sine(quarter))
}

/// The heading of a vector, in [0, 360). The zero vector has heading 0.
pub fn heading(vector: DVec2) -> f64 {
    reduce_degrees(libm::atan2(vector.y + 0.0, vector.x + 0.0).to_degrees())
}

/// The steps to the four tiles that share an edge with a tile. Searches break ties in this order.
pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The steps to the four tiles that share only a corner with a tile.
pub const DIAGONALS: [IVec2; 4] =
    [IVec2::ONE, IVec2::new(-1, 1), IVec2::NEG_ONE, IVec2::new(1, -1)];

/// Of equals, the first.
pub fn nearest<T>(
    to: DVec2,
    things: impl Iterator<Item = T>,
    place: impl Fn(&T) -> DVec2,
) -> Option<T> {
    things.min_by(|a, b| place(a).distance(to).total_cmp(&place(b).distance(to)))
}

/// The tiles of a rectangle, both corners included, row by row.
#[inline]
pub fn rectangle(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    std::iter::successors(first.cmple(last).all().then_some(first), move |tile| {
        if tile.x < last.x {
            return Some(IVec2::new(tile.x + 1, tile.y));
        }
        (tile.y < last.y).then(|| IVec2::new(first.x, tile.y + 1))
    })
}

/// The tile under a point: tile centres have integer coordinates.
#[inline]
pub fn tile_at(at: DVec2) -> IVec2 {
    IVec2::new(line_at(at.x), line_at(at.y))
}

/// The row or the column that a coordinate is in.
#[inline]
fn line_at(coordinate: f64) -> i32 {
    floor_within(coordinate + 0.5, i32::MIN.into(), i32::MAX.into())
}

/// The floor of a number, kept between two whole numbers. On x86-64 `floor` is a call into the C
/// library, and a cast slow.
#[inline]
pub fn floor_within(value: f64, least: f64, most: f64) -> i32 {
    // With this added, a number's low bits are the whole number nearest to it.
    const BIAS: f64 = (3_u64 << 51) as f64;
    let value = if value < least { least } else { value };
    let value = if value > most { most } else { value };
    let biased = value + BIAS;
    (biased.to_bits() as i32).wrapping_sub((biased - BIAS > value).into())
}

/// Walks the tiles from `from` to `to`, and returns the fraction of the way at which the first
/// `blocked` one is entered. The starting tile never blocks. A line through the very point where
/// two blocked tiles touch is stopped there; one that grazes a single corner goes on.
pub fn first_blocked(
    from: DVec2,
    to: DVec2,
    mut blocked: impl FnMut(IVec2) -> bool,
) -> Option<f64> {
    const SAME_MOMENT: f64 = 1e-9;
    let (mut tile, last) = (tile_at(from), tile_at(to));
    let stride = (last - tile).signum();
    let travel = to - from;
    let crossing = |line: i32, last: i32, stride: i32, from: f64, travel: f64| match line == last {
        true => f64::INFINITY,
        false => (f64::from(line) + 0.5 * f64::from(stride) - from) / travel,
    };
    let x_crossing_from = |x| crossing(x, last.x, stride.x, from.x, travel.x);
    let y_crossing_from = |y| crossing(y, last.y, stride.y, from.y, travel.y);
    let (mut x_crossing, mut y_crossing) = (x_crossing_from(tile.x), y_crossing_from(tile.y));
    while tile != last {
        let fraction;
        if (x_crossing - y_crossing).abs() < SAME_MOMENT {
            fraction = x_crossing.min(y_crossing);
            if blocked(tile + stride.with_y(0)) && blocked(tile + stride.with_x(0)) {
                return Some(fraction);
            }
            tile += stride;
            (x_crossing, y_crossing) = (x_crossing_from(tile.x), y_crossing_from(tile.y));
        } else if x_crossing < y_crossing {
            tile.x += stride.x;
            fraction = std::mem::replace(&mut x_crossing, x_crossing_from(tile.x));
        } else {
            tile.y += stride.y;
            fraction = std::mem::replace(&mut y_crossing, y_crossing_from(tile.y));
        }
        if blocked(tile) {
            return Some(fraction);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_finite_angle_is_reported_in_one_turn() {
        for degrees in [-1e308, -720.0, -1e-20, -0.0, 359.9996, 360.0, 1e308] {
            let reported = round_degrees(degrees);
            assert!((0.0..360.0).contains(&reported), "{degrees} gave {reported}");
            assert!(reported.is_sign_positive());
        }
        assert_eq!(round_degrees(-90.0), 270.0);
    }

    #[test]
    fn rounding_agrees_with_the_standard_library_on_both_sides_of_every_edge() {
        let edges = (-4000..4000).map(|count| f64::from(count) / 2000.0);
        let large = [1e11 + 0.0005, 4e9, -4e9, 4.5036e12, 9.0072e12, 1e300, f64::NEG_INFINITY];
        for edge in edges.chain(large) {
            for value in [edge.next_down(), edge, edge.next_up()] {
                let expected = (value * 1000.0).round() / 1000.0 + 0.0;
                assert_eq!(round3(value).to_bits(), expected.to_bits(), "{value}");
                assert_eq!(line_at(value), (value + 0.5).floor() as i32, "{value}");
            }
        }
    }

    #[test]
    fn zero_degrees_is_right_and_ninety_is_down() {
        assert_eq!(direction(0.0), DVec2::X);
        assert_eq!(direction(90.0), DVec2::Y);
        assert_eq!(direction(150.0), direction(30.0) * DVec2::new(-1.0, 1.0));
        assert_eq!(heading(DVec2::NEG_Y), 270.0);
    }

    #[test]
    fn a_line_is_stopped_by_a_diagonal_joint_and_not_by_one_corner() {
        let (from, to) = (DVec2::ZERO, DVec2::splat(2.0));
        assert_eq!(first_blocked(from, to, |tile| tile.x + tile.y == 1), Some(0.25));
        assert_eq!(first_blocked(from, to, |tile| tile == IVec2::X), None);
    }
}
