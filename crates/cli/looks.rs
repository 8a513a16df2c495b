//! Finding looks, in the binary and in a host's folders; and `tickpit look`.

use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use tickpit_arena::{Problems, check_look_name};
use tickpit_feel::{Files, LOOK_FILES, Look, Looks};

use crate::{
    catalog::visible_entries,
    failure::{Failure, Outcome},
};

/// Only these are read from a look's folder, since a server gives them to anyone.
const ASSET_KINDS: [&str; 11] =
    ["glb", "gltf", "bin", "png", "jpg", "jpeg", "webp", "wav", "ogg", "mp3", "m4a"];

const MAX_LOOK_BYTES: u64 = 128 << 20;
const MAX_DEPTH: usize = 8;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Writes the default look into a new folder, to make your own from. The folder names the look.
    New { dir: PathBuf },
}

#[derive(clap::Args)]
pub struct LooksFlag {
    /// A folder of looks, each in a folder of its own, for arenas to name.
    #[arg(long, env = "TICKPIT_LOOKS", value_name = "DIR")]
    looks: Option<PathBuf>,
}

fn bundled_files() -> Files {
    let own = (LOOK_FILES[0].into(), include_bytes!("../../arenas/looks/default.toml").into());
    tickpit_mech::files().into_iter().chain([own]).collect()
}

pub fn run(Command::New { dir }: &Command) -> Outcome {
    let name = name_of(dir)?;
    if fs::read_dir(dir).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Failure::input(format!("{} is not empty; name a new folder", dir.display())));
    }
    for (path, contents) in bundled_files() {
        let path = dir.join(path);
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, contents));
        written.map_err(|cause| {
            Failure::input(format!(
                "cannot write {} ({cause}); choose another folder",
                path.display()
            ))
        })?;
    }
    let parent = dir.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(".".as_ref());
    let (dir, parent) = (dir.display(), parent.display());
    Ok(writeln!(
        io::stdout(),
        "Wrote the look `{name}`. Edit {dir}/look.toml, and then:\n\n  tickpit check {dir}\n  \
         tickpit serve --looks {parent}\n  curl 'http://127.0.0.1:7700/feel?look={name}'"
    )?)
}

impl LooksFlag {
    /// Returns all looks, and the warnings of those that the host installed, one per line.
    pub fn looks(&self) -> Outcome<(Looks, Vec<String>)> {
        let (mut looks, mut warnings, mut complaints) =
            (Looks::new(bundled_files), Vec::new(), Vec::new());
        let Some(folder) = &self.looks else { return Ok((looks, warnings)) };
        let mut folders = visible_entries(folder, "--looks")?;
        folders.retain(|path| own_file(path).is_some());
        if own_file(folder).is_some() {
            folders.push(folder.clone());
        }
        if folders.is_empty() {
            let folder = folder.display();
            return Err(Failure::input(format!(
                "{folder} has no folder with a look.toml; make one with `tickpit look new {folder}/mine`"
            )));
        }
        for folder in folders {
            match read(&folder) {
                Ok((look, its_warnings)) => {
                    looks.install(look);
                    warnings.extend(its_warnings);
                }
                Err(Failure::Input(complaint)) => complaints.push(complaint),
                Err(failure) => return Err(failure),
            }
        }
        if complaints.is_empty() {
            Ok((looks, warnings))
        } else {
            Err(Failure::input(complaints.join("\n")))
        }
    }
}

fn own_file(folder: &Path) -> Option<PathBuf> {
    LOOK_FILES.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

/// The folder of a look, from that folder's path or its own file's.
pub fn folder_of(path: &Path) -> Option<&Path> {
    if own_file(path).is_some() {
        return Some(path);
    }
    let is_own = path.is_file() && LOOK_FILES.iter().any(|name| path.ends_with(name));
    path.parent()
        .filter(|_| is_own)
        .map(|it| if it.as_os_str().is_empty() { ".".as_ref() } else { it })
}

fn name_of(folder: &Path) -> Outcome<String> {
    let whole = if folder.file_name().is_some() {
        folder.into()
    } else {
        fs::canonicalize(folder).unwrap_or_default()
    };
    let name = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
    check_look_name(&name).map_err(|why| Failure::input(format!("{}: {why}", folder.display())))?;
    Ok(name)
}

/// Returns the look and its warnings, one per line.
pub fn read(folder: &Path) -> Outcome<(Look, Vec<String>)> {
    let (name, mut files) = (name_of(folder)?, Files::new());
    gather(folder, "", &mut files)?;
    let own = own_file(folder).unwrap_or_else(|| folder.join(LOOK_FILES[0])).display().to_string();
    let look =
        Look::new(&name, files).map_err(|problems| Failure::input(problems.in_file(&own)))?;
    let warnings =
        Problems(look.warnings().to_vec()).in_file(&own).lines().map(String::from).collect();
    Ok((look, warnings))
}

fn gather(folder: &Path, prefix: &str, files: &mut Files) -> Outcome {
    for path in visible_entries(folder, "a look")? {
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
        let kind = path.extension().unwrap_or_default().to_ascii_lowercase();
        if path.is_dir() && name.matches('/').count() < MAX_DEPTH {
            gather(&path, &format!("{name}/"), files)?;
        } else if path.is_file()
            && (LOOK_FILES.contains(&&*name) || ASSET_KINDS.iter().any(|it| kind == *it))
        {
            let room = MAX_LOOK_BYTES - files.values().map(|file| file.len() as u64).sum::<u64>();
            files.insert(name, read_asset(&path, room)?);
        }
    }
    Ok(())
}

pub fn read_model(path: &Path) -> Outcome<Vec<u8>> {
    read_asset(path, MAX_LOOK_BYTES)
}

fn read_asset(path: &Path, room: u64) -> Outcome<Vec<u8>> {
    let mut contents = Vec::new();
    let reading =
        fs::File::open(path).and_then(|file| file.take(room + 1).read_to_end(&mut contents));
    let path = path.display();
    match reading {
        Err(cause) => {
            Err(Failure::input(format!("{path}: cannot be read ({cause}); check the path")))
        }
        Ok(length) if length as u64 > room => Err(Failure::input(format!(
            "{path}: a look holds {} MiB in all; use less",
            MAX_LOOK_BYTES >> 20
        ))),
        Ok(_) => Ok(contents),
    }
}
