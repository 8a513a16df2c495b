//! Which files are a program's own, and which it may read.
//!
//! Landlock can only allow whole folders. So a folder that holds something to be kept from a program
//! is allowed entry by entry, as it is when the tournament begins.

mod command;
mod digest;
mod system;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

pub use command::Submission;
use serde::{Deserialize, Serialize};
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
    secrets: Vec<PathBuf>,
}

/// A program's folder, sorted by whose each entry is.
#[derive(Default)]
struct Holdings {
    own: Vec<PathBuf>,
    /// In a shared folder, the entries that belong to nobody.
    common: Vec<PathBuf>,
}

impl Submissions {
    /// No program may read the `secrets`, which are files or folders.
    pub fn new(all: Vec<Submission>, secrets: &[&Path]) -> Self {
        Self { all, secrets: secrets.iter().filter_map(|path| real_path(path)).collect() }
    }

    pub fn get(&self, index: usize) -> &Submission {
        &self.all[index]
    }

    /// `allowed` has what the host adds for everyone. The error says what is too large.
    pub fn grants(&self, index: usize, allowed: &[PathBuf]) -> Result<Grants, String> {
        let (submission, hidden) = (&self.all[index], self.hidden_from(index));
        let Holdings { own, common } = self.holdings(index);
        let mut grants =
            Grants { read: own.into_iter().chain(common).collect(), ..Grants::default() };
        grants.list.extend(submission.folder.clone().filter(|it| !self.is_secret(it)));
        let real = |paths: Vec<PathBuf>| paths.into_iter().filter_map(|it| it.canonicalize().ok());
        let hosts = real([system::of_host(), allowed.into()].concat());
        // A hand-in may have chosen these, with a link.
        let chosen = real(system::of_submission(submission))
            .filter(|path| !hidden.iter().any(|it| path.starts_with(it) && !self.is_shared(it)));
        for root in BTreeSet::from_iter(hosts.chain(chosen)) {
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
        digest::of(&self.all[index], self.holdings(index))
    }

    fn is_secret(&self, path: &Path) -> bool {
        self.secrets.iter().any(|secret| path.starts_with(secret))
    }

    /// Whether a folder holds a secret, or more than one program.
    fn is_shared(&self, folder: &Path) -> bool {
        let mut within = self
            .all
            .iter()
            .filter(|it| it.folder.as_ref().is_some_and(|it| it.starts_with(folder)));
        let first = within.next().map(Submission::identity);
        within.any(|other| Some(other.identity()) != first)
            || self.secrets.iter().any(|secret| secret.starts_with(folder) && secret != folder)
    }

    /// The secrets, and the other programs' folders and files.
    fn hidden_from(&self, index: usize) -> Vec<PathBuf> {
        let own = &self.all[index];
        let rivals = self.all.iter().filter(|other| other.identity() != own.identity());
        let theirs = rivals.flat_map(|rival| rival.folder.iter().chain(&rival.program));
        let is_ours = |path: &&PathBuf| own.program.as_ref() == Some(*path);
        theirs.filter(|path| !is_ours(path)).chain(&self.secrets).cloned().collect()
    }

    fn holdings(&self, index: usize) -> Holdings {
        let own = &self.all[index];
        let is_plain = |path: &PathBuf| !path.is_symlink() && !self.is_secret(path);
        let mut holdings = Holdings {
            own: own.program.clone().filter(is_plain).into_iter().collect(),
            ..Holdings::default()
        };
        let Some(folder) = own.folder.as_ref().filter(|it| !self.is_secret(it)) else {
            return holdings;
        };
        if !self.is_shared(folder) && !system::is_general(folder) {
            holdings.own.retain(|program| !program.starts_with(folder));
            holdings.own.push(folder.clone());
            return holdings;
        }
        let hidden = self.hidden_from(index);
        for entry in entries(folder).filter(|it| Some(it) != own.program.as_ref()) {
            if hidden.iter().any(|it| it.starts_with(&entry)) {
                continue;
            }
            let best = self.all.iter().map(|any| any.claim_on(&entry)).max();
            match best.filter(|&best| best != [0; 2]) {
                None if is_fit_to_share(&entry) => holdings.common.push(entry),
                Some(best) if own.claim_on(&entry) == best => holdings.own.push(entry),
                _ => {}
            }
        }
        holdings
    }
}

impl Grants {
    fn allow_around(&mut self, root: PathBuf, hidden: &[PathBuf]) {
        let is_temp = |path: &Path| std::env::temp_dir().starts_with(path);
        if !hidden.iter().any(|it| it.starts_with(&root)) && !is_temp(&root) {
            self.read.insert(root);
        } else if !hidden.contains(&root) {
            entries(&root).for_each(|entry| self.allow_around(entry, hidden));
            self.list.insert(root);
        }
    }
}

/// A folder's entries. A link is left out, since allowing it would allow what it points to.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_wanted = |entry: &fs::DirEntry| {
        entry.file_type().is_ok_and(|it| it.is_file() || it.is_dir())
            && !entry.file_name().as_encoded_bytes().starts_with(TEMP_PREFIX.as_bytes())
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter(is_wanted).map(|it| it.path())
}

/// Leaves out what may hold a copy of someone's code, a password, or an earlier tournament's seed.
fn is_fit_to_share(entry: &Path) -> bool {
    let name = entry.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    !name.starts_with(['.', '#'])
        && !["__pycache__", "__macosx"].contains(&&*name)
        && !name.rsplit_once('.').is_some_and(|(_, kind)| ARCHIVES.contains(&kind))
        && !entry.join("tournament.json").exists()
        && !std::env::temp_dir().starts_with(entry)
}

/// As `canonicalize`, also for a path that is yet to be made.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|start| {
        let rest = path.strip_prefix(start).ok()?;
        Some(start.canonicalize().ok()?.components().chain(rest.components()).collect())
    })
}
