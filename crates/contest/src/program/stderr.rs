//! Keeping what programs write on stderr, up to a limit.

use std::{
    io::{self, Read},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::Duration,
};

/// This much of the start is kept, and as much of the end, where a crash is reported.
const KEPT_BYTES: usize = 32 * 1024;

/// A process that has left its group can hold the pipe open for ever.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

pub struct StderrLog {
    kept: Arc<Mutex<KeptOutput>>,
    /// Each reader holds a sender until its pipe closes.
    readers: (Sender<()>, Receiver<()>),
}

#[derive(Default)]
struct KeptOutput {
    bytes: Vec<u8>,
    dropped: usize,
}

impl Default for StderrLog {
    fn default() -> Self {
        Self { kept: Arc::default(), readers: mpsc::channel() }
    }
}

impl StderrLog {
    pub(super) fn follow(&self, mut pipe: impl Read + Send + 'static) -> io::Result<()> {
        let (kept, is_reading) = (Arc::clone(&self.kept), self.readers.0.clone());
        let read = move || {
            let mut chunk = [0; 8192];
            while let Ok(count @ 1..) = pipe.read(&mut chunk) {
                let KeptOutput { bytes, dropped } =
                    &mut *kept.lock().unwrap_or_else(PoisonError::into_inner);
                bytes.extend_from_slice(&chunk[..count]);
                if bytes.len() > 2 * KEPT_BYTES {
                    *dropped += bytes.drain(KEPT_BYTES..bytes.len() - KEPT_BYTES).len();
                }
            }
            drop(is_reading);
        };
        thread::Builder::new().spawn(read).map(drop)
    }

    /// Call it once the programs have ended.
    pub fn take(self) -> Vec<u8> {
        let (own, readers) = self.readers;
        drop(own);
        _ = readers.recv_timeout(CLOSE_TIMEOUT);
        let KeptOutput { mut bytes, dropped } =
            std::mem::take(&mut *self.kept.lock().unwrap_or_else(PoisonError::into_inner));
        if dropped > 0 {
            bytes.splice(
                KEPT_BYTES..KEPT_BYTES,
                format!("\n[{dropped} bytes left out]\n").into_bytes(),
            );
        }
        bytes
    }
}
