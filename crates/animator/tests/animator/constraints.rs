//! IK and look-at.

use glam::{DQuat, DVec3};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use tickpit_animator::Placement;

use crate::puppet::*;

fn puppet(look_at: Value) -> Puppet {
    let mut puppet = bowing_biped().scaled_puppet(
        json!({
            "initial": "rest",
            "states": {"rest": {"clip": "low"}},
            "ik": {"arm": {"joints": ["arm", "elbow", "hand"], "pole": [0, -1, 0]}},
            "lookAt": look_at,
        }),
        2.0,
    );
    puppet.placement =
        Placement { position: DVec3::new(10.0, 0.0, 5.0), rotation: DQuat::from_rotation_y(1.0) };
    puppet.run(1);
    puppet
}

fn facing(puppet: &Puppet) -> DVec3 {
    (puppet.point("head", DVec3::Z) - puppet.place("head")).normalize()
}

/// A point far off, so many degrees to the left of the way that the body faces.
fn off_by(puppet: &Puppet, degrees: f64) -> DVec3 {
    puppet.place("head")
        + puppet.placement.rotation
            * DQuat::from_rotation_y(degrees.to_radians())
            * DVec3::Z
            * 1000.0
}

fn yaw(puppet: &Puppet) -> f64 {
    let local = puppet.placement.rotation.inverse() * facing(puppet);
    local.x.atan2(local.z).to_degrees()
}

#[test]
fn a_chain_keeps_its_target_until_it_is_released() {
    let mut puppet = puppet(Value::Null);
    let (posed, target) = (puppet.pose().clone(), puppet.place("arm") + DVec3::new(0.3, 0.0, 0.5));
    puppet.ik("arm", Some(&target), None).unwrap();
    for _ in 0..3 {
        puppet.placement.position.x += 0.1;
        assert!(puppet.run(1).place("hand").abs_diff_eq(target, 1e-6));
    }
    assert!(puppet.place("elbow").y < target.y - 0.2, "it bends toward its pole");
    puppet.ik("arm", None, None).unwrap();
    assert_eq!(puppet.run(1).pose(), &posed);
}

#[test]
fn a_weight_holds_at_once_and_an_entity_serves_as_a_target() {
    let mut puppet = puppet(Value::Null);
    let (posed, shoulder) = (puppet.place("hand"), puppet.place("arm"));
    let entity = Placement { position: shoulder + DVec3::Y * 1.2, ..Placement::default() };
    let mut angle_at = |weight: f64| {
        puppet.ik("arm", Some(&entity), Some(weight)).unwrap();
        (puppet.run(1).place("hand") - shoulder)
            .angle_between(posed - shoulder)
            .to_degrees()
            .round()
    };
    assert_eq!([1.0, 0.5, 0.0, 7.0].map(&mut angle_at), [90.0, 45.0, 0.0, 90.0]);
    assert_eq!(puppet.ik("arm", Some(&DVec3::NAN), None).unwrap_err().name(), "RangeError");
}

#[test]
fn the_look_at_faces_its_target_and_its_joints_share_the_turn() {
    let mut puppet = puppet(json!({"joints": ["spine", "head"], "smoothing": 0}));
    let target = off_by(&puppet, 60.0) + DVec3::Y * 400.0;
    puppet.look_at(Some(&target)).unwrap();
    assert!(facing(puppet.run(1)).abs_diff_eq((target - puppet.place("head")).normalize(), 1e-3));
    let chest = puppet.placement.rotation.inverse()
        * (puppet.point("spine", DVec3::Z) - puppet.place("spine"));
    near(chest.x.atan2(chest.z).to_degrees(), 30.0, 5.0);
}

#[test]
fn the_look_at_stops_at_its_limit() {
    for (limit, wanted, expected) in
        [(45.0, 120.0, 45.0), (45.0, -120.0, -45.0), (180.0, 170.0, 170.0)]
    {
        let mut puppet = puppet(json!({"joints": ["head"], "maxYaw": limit, "smoothing": 0}));
        let target = off_by(&puppet, wanted);
        puppet.look_at(Some(&target)).unwrap();
        near(yaw(puppet.run(1)), expected, 0.01);
    }
}

#[test]
fn a_released_look_at_eases_back_over_its_smoothing() {
    let mut puppet = puppet(json!({"joints": ["head"], "smoothing": 0.5}));
    let (posed, target) = (
        puppet.pose().clone(),
        Placement { position: off_by(&puppet, 60.0), ..Placement::default() },
    );
    puppet.look_at(Some(&target)).unwrap();
    near(yaw(puppet.run(30)), 60.0, 0.01);
    puppet.look_at(None).unwrap();
    assert!(yaw(puppet.run(1)) > 59.0);
    near(yaw(puppet.run(14)), 30.0, 0.01);
    assert_eq!(puppet.run(17).pose(), &posed);
    assert_eq!(puppet.feel().get("pops"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_chain_gets_as_near_as_its_bones_allow_and_never_stretches(offset in prop::array::uniform3(-1.5..1.5_f64)) {
        let mut puppet = puppet(Value::Null);
        let (shoulder, offset) = (puppet.place("arm"), DVec3::from_array(offset));
        puppet.ik("arm", Some(&(shoulder + offset)), None).unwrap();
        prop_assert!(puppet.run(1).place("hand").abs_diff_eq(shoulder + offset.clamp_length_max(1.2), 1e-5));
        near(puppet.place("elbow").distance(shoulder), 0.6, 1e-6);
        near(puppet.place("elbow").distance(puppet.place("hand")), 0.6, 1e-6);
    }
}
