//! How much of the disk is free, and a little that is kept back for the host.
//!
//! A file holds that space. When the disk fills up the file is removed and journals stop, so that the
//! host can still end a match, and a replay can take the place of its larger journal.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use fs4::FileExt;
use parking_lot::Mutex;

use crate::Disk;

const SPARE_FILE: &str = "spare";
const SPARE_BYTES: u64 = 4 << 20;
/// With less free than this, a disk counts as full.
const LEAST_BYTES: u64 = 1 << 20;
const MEASURING_PERIOD: Duration = Duration::from_millis(100);

pub(super) struct DiskSpace {
    folder: PathBuf,
    is_full: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    measured: Option<(Instant, Disk)>,
    has_spare: bool,
}

impl DiskSpace {
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.into(), is_full: AtomicBool::new(false), state: Mutex::default() }
    }

    /// `None` if the system does not say. It also gives up or takes back the spare space.
    pub fn measure(&self) -> Option<Disk> {
        let mut state = self.state.lock();
        if let Some((_, disk)) = state.measured.filter(|(at, _)| at.elapsed() < MEASURING_PERIOD) {
            return Some(disk);
        }
        let stats = fs4::statvfs(&self.folder).ok().filter(|stats| stats.total_space() > 0)?;
        let disk = Disk { free_bytes: stats.available_space(), total_bytes: stats.total_space() };
        let spare = self.folder.join(SPARE_FILE);
        if disk.free_bytes < LEAST_BYTES {
            self.is_full.store(true, Ordering::Relaxed);
            _ = fs::remove_file(spare);
            state.has_spare = false;
        } else if !state.has_spare && disk.free_bytes >= SPARE_BYTES + 2 * LEAST_BYTES {
            // Not every file system can do this, and a server works without it.
            _ = File::create(spare).and_then(|file| file.allocate(SPARE_BYTES));
            state.has_spare = true;
            self.is_full.store(false, Ordering::Relaxed);
        }
        state.measured = Some((Instant::now(), disk));
        Some(disk)
    }

    /// Refuses while the disk is full. It costs nothing otherwise.
    pub fn check(&self) -> io::Result<()> {
        let is_full = || self.is_full.load(Ordering::Relaxed);
        if is_full() && self.measure().is_some() && is_full() {
            return Err(io::Error::new(io::ErrorKind::StorageFull, "the disk is full"));
        }
        Ok(())
    }
}
