//! Fair starts: one tile for each side, well apart, and about equally far from the nearest rival and
//! from the objective.
//!
//! The candidates are a band of tiles at one distance from the objective. A local search picks among
//! them, then lets the sides leave the band, and other bands are tried until a pick is good enough.

use std::{ops::RangeInclusive, rc::Rc};

use rand::seq::SliceRandom;
use tickpit_geometry::IVec2;

use super::{SeededRng, Symmetry};
use crate::Map;

pub(super) const MAX_SIDES: usize = 8;

/// The bands to try, as fractions of the distance to the furthest tile.
const BANDS: [f64; 6] = [0.7, 0.55, 0.8, 0.45, 0.62, 0.35];

/// Each tile of a band costs a search of the whole map. A band's searches visit about this many tiles.
const TILES_PER_BAND: usize = 1_000_000;

const BAND_TILES: RangeInclusive<usize> = 12..=80;
const RESTARTS: usize = 4;

/// After the search in a band, each side may move to any of this many tiles.
const NEARBY_TILES: usize = 1000;

/// Each side moves at most this often, which bounds the work.
const MAX_ROUNDS: usize = 4;

/// A pick with less unfairness than this ends the search.
const GOOD_ENOUGH: f64 = 0.2;

#[derive(Clone)]
struct Home {
    tile: IVec2,
    index: usize,
    from_objective: u32,
    /// The moves to every tile. A tile that is only being tried has none yet.
    ways: Option<Rc<[u32]>>,
}

struct Search<'a> {
    map: &'a Map,
    /// The side of the square that each side would have, if the floor were shared out.
    room_meters: f64,
}

/// `free` is the tiles to choose from, in random order. Returns `None` if they are too few.
pub(super) fn choose(
    map: &Map,
    symmetry: Symmetry,
    free: &[IVec2],
    from_objective: &[u32],
    sides: usize,
    rng: &mut SeededRng,
) -> Option<Vec<IVec2>> {
    let home = |tile: IVec2| {
        let index = map.index(tile).filter(|&index| from_objective[index] != u32::MAX)?;
        Some(Home { tile, index, from_objective: from_objective[index], ways: None })
    };
    let twin = |tile: IVec2| symmetry.twin_tile(tile, map.size());
    let are_twins = sides == 2 && symmetry != Symmetry::None;
    let usable = free.iter().filter(|&&tile| !are_twins || twin(tile) != tile);
    let usable: Vec<_> = usable.filter_map(|&tile| home(tile)).collect();
    let furthest =
        usable.iter().map(|it| it.from_objective).max().filter(|_| usable.len() >= sides)?;
    let search = Search { map, room_meters: (usable.len() as f64 / sides as f64).sqrt() };
    let most = (TILES_PER_BAND / map.tile_count()).clamp(*BAND_TILES.start(), *BAND_TILES.end());

    let mut best: Option<(f64, Vec<Home>)> = None;
    for fraction in BANDS {
        let ideal = (f64::from(furthest) * fraction).ceil() as u32;
        let mut near = usable.clone();
        near.sort_by_key(|it| it.from_objective.abs_diff(ideal).max(ideal / 16));
        near.truncate(NEARBY_TILES);
        let mut band: Vec<_> =
            near.iter().take(most.min(10 * sides)).map(|it| search.measured(it)).collect();
        let picks: Vec<Vec<Home>> = if are_twins {
            band.into_iter().filter_map(|one| Some(vec![home(twin(one.tile))?, one])).collect()
        } else {
            let restart = |_| {
                band.shuffle(rng);
                search.improved(band[..sides].to_vec(), &band)
            };
            (0..RESTARTS).map(restart).collect()
        };
        let rated = |homes: Vec<Home>| (search.unfairness(&homes), homes);
        let mut pick = picks.into_iter().map(rated).min_by(|a, b| a.0.total_cmp(&b.0))?;
        if pick.0 >= GOOD_ENOUGH && !are_twins {
            pick = rated(search.improved(pick.1, &near));
        }
        best = best.filter(|best| best.0 <= pick.0).or(Some(pick));
        if best.as_ref().is_some_and(|best| best.0 < GOOD_ENOUGH) {
            break;
        }
    }
    best.map(|(_, homes)| furthest_first(homes.iter().map(|it| it.tile).collect()))
}

/// Orders the homes so that the first few are apart too, for a match with empty seats.
fn furthest_first(mut homes: Vec<IVec2>) -> Vec<IVec2> {
    homes.sort_by_key(IVec2::to_array);
    for next in 1..homes.len() {
        let room = |index: &usize| {
            homes[..next].iter().map(|placed| placed.distance_squared(homes[*index])).min()
        };
        let furthest = (next..homes.len()).max_by_key(room).unwrap_or(next);
        homes.swap(next, furthest);
    }
    homes
}

impl Search<'_> {
    fn measured(&self, home: &Home) -> Home {
        let ways = home.ways.clone().unwrap_or_else(|| self.map.distances_from([home.tile]).into());
        Home { ways: Some(ways), ..*home }
    }

    /// 0 for sides that are far enough apart and exactly even. All but one must have been measured.
    fn unfairness(&self, homes: &[Home]) -> f64 {
        let (mut rivals, mut objective) = (Spread::default(), Spread::default());
        let (mut crowding, mut worst_crowding) = (0.0, 0.0_f64);
        for (side, own) in homes.iter().enumerate() {
            let (mut way, mut line) = (u32::MAX, i32::MAX);
            for other in homes[..side].iter().chain(&homes[side + 1..]) {
                let there = own.ways.as_ref().map(|ways| ways[other.index]);
                way = way.min(there.or_else(|| Some(other.ways.as_ref()?[own.index])).unwrap_or(0));
                line = line.min(own.tile.distance_squared(other.tile));
            }
            let short = (1.3 - f64::from(way) / self.room_meters).max(0.0)
                + (1.0 - f64::from(line).sqrt() / self.room_meters).max(0.0);
            (crowding, worst_crowding) = (crowding + short, worst_crowding.max(short));
            rivals.add(way.into());
            objective.add(own.from_objective.into());
        }
        // The mean lets the search mend one side at a time, where the worst alone would not move.
        let faults = [
            worst_crowding,
            crowding / homes.len() as f64,
            3.0 * rivals.share(),
            3.0 * objective.share(),
        ];
        // One large fault is worse than several small ones.
        faults.iter().map(|fault| fault + 2.0 * fault * fault).sum()
    }

    /// Moves one side at a time to the best of the candidates, until none gains by moving.
    fn improved(&self, mut homes: Vec<Home>, candidates: &[Home]) -> Vec<Home> {
        let mut least = self.unfairness(&homes);
        for _ in 0..MAX_ROUNDS {
            let before = least;
            for side in 0..homes.len() {
                for candidate in candidates {
                    if homes.iter().any(|home| home.tile == candidate.tile) {
                        continue;
                    }
                    let earlier = std::mem::replace(&mut homes[side], candidate.clone());
                    match self.unfairness(&homes) {
                        unfairness if unfairness < least => least = unfairness,
                        _ => homes[side] = earlier,
                    }
                }
                homes[side] = self.measured(&homes[side]);
            }
            if least == before {
                break;
            }
        }
        homes
    }
}

/// The least and the greatest of some distances.
#[derive(Default)]
struct Spread(Option<(f64, f64)>);

impl Spread {
    fn add(&mut self, meters: f64) {
        let (least, most) = self.0.unwrap_or((meters, meters));
        self.0 = Some((least.min(meters), most.max(meters)));
    }

    /// Their difference, as a share of the least.
    fn share(&self) -> f64 {
        self.0.map_or(0.0, |(least, most)| (most - least) / least.max(1.0))
    }
}
