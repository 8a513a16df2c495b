//! Where a run's replays go.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tickpit_journal::{JournalError, Recording, write_replay};

use crate::{
    failure::{Failure, Outcome},
    outputs::check_writable,
};

pub struct ReplayFiles {
    path: PathBuf,
    matches: u32,
}

impl ReplayFiles {
    /// Tries the first file at once, so that a wrong path does not cost a long run.
    pub fn new(path: &Path, matches: u32) -> Outcome<Self> {
        let files = Self { path: path.into(), matches };
        let first = files.path_of(0);
        check_writable(&first).map(|()| files).map_err(|cause| {
            Failure::input(format!(
                "cannot write {} ({cause}); give --replay another path",
                first.display()
            ))
        })
    }

    fn path_of(&self, index: u32) -> PathBuf {
        if self.matches == 1 {
            return self.path.clone();
        }
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{:01$}", index + 1, self.matches.to_string().len()));
        if let Some(extension) = self.path.extension() {
            name.push(".");
            name.push(extension);
        }
        self.path.with_file_name(name)
    }

    pub fn write(&self, index: u32, journal: &[u8]) -> Outcome {
        save_replay(journal, &self.path_of(index))
    }
}

pub fn save_replay(journal: &[u8], path: &Path) -> Outcome {
    let writing = || {
        let mut replay = Vec::new();
        write_replay(Recording::open_journal(journal)?, &mut replay)?;
        Ok::<_, JournalError>(fs::write(path, replay)?)
    };
    writing().map_err(|error| Failure::work(format!("{} {error}", path.display())))
}
