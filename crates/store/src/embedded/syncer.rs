//! The thread that gets written bytes onto the disk, so that no step waits for a sync.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

/// Writes are promised to reach the disk within a second. This leaves a quarter of it for the sync.
const PERIOD: Duration = Duration::from_millis(750);

/// More files than this are synced with one call for their whole file system, where the platform
/// has such a call. Synced separately, each file would wait for a flush of its own.
#[cfg(target_os = "linux")]
const MAX_SINGLE_SYNCS: usize = 8;

/// Runs once, after the next sync that succeeds.
type Callback = Box<dyn FnOnce() + Send>;

pub(super) struct Syncer {
    shared: Arc<Shared>,
    /// The thread ends when this is dropped.
    _stop: mpsc::Sender<()>,
}

struct Shared {
    journals: PathBuf,
    database_log: PathBuf,
    is_failing: Arc<AtomicBool>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    files: Vec<Arc<WatchedFile>>,
    has_new_file: bool,
    has_database_write: bool,
    callbacks: Vec<Callback>,
    /// When the last round that worked began. All that was written before then is safe.
    safe_until: Option<Instant>,
    is_syncing: bool,
    error: Option<String>,
}

/// A file that is synced whenever it has been written to.
pub(super) struct WatchedFile {
    file: File,
    is_dirty: AtomicBool,
    is_failing: Arc<AtomicBool>,
}

impl WatchedFile {
    /// Refuses while syncs fail, so that no match runs far ahead of the disk.
    pub fn for_writing(&self) -> io::Result<&File> {
        if self.is_failing.load(Ordering::Relaxed) {
            return Err(io::Error::other("the disk fails to sync"));
        }
        Ok(&self.file)
    }

    pub fn note_write(&self) {
        self.is_dirty.store(true, Ordering::Release);
    }
}

impl Syncer {
    pub fn start(journals: PathBuf, database_log: PathBuf) -> io::Result<Self> {
        let state = Mutex::new(State { safe_until: Some(Instant::now()), ..State::default() });
        let shared = Arc::new(Shared { journals, database_log, is_failing: Arc::default(), state });
        let ((stop, stopped), worker) = (mpsc::channel(), Arc::clone(&shared));
        thread::Builder::new().name("syncer".into()).spawn(move || {
            let mut pause = PERIOD;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let began = Instant::now();
                _ = worker.sync();
                pause = PERIOD.saturating_sub(began.elapsed());
            }
        })?;
        Ok(Self { shared, _stop: stop })
    }

    pub fn watch(&self, file: File) -> Arc<WatchedFile> {
        let is_failing = Arc::clone(&self.shared.is_failing);
        let file = Arc::new(WatchedFile { file, is_dirty: AtomicBool::new(true), is_failing });
        let mut state = self.shared.state();
        state.files.push(Arc::clone(&file));
        state.has_new_file = true;
        file
    }

    pub fn note_database_write(&self) {
        self.shared.state().has_database_write = true;
    }

    /// Runs the callback once everything that has been written so far is on the disk.
    pub fn after_sync(&self, callback: impl FnOnce() + Send + 'static) {
        self.shared.state().callbacks.push(Box::new(callback));
    }

    pub fn sync(&self) -> io::Result<()> {
        self.shared.sync()
    }

    /// An upper bound on the age of the oldest unsynced write, and the error if syncs are failing.
    pub fn status(&self) -> (Duration, Option<String>) {
        let state = self.shared.state();
        let is_dirty = |file: &Arc<WatchedFile>| file.is_dirty.load(Ordering::Relaxed);
        let is_behind = state.is_syncing || state.files.iter().any(is_dirty);
        let lag = state.safe_until.filter(|_| is_behind).map(|since| since.elapsed());
        (lag.unwrap_or_default(), state.error.clone())
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn sync(&self) -> io::Result<()> {
        let (began, mut state) = (Instant::now(), self.state());
        // A file that nobody else holds can get no more writes.
        state
            .files
            .retain(|file| Arc::strong_count(file) > 1 || file.is_dirty.load(Ordering::Acquire));
        let is_dirty = |file: &&Arc<WatchedFile>| file.is_dirty.swap(false, Ordering::AcqRel);
        let dirty: Vec<_> = state.files.iter().filter(is_dirty).cloned().collect();
        let has_new_file = std::mem::take(&mut state.has_new_file);
        let has_database_write = std::mem::take(&mut state.has_database_write);
        let mut callbacks = std::mem::take(&mut state.callbacks);
        state.is_syncing = !dirty.is_empty();
        drop(state);

        let outcome = sync_files(&dirty)
            .and_then(|()| if has_new_file { sync_folder(&self.journals) } else { Ok(()) })
            .and_then(|()| if has_database_write { self.sync_database_log() } else { Ok(()) });
        if outcome.is_ok() {
            callbacks.drain(..).for_each(|callback| callback());
        }

        let mut state = self.state();
        state.is_syncing = false;
        state.error =
            outcome.as_ref().err().map(|cause| format!("the disk fails to sync ({cause})"));
        let was_failing = self.is_failing.swap(outcome.is_err(), Ordering::Relaxed);
        match &outcome {
            Ok(()) => state.safe_until = Some(began),
            Err(cause) => {
                dirty.iter().for_each(|file| file.note_write());
                state.has_new_file |= has_new_file;
                state.has_database_write |= has_database_write;
                state.callbacks.append(&mut callbacks);
                if !was_failing {
                    tracing::error!(%cause, "the disk fails to sync; matches wait until it works");
                }
            }
        }
        outcome
    }

    /// SQLite holds no lock on its log, so opening and closing the log here cannot release any of
    /// its locks.
    fn sync_database_log(&self) -> io::Result<()> {
        match File::options().write(true).open(&self.database_log) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            log => log?.sync_data(),
        }
    }
}

fn sync_files(files: &[Arc<WatchedFile>]) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if files.len() > MAX_SINGLE_SYNCS {
        return Ok(rustix::fs::syncfs(&files[0].file)?);
    }
    files.iter().try_for_each(|watched| watched.file.sync_data())
}

/// Makes a folder's entries durable. Only Unix needs that, or allows it.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
