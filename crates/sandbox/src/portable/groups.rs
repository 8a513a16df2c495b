//! The process groups of running programs.
//!
//! Each program has a group of its own, so that it can be ended along with its children. That also
//! hides it from a Ctrl-C meant for the run, so the run kills the groups before it exits.

use std::{
    process::Child,
    sync::{Mutex, MutexGuard, Once, PoisonError},
};

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
};

static RUNNING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<Pid>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a command as the leader of a new group.
pub fn spawn(command: &mut std::process::Command) -> std::io::Result<Child> {
    static WATCH: Once = Once::new();
    WATCH.call_once(end_all_when_interrupted);
    // Held from before the start, so that an interruption cannot come in between.
    let mut running = running();
    let child = std::os::unix::process::CommandExt::process_group(command, 0).spawn()?;
    running.push(Pid::from_child(&child));
    Ok(child)
}

pub fn end(leader: &Child) {
    let group = Pid::from_child(leader);
    _ = kill_process_group(group, Signal::KILL);
    running().retain(|&other| other != group);
}

fn end_all_when_interrupted() {
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGHUP]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let running = running();
            running.iter().for_each(|&group| _ = kill_process_group(group, Signal::KILL));
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}
