//! Which of a folder's entries a program uses, as far as its files say.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

/// So many of a program's files are searched, and so much of each.
const SEARCHED_FILES: usize = 500;
const SEARCHED_BYTES: u64 = 16 << 20;

/// An import names these without their extension.
const MODULES: [&str; 11] =
    ["py", "js", "mjs", "cjs", "ts", "json", "class", "java", "rb", "lua", "so"];

/// Files of these kinds are edited by people, and not written by the program.
const SOURCES: [&str; 9] = ["py", "js", "mjs", "cjs", "ts", "java", "rb", "lua", "sh"];

/// The source files beside a script, or in packages there, that it may import, however indirectly.
pub fn imported_sources(script: &Path) -> Vec<PathBuf> {
    let is_source = |path: &Path| {
        path.extension().is_some_and(|kind| SOURCES.iter().any(|it| kind == *it)) && path.is_file()
    };
    let Some(script) = std::path::absolute(script).ok().filter(|it| is_source(it)) else {
        return Vec::new();
    };
    let is_package = |path: &Path| super::entries(path).any(|it| is_source(&it));
    let beside = script.parent().into_iter().flat_map(super::entries);
    let beside = beside.filter(|it| *it != script && (is_source(it) || is_package(it)));
    let mut found = used(std::slice::from_ref(&script), beside.collect());
    found.sort();
    let within = found.iter().flat_map(|it| WalkDir::new(it).sort_by_file_name()).flatten();
    within.map(|it| it.into_path()).filter(|it| is_source(it)).take(SEARCHED_FILES).collect()
}

/// The `common` entries whose names are in the `own` files, or in those of one that is.
pub(super) fn used(own: &[PathBuf], mut common: Vec<PathBuf>) -> Vec<PathBuf> {
    let (mut waiting, mut used, mut room) = (own.to_vec(), Vec::new(), SEARCHED_FILES);
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    while let Some(root) = waiting.pop() {
        let files = WalkDir::new(root)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|it| it.file_type().is_file());
        for file in files.take(room) {
            room -= 1;
            let mut text = Vec::new();
            if !common.is_empty() {
                _ = File::open(file.path())
                    .and_then(|it| it.take(SEARCHED_BYTES).read_to_end(&mut text));
            }
            let text = String::from_utf8_lossy(&text);
            let is_mentioned = |entry: &mut PathBuf| {
                let is_module =
                    entry.extension().is_some_and(|kind| MODULES.iter().any(|it| kind == *it));
                let name = if is_module { entry.file_stem() } else { entry.file_name() };
                entry.ends_with("__init__.py")
                    || has_word(&text, &name.unwrap_or_default().to_string_lossy(), is_letter)
            };
            let mentioned = Vec::from_iter(common.extract_if(.., is_mentioned));
            waiting.extend(mentioned.iter().cloned());
            used.extend(mentioned);
        }
    }
    used
}

/// Whether `word` is in `text` with no letter on either side.
pub(super) fn has_word(text: &str, word: &str, is_letter: fn(char) -> bool) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    })
}
