//! Finding arenas: bundled in the binary, in a host's folder, or named on the command line.

use std::{
    ffi::OsStr,
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use include_dir::{Dir, File, include_dir};
use tickpit_arena::{Catalog, Format, Template};
use tickpit_text::unknown;

use crate::failure::{Failure, Outcome};

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/arenas");

/// The server's limit of 2 MiB, with room for UTF-16.
const MAX_FILE_BYTES: u64 = 4 * 1024 * 1024;

/// Each is named after its arena.
fn bundled_files() -> impl Iterator<Item = &'static File<'static>> {
    BUNDLED.files().filter(|file| Format::of(file.path()).is_some())
}

pub fn bundled() -> Outcome<Catalog> {
    let mut catalog = Catalog::default();
    for file in bundled_files() {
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
    bundled_arena(&name.to_string_lossy())
}

pub fn bundled_arena(name: &str) -> Outcome<Template> {
    let files = Vec::from_iter(bundled_files());
    let names = files
        .iter()
        .map(|file| file.path().file_stem().and_then(OsStr::to_str).unwrap_or_default());
    match names.clone().position(|known| known == name) {
        Some(index) => parse(files[index].path(), files[index].contents()),
        None => Err(Failure::input(unknown("file or bundled arena", name, names))),
    }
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
