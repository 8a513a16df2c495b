//! A program in a process group of its own, so that all that it starts ends with it.

use std::{
    io,
    os::unix::process::CommandExt,
    process::{Child, Command, ExitStatus, Stdio},
};

use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};

/// Its stdin is a pipe from the host, which closes however the host ends, even by SIGKILL.
const GUARD_SCRIPT: &str = "read -r _; kill -s KILL 0";

pub fn shell(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script]);
    shell
}

pub struct Group {
    program: Child,
    /// The group's leader. Only the host's own group may read the terminal, so a program that
    /// shares the terminal stays in that, and has no guard.
    guard: Option<Box<dyn ChildWrapper>>,
}

impl Group {
    pub fn spawn(mut program: Command, shares_terminal: bool) -> io::Result<Self> {
        let guard = (!shares_terminal).then(spawn_guard).transpose()?;
        if let Some(guard) = &guard {
            program.process_group(guard.id().cast_signed());
        }
        Ok(Self { program: program.spawn()?, guard })
    }

    /// Of the program itself, whatever it has left running.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.program.try_wait()
    }
}

fn spawn_guard() -> io::Result<Box<dyn ChildWrapper>> {
    let mut guard = shell(GUARD_SCRIPT);
    crate::without_secrets(&mut guard);
    guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    CommandWrap::from(guard).wrap(ProcessGroup::leader()).spawn()
}

impl Drop for Group {
    fn drop(&mut self) {
        _ = self.program.kill();
        _ = self.program.wait();
        self.guard.iter_mut().for_each(|guard| _ = guard.kill());
    }
}
