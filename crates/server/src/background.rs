//! Threads for long work that no match may wait for.

use std::{io, thread, time::Duration};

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

/// The time that this thread has had a core for, which a busy machine does not add to.
#[cfg(unix)]
pub(crate) fn thread_time() -> Duration {
    use rustix::time::{ClockId, clock_gettime};
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

#[cfg(not(unix))]
pub(crate) fn thread_time() -> Duration {
    use std::{sync::LazyLock, time::Instant};
    static BEGAN: LazyLock<Instant> = LazyLock::new(Instant::now);
    BEGAN.elapsed()
}
