use serde_json::{Value, json};
use tickpit_protocol::{ActionType, EndReason, Outcome};

use crate::pit::*;

fn last_standing(spawns: &[Value]) -> Pit {
    pit_with(&room(9, 5), spawns, json!({"mode": "last-standing", "timeLimitSeconds": 5}))
}

fn outcome(pit: &Pit) -> (EndReason, Vec<String>, Vec<(u32, String)>) {
    let verdict = pit.world.verdict().expect("the match has ended");
    let ranks =
        verdict.ranking.iter().map(|standing| (standing.rank, standing.player_id.to_string()));
    (verdict.reason, verdict.winners.iter().map(|id| id.to_string()).collect(), ranks.collect())
}

#[test]
fn the_start_is_announced_in_the_fixed_words() {
    let mut pit = lobby(&room(3, 3), &[at(1, 1, 0)], json!({}));
    pit.world.start();
    pit.collect_mail();
    assert_eq!(
        pit.frame(A).events,
        ["Arena started. 1 players ready. You may now submit actions."]
    );
}

#[test]
fn in_the_lobby_only_withdraw_is_allowed() {
    let mut pit = lobby(&room(3, 3), &[at(1, 1, 0)], json!({}));
    assert_eq!(pit.glance(A).arena.allowed_actions, [ActionType::Withdraw]);
    let command = pit.command(A, &[go(0), plain("withdraw")]);
    pit.world.answer_unplayed(&command);
    pit.collect_mail();
    let outcomes: Vec<_> =
        pit.frame(A).action_results.iter().map(|result| result.outcome).collect();
    assert_eq!(outcomes, [Outcome::NotAllowed, Outcome::Ok]);
    assert!(pit.world.has_left(A) && pit.spectate().units.is_empty());
}

#[test]
fn kick_is_not_allowed_outside_football() {
    let mut pit = pit(&room(3, 3), &[at(1, 1, 0)]);
    assert!(!pit.glance(A).arena.allowed_actions.contains(&ActionType::Kick));
    assert_eq!(pit.outcome(A, plain("kick").with("headingDegrees", 0)), Outcome::NotAllowed);
}

#[test]
fn team_tables_appear_as_soon_as_any_player_has_a_team_even_a_single_one() {
    let mut pit = pit(&room(5, 5), &[at(1, 1, 0)]);
    let params = |pit: &Pit| serde_json::to_value(pit.glance(A).arena.mode_params).unwrap();
    let solo = json!({"mode": "sandbox", "timeLimitSeconds": 300.0, "timeRemainingSeconds": 299.0,
        "aliveCount": 1, "scores": {"player-1": 0.0}, "sideScores": {"player-1": 0.0},
        "objectives": []});
    assert_eq!(params(pit.wait(1.0)), solo, "and there is no incapacitation");

    pit.join(Some("crew"));
    let params = params(&pit);
    let tables = ["teamScores", "teamProgress", "teamTileCounts"]
        .map(|table| params[table]["crew"].as_f64());
    assert_eq!(tables, [Some(0.0); 3]);
}

#[test]
fn a_sandbox_has_no_winner_and_only_its_time_limit_ends_it() {
    let mut pit =
        pit_with(&room(5, 5), &[at(1, 1, 0), at(3, 3, 0)], json!({"timeLimitSeconds": 2}));
    pit.act(B, &[plain("withdraw")]);
    assert!(!pit.wait(1.9).world.has_ended());
    let (reason, winners, _) = outcome(pit.wait(1.0));
    assert_eq!((reason, winners.len(), pit.world.tick()), (EndReason::TimeLimit, 0, 120));
    assert_eq!(pit.glance(A).arena.allowed_actions, []);
}

#[test]
fn the_last_unit_up_wins_and_the_others_rank_by_how_long_they_lasted() {
    let mut pit = last_standing(&[at(1, 1, 0), at(3, 1, 0), at(5, 1, 0)]);
    pit.act(A, &[plain("withdraw")]);
    assert!(!pit.world.has_ended());
    pit.act(C, &[plain("withdraw")]);
    let ranks =
        [(1, "player-2"), (2, "player-3"), (3, "player-1")].map(|(rank, id)| (rank, id.to_owned()));
    assert_eq!(outcome(&pit), (EndReason::Elimination, vec!["player-2".into()], ranks.into()));
}

#[test]
fn the_last_team_up_wins_with_its_fallen() {
    let spawns =
        [("red", 1), ("red", 3), ("blue", 5)].map(|(team, x)| at(x, 1, 0).with("team", team));
    let mut pit = last_standing(&spawns);
    pit.act(A, &[plain("withdraw")]);
    pit.act(C, &[plain("withdraw")]);
    assert_eq!(outcome(&pit).1, ["player-1", "player-2"]);
}

#[test]
fn at_the_time_limit_survivors_count_then_eliminations_then_damage_and_a_tie_is_a_draw() {
    let winners = |spawns: &[Value], commands: &[(usize, &[Value])]| {
        let mut pit = last_standing(spawns);
        pit.step(commands);
        let (reason, winners, _) = outcome(pit.wait(5.0));
        assert_eq!(reason, EndReason::TimeLimit);
        winners
    };
    let (left, right, weak) = (at(1, 1, 0), at(5, 1, 180), at(7, 1, 0).with("energy", 1));
    let red = |spawn: &Value| spawn.clone().with("team", "red");
    assert_eq!(
        winners(&[left.clone(), red(&right), red(&weak)], &[(A, &[fire(20)])]),
        ["player-2", "player-3"]
    );
    assert_eq!(
        winners(&[left.clone(), right.clone(), weak], &[(A, &[fire(20)]), (B, &[aim(0), fire(2)])]),
        ["player-2"]
    );
    assert_eq!(
        winners(&[left.clone(), right.clone()], &[(A, &[fire(3)]), (B, &[fire(2)])]),
        ["player-1"]
    );
    assert!(winners(&[left, right], &[(A, &[fire(3)]), (B, &[fire(3)])]).is_empty());
}

#[test]
fn a_side_that_plays_alone_plays_on_until_the_time_limit_or_its_own_end() {
    let mut pit = last_standing(&[at(1, 1, 0)]);
    assert!(!pit.wait(4.0).world.has_ended());
    assert_eq!(outcome(pit.wait(1.0)).1, ["player-1"]);

    let mut pit = last_standing(&[at(1, 1, 0)]);
    pit.act(A, &[plain("withdraw")]);
    assert_eq!(outcome(&pit), (EndReason::Elimination, vec![], vec![(1, "player-1".into())]));
}

#[test]
fn generated_spawns_are_on_plain_floor_apart_and_never_in_a_sealed_room() {
    let map = "
        ##############
        #.#......!!__#
        ###......!!__#
        #.#..........#
        ##############";
    for seed in 0..20 {
        let mut pit = lobby(map, &[], json!({"seed": seed}));
        let places: Vec<_> = (0..6).map(|_| pit.join(None)).collect();
        let places: Vec<_> = places.into_iter().map(|unit| pit.me(unit).position).collect();
        for (index, at) in places.iter().enumerate() {
            assert!(at.x >= 3.0 && (at.x <= 8.0 || at.y == 3.0), "{at:?}");
            assert!(!places[..index].contains(at));
        }
    }
}
