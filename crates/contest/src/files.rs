//! Reading and writing replay files.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use tickpit_journal::{JournalError, Recording, write_replay};

use crate::{Error, Result};

/// Where a run's replays go.
pub struct ReplayFiles {
    path: PathBuf,
    matches: u32,
}

impl ReplayFiles {
    /// Tries the first file at once, so that a wrong path does not cost a long run.
    pub fn new(path: &Path, matches: u32) -> Result<Self> {
        let files = Self { path: path.into(), matches };
        let first = files.path_of(0);
        check_writable(&first).map(|()| files).map_err(|cause| {
            Error::input(format!(
                "cannot write {} ({cause}); give --replay another path",
                first.display()
            ))
        })
    }

    fn path_of(&self, index: u32) -> PathBuf {
        if self.matches == 1 {
            return self.path.clone();
        }
        with_suffix(&self.path, &format!("{:01$}", index + 1, self.matches.to_string().len()))
    }

    pub fn write(&self, index: u32, journal: &[u8]) -> Result<PathBuf> {
        let path = self.path_of(index);
        save_replay(journal, &path).map(|()| path)
    }
}

/// Puts a word at the end of a file's name, before its extension.
pub fn with_suffix(path: &Path, word: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push("-");
    name.push(word.replace(|it: char| !it.is_alphanumeric(), "-"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

pub fn save_replay(journal: &[u8], path: &Path) -> Result {
    let writing = || {
        let mut replay = Vec::new();
        write_replay(Recording::open_journal(journal)?, &mut replay)?;
        Ok::<_, JournalError>(fs::write(path, replay)?)
    };
    writing().map_err(|error| Error::work(format!("{} {error}", path.display())))
}

/// Opens a replay or a journal and uses it. A file that differs from its simulation is an
/// [`Error::Work`], and any other unusable file is an [`Error::Input`].
pub fn read_recording<T>(
    path: &Path,
    with: impl FnOnce(Recording<'_>) -> Result<T, JournalError>,
) -> Result<T> {
    let file = File::open(path).map_err(JournalError::from);
    file.and_then(Recording::open).and_then(with).map_err(|error| {
        let path = path.display();
        match error {
            JournalError::Differs { .. } => Error::work(format!("{path} {error}")),
            JournalError::Io(cause) => {
                Error::input(format!("{path}: cannot be read ({cause}); check the path"))
            }
            _ => Error::input(format!("{path} {error}")),
        }
    })
}

/// Creates a file's folder and checks that the file can be written, without changing the file.
pub fn check_writable(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let existed = path.exists();
    File::options().create(true).append(true).open(path)?;
    if existed { Ok(()) } else { fs::remove_file(path) }
}
