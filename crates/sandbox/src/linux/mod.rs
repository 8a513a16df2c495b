//! A program on Linux, as its host sees it.
//!
//! The host starts a [supervisor](supervisor) and sends it the program's pipes over a socket. When
//! that socket closes, however the host has ended, the supervisor kills all that the program has
//! started. For a sandbox the supervisor starts `tickpit` once more, to [confine](confine) itself
//! and then become the program.

mod confine;
mod environment;
mod limits;
mod process_tree;
mod supervisor;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64"))]
mod syscalls;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")))]
mod syscalls {
    pub fn restrict(_has_scopes: bool) -> Result<(), &'static str> {
        Err("there is no filter for this kind of processor")
    }
}

use std::{
    ffi::OsString,
    io::{self, IoSlice, PipeWriter, Read, Write},
    mem::MaybeUninit,
    net::Shutdown,
    os::{
        fd::{AsFd, OwnedFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    process::{Child, Command, Stdio},
    sync::{Arc, OnceLock},
    time::Duration,
};

use rustix::{
    net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg},
    process::Pid,
};

use crate::{Activity, Ending, Launch, Launcher, Pipes};

/// The first argument of `tickpit` when it is started as a helper.
const SUPERVISE: &str = "--supervise-program";
const CONFINE: &str = "--confine-program";

/// Does not return if this process was started as a supervisor or to confine a program.
pub fn run_if_helper(arguments: &[OsString]) {
    let outcome = match arguments {
        [role] if role == SUPERVISE => supervisor::run(),
        [role, rest @ ..] if role == CONFINE => Err(confine::run(rest)),
        _ => return,
    };
    outcome.as_ref().inspect_err(|cause| eprintln!("error: {cause}")).ok();
    std::process::exit(outcome.map_or(125, |()| 0));
}

/// Says what this system lacks, if it cannot make a sandbox.
pub fn check_support() -> Result<(), String> {
    if !process_tree::is_supported() {
        return Err("its /proc does not list a process's children".into());
    }
    // A thread's restrictions end with it.
    let trial = std::thread::spawn(|| confine::restrict(&[]).map_err(|cause| cause.to_string()));
    trial.join().unwrap_or(Err("trying one failed".into()))
}

fn helper(role: &str) -> Command {
    let mut command = Launcher::installed().unwrap_or_else(|| {
        // Unlike the binary's path, this holds even if an upgrade replaces the file.
        let mut binary = Command::new("/proc/self/exe");
        binary.arg0("tickpit");
        binary
    });
    crate::without_secrets(&mut command).arg(role);
    command
}

pub struct Process {
    supervisor: Child,
    control: UnixStream,
    /// To see how much of its input the program has yet to read.
    stdin: Option<PipeWriter>,
    ending: Vec<u8>,
}

impl Process {
    /// The program's stderr is ours unless `captures_stderr`.
    pub fn start(launch: &Launch, captures_stderr: bool) -> io::Result<(Self, Pipes)> {
        let (pipes, its_stdin, its_stdout, its_stderr) = Pipes::new(captures_stderr)?;
        let (control, its_control) = UnixStream::pair()?;
        let supervisor = helper(SUPERVISE)
            .stdin(OwnedFd::from(its_control))
            .stdout(Stdio::null())
            .stderr(its_stderr)
            // A Ctrl-C must not end it before it has ended the program.
            .process_group(0)
            .spawn()?;
        let mut process = Self { supervisor, control, stdin: None, ending: Vec::new() };
        process.stdin = Some(pipes.stdin.try_clone()?);

        let streams = [its_stdin.as_fd(), its_stdout.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&streams));
        sendmsg(&process.control, &[IoSlice::new(b" ")], &mut attached, SendFlags::NOSIGNAL)?;
        let mut request = serde_json::to_vec(launch)?;
        request.push(b'\n');
        process.control.write_all(&request)?;
        Ok((process, pipes))
    }

    pub fn activity(&self) -> Option<Activity> {
        process_tree::activity(Pid::from_child(&self.supervisor))
    }

    pub fn has_unread_input(&self) -> Option<bool> {
        Some(rustix::io::ioctl_fionread(self.stdin.as_ref()?).ok()? > 0)
    }

    /// The program sees the end of its input once [`Pipes::stdin`] is dropped too.
    pub fn release_stdin(&mut self) {
        self.stdin = None;
    }

    /// Waits up to this long for the program to end.
    pub fn ending_within(&mut self, timeout: Duration) -> Option<Ending> {
        self.control.set_read_timeout(Some(timeout.max(Duration::from_micros(1)))).ok()?;
        self.control.read_to_end(&mut self.ending).ok()?;
        let killed = |_| Ending::Exited("a signal to its supervisor".into());
        Some(serde_json::from_slice(&self.ending).unwrap_or_else(killed))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.control.shutdown(Shutdown::Both);
        _ = self.supervisor.wait();
    }
}

/// Tells whether one of our own threads has work that it has yet to do.
#[derive(Clone, Default)]
pub struct ThreadProbe(Arc<OnceLock<Pid>>);

impl ThreadProbe {
    /// To be called by that thread.
    pub fn attach(&self) {
        _ = self.0.set(rustix::thread::gettid());
    }

    pub fn is_runnable(&self) -> bool {
        self.0.get().is_none_or(|&thread| process_tree::is_own_thread_runnable(thread))
    }
}
