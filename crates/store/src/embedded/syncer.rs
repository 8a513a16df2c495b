//! The thread that gets journals onto the disk: all of them now and then, and one at once on request.
//!
//! After a failed sync the system may forget the unwritten bytes, and report success the next time.
//! So each file's bytes are kept until they are synced, and are written again after a failure.

use std::{
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// Writes are promised to reach the disk within a second. This leaves a quarter of it for the sync.
const PERIOD: Duration = Duration::from_millis(750);

/// More files than this are synced with one call for their whole file system, where the platform
/// has such a call. Synced separately, each file would wait for a flush of its own.
#[cfg(target_os = "linux")]
const MAX_SINGLE_SYNCS: usize = 8;

/// A buffer that a burst of writes has grown is not kept.
const KEPT_BUFFER_BYTES: usize = 16 << 10;

/// Asks for one file to be synced now, or for all.
type Request = (Option<Arc<WatchedFile>>, oneshot::Sender<Result<(), String>>);

/// Its thread ends when all clones have been dropped.
#[derive(Clone)]
pub(super) struct Syncer {
    shared: Arc<Shared>,
    requests: mpsc::Sender<Request>,
}

struct Shared {
    /// Only Unix can open a folder. It stays open, since a sync reports only the errors that came after that.
    journals: Option<File>,
    is_failing: AtomicBool,
    state: Mutex<State>,
}

struct State {
    files: Vec<Arc<WatchedFile>>,
    has_new_file: bool,
    /// When the last full round that worked began. All that was written before then is safe.
    safe_until: Instant,
    error: Option<String>,
    /// A failure has hit something that cannot be written again, so no later success is believed.
    is_beyond_repair: bool,
}

pub(super) struct WatchedFile {
    file: File,
    unsynced: Mutex<Unsynced>,
}

/// The end of a file, which the disk is not known to have.
struct Unsynced {
    start: u64,
    bytes: Vec<u8>,
    /// False until the first sync, which covers the file's length and what an earlier process wrote.
    has_been_synced: bool,
    has_sync_failed: bool,
    /// A write that failed may have moved the file's cursor.
    has_write_failed: bool,
}

impl WatchedFile {
    fn is_dirty(&self) -> bool {
        let unsynced = self.unsynced.lock();
        !unsynced.bytes.is_empty() || !unsynced.has_been_synced
    }

    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        let (unsynced, mut file) = (&mut *self.unsynced.lock(), &self.file);
        if std::mem::replace(&mut unsynced.has_write_failed, true) {
            file.seek(SeekFrom::Start(unsynced.start + unsynced.bytes.len() as u64))?;
        }
        file.write_all(bytes)?;
        unsynced.has_write_failed = false;
        unsynced.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// Returns how many bytes a sync that begins now will cover.
    fn prepare_sync(&self) -> io::Result<usize> {
        let (unsynced, mut file) = (&mut *self.unsynced.lock(), &self.file);
        if unsynced.has_sync_failed {
            unsynced.has_write_failed = true;
            file.seek(SeekFrom::Start(unsynced.start))?;
            file.write_all(&unsynced.bytes)?;
            unsynced.has_sync_failed = false;
        }
        Ok(unsynced.bytes.len())
    }

    fn note_sync(&self, count: usize) {
        let mut unsynced = self.unsynced.lock();
        unsynced.start += count as u64;
        unsynced.bytes.drain(..count);
        unsynced.bytes.shrink_to(KEPT_BUFFER_BYTES);
        unsynced.has_been_synced = true;
    }

    /// Returns whether all that may be lost can be written again.
    fn note_failure(&self) -> bool {
        let mut unsynced = self.unsynced.lock();
        unsynced.has_sync_failed = true;
        unsynced.has_been_synced || unsynced.start == 0
    }
}

impl Syncer {
    pub fn start(journals: &Path) -> io::Result<Self> {
        let state = Mutex::new(State {
            files: Vec::new(),
            has_new_file: false,
            safe_until: Instant::now(),
            error: None,
            is_beyond_repair: false,
        });
        let journals = cfg!(unix).then(|| File::open(journals)).transpose()?;
        let shared = Arc::new(Shared { journals, is_failing: AtomicBool::new(false), state });
        let ((requests, inbox), worker) = (mpsc::channel(), Arc::clone(&shared));
        thread::Builder::new().name("syncer".into()).spawn(move || worker.serve(&inbox))?;
        Ok(Self { shared, requests })
    }

    /// The file's cursor must be at its end, which is at `length`.
    pub fn watch(&self, file: File, length: u64) -> Arc<WatchedFile> {
        let unsynced = Mutex::new(Unsynced {
            start: length,
            bytes: Vec::new(),
            has_been_synced: false,
            has_sync_failed: false,
            has_write_failed: false,
        });
        let (file, mut state) =
            (Arc::new(WatchedFile { file, unsynced }), self.shared.state.lock());
        state.files.push(Arc::clone(&file));
        state.has_new_file = true;
        file
    }

    /// Refuses while syncs fail, so that no match runs far ahead of the disk.
    pub fn append(&self, file: &WatchedFile, bytes: &[u8]) -> io::Result<()> {
        if self.shared.is_failing.load(Ordering::Relaxed) {
            return Err(io::Error::other(
                self.shared.state.lock().error.clone().unwrap_or_default(),
            ));
        }
        file.append(bytes)
    }

    /// Waits until this file is on the disk, or with `None` until all are.
    pub async fn sync(&self, file: Option<&Arc<WatchedFile>>) -> io::Result<()> {
        if file.is_some_and(|file| !file.is_dirty()) {
            return Ok(());
        }
        let (done, outcome) = oneshot::channel();
        _ = self.requests.send((file.cloned(), done));
        outcome.await.map_err(io::Error::other)?.map_err(io::Error::other)
    }

    /// An upper bound on the age of the oldest unsynced write, and the error if syncs are failing.
    pub fn status(&self) -> (Duration, Option<String>) {
        let state = self.shared.state.lock();
        let is_behind = state.files.iter().any(|file| file.is_dirty());
        (if is_behind { state.safe_until.elapsed() } else { Duration::ZERO }, state.error.clone())
    }
}

impl Shared {
    fn serve(&self, inbox: &mpsc::Receiver<Request>) {
        let mut due = Instant::now() + PERIOD;
        loop {
            let first = match inbox.recv_timeout(due.saturating_duration_since(Instant::now())) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
            let (wanted, waiting): (Vec<_>, Vec<_>) =
                first.into_iter().chain(inbox.try_iter()).unzip();
            let is_due = Instant::now() >= due || self.is_failing.load(Ordering::Relaxed);
            let wanted = wanted.into_iter().collect::<Option<Vec<_>>>().filter(|_| !is_due);
            if wanted.is_none() {
                due = Instant::now() + PERIOD;
            }
            let outcome = self.run_round(wanted);
            waiting.into_iter().for_each(|done| _ = done.send(outcome.clone()));
        }
    }

    /// Syncs these files, or with `None` all that need it.
    fn run_round(&self, wanted: Option<Vec<Arc<WatchedFile>>>) -> Result<(), String> {
        let (began, is_full, mut state) = (Instant::now(), wanted.is_none(), self.state.lock());
        if state.is_beyond_repair {
            return Err(state.error.clone().unwrap_or_default());
        }
        let mut files = wanted.unwrap_or_else(|| {
            // A file that nobody else holds can get no more writes.
            state.files.retain(|file| Arc::strong_count(file) > 1 || file.is_dirty());
            state.files.clone()
        });
        let has_new_file = std::mem::take(&mut state.has_new_file);
        drop(state);
        files.retain(|file| file.is_dirty());
        files.sort_by_key(Arc::as_ptr);
        files.dedup_by_key(|file| Arc::as_ptr(file));

        let counts = self.sync_files(&files);
        let folder = self.journals.as_ref().filter(|_| has_new_file && counts.is_ok());
        let (outcome, is_beyond_repair) = match (counts, folder.map_or(Ok(()), File::sync_all)) {
            (Ok(counts), Ok(())) => {
                files.iter().zip(counts).for_each(|(file, count)| file.note_sync(count));
                (Ok(()), false)
            }
            (Err(cause), _) => {
                // One call may have covered every file, and the error need not be of those that were asked for.
                let all = self.state.lock().files.clone();
                (Err(cause), all.iter().filter(|file| !file.note_failure()).count() > 0)
            }
            (_, Err(cause)) => (Err(cause), true),
        };
        let fix =
            if is_beyond_repair { "; check the disk, and then restart the server" } else { "" };
        let outcome = outcome.map_err(|cause| format!("the disk fails to sync ({cause}){fix}"));

        let mut state = self.state.lock();
        (state.error, state.is_beyond_repair) = (outcome.clone().err(), is_beyond_repair);
        let was_failing = self.is_failing.swap(outcome.is_err(), Ordering::Relaxed);
        match &outcome {
            Ok(()) if is_full => state.safe_until = began,
            Ok(()) => {}
            Err(cause) => {
                state.has_new_file |= has_new_file;
                if !was_failing || is_beyond_repair {
                    tracing::error!(cause, "matches wait until their journals are on the disk");
                }
            }
        }
        outcome
    }

    /// Returns how many bytes of each file were synced.
    fn sync_files(&self, files: &[Arc<WatchedFile>]) -> io::Result<Vec<usize>> {
        let counts = files.iter().map(|file| file.prepare_sync()).collect::<io::Result<_>>()?;
        #[cfg(target_os = "linux")]
        if let Some(folder) = self.journals.as_ref().filter(|_| files.len() > MAX_SINGLE_SYNCS) {
            rustix::fs::syncfs(folder)?;
            return Ok(counts);
        }
        files.iter().try_for_each(|watched| watched.file.sync_data()).map(|()| counts)
    }
}

/// Makes a folder's entries durable. Only Unix needs that, or allows it.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
