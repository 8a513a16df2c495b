//! One entrant's program, and the folders that it lives in.

use std::path::{Path, PathBuf};

use super::{command::Named, mentions::has_word};

/// Paths are absolute.
#[derive(Debug, Clone)]
pub struct Submission {
    name: Option<String>,
    pub(super) named: Named,
    /// The folder that the list gives it.
    given_folder: Option<PathBuf>,
    start_in: Option<PathBuf>,
    /// How many of the command's first words are its program. The rest are only arguments.
    program_words: usize,
}

impl Submission {
    /// A command runs in its `folder`, unless its paths begin at the current one.
    pub fn locate(command: &str, name: Option<&str>, folder: Option<&Path>) -> Self {
        let given_folder = folder.and_then(|folder| folder.canonicalize().ok());
        let (mut named, mut start_in) = (Named::by(command, Path::new(".")), None);
        if let Some(folder) = &given_folder {
            let (there, here) = (Named::by(command, folder), Path::new(".").canonicalize().ok());
            let paths = || named.words.iter().flatten();
            // A bare `bot.py` is the hand-in's even if that lacks one, and never the organiser's own.
            let is_elsewhere = paths().any(|it| it.is_file() && it.parent() != here.as_deref());
            if !(paths().any(|it| it.starts_with(folder)) || is_elsewhere && there.words.is_empty())
            {
                (named, start_in) = (there, given_folder.clone());
            }
        }
        Self { name: name.map(str::to_lowercase), named, given_folder, start_in, program_words: 1 }
    }

    /// Where the command is to run, unless that is the current folder.
    pub fn start_in(&self) -> Option<&Path> {
        self.start_in.as_deref()
    }

    /// Where commands begin alike, as with a common runner, each one's program goes as far as the first
    /// path that differs.
    pub(super) fn tell_apart(all: &mut [Self]) {
        for index in 0..all.len() {
            let own = &all[index].named.words;
            let first_difference =
                |other: &Self| own.iter().zip(&other.named.words).position(|(a, b)| a != b);
            all[index].program_words =
                1 + all.iter().filter_map(first_difference).max().unwrap_or(0);
        }
    }

    fn program(&self) -> impl Iterator<Item = &PathBuf> {
        self.named.words.iter().take(self.program_words).flatten()
    }

    pub(super) fn program_files(&self) -> Vec<PathBuf> {
        self.program().filter(|path| !path.is_dir()).cloned().collect()
    }

    /// The given folder, and that of each part of the program outside it.
    pub(super) fn folders(&self) -> Vec<PathBuf> {
        let outside = self
            .program()
            .filter(|it| self.given_folder.as_ref().is_none_or(|own| !it.starts_with(own)));
        let folders =
            outside.filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() });
        let mut folders =
            Vec::from_iter(folders.map(Path::to_owned).chain(self.given_folder.clone()));
        folders.sort();
        folders.dedup();
        folders
    }

    /// How strongly an entry of a shared folder is this program's: by its program or the entrant's name, and
    /// to break a tie by its arguments. The file itself comes first, and then those that are named after it,
    /// such as `owl_weights.bin` and `test_owl.py` beside `owl.py`.
    pub(super) fn claim_on(&self, entry: &Path) -> [usize; 3] {
        let name_of =
            |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (entry_name, entry_stem) = (name_of(entry), name_of(&entry.with_extension("")));
        let by_word = |word: &str| {
            let is_in = entry_name == word || has_word(&entry_stem, word, char::is_alphanumeric);
            if is_in { word.len() } else { 0 }
        };
        let by_file = |file: &PathBuf| match () {
            () if file.parent() != entry.parent() => 0,
            () if file == entry => usize::MAX,
            () => by_word(&name_of(&file.with_extension(""))),
        };
        let is_here = self
            .program()
            .any(|path| path.parent() == entry.parent() || Some(&**path) == entry.parent());
        let by_name = self.name.as_deref().filter(|_| is_here).map_or(0, by_word);
        let by_program = self.program().map(by_file).max().unwrap_or(0);
        let arguments = self.named.words.iter().skip(self.program_words).flatten();
        let is_named = self.program().any(|path| path == entry);
        // One that is named is everyone's who names it, whatever they are called.
        [
            by_program.max(by_name),
            if is_named { 0 } else { by_name },
            if is_named { 0 } else { arguments.map(by_file).max().unwrap_or(0) },
        ]
    }
}
