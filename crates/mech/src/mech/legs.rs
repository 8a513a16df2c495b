//! The shapes of the pelvis and the legs.

use super::skeleton::{ANKLE_HEIGHT, FEET, PELVIS, SHINS, THIGHS};
use crate::mesh::Material::{Armour, Frame, Glow, Team};
use crate::mesh::Mesh;
use crate::solid::{Solid, block, drum, hull, plate};

pub fn build(mesh: &mut Mesh) {
    pelvis(mesh);
    thighs(mesh);
    shins(mesh);
    feet(mesh);
}

fn axle(from: f64, to: f64, radius: f64) -> Solid {
    drum([from, 0.0, 0.0], [to, 0.0, 0.0], [radius; 2])
}

fn pelvis(mesh: &mut Mesh) {
    mesh.add(
        PELVIS,
        Frame,
        hull(&[[-0.09, 0.06, -0.07, 0.07], [0.08, 0.12, -0.12, 0.12]], 0.03, 0.012),
    );
    mesh.add(PELVIS, Frame, axle(-0.275, 0.275, 0.052));
    mesh.add(
        PELVIS,
        Team,
        plate(&[[0.05, 0.07], [0.15, 0.06], [0.16, -0.03], [0.06, -0.14]], [-0.06, 0.06], 0.014),
    );
    let tail = [[-0.05, 0.07], [-0.14, 0.06], [-0.17, -0.05], [-0.06, -0.12]];
    mesh.add(PELVIS, Armour, plate(&tail, [-0.07, 0.07], 0.014));
    mesh.add(PELVIS, Glow, drum([0.0, 0.075, 0.0], [0.0, 0.1, 0.0], [0.112; 2]));
}

fn thighs(mesh: &mut Mesh) {
    let shell = [
        [-0.06, 0.085],
        [0.06, 0.085],
        [0.115, -0.01],
        [0.06, -0.28],
        [-0.05, -0.28],
        [-0.1, -0.01],
    ];
    mesh.pair(THIGHS, Armour, plate(&shell, [-0.06, 0.082], 0.02));
    let flank = [[-0.07, -0.07], [0.085, -0.07], [0.045, -0.24], [-0.035, -0.21]];
    mesh.pair(THIGHS, Team, plate(&flank, [0.066, 0.102], 0.01));
    mesh.pair(THIGHS, Glow, axle(0.09, 0.108, 0.028));
    mesh.pair(THIGHS, Frame, block([0.09, 0.14, 0.075]).at([0.0, -0.29, 0.0]));
}

fn shins(mesh: &mut Mesh) {
    mesh.pair(SHINS, Frame, axle(-0.08, 0.08, 0.058));
    // The knees point backwards, so their guards are what the chase camera sees of the legs.
    let guard = [[-0.03, 0.075], [-0.085, 0.06], [-0.1, -0.03], [-0.06, -0.2], [-0.02, -0.2]];
    mesh.pair(SHINS, Team, plate(&guard, [-0.061, 0.061], 0.013));
    mesh.pair(SHINS, Frame, block([0.055, 0.34, 0.06]).at([0.0, -0.19, 0.0]));
    let greave = [[-0.045, -0.09], [0.055, -0.07], [0.07, -0.2], [0.035, -0.31], [-0.04, -0.31]];
    mesh.pair(SHINS, Armour, plate(&greave, [-0.069, 0.069], 0.014));
    mesh.pair(SHINS, Glow, block([0.03, 0.07, 0.014]).at([0.0, -0.25, -0.043]));
}

fn feet(mesh: &mut Mesh) {
    let grounded = |solid: Solid| solid.at([0.0, -ANKLE_HEIGHT, 0.0]);
    mesh.pair(FEET, Frame, axle(-0.074, 0.074, 0.044));
    let sole = [[-0.13, 0.0], [0.1, 0.0], [0.08, 0.06], [-0.04, 0.085], [-0.12, 0.04]];
    mesh.pair(FEET, Frame, grounded(plate(&sole, [-0.064, 0.064], 0.012)));
    let toe = [[0.02, 0.0], [0.2, 0.0], [0.19, 0.03], [0.09, 0.085], [0.02, 0.075]];
    for side in [-1.0, 1.0] {
        let toe = plate(&toe, [-0.039, 0.039], 0.011).turned([0.0, side * 11.0, 0.0]).at([
            side * 0.04,
            0.0,
            -0.01,
        ]);
        mesh.pair(FEET, Armour, grounded(toe));
    }
}
