//! Rigid parts, each of one material and carried by one joint.

use crate::solid::Solid;

#[derive(Clone, Copy, PartialEq)]
pub enum Material {
    Armour,
    Frame,
    /// Panels that the viewer paints in the team's colour.
    Team,
    /// Lights that the viewer tints by team.
    Glow,
}

pub struct Finish {
    pub name: &'static str,
    /// In linear colour space, as glTF requires.
    pub color: [f64; 3],
    pub emissive: [f64; 3],
    pub metallic: f64,
    pub roughness: f64,
}

impl Material {
    pub const ALL: [Self; 4] = [Self::Armour, Self::Frame, Self::Team, Self::Glow];

    /// No material is very metallic, since bare metal is black in a viewer that has nothing for it
    /// to reflect.
    pub fn finish(self) -> Finish {
        let (name, color, emissive, metallic, roughness) = match self {
            Self::Armour => ("armour", [0.62, 0.66, 0.72], [0.0; 3], 0.15, 0.5),
            Self::Frame => ("frame", [0.085, 0.095, 0.12], [0.0; 3], 0.3, 0.45),
            Self::Team => ("team", [0.9, 0.25, 0.04], [0.0; 3], 0.1, 0.42),
            Self::Glow => ("glow", [0.02, 0.02, 0.02], [0.25, 0.85, 1.0], 0.0, 0.4),
        };
        Finish { name, color, emissive, metallic, roughness }
    }
}

pub struct Part {
    pub joint: usize,
    pub material: Material,
    /// In the joint's own space.
    pub solid: Solid,
}

#[derive(Default)]
pub struct Mesh {
    pub parts: Vec<Part>,
}

impl Mesh {
    pub fn add(&mut self, joint: usize, material: Material, solid: Solid) {
        self.parts.push(Part { joint, material, solid });
    }

    /// Attaches the solid to the left joint, and its mirror image to the right one.
    pub fn pair(&mut self, [left, right]: [usize; 2], material: Material, solid: Solid) {
        self.add(right, material, solid.mirrored());
        self.add(left, material, solid);
    }
}
