//! Threads for long work that no match may wait for.

use std::{io, thread};

/// Each gets a thread of its own, since a thread's priority cannot be raised again.
pub(crate) fn spawn(
    name: &str,
    niceness: i32,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    let lowered = move || {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), niceness);
        #[cfg(not(target_os = "linux"))]
        let _ = niceness;
        work();
    };
    thread::Builder::new().name(name.into()).spawn(lowered).map(drop)
}
