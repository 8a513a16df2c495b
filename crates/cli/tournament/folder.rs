//! A tournament's folder. A match's line in `results.jsonl` is written last, so whatever has one is
//! whole, and whatever has none is played again.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tickpit_arena::Arena;
use tickpit_journal::RULES_VERSION;

use super::{
    Competitor,
    bout::{Bout, Played, Record},
};
use crate::{
    failure::{Failure, Outcome},
    run::{Entrant, headless, save_replay},
};

pub const PAGE: &str = "index.html";
const STANDINGS: &str = "standings.csv";
const RESULTS: &str = "results.jsonl";
const TERMS: &str = "tournament.json";
const FORMAT_VERSION: u32 = 1;

/// What all of a folder's matches were played under. These names are a stored format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Terms {
    format_version: u32,
    rules_version: u32,
    seed: u64,
    arena: Value,
}

pub struct Folder {
    pub seed: u64,
    path: PathBuf,
    /// Locked against another run. Its mutex also keeps the logs' matches apart.
    results: Mutex<File>,
}

pub fn stderr_path(competitor: &Competitor) -> String {
    format!("stderr/{}.log", competitor.slug)
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |cause| {
        Failure::work(format!(
            "cannot write {} ({cause}); mend that, and run again to go on",
            path.display()
        ))
    }
}

fn append_to(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().create(true).read(true).append(true).open(path)
}

/// The file is whole, or as it was.
fn replace(path: &Path, contents: &[u8]) -> Outcome {
    let draft = path.with_extension("part");
    fs::write(&draft, contents).and_then(|()| fs::rename(&draft, path)).map_err(unwritable(path))
}

impl Folder {
    /// With the matches that earlier runs have played.
    pub fn open(
        path: &Path,
        arena: &Arena,
        seed: Option<u64>,
        field: &[Competitor],
    ) -> Outcome<(Self, Vec<Record>)> {
        let refuse = |why: &str| Failure::input(format!("{} {why}", path.display()));
        let is_ours = path.join(TERMS).exists();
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
        let seed = agree_terms(&path.join(TERMS), arena, seed, refuse)?;
        let records = read_records(&mut results)
            .map_err(|why| refuse(&format!("has a damaged {RESULTS}: {why}")))?;
        for competitor in field.iter().filter(|it| matches!(it.entrant, Entrant::Program(_))) {
            let log = path.join(stderr_path(competitor));
            append_to(&log).map_err(unwritable(&log))?;
        }
        let has_replay = |record: &Record| path.join(&record.replay).is_file();
        let folder = Self { seed, path: path.into(), results: Mutex::new(results) };
        Ok((folder, records.into_iter().filter(has_replay).collect()))
    }

    pub fn keep(&self, bout: Bout, field: &[Competitor], played: &Played) -> Outcome<Record> {
        let pair = bout.sides.map(|side| &field[side]);
        let record = Record {
            round: bout.round,
            seed: bout.seed,
            sides: played.sides.clone(),
            ticks: played.result.ticks,
            state_hash: played.result.state_hash.clone(),
            replay: format!(
                "replays/round-{}/{}+{}.replay",
                bout.round, pair[0].slug, pair[1].slug
            ),
        };
        let replay = self.path.join(&record.replay);
        replay.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable(&replay))?;
        save_replay(&played.journal, &replay)?;

        let mut results = self.results.lock().unwrap_or_else(PoisonError::into_inner);
        for (competitor, text) in
            pair.iter().zip(&played.stderr).filter(|(_, text)| !text.is_empty())
        {
            let (log, heading) =
                (self.path.join(stderr_path(competitor)), format!("==== {}\n", record.replay));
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

    pub fn publish(&self, standings: &[u8], page: &str) -> Outcome {
        replace(&self.path.join(STANDINGS), standings)?;
        replace(&self.path.join(PAGE), page.as_bytes())
    }
}

/// Writes the terms, or holds this run to those that are there. Gives the first seed.
fn agree_terms(
    file: &Path,
    arena: &Arena,
    seed: Option<u64>,
    refuse: impl Fn(&str) -> Failure,
) -> Outcome<u64> {
    let resolved = headless(arena).to_resolved();
    if !file.exists() {
        let seed = seed.or(arena.seed).unwrap_or_else(tickpit_server::new_seed);
        let terms = Terms {
            format_version: FORMAT_VERSION,
            rules_version: RULES_VERSION,
            seed,
            arena: resolved,
        };
        return replace(file, format!("{:#}\n", json!(terms)).as_bytes()).map(|()| seed);
    }
    let terms = fs::read(file).ok().and_then(|text| serde_json::from_slice::<Terms>(&text).ok());
    // Read again, so that a key which a later release has added gets its default.
    let is_same_arena = |terms: &Terms| {
        Arena::from_resolved(&terms.arena).is_ok_and(|it| it.to_resolved() == resolved)
    };
    let difference = match terms {
        None => format!("whose {TERMS} cannot be read"),
        Some(terms) if terms.format_version > FORMAT_VERSION => "of a later release".into(),
        Some(terms) if terms.rules_version != RULES_VERSION => "under other rules".into(),
        Some(terms) if !is_same_arena(&terms) => "in another arena".into(),
        Some(terms) if seed.is_some_and(|seed| seed != terms.seed) => {
            format!("from seed {}", terms.seed)
        }
        Some(terms) => return Ok(terms.seed),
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
