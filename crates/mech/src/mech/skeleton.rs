//! The mech's joints. A pair of joints is left, then right.

use crate::rig::{Joint, turn};

pub const ROOT: usize = 0;
pub const PELVIS: usize = 1;
/// The turret ring. No clip turns it, which leaves it to the look-at.
pub const TORSO: usize = 2;
pub const CHEST: usize = 3;
pub const HEAD: usize = 4;
pub const ANTENNA: usize = 5;
pub const FINS: [usize; 2] = [6, 7];
pub const ARMS: [usize; 2] = [8, 9];
pub const FOREARMS: [usize; 2] = [10, 11];
pub const CLAW: usize = 12;
pub const BARREL: usize = 13;
pub const THIGHS: [usize; 2] = [14, 15];
pub const SHINS: [usize; 2] = [16, 17];
pub const FEET: [usize; 2] = [18, 19];

pub const THIGH_LENGTH: f64 = 0.35;
pub const SHIN_LENGTH: f64 = 0.37;
/// How high a foot's joint is when its sole is on the ground.
pub const ANKLE_HEIGHT: f64 = 0.1;

/// The joints in the bind pose, with legs straight and arms out. Unturned, an arm hangs and a
/// forearm points ahead.
pub fn joints() -> Vec<Joint> {
    let mut joints = vec![
        Joint::new("root", None, [0.0; 3]),
        Joint::new("pelvis", Some(ROOT), [0.0, ANKLE_HEIGHT + SHIN_LENGTH + THIGH_LENGTH, 0.0]),
        Joint::new("torso", Some(PELVIS), [0.0, 0.1, 0.0]),
        Joint::new("chest", Some(TORSO), [0.0, 0.06, 0.0]),
        Joint::new("head", Some(CHEST), [0.0, 0.37, 0.06]),
        Joint::new("antenna", Some(CHEST), [0.115, 0.39, -0.21]),
    ];
    joints.extend(pair(["fin_L", "fin_R"], [CHEST; 2], [0.125, 0.33, -0.275]));
    joints.extend(pair(["arm_L", "arm_R"], [CHEST; 2], [0.285, 0.31, -0.01]));
    joints.extend(pair(["forearm_L", "forearm_R"], ARMS, [0.005, -0.19, 0.0]));
    joints.push(Joint::new("claw", Some(FOREARMS[0]), [0.0, 0.0, 0.23]));
    joints.push(Joint::new("barrel", Some(FOREARMS[1]), [0.0, 0.0, 0.26]));
    joints.extend(pair(["thigh_L", "thigh_R"], [PELVIS; 2], [0.175, 0.0, 0.0]));
    joints.extend(pair(["shin_L", "shin_R"], THIGHS, [0.0, -THIGH_LENGTH, 0.0]));
    joints.extend(pair(["foot_L", "foot_R"], SHINS, [0.0, -SHIN_LENGTH, 0.0]));
    for (side, outwards) in [(0, 90.0), (1, -90.0)] {
        joints[ARMS[side]].bind.rotation = turn([0.0, 0.0, outwards]);
        joints[FOREARMS[side]].bind.rotation = turn([90.0, 0.0, 0.0]);
    }
    joints
}

fn pair([left, right]: [&'static str; 2], parents: [usize; 2], [x, y, z]: [f64; 3]) -> [Joint; 2] {
    [Joint::new(left, Some(parents[0]), [x, y, z]), Joint::new(right, Some(parents[1]), [-x, y, z])]
}
