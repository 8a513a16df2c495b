//! What this build cannot read, as after a rollback, is left as it is until a build can.

use std::{fs, path::PathBuf};

use serde_json::{Value, json};
use tickpit_journal::{Entry, Header, Recorder, Recording};

use crate::{
    formats::{copy_of, fixtures_named},
    server::*,
};

pub fn journal_of(server: &Server, summary: &Value) -> PathBuf {
    server.data().join(format!("journals/{}.journal", text(&summary["state"]["sessionId"])))
}

/// The journal with another header, and sound checksums.
pub fn with_header(journal: &[u8], change: fn(&mut Header)) -> Vec<u8> {
    let (mut recording, mut changed) = (Recording::open_journal(journal).unwrap(), Vec::new());
    change(&mut recording.header);
    let mut recorder = Recorder::begin(&recording.header);
    let entries = std::iter::from_fn(|| recording.next_entry().unwrap());
    entries
        .filter(|entry| !matches!(entry, Entry::Snapshot(_)))
        .for_each(|it| recorder.record(&it));
    recorder.take(|bytes| changed.extend(bytes));
    changed
}

/// The journal with one more block, as a release with other entries would write it.
fn with_line(journal: &[u8], line: &str) -> Vec<u8> {
    let (line, offset) = (&[line.as_bytes(), b"\n"].concat()[..], journal.len() as u64);
    let length = (line.len() as u32).to_le_bytes();
    let check = xxhash_rust::xxh3::xxh3_64_with_seed(&length, !offset) as u32;
    let checksum = xxhash_rust::xxh3::xxh3_64_with_seed(line, offset);
    [journal, &length, &check.to_le_bytes(), line, &checksum.to_le_bytes()].concat()
}

#[tokio::test]
async fn an_open_match_is_left_counted_and_named_and_goes_on_once_it_can_be_read() {
    type Harm = fn(&[u8]) -> Vec<u8>;
    let cases: [(Harm, &str); 7] = [
        (|it| with_header(it, |header| header.arena["weather"] = "rain".into()), "`weather`"),
        (|it| with_header(it, |header| header.rules_version = 99), "rules version 99"),
        (|it| with_header(it, |header| header.seed += 1), "the state hash is"),
        (|it| with_line(it, r#"{"teleport":{}}"#), "`teleport`"),
        (|it| with_line(it, r#"{"leave":{"unit":0,"why":1}}"#), "`leave.why`"),
        (|it| [&it[..40], b"?", &it[41..]].concat(), "fails its checksum"),
        (|_| Vec::new(), "is not a tickpit"),
    ];
    let (mut server, mut games) = (Server::start(), Vec::new());
    for _ in cases {
        let (game, ada, _) = server.duel(json!({})).await;
        let before = server.step(&game, 21).await;
        let path = journal_of(&server, &before);
        games.push((game, ada, before, fs::read(&path).unwrap(), path));
    }
    let (sound, ..) = server.duel(json!({})).await;
    server.kill();
    for ((.., journal, path), (harm, _)) in games.iter().zip(cases) {
        fs::write(path, harm(journal)).unwrap();
    }

    // More starts than a match may crash in.
    for _ in 0..5 {
        server.restart();
    }
    server.step(&sound, 1).await;
    for metric in ["tickpit_matches_lost_total", "tickpit_matches_left_unread"] {
        assert_eq!(server.metric(metric).await, cases.len() as f64);
    }
    server.get("/api/unreadable", ANYONE).await.error(401, "unauthorized");
    let listed = server.get("/api/unreadable", HOST).await.data(200);
    let omitted = server.get("/api/arenas", ANYONE).await.body["omitted"]["arenaIds"].take();
    assert_eq!(server.get("/api/matches", HOST).await.data(200)["matches"], json!([]));
    for ((game, ada, before, journal, path), (harm, cause)) in games.iter().zip(cases) {
        assert_eq!(fs::read(path).unwrap(), harm(journal));
        assert!(
            server.logged(text(&before["state"]["sessionId"])).await.contains(cause),
            "{cause}"
        );
        let is_it = |found: &&Value| found["arenaId"] == before["arenaId"];
        assert!(
            text(&listed.as_array().unwrap().iter().find(is_it).unwrap()["cause"]).contains(cause)
        );
        assert!(omitted.as_array().unwrap().contains(&before["arenaId"]));
        server.send("DELETE", &game.path, HOST, "").await.error(503, "unavailable");
        server.act(ada, wait()).await.error(503, "unavailable");
        fs::write(path, journal).unwrap();
    }

    server.restart();
    for (game, ada, before, ..) in &games {
        assert_eq!(server.get(&game.path, HOST).await.data(200), *before);
        server.act(ada, wait()).await.data(202);
    }
    assert_eq!(server.get("/api/arenas", ANYONE).await.body.get("omitted"), None);
}

#[tokio::test]
async fn a_pending_replay_waits_for_a_build_that_can_make_it_and_holds_up_no_other() {
    let fixture = &fixtures_named("data-1-release-9c28c75")[0];
    let told: Value =
        serde_json::from_slice(&fs::read(fixture.join("told.json")).unwrap()).unwrap();
    let (folder, id) = (copy_of(fixture), &told["pending"]["sessionId"]);
    let path = folder.path().join(format!("tickpit-data/journals/{}.journal", text(id)));
    let journal = fs::read(&path).unwrap();
    let replay = format!("/api/matches/{}/replay", text(id));
    // The system cannot read a folder as a file.
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    Server::on(folder.clone(), "").logged("cannot be read, and is left").await;
    let later = with_header(&journal, |header| header.rules_version = 99);
    fs::remove_dir(&path).and_then(|()| fs::write(&path, &later)).unwrap();

    let mut server = Server::on(folder, "--drain-seconds 600");
    assert!(
        text(&server.get(&replay, HOST).await.error(503, "unavailable")["message"])
            .contains("cannot read")
    );
    let open = format!("/api/arenas/{}", text(&told["seat"]["arenaId"]));
    let result = server.send("DELETE", &open, HOST, "").await.data(200)["result"].take();
    assert_eq!(verified(&server.replay(&result["sessionId"], HOST).await), result);
    server.terminate();
    assert_eq!(server.exit_code().await, Some(0), "a drain does not wait for it");
    assert_eq!(fs::read(&path).unwrap(), later);

    fs::write(&path, journal).unwrap();
    assert_eq!(verified(&server.successor("").replay(id, HOST).await)["sessionId"], *id);
}

#[tokio::test]
async fn an_unreadable_lobby_turns_nobody_away_and_the_host_can_give_it_up() {
    let mut server = Server::start();
    let play = async |server: &Server| {
        let request = json!({"gaii": "cy", "template": "skirmish"});
        server.post("/api/play", ANYONE, request).await.data(201)["arenaId"].take()
    };
    let path = format!("/api/arenas/{}", text(&play(&server).await));
    let lobby = server.get(&path, HOST).await.data(200);
    server.kill();
    fs::write(journal_of(&server, &lobby), "rubbish").unwrap();
    server.restart();
    assert_ne!(play(&server).await, lobby["arenaId"]);

    let giving_up = format!("/api/unreadable/{}", text(&lobby["state"]["sessionId"]));
    server.send("DELETE", &giving_up, ANYONE, "").await.error(401, "unauthorized");
    assert_eq!(server.send("DELETE", &giving_up, HOST, "").await.data(200)["isOpen"], true);
    for _ in 0..2 {
        server.send("DELETE", &giving_up, HOST, "").await.error(404, "not-found");
        server.get(&path, HOST).await.error(404, "not-found");
        server.restart();
    }
    assert_eq!(fs::read(journal_of(&server, &lobby)).unwrap(), b"rubbish");
}
