//! Finding arenas: bundled, in a host's folder, or named on the command line.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tickpit_arena::{Catalog, Template};
use tickpit_catalog::ArenaText;

use crate::failure::{Failure, Outcome};

pub fn bundled() -> Outcome<Catalog> {
    let mut catalog = Catalog::default();
    for text in ArenaText::all_bundled() {
        catalog.add(checked(Ok(text))?);
    }
    Ok(catalog)
}

/// What a folder holds, sorted, without the hidden files that editors and macOS leave.
pub fn visible_entries(folder: &Path, wanted_by: &str) -> Outcome<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>).map_err(|cause| {
            Failure::input(format!(
                "cannot list {} ({cause}); give {wanted_by} a folder",
                folder.display()
            ))
        })?;
    let is_visible =
        |entry: &&fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut paths: Vec<_> = entries.iter().filter(is_visible).map(fs::DirEntry::path).collect();
    paths.sort();
    Ok(paths)
}

pub fn find(name: &Path) -> Outcome<Template> {
    checked(ArenaText::find(name))
}

pub fn bundled_arena(name: &str) -> Outcome<Template> {
    checked(ArenaText::bundled(name))
}

pub fn read_file(path: &Path) -> Outcome<Template> {
    checked(ArenaText::read(path))
}

pub fn read_bounded(path: &Path, what: &str) -> Outcome<Vec<u8>> {
    tickpit_catalog::read_bounded(path, what).map_err(Failure::input)
}

fn checked(text: io::Result<ArenaText>) -> Outcome<Template> {
    text.map_err(Failure::input)?.check().map_err(Failure::Input)
}
