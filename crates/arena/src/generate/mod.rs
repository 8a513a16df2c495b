//! Generated maps. For every seed the map is enclosed, all of its floor is connected, and under a
//! symmetry the two sides have paths of the same length.

mod connect;
mod features;
pub(crate) mod furnish;
mod grid;
mod homes;
mod styles;

use grid::Grid;
use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, IVec2, tile_at};
use utoipa::ToSchema;

use crate::{Map, draw::SeededRng};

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

    /// A map with floor under each of these points, and with room for this many units.
    pub(crate) fn generate(
        &self,
        on_floor: impl Iterator<Item = DVec2>,
        units: usize,
        rng: &mut SeededRng,
    ) -> Map {
        let mut grid = Grid::new(self.size(), self.symmetry);
        styles::build_walls(&mut grid, self, rng);
        if self.footprint == Footprint::Irregular {
            styles::erode(&mut grid, rng);
        }
        on_floor.for_each(|at| grid.reserve_floor(tile_at(at)));
        grid.clear_centre();
        connect::join_all_floor(&mut grid);
        grid.make_room_for(units);
        features::add(&mut grid, &self.features, rng);
        grid.to_map()
    }
}

impl Symmetry {
    /// A point's image on a map of this size.
    pub(crate) fn twin(self, at: DVec2, size: IVec2) -> DVec2 {
        let opposite = (size - 1).as_dvec2() - at;
        match self {
            Self::None => at,
            Self::Mirror => at.with_x(opposite.x),
            Self::Rotate => opposite,
        }
    }

    pub(crate) fn twin_tile(self, tile: IVec2, size: IVec2) -> IVec2 {
        self.twin(tile.as_dvec2(), size).as_ivec2()
    }
}
