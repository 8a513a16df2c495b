//! Finding the files that a shell command names.

use std::{
    env,
    path::{Path, PathBuf},
};

use super::system;

/// With none of these, a command is one program with its arguments.
const SHELL_OPERATORS: [char; 8] = [';', '&', '|', '(', ')', '<', '>', '\n'];

/// One program's command, and where its files are. Paths are absolute.
#[derive(Debug, Clone)]
pub struct Submission {
    /// The first file that the command names, other than an interpreter.
    pub(super) program: Option<PathBuf>,
    pub(super) folder: Option<PathBuf>,
    /// The other files that it names in its folder.
    arguments: Vec<PathBuf>,
    /// The interpreters and other tools that it names.
    pub(super) tools: Vec<PathBuf>,
    start_in: Option<PathBuf>,
}

impl Submission {
    /// A command runs in the current folder, or in `folder` if its paths begin there.
    pub fn locate(command: &str, folder: Option<&Path>) -> Self {
        let folder = folder.and_then(|folder| folder.canonicalize().ok());
        let from_here = Self::seen_from(Path::new("."), command, folder.clone());
        let Some(folder) = folder else { return from_here };
        let from_there = Self::seen_from(&folder, command, Some(folder.clone()));
        let is_inside = |it: &Self| it.program.as_ref().is_some_and(|it| it.starts_with(&folder));
        if is_inside(&from_here) || (from_here.program.is_some() && !is_inside(&from_there)) {
            from_here
        } else {
            Self { start_in: Some(folder), ..from_there }
        }
    }

    /// Where the command is to run, unless that is the current folder.
    pub fn start_in(&self) -> Option<&Path> {
        self.start_in.as_deref()
    }

    fn seen_from(start: &Path, command: &str, folder: Option<PathBuf>) -> Self {
        let (mut tools, mut named, mut start) = (Vec::new(), Vec::new(), start.to_owned());
        let words = words(command);
        for (index, word) in words.iter().enumerate() {
            let previous = index.checked_sub(1).map(|index| words[index].as_str());
            let is_command =
                previous.is_none_or(|it| it == "exec" || it.ends_with(SHELL_OPERATORS));
            let is_bare = !word.contains(std::path::is_separator);
            if is_bare && (is_command || system::is_interpreter(Path::new(word))) {
                tools.extend(which::which(word));
                continue;
            }
            // Also as in `--model=owl/net.bin`, `-cp owl:lib` or `cd owl;`.
            let pieces = word.split(|it| SHELL_OPERATORS.contains(&it) || "=:".contains(it));
            let found = match existing(&start, word) {
                Some(path) => vec![path],
                None => pieces.filter_map(|piece| existing(&start, piece)).collect(),
            };
            for path in found {
                if previous == Some("cd") {
                    start.clone_from(&path);
                }
                if system::is_tool(&path) { tools.push(path) } else { named.push(path) }
            }
        }
        // After `cd entries`, it is the file that says whose the command is.
        if let [first, second, ..] = &named[..]
            && second.starts_with(first)
            && words[0] == "cd"
            && second.is_file()
        {
            named.remove(0);
        }
        let first = named.first().cloned();
        let folder_of = |path: &PathBuf| {
            if path.is_dir() { Some(path.clone()) } else { path.parent().map(Path::to_owned) }
        };
        let folder = folder.or(first.as_ref().and_then(folder_of));
        let program = first.filter(|first| !first.is_dir());
        // As in `java -cp . Owl`, or `python3 -m owl`.
        for (folder, word) in folder.iter().flat_map(|it| words.iter().map(move |word| (it, word)))
        {
            named.extend(
                ["class", "py"]
                    .map(|kind| folder.join(format!("{word}.{kind}")))
                    .into_iter()
                    .filter(|it| it.is_file()),
            );
        }
        let is_argument =
            |path: &PathBuf| path.parent() == folder.as_deref() && Some(path) != program.as_ref();
        let arguments = named.into_iter().filter(is_argument).collect();
        Self { program, folder, arguments, tools, start_in: None }
    }

    /// Equal for entrants that are one program with other settings.
    pub(super) fn identity(&self) -> impl PartialEq {
        (&self.folder, &self.program, &self.arguments)
    }

    /// How strongly an entry of a shared folder is this program's: by its program, and to break a tie by its
    /// arguments. For each, the file itself comes first, and then those that are named after it, such as
    /// `owl_weights.bin` beside `owl.py`.
    pub(super) fn claim_on(&self, entry: &Path) -> [usize; 2] {
        let name =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let claim = |file: &PathBuf| {
            let stem = name(&file.with_extension(""));
            match name(entry).strip_prefix(&stem) {
                _ if file.parent() != entry.parent() => 0,
                _ if file == entry => usize::MAX,
                Some(rest) if !rest.starts_with(char::is_alphanumeric) => stem.len(),
                _ => 0,
            }
        };
        [self.program.as_slice(), &self.arguments]
            .map(|files| files.iter().map(claim).max().unwrap_or(0))
    }
}

/// Whether the shell can hand its process over to the program, so that a crash is seen as one.
#[cfg(target_os = "linux")]
pub(crate) fn is_simple(command: &str) -> bool {
    let is_program = |word: &String| !word.contains('=') && which::which(word).is_ok();
    !command.contains(SHELL_OPERATORS) && words(command).first().is_some_and(is_program)
}

fn words(command: &str) -> Vec<String> {
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.into() };
    shlex::split(&command).unwrap_or_default()
}

/// A file or a folder. A link to a file is not followed, since a hand-in may point at a rival's.
fn existing(start: &Path, word: &str) -> Option<PathBuf> {
    let in_home = ["~/", "$HOME/"].iter().find_map(|home| word.strip_prefix(home));
    let path = in_home.map_or(Some(start.join(word)), |rest| Some(env::home_dir()?.join(rest)))?;
    let path = match () {
        () if word.is_empty() => return None,
        () if path.is_dir() && !path.is_symlink() => path.canonicalize().ok()?,
        () if path.is_file() => path.parent()?.canonicalize().ok()?.join(path.file_name()?),
        () => return None,
    };
    (!system::is_the_systems(&path)).then_some(path)
}
