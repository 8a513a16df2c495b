//! A program on a system other than Linux: a plain child process, with no sandbox.

#[cfg(unix)]
mod groups;

use std::{
    io,
    process::{Child, Command, Stdio},
    time::Duration,
};

use crate::{Activity, Ending, Launch, Pipes};

pub fn run_if_helper() {}

pub fn check_support() -> Result<(), String> {
    Err("only Linux has one".into())
}

pub struct Process(Child);

impl Process {
    /// The program's stderr is ours unless `captures_stderr`.
    pub fn start(launch: &Launch, captures_stderr: bool) -> io::Result<(Self, Pipes)> {
        if launch.sandbox.is_some() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let ((its_stdin, stdin), (stdout, its_stdout)) = (io::pipe()?, io::pipe()?);
        let (stderr, its_stderr) = captures_stderr.then(io::pipe).transpose()?.unzip();
        let (program, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut shell = Command::new(program);
        crate::without_secrets(&mut shell)
            .args([flag, &launch.command])
            .stdin(its_stdin)
            .stdout(its_stdout);
        shell.stderr(its_stderr.map_or_else(Stdio::inherit, Stdio::from));
        if let Some(folder) = &launch.start_in {
            shell.current_dir(folder);
        }
        #[cfg(unix)]
        let child = if launch.shares_terminal { shell.spawn() } else { groups::spawn(&mut shell) }?;
        #[cfg(not(unix))]
        let child = shell.spawn()?;
        Ok((Self(child), Pipes { stdin, stdout, stderr }))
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
        let status = wait_timeout::ChildExt::wait_timeout(&mut self.0, timeout).ok()??;
        Some(Ending::Exited(status.to_string()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The whole group, since the shell may have started the real program as a child.
        #[cfg(unix)]
        groups::end(&self.0);
        _ = self.0.kill();
        _ = self.0.wait();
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
