use serde_json::{Value, json};
use tickpit_protocol::{ActionType, EndReason, Outcome};

use crate::pit::*;

/// The ball lies at (10, 2). A is of red, which defends the west, and B of blue.
fn pitch(red: Value, blue: Value, settings: Value) -> Pit {
    let goal = |team: &str, x: u32| json!({"kind": "goal", "team": team, "x": x, "y": 2});
    let arena = json!({"mode": "football", "modeParams": settings, "zones": [goal("red", 1), goal("blue", 19)], "objects": [object("ball", "ball", 10, 2)]});
    let map = room(19, 5).replacen("#...................#\n####", "#........._.........#\n####", 1);
    pit_with(&map, &[red.with("team", "red"), blue.with("team", "blue")], arena)
}

fn kick(heading: i32, power: f64) -> Value {
    json!({"type": "kick", "headingDegrees": heading, "power": power})
}

fn ball_velocity(pit: &Pit) -> (f64, f64) {
    let velocity = pit.spectate().objects[0].velocity;
    ((velocity.x * 10.0).round() / 10.0, (velocity.y * 10.0).round() / 10.0)
}

#[test]
fn a_kick_sends_the_ball_off_by_its_power_costs_twice_that_and_cools_down_hit_or_miss() {
    let mut pit = pitch(at(9, 2, 0), at(15, 4, 0), json!({}));
    assert!(pit.glance(A).arena.allowed_actions.contains(&ActionType::Kick));
    pit.step(&[(A, &[kick(0, 0.5)]), (B, &[kick(180, 7.0)])]);
    assert_eq!((ball_velocity(&pit), pit.energy(A), pit.energy(B)), ((6.0, 0.0), 99.0, 98.0));
    assert_eq!(pit.wait(0.65).outcome(B, kick(0, 1.0)), Outcome::CoolingDown);
    assert_eq!(pit.outcome(B, kick(0, 1.0)), Outcome::Ok);
}

#[test]
fn a_kick_stays_armed_for_a_quarter_of_a_second_and_reaches_one_point_two_metres() {
    // At 2 m/s, the unit comes within reach 0.2 s and 0.3 s after it sets off.
    for (x, connects) in [(8.62, true), (8.4, false)] {
        let mut pit = pitch(at(x, 2, 0), at(15, 4, 0), json!({}));
        pit.act(A, &[go_at(0, 2), kick(270, 0.25)]);
        assert_eq!(ball_velocity(pit.wait(0.3)).1 < -2.0, connects);
    }
}

#[test]
fn kicks_in_one_tick_add_up() {
    for (blue_heading, sum) in [(180, (0.0, 0.0)), (270, (6.0, -6.0))] {
        let mut pit = pitch(at(9, 2, 0), at(10, 3, 0), json!({}));
        pit.step(&[(A, &[kick(0, 0.5)]), (B, &[kick(blue_heading, 0.5)])]);
        assert_eq!(ball_velocity(&pit), sum);
    }
}

#[test]
fn a_goal_scores_against_its_defenders_and_all_return_to_their_spawns() {
    let mut pit = pitch(at(9, 2, 0), at(15, 4, 180), json!({"targetScore": 2}));
    pit.step(&[(A, &[kick(0, 1.0), aim(90)]), (B, &[go(180)])]);
    let params = pit.wait(1.0).params(B);
    assert_eq!(
        (&params["teamScores"], &params["scores"]["player-1"]),
        (&json!({"red": 1.0, "blue": 0.0}), &json!(1.0))
    );
    let (red, blue, ball) = (pit.me(A), pit.me(B), pit.spectate().objects.remove(0));
    assert_eq!(
        (red.torso_facing_degrees, red.energy_reserve, blue.position.x, blue.velocity.x),
        (0.0, 98.0, 15.0, 0.0)
    );
    assert_eq!((ball.position.x, ball.velocity.x), (10.0, 0.0));

    pit.act(A, &[kick(0, 1.0)]);
    assert_eq!(pit.wait(1.0).ending(), (EndReason::Objective, vec!["player-1".into()]));
}

#[test]
fn an_own_goal_counts_for_the_other_team_and_a_ball_lost_in_a_gap_comes_back() {
    let mut pit = pitch(at(10, 1, 0), at(15, 4, 0), json!({}));
    pit.act(A, &[kick(180, 1.0)]);
    assert_eq!(pit.wait(1.0).params(A)["teamScores"], json!({"red": 0.0, "blue": 1.0}));
    pit.act(A, &[kick(90, 0.3)]);
    assert!(pit.wait(1.0).spectate().objects[0].position.z < 0.0);
    let ball = pit.wait(1.0).spectate().objects.remove(0).position;
    assert_eq!((ball.x, ball.y, ball.z), (10.0, 2.0, 0.0));
}

/// A has just shot B down, away from B's spawn.
fn after_a_foul(settings: Value) -> Pit {
    let mut pit = pitch(at(3, 4, 0), at(6, 4, 0).with("energy", 10), settings);
    pit.act(B, &[through(&[(4, 4)])]);
    pit.wait(2.0).act(A, &[fire(10)]);
    pit
}

#[test]
fn with_permanent_incapacitation_the_unit_stays_down_and_its_corpse_can_be_hacked() {
    let mut pit = after_a_foul(json!({"incapacitation": "permanent"}));
    assert_eq!(pit.params(A)["incapacitation"], "permanent");
    assert_eq!(pit.wait(30.0).outcome(A, on("hack", "player-2")), Outcome::Ok);
    assert_eq!((pit.me(B).alive, pit.me(B).respawn_seconds_remaining), (false, None));
}

#[test]
fn with_respawn_delay_it_is_a_corpse_for_that_long_and_a_tow_and_hack_on_it_end_cleanly() {
    let mut pit =
        after_a_foul(json!({"incapacitation": "respawn-delay", "respawnDelaySeconds": 2}));
    let me = pit.act(A, &[on("tow", "player-2"), on("hack", "player-2")]).me;
    assert!(me.towing_id.is_some() && me.hacking_corpse_id.is_some());
    near(pit.wait(0.95).me(B).respawn_seconds_remaining.unwrap(), 1.0, 0.02);

    let (frame, back) = (pit.wait(1.0).frame(A), pit.me(B));
    assert_eq!(
        (frame.me.towing_id, frame.me.hacking_corpse_id, frame.visible_corpses.len()),
        (None, None, 0)
    );
    assert_eq!(
        (back.alive, back.position.x, back.energy_reserve, back.stun_executes_remaining),
        (true, 6.0, 10.0, 0)
    );

    pit.act(A, &[fire(10)]);
    assert_eq!(pit.wait(0.5).spectate().corpses.len(), 1, "and it can go down again");
}

#[test]
fn with_no_incapacitation_it_is_back_at_once_and_hack_is_allowed_with_nothing_to_hack() {
    let mut pit = after_a_foul(json!({"incapacitation": "none"}));
    let frame = pit.frame(A);
    assert!(
        frame.visible_corpses.is_empty() && frame.arena.allowed_actions.contains(&ActionType::Hack)
    );
    assert_eq!((pit.me(B).alive, pit.me(B).position.x), (true, 6.0));
}

#[test]
fn a_unit_that_withdraws_never_comes_back() {
    let mut pit = pitch(at(3, 4, 0), at(6, 4, 0), json!({"incapacitation": "none"}));
    pit.act(B, &[plain("withdraw")]);
    assert!(!pit.wait(10.0).me(B).alive);
}
