//! Two worlds that differ only in what a player cannot see give that player identical frames.

use proptest::prelude::*;
use serde_json::{Value, json};
use tickpit_protocol::Outcome;

use crate::{
    pit::*,
    random_play::{Dice, cases, random_command},
};

/// A and B share the room on the left. What the room on the right holds is up to the caller.
fn two_rooms(hidden_row: &str, hidden_objects: &[Value], seed: u64) -> Pit {
    let map = format!(
        "###############\n#......#......#\n#..#...#{hidden_row}#\n#......#......#\n###############"
    );
    let spawns = [at(1, 1, 0), at(6, 3, 180), at(8, 1, 0), at(13, 1, 180)];
    let objects: Vec<_> = hidden_objects
        .iter()
        .cloned()
        .chain([json!({"kind": "tow-target", "x": 2, "y": 3})])
        .collect();
    // Nobody may go down in the hidden room, since the scoreboard is public.
    pit_with(
        &map,
        &spawns,
        json!({"seed": seed, "objects": objects, "agentStats": {"maxEnergy": 5000}}),
    )
}

proptest! {
    #![proptest_config(cases(25))]

    #[test]
    fn nothing_behind_a_wall_changes_a_frame_and_neither_does_the_seed(seed: u64) {
        let mut quiet = two_rooms("......", &[], 1);
        let things = [object("stash", "energy-cell", 8, 3), json!({"kind": "tow-target", "x": 10, "y": 3})];
        let mut busy = two_rooms(".:#~1.", &things, 2);
        let (mut rng, mut hidden_dice) = (Dice::new(seed), Dice::new(!seed));
        for step in 0..150 {
            let [mut mine, mut neighbours] = [A, B].map(|unit| random_command(&mut rng, &quiet.glance(unit)));
            if step % 10 == 0 {
                mine = vec![siphon("player-3", 5), on("tow", "stash"), on("hack", "player-4")];
            }
            // A contest would be settled by the seed, in plain view.
            neighbours.retain(|action| action["type"] != "tow");
            neighbours.push(plain("wait"));
            let [third, fourth] = [2, 3].map(|unit| random_command(&mut hidden_dice, &busy.glance(unit)));
            quiet.step(&[(A, &mine), (B, &neighbours)]);
            busy.step(&[(A, &mine), (B, &neighbours), (2, &third), (3, &fourth)]);
            prop_assert_eq!(json!(quiet.frame(A)), json!(busy.frame(A)), "at step {}", step);
        }
        prop_assert_ne!(quiet.world.state_hash(), busy.world.state_hash());
    }
}

#[test]
fn a_hidden_target_gets_the_answer_of_one_that_does_not_exist() {
    let answers = |target: &str| {
        let objects = json!({"objects": [object("body", "corpse", 1, 2)]});
        let mut pit = pit_with(&room(3, 3), &[at(2, 1, 0), at(1, 1, 0)], objects);
        pit.act(A, &[siphon(target, 5), on("tow", target), on("hack", target)]).action_results
    };
    assert!(answers("nobody").iter().all(|result| result.outcome == Outcome::NoTarget));
    assert_eq!(answers("player-2"), answers("nobody"));
    assert_eq!(answers("body"), answers("nobody"));
}

#[test]
fn a_scan_too_short_to_cost_anything_is_no_oracle() {
    let mut pit = pit(&room(3, 1), &[at(2, 1, 0), at(1, 1, 0)]);
    let frame = pit.act(A, &[plain("scan").with("durationSeconds", 0), siphon("player-2", 5)]);
    assert_eq!(
        (frame.action_results[1].outcome, frame.visible_players.len()),
        (Outcome::NoTarget, 0)
    );
}

#[test]
fn the_ids_of_shots_and_drones_do_not_count_those_launched_unseen() {
    let ids_after = |unseen_launches: usize| {
        let mut pit = pit(&room(19, 3), &[at(10, 1, 0), at(5, 3, 180)]);
        for _ in 0..unseen_launches {
            pit.wait(0.3).act(B, &[fire(2), drone(1, 1)]);
        }
        pit.wait(21.0).act(B, &[aim(0), fire(2), drone(18, 3)]);
        let shot = pit.wait(1.0).glance(A).visible_projectiles.remove(0).id;
        (shot, pit.wait(1.0).glance(A).visible_drones.remove(0).id)
    };
    assert_eq!(ids_after(3), ids_after(0));
}

#[test]
fn an_unseen_unit_that_shoots_siphons_or_bumps_is_never_named() {
    let mut pit = pit(&room(3, 1), &[at(3, 1, 0), at(2, 1, 0)]);
    pit.act(B, &[fire(2), siphon("player-1", 2), go_at(0, 1)]);
    let mut frame = pit.wait(1.0).frame(A);
    assert_eq!((frame.incoming_hits.len(), frame.contacts.points.len()), (1, 2));
    let scoreboard = &mut frame.arena.mode_params;
    (scoreboard.scores, scoreboard.side_scores) = Default::default();
    assert!(!json!(frame).to_string().contains("player-2"));
}

#[test]
fn a_rope_does_not_name_its_hidden_end() {
    let tow = |facing: i32| {
        let objects = json!({"objects": [object("load", "tow-target", 4, 1)]});
        let mut pit = pit_with(&room(9, 3), &[at(4.5, 3, facing), at(5, 1, 180)], objects);
        pit.act(B, &[on("tow", "load")]);
        pit.glance(A)
    };
    assert_eq!(tow(0).visible_players[0].player.towing_id, None);
    assert_eq!(tow(180).visible_objects[0].towed_by_id, None);
    assert_eq!(tow(270).visible_players[0].player.towing_id.as_deref(), Some("load"));
    assert_eq!(tow(270).visible_objects[0].towed_by_id.as_deref(), Some("player-2"));
}

#[test]
fn a_shooter_is_not_told_of_a_hit_that_it_could_not_see() {
    let events = |victim_y: i32| {
        let mut pit = pit(&room(19, 3), &[at(2, 1, 0), at(18, victim_y, 0)]);
        pit.act(A, &[fire(2), aim(180)]);
        pit.wait(2.0).frame(A).events
    };
    assert_eq!(events(1), events(3));
}
