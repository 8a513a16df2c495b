use serde_json::{Value, json};
use tickpit_protocol::{Outcome, Point, Signal};

use crate::pit::*;

/// A, of red, stands by a blue corpse. B and C, of blue, are sealed off from it and each other.
fn eavesdropping(unit: Value) -> Pit {
    let map = "##############\n#........#.#.#\n##############";
    let spawns = [
        unit.with("team", "red"),
        at(10, 1, 0).with("team", "blue"),
        at(12, 1, 0).with("team", "blue"),
    ];
    let objects = [
        object("theirs", "corpse", 2, 1).with("team", "blue"),
        object("ours", "corpse", 1, 1).with("team", "red"),
    ];
    pit_with(map, &spawns, json!({"objects": objects}))
}

fn messages(signals: &[Signal]) -> Vec<&str> {
    signals.iter().map(|signal| &*signal.message).collect()
}

#[test]
fn living_teammates_are_listed_whatever_the_range_or_the_walls() {
    let mut pit = eavesdropping(at(3, 1, 180));
    let frame = pit.glance(B);
    assert_eq!(frame.visible_players, []);
    let mates: Vec<_> = frame
        .teammates
        .iter()
        .map(|mate| (&*mate.id, mate.position.x, mate.energy_reserve))
        .collect();
    assert_eq!(mates, [("player-3", 12.0, 100.0)]);
    assert_eq!(pit.glance(A).teammates, []);

    pit.act(C, &[plain("withdraw")]);
    assert_eq!(pit.glance(B).teammates, []);
}

#[test]
fn a_signal_is_free_and_reaches_each_living_teammate_exactly_once() {
    let mut pit = eavesdropping(at(3, 1, 180));
    let sender = pit.wait(1.0).act(B, &[signal("here").with("position", json!({"x": 4, "y": 1}))]);
    assert_eq!((sender.me.energy_reserve, sender.team_signals.len()), (100.0, 0));

    let position = Some(Point { x: 4.0, y: 1.0 });
    let expected =
        Signal { from_id: "player-2".into(), tick: 60, message: "here".into(), position };
    assert_eq!(pit.wait(1.0).frame(C).team_signals, [expected]);
    assert_eq!(pit.wait(0.05).frame(C).team_signals, []);
    let enemy = pit.frame(A);
    assert_eq!((enemy.team_signals, enemy.intercepted_signals), (vec![], None));
}

#[test]
fn a_hack_sets_hacking_corpse_id_and_brings_that_teams_signals_once() {
    let mut pit = eavesdropping(at(3, 1, 180));
    let frame = pit.act(A, &[on("hack", "theirs")]);
    assert_eq!(
        (frame.me.hacking_corpse_id.as_deref(), frame.intercepted_signals),
        (Some("theirs"), Some(vec![]))
    );
    assert_eq!(pit.wait(1.95).energy(A), 100.0 - 5.0 - 2.0 * 0.5);

    pit.act(B, &[signal("flank left")]);
    assert_eq!(messages(&pit.frame(A).intercepted_signals.unwrap()), ["flank left"]);
    assert_eq!(messages(&pit.frame(C).team_signals), ["flank left"]);
    assert_eq!(pit.frame(A).intercepted_signals, Some(vec![]));

    pit.act(A, &[plain("release").with("what", "hack")]);
    pit.act(B, &[signal("flank right")]);
    assert_eq!(pit.frame(A).intercepted_signals, None);
}

#[test]
fn a_hack_needs_a_visible_corpse_of_another_team_in_range() {
    let outcome = |unit, target| eavesdropping(unit).outcome(A, on("hack", target));
    assert_eq!(outcome(at(3, 1, 180), "ours"), Outcome::NoTarget);
    assert_eq!(outcome(at(3, 1, 0), "theirs"), Outcome::NoTarget);
    assert_eq!(outcome(at(4.1, 1, 180), "theirs"), Outcome::OutOfRange);
    assert_eq!(outcome(at(3, 1, 180).with("energy", 5.9), "theirs"), Outcome::InsufficientEnergy);
}

#[test]
fn a_hack_ends_at_one_and_a_half_times_its_range_or_at_a_reserve_of_one() {
    let mut pit = eavesdropping(at(3, 1, 180));
    pit.act(A, &[on("hack", "theirs"), go_at(0, 1)]);
    while pit.me(A).hacking_corpse_id.is_some() {
        pit.wait(0.05);
    }
    near(pit.me(A).position.x, 2.0 + 3.0, 0.051);

    let mut pit = eavesdropping(at(3, 1, 180).with("energy", 7));
    pit.act(A, &[on("hack", "theirs")]);
    let me = pit.wait(3.0).me(A);
    assert_eq!((me.hacking_corpse_id, me.energy_reserve), (None, 1.0));
}

#[test]
fn a_corpse_can_be_towed_and_hacked_at_once() {
    let mut pit = eavesdropping(at(3, 1, 180));
    pit.act(A, &[on("hack", "theirs"), on("tow", "theirs"), through(&[(8, 1)])]);
    let me = pit.wait(4.0).me(A);
    assert_eq!(
        (me.towing_id.as_deref(), me.hacking_corpse_id.as_deref()),
        (Some("theirs"), Some("theirs"))
    );

    let me = pit.act(A, &[plain("release").with("what", "tow")]).me;
    assert_eq!((me.towing_id, me.hacking_corpse_id.as_deref()), (None, Some("theirs")));
}

#[test]
fn a_hack_ends_when_its_corpse_goes_or_its_unit_is_fully_stunned() {
    let objects = json!({"objects": [object("theirs", "corpse", 2, 1)]});
    let mut pit = pit_with("######\n#.._.#\n######", &[at(1, 1, 0)], objects.clone());
    pit.act(A, &[on("hack", "theirs"), through(&[(2, 1)])]);
    assert!(
        pit.wait(3.0).frame(A).events.contains(&"Your hack of theirs ended: it is gone.".into())
    );

    let mut pit = pit_with("######\n#..1.#\n######", &[at(3, 1, 180)], objects);
    pit.act(A, &[on("hack", "theirs"), go_at(0, 1).with("durationSeconds", 0.6)]);
    assert!(
        pit.wait(2.0)
            .frame(A)
            .events
            .contains(&"Your hack of theirs ended: you were stunned.".into())
    );
}
