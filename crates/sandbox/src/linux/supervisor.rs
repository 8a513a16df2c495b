//! The process that stands between the host and one program. It adopts whatever the program leaves
//! behind, holds a sandbox to its limits, and at the end kills it all.

use std::{
    fs::{self, Permissions},
    io::{self, BufRead, BufReader, IoSliceMut},
    mem::MaybeUninit,
    net::Shutdown,
    os::{
        fd::{AsFd, OwnedFd},
        unix::{
            fs::PermissionsExt,
            net::UnixStream,
            process::{CommandExt, ExitStatusExt},
        },
    },
    path::Path,
    process::{Command, ExitStatus},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::Errno,
    net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg},
    process::{self, Pid, PidfdFlags, Signal, WaitOptions},
};
use tempfile::TempDir;

use super::{confine, limits, process_tree};
use crate::{
    Ending, Launch,
    files::{TEMP_PREFIX, is_simple},
};

const LOOK_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// Measuring the temporary folder costs more, so it is done at one look in this many.
const LOOKS_PER_FOLDER_CHECK: u64 = 5;

pub fn run() -> io::Result<()> {
    let control = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (mut launch, streams) = receive(&control)?;
    launch.shares_terminal = launch.gets_terminal();
    let mut temp_folder = None;
    let ending = match start(&launch, streams, &mut temp_folder) {
        Ok(program) => {
            let ending = watch(program, &control, &launch, temp_folder.as_ref());
            kill_all(program, &launch);
            ending
        }
        Err(cause) => Some(Ending::NotStarted(cause.to_string())),
    };
    temp_folder.iter().for_each(|folder| make_removable(folder.path()));
    drop(temp_folder);
    // The host may be gone.
    _ = ending.map(|ending| serde_json::to_writer(&control, &ending));
    _ = control.shutdown(Shutdown::Both);
    Ok(())
}

/// The launch, and the program's stdin and stdout.
fn receive(control: &UnixStream) -> io::Result<(Launch, [OwnedFd; 2])> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    recvmsg(control, &mut [IoSliceMut::new(&mut [0])], &mut attached, RecvFlags::CMSG_CLOEXEC)?;
    let streams = match attached.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(streams)) => Vec::from_iter(streams).try_into().ok(),
        _ => None,
    };
    let mut request = String::new();
    BufReader::new(control).read_line(&mut request)?;
    Ok((serde_json::from_str(&request)?, streams.ok_or(io::ErrorKind::InvalidInput)?))
}

fn start(
    launch: &Launch,
    [stdin, stdout]: [OwnedFd; 2],
    temp_folder: &mut Option<TempDir>,
) -> io::Result<Pid> {
    process::set_child_subreaper(Some(process::getpid()))?;
    if launch.sandbox.is_some() {
        let mut builder = tempfile::Builder::new();
        builder.prefix(TEMP_PREFIX).permissions(Permissions::from_mode(0o700));
        // Before the move below, since TMPDIR may be relative.
        *temp_folder = Some(builder.tempdir()?);
    }
    launch.start_in.iter().try_for_each(std::env::set_current_dir)?;
    let script =
        format!("{}{}", if is_simple(&launch.command) { "exec " } else { "" }, launch.command);
    let mut command = match launch.sandbox.as_ref().zip(temp_folder.as_ref()) {
        Some((sandbox, folder)) => confine::command(&script, sandbox, folder.path()),
        None => {
            // Only the terminal's foreground group may read from it, and that is the host's.
            let group = if launch.shares_terminal {
                process::getpgid(process::getppid())?.as_raw_pid()
            } else {
                0
            };
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", &script]).process_group(group);
            shell
        }
    };
    Ok(Pid::from_child(&command.stdin(stdin).stdout(stdout).spawn()?))
}

/// Returns `None` if the host has had enough first.
fn watch(
    program: Pid,
    control: &UnixStream,
    launch: &Launch,
    temp_folder: Option<&TempDir>,
) -> Option<Ending> {
    let (own, exit) = (process::getpid(), process::pidfd_open(program, PidfdFlags::empty()).ok());
    for look in 1.. {
        let awaited = [Some(control.as_fd()), exit.as_ref().map(AsFd::as_fd)].into_iter().flatten();
        let mut awaited =
            Vec::from_iter(awaited.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
        _ = poll(&mut awaited, Some(&LOOK_INTERVAL));
        if !awaited[0].revents().is_empty() {
            break;
        }
        // Bounded, since a program can leave orphans as fast as they are reaped.
        let mut ended = std::iter::from_fn(|| process::wait(WaitOptions::NOHANG).ok()?).take(1024);
        if let Some((_, status)) = ended.find(|(pid, _)| *pid == program) {
            return Some(Ending::Exited(ExitStatus::from_raw(status.as_raw()).to_string()));
        }
        let Some((sandbox, folder)) = launch.sandbox.as_ref().zip(temp_folder) else { continue };
        let mut checked = limits::check_processes(own, sandbox.memory_bytes);
        if look % LOOKS_PER_FOLDER_CHECK == 0 {
            checked = checked.and_then(|()| limits::check_temp_folder(own, folder.path()));
        }
        if let Err(excess) = checked {
            return Some(Ending::OverLimit(excess));
        }
    }
    None
}

fn kill_all(program: Pid, launch: &Launch) {
    let own = process::getpid();
    loop {
        // No process can leave a sandbox's group, and no fork can outrun a signal to a group.
        if launch.sandbox.is_some() || !launch.shares_terminal {
            _ = process::kill_process_group(program, Signal::KILL);
        }
        if !process_tree::is_supported() {
            _ = process::kill_process(program, Signal::KILL);
        }
        let members = Vec::from_iter(process_tree::walk(own).skip(1));
        let killed =
            members.iter().filter(|it| process::kill_process(it.pid, Signal::KILL).is_ok());
        // One that has changed its user cannot be killed, and must not be waited for.
        let options = if killed.count() > 0 { WaitOptions::empty() } else { WaitOptions::NOHANG };
        match process::wait(options) {
            Ok(Some(_)) | Err(Errno::INTR) => {
                while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
            }
            Ok(None) | Err(_) => return,
        }
    }
}

/// A program can make a folder that it may not enter.
fn make_removable(folder: &Path) {
    let mut waiting = vec![folder.to_owned()];
    while let Some(folder) = waiting.pop() {
        _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir()));
        waiting.extend(folders.map(|entry| entry.path()));
    }
}
