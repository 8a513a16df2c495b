//! A consistent copy of a data folder, made without its lock while a server uses it.
//!
//! The database is copied at one instant, and the journals just after it. So no journal is behind the
//! database, and the copy opens as the folder would after a crash. The journals are opened first, which
//! keeps those that the server deletes meanwhile.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use futures_util::future::BoxFuture;
use sqlx::{Connection, query_scalar};

use super::{
    database::{copy_database, open_to_read},
    folder::{
        DATABASE, JOURNALS, LOCK, REPLAYS, UNFINISHED, UNFINISHED_BACKUP, make_private_folder,
    },
    syncer::sync_folder,
};

/// A second attempt is needed only if a file came and went in the instant between two steps.
const ATTEMPTS: u32 = 5;

/// The files that a database refers to, by their paths in the data folder.
const NEEDED_FILES: &str = "
    SELECT 'journals/' || session_id || '.journal' FROM arenas
    UNION SELECT 'journals/' || session_id || '.journal' FROM matches WHERE replay = 'pending'
    UNION SELECT 'replays/' || session_id || '.replay' FROM matches WHERE replay = 'ready'";

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("{0:?} is not empty; give --to a new or an empty folder")]
    NotEmpty(PathBuf),
    #[error("{0:?} is a backup that was never finished; give --data another")]
    Unfinished(PathBuf),
    #[error("cannot write to {0:?} ({1}); give --to a folder that you can write to")]
    Unusable(PathBuf, io::Error),
    #[error("cannot copy a file ({0}); check that you can read --data, and that --to has room")]
    File(#[from] io::Error),
    #[error(
        "cannot copy the database ({0}); check that you can read --data, and that --to has room"
    )]
    Database(#[from] sqlx::Error),
    #[error("the server deleted files during each of {ATTEMPTS} attempts; try again")]
    Busy,
}

#[derive(Debug)]
pub struct Backup {
    pub arenas: u64,
    pub matches: u64,
    pub replays: u64,
    /// Files that the database refers to, and that the folder itself lacks.
    pub missing: Vec<String>,
}

/// Leaves `from` as it is, whichever release wrote it. After an error, `to` is empty.
pub fn back_up<'a>(from: &'a Path, to: &'a Path) -> BoxFuture<'a, Result<Backup, BackupError>> {
    Box::pin(async move {
        if from.join(UNFINISHED_BACKUP).exists() {
            return Err(BackupError::Unfinished(from.into()));
        }
        if contents(to).is_ok_and(|paths| !paths.is_empty()) {
            return Err(BackupError::NotEmpty(to.into()));
        }
        // Until this is removed, no server opens the copy.
        let marker = to.join(UNFINISHED_BACKUP);
        let marking = make_private_folder(to).and_then(|()| File::create_new(&marker));
        marking
            .and_then(|_| sync_folder(to))
            .map_err(|cause| BackupError::Unusable(to.into(), cause))?;
        let outcome = copy_until_consistent(from, to).await;
        if outcome.is_err() {
            empty(to)?;
        }
        fs::remove_file(marker)?;
        sync_folder(to)?;
        outcome
    })
}

async fn copy_until_consistent(from: &Path, to: &Path) -> Result<Backup, BackupError> {
    for _ in 0..ATTEMPTS {
        copy_once(from, to).await?;
        let mut missing = needed_files(to).await?;
        missing.retain(|path| !to.join(path).exists());
        let still_needed = if missing.is_empty() { Vec::new() } else { needed_files(from).await? };
        if missing.iter().all(|path| still_needed.contains(path) && !from.join(path).exists()) {
            let mut copy = open_to_read(&to.join(DATABASE)).await?;
            let counts = sqlx::query_as(
                "SELECT (SELECT count(*) FROM arenas), count(*), count(*) FILTER (WHERE replay = 'ready')
                 FROM matches",
            );
            let (arenas, matches, replays) = counts.fetch_one(&mut copy).await?;
            copy.close().await?;
            return Ok(Backup { arenas, matches, replays, missing });
        }
        empty(to)?;
    }
    Err(BackupError::Busy)
}

async fn copy_once(from: &Path, to: &Path) -> Result<(), BackupError> {
    let mut journals = BTreeMap::new();
    open_new_files(&from.join(JOURNALS), &mut journals)?;
    // It is closed again, since closing a file releases the locks that SQLite has on it.
    drop(new_private_file(&to.join(DATABASE))?);
    copy_database(&from.join(DATABASE), &to.join(DATABASE)).await?;
    open_new_files(&from.join(JOURNALS), &mut journals)?;
    // All lengths are taken now, so that the last journal is not far ahead of the database.
    let lengths = journals.values().map(|file| Ok(file.metadata()?.len()));
    let lengths = lengths.collect::<io::Result<Vec<_>>>()?;
    File::options().write(true).open(to.join(DATABASE))?.sync_all()?;

    make_private_folder(&to.join(JOURNALS))?;
    for ((name, file), length) in journals.into_iter().zip(lengths) {
        write_file(file.take(length), &to.join(JOURNALS).join(name))?;
    }
    sync_folder(&to.join(JOURNALS))?;

    // A replay never changes, and one that is newer than the database is made again.
    make_private_folder(&to.join(REPLAYS))?;
    for path in needed_files(to).await?.iter().filter(|path| path.starts_with(REPLAYS)) {
        if let Some(file) = open_unless_gone(&from.join(path))? {
            write_file(file, &to.join(path))?;
        }
    }
    sync_folder(&to.join(REPLAYS))?;

    // Such as the host's token.
    for name in file_names(from)? {
        if name != LOCK && !name.to_string_lossy().starts_with(DATABASE) {
            write_file(File::open(from.join(&name))?, &to.join(name))?;
        }
    }
    Ok(())
}

async fn needed_files(folder: &Path) -> sqlx::Result<Vec<String>> {
    let mut database = open_to_read(&folder.join(DATABASE)).await?;
    let paths = query_scalar(NEEDED_FILES).fetch_all(&mut database).await?;
    database.close().await.map(|()| paths)
}

/// The names of a folder's finished files.
fn file_names(folder: &Path) -> io::Result<Vec<OsString>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let is_finished = path.is_file() && path.extension().is_none_or(|it| it != UNFINISHED);
        names.extend(path.file_name().filter(|_| is_finished).map(OsString::from));
    }
    Ok(names)
}

fn open_new_files(folder: &Path, open: &mut BTreeMap<OsString, File>) -> io::Result<()> {
    for name in file_names(folder)? {
        if !open.contains_key(&name) {
            open.extend(open_unless_gone(&folder.join(&name))?.map(|file| (name, file)));
        }
    }
    Ok(())
}

fn open_unless_gone(path: &Path) -> io::Result<Option<File>> {
    match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        file => file.map(Some),
    }
}

fn write_file(mut contents: impl Read, path: &Path) -> io::Result<()> {
    let mut file = new_private_file(path)?;
    io::copy(&mut contents, &mut file)?;
    file.sync_all()
}

/// Makes a file that only its owner can read. Its folder may be open to others.
pub fn new_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// A new file system's root has a `lost+found`, and is empty all the same.
fn contents(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    paths.filter(|path| !path.as_ref().is_ok_and(|path| path.ends_with("lost+found"))).collect()
}

/// Removes all that has been copied.
fn empty(to: &Path) -> io::Result<()> {
    for path in [JOURNALS, REPLAYS].map(|name| to.join(name)).iter().filter(|path| path.exists()) {
        fs::remove_dir_all(path)?;
    }
    let copied = contents(to)?.into_iter().filter(|path| !path.ends_with(UNFINISHED_BACKUP));
    copied.filter(|path| path.is_file()).try_for_each(fs::remove_file)
}
