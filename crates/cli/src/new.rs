//! `tickpit new`: copies of the files in `starters/`.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tickpit_arena::Format;
use tickpit_catalog::ArenaText;

use crate::{
    catalog::visible_entries,
    failure::{Failure, Outcome},
};

macro_rules! starter {
    ($path:literal) => {
        include_bytes!(concat!("../../../starters/", $path)).as_slice()
    };
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Writes a small bot, with its test and a README, into a new folder.
    Bot {
        /// A new folder, or one with only hidden files.
        #[arg(default_value = "my-bot")]
        dir: PathBuf,
        /// What the bot is written in.
        #[arg(long, value_enum, ignore_case = true, default_value_t = Language::Python)]
        language: Language,
    },
    /// Writes an arena for a contest, with comments that explain its keys.
    Arena {
        /// A new .toml file. It names the arena.
        #[arg(default_value = "my-arena.toml")]
        file: PathBuf,
    },
    /// Writes a scenario, with comments that explain its keys.
    Scenario {
        /// A new .toml file. It names the scenario.
        #[arg(default_value = "my-scenario.toml")]
        file: PathBuf,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    #[value(alias = "py")]
    Python,
    #[value(aliases = ["js", "node"])]
    Javascript,
    #[value(alias = "rs")]
    Rust,
}

impl Language {
    /// The first is the one to edit.
    fn files(self) -> Vec<(&'static str, &'static [u8])> {
        match self {
            Self::Python => vec![
                ("bot.py", starter!("python/bot.py")),
                ("test_bot.py", starter!("python/test_bot.py")),
                ("README.md", starter!("python/README.md")),
            ],
            Self::Javascript => vec![
                ("bot.js", starter!("javascript/bot.js")),
                ("bot.test.js", starter!("javascript/bot.test.js")),
                ("package.json", starter!("javascript/package.json")),
                ("README.md", starter!("javascript/README.md")),
            ],
            Self::Rust => vec![
                ("src/main.rs", starter!("rust/src/main.rs")),
                ("Cargo.toml", starter!("rust/Cargo.toml.in")),
                (".gitignore", starter!("rust/gitignore")),
                ("README.md", starter!("rust/README.md")),
            ],
        }
    }

    /// The commands that play a match, from the bot's folder.
    fn first_match(self) -> &'static str {
        match self {
            Self::Python if cfg!(windows) => r#"tickpit run duel --exec "python bot.py""#,
            Self::Python => r#"tickpit run duel --exec "python3 bot.py""#,
            Self::Javascript => r#"tickpit run duel --exec "node bot.js""#,
            Self::Rust if cfg!(windows) => {
                "cargo build --release\n  tickpit run duel --exec target\\release\\bot"
            }
            Self::Rust => "cargo build --release\n  tickpit run duel --exec target/release/bot",
        }
    }
}

pub fn run(command: &Command) -> Outcome {
    match command {
        Command::Bot { dir, language } => write_bot(dir, *language),
        Command::Arena { file } => {
            write_arena(file, starter!("arena.toml"), "--bot veteran --bot hunter")
        }
        Command::Scenario { file } => write_arena(file, starter!("scenario.toml"), "--solution"),
    }
}

fn write_bot(dir: &Path, language: Language) -> Outcome {
    let files = language.files();
    write_folder(dir, files.iter().copied())?;
    let (source, folder, commands) = (dir.join(files[0].0), quoted(dir), language.first_match());
    Ok(writeln!(
        io::stdout(),
        "Wrote {}. To play a match with it:\n\n  cd {folder}\n  {commands}\n\n\
         README.md there says how to test it, and how to play on a server and in a league.",
        source.display()
    )?)
}

fn write_arena(file: &Path, contents: &[u8], players: &str) -> Outcome {
    let path = match file.extension() {
        None => file.with_extension("toml"),
        Some(_) if Format::of(file) == Some(Format::Toml) => file.into(),
        Some(_) => {
            return Err(Failure::input(format!("{} must end in .toml", file.display())));
        }
    };
    // The file's name becomes the arena's, and not every name will do.
    let text = ArenaText { path, contents: contents.into() };
    text.check().map_err(Failure::Input)?;
    write_new_file(&text.path, contents)?;
    let (path, file) = (text.path.display(), quoted(&text.path));
    Ok(writeln!(
        io::stdout(),
        "Wrote {path}. Edit it, and then:\n\n  tickpit check {file}\n  tickpit run {file} {players}"
    )?)
}

/// Fills a folder that is new, or holds only hidden files such as `.git`.
pub fn write_folder(
    dir: &Path,
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
) -> Outcome {
    let refuse = |why| Err(Failure::input(format!("{} {why}; name a new folder", dir.display())));
    if dir.is_file() {
        return refuse("is a file");
    }
    let files = Vec::from_iter(files.into_iter().map(|(path, bytes)| (dir.join(path), bytes)));
    if visible_entries(dir, "it").is_ok_and(|entries| !entries.is_empty())
        || files.iter().any(|(path, _)| path.exists())
    {
        return refuse("is not empty");
    }
    files.iter().try_for_each(|(path, bytes)| write_new_file(path, bytes.as_ref()))
}

fn write_new_file(path: &Path, contents: &[u8]) -> Outcome {
    let name = path.display();
    if path.exists() {
        return Err(Failure::input(format!("{name} exists already; name a new file")));
    }
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| File::create_new(path)?.write_all(contents))
        .map_err(|cause| {
            Failure::input(format!("cannot write {name} ({cause}); choose another place"))
        })
}

/// As a word that can be pasted into a shell.
fn quoted(path: &Path) -> String {
    let path = path.display().to_string();
    match shlex::try_quote(&path) {
        _ if cfg!(windows) => format!("\"{path}\""),
        Ok(word) => word.into_owned(),
        Err(_) => path,
    }
}
