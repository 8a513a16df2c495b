//! Finds the tiles that light from an eye reaches.
//!
//! It casts from the eye's exact position and not from its tile's centre, so it agrees with the
//! lines of sight used for bodies. Each quarter of the circle is swept row by row with beams, which
//! walls narrow and split. A diagonal joint leaves a beam no width, so nothing passes it.

use tickpit_geometry::{IVec2, floor_within, tile_at, turn_between};

use super::{
    bit_grid::{BitGrid, Line},
    sight::Eye,
};

/// A beam, or its overlap with a tile, narrower than this is only an edge.
const EPSILON: f64 = 1e-7;

/// The slopes, sideways over forward, between which light travels.
#[derive(Debug, Clone, Copy)]
struct Beam {
    low: f64,
    high: f64,
}

/// Each quarter's heading, the axis that its rows run along, and which way on the other is forward.
const QUARTERS: [(f64, usize, i32); 4] =
    [(0.0, 1, 1), (90.0, 0, 1), (180.0, 1, -1), (270.0, 0, -1)];

/// Calls `reach` for each tile that some light falls on and that is not set in `known`, and sets
/// the tile in `known` if `reach` returns true. `reach` may be called twice for a tile, or for a
/// tile a little out of range.
pub(super) fn sweep(
    solid: &BitGrid,
    known: &mut BitGrid,
    eye: &Eye,
    reach: &mut dyn FnMut(IVec2) -> bool,
) {
    let home = tile_at(eye.position);
    let offset = eye.position - home.as_dvec2();
    if !solid.contains(home) {
        return;
    }
    for (degrees, axis, forward) in QUARTERS {
        let mut quarter = Quadrant {
            solid,
            known,
            reach,
            axis,
            forward,
            home_row: home[1 - axis],
            home_column: home[axis],
            last_row: solid.size()[1 - axis] - 1,
            last_column: f64::from(solid.size()[axis] - 1),
            eye_x: eye.position[axis],
            eye_y: offset[1 - axis] * f64::from(forward),
            range_meters: eye.cone.range_meters,
        };
        // Columns count along the axis. In two of the quarters that is opposite to the direction in
        // which headings increase.
        let is_mirrored = (axis == 0) == (forward > 0);
        for Beam { low, high } in opening_beams(eye, degrees) {
            let beam =
                if is_mirrored { Beam { low: -high, high: -low } } else { Beam { low, high } };
            quarter.cast(beam, (home[axis], home[axis]), 0);
        }
    }
}

/// The parts of the eye's arc that lie in the quarter around a heading.
fn opening_beams(eye: &Eye, quarter_degrees: f64) -> impl Iterator<Item = Beam> {
    // The beam is slightly wider than the arc, so that an arc of zero width still lights its own
    // line.
    let half_arc = eye.cone.arc_degrees / 2.0 + 1e-3;
    let centre = if half_arc >= 180.0 {
        0.0
    } else {
        turn_between(quarter_degrees, eye.cone.heading_degrees)
    };
    let slope = |degrees: f64| {
        if degrees.abs() >= 45.0 {
            return degrees.signum();
        }
        libm::tan(degrees.to_radians())
    };
    [centre - 360.0, centre, centre + 360.0]
        .into_iter()
        .filter(move |centre| centre - half_arc < 45.0 && centre + half_arc > -45.0)
        .map(move |centre| Beam { low: slope(centre - half_arc), high: slope(centre + half_arc) })
}

/// A quarter of the circle, seen as rows ahead of the eye. Rows and columns have the map's numbers.
struct Quadrant<'a> {
    solid: &'a BitGrid,
    known: &'a mut BitGrid,
    reach: &'a mut dyn FnMut(IVec2) -> bool,
    axis: usize,
    forward: i32,
    home_row: i32,
    home_column: i32,
    last_row: i32,
    last_column: f64,
    /// The eye's position along a row, and how far forward it is in its tile.
    eye_x: f64,
    eye_y: f64,
    range_meters: f64,
}

/// The first and the last column of a stretch of a row.
type Span = (i32, i32);

/// One row of tiles, with its distances from the eye.
#[derive(Clone, Copy)]
struct Row {
    number: i32,
    line: Line,
    near: f64,
    far: f64,
}

impl Quadrant<'_> {
    /// Follows a beam from the row that it enters by these columns. Where it splits, all but the
    /// last part are cast on their own.
    fn cast(&mut self, mut beam: Beam, mut entry: Span, first_depth: i32) {
        for depth in first_depth.. {
            let number = self.home_row + self.forward * depth;
            let near = f64::from(depth) - 0.5 - self.eye_y;
            if near > self.range_meters || !(0..=self.last_row).contains(&number) {
                return;
            }
            let (line, far) =
                (self.solid.line(self.axis, number), f64::from(depth) + 0.5 - self.eye_y);
            let row = Row { number, line, near, far: if far > EPSILON { far } else { EPSILON } };
            let span = if near <= 0.0 { (self.home_column, self.home_column) } else { entry };
            let onward = match self.solid.find(line, true, span.0, span.1) {
                None => self.through(row, beam, span),
                Some(_) => self.among_walls(row, beam, span, depth),
            };
            let Some(onward) = onward else { return };
            (beam, entry) = onward;
        }
    }

    /// Splits a beam among the runs of open tiles that it enters, and returns the last part.
    #[inline(always)]
    fn among_walls(
        &mut self,
        row: Row,
        beam: Beam,
        (first, last): Span,
        depth: i32,
    ) -> Option<(Beam, Span)> {
        self.light(row, (first, last));
        let (mut onward, mut column) = (None, first);
        while let Some(start) = self.solid.find(row.line, false, column, last) {
            column = self.solid.find(row.line, true, start, last).unwrap_or(last + 1);
            let (low, high) = (self.edge(start) / row.near, self.edge(column) / row.near);
            let part = Beam { low: beam.low.max(low), high: beam.high.min(high) };
            if let Some(part) = self.through(row, part, (start, column - 1))
                && let Some((earlier, entry)) = onward.replace(part)
            {
                self.cast(earlier, entry, depth + 1);
            }
        }
        onward
    }

    /// What is left of the light that enters a run of open tiles, and where it leaves the row. That
    /// may be by a neighbour of the run, as no slope here crosses more than one column in a row.
    #[inline(always)]
    fn through(&mut self, row: Row, mut beam: Beam, (first, last): Span) -> Option<(Beam, Span)> {
        let (mut leftmost, mut rightmost) = self.columns(beam, row.far);
        self.light(row, (first.min(leftmost), last.max(rightmost)));
        if leftmost < first && self.solid.is_set(row.line, first - 1) {
            (beam.low, leftmost) = (self.edge(first) / row.far, first);
        }
        if rightmost > last && self.solid.is_set(row.line, last + 1) {
            (beam.high, rightmost) = (self.edge(last + 1) / row.far, last);
        }
        (beam.high - beam.low > EPSILON).then_some((beam, (leftmost.min(rightmost), rightmost)))
    }

    /// How far to the side of the eye a column begins.
    #[inline(always)]
    fn edge(&self, column: i32) -> f64 {
        f64::from(column) - 0.5 - self.eye_x
    }

    /// The columns of the map that a beam covers at a distance.
    #[inline(always)]
    fn columns(&self, beam: Beam, distance: f64) -> Span {
        let column = |x: f64| floor_within(self.eye_x + 0.5 + x, 0.0, self.last_column);
        let (first, last) =
            (column(beam.low * distance + EPSILON), column(beam.high * distance - EPSILON));
        (first.min(last), last)
    }

    #[inline(always)]
    fn light(&mut self, row: Row, (mut first, last): Span) {
        while let Some(column) = self.known.find(row.line, false, first, last) {
            self.look_at(row.number, column);
            first = column + 1;
        }
    }

    #[cold]
    fn look_at(&mut self, row: i32, column: i32) {
        let tile = if self.axis == 0 { IVec2::new(column, row) } else { IVec2::new(row, column) };
        if (self.reach)(tile) {
            self.known.set(tile, true);
        }
    }
}
