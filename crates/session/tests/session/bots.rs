//! The house bots, on the frames that a session gives them.

use serde_json::{Value, json};
use tickpit_protocol::{DownReason, MatchResult, WorldView};

use crate::table::*;

/// Plays the arena's own bots to the end, showing the world to `watch` after each turn.
fn play(settings: Value, seed: u64, mut watch: impl FnMut(&WorldView)) -> MatchResult {
    let mut all =
        json!({"clock": "lockstep", "maxPlayers": 0, "timeLimitSeconds": 60, "seed": seed});
    all.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    let mut table = lobby(all);
    while table.session.result().is_none() {
        table.session.play_turn();
        watch(&table.session.spectate(&mut Some((1, 0))));
    }
    table.session.result().unwrap().clone()
}

fn versus(first: &str, second: &str, map: &str, spawns: [(u32, u32); 2]) -> Value {
    let spawns = spawns.map(|(x, y)| json!({"x": x, "y": y}));
    json!({"bots": [{"kind": first}, {"kind": second}], "map": {"rows": map}, "spawns": spawns})
}

const OBSTACLE_COURSE: &str = "
    #####################
    #...#.......___.....#
    #.#.#.#####.___.###.#
    #.#...#~~~#.....#...#
    #.#####~~~#_____#.###
    #.!!..%.........#.a1#
    #.....%.#########..1#
    #####################";

#[test]
fn a_hunter_finds_its_way_through_a_maze_and_past_gaps_to_an_enemy_it_has_never_seen() {
    for seed in 0..6 {
        let result =
            play(versus("hunter", "idle", OBSTACLE_COURSE, [(1, 6), (19, 6)]), seed, |_| {});
        assert_eq!(result.winners, ["player-1".into()], "seed {seed}: {result:?}");
        assert_eq!(result.ranking[1].damage_taken, 100.0);
    }
}

#[test]
fn a_hunter_plays_with_two_second_turns_too() {
    let mut settings = versus("hunter", "idle", OBSTACLE_COURSE, [(1, 6), (19, 6)]);
    (settings["turnSeconds"], settings["timeLimitSeconds"]) = (json!(2), json!(180));
    assert_eq!(play(settings, 1, |_| {}).winners, ["player-1".into()]);
}

#[test]
fn a_hunter_leads_its_shots_so_most_of_its_energy_lands_on_a_moving_target() {
    let hall = format!("{0}\n{1}{0}", "#".repeat(22), format!("#{}#\n", ".".repeat(20)).repeat(20));
    let (mut spent, mut dealt) = (0.0, 0.0);
    for seed in 0..10 {
        let mut settings = versus("hunter", "wanderer", &hall, [(2, 2), (15, 15)]);
        settings["agentStats"] = json!({"siphonRangeMeters": 0});
        let mut ledger = None;
        let result = play(settings, seed, |world| ledger = Some(world.units[0].energy_ledger));
        spent += ledger.unwrap().actions;
        dealt += result.ranking.iter().map(|standing| standing.damage_dealt).sum::<f64>();
    }
    assert!(dealt / (2.0 * spent) > 0.55, "{dealt} damage for {spent} energy");
}

#[test]
fn a_hunter_that_is_low_recovers_before_it_hunts() {
    let mut settings = versus("hunter", "idle", OBSTACLE_COURSE, [(1, 1), (19, 6)]);
    settings["spawns"][0]["energy"] = json!(10);
    let mut most: f64 = 0.0;
    play(settings, 1, |world| most = most.max(world.units[0].me.energy_reserve));
    assert!(most >= 70.0);
}

#[test]
fn a_wanderer_covers_ground_harms_nobody_and_never_falls() {
    for seed in 0..6 {
        let mut places = std::collections::BTreeSet::new();
        let result =
            play(versus("wanderer", "idle", OBSTACLE_COURSE, [(11, 3), (1, 6)]), seed, |world| {
                places.insert(world.units[0].me.position.xy().round().as_ivec2().to_array());
            });
        assert!(places.len() > 15, "seed {seed}");
        assert!(
            result.ranking.iter().all(|standing| standing.alive && standing.damage_taken == 0.0),
            "seed {seed}"
        );
    }
}

#[test]
fn a_sentry_turns_to_find_an_enemy_behind_it_and_shoots_without_moving() {
    let result = play(
        versus("sentry", "idle", "#########\n#.......#\n#########", [(7, 1), (2, 1)]),
        1,
        |world| {
            assert_eq!(world.units[0].me.position.x, 7.0);
        },
    );
    assert_eq!(result.ranking[1].down_reason, Some(DownReason::Shot));
}

#[test]
fn house_bots_play_the_same_match_on_every_clock_watched_or_not() {
    let settings = versus("hunter", "hunter", OBSTACLE_COURSE, [(1, 6), (19, 3)]);
    let watched = play(settings.clone(), 3, |_| {});
    let mut realtime = settings;
    (realtime["maxPlayers"], realtime["seed"], realtime["timeLimitSeconds"]) =
        (json!(0), json!(3), json!(60));
    assert_eq!(lobby(realtime).pass(60.0).session.result().unwrap().state_hash, watched.state_hash);
}

#[test]
fn house_bots_play_a_rematch_as_they_did_the_match() {
    let mut settings = versus("hunter", "idle", OBSTACLE_COURSE, [(1, 6), (19, 6)]);
    (settings["maxPlayers"], settings["seed"]) = (json!(0), json!(3));
    let mut table = lobby(settings);
    let first = table.pass(300.0).session.result().unwrap().clone();
    table.session.reset(identity(2), table.now);
    assert_eq!(table.pass(300.0).session.result().unwrap().state_hash, first.state_hash);
}
