//! The protocol's conventions for time, angles, tiles and rounding.
//!
//! The simulation and the bots both compute with these, so every function gives the same bits on
//! every CPU: trigonometry comes from `libm`, never from the platform.

pub use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub const TICKS_PER_SECOND: u64 = 60;
pub const TICKS_PER_STEP: u64 = 3;
pub const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;
pub const STEP_SECONDS: f64 = TICKS_PER_STEP as f64 / TICKS_PER_SECOND as f64;

/// The whole number of ticks nearest to a duration.
pub fn ticks(seconds: f64) -> u64 {
    (seconds * TICKS_PER_SECOND as f64).round() as u64
}

pub fn seconds(ticks: u64) -> f64 {
    ticks as f64 / TICKS_PER_SECOND as f64
}

/// A point on the map, or a velocity. `x` grows to the right and `y` downward.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A point on the map with its height, in metres.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Position {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Point {
    pub fn rounded(at: DVec2) -> Self {
        Self { x: round3(at.x), y: round3(at.y) }
    }

    pub fn xy(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

impl Position {
    pub fn rounded(at: DVec2, z: f64) -> Self {
        Self { x: round3(at.x), y: round3(at.y), z: round3(z) }
    }

    pub fn xy(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

/// Rounds to the three decimals that frames carry. Adding zero turns `-0.0` into `0.0`.
pub fn round3(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

/// Reduces any finite angle to [0, 360).
pub fn reduce_degrees(degrees: f64) -> f64 {
    if (0.0..360.0).contains(&degrees) {
        return degrees + 0.0;
    }
    let rest = libm::fmod(degrees, 360.0);
    let lifted = if rest < 0.0 { rest + 360.0 } else { rest + 0.0 };
    if lifted < 360.0 { lifted } else { 0.0 }
}

/// An angle as frames report it: three decimals, in [0, 360).
pub fn round_degrees(degrees: f64) -> f64 {
    reduce_degrees(round3(reduce_degrees(degrees)))
}

/// The short way from one heading to another, in (-180, 180].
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

/// The tiles of a rectangle, both corners included, row by row.
pub fn rectangle(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

/// The tile under a point: tile centres have integer coordinates.
pub fn tile_at(at: DVec2) -> IVec2 {
    (at + 0.5).floor().as_ivec2()
}

/// Walks the tiles from `from` to `to`, and gives the fraction of the way at which the first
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
    while tile != last {
        let crossing = |axis: usize| {
            if tile[axis] == last[axis] {
                return f64::INFINITY;
            }
            (f64::from(tile[axis]) + 0.5 * f64::from(stride[axis]) - from[axis]) / travel[axis]
        };
        let (x_crossing, y_crossing) = (crossing(0), crossing(1));
        let (beside, below) = (tile + stride.with_y(0), tile + stride.with_x(0));
        let fraction = x_crossing.min(y_crossing);
        if (x_crossing - y_crossing).abs() < SAME_MOMENT {
            if blocked(beside) && blocked(below) {
                return Some(fraction);
            }
            tile += stride;
        } else {
            tile = if x_crossing < y_crossing { beside } else { below };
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
