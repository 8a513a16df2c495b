//! Generated maps. For every seed the map is enclosed, all of its floor is connected, and under a
//! symmetry the two sides have paths of the same length.

mod connect;
mod features;
mod furnish;
mod grid;
mod styles;

use std::sync::Arc;

use grid::Grid;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, IVec2, tile_at};
use utoipa::ToSchema;

use crate::{Layout, Needs, ObjectEntry, Spawn, ZoneEntry};

type SeededRng = ChaCha8Rng;

/// How to generate a map from the match's seed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recipe {
    /// Default: 32.
    #[schema(minimum = 8, maximum = 512)]
    pub width: Option<u32>,
    /// Default: the width.
    #[schema(minimum = 8, maximum = 512)]
    pub height: Option<u32>,
    #[serde(default)]
    pub style: Style,
    /// Roughly the share of the inside that is wall. Default: by style.
    #[schema(minimum = 0, maximum = 0.9)]
    pub wall_density: Option<f64>,
    #[serde(default)]
    pub footprint: Footprint,
    #[serde(default)]
    pub symmetry: Symmetry,
    #[serde(default)]
    #[schema(max_items = 16)]
    pub features: Vec<Feature>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    Open,
    #[default]
    Rooms,
    Caves,
    Maze,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Footprint {
    #[default]
    Square,
    /// Worn away from the edges, and walled again.
    Irregular,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Symmetry {
    #[default]
    None,
    /// Left to right.
    Mirror,
    /// By half a turn.
    Rotate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    Gaps,
    Platforms,
    Rifts,
    Wells,
    Hazards,
}

impl Recipe {
    pub fn size(&self) -> IVec2 {
        let width = self.width.or(self.height).unwrap_or(32);
        IVec2::new(width as i32, self.height.unwrap_or(width) as i32)
    }
}

/// A recipe, together with everything else that the file says about what goes on the map.
#[derive(Debug, Clone, PartialEq)]
pub struct Blueprint {
    pub recipe: Recipe,
    /// What the file lists is kept, and gets floor under it. The generator places what is not
    /// listed.
    pub(crate) spawns: Vec<Spawn>,
    pub(crate) zones: Vec<ZoneEntry>,
    pub(crate) objects: Vec<ObjectEntry>,
    /// Where stages spawn bots and objects. These points must be floor too.
    pub(crate) stage_spawn_points: Vec<DVec2>,
    pub(crate) needs: Needs,
    pub(crate) teams: Vec<Arc<str>>,
    /// How many spawns to place: for each team, or in all when there are none.
    pub(crate) spawn_count: usize,
}

impl Blueprint {
    pub fn generate(&self, seed: u64) -> Layout {
        let rng = &mut SeededRng::seed_from_u64(seed);
        let mut grid = Grid::new(self.recipe.size(), self.recipe.symmetry);
        styles::build_walls(&mut grid, &self.recipe, rng);
        if self.recipe.footprint == Footprint::Irregular {
            styles::erode(&mut grid, rng);
        }
        let listed = (self.spawns.iter().map(Spawn::position))
            .chain(self.zones.iter().map(ZoneEntry::position))
            .chain(self.objects.iter().map(ObjectEntry::position))
            .chain(self.stage_spawn_points.iter().copied());
        listed.for_each(|at| grid.reserve_floor(tile_at(at)));
        grid.clear_centre();
        connect::join_all_floor(&mut grid);
        grid.make_room_for(self.spawn_count * self.teams.len().max(1));
        features::add(&mut grid, &self.recipe.features, rng);
        furnish::furnish(self, &grid, rng)
    }
}
