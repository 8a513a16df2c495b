//! The tile grid.

use std::collections::{BTreeMap, VecDeque};

use pathfinding::prelude::bfs_reach;
use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, IVec2, SIDES};
use tickpit_protocol::{Ground, MapView, Terrain};

use crate::file::Flip;

/// One value of a byte stays free, for a unit's memory to mark the tiles it has not seen.
const MAX_KINDS: usize = 255;

const OUTSIDE: Ground = Ground { terrain: Terrain::Wall, elevation_meters: 0.0 };

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Map {
    size: IVec2,
    /// Row by row, each tile's index in the palette.
    #[serde(with = "serde_bytes")]
    cells: Vec<u8>,
    palette: Vec<(char, Ground)>,
}

impl Map {
    pub(crate) fn new(width: usize, cells: Vec<u8>, palette: Vec<(char, Ground)>) -> Self {
        Self { size: IVec2::new(width as i32, (cells.len() / width) as i32), cells, palette }
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn width(&self) -> u32 {
        self.size.x as u32
    }

    pub fn height(&self) -> u32 {
        self.size.y as u32
    }

    pub fn centre(&self) -> DVec2 {
        (self.size - 1).as_dvec2() / 2.0
    }

    /// The tiles that a body can rest on which are nearest to the centre.
    pub(crate) fn central_tiles(&self) -> Vec<IVec2> {
        let away = |tile: &IVec2| (2 * *tile + 1 - self.size).length_squared();
        let standable = || self.tiles().filter(|&tile| self.is_standable(tile));
        let least = standable().map(|tile| away(&tile)).min();
        standable().filter(|tile| Some(away(tile)) == least).collect()
    }

    pub(crate) fn flipped(&self, way: Flip) -> Self {
        let rows = self.cells.chunks(self.size.x as usize);
        let cells: Vec<_> = match way {
            Flip::LeftRight => rows.flat_map(|row| row.iter().rev()).copied().collect(),
            Flip::TopBottom => rows.rev().flatten().copied().collect(),
        };
        // The palette goes in the order of first use, as in a map that is read from its rows.
        let mut kinds: Vec<u8> = Vec::new();
        let renumber = |kind: &u8| {
            kinds.iter().position(|known| known == kind).unwrap_or_else(|| {
                kinds.push(*kind);
                kinds.len() - 1
            }) as u8
        };
        let cells = cells.iter().map(renumber).collect();
        let palette = kinds.iter().map(|&kind| self.palette[usize::from(kind)]).collect();
        Self { size: self.size, cells, palette }
    }

    pub fn tile_count(&self) -> usize {
        self.cells.len()
    }

    /// A tile's index in row order, if it is on the map.
    #[inline]
    pub fn index(&self, tile: IVec2) -> Option<usize> {
        let inside = (tile.x as u32) < self.width() && (tile.y as u32) < self.height();
        inside.then(|| (tile.y * self.size.x + tile.x) as usize)
    }

    pub fn tile(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    /// Every tile, in row order.
    pub fn tiles(&self) -> impl Iterator<Item = IVec2> + '_ {
        (0..self.cells.len()).map(|index| self.tile(index))
    }

    /// What a tile is. All that lies outside the map is wall.
    #[inline]
    pub fn ground(&self, tile: IVec2) -> Ground {
        self.index(tile).map_or(OUTSIDE, |index| self.ground_of_kind(self.cells[index]))
    }

    /// The palette index of the tile at this index.
    #[inline]
    pub fn kind(&self, index: usize) -> u8 {
        self.cells[index]
    }

    #[inline]
    pub fn ground_of_kind(&self, kind: u8) -> Ground {
        self.palette[usize::from(kind)].1
    }

    /// Changes a tile inside the outer ring. Returns false, and changes nothing, for any other tile
    /// or when the map already has as many kinds of ground as it can tell apart.
    pub fn set_ground(&mut self, tile: IVec2, ground: Ground) -> bool {
        let inner = tile.cmpgt(IVec2::ZERO).all() && tile.cmplt(self.size - 1).all();
        let Some(index) = self.index(tile).filter(|_| inner) else { return false };
        let known = self.palette.iter().position(|(_, known)| *known == ground);
        let kind = known.unwrap_or(self.palette.len());
        if kind >= MAX_KINDS {
            return false;
        }
        if known.is_none() {
            let standard = Some(ground.glyph()).filter(|&c| Ground::from_glyph(c) == Some(ground));
            let unused = |glyph: &char| self.palette.iter().all(|(used, _)| used != glyph);
            let glyph = standard.into_iter().chain('A'..='Z').chain('\u{c0}'..).find(unused);
            self.palette.push((glyph.unwrap_or(ground.glyph()), ground));
        }
        self.cells[index] = kind as u8;
        true
    }

    /// Each kind of ground on the map, once.
    pub fn grounds(&self) -> impl Iterator<Item = Ground> + '_ {
        self.palette.iter().map(|(_, ground)| *ground)
    }

    /// Whether a body can rest on the tile.
    pub fn is_standable(&self, tile: IVec2) -> bool {
        self.ground(tile).terrain.has_floor()
    }

    /// The side neighbours that a unit on this tile can drive onto, drops included.
    pub fn exits(&self, tile: IVec2) -> impl Iterator<Item = IVec2> + use<'_> {
        let z = self.ground(tile).elevation_meters;
        SIDES
            .map(|side| tile + side)
            .into_iter()
            .filter(move |&next| self.is_standable(next) && !self.ground(next).stops_body_at(z))
    }

    /// The tiles that a unit can drive to, nearest first, starting with its own.
    pub fn reachable_from(&self, start: IVec2) -> impl Iterator<Item = IVec2> + '_ {
        bfs_reach(start, |&tile| self.exits(tile))
    }

    /// For each tile in row order, the fewest moves from any of the starts; `u32::MAX` if
    /// unreachable.
    pub fn distances_from(&self, starts: impl IntoIterator<Item = IVec2>) -> Vec<u32> {
        let mut distances = vec![u32::MAX; self.tile_count()];
        let mut frontier = VecDeque::new();
        let mut reach = |tile: IVec2, distance: u32, frontier: &mut VecDeque<_>| {
            if let Some(index) = self.index(tile).filter(|&index| distances[index] == u32::MAX) {
                distances[index] = distance;
                frontier.push_back((tile, distance));
            }
        };
        starts.into_iter().for_each(|tile| reach(tile, 0, &mut frontier));
        while let Some((tile, distance)) = frontier.pop_front() {
            self.exits(tile).for_each(|next| reach(next, distance + 1, &mut frontier));
        }
        distances
    }

    /// The largest set of tiles among which a unit can drive back and forth.
    pub fn largest_area(&self) -> Vec<IVec2> {
        let mut claimed = vec![false; self.tile_count()];
        let mut claim =
            |tile| self.index(tile).is_some_and(|at| !std::mem::replace(&mut claimed[at], true));
        let mut largest = Vec::new();
        for start in self.tiles().filter(|&tile| self.is_standable(tile)) {
            let mut area = Vec::from_iter(claim(start).then_some(start));
            let mut searched = 0;
            while let Some(&tile) = area.get(searched) {
                let two_way =
                    self.exits(tile).filter(|&next| self.exits(next).any(|back| back == tile));
                area.extend(two_way.filter(|&next| claim(next)));
                searched += 1;
            }
            if area.len() > largest.len() {
                largest = area;
            }
        }
        largest
    }

    /// The map as its author wrote it.
    pub fn view(&self) -> MapView {
        let glyph = |&kind: &u8| self.palette[usize::from(kind)].0;
        let rows =
            self.cells.chunks(self.size.x as usize).map(|row| row.iter().map(glyph).collect());
        let legend: BTreeMap<_, _> =
            self.palette.iter().map(|(glyph, ground)| (glyph.to_string(), *ground)).collect();
        MapView { width: self.width(), height: self.height(), rows: rows.collect(), legend }
    }
}
