use serde_json::json;
use tickpit_protocol::Outcome;

use crate::pit::*;

fn counters(pit: &Pit, unit: usize) -> (u32, u32) {
    let me = pit.me(unit);
    (me.full_stun_executes_remaining, me.stun_executes_remaining)
}

/// A has dropped from a platform, and B faces it along the floor.
fn after_a_fall(platform: &str) -> Pit {
    let map = format!("############\n#{platform}.........#\n############");
    let legend = json!({"legend": {"T": {"terrain": "elevated-platform", "elevationMeters": 2.9}}});
    let mut pit = pit_with(&map, &[at(1, 1, 0), at(9, 1, 180)], legend);
    pit.act(A, &[go_at(0, 1).with("durationSeconds", 0.7)]);
    pit.wait(2.5).frame(A);
    pit
}

/// B has shot A with this much energy.
fn after_a_shot(amount: f64) -> Pit {
    let mut pit = pit(&room(30, 5), &[at(2, 1, 0), at(2, 2, 270)]);
    pit.act(B, &[fire(amount)]);
    pit.wait(0.25).frame(A);
    pit
}

#[test]
fn falling_gives_a_full_stun_of_one_execute_for_each_whole_metre_capped_at_six() {
    for (platform, executes) in [("a", 0), ("1", 1), ("T", 2), ("3", 3), ("8", 6)] {
        assert_eq!(counters(&after_a_fall(platform), A), (executes, 0), "from {platform}");
    }
}

#[test]
fn a_full_stun_discards_the_command_and_answers_only_its_first_action() {
    let mut pit = after_a_fall("2");
    let energy = pit.energy(A);
    let frame = pit.act(A, &[fire(10), go(0), aim(90)]);
    let results: Vec<_> =
        frame.action_results.iter().map(|r| (r.action_type.name(), r.outcome, r.success)).collect();
    assert_eq!(results, [("project", Outcome::FullStunned, false)]);
    assert_eq!(frame.events, ["Full stun: 1 executes remaining. Actions blocked."]);
    assert_eq!(
        (frame.me.energy_reserve, frame.me.torso_facing_degrees, pit.speed(A)),
        (energy, 0.0, 0.0)
    );

    assert_eq!(pit.outcome(A, plain("withdraw")), Outcome::FullStunned);
    assert_eq!(pit.outcome(A, go(0)), Outcome::Ok);
}

#[test]
fn stun_is_counted_in_executes_and_time_does_not_clear_it() {
    let (mut fallen, mut shot) = (after_a_fall("3"), after_a_shot(5.0));
    assert_eq!((counters(fallen.wait(30.0), A), counters(shot.wait(30.0), A)), ((3, 0), (0, 2)));
    fallen.act(A, &[plain("wait")]);
    shot.act(A, &[plain("wait"), aim(5), plain("release")]);
    assert_eq!((counters(&fallen, A), counters(&shot, A)), ((2, 0), (0, 1)));
}

#[test]
fn the_full_counter_is_used_up_before_the_partial_one() {
    let mut pit = after_a_fall("1");
    pit.act(B, &[fire(5)]);
    assert_eq!(counters(pit.wait(1.0), A), (1, 2), "a projectile's stun always applies");
    pit.act(A, &[plain("wait")]);
    assert_eq!(counters(&pit, A), (0, 2));
}

#[test]
fn a_partial_stun_halves_speed_scan_range_and_amounts_after_clamping_and_refuses_nothing() {
    let mut pit = after_a_shot(5.0);
    let scan = plain("scan").with("rangeMeters", 10);
    let frame = pit.act(A, &[go_at(0, 99), scan, fire(99), defend(8), siphon("player-2", 99)]);
    assert!(
        frame.action_results.iter().all(|result| result.success && result.outcome == Outcome::Ok)
    );
    let costs: Vec<_> = frame.action_results.iter().map(|result| result.energy_cost).collect();
    assert_eq!(costs, [0.0, 2.0, 10.0, 4.0, 0.0]);
    assert_eq!((frame.me.vision_range_meters, frame.me.shield_energy), (5.0, 6.0));
    assert_eq!((pit.energy(B), pit.spectate().projectiles[0].damage), (95.0 - 5.0, 20.0));
    assert!(frame.events.contains(&"Stunned: 50% effectiveness. 1 stuns remaining.".into()));
    assert_eq!(pit.wait(1.0).speed(A), 2.5);
}

#[test]
fn a_hit_stuns_for_each_five_damage_past_the_shield_at_least_one_and_at_most_six() {
    for (amount, executes) in [(2.0, 1), (2.5, 1), (2.6, 2), (10.0, 4), (20.0, 6)] {
        assert_eq!(counters(&after_a_shot(amount), A), (0, executes), "a shot of {amount}");
    }
    let mut pit = pit(&room(3, 1), &[at(1, 1, 0), at(2, 1, 180)]);
    pit.step(&[(A, &[defend(20)]), (B, &[fire(10)])]);
    assert_eq!(counters(&pit, A), (0, 1), "even when the shield takes it all");
}

#[test]
fn a_trigger_raises_the_counter_to_the_greater_value_and_never_adds() {
    let mut pit = after_a_shot(7.5);
    pit.act(B, &[fire(5)]);
    assert_eq!(counters(pit.wait(0.25), A), (0, 3));
    pit.act(B, &[fire(10)]);
    assert_eq!(counters(&pit, A), (0, 4));
}

#[test]
fn a_wall_hit_stuns_by_its_speed_along_the_walls_normal() {
    for (heading, speed, executes) in
        [(0, 2.9, 0), (0, 3.0, 1), (0, 4.5, 2), (0, 5.0, 3), (45, 5.0, 1), (60, 5.0, 0)]
    {
        let mut pit = pit(&room(5, 30), &[at(1, 1, 0)]);
        pit.act(A, &[go_at(heading, speed)]);
        let frame = pit.wait(3.0).frame(A);
        assert!(frame.contacts.touching);
        assert_eq!(counters(&pit, A), (0, executes), "at {speed} m/s, heading {heading}");
    }
}

#[test]
fn a_wall_hit_stuns_only_while_both_counters_are_zero() {
    let mut pit = pit(&room(9, 1), &[at(2, 1, 0), at(1, 1, 0)]);
    pit.step(&[(A, &[go(0)]), (B, &[fire(2)])]);
    let me = pit.wait(3.0).me(A);
    assert_eq!(me.last_contact_feedback.unwrap().impact_speed_meters_per_second, 5.0);
    assert_eq!(counters(&pit, A), (0, 1));
}

#[test]
fn pushing_on_after_a_wall_hit_does_not_stun_again() {
    let mut pit = pit(&room(5, 1), &[at(1, 1, 0)]);
    let stunned =
        (0..100).filter(|_| pit.act(A, &[go(0)]).events[0].starts_with("Stunned")).count();
    assert_eq!(stunned, 3);
}

#[test]
fn a_wall_hit_is_measured_alike_wherever_in_a_tick_it_falls() {
    for (offset, (heading, speed, stun)) in
        (0..40).flat_map(|offset| [(0, 5.0, 3), (45, 3.536, 1)].map(|hit| (offset, hit)))
    {
        let mut pit = pit(&room(5, 20), &[at(1.0 + f64::from(offset) * 0.0025, 1, 0)]);
        pit.act(A, &[go(heading)]);
        let hit = pit.wait(2.0).me(A).last_contact_feedback.unwrap();
        assert_eq!(
            (hit.impact_speed_meters_per_second, hit.stun_executes),
            (speed, stun),
            "offset {offset}"
        );
    }
}
