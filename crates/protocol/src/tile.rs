//! Tiles, and the characters that stand for them in a map.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::wire_enum;

/// How far a body steps up or down without being stopped or falling.
pub const STEP_HEIGHT_METERS: f64 = 0.5;

/// How far above the shooter's floor a shot still passes.
pub const SHOT_CLEARANCE_METERS: f64 = 1.0;

/// Stands in a text map for a tile that the unit has not seen.
pub const UNKNOWN_GLYPH: char = '?';

wire_enum! {
    Terrain {
        Floor = "floor",
        Wall = "wall",
        RiftWall = "rift-wall",
        Gap = "gap",
        ElevatedPlatform = "elevated-platform",
        Ramp = "ramp",
        Slick = "slick",
        Rubble = "rubble",
        EnergyWell = "energy-well",
        Hazard = "hazard",
    }
}

impl Terrain {
    /// Whether it blocks both movement and sight.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Wall | Self::RiftWall)
    }

    /// The fraction of normal acceleration and braking that it allows.
    pub fn grip(self) -> f64 {
        if self == Self::Slick { crate::SLICK_GRIP } else { 1.0 }
    }

    /// Whether a body can rest on it.
    pub fn has_floor(self) -> bool {
        !self.is_solid() && self != Self::Gap
    }
}

/// What a map character stands for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ground {
    pub terrain: Terrain,
    #[serde(default)]
    #[schema(minimum = 0, maximum = 100)]
    pub elevation_meters: f64,
}

const FLAT_GLYPHS: [(char, Terrain); 8] = [
    ('.', Terrain::Floor),
    ('#', Terrain::Wall),
    ('%', Terrain::RiftWall),
    ('_', Terrain::Gap),
    ('~', Terrain::Slick),
    (':', Terrain::Rubble),
    ('+', Terrain::EnergyWell),
    ('!', Terrain::Hazard),
];

impl Ground {
    /// The meaning of one of the standard map characters.
    pub fn from_glyph(glyph: char) -> Option<Self> {
        let above = |first: char| f64::from(u32::from(glyph) - u32::from(first));
        let (terrain, elevation_meters) = match glyph {
            '1'..='8' => (Terrain::ElevatedPlatform, above('1') + 1.0),
            'a'..='h' => (Terrain::Ramp, above('a') + 0.5),
            _ => (FLAT_GLYPHS.iter().find(|flat| flat.0 == glyph)?.1, 0.0),
        };
        Some(Self { terrain, elevation_meters })
    }

    /// The standard character nearest in meaning.
    pub fn glyph(self) -> char {
        let counted = |first: u8, first_meters: f64| {
            char::from(first + (self.elevation_meters - first_meters).round().clamp(0.0, 7.0) as u8)
        };
        match FLAT_GLYPHS.iter().find(|flat| flat.1 == self.terrain) {
            Some(flat) => flat.0,
            None if self.terrain == Terrain::Ramp => counted(b'a', 0.5),
            None => counted(b'1', 1.0),
        }
    }

    /// Whether it stops, like a wall, a body at this height.
    pub fn stops_body_at(self, z: f64) -> bool {
        self.terrain.is_solid() || self.elevation_meters > z + STEP_HEIGHT_METERS + 1e-9
    }

    /// Whether it stops a shot fired from this height.
    pub fn stops_shot_from(self, z: f64) -> bool {
        self.terrain.is_solid() || self.elevation_meters > z + SHOT_CLEARANCE_METERS + 1e-9
    }
}

/// A tile as a unit last saw it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tile {
    /// The column, counted from 0 at the left.
    pub x: i32,
    /// The row, counted from 0 at the top.
    pub y: i32,
    /// What the tile is made of.
    pub terrain: Terrain,
    /// True for walls and rift-walls. A floor over 0.5 m above the unit's stops it too.
    pub blocks_movement: bool,
    /// The height of its floor. Absent when 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elevation_meters: Option<f64>,
    /// Who holds the tile, in a mode where tiles are held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner_id: Option<Arc<str>>,
}

impl Tile {
    pub fn ground(&self) -> Ground {
        Ground { terrain: self.terrain, elevation_meters: self.elevation_meters.unwrap_or(0.0) }
    }
}
