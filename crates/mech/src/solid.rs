//! Convex, bevelled solids, each a stack of rings of points.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3, dvec2, dvec3};

use crate::rig::turn;

#[derive(Clone)]
pub struct Solid {
    /// There are at least four rings, all of equal length. The first and the last are the end
    /// faces, inside their bevels.
    rings: Vec<Vec<DVec3>>,
}

pub struct Face {
    /// Anticlockwise, seen from outside.
    pub corners: Vec<DVec3>,
    pub normal: DVec3,
    pub is_bevel: bool,
}

/// A side view, as convex `[z, y]` corners, given a thickness between two values of x.
pub fn plate(outline: &[[f64; 2]], [left, right]: [f64; 2], bevel: f64) -> Solid {
    let outline: Vec<DVec2> = outline.iter().map(|&corner| corner.into()).collect();
    let ring = |x: f64, outline: &[DVec2]| -> Vec<DVec3> {
        chamfered(outline, bevel * 0.6).iter().map(|corner| dvec3(x, corner.y, corner.x)).collect()
    };
    let face = inset(&outline, bevel);
    let rings = vec![
        ring(left, &face),
        ring(left + bevel, &outline),
        ring(right - bevel, &outline),
        ring(right, &face),
    ];
    Solid { rings }
}

/// Rectangles with cut corners, stacked upwards. Each is `[y, half width, back z, front z]`.
pub fn hull(sections: &[[f64; 4]], cut: f64, bevel: f64) -> Solid {
    let ring = |[y, half, back, front]: [f64; 4], rise: f64, shrink: f64| -> Vec<DVec3> {
        let (half, back, front) = (half - shrink, back + shrink, front - shrink);
        let outline =
            [dvec2(-half, back), dvec2(half, back), dvec2(half, front), dvec2(-half, front)];
        chamfered(&outline, cut - shrink * 0.58)
            .iter()
            .map(|corner| dvec3(corner.x, y + rise, corner.y))
            .collect()
    };
    let last = sections.len() - 1;
    let mut rings = vec![ring(sections[0], 0.0, bevel), ring(sections[0], bevel, 0.0)];
    rings.extend(sections[1..last].iter().map(|&section| ring(section, 0.0, 0.0)));
    rings.extend([ring(sections[last], -bevel, 0.0), ring(sections[last], 0.0, bevel)]);
    Solid { rings }
}

/// A box about the origin.
pub fn block(size: [f64; 3]) -> Solid {
    let half = DVec3::from(size) / 2.0;
    let bevel = (half.min_element() * 0.4).min(0.012);
    hull(&[[-half.y, half.x, -half.z, half.z], [half.y, half.x, -half.z, half.z]], bevel, bevel)
}

/// A cylinder or a cone between two points, with a radius at each.
pub fn drum(from: [f64; 3], to: [f64; 3], [first, second]: [f64; 2]) -> Solid {
    let (from, to) = (DVec3::from(from), DVec3::from(to));
    let (axis, length) = (to - from).normalize_and_length();
    let bevel = (first.min(second).min(length) * 0.25).min(0.012);
    let sides = if first.max(second) < 0.03 { 6 } else { 12 };
    let upright = DQuat::from_rotation_arc(DVec3::Y, axis);
    let ring = |along: f64, radius: f64| -> Vec<DVec3> {
        let corner = |side: u32| {
            let (sin, cos) = libm::sincos(TAU * (f64::from(side) + 0.5) / f64::from(sides));
            from + upright * dvec3(cos * radius, along, sin * radius)
        };
        (0..sides).map(corner).collect()
    };
    let rings = vec![
        ring(0.0, first - bevel),
        ring(bevel, first),
        ring(length - bevel, second),
        ring(length, second - bevel),
    ];
    Solid { rings }
}

impl Solid {
    pub fn at(self, offset: [f64; 3]) -> Self {
        self.mapped(|point| point + DVec3::from(offset))
    }

    pub fn turned(self, degrees: [f64; 3]) -> Self {
        let rotation = turn(degrees);
        self.mapped(|point| rotation * point)
    }

    /// The same solid on the other side of x = 0.
    pub fn mirrored(&self) -> Self {
        self.clone().mapped(|point| point * dvec3(-1.0, 1.0, 1.0))
    }

    fn mapped(mut self, map: impl Fn(DVec3) -> DVec3) -> Self {
        self.rings.iter_mut().flatten().for_each(|point| *point = map(*point));
        self
    }

    pub fn faces(&self) -> Vec<Face> {
        let (last, sides) = (self.rings.len() - 1, self.rings[0].len());
        let middle = self.rings.iter().flatten().sum::<DVec3>() / (self.rings.len() * sides) as f64;
        let mut faces = vec![
            face(self.rings[0].clone(), middle, false),
            face(self.rings[last].clone(), middle, false),
        ];
        for (band, pair) in self.rings.windows(2).enumerate() {
            for side in 0..sides {
                let next = (side + 1) % sides;
                let corners = vec![pair[0][side], pair[0][next], pair[1][next], pair[1][side]];
                faces.push(face(corners, middle, band == 0 || band == last - 1));
            }
        }
        faces
    }
}

/// Winds the corners away from the solid's middle, so that no builder has to get their order right.
fn face(mut corners: Vec<DVec3>, middle: DVec3, is_bevel: bool) -> Face {
    let area: DVec3 =
        corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum();
    let mut normal = area.normalize();
    if normal.dot(corners.iter().sum::<DVec3>() / corners.len() as f64 - middle) < 0.0 {
        corners.reverse();
        normal = -normal;
    }
    Face { corners, normal, is_bevel }
}

/// Each corner, with the unit vectors towards the corners before and after it.
fn corners(outline: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2, DVec2)> {
    let count = outline.len();
    outline.iter().enumerate().map(move |(index, &corner)| {
        let towards = |step: usize| (outline[(index + step) % count] - corner).normalize();
        (corner, towards(count - 1), towards(1))
    })
}

fn chamfered(outline: &[DVec2], cut: f64) -> Vec<DVec2> {
    corners(outline)
        .flat_map(|(corner, before, after)| [corner + before * cut, corner + after * cut])
        .collect()
}

fn inset(outline: &[DVec2], by: f64) -> Vec<DVec2> {
    corners(outline)
        .map(|(at, before, after)| at + (before + after) * by / before.perp_dot(after).abs())
        .collect()
}
