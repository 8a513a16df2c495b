//! A tournament's folder. A match's line in `results.jsonl` is written last, so a match with a
//! line is complete, and a match without one is played again.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tickpit_arena::{Arena, Layout};
use tickpit_journal::Recording;
use tickpit_session::{Rules, headless};

use super::{Entrant, Pairing, Record, Standing, setup::PlayedMatch, standings};
use crate::{Error, Player, Result, files::save_replay};

const PAGE: &str = "index.html";
const STANDINGS: &str = "standings.csv";
const RESULTS: &str = "results.jsonl";
const MANIFEST: &str = "tournament.json";
const FORMAT_VERSION: u32 = 1;

/// The settings that all of a folder's matches share. These names are a stored format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    format_version: u32,
    rules_version: u32,
    seed: u64,
    arena: Value,
}

pub struct Folder {
    pub seed: u64,
    /// The rules that its first match was played under.
    pub rules: Rules,
    path: PathBuf,
    /// Locked against another run. The mutex also keeps two matches' logs from mixing.
    results: Mutex<File>,
}

pub fn stderr_path(entrant: &Entrant) -> String {
    format!("stderr/{}.log", entrant.slug)
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| {
        Error::work(format!(
            "cannot write {} ({cause}); fix that, and run again to go on",
            path.display()
        ))
    }
}

fn append_to(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().create(true).read(true).append(true).open(path)
}

/// Replaces a file atomically.
fn replace(path: &Path, contents: &[u8]) -> Result {
    let draft = path.with_extension("part");
    fs::write(&draft, contents).and_then(|()| fs::rename(&draft, path)).map_err(unwritable(path))
}

impl Folder {
    /// Also returns the matches that earlier runs have played.
    pub fn open(
        path: &Path,
        arena: &Arena,
        seed: Option<u64>,
        entrants: &[Entrant],
    ) -> Result<(Self, Vec<Record>)> {
        let refuse = |why: &str| Error::input(format!("{} {why}", path.display()));
        let is_ours = path.join(MANIFEST).exists();
        if let Some(name) =
            [PAGE, STANDINGS].iter().find(|name| !is_ours && path.join(name).exists())
        {
            return Err(refuse(&format!(
                "has a {name} that is no tournament's; give --out another folder"
            )));
        }
        let mut results = append_to(&path.join(RESULTS)).map_err(|cause| {
            refuse(&format!("cannot be written to ({cause}); give --out another folder"))
        })?;
        if let Err(TryLockError::WouldBlock) = results.try_lock() {
            return Err(refuse(
                "is in use by another run; wait for that, or give --out another folder",
            ));
        }
        let (seed, rules) = write_or_check_manifest(&path.join(MANIFEST), arena, seed, refuse)?;
        let records = read_records(&mut results)
            .map_err(|why| refuse(&format!("has a damaged {RESULTS}: {why}")))?;
        for entrant in entrants.iter().filter(|it| matches!(it.player, Player::Program(_))) {
            let log = path.join(stderr_path(entrant));
            append_to(&log).map_err(unwritable(&log))?;
        }
        let has_replay = |record: &Record| path.join(&record.replay).is_file();
        let folder = Self { seed, rules, path: path.into(), results: Mutex::new(results) };
        Ok((folder, records.into_iter().filter(has_replay).collect()))
    }

    /// The layout of one of its replays, unless that cannot be read.
    pub fn layout_in(&self, replay: &str) -> Option<Arc<Layout>> {
        let header = Recording::open(File::open(self.path.join(replay)).ok()?).ok()?.header;
        header.layout(&header.arena().ok()?).ok()
    }

    pub fn save_match(
        &self,
        pairing: Pairing,
        entrants: &[Entrant],
        played: &PlayedMatch,
    ) -> Result<Record> {
        let pair = pairing.sides.map(|side| &entrants[side]);
        let record = Record {
            round: pairing.round,
            seed: pairing.seed,
            sides: played.sides.clone(),
            ticks: played.result.ticks,
            state_hash: played.result.state_hash.clone(),
            replay: format!(
                "replays/round-{}/{}+{}.replay",
                pairing.round, pair[0].slug, pair[1].slug
            ),
        };
        let replay = self.path.join(&record.replay);
        replay.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable(&replay))?;
        save_replay(&played.journal, &replay)?;

        let mut results = self.results.lock().unwrap_or_else(PoisonError::into_inner);
        for (entrant, text) in pair.iter().zip(&played.stderr).filter(|(_, text)| !text.is_empty())
        {
            let (log, heading) =
                (self.path.join(stderr_path(entrant)), format!("==== {}\n", record.replay));
            let entry = [heading.as_bytes(), text.trim_ascii_end(), b"\n"].concat();
            append_to(&log)
                .and_then(|mut file| file.write_all(&entry))
                .map_err(unwritable(&log))?;
        }
        results
            .write_all(format!("{}\n", json!(record)).as_bytes())
            .map_err(unwritable(&self.path.join(RESULTS)))?;
        Ok(record)
    }

    /// Writes the standings and the page, and returns the page's path.
    pub fn publish(&self, standings: &[Standing<'_>], page: &str) -> Result<PathBuf> {
        let (csv_path, page_path) = (self.path.join(STANDINGS), self.path.join(PAGE));
        replace(&csv_path, &standings::csv(standings).map_err(unwritable(&csv_path))?)?;
        replace(&page_path, page.as_bytes())?;
        Ok(page_path)
    }
}

/// The arena of the tournament in a folder, if there is one that this release can read.
pub fn stored_arena(folder: &Path) -> Option<Arena> {
    Arena::from_resolved(&read_manifest(&folder.join(MANIFEST))?.arena).ok()
}

fn read_manifest(file: &Path) -> Option<Manifest> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

/// Writes the manifest, or checks this run against the one that is there. Returns the first seed and the rules.
fn write_or_check_manifest(
    file: &Path,
    arena: &Arena,
    seed: Option<u64>,
    refuse: impl Fn(&str) -> Error,
) -> Result<(u64, Rules)> {
    let resolved = headless::arena(arena).to_resolved();
    if !file.exists() {
        let seed = seed.or(arena.seed).unwrap_or_else(tickpit_random::new_seed);
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            rules_version: Rules::LATEST.version,
            seed,
            arena: resolved,
        };
        return replace(file, format!("{:#}\n", json!(manifest)).as_bytes())
            .map(|()| (seed, Rules::LATEST));
    }
    // Read again, so that a key which a later release has added gets its default.
    let is_same_arena = |manifest: &Manifest| {
        Arena::unknown_key(&manifest.arena).is_none()
            && Arena::from_resolved(&manifest.arena).is_ok_and(|it| it.to_resolved() == resolved)
    };
    let difference = match read_manifest(file) {
        None => format!("whose {MANIFEST} cannot be read"),
        Some(manifest) if manifest.format_version > FORMAT_VERSION => "of a later release".into(),
        Some(manifest) if Rules::of_version(manifest.rules_version).is_none() => {
            "under other rules".into()
        }
        Some(manifest) if !is_same_arena(&manifest) => "in another arena".into(),
        Some(manifest) if seed.is_some_and(|seed| seed != manifest.seed) => {
            format!("from seed {}", manifest.seed)
        }
        Some(manifest) => return Ok((manifest.seed, Rules::nearest_to(manifest.rules_version))),
    };
    Err(refuse(&format!("holds a tournament {difference}; give --out another folder")))
}

/// Cuts off a last line that was never finished.
fn read_records(file: &mut File) -> Result<Vec<Record>, String> {
    let mut text = Vec::new();
    file.read_to_end(&mut text).map_err(|cause| cause.to_string())?;
    text.truncate(text.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    file.set_len(text.len() as u64).map_err(|cause| cause.to_string())?;
    let lines = text
        .split(|&byte| byte == b'\n')
        .zip(1..)
        .filter(|(line, _)| !line.trim_ascii().is_empty());
    let read = |(line, number): (&[u8], usize)| {
        serde_json::from_slice(line)
            .map_err(|_| format!("remove line {number}, and that match is played again"))
    };
    lines.map(read).collect()
}
