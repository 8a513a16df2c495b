//! `sideScores`: one table that says who is ahead, whatever the mode.

use serde_json::json;
use tickpit_protocol::{ModeName, WorldView};

use crate::{crowded::play, pit::*};

/// A team's points, worked out from the tables that its mode has of its own.
fn by_the_modes_own_tables(world: &WorldView, team: &str) -> f64 {
    let params = &world.mode_params;
    let members = world.units.iter().filter(|unit| unit.me.team.as_deref() == Some(team));
    let scores = members.map(|unit| params.scores[&unit.me.id]);
    match params.mode {
        ModeName::Sandbox | ModeName::LastStanding | ModeName::Control => scores.sum(),
        ModeName::Race => scores.fold(0.0, f64::max),
        ModeName::Territory => params.team_tile_counts.as_ref().unwrap()[team].into(),
        ModeName::Salvage | ModeName::Football | ModeName::Capture => {
            params.team_scores.as_ref().unwrap()[team]
        }
    }
}

#[test]
fn in_every_mode_a_teams_entry_is_what_the_mode_counts() {
    for mode in ModeName::ALL {
        let mut best = 0.0_f64;
        for seed in 0..4 {
            let mut played = play(tickpit_sim::Rules::LATEST, mode.name(), seed, |_| {});
            played.abort();
            let (world, verdict) = (spectate(&played), played.verdict().unwrap());
            let sides = &world.mode_params.side_scores;
            assert_eq!(verdict.sides.len(), 2);
            assert!(verdict.sides.iter().all(|it| it.score == sides[&it.side]), "{verdict:?}");
            assert_eq!(Vec::from_iter(sides.keys().map(|side| &**side)), ["blue", "red"]);
            for (team, &score) in sides.iter() {
                near(score, by_the_modes_own_tables(&world, team), 0.005);
                best = best.max(score);
            }
        }
        assert!(best > 0.0, "nobody scored in {mode}");
    }
}

#[test]
fn a_player_with_no_team_is_a_side_beside_the_teams() {
    let spawns = [at(2, 1, 0), at(3, 1, 180).with("team", "red").with("energy", 2)];
    let mut pit = pit(&room(6, 1), &spawns);
    assert_eq!(pit.params(A)["sideScores"], json!({"player-1": 0.0, "red": 0.0}));
    pit.act(A, &[siphon("player-2", 10)]);
    assert_eq!(pit.params(B)["sideScores"], json!({"player-1": 1.0, "red": 0.0}));
}

#[test]
fn a_player_who_left_the_lobby_has_no_entry() {
    let mut pit = lobby(&room(6, 1), &[at(2, 1, 0), at(4, 1, 0)], json!({}));
    pit.world.leave(B);
    assert_eq!(pit.params(A)["sideScores"], json!({"player-1": 0.0}));
}
