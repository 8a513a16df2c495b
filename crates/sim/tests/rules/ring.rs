//! The closing ring.

use serde_json::{Value, json};
use tickpit_protocol::DownReason;

use crate::pit::*;

fn ring() -> Value {
    json!({"x": 2, "y": 1, "startSeconds": 1, "endSeconds": 5, "startRadiusMeters": 10, "endRadiusMeters": 2, "drainPerSecond": 10})
}

#[test]
fn it_closes_at_a_steady_rate_and_frames_say_how_far_it_has_come() {
    let mut pit = pit_with(&room(12, 1), &[at(2, 1, 0)], json!({"ring": ring()}));
    let mut read = |seconds: f64| {
        let ring = &pit.wait(seconds).params(A)["ring"];
        ["radiusMeters", "startsInSeconds", "endsInSeconds"].map(|key| ring[key].as_f64().unwrap())
    };
    assert_eq!(
        [read(0.5), read(1.5), read(4.0)],
        [[10.0, 0.5, 4.5], [8.0, 0.0, 3.0], [2.0, 0.0, 0.0]]
    );
    assert_eq!(pit.params(A)["ring"]["position"], json!({"x": 2.0, "y": 1.0}));
}

#[test]
fn by_default_it_is_round_the_centre_and_begins_outside_every_tile() {
    let ring =
        json!({"startSeconds": 9, "endSeconds": 9, "endRadiusMeters": 1, "drainPerSecond": 1});
    let pit = pit_with(&room(7, 5), &[at(1, 1, 0)], json!({"ring": ring}));
    let ring = &pit.params(A)["ring"];
    assert_eq!(
        (&ring["position"], &ring["radiusMeters"]),
        (&json!({"x": 4.0, "y": 3.0}), &json!(5.0))
    );
}

#[test]
fn outside_it_a_unit_drains_gains_nothing_and_goes_down() {
    let spawns = [at(2, 1, 0).with("energy", 50), at(10, 1, 0).with("energy", 50)];
    let settings =
        json!({"ring": ring().with("startRadiusMeters", 3), "agentStats": {"recoverRate": 30}});
    let mut pit = pit_with("#############\n#.+.......+.#\n#############", &spawns, settings);
    pit.step(&[(A, &[plain("recover")]), (B, &[plain("recover")])]);
    pit.wait(0.95);
    near(pit.energy(A), 83.0, 0.01);
    near(pit.energy(B), 40.0, 0.01);
    pit.wait(4.1);
    assert_eq!(pit.inside(B).down_reason, Some(DownReason::Ring));
}

#[test]
fn an_arena_with_no_ring_says_nothing_of_one() {
    assert_eq!(pit(&room(3, 1), &[at(1, 1, 0)]).params(A).get("ring"), None);
}
