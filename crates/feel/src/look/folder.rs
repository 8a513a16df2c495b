//! A look on the disk. Each error is a text for the user, with one line for each mistake.

use std::{
    fs::{self, File},
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use tickpit_arena::{Problem, Problems, check_look_name};
use walkdir::{DirEntry, WalkDir};

use super::{Files, LOOK_FILES, Look};
use crate::script::{MAX_SCRIPT_BYTES, is_script};

/// Beside scripts, only these are read from a look's folder, since a server gives them to anyone.
const ASSET_KINDS: [&str; 11] =
    ["glb", "gltf", "bin", "png", "jpg", "jpeg", "webp", "wav", "ogg", "mp3", "m4a"];

const MAX_LOOK_BYTES: u64 = 128 << 20;
const MAX_DEPTH: usize = 9;

/// Each file's path in the look, with its time and size.
pub(super) type Stamps = Vec<(String, Option<(SystemTime, u64)>)>;

#[derive(Debug, Clone)]
pub struct LookFolder {
    path: PathBuf,
    name: String,
    /// What messages call the folder.
    shown: PathBuf,
}

impl LookFolder {
    /// Refuses a folder whose name is none for a look. The folder need not exist.
    pub fn at(path: &Path) -> Result<Self, String> {
        let whole = match path.file_name() {
            Some(_) => path.into(),
            None => fs::canonicalize(path).unwrap_or_default(),
        };
        let name = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
        check_look_name(&name).map_err(|why| format!("{}: {why}", path.display()))?;
        Ok(Self { path: path.into(), name, shown: path.into() })
    }

    /// The folder of a look, from that folder's path or its own file's.
    pub fn path_of(path: &Path) -> Option<&Path> {
        if own_file(path).is_some() {
            return Some(path);
        }
        let is_own = path.is_file() && LOOK_FILES.iter().any(|name| path.ends_with(name));
        let parent = path.parent().filter(|_| is_own)?;
        Some(if parent.as_os_str().is_empty() { ".".as_ref() } else { parent })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// For messages that spectators see, who have no business with the host's paths.
    pub(super) fn shown_by_name(self) -> Self {
        Self { shown: self.name.clone().into(), ..self }
    }

    pub fn read(&self) -> Result<Look, String> {
        let (mut files, mut room) = (Files::new(), MAX_LOOK_BYTES);
        for (name, entry) in self.list()? {
            let contents = match is_script(&name) {
                // That is enough to tell that it is too long, should the look use it.
                true => read_start(entry.path(), MAX_SCRIPT_BYTES as u64 + 1),
                false => read_within(entry.path(), room),
            };
            let shown = || self.shown.join(&name);
            let contents = contents.map_err(|why| format!("{}: {why}", shown().display()))?;
            room = room.checked_sub(contents.len() as u64).ok_or_else(too_large)?;
            files.insert(name, contents);
        }
        Look::new(&self.name, files).map_err(|problems| self.lines(&problems.0).join("\n"))
    }

    /// A look's warnings or defects, each with its file and line.
    pub fn lines(&self, problems: &[Problem]) -> Vec<String> {
        let own = self.shown.join(own_file(&self.path).unwrap_or(LOOK_FILES[0]));
        let text = Problems(problems.to_vec()).in_file(&own.display().to_string());
        text.lines().map(String::from).collect()
    }

    pub(super) fn stamps(&self) -> Stamps {
        let stamp = |entry: DirEntry| {
            let facts = entry.metadata().ok()?;
            Some((facts.modified().ok()?, facts.len()))
        };
        self.list().into_iter().flatten().map(|(name, entry)| (name, stamp(entry))).collect()
    }

    fn list(&self) -> Result<Vec<(String, DirEntry)>, String> {
        let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(&self.path).follow_links(true).min_depth(1).max_depth(MAX_DEPTH);
        let mut found = Vec::new();
        for entry in walk.sort_by_file_name().into_iter().filter_entry(is_visible) {
            let entry = match entry.map_err(walkdir::Error::into_io_error) {
                Ok(entry) => entry,
                Err(Some(cause)) if cause.kind() == ErrorKind::PermissionDenied => {
                    let folder = self.shown.display();
                    return Err(format!("cannot list all of {folder} ({cause}); make it readable"));
                }
                // A link that leads nowhere, or round in a circle.
                Err(_) => continue,
            };
            let parts = entry.path().strip_prefix(&self.path).into_iter().flatten();
            let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            if entry.file_type().is_file() && is_wanted(&name) {
                found.push((name, entry));
            }
        }
        Ok(found)
    }
}

fn is_wanted(name: &str) -> bool {
    let kind = Path::new(name).extension().unwrap_or_default();
    LOOK_FILES.contains(&name)
        || ASSET_KINDS.iter().any(|it| kind.eq_ignore_ascii_case(it))
        || is_script(name) && name.split('/').all(|part| part != "node_modules")
}

pub(super) fn own_file(folder: &Path) -> Option<&'static str> {
    LOOK_FILES.into_iter().find(|name| folder.join(name).is_file())
}

/// Reads a file that may be as large as a whole look.
pub fn read_asset(path: &Path) -> Result<Vec<u8>, String> {
    read_within(path, MAX_LOOK_BYTES).map_err(|why| format!("{}: {why}", path.display()))
}

fn too_large() -> String {
    format!("a look holds {} MiB in all; use less", MAX_LOOK_BYTES >> 20)
}

fn read_within(path: &Path, room: u64) -> Result<Vec<u8>, String> {
    let contents = read_start(path, room + 1)?;
    (contents.len() as u64 <= room).then_some(contents).ok_or_else(too_large)
}

fn read_start(path: &Path, bytes: u64) -> Result<Vec<u8>, String> {
    let mut contents = Vec::new();
    let reading = File::open(path).and_then(|file| file.take(bytes).read_to_end(&mut contents));
    reading.map(|_| contents).map_err(|cause| format!("cannot be read ({cause}); check the path"))
}
