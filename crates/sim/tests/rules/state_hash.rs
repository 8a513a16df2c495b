//! Two worlds that could come to different results have different hashes.

use serde_json::{Value, json};
use tickpit_protocol::ArenaPatch;
use tickpit_sim::Rules;

use crate::pit::*;

/// The hash in each rules version, after the same room has been played in some way.
fn hashes(play: impl Fn(&mut Pit)) -> [String; Rules::SUPPORTED.len()] {
    Rules::SUPPORTED.map(|rules| {
        let spawns = [(3, 0), (9, 180), (9, 180)].iter().zip([3, 3, 4]);
        let spawns =
            spawns.map(|((x, facing), y)| json!({"x": x, "y": y, "facingDegrees": facing}));
        let mut pit = lobby_under(rules, &room(12, 6), &Vec::from_iter(spawns), json!({}));
        pit.world.start();
        play(&mut pit);
        pit.world.state_hash()
    })
}

/// Version 2 hashed neither, and its stored matches need that to stay so.
fn assert_differ_from_version_3_on(one: impl Fn(&mut Pit), other: impl Fn(&mut Pit)) {
    let (one, other) = (hashes(one), hashes(other));
    assert_eq!(one[0], other[0]);
    assert!(one[1..].iter().zip(&other[1..]).all(|(one, other)| one != other));
}

fn act(pit: &mut Pit, unit: usize, action: Value, steps: usize) {
    let (command_id, actions) =
        (tickpit_protocol::CommandId(1), vec![serde_json::from_value(action).unwrap()]);
    pit.world.step(&[tickpit_sim::Execute { unit, command_id, actions, debug: None }]);
    (1..steps).for_each(|_| pit.world.step(&[]));
}

#[test]
fn the_tiles_that_a_unit_knows_count() {
    let look = |degrees: u32| {
        move |pit: &mut Pit| {
            act(pit, 0, json!({"type": "aim", "headingDegrees": degrees}), 20);
            act(pit, 0, json!({"type": "aim", "headingDegrees": 0}), 20);
        }
    };
    assert_differ_from_version_3_on(look(0), look(170));
}

#[test]
fn the_stats_that_a_host_has_changed_count() {
    let mut patch = ArenaPatch::default();
    patch.agent_stats.project_damage_factor = Some(3.0);
    assert_differ_from_version_3_on(|_| {}, |pit| pit.world.reconfigure(&patch));
}

#[test]
fn the_enemy_that_would_get_the_credit_for_an_elimination_counts() {
    // Only the saved form of a world can change this and nothing else.
    let shot_by = |attacker: &'static str| {
        move |pit: &mut Pit| {
            act(pit, 1, json!({"type": "project", "energyAmount": 5}), 20);
            let mut saved = Vec::new();
            pit.world.save(&mut saved).unwrap();
            let key = b"\"last_attack\":[";
            let at = saved.windows(key.len()).position(|bytes| bytes == key).unwrap() + key.len();
            let list = at + saved[at..].iter().position(|&byte| byte == b'[').unwrap();
            assert_eq!(&saved[list..list + 3], b"[1]");
            saved[list..list + 3].copy_from_slice(attacker.as_bytes());
            tickpit_restore::restore_world(&mut pit.world, &saved).unwrap();
        }
    };
    assert_differ_from_version_3_on(shot_by("[1]"), shot_by("[2]"));
}
