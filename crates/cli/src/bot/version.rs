//! The version of an `--exec` program: a hash of its command, of the files that it names, and of
//! the sources that those import. The program starts anew for each match, so an edit takes effect at
//! once, and its version must follow.

use std::{
    collections::BTreeMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use tickpit_text::printable;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// Of a larger file, only this much and its size count.
const MAX_HASHED_BYTES: u64 = 64 << 20;

/// A file that has changed before this many matches in a row is more likely written by the program than edited.
const SUSPECT_CHANGES: u32 = 3;

#[derive(Default)]
pub struct Versions {
    /// Each file's last hash, and how many times in a row that has changed.
    files: BTreeMap<PathBuf, (u64, u32)>,
}

impl Versions {
    pub fn current(&mut self, command: &str) -> String {
        let mut version = Xxh3::new();
        version.update(command.as_bytes());
        let named = inputs_of(command);
        let imported = named.iter().flat_map(|path| tickpit_sandbox::imported_sources(path));
        for path in named.iter().cloned().chain(imported) {
            let Some(hash) = hash_of(&path) else { continue };
            version.update(&hash.to_le_bytes());
            let (last, changes) = self.files.entry(path.clone()).or_insert((hash, 0));
            *changes = if std::mem::replace(last, hash) == hash { 0 } else { *changes + 1 };
            if *changes == SUSPECT_CHANGES {
                eprintln!(
                    "{} changes with every match, so each is a new version with no rating; if the program writes it, give --version",
                    printable(&path.to_string_lossy())
                );
            }
        }
        format!("{:08x}", version.digest() as u32)
    }

    pub fn has_found_files(&self) -> bool {
        !self.files.is_empty()
    }
}

/// The command's words as paths, without those that its output goes to.
fn inputs_of(command: &str) -> Vec<PathBuf> {
    let words = shlex::split(command).unwrap_or_default();
    let (mut folder, mut inputs, mut previous) = (PathBuf::new(), Vec::new(), "");
    for word in words.iter().map(|word| word.trim_end_matches(';')) {
        let path = match (word.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => folder.join(word),
        };
        let is_output = previous.ends_with('>')
            || previous == "tee"
            || path.extension().is_some_and(|it| it == "log");
        if previous == "cd" {
            folder = path;
        } else if !is_output {
            inputs.push(path);
        }
        if !(previous == "tee" && word.starts_with('-')) {
            previous = word;
        }
    }
    inputs
}

fn hash_of(path: &Path) -> Option<u64> {
    let size = path.metadata().ok().filter(|it| it.is_file())?.len();
    let mut contents = Vec::from(size.to_le_bytes());
    File::open(path).ok()?.take(MAX_HASHED_BYTES).read_to_end(&mut contents).ok()?;
    Some(xxh3_64(&contents))
}
