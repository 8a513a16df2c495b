//! The signals that ask a long command to stop.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

/// SIGTERM and Ctrl-C.
pub struct StopRequests {
    #[cfg(unix)]
    signals: [Signal; 2],
}

#[cfg(unix)]
impl StopRequests {
    pub fn listen() -> io::Result<Self> {
        // Once this is caught, a limit on file sizes fails the write and does not end the process.
        drop(signal(SignalKind::from_raw(signal_hook::consts::SIGXFSZ))?);
        Ok(Self { signals: [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?] })
    }

    pub async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.signals;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(not(unix))]
impl StopRequests {
    pub fn listen() -> io::Result<Self> {
        Ok(Self {})
    }

    pub async fn next(&mut self) {
        _ = tokio::signal::ctrl_c().await;
    }
}
