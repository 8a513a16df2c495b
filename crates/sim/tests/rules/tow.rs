use serde_json::{Value, json};
use tickpit_protocol::{Obstacle, Outcome};

use crate::pit::*;

/// A faces a load to its west, and has roped it. B stands to the south, facing A.
fn towing(row: &str, unit: Value) -> Pit {
    let (wall, floor) = ("#".repeat(row.len() + 2), ".".repeat(row.len()));
    let map = format!("{wall}\n#{row}#\n#{floor}#\n#{floor}#\n{wall}");
    let objects = json!({"objects": [object("load", "tow-target", 2, 1)]});
    let mut pit = pit_with(&map, &[unit, at(4, 3, 270)], objects);
    assert_eq!(pit.act(A, &[on("tow", "load")]).me.towing_id.as_deref(), Some("load"));
    pit
}

fn on_open_floor() -> Pit {
    towing(&".".repeat(30), at(4, 1, 180))
}

#[test]
fn a_rope_drags_its_load_at_its_length_and_slows_the_unit() {
    let mut pit = on_open_floor();
    pit.act(A, &[go(0)]);
    let frame = pit.wait(4.0).frame(A);
    let load = &frame.visible_objects[0];
    near(frame.me.position.x - load.position.x, 1.5, 0.02);
    near(frame.me.velocity.x, 5.0 * 0.6, 0.05);
    assert_eq!(load.towed_by_id.as_deref(), Some("player-1"));

    pit.act(A, &[plain("release")]);
    let frame = pit.wait(2.0).frame(A);
    assert_eq!((frame.me.towing_id, frame.me.velocity.x), (None, 5.0));
    assert_eq!(
        (frame.visible_objects[0].velocity.x, &frame.visible_objects[0].towed_by_id),
        (0.0, &None)
    );
}

#[test]
fn a_slack_rope_pulls_nothing_and_a_tow_costs_by_the_second() {
    let mut pit = towing("......", at(3, 1, 180));
    assert_eq!(pit.wait(4.95).energy(A), 99.0);
    assert_eq!(pit.spectate().objects[0].position.x, 2.0);
}

#[test]
fn a_tow_needs_a_visible_towable_free_body_in_range() {
    let objects = json!({"objects": [
        object("crate", "crate", 5, 2), object("cell", "energy-cell", 6, 3), object("far", "tow-target", 8, 3),
        object("behind", "tow-target", 4, 3), object("body", "corpse", 5, 4),
        object("anvil", "tow-target", 6, 4).with("massKg", 201)]});
    let mut pit = pit_with(&room(9, 5), &[at(5, 3, 0), at(7, 2, 180)], objects);
    let expected = [
        ("crate", Outcome::NoTarget),
        ("anvil", Outcome::NoTarget),
        ("behind", Outcome::NoTarget),
        ("player-2", Outcome::NoTarget),
        ("far", Outcome::OutOfRange),
        ("cell", Outcome::Ok),
        ("body", Outcome::LimitReached),
    ];
    for (target, outcome) in expected {
        assert_eq!(pit.outcome(A, on("tow", target)), outcome, "towing {target}");
    }
    assert_eq!(pit.outcome(B, on("tow", "cell")), Outcome::TargetBusy);
    assert_eq!(
        pit.act(A, &[plain("release"), on("tow", "body")]).me.towing_id.as_deref(),
        Some("body")
    );
}

#[test]
fn a_hit_of_ten_breaks_a_tow_and_a_lighter_one_does_not() {
    for (amount, holds) in [(4.9, true), (5.0, false)] {
        let mut pit = on_open_floor();
        pit.act(B, &[fire(amount)]);
        assert_eq!(pit.wait(0.5).me(A).towing_id.is_some(), holds);
    }
}

#[test]
fn a_tow_ends_when_either_end_falls_or_the_reserve_runs_low() {
    let ending = |mut pit: Pit| {
        let frame = pit.wait(3.0).frame(A);
        assert_eq!(frame.me.towing_id, None);
        frame.events.into_iter().find(|line| line.starts_with("Your tow")).unwrap()
    };
    let mut dragged_in = towing(".._.........", at(4, 1, 180));
    dragged_in.step(&[(A, &[go_at(0, 1)])]);
    assert_eq!(ending(dragged_in), "Your tow of load ended: it fell.");

    let mut stepping_in = towing("...._.", at(4, 1, 180));
    stepping_in.step(&[(A, &[go(0)])]);
    assert_eq!(ending(stepping_in), "Your tow of load ended: you fell.");

    let weak = towing("......", at(3, 1, 180).with("energy", 1.2));
    assert_eq!(ending(weak), "Your tow of load ended: your reserve is too low.");
}

#[test]
fn a_load_is_free_again_when_its_unit_goes_down() {
    let mut pit = towing("......", at(4, 1, 180).with("energy", 3));
    pit.act(B, &[fire(2)]);
    assert_eq!(pit.wait(0.5).spectate().objects[0].towed_by_id, None);
}

#[test]
fn a_load_caught_behind_a_ledge_blocks_its_unit_and_is_not_pulled_through() {
    let mut pit = towing("..3.....", at(4, 1, 180));
    pit.act(A, &[go(0)]);
    let frame = pit.wait(3.0).frame(A);
    near(frame.visible_objects[0].position.x, 2.15, 0.01);
    assert_eq!(frame.capabilities.movement.blocked_by, Some(Obstacle::Object));
}
