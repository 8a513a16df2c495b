//! A program in a job object. Windows ends all that is in it once the host lets go of it or dies.

use std::{
    io,
    os::windows::process::CommandExt,
    process::{Command, ExitStatus},
};

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};

/// `cmd` does not know the backslashes with which `Command::arg` escapes quotes. With `/S` it takes
/// the outer pair of quotes off, and leaves the rest as typed.
pub fn shell(script: &str) -> Command {
    let mut shell = Command::new("cmd");
    shell.args(["/D", "/S", "/C"]).raw_arg(format!("\"{script}\""));
    shell
}

pub struct Group(Box<dyn ChildWrapper>);

impl Group {
    /// A job keeps no program from the console.
    pub fn spawn(program: Command, _shares_terminal: bool) -> io::Result<Self> {
        CommandWrap::from(program).wrap(KillOnDrop).wrap(JobObject).spawn().map(Self)
    }

    /// Of the program itself, whatever it has left running.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.inner_mut().try_wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        _ = self.0.kill();
    }
}
