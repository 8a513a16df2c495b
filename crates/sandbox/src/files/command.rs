//! Finding the files that a shell command names.

use std::{
    env,
    path::{Path, PathBuf},
};

use super::system;

/// With none of these, a command is one program with its arguments.
const SHELL_OPERATORS: [char; 8] = [';', '&', '|', '(', ')', '<', '>', '\n'];

/// What a command names. Paths are absolute.
#[derive(Debug, Clone, Default)]
pub struct Named {
    /// The files and folders of each word that has any, in order. A class path has several.
    pub words: Vec<Vec<PathBuf>>,
    /// The interpreters and other tools, which are not among those.
    pub tools: Vec<PathBuf>,
    /// Where `python -m` looks for its module.
    pub module_root: Option<PathBuf>,
}

impl Named {
    /// `start` is the folder that the command runs in.
    pub fn by(command: &str, start: &Path) -> Self {
        let (mut named, words) = (Self::default(), words(command));
        let (mut start, mut entered) = (start.canonicalize().unwrap_or_default(), None);
        let (mut class_path, mut wants_a_class) = (Vec::new(), false);
        for (index, word) in words.iter().enumerate() {
            let previous = index.checked_sub(1).map_or(";", |index| words[index].as_str());
            let is_command = previous == "exec" || previous.ends_with(SHELL_OPERATORS);
            let is_bare = !word.contains(std::path::is_separator);
            let as_file = |kind: &str| format!("{}{kind}", word.replace('.', "/"));
            wants_a_class |= Path::new(word).ends_with("java");
            let paths = if is_bare && (is_command || system::is_interpreter(Path::new(word))) {
                named.tools.extend(which::which(word));
                Vec::from_iter(existing(&start, "package.json").filter(|_| word == "npm"))
            } else if previous == "-m" {
                named.module_root = Some(start.clone());
                Vec::from_iter(existing(&start, &as_file(".py")).or(existing(&start, &as_file(""))))
            } else {
                paths_in(word, &start)
            };
            let (tools, paths): (Vec<_>, Vec<_>) =
                paths.into_iter().partition(|it| system::is_tool(it));
            named.tools.extend(tools);
            let class =
                class_path.iter().chain([&start]).find_map(|it| existing(it, &as_file(".class")));
            match paths.first() {
                Some(folder) if previous == "cd" => {
                    (start, entered) = (folder.clone(), Some(paths))
                }
                Some(_) => {
                    class_path.clone_from(&paths);
                    named.words.push(paths);
                }
                None => named.words.extend(class.filter(|_| wants_a_class).map(|it| vec![it])),
            }
        }
        // After `cd entries`, it is the file that says whose the command is, if there is one.
        if named.words.is_empty() {
            named.words.extend(entered);
        }
        named
    }
}

/// Also as in `--model=owl/net.bin`, `-cp owl:lib/*` or `cd owl;`.
fn paths_in(word: &str, start: &Path) -> Vec<PathBuf> {
    let pieces = word.split(|it| SHELL_OPERATORS.contains(&it) || "=:".contains(it));
    match existing(start, word) {
        Some(path) => vec![path],
        None => {
            pieces.filter_map(|it| existing(start, it.strip_suffix("/*").unwrap_or(it))).collect()
        }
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

/// A file or a folder. A link at its end is not followed, since a hand-in may point at a rival's.
fn existing(start: &Path, word: &str) -> Option<PathBuf> {
    let in_home = ["~/", "$HOME/"].iter().find_map(|home| word.strip_prefix(home));
    let path = in_home.map_or(Some(start.join(word)), |rest| Some(env::home_dir()?.join(rest)))?;
    // With a slash at its end, a link would pass for its target.
    let path = PathBuf::from_iter(path.components());
    let path = match () {
        () if word.is_empty() => return None,
        () if path.is_dir() && !path.is_symlink() => path.canonicalize().ok()?,
        () if path.is_file() => path.parent()?.canonicalize().ok()?.join(path.file_name()?),
        () => return None,
    };
    (!system::is_the_systems(&path)).then_some(path)
}
