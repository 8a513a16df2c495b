//! The shapes of all that turns with the aim: the chest, the head, the pack and the arms.

use super::skeleton::{ANTENNA, ARMS, BARREL, CHEST, CLAW, FINS, FOREARMS, HEAD, TORSO};
use crate::mesh::Material::{Armour, Frame, Glow, Team};
use crate::mesh::Mesh;
use crate::solid::{Solid, block, drum, hull, plate};

const BOTH_SIDES: [usize; 2] = [CHEST; 2];

pub fn build(mesh: &mut Mesh) {
    chest(mesh);
    head(mesh);
    pack(mesh);
    shoulders(mesh);
    cannon(mesh);
    gauntlet(mesh);
}

fn tube(from: f64, to: f64, radius: f64) -> Solid {
    drum([0.0, 0.0, from], [0.0, 0.0, to], [radius; 2])
}

fn chest(mesh: &mut Mesh) {
    mesh.add(TORSO, Frame, drum([0.0; 3], [0.0, 0.08, 0.0], [0.128, 0.1]));
    let body = [[0.0, 0.1, -0.1, 0.1], [0.17, 0.19, -0.15, 0.17], [0.36, 0.2, -0.15, 0.12]];
    mesh.add(CHEST, Frame, hull(&body, 0.04, 0.014));
    let cuirass =
        [[0.15, 0.185, -0.16, 0.19], [0.25, 0.215, -0.17, 0.22], [0.39, 0.18, -0.15, 0.1]];
    mesh.add(CHEST, Armour, hull(&cuirass, 0.06, 0.016));
    let prow =
        [[0.08, 0.03], [0.18, 0.06], [0.275, 0.2], [0.26, 0.28], [0.15, 0.385], [0.08, 0.385]];
    mesh.add(CHEST, Team, plate(&prow, [-0.075, 0.075], 0.02));
    mesh.add(
        CHEST,
        Glow,
        block([0.07, 0.028, 0.02]).turned([-10.0, 0.0, 0.0]).at([0.0, 0.238, 0.264]),
    );
    mesh.pair(
        BOTH_SIDES,
        Frame,
        block([0.06, 0.075, 0.03]).turned([-40.0, 0.0, 0.0]).at([0.112, 0.305, 0.172]),
    );
}

fn head(mesh: &mut Mesh) {
    mesh.add(HEAD, Frame, hull(&[[0.0, 0.07, -0.08, 0.09], [0.09, 0.08, -0.08, 0.1]], 0.03, 0.01));
    mesh.add(
        HEAD,
        Glow,
        hull(&[[0.052, 0.083, 0.0, 0.115], [0.085, 0.086, 0.0, 0.122]], 0.04, 0.004),
    );
    mesh.add(
        HEAD,
        Armour,
        hull(&[[0.083, 0.098, -0.11, 0.145], [0.15, 0.07, -0.09, 0.05]], 0.04, 0.012),
    );
    let crest = [[-0.13, 0.09], [0.12, 0.11], [0.05, 0.165], [-0.12, 0.175]];
    mesh.add(HEAD, Team, plate(&crest, [-0.022, 0.022], 0.008));
    let cheek = [[-0.1, 0.02], [0.06, 0.01], [0.0, 0.1], [-0.09, 0.1]];
    mesh.pair([HEAD; 2], Armour, plate(&cheek, [0.072, 0.102], 0.008));
}

fn pack(mesh: &mut Mesh) {
    let case = [[0.07, 0.12, -0.22, -0.1], [0.16, 0.16, -0.28, -0.1], [0.4, 0.15, -0.26, -0.1]];
    mesh.add(CHEST, Frame, hull(&case, 0.03, 0.014));
    let lid = [[-0.12, 0.37], [-0.285, 0.33], [-0.275, 0.39], [-0.22, 0.43], [-0.12, 0.425]];
    mesh.add(CHEST, Team, plate(&lid, [-0.085, 0.085], 0.012));
    mesh.add(CHEST, Glow, block([0.12, 0.15, 0.02]).at([0.0, 0.245, -0.272]));
    for slat in 0..4 {
        let y = 0.178 + 0.044 * f64::from(slat);
        mesh.add(
            CHEST,
            Frame,
            block([0.145, 0.014, 0.04]).turned([-25.0, 0.0, 0.0]).at([0.0, y, -0.288]),
        );
    }
    mesh.pair(BOTH_SIDES, Armour, drum([0.095, 0.14, -0.22], [0.105, 0.05, -0.29], [0.04, 0.056]));
    mesh.pair(BOTH_SIDES, Glow, drum([0.1, 0.095, -0.255], [0.1055, 0.046, -0.293], [0.036; 2]));
    let flap = [[0.02, 0.04], [-0.015, 0.03], [-0.04, -0.06], [-0.03, -0.17], [0.005, -0.17]];
    mesh.pair(FINS, Armour, plate(&flap, [-0.042, 0.045], 0.01));
    mesh.add(ANTENNA, Frame, drum([0.0; 3], [0.0, 0.19, -0.03], [0.013, 0.005]));
    mesh.add(ANTENNA, Glow, drum([0.0, 0.18, -0.0285], [0.0, 0.205, -0.0325], [0.01; 2]));
}

fn shoulders(mesh: &mut Mesh) {
    mesh.pair(ARMS, Frame, drum([-0.11, 0.0, 0.0], [0.04, 0.0, 0.0], [0.055; 2]));
    mesh.pair(ARMS, Frame, block([0.065, 0.19, 0.075]).at([0.005, -0.1, 0.0]));
    let sloped = |solid: Solid| solid.turned([0.0, 0.0, -14.0]).at([0.012, 0.0, 0.0]);
    let pauldron =
        [[-0.04, 0.075, -0.125, 0.125], [0.05, 0.08, -0.14, 0.14], [0.115, 0.06, -0.1, 0.08]];
    mesh.pair(ARMS, Team, sloped(hull(&pauldron, 0.032, 0.014)));
    mesh.pair(ARMS, Armour, sloped(block([0.045, 0.03, 0.17]).at([0.0, 0.112, -0.01])));
    mesh.pair(ARMS, Glow, sloped(block([0.07, 0.018, 0.02]).at([0.0, 0.035, -0.133])));
}

fn cannon(mesh: &mut Mesh) {
    let arm = FOREARMS[1];
    let breech = [
        [-0.15, -0.03],
        [-0.1, -0.07],
        [0.17, -0.07],
        [0.27, -0.035],
        [0.27, 0.045],
        [-0.13, 0.065],
    ];
    mesh.add(arm, Armour, plate(&breech, [-0.06, 0.06], 0.016));
    mesh.add(
        arm,
        Team,
        plate(&[[0.06, 0.03], [0.33, 0.03], [0.31, 0.062], [0.08, 0.085]], [-0.04, 0.04], 0.01),
    );
    mesh.add(arm, Frame, drum([-0.085, -0.005, 0.02], [-0.04, -0.005, 0.02], [0.052; 2]));
    mesh.add(arm, Glow, block([0.05, 0.03, 0.02]).at([0.0, 0.01, -0.138]));
    mesh.add(BARREL, Frame, tube(-0.05, 0.24, 0.031));
    for coil in [0.075, 0.12, 0.165] {
        mesh.add(BARREL, Glow, tube(coil, coil + 0.016, 0.038));
    }
    mesh.add(BARREL, Frame, block([0.095, 0.075, 0.09]).at([0.0, 0.0, 0.25]));
    mesh.add(BARREL, Glow, tube(0.28, 0.3, 0.022));
}

fn gauntlet(mesh: &mut Mesh) {
    let arm = FOREARMS[0];
    let sleeve = [[-0.08, -0.03], [-0.04, -0.06], [0.2, -0.048], [0.2, 0.048], [-0.07, 0.055]];
    mesh.add(arm, Armour, plate(&sleeve, [-0.05, 0.05], 0.014));
    let buckler =
        [[-0.11, 0.0], [-0.03, -0.09], [0.17, -0.07], [0.25, 0.0], [0.17, 0.07], [-0.03, 0.075]];
    mesh.add(arm, Team, plate(&buckler, [0.048, 0.08], 0.011));
    mesh.add(CLAW, Frame, tube(-0.04, 0.025, 0.044));
    mesh.add(CLAW, Glow, tube(0.02, 0.045, 0.022));
    let finger = [[0.0, 0.022], [0.125, 0.018], [0.07, 0.062], [0.0, 0.052]];
    for roll in [0.0, 120.0, 240.0] {
        mesh.add(CLAW, Frame, plate(&finger, [-0.013, 0.013], 0.004).turned([0.0, 0.0, roll]));
    }
}
