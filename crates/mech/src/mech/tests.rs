//! What the animator relies on, measured from the keys.

use glam::DVec3;

use super::skeleton::{ANKLE_HEIGHT, BARREL, FEET, ROOT};
use super::{gaits, model};
use crate::rig::{Clip, Model, Pose, bind_pose, placed};

fn clip<'a>(model: &'a Model, name: &str) -> &'a Clip {
    model.clips.iter().find(|clip| clip.name == name).unwrap()
}

/// The largest turn of a joint between two poses, in degrees, and that joint.
fn widest_turn(from: &Pose, to: &Pose) -> (f64, usize) {
    let turns =
        from.iter().zip(to).map(|(from, to)| from.rotation.angle_between(to.rotation).to_degrees());
    turns.zip(0..).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

fn assert_same(from: &Pose, to: &Pose, what: &str) {
    assert!(widest_turn(from, to).0 < 1e-4, "{what}");
    assert!(
        from.iter().zip(to).all(|(from, to)| from.translation.distance(to.translation) < 1e-9),
        "{what}"
    );
}

fn vertices(model: &Model, pose: &Pose) -> Vec<DVec3> {
    let joints = placed(&model.joints, pose);
    let mut vertices = Vec::new();
    for part in &model.mesh.parts {
        let corners = part.solid.faces().into_iter().flat_map(|face| face.corners);
        vertices.extend(corners.map(|corner| joints[part.joint].transform_point3(corner)));
    }
    vertices
}

#[test]
fn loops_close_and_overlays_begin_and_end_in_the_idle_pose() {
    let model = model();
    for name in ["idle", "walk", "run", "stunned", "tow", "hack", "fall", "fire", "hit", "land"] {
        let keys = &clip(&model, name).keys;
        assert_same(&keys[0], keys.last().unwrap(), name);
    }
    for name in ["fire", "hit", "land", "down"] {
        assert_same(&clip(&model, name).keys[0], &clip(&model, "idle").keys[0], name);
    }
}

#[test]
fn a_planted_foot_slides_back_level_at_the_gaits_speed_and_then_lifts() {
    let model = model();
    for gait in &gaits::ALL {
        let keys = &clip(&model, gait.name).keys;
        for (foot, touches_down) in FEET.into_iter().zip([0, gait.cycle_ticks]) {
            let at = |tick: u32| {
                let key = (touches_down / 2 + tick) % gait.cycle_ticks;
                placed(&model.joints, &keys[key as usize])[foot].translation
            };
            for tick in 0..gait.stance_ticks {
                let velocity = (at(tick + 1) - at(tick)) * 60.0;
                assert!(
                    velocity.distance(DVec3::NEG_Z * gait.speed) < 1e-6,
                    "{} at {tick}: {velocity}",
                    gait.name
                );
                assert!((at(tick).y - ANKLE_HEIGHT).abs() < 1e-9);
            }
            assert!(
                (0..gait.cycle_ticks).any(|tick| at(tick).y > ANKLE_HEIGHT + 0.06),
                "{}",
                gait.name
            );
        }
    }
}

#[test]
fn no_joint_turns_over_twelve_degrees_in_a_tick() {
    let model = model();
    let mut faults = Vec::new();
    for clip in &model.clips {
        for (key, pair) in clip.keys.windows(2).enumerate() {
            let (degrees, joint) = widest_turn(&pair[0], &pair[1]);
            let in_a_tick = degrees * f64::from(clip.keys_per_second) / 60.0;
            if !(0.0..=12.0).contains(&in_a_tick) {
                faults.push(format!(
                    "{} key {key}: {} turns {in_a_tick:.1}",
                    clip.name, model.joints[joint].name
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_pose_is_above_the_ground_over_the_root_and_far_from_the_bind_pose() {
    let model = model();
    let bind = bind_pose(&model.joints);
    for clip in &model.clips {
        for pose in clip.keys.iter().step_by(3) {
            assert_eq!(pose[ROOT], bind[ROOT]);
            assert!(widest_turn(pose, &bind).0 > 60.0, "{}", clip.name);
            let lowest =
                vertices(&model, pose).iter().map(|vertex| vertex.y).fold(f64::MAX, f64::min);
            assert!(lowest > -0.005, "{} sinks to {lowest}", clip.name);
        }
    }
}

#[test]
fn it_is_the_size_of_a_unit_standing_and_as_a_wreck() {
    let model = model();
    let standing = &clip(&model, "idle").keys[0];
    let muzzle = placed(&model.joints, standing)[BARREL].transform_point3(DVec3::Z * 0.3);
    assert!(muzzle.distance(DVec3::new(-0.29, 1.0, 0.55)) < 0.03, "{muzzle}");
    let top = vertices(&model, standing).into_iter().fold(DVec3::MIN, DVec3::max);
    assert!((1.4..1.5).contains(&top.y) && top.x < 0.41, "{top}");
    let wreck = vertices(&model, clip(&model, "down").keys.last().unwrap());
    let reach = wreck.iter().map(|vertex| vertex.with_y(0.0).length()).fold(0.0, f64::max);
    assert!(reach < 0.56, "{reach}");
}
