use serde_json::{Value, json};
use tickpit_protocol::{DownReason, Outcome};

use crate::pit::*;

/// A unit that has begun to push on a wall, with a long run behind it.
fn pushing(stats: Value) -> Pit {
    let mut pit = pit_with(&room(30, 1), &[at(0.9, 1, 0)], json!({"agentStats": stats}));
    pit.act(A, &[go(180)]);
    pit
}

#[test]
fn heat_gains_energy_used_times_the_factor_and_cools_down_to_zero() {
    let mut pit = pushing(json!({}));
    near(pit.wait(3.95).inside(A).motor_heat, 4.0 * (10.0 - 4.0), 0.01);
    pit.act(A, &[go_at(0, 0)]);
    near(pit.wait(0.95).inside(A).motor_heat, 20.0, 0.01);
    assert_eq!(pit.wait(10.0).inside(A).motor_heat, 0.0);
}

#[test]
fn pushing_on_a_wall_passes_the_safe_heat_at_five_seconds_and_the_critical_at_about_eighteen() {
    let mut pit = pushing(json!({}));
    near(pit.wait(4.95).inside(A).motor_heat, 30.0, 0.01);
    assert_eq!(pit.wait(12.5).inside(A).energy_ledger.drained, 0.0);
    let drained = pit.wait(1.0).inside(A).energy_ledger.drained;
    assert!(drained > 0.0);
    near(pit.wait(2.0).inside(A).energy_ledger.drained - drained, 4.0, 0.002);
}

#[test]
fn above_the_safe_heat_acceleration_is_derated_down_to_half() {
    for (safe_heat, derate) in [(18, 0.75), (2, 0.5)] {
        let mut pit = pushing(json!({"motorSafeHeat": 0, "motorCriticalHeat": 0, "drag": 0}));
        pit.wait(3.95);
        let patch = serde_json::from_value(json!({"agentStats": {"motorSafeHeat": safe_heat}}));
        pit.world.reconfigure(&patch.unwrap());
        near(pit.act(A, &[go(0)]).me.velocity.x, 10.0 * derate * 0.05, 0.003);
    }
}

#[test]
fn a_threshold_of_zero_is_off() {
    let mut pit = pushing(json!({"motorSafeHeat": 0, "motorCriticalHeat": 0, "drag": 0}));
    assert!(pit.wait(19.95).inside(A).motor_heat > 100.0);
    near(pit.energy(A), 80.0, 0.002);
    assert_eq!(pit.act(A, &[go(0)]).me.velocity.x, 0.5);
}

#[test]
fn aim_heat_slows_the_turn_and_burns_above_the_critical_heat() {
    let stats =
        json!({"agentStats": {"aimEnergyCost": 1, "aimHeatFactor": 100, "aimHeatDamageRate": 50}});
    let mut pit = pit_with(&room(3, 3), &[at(1, 1, 0)], stats);
    pit.act(A, &[aim(170)]);
    near(pit.inside(A).aim_heat, 100.0 - 4.0 * 0.05, 0.002);
    near(pit.wait(0.2).me(A).torso_facing_degrees, 6.0 + 14.0 * 3.0, 0.002);
    assert_eq!(pit.wait(2.0).inside(A).down_reason, Some(DownReason::Heat));
}

#[test]
fn the_three_heats_are_independent() {
    let heats = |action: Value| {
        let stats = json!({"agentStats": {"aimEnergyCost": 1}});
        let mut pit = pit_with(&room(9, 3), &[at(1, 1, 0)], stats);
        pit.act(A, &[action]);
        let unit = pit.inside(A);
        [unit.motor_heat, unit.aim_heat, unit.me.project_heat].map(|heat| heat > 0.0)
    };
    assert_eq!(heats(go(0)), [true, false, false]);
    assert_eq!(heats(aim(90)), [false, true, false]);
    assert_eq!(heats(fire(5)), [false, false, true]);
}

#[test]
fn motor_and_aim_heat_appear_in_no_player_frame() {
    let after_heating = |factor: u32| {
        let mut pit = pushing(
            json!({"motorHeatFactor": factor, "aimHeatFactor": factor, "aimEnergyCost": 1}),
        );
        pit.wait(1.0).act(A, &[aim(90)]);
        (pit.frame(A), pit.inside(A))
    };
    let ((cold_frame, cold), (warm_frame, warm)) = (after_heating(0), after_heating(20));
    assert!(warm.motor_heat > cold.motor_heat && warm.aim_heat > cold.aim_heat);
    assert_eq!(cold_frame, warm_frame);
}

#[test]
fn a_weapon_overheats_at_the_threshold_and_until_it_has_cooled_to_half() {
    let mut pit = pit_with(&room(9, 1), &[at(1, 1, 0)], json!({"agentStats": {"maxEnergy": 500}}));
    assert!(!pit.act(A, &[fire(20)]).me.overheated);
    assert!(!pit.wait(0.2).act(A, &[fire(20)]).me.overheated, "37.5 is under 40");
    assert!(pit.wait(0.2).act(A, &[fire(5)]).me.overheated);
    assert_eq!(pit.wait(1.9).outcome(A, fire(2)), Outcome::Overheated);
    assert_eq!((pit.me(A).project_heat, pit.me(A).overheated), (20.0, false));
    assert_eq!(pit.outcome(A, fire(2)), Outcome::Ok);
}
