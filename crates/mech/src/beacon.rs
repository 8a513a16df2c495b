//! A radar mast with a lamp, for the tops of walls.

use std::f64::consts::TAU;

use crate::mesh::Material::{Armour, Frame, Glow};
use crate::mesh::Mesh;
use crate::rig::{Clip, Joint, Model, bind_pose, turn};
use crate::solid::{block, drum, hull};

const BASE: usize = 0;
const ROTOR: usize = 1;
const DISH: usize = 2;

pub fn model() -> Model {
    let joints = vec![
        Joint::new("base", None, [0.0; 3]),
        Joint::new("rotor", Some(BASE), [0.0, 0.44, 0.0]),
        Joint::new("dish", Some(ROTOR), [0.0, 0.14, 0.06]),
    ];
    let spin = Clip::sampled("spin", 30, 120, |phase| {
        let mut pose = bind_pose(&joints);
        pose[ROTOR].rotation = turn([0.0, 360.0 * phase.fract(), 0.0]);
        pose[DISH].rotation = turn([-22.0 + 8.0 * libm::sin(2.0 * TAU * phase.fract()), 0.0, 0.0]);
        pose
    });
    Model { name: "beacon", joints, mesh: mesh(), clips: vec![spin] }
}

fn mesh() -> Mesh {
    let mut mesh = Mesh::default();
    let post = |from: f64, to: f64, radii: [f64; 2]| drum([0.0, from, 0.0], [0.0, to, 0.0], radii);
    mesh.add(BASE, Frame, hull(&[[0.0, 0.2, -0.2, 0.2], [0.07, 0.18, -0.18, 0.18]], 0.07, 0.012));
    mesh.add(
        BASE,
        Armour,
        hull(&[[0.07, 0.13, -0.13, 0.13], [0.3, 0.07, -0.07, 0.07]], 0.035, 0.012),
    );
    mesh.add(BASE, Glow, post(0.3, 0.35, [0.055; 2]));
    mesh.add(BASE, Frame, post(0.35, 0.44, [0.07, 0.05]));
    mesh.add(ROTOR, Armour, block([0.12, 0.2, 0.11]).at([0.0, 0.1, 0.0]));
    mesh.add(ROTOR, Frame, post(0.2, 0.29, [0.016; 2]));
    mesh.add(ROTOR, Glow, post(0.28, 0.36, [0.042, 0.032]));
    mesh.add(DISH, Frame, block([0.16, 0.15, 0.03]).at([0.0, 0.0, 0.02]));
    let wing = |size: [f64; 3], z: f64| {
        block(size).at([0.085, 0.0, z]).turned([0.0, -22.0, 0.0]).at([0.075, 0.0, 0.02])
    };
    mesh.pair([DISH; 2], Armour, wing([0.17, 0.14, 0.025], 0.0));
    mesh.pair([DISH; 2], Glow, wing([0.12, 0.022, 0.035], 0.0));
    mesh.add(DISH, Glow, drum([0.0, 0.0, 0.03], [0.0, 0.0, 0.14], [0.022, 0.01]));
    mesh
}
