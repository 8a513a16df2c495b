use serde_json::json;
use tickpit_protocol::{ActuatorStatus, DownReason, Outcome};

use crate::pit::*;

fn spent_in(pit: &mut Pit, seconds: f64) -> f64 {
    let before = pit.energy(A);
    before - pit.wait(seconds).energy(A)
}

#[test]
fn cruising_costs_a_tenth_and_accelerating_or_being_blocked_the_full_rate() {
    let mut pit = pit(&room(20, 1), &[at(1, 1, 0)]);
    pit.act(A, &[go(0)]);
    near(spent_in(&mut pit, 0.4), 0.4, 0.002);
    near(spent_in(pit.wait(0.5), 2.0), 0.2, 0.002);
    near(spent_in(pit.wait(2.0), 2.0), 2.0, 0.002);
}

#[test]
fn the_event_and_the_debug_field_give_a_commands_exact_cost() {
    let mut pit = pit(&room(20, 20), &[at(1, 1, 0)]);
    let frame = pit.act(A, &[aim(10), plain("scan").with("rangeMeters", 15.6)]);
    assert_eq!(frame.events, ["Execute 00000001: cost 6.24e, reserve 93.76."]);
    let debug = frame.me.last_action_debug.unwrap();
    assert_eq!((debug.total_cost, debug.reserve_after), (6.24, 93.76));
    assert_eq!(debug.actions.iter().map(|action| action.cost).collect::<Vec<_>>(), [0.0, 6.24]);
}

#[test]
fn aim_is_free_by_default_and_costs_aim_energy_cost_otherwise() {
    for (stats, left) in [(json!({}), 100.0), (json!({"aimEnergyCost": 1.5}), 98.5)] {
        let mut pit = pit_with(&room(3, 3), &[at(1, 1, 0)], json!({"agentStats": stats}));
        pit.act(A, &[aim(170)]);
        assert_eq!(pit.wait(1.0).energy(A), left);
    }
}

#[test]
fn an_action_that_would_spend_the_last_energy_is_refused_and_the_others_still_run() {
    let mut pit = pit(&room(9, 1), &[at(1, 1, 0).with("energy", 10)]);
    let frame = pit.act(A, &[fire(10), defend(9)]);
    let results: Vec<_> = frame.action_results.iter().map(|r| (r.outcome, r.energy_cost)).collect();
    assert_eq!(results, [(Outcome::InsufficientEnergy, 0.0), (Outcome::Ok, 9.0)]);
    assert_eq!(frame.me.energy_reserve, 1.0);
}

#[test]
fn the_motor_stops_working_at_a_reserve_of_one() {
    let mut pit = pit(&room(30, 1), &[at(1, 1, 0).with("energy", 1.3)]);
    pit.act(A, &[go(0)]);
    let frame = pit.wait(2.0).frame(A);
    assert_eq!((frame.me.alive, frame.me.energy_reserve, pit.speed(A)), (true, 1.0, 0.0));
    assert_eq!(frame.capabilities.movement.status, ActuatorStatus::Disabled);
    assert_eq!(pit.outcome(A, go(0)), Outcome::InsufficientEnergy);
}

#[test]
fn a_well_gives_three_a_second_a_hazard_takes_four_and_a_rift_wall_five() {
    let spawns = [at(1, 1, 0), at(3, 1, 0), at(5.1, 1, 0)].map(|spawn| spawn.with("energy", 50));
    let mut pit = pit("#######\n#+.!..%\n#######", &spawns);
    pit.wait(2.0);
    assert_eq!([A, B, C].map(|unit| pit.energy(unit)), [56.0, 42.0, 40.0]);

    pit.wait(20.0);
    assert_eq!(pit.energy(A), 100.0, "no more than maxEnergy");
    let reasons = [B, C].map(|unit| pit.inside(unit).down_reason);
    assert_eq!(reasons, [Some(DownReason::Hazard), Some(DownReason::RiftWall)]);
    assert_eq!(pit.spectate().corpses.len(), 2);
}

#[test]
fn recover_stops_the_unit_and_gains_until_it_is_full() {
    let mut pit = pit(&room(30, 1), &[at(1, 1, 0).with("energy", 90)]);
    pit.act(A, &[go(0)]);
    pit.wait(1.0).act(A, &[plain("recover")]);
    assert_eq!(pit.wait(1.0).speed(A), 0.0);
    near(spent_in(&mut pit, 2.0), -4.0, 0.002);
    assert!(pit.me(A).recovering);
    let me = pit.wait(5.0).me(A);
    assert_eq!((me.energy_reserve, me.recovering), (100.0, false));
}

#[test]
fn recovery_survives_an_aim_or_a_scan_and_ends_with_a_move_or_a_shot() {
    let scan = plain("scan").with("rangeMeters", 1);
    for (action, goes_on) in [(aim(90), true), (scan, true), (go(0), false), (fire(2), false)] {
        let mut pit = pit(&room(9, 1), &[at(1, 1, 0).with("energy", 50)]);
        pit.act(A, &[plain("recover")]);
        assert_eq!(pit.act(A, &[action]).me.recovering, goes_on);
    }
}

#[test]
fn recovery_gains_nothing_behind_a_shield_or_within_three_seconds_of_a_hit() {
    let mut pit = pit(&room(3, 1), &[at(1, 1, 0).with("energy", 50), at(2, 1, 180)]);
    pit.act(A, &[defend(5).with("durationSeconds", 2), plain("recover")]);
    assert_eq!(spent_in(&mut pit, 1.95), 0.0);
    near(spent_in(&mut pit, 1.0), -2.0, 0.002);

    pit.act(B, &[fire(2)]);
    assert_eq!(spent_in(&mut pit, 2.95), 0.0);
    near(spent_in(pit.wait(0.05), 1.0), -2.0, 0.002);
}
