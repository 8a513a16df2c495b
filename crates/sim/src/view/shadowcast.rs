//! Finds the tiles that light from an eye reaches.
//!
//! It casts from the eye's exact position and not from its tile's centre, so it agrees with the
//! lines of sight used for bodies. Each quarter of the circle is swept row by row with beams, which
//! walls narrow and split. A diagonal joint leaves a beam no width, so nothing passes it.

use tickpit_arena::Map;
use tickpit_protocol::space::{DVec2, IVec2, direction, tile_at, turn_between};

use super::sight::Eye;

/// A beam, or its overlap with a tile, narrower than this is only an edge.
const SLIVER: f64 = 1e-7;

/// The slopes, sideways over forward, between which light travels.
#[derive(Debug, Clone, Copy)]
struct Beam {
    low: f64,
    high: f64,
}

/// Calls `reach` for each tile that some light falls on. It may name a tile twice, or one a little
/// out of range.
pub(super) fn sweep(map: &Map, eye: &Eye, mut reach: impl FnMut(IVec2)) {
    let (mut beams, mut next) = (Vec::new(), Vec::new());
    for (degrees, forward) in
        [(0.0, IVec2::X), (90.0, IVec2::Y), (180.0, IVec2::NEG_X), (270.0, IVec2::NEG_Y)]
    {
        let home = tile_at(eye.position);
        let offset = eye.position - home.as_dvec2();
        let sideways = forward.perp();
        let eye_at = DVec2::new(offset.dot(sideways.as_dvec2()), offset.dot(forward.as_dvec2()));
        beams.clear();
        beams.extend(opening_beams(eye, degrees));
        for depth in 0.. {
            let near = (f64::from(depth) - 0.5 - eye_at.y).max(0.0);
            if beams.is_empty() || near > eye.cone.range_meters {
                break;
            }
            let row =
                Row { near, far: (f64::from(depth) + 0.5 - eye_at.y).max(SLIVER), eye_x: eye_at.x };
            let start = home + forward * depth;
            let mut is_open = |column: i32| {
                let tile = start + sideways * column;
                reach(tile);
                !map.ground(tile).terrain.is_solid()
            };
            for beam in beams.drain(..) {
                row.pass(beam, &mut is_open, &mut next);
            }
            std::mem::swap(&mut beams, &mut next);
        }
    }
}

/// The parts of the eye's arc that lie in the quarter around a heading.
fn opening_beams(eye: &Eye, quarter_degrees: f64) -> impl Iterator<Item = Beam> {
    // A hair wider than the arc, so that one of no width still lights its own line.
    let half_arc = eye.cone.arc_degrees / 2.0 + 1e-3;
    let centre = if half_arc >= 180.0 {
        0.0
    } else {
        turn_between(quarter_degrees, eye.cone.heading_degrees)
    };
    let slope = |degrees: f64| {
        let way = direction(degrees.clamp(-45.0, 45.0));
        way.y / way.x
    };
    [centre - 360.0, centre, centre + 360.0]
        .into_iter()
        .filter(move |centre| centre - half_arc < 45.0 && centre + half_arc > -45.0)
        .map(move |centre| Beam { low: slope(centre - half_arc), high: slope(centre + half_arc) })
}

/// One row of tiles, by its distances from the eye. Column 0 is straight ahead.
struct Row {
    near: f64,
    far: f64,
    eye_x: f64,
}

impl Row {
    /// The columns that a beam covers at a distance.
    fn columns(&self, beam: Beam, distance: f64) -> (i32, i32) {
        let column = |x: f64| (self.eye_x + x + 0.5).floor() as i32;
        let (first, last) =
            (column(beam.low * distance + SLIVER), column(beam.high * distance - SLIVER));
        (first.min(last), last)
    }

    /// Lights the row's tiles through `is_open`, and adds what gets through to `onward`.
    fn pass(&self, beam: Beam, is_open: &mut impl FnMut(i32) -> bool, onward: &mut Vec<Beam>) {
        let (first, last) = if self.near == 0.0 { (0, 0) } else { self.columns(beam, self.near) };
        let mut run_start = None;
        for column in first..=last + 1 {
            match (column <= last && is_open(column), run_start) {
                (true, None) => run_start = Some(column),
                (false, Some(start)) => {
                    onward.extend(self.through(beam, start, column - 1, is_open));
                    run_start = None;
                }
                _ => {}
            }
        }
    }

    /// What is left of the light that enters a run of open tiles. It may leave by a neighbour of
    /// the run, as no slope here is steep enough to cross more than one column in a row.
    fn through(
        &self,
        mut beam: Beam,
        first: i32,
        last: i32,
        is_open: &mut impl FnMut(i32) -> bool,
    ) -> Option<Beam> {
        let (left, right) =
            (f64::from(first) - 0.5 - self.eye_x, f64::from(last) + 0.5 - self.eye_x);
        if self.near > 0.0 {
            beam = Beam {
                low: beam.low.max(left / self.near),
                high: beam.high.min(right / self.near),
            };
        }
        let (leftmost, rightmost) = self.columns(beam, self.far);
        if leftmost < first && !is_open(first - 1) {
            beam.low = left / self.far;
        }
        if rightmost > last && !is_open(last + 1) {
            beam.high = right / self.far;
        }
        (beam.high - beam.low > SLIVER).then_some(beam)
    }
}
