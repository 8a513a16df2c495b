//! Which files are a program's own, and which it may read.
//!
//! Landlock can only allow whole folders. So a folder that holds something to be kept from a program
//! is allowed entry by entry, as it is when the tournament begins.

mod command;
mod digest;
mod mentions;
mod submission;
mod system;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

pub use mentions::imported_sources;
use serde::{Deserialize, Serialize};
pub use submission::Submission;
use walkdir::WalkDir;
#[cfg(target_os = "linux")]
pub(crate) use {command::is_simple, system::SEARCH_PATHS};

/// Begins the name of each sandbox's temporary folder.
pub(crate) const TEMP_PREFIX: &str = "tickpit-sandbox-";

/// In a shared folder, these may hold everyone's code.
const ARCHIVES: [&str; 9] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar"];

/// Each costs time at the start of every match.
const MAX_GRANTS: usize = 4096;

/// What a program may read. All paths are absolute, with no links in them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Grants {
    /// Files, and folders with all that is in them.
    pub(crate) read: BTreeSet<PathBuf>,
    /// Folders in which it sees only the names.
    pub(crate) list: BTreeSet<PathBuf>,
}

/// The programs of one contest.
pub struct Submissions {
    all: Vec<Submission>,
    /// Of each program, its folders and its files.
    places: Vec<Vec<PathBuf>>,
    secrets: Vec<PathBuf>,
}

/// What a program has in its folders.
#[derive(Default)]
struct Holdings {
    /// Its own files and folders, and the common ones that those name.
    used: Vec<PathBuf>,
    /// What else it may read there. The organiser's notes may be among these, so they are not hashed.
    unused: Vec<PathBuf>,
    /// The common ones that it uses in a folder with rivals. Any of those may be a rival's.
    disputed: BTreeSet<PathBuf>,
}

impl Submissions {
    /// No program may read the `secrets`, which are files or folders.
    pub fn new(mut all: Vec<Submission>, secrets: &[&Path]) -> Self {
        Submission::tell_apart(&mut all);
        let places = all.iter().map(|it| [it.folders(), it.program_files()].concat()).collect();
        Self { all, places, secrets: secrets.iter().filter_map(|path| real_path(path)).collect() }
    }

    pub fn get(&self, index: usize) -> &Submission {
        &self.all[index]
    }

    /// Each program's, in order. `allowed` has what the host adds for everyone. An error says what the host must change.
    pub fn grants(&self, allowed: &[PathBuf]) -> impl Iterator<Item = Result<Grants, String>> {
        let for_all = Vec::from_iter(existing([system::of_host(), allowed.into()].concat()));
        (0..self.all.len()).map(move |index| self.grants_of(index, &for_all))
    }

    fn grants_of(&self, index: usize, for_all: &[PathBuf]) -> Result<Grants, String> {
        let (submission, hidden) = (&self.all[index], self.hidden_from(index));
        let Holdings { used, unused, disputed } = self.holdings(index);
        if let Some(path) =
            disputed.iter().find(|it| !for_all.iter().any(|root| it.starts_with(root)))
        {
            let path = path.display();
            return Err(format!(
                "its files mention {path}, which is in a folder with other entrants and may be \
                 theirs. If everyone may read it, give --allow-read {path}. Otherwise give each \
                 entrant a folder of its own"
            ));
        }
        let folders = submission.folders().into_iter().chain(submission.named.module_root.clone());
        let mut grants = Grants {
            read: used.into_iter().chain(unused).collect(),
            list: folders.filter(|it| !self.is_secret(it)).collect(),
        };
        // A hand-in may have chosen these, with a link.
        let is_kept_from_it = |path: &PathBuf| {
            path.ancestors()
                .any(|it| hidden.contains(it) && (self.is_secret(it) || !self.is_shared(it)))
        };
        let chosen =
            existing(system::of_submission(submission)).filter(|path| !is_kept_from_it(path));
        for root in BTreeSet::from_iter(for_all.iter().cloned().chain(chosen)) {
            grants.allow_around(root, &hidden);
        }
        if grants.read.len() > MAX_GRANTS {
            return Err(format!(
                "it shares a folder with over {MAX_GRANTS} files; give it a folder of its own"
            ));
        }
        Ok(grants)
    }

    /// Changes whenever the program's files do. The error says what is too large.
    pub fn digest(&self, index: usize) -> Result<String, String> {
        let links = self.all[index].program_files().into_iter().filter(|it| it.is_symlink());
        digest::of(self.holdings(index).used.into_iter().chain(links).collect())
    }

    fn is_secret(&self, path: &Path) -> bool {
        self.secrets.iter().any(|secret| path.starts_with(secret))
    }

    /// Whether two programs have different things in a folder.
    fn has_rivals(&self, folder: &Path) -> bool {
        let within =
            |places| Vec::from_iter(<[PathBuf]>::iter(places).filter(|it| it.starts_with(folder)));
        let mut tenants =
            self.places.iter().map(|places| within(places)).filter(|it| !it.is_empty());
        let first = tenants.next();
        tenants.any(|other| Some(other) != first)
    }

    fn is_shared(&self, folder: &Path) -> bool {
        self.has_rivals(folder)
            || system::is_general(folder)
            || self.secrets.iter().any(|it| it.starts_with(folder))
    }

    /// The secrets, and the other programs' folders and files.
    fn hidden_from(&self, index: usize) -> BTreeSet<&Path> {
        let theirs = self.places.iter().flatten().filter(|it| !self.places[index].contains(it));
        theirs.chain(&self.secrets).map(PathBuf::as_path).collect()
    }

    fn holdings(&self, index: usize) -> Holdings {
        let (own, hidden) = (&self.all[index], self.hidden_from(index));
        let (shared, whole): (Vec<_>, Vec<_>) = own
            .folders()
            .into_iter()
            .filter(|it| !self.is_secret(it))
            .partition(|it| self.is_shared(it));
        let is_apart = |file: &PathBuf| !whole.iter().any(|folder| file.starts_with(folder));
        let files = own
            .program_files()
            .into_iter()
            .filter(|it| is_apart(it) && !it.is_symlink() && !self.is_secret(it));
        let mut holdings =
            Holdings { used: files.chain(whole.iter().cloned()).collect(), ..Holdings::default() };
        let mut common = Vec::new();
        for entry in shared.iter().flat_map(|folder| entries(folder)) {
            if holds_any(&entry, &hidden) || holdings.used.contains(&entry) {
                continue;
            }
            let best = self.all.iter().map(|any| any.claim_on(&entry)).max();
            match best.filter(|&best| best != [0; 3]) {
                None if is_fit_to_share(&entry) => common.push(entry),
                Some(best) if own.claim_on(&entry) == best => holdings.used.push(entry),
                _ => {}
            }
        }
        let mut used = mentions::used(&holdings.used, common.clone());
        let is_open = |folder: &&PathBuf| !self.has_rivals(folder) && !system::is_general(folder);
        let open = Vec::from_iter(shared.iter().filter(is_open).map(PathBuf::as_path));
        common.retain(|it| !used.contains(it) && it.parent().is_some_and(|it| open.contains(&it)));
        for entries in [&mut used, &mut common] {
            entries.retain(|entry| !holds_a_tournament(entry));
        }
        let is_disputed = |it: &&PathBuf| it.parent().is_some_and(|folder| self.has_rivals(folder));
        holdings.disputed = used.iter().filter(is_disputed).cloned().collect();
        holdings.used.extend(used);
        Holdings { unused: common, ..holdings }
    }
}

impl Grants {
    fn allow_around(&mut self, root: PathBuf, hidden: &BTreeSet<&Path>) {
        let is_temp = |path: &Path| std::env::temp_dir().starts_with(path);
        if !holds_any(&root, hidden) && !is_temp(&root) {
            self.read.insert(root);
        } else if !hidden.contains(&*root) {
            entries(&root).for_each(|entry| self.allow_around(entry, hidden));
            self.list.insert(root);
        }
    }
}

/// Those that exist, with their links followed.
fn existing(paths: Vec<PathBuf>) -> impl Iterator<Item = PathBuf> {
    paths.into_iter().filter_map(|it| it.canonicalize().ok())
}

/// Paths sort by their parts, so all that is in a folder comes right after it.
fn holds_any(folder: &Path, paths: &BTreeSet<&Path>) -> bool {
    paths.range(folder..).next().is_some_and(|path| path.starts_with(folder))
}

/// A folder's entries. A link is left out, since allowing it would allow what it points to.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_wanted = |entry: &fs::DirEntry| {
        entry.file_type().is_ok_and(|it| it.is_file() || it.is_dir())
            && !entry.file_name().as_encoded_bytes().starts_with(TEMP_PREFIX.as_bytes())
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter(is_wanted).map(|it| it.path())
}

/// Leaves out what may hold a copy of someone's code, or a password.
fn is_fit_to_share(entry: &Path) -> bool {
    let name = entry.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_hidden = name.starts_with(['.', '#']) || ["__pycache__", "__macosx"].contains(&&*name);
    let is_archive = name.rsplit_once('.').is_some_and(|(_, kind)| ARCHIVES.contains(&kind));
    let is_unrelated = entry.is_dir() && entry.parent().is_some_and(system::is_general);
    !(is_hidden || is_archive || is_unrelated || std::env::temp_dir().starts_with(entry))
}

/// An earlier tournament has its entrants' stderr, and may have the same seed.
fn holds_a_tournament(entry: &Path) -> bool {
    let mut within = WalkDir::new(entry).max_depth(4).into_iter().flatten();
    within.any(|it| it.file_name() == "tournament.json")
}

/// As `canonicalize`, also for a path that is yet to be made.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|start| {
        let rest = path.strip_prefix(start).ok()?;
        Some(start.canonicalize().ok()?.components().chain(rest.components()).collect())
    })
}
