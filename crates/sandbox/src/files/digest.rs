//! A hash of a program's files, which tells a new hand-in from the old one.

use std::{fs::File, io, path::PathBuf};

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

const MAX_FILES: usize = 200_000;
const MAX_BYTES: u64 = 16 << 30;

/// Running a program or looking at its folder changes these.
const IGNORED: [&str; 5] = ["__pycache__", ".git", ".DS_Store", "Thumbs.db", "desktop.ini"];

pub(super) fn of(mut roots: Vec<PathBuf>) -> Result<String, String> {
    roots.sort();
    roots.dedup();
    let (mut hash, mut files, mut bytes) = (Xxh3::new(), 0, 0);
    for root in roots {
        let walk = WalkDir::new(&root).sort_by_file_name().into_iter();
        let walk =
            walk.filter_entry(|entry| !IGNORED.iter().any(|name| entry.file_name() == *name));
        for entry in walk.flatten().filter(|it| it.file_type().is_file() || it.depth() == 0) {
            let Ok(length) = entry.path().metadata().map(|it| it.len()) else { continue };
            (files, bytes) = (files + 1, bytes + length);
            if files > MAX_FILES || bytes > MAX_BYTES {
                return Err(format!(
                    "{} has over {MAX_FILES} files or 16 GiB; give the program a folder of its own",
                    root.display()
                ));
            }
            // The name is relative, so that the whole contest can be moved.
            let name = entry.path().strip_prefix(&root).unwrap_or(entry.path());
            hash.update(name.as_os_str().as_encoded_bytes());
            // A zip loses the mode, and putting that right is a change.
            hash.update(if which::which(entry.path()).is_ok() { b"/x" } else { b"" });
            let mut contents = Xxh3::new();
            // What we cannot read, the program cannot either.
            _ = File::open(entry.path()).and_then(|mut file| io::copy(&mut file, &mut contents));
            hash.update(&contents.digest128().to_le_bytes());
        }
    }
    Ok(format!("{:032x}", hash.digest128()))
}
