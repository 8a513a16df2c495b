//! Starting other people's programs: what each may read, confining it to that, measuring it, and
//! ending all that it has started.
//!
//! On Linux each [`Process`] has a supervisor, which is `tickpit` started again. So a binary
//! that uses this crate must call [`run_if_helper`] first. Other systems have no sandbox.

mod files;
mod launcher;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
#[cfg_attr(target_os = "linux", expect(dead_code))]
mod portable;

use std::{
    io::{self, PipeReader, PipeWriter},
    path::PathBuf,
    process::Stdio,
};

pub use files::{Grants, Submission, Submissions, imported_sources};
pub use launcher::{Launcher, own_command};
#[cfg(target_os = "linux")]
pub use linux::{Process, ThreadProbe, check_support, run_if_helper};
#[cfg(not(target_os = "linux"))]
pub use portable::{Process, ThreadProbe, check_support, run_if_helper};
use serde::{Deserialize, Serialize};

/// A program has no use for these, and might log its environment.
const SECRET_VARIABLES: [&str; 5] = [
    "TICKPIT_DATABASE_URL",
    "TICKPIT_HOST_TOKEN",
    "TICKPIT_KEY",
    "TICKPIT_SEAT_TOKEN",
    "TICKPIT_TOKEN",
];

fn without_secrets(command: &mut std::process::Command) -> &mut std::process::Command {
    SECRET_VARIABLES.iter().fold(command, |command, name| command.env_remove(name))
}

/// How to start a program.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Launch {
    /// A shell command.
    pub command: String,
    /// `None` is the current folder.
    pub start_in: Option<PathBuf>,
    /// Whether the program may use the terminal, as a debugger does. A sandbox has none.
    pub shares_terminal: bool,
    pub sandbox: Option<Sandbox>,
}

impl Launch {
    /// With no terminal, the host's process group may be an orphan. If a member is stopped when the
    /// program leaves such a group, the kernel hangs up on all of them.
    fn gets_terminal(&self) -> bool {
        self.shares_terminal && std::fs::File::open("/dev/tty").is_ok()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sandbox {
    pub grants: Grants,
    /// For all of the program's processes together.
    pub memory_bytes: u64,
}

/// Our ends of a program's standard streams.
pub struct Pipes {
    pub stdin: PipeWriter,
    pub stdout: PipeReader,
    /// `None` if it writes straight to our own stderr.
    pub stderr: Option<PipeReader>,
}

impl Pipes {
    /// Also returns the program's ends: its stdin, its stdout and its stderr.
    fn new(captures_stderr: bool) -> io::Result<(Self, PipeReader, PipeWriter, Stdio)> {
        let ((its_stdin, stdin), (stdout, its_stdout)) = (io::pipe()?, io::pipe()?);
        let (stderr, its_stderr) = captures_stderr.then(io::pipe).transpose()?.unzip();
        let its_stderr = its_stderr.map_or_else(Stdio::inherit, Stdio::from);
        Ok((Self { stdin, stdout, stderr }, its_stdin, its_stdout, its_stderr))
    }
}

/// Why a program is no longer running.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// With its status in words, such as `exit status: 3`.
    Exited(String),
    /// The sandbox ended it. The text says what it did, such as `it started over 64 processes`.
    OverLimit(String),
    /// It could not be started, through no fault of its own.
    NotStarted(String),
}

/// What a program and all that it has started are doing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Activity {
    /// The CPU time of all its threads so far, in steps of about 10 ms.
    pub cpu: std::time::Duration,
    /// Whether a thread is on a core, or is waiting for one.
    pub is_runnable: bool,
}
