//! Finding looks for a command; and `tickpit look`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use clap::builder::PossibleValuesParser;
use tickpit_arena::DEFAULT_LOOK;
use tickpit_feel::{BUNDLED_LOOKS, LookFolder, Looks, bundled_files};

use crate::{
    catalog::visible_entries,
    failure::{Failure, Outcome},
    new::write_folder,
};

/// What an editor and `tsc` need to check a look's scripts.
const TYPE_FILES: [(&str, &str); 2] = [
    ("behaviors/tickpit.d.ts", include_str!("../../../arenas/looks/behaviors/tickpit.d.ts")),
    ("tsconfig.json", include_str!("../../../arenas/looks/tsconfig.json")),
];

#[derive(clap::Subcommand)]
pub enum Command {
    /// Writes a bundled look into a new folder, to make your own from. The folder names the look.
    New {
        /// A new or an empty folder.
        dir: PathBuf,
        /// The look to start from. `scripted` has the example script turned on.
        #[arg(long, value_name = "LOOK", default_value = DEFAULT_LOOK)]
        #[arg(value_parser = PossibleValuesParser::new(BUNDLED_LOOKS))]
        from: String,
    },
}

#[derive(clap::Args)]
pub struct LooksFlag {
    /// A folder of looks, each in a folder of its own, for arenas to name.
    #[arg(long, env = "TICKPIT_LOOKS", value_name = "DIR")]
    looks: Option<PathBuf>,
}

pub fn run(Command::New { dir, from }: &Command) -> Outcome {
    let folder = LookFolder::at(dir).map_err(Failure::Input)?;
    let types = TYPE_FILES.map(|(path, text)| (path.into(), text.into()));
    write_folder(dir, bundled_files(from).into_iter().chain(types))?;
    let parent = dir.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(".".as_ref());
    let (name, dir, parent) = (folder.name(), dir.display(), parent.display());
    Ok(writeln!(
        io::stdout(),
        "Wrote the look `{name}`. Edit {dir}/look.toml, and then:\n\n  tickpit check {dir}\n  \
         tickpit feel REPLAY --look {dir}\n  tickpit serve --looks {parent}\n  \
         curl 'http://127.0.0.1:7700/feel?look={name}'"
    )?)
}

impl LooksFlag {
    /// Returns all looks, and the warnings of those that the host installed, one per line.
    pub fn looks(&self) -> Outcome<(Looks, Vec<String>)> {
        let Some(folder) = &self.looks else { return Ok(Default::default()) };
        let mut paths = visible_entries(folder, "--looks")?;
        paths.push(folder.clone());
        paths.retain(|path| LookFolder::path_of(path) == Some(path));
        if paths.is_empty() {
            let folder = folder.display();
            return Err(Failure::input(format!(
                "{folder} has no folder with a look.toml; make one with `tickpit look new {folder}/mine`"
            )));
        }
        let (looks, mut warnings) = (Looks::in_folder(folder), Vec::new());
        let mut install = |path: &Path| {
            let folder = LookFolder::at(path)?;
            let look = looks.install(&folder)?;
            warnings.extend(folder.lines(&[look.defects(), look.warnings()].concat()));
            Ok::<(), String>(())
        };
        let complaints: Vec<_> = paths.iter().filter_map(|path| install(path).err()).collect();
        if complaints.is_empty() {
            Ok((looks, warnings))
        } else {
            Err(Failure::input(complaints.join("\n")))
        }
    }
}
