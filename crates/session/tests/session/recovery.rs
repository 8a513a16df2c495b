//! Sessions brought back from their journals, whole or damaged.

use std::{
    cell::Cell,
    io::{Cursor, Read, Seek, SeekFrom},
};

use serde_json::{Value, json};
use tickpit_journal::{Entry, Header, JournalError, Recorder, Recording};
use tickpit_protocol::BotKind;
use tickpit_session::{PlayerNumber, Resumed, Rules, Session};

use crate::table::*;

fn recover(journal: &[u8]) -> Result<Resumed, JournalError> {
    Session::recover(|| Ok(Cursor::new(journal)), None)
}

/// The table after a crash and a restart.
pub fn restarted(table: &mut Table) -> Table {
    let journal = table.journal();
    let Resumed { session, damage } = recover(&journal).unwrap();
    assert!(damage.is_none(), "{damage:?}");
    assert_eq!(session.journal_bytes(), journal.len() as u64);
    Table::of(session, journal)
}

pub fn entries(mut recording: Recording<'_>) -> (Header, Vec<Entry>) {
    let entries = std::iter::from_fn(|| recording.next_entry().unwrap()).collect();
    (recording.header, entries)
}

/// The journal with its contents changed, and sound checksums.
pub fn rewritten(journal: &[u8], change: impl FnOnce(&mut Header, &mut Vec<Entry>)) -> Vec<u8> {
    let (mut header, mut entries) = entries(Recording::open_journal(journal).unwrap());
    change(&mut header, &mut entries);
    let (mut recorder, mut journal) = (Recorder::begin(&header), Vec::new());
    entries.iter().for_each(|entry| recorder.record(entry));
    recorder.take(|bytes| journal.extend(bytes));
    journal
}

/// House bots on a generated map, for long enough to pass a snapshot.
pub fn bot_match(mode: &str, bot: &str) -> Table {
    let mut table = lobby(json!({
        "mode": mode, "clock": "lockstep", "seed": 5, "timeLimitSeconds": 75, "maxPlayers": 4,
        "fillWithBots": bot, "spawns": [], "agentStats": {"maxEnergy": 20_000},
        "modeParams": if mode == "control" { json!({"targetSeconds": 500}) } else { json!({}) },
        "map": {"generate": {"width": 24, "features": ["platforms", "wells"]}},
    }));
    table.session.start(table.now).unwrap();
    table
}

fn play_to(table: &mut Table, tick: u64) {
    while table.session.tick() < tick && table.session.result().is_none() {
        table.session.play_turn();
    }
}

#[test]
fn house_bots_end_a_match_as_they_would_have_however_often_it_is_restarted() {
    let modes = [
        ("last-standing", "hunter"),
        ("control", "holder"),
        ("territory", "painter"),
        ("salvage", "courier"),
        ("football", "striker"),
    ];
    for (mode, bot) in modes {
        let (mut straight, mut broken) = (bot_match(mode, bot), bot_match(mode, bot));
        play_to(&mut straight, u64::MAX);
        for tick in [0, 450, 3600, 3900, u64::MAX] {
            play_to(&mut broken, tick);
            broken = restarted(&mut broken);
        }
        assert!(straight.session.tick() > 3900, "{mode} ends before its snapshot is used");
        assert_eq!(broken.session.result(), straight.session.result(), "{mode}");
    }
}

#[test]
fn veterans_end_a_capture_with_a_ring_classes_and_drawn_places_as_they_would_have_unrestarted() {
    let capture = || {
        let mut table = lobby(json!({
            "mode": "capture", "clock": "lockstep", "seed": 5, "timeLimitSeconds": 70, "maxPlayers": 2,
            "teams": ["red", "blue"], "fillWithBots": "veteran", "respawn": {"delaySeconds": 3},
            "places": {"home": {"region": {"maxX": 3}}},
            "spawns": [
                {"place": "home", "team": "red", "class": "scout"},
                {"place": {"twinOf": "home"}, "team": "blue"},
            ],
            "classes": {"scout": {"maxSpeedMetersPerSecond": 6}},
            "teamStats": {"blue": {"maxEnergy": 150}},
            "ring": {"startSeconds": 30, "endSeconds": 60, "endRadiusMeters": 6, "drainPerSecond": 3},
            "map": {"generate": {"width": 20, "height": 12, "style": "open", "symmetry": "mirror"}},
        }));
        table.session.start(table.now).unwrap();
        table
    };
    let (mut straight, mut broken) = (capture(), capture());
    play_to(&mut straight, u64::MAX);
    for tick in [450, 3900, u64::MAX] {
        play_to(&mut broken, tick);
        broken = restarted(&mut broken);
    }
    assert!(straight.session.tick() > 3900, "it ends before its snapshot is used");
    assert_eq!(broken.session.result(), straight.session.result());
}

#[test]
fn a_scenario_comes_back_in_its_stage_with_its_summoned_bots_and_changed_map() {
    let scenario = || {
        let summon = json!({"spawnBot": {"kind": "wanderer", "x": 8, "y": 1}});
        let wall = json!({"setTile": {"x": 5, "y": 1, "terrain": "wall"}});
        let stages = json!([
            {"win": {"surviveSeconds": 1}, "onStart": [summon]},
            {"win": {"surviveSeconds": 61}, "pauseSeconds": 1,
             "onStart": [wall, summon, {"setStats": {"drag": 3}}], "lose": {"not": {"exploredFraction": 0.01}}},
        ]);
        let mut table = lobby(json!({"clock": "manual", "maxPlayers": 1, "stages": stages}));
        table.session.join_bot(BotKind::Wanderer, None, table.now).unwrap();
        table.session.start(table.now).unwrap();
        table
    };
    let (mut straight, mut broken) = (scenario(), scenario());
    straight.session.step(2000);
    for steps in [0, 20, 5, 1200, 775] {
        broken.session.step(steps);
        let (names, phase) = (broken.names().join(" "), broken.phase());
        broken = restarted(&mut broken);
        assert_eq!((broken.names().join(" "), broken.phase()), (names, phase));
    }
    assert!(straight.session.result().unwrap().scenario.as_ref().unwrap().passed);
    assert_eq!(broken.session.result(), straight.session.result());
}

/// Six units rope a load each, and then all drive at one point.
#[test]
fn a_snapshot_in_a_pile_up_with_ropes_goes_on_bit_for_bit() {
    let places = [(2, 1), (2, 3), (8, 1), (8, 3), (5, 1), (5, 3)];
    let loads = places.map(|(x, y)| json!({"kind": "tow-target", "x": x + 1, "y": y}));
    let mut table = lobby(json!({
        "clock": "manual", "spawns": places.map(|(x, y)| json!({"x": x, "y": y})), "objects": loads,
        "agentStats": {"maxEnergy": 100_000, "motorSafeHeat": 0, "motorCriticalHeat": 0},
    }));
    (0..6).for_each(|index| _ = table.join(&format!("unit {index}")).unwrap());
    table.session.start(table.now).unwrap();
    for (number, (x, y)) in (1..).zip(places) {
        let tow = json!({"type": "tow", "targetId": format!("tow-target-{}-{y}", x + 1)});
        table.act(PlayerNumber(number), tow);
    }
    let jostle = |table: &mut Table| {
        let world = table.session.spectate(&mut None);
        for (number, unit) in (1..).zip(&world.units).filter(|_| world.state.tick % 30 == 3) {
            let (x, y) = (5.0 - unit.me.position.x, 2.0 - unit.me.position.y);
            let heading = tickpit_geometry::heading([x, y].into()) + f64::from(number * 7);
            table.act(PlayerNumber(number), json!({"type": "move", "headingDegrees": heading}));
        }
        table.session.step(1);
        table.session.state_hash()
    };
    (0..1200).for_each(|_| _ = jostle(&mut table));
    let frames: Vec<_> = (1..=6).map(|number| table.poll(PlayerNumber(number))).collect();
    let count =
        |holds: fn(&Value) -> bool| frames.iter().filter(|it| holds(&it["observation"])).count();
    assert!(count(|seen| seen["self"]["towingId"].is_string()) >= 4);
    assert!(count(|seen| seen["contacts"]["touching"] == true) >= 4);

    // With its steps taken out, the journal can give this state only through its snapshot.
    let journal = rewritten(&table.journal(), |_, entries| {
        assert!(matches!(entries.last(), Some(Entry::Snapshot(_))));
        entries.retain(|entry| !matches!(entry, Entry::Step(_)));
    });
    let mut restored = Table::of(recover(&journal).unwrap().session, journal);
    for step in 0..600 {
        assert_eq!(jostle(&mut restored), jostle(&mut table), "{step} steps later");
    }
}

#[test]
fn a_snapshot_that_cannot_be_read_costs_only_time() {
    let mut table = bot_match("territory", "painter");
    play_to(&mut table, 3700);
    let journal = rewritten(&table.journal(), |_, entries| {
        let snapshot = entries.iter_mut().rfind(|entry| matches!(entry, Entry::Snapshot(_)));
        *snapshot.unwrap() = Entry::Snapshot(b"of some other release".into());
    });
    assert_eq!(recover(&journal).unwrap().session.state_hash(), table.session.state_hash());
}

#[test]
fn a_queued_command_outlives_a_restart_and_its_resend_runs_once() {
    let mut table = manual();
    let shot = |id| json!({"requestId": id, "actions": [{"type": "project", "energyAmount": 5}]});
    let ran = table.send(ADA, shot("ran")).unwrap();
    table.session.step(10);
    let queued = table.send(ADA, shot("queued")).unwrap();
    table.session.pause().unwrap();

    let mut table = restarted(&mut table);
    assert_eq!(table.phase(), "paused");
    let restart_tick = table.session.tick();
    assert_eq!(table.send(ADA, shot("ran")), Ok(ran));
    assert_eq!(table.send(ADA, shot("queued")), Ok(queued));
    let later = table.wait(ADA);
    assert!(![ran, queued].contains(&later));
    table.session.step(10);
    let frame = table.poll(ADA);
    assert_eq!(column(&frame, "earlierActionResults", "commandId"), [json!(queued)]);
    assert_eq!(column(&frame, "actionResults", "commandId"), [json!(later)]);
    assert_eq!(frame["observation"]["self"]["energyReserve"], 90.0);
    let first_event = frame["observation"]["events"][0].as_str().unwrap();
    assert!(first_event.contains("restarted") && first_event.contains("mailbox"), "{first_event}");
    let notice = json!({"type": "server-restarted", "tick": restart_tick, "text": first_event});
    assert_eq!(frame["observation"]["notices"][0], notice);
}

#[test]
fn a_lobby_and_a_rematch_come_back_with_their_seats_stats_and_numbering() {
    let mut table = lobby(json!({"clock": "manual", "maxPlayers": 3}));
    ["ada", "bob", "cy"].into_iter().for_each(|gaii| _ = table.join(gaii).unwrap());
    table.act(PlayerNumber(3), json!({"type": "withdraw"}));
    let mut table = restarted(&mut table);
    assert_eq!((table.phase(), table.names()), ("lobby", vec!["ada", "bob"]));

    let patch = serde_json::from_value(json!({"agentStats": {"maxEnergy": 40}})).unwrap();
    table.session.reconfigure(&patch);
    let mut table = restarted(&mut table);
    table.session.reset(identity(2), table.now);
    let mut table = restarted(&mut Table::of(table.session, Vec::new()));
    assert_eq!(table.join("dee").unwrap()[0], "player-4");
    let frame = table.poll(BOB);
    assert_eq!(frame["state"]["generation"], 2);
    assert_eq!(frame["arenaBaseline"]["agentStats"]["maxEnergy"], 40.0);
}

/// A short match, and for each write the journal's length and the state then.
pub fn short_match() -> (Vec<u8>, Vec<(usize, String)>) {
    let mut table = started(json!({"clock": "manual", "timeLimitSeconds": 1.2}));
    let mut writes = Vec::new();
    loop {
        writes.push((table.journal().len(), table.session.state_hash()));
        if table.session.result().is_some() {
            return (table.journal(), writes);
        }
        if table.session.tick().is_multiple_of(18) {
            table.act(ADA, json!({"type": "project", "energyAmount": 5}));
            table.act(BOB, json!({"type": "move", "headingDegrees": table.session.tick()}));
        }
        table.session.step(1);
    }
}

#[test]
fn a_journal_cut_at_any_byte_gives_the_match_as_of_its_last_whole_write() {
    let (journal, writes) = short_match();
    for length in 0..=journal.len() {
        let expected = writes.iter().rfind(|(end, _)| *end <= length);
        let found = recover(&journal[..length]).ok().map(|Resumed { session, damage }| {
            assert!(damage.is_none(), "cut at {length}");
            (session.journal_bytes() as usize, session.state_hash())
        });
        assert_eq!(found.as_ref(), expected, "cut at {length}");
    }
}

#[test]
fn a_journal_with_any_byte_flipped_is_reported_as_damaged() {
    let (journal, writes) = short_match();
    for at in 0..journal.len() {
        let mut flipped = journal.clone();
        flipped[at] ^= 1 << (at % 8);
        let Ok(Resumed { session, damage }) = recover(&flipped) else {
            assert!(at < writes[0].0, "a flip at {at} lost the sound part");
            continue;
        };
        assert!(matches!(damage, Some(JournalError::Damaged(_))), "a flip at {at} went unseen");
        let sound = writes.iter().rfind(|(end, _)| *end <= at).unwrap();
        assert_eq!(session.state_hash(), sound.1, "a flip at {at}");
    }
}

#[test]
fn zeroes_or_rubbish_after_the_last_write_are_a_torn_tail_and_a_missing_write_is_not() {
    let (journal, writes) = short_match();
    let (end, hash) = &writes[5];
    let tails = [
        vec![0; 4096],
        b"rubbish, as a power cut may leave".into(),
        [&journal[*end..end + 12], &[0; 500]].concat(),
    ];
    for tail in tails {
        let Resumed { session, damage } = recover(&[&journal[..*end], &tail].concat()).unwrap();
        assert_eq!((damage.is_none(), &session.state_hash()), (true, hash));
    }
    let with_a_hole =
        [&journal[..*end], &vec![0; writes[6].0 - end], &journal[writes[6].0..]].concat();
    assert!(recover(&with_a_hole).unwrap().damage.is_some());
}

#[test]
fn a_journal_that_this_release_cannot_be_sure_of_is_not_resumed() {
    type Change = fn(&mut Header);
    let cases: [(Change, &str); 8] = [
        (|header| header.rules_version += 1, "it has rules version"),
        (|header| header.hash_version += 1, "it has hash version"),
        (|header| header.format_version += 1, "upgrade tickpit"),
        (|header| header.arena["weather"] = "rain".into(), "unknown key `weather`"),
        (|header| header.arena["spawns"][1]["ammo"] = 3.into(), "unknown key `spawns[1].ammo`"),
        (|header| header.arena["mode"] = "tag".into(), "unknown variant `tag`"),
        (|header| _ = header.unknown.insert("league".into(), 1.into()), "unknown key `league`"),
        (|header| header.seed += 1, "differs at step 20"),
    ];
    for (change, expected) in cases {
        let journal = rewritten(&short_match().0, |header, _| change(header));
        let error = recover(&journal).err().expect(expected).to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_journal_of_rules_that_were_never_released_resumes_if_its_hashes_agree() {
    let (journal, writes) = short_match();
    let early = rewritten(&journal, |header, _| header.rules_version = 1);
    assert_eq!(recover(&early).unwrap().session.state_hash(), writes.last().unwrap().1);
    let other = rewritten(&early, |header, _| header.seed += 1);
    assert!(matches!(recover(&other), Err(JournalError::OtherRules { tick: 60, .. })));
}

#[test]
fn a_stored_arena_resumes_though_a_new_file_could_not_have_its_settings() {
    let journal = rewritten(&short_match().0, |header, _| {
        header.arena["description"] = "long ".repeat(1000).into();
        header.arena["lobbySeconds"] = 1e6.into();
    });
    assert!(recover(&journal).unwrap().session.result().is_some());
}

#[test]
fn a_match_keeps_its_rules_through_restarts_and_its_rematch_has_the_latest() {
    let versions = |journal: &[u8]| {
        let header = Recording::open_journal(journal).unwrap().header;
        Rules { version: header.rules_version, hash_version: header.hash_version }
    };
    for rules in Rules::SUPPORTED {
        let arena = bot_match("territory", "painter").session.arena().clone();
        let session = Session::recorded(
            arena,
            tickpit_session::Identity { rules, ..identity(1) },
            Default::default(),
        );
        let mut table = Table::of(session, Vec::new());
        table.session.start(table.now).unwrap();
        for tick in [450, 1000, 1300] {
            play_to(&mut table, tick);
            table = restarted(&mut table);
        }
        table.session.abort();
        let journal = table.journal();
        assert_eq!(versions(&journal), rules);
        tickpit_journal::verify(Recording::open(Cursor::new(&journal)).unwrap()).unwrap();
        table.session.reset(identity(2), table.now);
        assert_eq!(versions(&Table::of(table.session, Vec::new()).journal()), Rules::LATEST);
    }
}

#[test]
fn only_the_end_of_a_long_journal_is_read() {
    struct Counted<'a>(Cursor<&'a [u8]>, &'a Cell<usize>);
    impl Read for Counted<'_> {
        fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(into).inspect(|count| self.1.set(self.1.get() + count))
        }
    }
    impl Seek for Counted<'_> {
        fn seek(&mut self, to: SeekFrom) -> std::io::Result<u64> {
            self.0.seek(to)
        }
    }
    let mut table = started(json!({"clock": "manual", "mode": "sandbox"}));
    let signal = json!({"type": "signal", "message": "é".repeat(250)});
    for _ in 0..3100 {
        table.act(ADA, signal.clone());
        table.session.step(1);
    }
    let (whole, read) = (table.journal(), Cell::new(0));
    // A torn tail is found there too.
    for journal in [whole.clone(), [&whole[..], b"torn"].concat()] {
        read.set(0);
        let resumed = Session::recover(|| Ok(Counted(Cursor::new(&journal), &read)), None).unwrap();
        assert_eq!(resumed.session.state_hash(), table.session.state_hash());
        assert_eq!(resumed.session.journal_bytes(), whole.len() as u64);
        assert!(read.get() < whole.len() / 3, "{} of {}", read.get(), whole.len());
    }
}

#[test]
fn a_journal_has_the_generated_map_and_every_default_and_no_join_code() {
    let settings = json!({"joinCode": "sesame", "spawns": [], "map": {"generate": {"width": 12}}});
    let journal = lobby(settings).journal();
    assert!(!journal.windows(6).any(|bytes| bytes == b"sesame"));
    let header = Recording::open_journal(&journal[..]).unwrap().header;
    assert_eq!(header.layout.unwrap()["rows"][0], "############");
    assert_eq!(
        (&header.arena["agentStats"]["drag"], &header.arena["combat"]),
        (&json!(0.2), &json!(true))
    );

    let resumed = Session::recover(|| Ok(Cursor::new(&journal)), Some("sesame"));
    let mut table = Table::of(resumed.unwrap().session, Vec::new());
    assert_eq!(code(table.join("ada")), "wrong-join-code");
}

#[test]
fn a_number_that_is_no_longer_finite_aborts_the_match() {
    let mut table = manual();
    // No request gets such a number past the reader.
    let mut patch = tickpit_protocol::ArenaPatch::default();
    patch.agent_stats.project_damage_factor = Some(f64::INFINITY);
    table.session.reconfigure(&patch);
    table.act(ADA, json!({"type": "project", "energyAmount": 5}));
    table.session.step(1);
    let result = table.session.result().unwrap();
    assert_eq!(result.reason.name(), "aborted");
    assert!(result.abort_cause.as_ref().unwrap().contains("finite"));
}
