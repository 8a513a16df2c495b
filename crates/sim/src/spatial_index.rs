//! Things in order by bands of the map, and from left to right in each, so that those near a point
//! are found without a look at the rest. Without it a step's cost would grow with the square of the
//! count of units.

use smallvec::SmallVec;
use tickpit_geometry::DVec2;

/// Enough for a small match to allocate nothing.
const FEW: usize = 16;

const BAND_METERS: f64 = 32.0;

pub(crate) type Found = SmallVec<[usize; FEW]>;

#[derive(Default)]
pub(crate) struct SpatialIndex {
    /// Each thing's position, and its index in the caller's list.
    things: SmallVec<[(DVec2, usize); FEW]>,
    /// The sort key of each thing. Not used while there are at most `FEW`.
    ranks: Vec<i64>,
}

fn band_of(y: f64) -> i16 {
    (y / BAND_METERS) as i16
}

/// Rises with the band, and within it with `x`.
fn rank(band: i16, x: f64) -> i64 {
    (i64::from(band) << 32) + i64::from(x as i32)
}

/// Whether two points are no further apart than this along either axis.
#[inline]
pub(crate) fn is_within(one: DVec2, other: DVec2, meters: f64) -> bool {
    let apart = (one - other).abs();
    (apart.x <= meters) & (apart.y <= meters)
}

impl SpatialIndex {
    /// Replaces the contents. An index is too large to return cheaply.
    pub fn fill(&mut self, things: impl Iterator<Item = (DVec2, usize)>) {
        self.things.clear();
        things.for_each(|thing| self.things.push(thing));
        if self.things.len() > FEW {
            let rank_of = |(at, _): &(DVec2, usize)| rank(band_of(at.y), at.x);
            self.things.sort_by_cached_key(rank_of);
            self.ranks = self.things.iter().map(rank_of).collect();
        }
    }

    /// All the things in the order given, if checking each costs less than a search.
    #[inline]
    pub fn if_few(&self) -> Option<&[(DVec2, usize)]> {
        (self.things.len() <= FEW).then_some(&self.things)
    }

    /// Visits each thing within this far of a point along both axes, in no particular order.
    #[inline]
    pub fn near(&self, point: DVec2, meters: f64, mut visit: impl FnMut(DVec2, usize)) {
        let mut visit_if_near = |&(at, index): &(DVec2, usize)| {
            if is_within(at, point, meters) {
                visit(at, index);
            }
        };
        if let Some(few) = self.if_few() {
            return few.iter().for_each(visit_if_near);
        }
        for band in band_of(point.y - meters)..=band_of(point.y + meters) {
            let (first, last) = (rank(band, point.x - meters), rank(band, point.x + meters));
            let start = self.ranks.partition_point(|&rank| rank < first);
            let count = self.ranks[start..].iter().take_while(|&&rank| rank <= last).count();
            self.things[start..start + count].iter().for_each(&mut visit_if_near);
        }
    }
}
