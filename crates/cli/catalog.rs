//! Finding arenas: bundled in the binary, in a host's folder, or named on the command line.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};
use tickpit_arena::{Catalog, Format, Template};
use tickpit_text::unknown;

use crate::failure::{Failure, Outcome};

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/arenas");

/// The server's limit of 2 MiB, with room for UTF-16.
const MAX_FILE_BYTES: u64 = 4 * 1024 * 1024;

pub fn bundled() -> Outcome<Catalog> {
    let mut catalog = Catalog::default();
    for file in BUNDLED.files().filter(|file| Format::of(file.path()).is_some()) {
        catalog.add(parse(file.path(), file.contents())?);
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

/// A file if there is one at that path, else the bundled arena of that name.
pub fn find(name: &Path) -> Outcome<Template> {
    if (name.exists() && !name.is_dir())
        || Format::of(name).is_some()
        || name.components().count() > 1
    {
        return read_file(name);
    }
    let (catalog, name) = (bundled()?, name.to_string_lossy());
    catalog.get(&name).cloned().map_err(|_| {
        let names: Vec<_> = catalog.arenas().map(|arena| arena.name.as_str()).collect();
        Failure::input(unknown("file or bundled arena", &name, names.into_iter()))
    })
}

pub fn read_file(path: &Path) -> Outcome<Template> {
    parse(path, &read_bounded(path, "the arena file")?)
}

/// The contents of a file that a person wrote.
pub fn read_bounded(path: &Path, what: &str) -> Outcome<Vec<u8>> {
    let mut contents = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut contents))
        .map_err(|cause| {
            Failure::input(format!("{}: cannot be read ({cause}); check the path", path.display()))
        })?;
    if contents.len() as u64 > MAX_FILE_BYTES {
        return Err(Failure::input(format!("{}: is over 4 MiB; is it {what}?", path.display())));
    }
    Ok(contents)
}

fn parse(path: &Path, contents: &[u8]) -> Outcome<Template> {
    Template::read(path, contents)
        .map_err(|problems| Failure::input(problems.in_file(&path.display().to_string())))
}
