//! The bundled arenas, and finding an arena's file by its path or its name.

use std::{
    ffi::OsStr,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};
use tickpit_arena::{Format, Template};
use tickpit_text::unknown;

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../arenas");

/// The server's limit of 2 MiB, with room for UTF-16.
const MAX_FILE_BYTES: u64 = 4 * 1024 * 1024;

/// An arena's text, not yet checked.
pub struct ArenaText {
    /// It gives the format and the default name.
    pub path: PathBuf,
    pub contents: Vec<u8>,
}

impl ArenaText {
    /// A file if there is one at that path, else the bundled arena of that name.
    pub fn find(name: &Path) -> io::Result<Self> {
        let is_file = name.exists() && !name.is_dir();
        if is_file || Format::of(name).is_some() || name.components().count() > 1 {
            return Self::read(name);
        }
        Self::bundled(&name.to_string_lossy())
    }

    pub fn read(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.into(), contents: read_bounded(path, "the arena file")? })
    }

    /// The error of an unknown name has the kind `InvalidInput`.
    pub fn bundled(name: &str) -> io::Result<Self> {
        let mut all = Self::all_bundled();
        let names = all.iter().map(|it| it.path.file_stem().and_then(OsStr::to_str).unwrap_or(""));
        match names.clone().position(|known| known == name) {
            Some(index) => Ok(all.swap_remove(index)),
            None => Err(invalid(unknown("file or bundled arena", name, names))),
        }
    }

    /// Each file is named after its arena.
    pub fn all_bundled() -> Vec<Self> {
        let files = BUNDLED.files().filter(|file| Format::of(file.path()).is_some());
        files
            .map(|file| Self { path: file.path().into(), contents: file.contents().into() })
            .collect()
    }

    /// The error has a line for each mistake, with its place in the file.
    pub fn check(&self) -> Result<Template, String> {
        Template::read(&self.path, &self.contents)
            .map_err(|problems| problems.in_file(&self.path.display().to_string()))
    }
}

/// The contents of a file that a person wrote. An error names the file and says what to do.
pub fn read_bounded(path: &Path, what: &str) -> io::Result<Vec<u8>> {
    let (mut contents, name) = (Vec::new(), path.display());
    let read = |file: fs::File| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut contents);
    fs::File::open(path).and_then(read).map_err(|cause| {
        io::Error::new(cause.kind(), format!("{name}: cannot be read ({cause}); check the path"))
    })?;
    if contents.len() as u64 > MAX_FILE_BYTES {
        return Err(invalid(format!("{name}: is over 4 MiB; is it {what}?")));
    }
    Ok(contents)
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
