//! The `tickpit` binary. The command is in `crates/cli`, since the Python package has it too.

use std::{env, process::ExitCode};

/// A step touches many small things once each. This keeps them close together, on huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    tickpit_cli::main(env::args_os().skip(1).collect(), None).into()
}
