//! The data folder's files: its lock, the journals and the replays.

use std::{
    fs::{self, File, TryLockError},
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
};

use async_trait::async_trait;

use super::{
    OpenError,
    disk_space::DiskSpace,
    syncer::{Syncer, WatchedFile, sync_folder},
};
use crate::{Health, Journal, StoreResult};

pub(super) const DATABASE: &str = "tickpit.db";
const DATABASE_LOG: &str = "tickpit.db-wal";
pub(super) const JOURNALS: &str = "journals";
pub(super) const REPLAYS: &str = "replays";
pub(super) const LOCK: &str = "lock";

/// A folder with this file in it is a backup that was cut short.
pub(super) const UNFINISHED_BACKUP: &str = "backup.part";

/// The extension of a file that is still being written.
pub(super) const UNFINISHED: &str = "part";

pub(super) struct Folder {
    path: PathBuf,
    /// The total size of the journals and the replays.
    bytes: Arc<AtomicI64>,
    syncer: Syncer,
    space: Arc<DiskSpace>,
    /// The system releases this lock when the process ends, for any reason.
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let unusable = |cause| OpenError::Unusable(path.into(), cause);
        if path.join(UNFINISHED_BACKUP).exists() {
            return Err(OpenError::UnfinishedBackup(path.into()));
        }
        make_private_folder(path).map_err(unusable)?;
        // Windows cannot lock a file that is open only to append.
        let lock = File::options().create(true).write(true).truncate(false).open(path.join(LOCK));
        let lock = lock.map_err(unusable)?;
        lock.try_lock().map_err(|refusal| match refusal {
            TryLockError::WouldBlock => OpenError::InUse(path.into()),
            TryLockError::Error(cause) => unusable(cause),
        })?;
        let mut bytes = 0;
        for name in [JOURNALS, REPLAYS] {
            make_private_folder(&path.join(name)).map_err(unusable)?;
            bytes += sweep(&path.join(name)).map_err(unusable)?;
        }
        let syncer = Syncer::start(&path.join(JOURNALS));
        Ok(Self {
            path: path.into(),
            bytes: Arc::new(AtomicI64::new(bytes as i64)),
            syncer: syncer.map_err(unusable)?,
            space: Arc::new(DiskSpace::of(path)),
            _lock: lock,
        })
    }

    pub fn database_path(&self) -> PathBuf {
        self.path.join(DATABASE)
    }

    pub async fn sync(&self) -> io::Result<()> {
        self.syncer.sync(None).await
    }

    pub fn health(&self) -> Health {
        let database = length_of(&self.database_path()) + length_of(&self.path.join(DATABASE_LOG));
        let (journal_lag, error) = self.syncer.status();
        let stored_bytes = self.bytes.load(Ordering::Relaxed).max(0) as u64 + database;
        let disk = self.space.measure();
        let error = error.or(self.space.check().err().map(|cause| cause.to_string()));
        Health { stored_bytes, disk, journal_lag, error }
    }

    fn file(&self, folder: &str, session_id: &str, ending: &str) -> PathBuf {
        self.path.join(folder).join(format!("{session_id}.{ending}"))
    }

    /// A damaged journal stays where it was, and the copy of its valid part has another extension.
    fn journal_path(&self, session_id: &str) -> PathBuf {
        let mended = self.file(JOURNALS, session_id, "mended");
        if mended.exists() { mended } else { self.file(JOURNALS, session_id, "journal") }
    }

    pub fn open_journal(&self, session_id: &str, length: u64) -> io::Result<JournalFile> {
        let path = self.journal_path(session_id);
        let mut file = File::options().create(true).write(true).truncate(false).open(&path)?;
        let excess = file.metadata()?.len().saturating_sub(length);
        if excess > 0 {
            file.set_len(length)?;
            self.bytes.fetch_sub(excess as i64, Ordering::Relaxed);
            tracing::warn!(session = session_id, bytes = excess, "cut a journal's torn tail");
        }
        file.seek(SeekFrom::Start(length))?;
        let (file, syncer) = (self.syncer.watch(file, length), self.syncer.clone());
        let (folder_bytes, space) = (Arc::clone(&self.bytes), Arc::clone(&self.space));
        Ok(JournalFile { file, syncer, folder_bytes, space, may_use_spare: false })
    }

    /// The ids of all matches that have a journal.
    pub fn journal_ids(&self) -> io::Result<Vec<String>> {
        let mut ids = Vec::new();
        for entry in fs::read_dir(self.path.join(JOURNALS))? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            ids.extend(
                name.strip_suffix(".journal").or(name.strip_suffix(".mended")).map(String::from),
            );
        }
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    /// The original of a journal that has been set aside. For any other journal it is `NotFound`.
    pub fn read_damaged_journal(&self, session_id: &str) -> io::Result<File> {
        fs::metadata(self.file(JOURNALS, session_id, "mended"))?;
        File::open(self.file(JOURNALS, session_id, "journal"))
    }

    pub fn read_journal(&self, session_id: &str) -> io::Result<File> {
        File::open(self.journal_path(session_id))
    }

    pub fn set_journal_aside(&self, session_id: &str, length: u64) -> io::Result<()> {
        let copy = &mut |out: &mut dyn Write| match length {
            0 => Ok(()),
            _ => io::copy(&mut self.read_journal(session_id)?.take(length), out).map(drop),
        };
        self.write_whole(&self.file(JOURNALS, session_id, "mended"), copy)
    }

    /// Removes a journal that has no more use, unless it was damaged.
    pub fn retire_journal(&self, session_id: &str) {
        let path = self.file(JOURNALS, session_id, "journal");
        if path == self.journal_path(session_id)
            && let Err(cause) = remove(&path, &self.bytes)
        {
            tracing::warn!(file = ?path, %cause, "cannot remove a spent journal");
        }
    }

    pub fn delete_match(&self, session_id: &str) -> io::Result<()> {
        [(JOURNALS, "journal"), (JOURNALS, "mended"), (REPLAYS, "replay")].into_iter().try_for_each(
            |(folder, ending)| remove(&self.file(folder, session_id, ending), &self.bytes),
        )
    }

    pub fn read_replay(&self, session_id: &str) -> io::Result<File> {
        File::open(self.file(REPLAYS, session_id, "replay"))
    }

    pub fn write_replay(
        &self,
        session_id: &str,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.write_whole(&self.file(REPLAYS, session_id, "replay"), write)
    }

    fn write_whole(
        &self,
        path: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let (unfinished, earlier_length) = (path.with_extension(UNFINISHED), length_of(path));
        let mut attempt = || {
            let mut out = BufWriter::new(File::create(&unfinished)?);
            write(&mut out)?;
            out.into_inner()?.sync_all()?;
            fs::rename(&unfinished, path)
        };
        attempt().inspect_err(|_| _ = fs::remove_file(&unfinished))?;
        self.bytes.fetch_add(length_of(path) as i64 - earlier_length as i64, Ordering::Relaxed);
        path.parent().map_or(Ok(()), sync_folder)
    }
}

/// Makes a folder, and any parents, that a power cut will not undo. Only the owner may read it: it holds
/// join codes, and the seeds of matches that are being played.
pub(super) fn make_private_folder(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let (Some(parent), false) = (path.parent(), path.is_dir()) else { return Ok(()) };
    if !parent.exists() {
        make_private_folder(parent)?;
    }
    let mut folders = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(&path)?;
    sync_folder(parent)
}

/// Removes what a crash left unfinished in a folder, and returns the size of the rest.
fn sweep(folder: &Path) -> io::Result<u64> {
    let mut bytes = 0;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|ending| ending == UNFINISHED) {
            fs::remove_file(&path)?;
        }
        bytes += length_of(&path);
    }
    Ok(bytes)
}

fn length_of(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

fn remove(path: &Path, folder_bytes: &AtomicI64) -> io::Result<()> {
    let length = length_of(path);
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
        _ => folder_bytes.fetch_sub(length as i64, Ordering::Relaxed),
    };
    Ok(())
}

pub(super) struct JournalFile {
    file: Arc<WatchedFile>,
    syncer: Syncer,
    folder_bytes: Arc<AtomicI64>,
    space: Arc<DiskSpace>,
    may_use_spare: bool,
}

#[async_trait]
impl Journal for JournalFile {
    fn append(&mut self, bytes: &[u8]) -> StoreResult {
        if !self.may_use_spare {
            self.space.check()?;
        }
        self.syncer.append(&self.file, bytes)?;
        self.folder_bytes.fetch_add(bytes.len() as i64, Ordering::Relaxed);
        Ok(())
    }

    fn use_spare_space(&mut self, may: bool) {
        self.may_use_spare = may;
    }

    async fn save(&mut self) -> StoreResult {
        Ok(self.syncer.sync(Some(&self.file)).await?)
    }
}
