//! A tournament's folder. A match's line in `results.jsonl` is written last, so a match with a
//! line is complete, and a match without one is played again.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use serde_json::json;
use tickpit_arena::{Arena, Layout};
use tickpit_journal::Recording;
use tickpit_session::Session;

use super::{
    Entrant, Options, Record, Standing,
    manifest::{MANIFEST, Manifest},
    standings,
};
use crate::{Error, Player, Result, files::save_replay, head_to_head::PlayedMatch};

const PAGE: &str = "index.html";
const STANDINGS: &str = "standings.csv";
const RESULTS: &str = "results.jsonl";

pub struct Folder {
    pub manifest: Manifest,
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
    File::options().create(true).append(true).open(path)
}

/// It is not opened to append, since Windows could then not cut it short.
fn open_results(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    File::options().create(true).read(true).write(true).truncate(false).open(folder.join(RESULTS))
}

/// Replaces a file atomically.
pub fn replace(path: &Path, contents: &[u8]) -> Result {
    let draft = path.with_extension("part");
    fs::write(&draft, contents).and_then(|()| fs::rename(&draft, path)).map_err(unwritable(path))
}

impl Folder {
    /// Also returns the matches that earlier runs have played.
    pub fn open(
        arena: &Arena,
        options: &Options<'_>,
        entrants: &[Entrant],
    ) -> Result<(Self, Vec<Record>)> {
        let path = options.folder;
        let refuse = |why: &str| Error::input(format!("{} {why}", path.display()));
        let is_ours = path.join(MANIFEST).exists();
        if let Some(name) =
            [PAGE, STANDINGS].iter().find(|name| !is_ours && path.join(name).exists())
        {
            return Err(refuse(&format!(
                "has a {name} that is no tournament's; give --out another folder"
            )));
        }
        let mut results = open_results(path).map_err(|cause| {
            refuse(&format!("cannot be written to ({cause}); give --out another folder"))
        })?;
        if let Err(TryLockError::WouldBlock) = results.try_lock() {
            return Err(refuse(
                "is in use by another run; wait for that, or give --out another folder",
            ));
        }
        let manifest = Manifest::write_or_check(arena, options)?;
        let records = read_records(&mut results)
            .map_err(|why| refuse(&format!("has a damaged {RESULTS}: {why}")))?;
        for entrant in entrants.iter().filter(|it| matches!(it.player, Player::Program(_))) {
            let log = path.join(stderr_path(entrant));
            append_to(&log).map_err(unwritable(&log))?;
        }
        let has_replay = |record: &Record| path.join(&record.replay).is_file();
        let folder = Self { manifest, path: path.into(), results: Mutex::new(results) };
        Ok((folder, records.into_iter().filter(has_replay).collect()))
    }

    /// The layout of one of its replays, unless that cannot be read.
    pub fn layout_in(&self, replay: &str) -> Option<Arc<Layout>> {
        let header = Recording::open(File::open(self.path.join(replay)).ok()?).ok()?.header;
        header.layout(&header.arena().ok()?).ok()
    }

    /// One of its matches as it stood at a tick, unless that cannot be simulated.
    pub fn played_again(&self, replay: &str, tick: u64) -> Option<Session> {
        let recording = Recording::open(File::open(self.path.join(replay)).ok()?).ok()?;
        Session::fork(recording, tick, Arc::default(), false).ok()
    }

    pub fn save_match(&self, record: &Record, pair: [&Entrant; 2], played: &PlayedMatch) -> Result {
        let replay = self.path.join(&record.replay);
        replay.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable(&replay))?;
        save_replay(&played.journal, &replay)?;

        let mut results = self.results.lock();
        for (entrant, text) in pair
            .iter()
            .zip(played.sides.iter().map(|it| &it.stderr))
            .filter(|(_, text)| !text.is_empty())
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
            .map_err(unwritable(&self.path.join(RESULTS)))
    }

    /// Writes the standings and the page, and returns the page's path.
    pub fn publish(&self, standings: &[Standing<'_>], page: &str) -> Result<PathBuf> {
        let (csv_path, page_path) = (self.path.join(STANDINGS), self.path.join(PAGE));
        replace(&csv_path, &standings::csv(standings).map_err(unwritable(&csv_path))?)?;
        replace(&page_path, page.as_bytes())?;
        Ok(page_path)
    }
}

/// Cuts off a last line that was never finished, and leaves the file ready for the next.
fn read_records(file: &mut File) -> Result<Vec<Record>, String> {
    let mut text = Vec::new();
    file.read_to_end(&mut text).map_err(|cause| cause.to_string())?;
    text.truncate(text.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    let cut = file.set_len(text.len() as u64).and_then(|()| file.seek(SeekFrom::End(0)));
    cut.map_err(|cause| cause.to_string())?;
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
