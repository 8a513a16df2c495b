//! Replay files: what they hold, and that none but a true one verifies.

use std::io::{Cursor, Read};

use serde_json::{Map, Value, json};
use tickpit_journal::{Entry, JournalError, Recording, Verified, verify, write_replay};
use tickpit_session::Session;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    recovery::{bot_match, entries, rewritten, short_match},
    table::*,
};

fn replay_of(journal: &[u8]) -> Vec<u8> {
    let mut replay = Vec::new();
    write_replay(Recording::open_journal(journal).unwrap(), &mut replay).unwrap();
    replay
}

fn verified(file: &[u8]) -> Result<Verified, JournalError> {
    verify(Recording::open(Cursor::new(file))?)
}

/// A replay file around any text, as a forger would make it.
fn packed(like: &[u8], text: impl Read) -> Vec<u8> {
    let last_frame = b"\x5f\x2a\x4d\x18\x08\0\0\0";
    let file = [&like[..16], &zstd::encode_all(text, 3).unwrap(), last_frame].concat();
    [&file[..], &xxh3_64(&file).to_le_bytes()].concat()
}

/// What `verify` says of the short match, with the first of some text changed.
fn forged(from: &str, to: &str) -> String {
    let replay = replay_of(&short_match().0);
    let text = String::from_utf8(zstd::decode_all(&replay[..]).unwrap()).unwrap();
    assert!(text.contains(from), "{from} is not in {text}");
    match verified(&packed(&replay, text.replacen(from, to, 1).as_bytes())) {
        Ok(_) => "verified".into(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_view_track_shows_what_a_spectator_saw_at_every_step() {
    for (mode, bot) in [("territory", "painter"), ("last-standing", "hunter")] {
        let (mut table, mut seen) = (bot_match(mode, bot), Vec::new());
        while table.session.result().is_none() {
            table.session.step(1);
            seen.push(json!(table.session.spectate(&mut None)));
        }
        let replay = replay_of(&table.journal());
        assert_eq!(verified(&replay).unwrap().result.as_ref(), table.session.result());

        let (mut state, mut keyframes, mut events) = (Map::new(), 0, Vec::new());
        for entry in entries(Recording::open(Cursor::new(&replay)).unwrap()).1 {
            assert!(!entry.is_for_recovery());
            let Entry::View(view) = entry else { continue };
            view.update(&mut state);
            keyframes += u32::from(view.state.is_some());
            events.extend(view.events.iter().map(|event| event["type"].clone()));
            let Some(world) = seen.get((view.tick as usize / 3).wrapping_sub(1)) else { continue };
            assert_eq!(
                (&state["map"], &state["modeParams"]),
                (&world["map"], &world["modeParams"])
            );
            for list in ["units", "projectiles", "corpses", "drones", "objects", "zones"] {
                let things = world[list].as_array().unwrap().iter();
                let by_id: Value =
                    things.map(|it| (it["id"].as_str().unwrap(), it.clone())).collect();
                assert_eq!(state[list], by_id, "{list} at tick {}", view.tick);
            }
            for (owner, tiles) in world["ownedTiles"].as_object().into_iter().flatten() {
                for tile in tiles.as_array().unwrap() {
                    assert_eq!(state["ownedTiles"][format!("{},{}", tile[0], tile[1])], *owner);
                }
            }
        }
        assert_eq!(keyframes, 2);
        assert_eq!([&events[0], events.last().unwrap()], ["started", "ended"]);
        assert!(mode == "territory" || events.contains(&json!("hit")));
    }
}

#[test]
fn a_replay_cut_or_flipped_at_any_byte_is_refused_as_unreadable() {
    let replay = replay_of(&short_match().0);
    assert_eq!(verified(&replay).unwrap().steps, 24);
    for at in 0..replay.len() {
        let mut flipped = replay.clone();
        flipped[at] ^= 1 << (at % 8);
        for file in [&flipped[..], &replay[..at]] {
            let refusal = verified(file).unwrap_err();
            assert!(
                matches!(refusal, JournalError::Damaged(_) | JournalError::Foreign),
                "{at}: {refusal}"
            );
        }
    }
}

#[test]
fn a_forged_replay_fails_at_the_first_step_that_differs() {
    let cases = [
        ("\"rank\"", "\"rank\"", "verified"),
        ("\"headingDegrees\":18.0", "\"headingDegrees\":19.0", "differs at step 7 "),
        (
            "\"energyAmount\":5.0",
            "\"energyAmount\":-5.0",
            "step 1 (tick 0, 0.00 s): no server would take",
        ),
        (
            "\"headingDegrees\":18.0",
            &format!("\"waypoints\":{}", json!(vec![json!({"x": 1, "y": 1}); 33])),
            "out of range",
        ),
        (
            "\"project\",\"energyAmount\":5.0",
            &format!("\"signal\",\"message\":\"{}\"", "a".repeat(257)),
            "out of range",
        ),
        (
            "\"actions\":[",
            &format!("\"actions\":[{}", "{\"type\":\"wait\"},".repeat(8)),
            "it has 9 actions",
        ),
        (
            "\"actions\":[",
            &format!("\"actions\":[{}", "{\"type\":\"wait\"},".repeat(2)),
            "`wait` twice",
        ),
        ("[{\"unit\":0", "[{\"unit\":1", "acts out of turn"),
        ("{\"unit\":1", "{\"unit\":9", "unit 9 has not joined"),
        ("\"spawn\":null", "\"spawn\":{\"x\":5,\"y\":2}", "no such join"),
        ("\"energyReserve\":95.0", "\"energyReserve\":96.0", "units.player-1.energyReserve"),
        ("{\"type\":\"started\"}", "{\"type\":\"scored\"}", "did not happen"),
        ("\"hash\":{\"tick\":60", "\"hash\":{\"tick\":63", "differs at step 20 "),
        ("\"rank\":2", "\"rank\":1", "the result has another `ranking.rank`"),
        ("\"drag\":0.2", "\"drag\":-1", "in its arena, agentStats.drag"),
        ("\"combat\":true", "\"combat\":true,\"weather\":\"rain\"", "verified"),
        ("\"description\":\"\"", &format!("\"description\":\"{}\"", "a".repeat(9000)), "verified"),
        ("{\"start\":{}}", "{\"strat\":{}}", "a line cannot be read"),
    ];
    for (from, to, expected) in cases {
        let verdict = forged(from, to);
        assert!(verdict.contains(expected), "{to}: {verdict}");
    }
}

#[test]
fn a_small_file_that_unpacks_to_a_huge_one_is_refused() {
    let replay = replay_of(&short_match().0);
    let text = zstd::decode_all(&replay[..]).unwrap();
    let header = text.split_inclusive(|&byte| byte == b'\n').next().unwrap();
    let one_line = packed(&replay, std::io::repeat(b' ').take(200 << 20));
    let line = format!("{{\"pause\":true}}{}\n", " ".repeat(1 << 16));
    let many_lines = packed(&replay, header.chain(line.repeat(1000).as_bytes()));
    for bomb in [one_line, many_lines] {
        assert!(bomb.len() < 50_000);
        assert!(matches!(verified(&bomb), Err(JournalError::Inflated)));
    }
}

#[test]
fn a_true_replay_that_packs_very_tightly_still_opens() {
    let mut table = started(json!({"clock": "manual", "mode": "sandbox"}));
    table.session.abort();
    let journal = rewritten(&table.journal(), |_, entries| {
        let cause = Some("a".repeat(1 << 20));
        let last = entries.len() - 1;
        entries
            .splice(last..last, std::iter::repeat_n(Entry::Abort { cause, is_fault: false }, 30));
    });
    assert!(entries(Recording::open(Cursor::new(replay_of(&journal))).unwrap()).1.len() > 30);
}

#[test]
fn under_rules_that_this_release_lacks_the_hashes_decide() {
    for version in [1, 99] {
        let journal = rewritten(&short_match().0, |header, _| header.rules_version = version);
        let replay = replay_of(&journal);
        assert_eq!(
            verified(&replay).unwrap().unsupported,
            Some(format!("rules version {version}"))
        );
        let fork = |file: &[u8]| {
            Session::fork(Recording::open(Cursor::new(file)).unwrap(), 66, "fork".into(), false)
        };
        assert_eq!(fork(&replay).unwrap().tick(), 66);

        let different =
            rewritten(&journal, |header, _| header.arena["agentStats"]["drag"] = 1.into());
        let writing = write_replay(Recording::open_journal(&different[..]).unwrap(), Vec::new());
        for error in [verified(&different).err(), fork(&different).err(), writing.err()] {
            let error = error.unwrap().to_string();
            assert!(
                error.contains(&format!("rules version {version}, which this tickpit lacks")),
                "{error}"
            );
        }
    }
}

#[test]
fn a_fork_with_nothing_changed_ends_as_its_match_did_and_has_a_replay_of_its_own() {
    let mut table = bot_match("salvage", "courier");
    table.session.step(2000);
    let (replay, result) = (replay_of(&table.journal()), table.session.result().unwrap());
    let mut endings = Vec::new();
    for other_luck in [None, Some(9)] {
        let recording = Recording::open(Cursor::new(&replay)).unwrap();
        let session = Session::fork(recording, 1000, "fork".into(), true).unwrap();
        let mut fork = Table::of(session, Vec::new());
        assert_eq!(fork.session.tick(), 999);
        other_luck.into_iter().for_each(|seed| fork.session.reseed_bots(seed));
        fork.session.step(2000);
        endings.push(verified(&replay_of(&fork.journal())).unwrap().state_hash);
    }
    assert_eq!(endings[0], result.state_hash);
    assert_ne!(endings[1], result.state_hash);
}
