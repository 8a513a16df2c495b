//! Files that earlier builds wrote. None of these fixtures is ever made again: a new format version
//! or rules version gets a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::{Map, Value, json};
use tempfile::TempDir;
use tickpit_journal::{Entry, RULES_VERSION, Recording};
use tickpit_protocol::{MatchResult, ModeName};

use crate::server::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

fn paths_in(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn is_named(path: &Path, start: &str) -> bool {
    path.file_name().unwrap().to_str().unwrap().starts_with(start)
}

/// If this fails, the simulation's results have changed. Undo that, or raise `RULES_VERSION` and run
/// `record-golden.sh` and `record-data.sh` in `tests/fixtures`.
#[test]
fn the_golden_replay_of_each_mode_verifies() {
    for name in ModeName::ALL.iter().map(|mode| mode.name()).chain(["scenario"]) {
        let replay = fs::read(format!("{FIXTURES}/rules-{RULES_VERSION}/{name}.replay")).unwrap();
        let result = verified(&replay);
        assert!(result["mode"] == name || result[name].is_object(), "{name}");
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

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir(to).unwrap();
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
async fn every_data_folder_opens_whole_and_its_match_goes_on_if_the_rules_are_the_same() {
    let mut resumed = 0;
    for fixture in fixtures_named("data-") {
        resumed += u32::from(has_all_of(&Server::on(copy_of(&fixture), ""), &fixture).await);
    }
    assert!(resumed > 0, "run tests/fixtures/record-data.sh");
}

/// Holds a server to a data folder's `told.json`, which has what the server that wrote it last said,
/// and a seat's token. Returns true if the match goes on.
pub async fn has_all_of(server: &Server, fixture: &Path) -> bool {
    let told: Value =
        serde_json::from_slice(&fs::read(fixture.join("told.json")).unwrap()).unwrap();
    let finished: MatchResult = serde_json::from_value(told["result"].clone()).unwrap();
    let (seat, finished) = (Seat::of(told["seat"].clone()), &json!(finished));
    let path = format!("/api/matches/{}", text(&finished["sessionId"]));
    assert_eq!(server.get(&path, &seat.token).await.data(200)["result"], *finished);
    let replay = server.replay(&finished["sessionId"], &seat.token).await;
    assert_eq!(replay, fs::read(paths_in(fixture.join("replays")).next().unwrap()).unwrap());

    let path = format!("/api/arenas/{}", text(&seat.joined["arenaId"]));
    let arena = server.get(&path, HOST).await.data(200);
    if !fixture.to_str().unwrap().ends_with(&format!("rules-{RULES_VERSION}")) {
        assert!(text(&arena["result"]["abortCause"]).contains("rules version"), "{arena}");
        assert_eq!(server.frame(&seat, "").await["state"]["phase"], "ended");
        return false;
    }
    for key in ["state", "stateHash", "players"] {
        assert_eq!(arena[key], told["arena"][key]);
    }
    let resent = json!({"requestId": "queued", "actions": [{"type": "wait"}]});
    assert_eq!(server.act(&seat, resent).await.data(202)["commandId"], told["commandId"]);
    assert_eq!(verified(&replay), *finished);
    true
}
