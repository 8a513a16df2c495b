//! Which seed each episode of an environment plays.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Draw {
    pub seed: u64,
    /// In a pool, the seed's index, and how far it is from one seed to the next.
    index: u64,
    stride: u64,
}

pub struct Seeds {
    /// Empty if any seed may be played.
    pub pool: Vec<u64>,
    pub arenas: usize,
}

/// What follows a seed is hashed from it, so that environments seeded 0, 1, 2 and so on do not play each
/// other's episodes. It fits in a JSON number.
fn hashed(seed: u64) -> u64 {
    xxh3_64(&seed.to_le_bytes()) >> 11
}

impl Seeds {
    /// The first episode of each arena. In a pool they begin at `seed` if it is there.
    pub fn first(&self, seed: u64) -> Vec<Draw> {
        let (size, arenas) = (self.pool.len() as u64, 0..self.arenas as u64);
        if size == 0 {
            let draw = |arena| Draw { seed: seed.wrapping_add(arena), ..Draw::default() };
            return arenas.map(draw).collect();
        }
        let found = self.pool.iter().position(|&it| it == seed);
        let start = found.map_or(seed % size, |index| index as u64);
        // A stride that shares no factor with the size reaches every seed before it repeats one.
        let stride = (hashed(seed) % size..).find(|&it| common_factor(it, size) == 1).unwrap_or(1);
        arenas.map(|arena| self.pooled(start + arena * stride, stride)).collect()
    }

    /// The arenas go round a pool together.
    pub fn after(&self, Draw { seed, index, stride }: Draw) -> Draw {
        match self.pool.is_empty() {
            true => Draw { seed: hashed(seed), ..Draw::default() },
            false => self.pooled(index + self.arenas as u64 * stride, stride),
        }
    }

    fn pooled(&self, index: u64, stride: u64) -> Draw {
        let index = index % self.pool.len() as u64;
        Draw { seed: self.pool[index as usize], index, stride }
    }
}

fn common_factor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { common_factor(other, one % other) }
}
