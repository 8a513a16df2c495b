//! Files that earlier builds wrote. None of these fixtures is ever made again: a new format version
//! or rules version gets a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::{Map, Value, json};
use tempfile::TempDir;
use tickpit_journal::{Entry, Playback, Recording, Rules, write_replay};
use tickpit_protocol::{LeaguePlayer, MatchResult, ModeName};

use crate::server::*;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

fn paths_in(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn is_named(path: &Path, start: &str) -> bool {
    path.file_name().unwrap().to_str().unwrap().starts_with(start)
}

/// If this fails, a version's results have changed, and its stored matches would be lost. Undo that.
#[test]
fn the_golden_replay_of_each_mode_verifies_in_every_rules_version() {
    // Version 1 was never released, so only its hashes can show that it plays as recorded.
    for version in 1..=Rules::LATEST.version {
        let modes = ModeName::ALL.iter().filter(|&&mode| mode != ModeName::Capture || version > 2);
        let drawn = ["ring", "secret"].into_iter().filter(|_| version > 2);
        // A replay also has what its scenario announced, in the words of its own version.
        let worded = ["stages-passed", "stages-lost"].into_iter().filter(|_| version == 2);
        let others = ["scenario"].into_iter().chain(drawn).chain(worded);
        let names = || modes.clone().map(|mode| mode.name()).chain(others.clone());
        let paths = names().map(|name| format!("{FIXTURES}/rules-{version}/{name}.replay"));
        let (code, out, err) =
            outcome(tickpit().args(["replay", "verify"]).args(paths).output().unwrap());
        assert!(code == 0 && out.matches(": verified").count() == names().count(), "{out}{err}");
    }
}

#[test]
fn the_replays_of_every_rules_version_can_be_watched() {
    let folders = paths_in(FIXTURES).filter(|path| is_named(path, "rules-"));
    let mut watched = 0;
    for path in folders.flat_map(paths_in) {
        let (mut recording, mut state) =
            (Recording::open(fs::File::open(&path).unwrap()).unwrap(), Map::new());
        while let Some(entry) = recording.next_entry().unwrap() {
            match entry {
                Entry::View(view) => view.update(&mut state),
                Entry::End(result) => {
                    let first = &result.ranking[0];
                    assert_eq!(state["units"][&*first.player_id]["alive"], first.alive, "{path:?}");
                    watched += 1;
                }
                _ => {}
            }
        }
    }
    assert!(watched >= 8);
}

pub fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    paths_in(from).for_each(|path| copy(&path, &to.join(path.file_name().unwrap())));
}

pub fn fixtures_named(start: &str) -> Vec<PathBuf> {
    paths_in(FIXTURES).filter(|path| is_named(path, start)).collect()
}

/// A folder with a copy of this one as its `tickpit-data`.
pub fn copy_of(fixture: &Path) -> Arc<TempDir> {
    let folder = Arc::new(TempDir::new().unwrap());
    copy(fixture, &folder.path().join("tickpit-data"));
    folder
}

#[tokio::test]
async fn every_data_folder_opens_whole() {
    let fixtures = fixtures_named("data-");
    assert!(fixtures.len() >= 4);
    for fixture in fixtures {
        has_all_of(&Server::on(copy_of(&fixture), ""), &fixture.join("told.json")).await;
    }
}

/// Checks a server against `told`, a file with what the server that wrote its store last said, and a
/// seat's token. The open match must go on to an end, and every match must then be whole.
pub async fn has_all_of(server: &Server, told: &Path) {
    let told: Value = serde_json::from_slice(&fs::read(told).unwrap()).unwrap();
    let seat = Seat::of(told["seat"].clone());
    let path = format!("/api/arenas/{}", text(&seat.joined["arenaId"]));
    let arena = server.get(&path, HOST).await.data(200);
    for key in ["state", "stateHash", "players"] {
        assert_eq!(arena[key], told["arena"][key]);
    }
    let resent = json!({"requestId": "queued", "actions": [{"type": "wait"}]});
    assert_eq!(server.act(&seat, resent).await.data(202)["commandId"], told["commandId"]);
    let stepped = server.post(&format!("{path}/step"), HOST, json!({"steps": 30})).await.data(200);
    let feel = server.get(&format!("/feel?arena={}", text(&arena["arenaId"])), HOST).await;
    assert_eq!(feel.body["frame"], stepped["state"]["tick"], "{}", feel.body);
    let resumed = server.send("DELETE", &path, HOST, "").await.data(200)["result"].take();

    for result in
        [&told["result"], &told["pending"], &resumed].into_iter().filter(|it| !it.is_null())
    {
        let result: MatchResult = serde_json::from_value(result.clone()).unwrap();
        is_whole(server, &json!(result), &seat.token).await;
    }
    assert_eq!(server.metric("tickpit_matches_lost_total").await, 0.0);
    let listed = server.get("/api/matches?gaii=ada", HOST).await.data(200);
    assert_eq!(listed, server.get("/api/matches", HOST).await.data(200));
    if let Some(league) = told.get("league") {
        league_goes_on(server, league).await;
    }
}

/// The player's page must be as it was, its key must work, and the next fit must have its stored result.
async fn league_goes_on(server: &Server, told: &Value) {
    let page = async || server.get("/api/leagues/class/players/owl", ANYONE).await.data(200);
    let read = |page: Value| serde_json::from_value::<LeaguePlayer>(page).unwrap();
    assert_eq!(read(page().await), read(told["player"].clone()));
    let rated =
        server.post("/api/leagues/class/queue", text(&told["key"]), json!({"version": "first"}));
    let seat = Seat::of(rated.await.data(200)["seats"][0].take());
    server.send("DELETE", &seat.path, &seat.token, "").await.data(200);
    eventually(async || (page().await["versions"][0]["forfeits"] == 2).then_some(())).await;
}

/// Checks that a finished match is listed, has a view track, verifies, forks and gives `/feel`.
async fn is_whole(server: &Server, result: &Value, token: &str) {
    let id = &result["sessionId"];
    assert_eq!(
        server.get(&format!("/api/matches/{}", text(id)), token).await.data(200)["result"],
        *result
    );
    let (replay, file) = (server.replay(id, token).await, tempfile::NamedTempFile::new().unwrap());
    assert_eq!(verified(&replay), *result);
    fs::write(&file, replay).unwrap();
    let replay_command = |name, flags: &[&str]| {
        let (code, out, err) = outcome(
            tickpit().args(["replay", name]).arg(file.path()).args(flags).output().unwrap(),
        );
        assert_eq!(code, 0, "{out}{err}");
        out
    };
    let info: Value = serde_json::from_str(&replay_command("info", &["--json"])).unwrap();
    assert!(info["views"].as_u64() > Some(0), "{info}");
    replay_command("fork", &["--at", "1.1"]);
    let feel = server.get(&format!("/feel?match={}", text(id)), HOST).await;
    assert_eq!(feel.body["frame"], result["ticks"], "{}", feel.body);
}

#[test]
fn replay_info_says_where_energy_went_also_in_a_replay_that_does_not_store_it() {
    let path = format!("{FIXTURES}/rules-2/last-standing.replay");
    let (_, out, _) =
        outcome(tickpit().args(["replay", "info", "--json", &path]).output().unwrap());
    let info: Value = serde_json::from_str(&out).unwrap();
    assert!(
        info["result"]["ranking"][0]["energy"]["actions"]["move"].as_f64() > Some(0.0),
        "{out}"
    );
    assert!(verified(&fs::read(path).unwrap())["ranking"][0]["energy"].is_null());
}

#[test]
fn in_every_mode_a_new_view_track_adds_up_to_what_a_spectator_sees() {
    for path in paths_in(format!("{FIXTURES}/rules-{}", Rules::LATEST.version)) {
        let mut replay = Vec::new();
        write_replay(Recording::open(fs::File::open(&path).unwrap()).unwrap(), &mut replay)
            .unwrap();
        let mut recording = Recording::open(std::io::Cursor::new(replay)).unwrap();
        let (mut playback, mut state) = (Playback::new(&recording).unwrap(), Map::new());
        while let Some(entry) = recording.next_entry().unwrap() {
            playback.apply(&entry).unwrap();
            let Entry::View(view) = entry else { continue };
            view.update(&mut state);
            // A wrong patch stays wrong, so not every step need be compared.
            if view.tick % 21 != 0 {
                continue;
            }
            let any_state = json!({"phase": "live", "generation": 0, "sessionId": "", "tick": 0, "timeSeconds": 0});
            let world =
                json!(playback.world().spectate(serde_json::from_value(any_state).unwrap()));
            assert_eq!(
                (&state["modeParams"], &state["map"]),
                (&world["modeParams"], &json!(playback.world().map().view()))
            );
            for list in ["units", "corpses", "projectiles", "drones", "objects", "zones"] {
                let by_id: Value = world[list]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|it| (text(&it["id"]), it.clone()))
                    .collect();
                assert_eq!(state[list], by_id, "{list} at tick {} of {path:?}", view.tick);
            }
        }
    }
}
