//! Starting `tickpit` again: as a program's supervisor, or as a load test's server.

use std::{env, ffi::OsString, io, process::Command, sync::OnceLock};

/// How to start `tickpit` where it is not this process's own executable, as in the Python package.
pub struct Launcher {
    pub program: OsString,
    /// What comes before the arguments of `tickpit`.
    pub arguments: Vec<OsString>,
}

static LAUNCHER: OnceLock<Launcher> = OnceLock::new();

impl Launcher {
    /// Only the first counts.
    pub fn install(self) {
        _ = LAUNCHER.set(self);
    }

    pub(crate) fn installed() -> Option<Command> {
        let Self { program, arguments } = LAUNCHER.get()?;
        let mut command = Command::new(program);
        command.args(arguments);
        Some(command)
    }
}

/// The command that runs this same `tickpit`.
pub fn own_command() -> io::Result<Command> {
    Launcher::installed().map_or_else(|| env::current_exe().map(Command::new), Ok)
}
