//! Thousands of crowded matches, checked against the hashes that each rules version recorded.
//!
//! If a hash differs, a version's rules have changed, and its stored matches would be lost. Undo that.
//! For a new version, `cargo test --test rules corpus -- --ignored` records a new file.

use std::{collections::BTreeSet, fmt::Write, fs, ops::Range, thread};

use serde_json::json;
use tickpit_protocol::{MatchEvent, ModeName};
use tickpit_sim::Rules;
use xxhash_rust::xxh3::Xxh3;

use crate::{
    crowded::{KINDS, play},
    pit::spectate,
};

const ALL_SEEDS: Range<u64> = 0..300;
const SAMPLE_SEEDS: Range<u64> = 0..12;

fn path(rules: Rules) -> String {
    format!("{}/tests/corpus/rules-{}.txt", env!("CARGO_MANIFEST_DIR"), rules.version)
}

/// Covers every step, since a goal or a respawn can wipe out an earlier difference.
fn hash(rules: Rules, kind: &str, seed: u64) -> u64 {
    let mut digest = Xxh3::new();
    let world = play(rules, kind, seed, |world| digest.update(world.state_hash().as_bytes()));
    for standing in world.verdict().iter().flat_map(|verdict| &verdict.ranking) {
        digest.update(
            format!("{} {} {}", standing.player_id, standing.rank, standing.score).as_bytes(),
        );
    }
    digest.digest()
}

/// A line for each match: its kind, its seed and its hash.
fn lines(rules: Rules, seeds: Range<u64>) -> String {
    let of_kind = |kind| {
        // No match of version 2 has that mode.
        seeds.clone().filter(|_| kind != "capture" || rules.version > 2).fold(
            String::new(),
            |mut lines, seed| {
                _ = writeln!(lines, "{kind} {seed} {:016x}", hash(rules, kind, seed));
                lines
            },
        )
    };
    thread::scope(|scope| {
        KINDS.map(|kind| scope.spawn(move || of_kind(kind))).map(|it| it.join().unwrap()).concat()
    })
}

fn check_against_the_record(rules: Rules, played: &str) {
    let recorded = fs::read_to_string(path(rules)).expect("run the whole corpus to record it");
    let recorded: BTreeSet<_> = recorded.lines().collect();
    let changed: Vec<_> = played.lines().filter(|line| !recorded.contains(line)).collect();
    let (count, first) = (played.lines().count(), &changed[..changed.len().min(10)]);
    let (changes, version) = (changed.len(), rules.version);
    assert!(changes == 0, "{changes} of {count} matches changed in version {version}: {first:?}");
}

#[test]
fn a_sample_gives_the_recorded_hashes() {
    for rules in Rules::SUPPORTED {
        check_against_the_record(rules, &lines(rules, SAMPLE_SEEDS));
    }
}

#[test]
#[ignore = "it takes a minute for each version; .ci/run runs it"]
fn every_match_gives_its_recorded_hash() {
    for rules in Rules::SUPPORTED {
        let played = lines(rules, ALL_SEEDS);
        if !fs::exists(path(rules)).unwrap() {
            fs::write(path(rules), &played).unwrap();
            panic!("recorded {}; commit it", path(rules));
        }
        check_against_the_record(rules, &played);
    }
}

#[test]
fn no_recorded_version_is_dropped() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus")).unwrap();
    assert_eq!(files.count(), Rules::SUPPORTED.len());
}

#[test]
#[should_panic(expected = "1 of 1 matches changed")]
fn a_match_that_plays_differently_fails_the_check() {
    let rules = Rules::LATEST;
    check_against_the_record(rules, &format!("race 0 {:016x}", hash(rules, "race", 1)));
}

#[test]
fn even_the_sample_has_every_mode_and_walls_ropes_ledges_and_piles() {
    assert!(ModeName::ALL.iter().all(|mode| KINDS.contains(&mode.name())));
    let mut met = BTreeSet::new();
    for (kind, seed) in KINDS.iter().flat_map(|kind| (0..4).map(move |seed| (kind, seed))) {
        play(Rules::LATEST, kind, seed, |world| {
            let name = |event: MatchEvent| json!(event)["type"].as_str().unwrap().to_owned();
            met.extend(world.events().map(name));
            if world.tick() % 30 == 0 {
                let is_roped = spectate(world).units.iter().any(|unit| unit.me.towing_id.is_some());
                met.extend(is_roped.then(|| "rope".into()));
                for unit in 0..world.unit_count() {
                    let points =
                        world.select(unit, Default::default()).to_observation().contacts.points;
                    met.extend((points.len() >= 3).then(|| "pile".into()));
                    met.extend(points.iter().map(|point| format!("touched {}", point.kind)));
                }
            }
        });
    }
    let wanted = "pile, rope, touched ledge, touched wall, touched player, touched object, landed, \
                  hit-wall, hit, siphoned, down, respawned, kicked, scored, checkpoint, flag-changed, ended";
    let missing: Vec<_> = wanted.split(", ").filter(|&name| !met.contains(name)).collect();
    assert_eq!(missing, [""; 0]);
}
