//! The bundled scenarios, and what `check --seeds` and `run` say of a scenario or a contest.

use std::{cell::Cell, path::Path};

use serde_json::{Value, json};
use tickpit_arena::{Arena, Template};

use crate::{
    commands::run_with,
    library::{beats_the_house, bundled, load},
    server::room,
};

/// The number after a row's label in the output of `check --seeds`.
#[track_caller]
fn count(stdout: &str, label: &str) -> u32 {
    let row = stdout.lines().find(|line| line.starts_with(label)).expect(stdout);
    row.split_whitespace().find_map(|word| word.parse().ok()).unwrap()
}

fn check(arena: &Value, flags: &str) -> String {
    let (code, stdout, stderr) =
        run_with(&[("a.json", &arena.to_string())], &format!("check a.json {flags}"));
    assert_eq!(code, 0, "{stderr}");
    stdout
}

/// Reach a zone in a small room, from a fixed start.
fn errand(zone: Value) -> Value {
    room(json!({
        "maxPlayers": 1, "solution": "operative", "spawns": [{"x": 1, "y": 2}], "zones": [zone],
        "stages": [{"win": {"reachZone": "goal"}, "timeLimitSeconds": 5}],
    }))
}

fn check_every_scenario(seeds: u32, least_solved: u32, most_by_tape: u32) {
    for name in bundled(true) {
        let (_, stdout, _) = run_with(&[], &format!("check {name} --seed 1000000 --seeds {seeds}"));
        let [solved, by_idle, by_tape] =
            ["the solution", "idle", "a blind tape"].map(|label| count(&stdout, label));
        println!("{name}: of {seeds}, the solution {solved}, idle {by_idle}, a tape {by_tape}");
        assert!(solved >= least_solved && by_idle == 0 && by_tape <= most_by_tape, "{stdout}");
    }
}

#[test]
fn every_scenario_is_passed_by_its_solution_and_not_by_idle_or_a_blind_tape() {
    check_every_scenario(4, 4, 1);
}

#[test]
#[ignore = "it takes minutes"]
fn on_200_seeds_every_scenario_keeps_its_pass_rates() {
    check_every_scenario(200, 196, 20);
}

#[test]
fn there_are_20_scenarios_in_three_tiers_and_none_has_a_fixed_seed() {
    let scenarios: Vec<_> = bundled(true).iter().map(|name| load(name)).collect();
    assert!(scenarios.len() >= 20);
    assert!(scenarios.iter().all(|it| it.seed.is_none() && it.plan.is_drawn()));
    let tiers = ["Tier 1,", "Tier 2,", "Tier 3,"]
        .map(|tier| scenarios.iter().filter(|it| it.description.starts_with(tier)).count());
    assert!(tiers.iter().all(|&count| count >= 6), "{tiers:?}");
    assert_eq!(tiers.iter().sum::<usize>(), scenarios.len());
}

#[test]
fn a_scenario_for_two_needs_both_and_one_player_named_takes_both_seats() {
    for name in ["two-keys", "guide-dog"] {
        // The players change seats in the second match.
        let command = format!("run {name} --seed 1 --matches 2 --bot operative --json");
        let (_, stdout, _) = run_with(&[], &format!("{command} --bot idle"));
        assert_eq!(stdout.matches("scenario-failed").count(), 2, "{stdout}");
        let (code, _, stderr) = run_with(&[], &command);
        assert!(code == 0 && stderr.contains("copies of your players take the rest"), "{stderr}");
    }
}

#[test]
fn check_shows_that_a_tape_passes_a_fixed_scenario_and_names_a_seed_that_cannot_be_won() {
    let fixed = check(&errand(json!({"id": "goal", "x": 8, "y": 2})), "--seeds 6");
    let counts = ["the solution", "idle", "a blind tape"].map(|label| count(&fixed, label));
    assert_eq!(counts, [6, 0, 6]);
    assert!(!fixed.contains("cannot win"), "{fixed}");

    let spots = json!([{"x": 2, "y": 2}, {"x": 9, "y": 2}]);
    let mut uneven = errand(json!({"id": "goal", "place": {"oneOf": spots}}));
    uneven["stages"][0]["timeLimitSeconds"] = json!(0.5);
    let stdout = check(&uneven, "--seeds 12");
    assert!((1..12).contains(&count(&stdout, "the solution")), "{stdout}");
    assert_eq!(count(&stdout, "idle"), count(&stdout, "the solution"));
    let seed_after = |words: &str| {
        let rest = stdout.split_once(words).expect(&stdout).1;
        rest.split([':', '.']).next().unwrap().to_owned()
    };
    let run = |flags: String| {
        run_with(&[("a.json", &uneven.to_string())], &format!("run a.json {flags}")).0
    };
    assert_eq!(run(format!("--solution --seed {}", seed_after("cannot win seed "))), 1);
    assert_eq!(run(format!("--bot idle --seed {}", seed_after("Doing nothing passes seed "))), 0);
}

#[test]
fn check_shows_a_contest_that_is_unfair_and_always_the_same() {
    let spawns = json!([{"x": 3, "y": 2}, {"x": 7, "y": 2, "facingDegrees": 180, "energy": 5}]);
    let stdout = check(&room(json!({"spawns": spawns})), "--seeds 5 --bot sentry");
    let counts = ["player-1 won", "player-2 won", "drawn"].map(|label| count(&stdout, label));
    assert_eq!(counts, [5, 0, 0]);
    assert!(stdout.contains("Length: 0.") && stdout.contains("in each: 1 of 5."), "{stdout}");
}

#[test]
fn run_counts_copies_of_one_match_as_one_trial() {
    let arena = room(json!({"timeLimitSeconds": 1})).to_string();
    let command = "run a.json --bot idle --bot idle --matches 20";
    let (_, stdout, _) = run_with(&[("a.json", &arena)], command);
    assert!(stdout.contains("those of 1 trial") && stdout.contains("0.0% to 79.3%"), "{stdout}");
}

/// `cool-running` or `overdrive`, which have one road, as written.
fn unflipped(name: &str) -> Arena {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("arenas/{name}.toml"));
    let text = std::fs::read_to_string(&path).unwrap().replace("\nflip =", "\n# flip =");
    Arena::clone(&Template::read(&path, text.as_bytes()).unwrap().arena)
}

/// Takes the inside of each corner of that road, and never changes its speed.
fn passes_at(arena: &Arena, seed: u64, speed: f64) -> bool {
    let corners = [(37.3, 2.9), (37.3, 5.1), (2.7, 6.9), (2.7, 9.1)];
    let point = |at: &Value| (at["x"].as_f64().unwrap(), at["y"].as_f64().unwrap());
    let passed = Cell::new(0);
    beats_the_house(arena, seed, &|seen| {
        let zones = seen["arena"]["modeParams"]["objectives"].as_array().unwrap();
        let own = zones.iter().find(|zone| zone["id"] == seen["self"]["class"]);
        let goal = point(&own.unwrap_or(&zones[0])["position"]);
        let lane =
            if goal.0 >= 37.0 && goal.1 < 6.0 { 1 } else { 2 + 2 * usize::from(goal.1 > 8.0) };
        let (x, y) = point(&seen["self"]["position"]);
        let is_at = |corner: &(f64, f64)| (corner.0 - x).hypot(corner.1 - y) < 0.8;
        passed.set(passed.get() + usize::from(corners.get(passed.get()).is_some_and(is_at)));
        let ahead = corners[passed.get().min(lane)..lane].iter().chain([&goal]);
        let ahead: Vec<_> = ahead.map(|(x, y)| json!({"x": x, "y": y})).collect();
        json!([{"type": "move", "waypoints": ahead, "speedMetersPerSecond": speed}])
    })
}

#[test]
fn cool_running_cannot_be_passed_at_full_throttle() {
    assert_eq!(
        [2.2, 5.0].map(|speed| passes_at(&unflipped("cool-running"), 1, speed)),
        [true, false]
    );
}

#[test]
fn no_one_speed_suits_every_motor_of_overdrive() {
    let arena = unflipped("overdrive");
    let seeds = ["light", "medium", "heavy"].map(|motor| {
        (1..)
            .find(|&seed| arena.plan.layout(seed).spawns[0].class.as_deref() == Some(motor))
            .unwrap()
    });
    let speeds = [1.5, 1.75, 2.0, 2.25, 2.5, 2.75, 3.0, 3.25, 3.5, 4.0, 5.0];
    let passes = speeds.map(|speed| seeds.map(|seed| passes_at(&arena, seed, speed)));
    assert!(!passes.contains(&[true; 3]) && passes[10] == [false; 3], "{passes:?}");
    assert!((0..3).all(|motor| passes.iter().any(|it| it[motor])), "{passes:?}");
}
