//! The threads that a server runs on.

use std::io;

use futures_util::future::LocalBoxFuture;
use tokio::runtime::Builder;

/// Runs a server's whole life. With one thread, the scheduler's loop is compiled where `block_on`
/// is called, so that must be in this crate, which is optimised.
pub fn run_on_threads(threads: usize, hosting: LocalBoxFuture<'_, ()>) -> io::Result<()> {
    // With one thread, the runtime without work stealing is faster.
    let mut runtime =
        if threads == 1 { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    let runtime = runtime.worker_threads(threads).enable_all().build()?;
    runtime.block_on(hosting);
    // All that matters is on the disk. A half-built arena is not worth waiting for.
    runtime.shutdown_background();
    Ok(())
}
