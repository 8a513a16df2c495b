//! A program on a system other than Linux: a child process and all that it starts, with no sandbox.

#[cfg_attr(unix, path = "process_group.rs")]
#[cfg_attr(windows, path = "job_object.rs")]
mod group;
#[cfg(test)]
mod tests;

use std::{
    ffi::OsString,
    io,
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use group::Group;

use crate::{Activity, Ending, Launch, Pipes};

const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub fn run_if_helper(_arguments: &[OsString]) {}

pub fn check_support() -> Result<(), String> {
    Err("only Linux has one".into())
}

pub struct Process(Group);

impl Process {
    /// The program's stderr is ours unless `captures_stderr`.
    pub fn start(launch: &Launch, captures_stderr: bool) -> io::Result<(Self, Pipes)> {
        if launch.sandbox.is_some() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        // macOS cannot make a pipe and hide it from children in one step, so another thread's
        // program could inherit one, and keep it from closing.
        static STARTING: Mutex<()> = Mutex::new(());
        let _alone = STARTING.lock();
        let (pipes, stdin, stdout, stderr) = Pipes::new(captures_stderr)?;
        let mut shell = group::shell(&launch.command);
        crate::without_secrets(&mut shell).stdin(stdin).stdout(stdout).stderr(stderr);
        if let Some(folder) = &launch.start_in {
            shell.current_dir(folder);
        }
        Ok((Self(Group::spawn(shell, launch.gets_terminal())?), pipes))
    }

    pub fn activity(&self) -> Option<Activity> {
        None
    }

    pub fn has_unread_input(&self) -> Option<bool> {
        None
    }

    pub fn release_stdin(&mut self) {}

    /// Waits up to this long for the program to end.
    pub fn ending_within(&mut self, timeout: Duration) -> Option<Ending> {
        let start = Instant::now();
        loop {
            match self.0.try_wait().ok()? {
                Some(status) => return Some(Ending::Exited(status.to_string())),
                None if start.elapsed() >= timeout => return None,
                None => thread::sleep(POLL_INTERVAL),
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct ThreadProbe {}

impl ThreadProbe {
    pub fn attach(&self) {}

    pub fn is_runnable(&self) -> bool {
        false
    }
}
