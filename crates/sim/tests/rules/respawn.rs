//! The arena's `respawn`, in any mode.

use serde_json::{Value, json};
use tickpit_protocol::EndReason;

use crate::pit::*;

/// Each siphon of A's puts B down.
fn duel(mode: &str, respawn: Value) -> Pit {
    let spawns = [at(2, 1, 0), at(3, 1, 180).with("energy", 5)];
    pit_with(
        &room(6, 1),
        &spawns,
        json!({"mode": mode, "respawn": respawn, "timeLimitSeconds": 10}),
    )
}

#[test]
fn a_unit_lies_as_a_corpse_and_comes_back_and_only_football_has_incapacitation() {
    for mode in ["sandbox", "last-standing", "territory"] {
        let mut pit = duel(mode, json!({"delaySeconds": 2}));
        let seen = pit.act(A, &[siphon("player-2", 10)]);
        assert_eq!(
            (seen.visible_corpses.len(), pit.me(B).respawn_seconds_remaining),
            (1, Some(1.95))
        );
        assert_eq!(pit.params(B)["respawnDelaySeconds"], 2.0);
        assert_eq!(pit.params(B).get("incapacitation"), None);
        pit.wait(2.0);
        assert_eq!(
            (pit.me(B).alive, pit.energy(B), pit.glance(A).visible_corpses.len()),
            (true, 5.0, 0)
        );
    }
}

#[test]
fn last_standing_goes_on_until_a_side_has_no_respawn_left() {
    let mut pit = duel("last-standing", json!({"delaySeconds": 1, "limit": 2}));
    for left in [2, 1, 0] {
        assert_eq!((pit.world.has_ended(), pit.me(B).respawns_remaining), (false, Some(left)));
        pit.act(A, &[siphon("player-2", 10)]);
        pit.wait(1.2);
    }
    assert_eq!(pit.ending(), (EndReason::Elimination, vec!["player-1".into()]));
}

#[test]
fn with_no_limit_last_standing_goes_to_the_most_eliminations_whoever_is_down_at_the_end() {
    let spawns = [at(2, 1, 0).with("energy", 4), at(3, 1, 180).with("energy", 4)];
    let settings =
        json!({"mode": "last-standing", "respawn": {"delaySeconds": 1}, "timeLimitSeconds": 3});
    let mut pit = pit_with(&room(6, 1), &spawns, settings);
    for (unit, victim) in [(A, "player-2"), (A, "player-2"), (B, "player-1")] {
        pit.act(unit, &[siphon(victim, 10)]);
        pit.wait(1.2);
    }
    assert!(!pit.me(A).alive);
    assert_eq!(pit.ending(), (EndReason::TimeLimit, vec!["player-1".into()]));
}
