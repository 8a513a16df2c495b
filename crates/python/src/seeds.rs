//! Which seed each episode of an environment plays.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// An episode's seed, and that seed's index in the pool.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Draw {
    pub seed: u64,
    index: usize,
}

pub struct Seeds {
    /// Empty if any seed may be played.
    pub pool: Vec<u64>,
    pub arenas: usize,
}

impl Seeds {
    /// The first episode of each arena. In a pool they begin at `seed` if it is there.
    pub fn first(&self, seed: u64) -> Vec<Draw> {
        let Some(anywhere) = seed.checked_rem(self.pool.len() as u64) else {
            let draw = |arena| Draw { seed: seed.wrapping_add(arena), index: 0 };
            return (0..self.arenas as u64).map(draw).collect();
        };
        let start = self.pool.iter().position(|&it| it == seed).unwrap_or(anywhere as usize);
        (0..self.arenas).map(|arena| self.pooled(start + arena)).collect()
    }

    /// The arenas go round a pool together, so each of its seeds is played as often as the others.
    pub fn after(&self, earlier: Draw) -> Draw {
        if !self.pool.is_empty() {
            return self.pooled(earlier.index + self.arenas);
        }
        // Hashed, so that environments seeded 0, 1, 2 and so on do not play each other's episodes.
        // It fits in a JSON number.
        Draw { seed: xxh3_64(&earlier.seed.to_le_bytes()) >> 11, index: 0 }
    }

    fn pooled(&self, index: usize) -> Draw {
        let index = index % self.pool.len();
        Draw { seed: self.pool[index], index }
    }
}
