//! A hash of a program's files, which tells a new hand-in from the old one.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use super::{Holdings, Submission};

const MAX_FILES: usize = 200_000;
const MAX_BYTES: u64 = 16 << 30;

/// So much of a file is searched for the names of others.
const SEARCHED_BYTES: u64 = 1 << 20;

/// Running a program or looking at its folder changes these.
const IGNORED: [&str; 5] = ["__pycache__", ".git", ".DS_Store", "Thumbs.db", "desktop.ini"];

pub(super) fn of(submission: &Submission, holdings: Holdings) -> Result<String, String> {
    let mut roots = with_those_mentioned(submission, holdings);
    // It is not among its own files if it is a link.
    roots.extend(submission.program.clone().filter(|program| program.is_symlink()));
    roots.sort();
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
            let mut contents = Xxh3::new();
            // What we cannot read, the program cannot either.
            _ = File::open(entry.path()).and_then(|mut file| io::copy(&mut file, &mut contents));
            hash.update(&contents.digest128().to_le_bytes());
        }
    }
    Ok(format!("{:032x}", hash.digest128()))
}

/// A shared folder also has the organiser's notes and logs. So a common entry counts only if one that
/// counts has its name in it, as an import does.
fn with_those_mentioned(submission: &Submission, holdings: Holdings) -> Vec<PathBuf> {
    let Holdings { own: mut counted, mut common } = holdings;
    let language = submission.program.as_deref().and_then(Path::extension);
    let mut searched = 0;
    while let Some(path) = counted.get(searched).filter(|_| !common.is_empty()) {
        let mut text = Vec::new();
        _ = File::open(path).and_then(|file| file.take(SEARCHED_BYTES).read_to_end(&mut text));
        let text = String::from_utf8_lossy(&text);
        let is_mentioned = |entry: &mut PathBuf| {
            let is_module = entry.extension() == language || entry.extension() == path.extension();
            let name = if is_module { entry.file_stem() } else { entry.file_name() };
            has_word(&text, &name.unwrap_or_default().to_string_lossy())
        };
        let mentioned = Vec::from_iter(common.extract_if(.., is_mentioned));
        counted.extend(mentioned);
        searched += 1;
    }
    counted
}

fn has_word(text: &str, word: &str) -> bool {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    })
}
