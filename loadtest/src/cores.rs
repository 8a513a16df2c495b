//! Keeping the players and their own server off each other's cores, so that neither is timed
//! waiting for the other. This works only on Linux. Elsewhere they share the cores.

use std::{io, num::NonZero};

use tokio::runtime::{Builder, Runtime};

pub struct Cores {
    server: Vec<usize>,
    players: Vec<usize>,
}

impl Cores {
    /// Assigns half of the cores to the server and half to the players, but at most `most` to each.
    pub fn split(most: usize) -> Self {
        let all = affinity::get();
        let half = (all.len() / 2).min(most);
        Self { server: all[..half].to_vec(), players: all[all.len() - half..].to_vec() }
    }

    /// Pins nothing. This is for a server that runs elsewhere.
    pub fn unsplit() -> Self {
        Self { server: Vec::new(), players: Vec::new() }
    }

    /// Runs `start` on the server's cores, so that a process which it spawns inherits them. This
    /// thread then moves to the players' cores.
    pub fn on_server_cores<T>(&self, start: impl FnOnce() -> T) -> T {
        affinity::set(&self.server);
        let started = start();
        affinity::set(&self.players);
        started
    }

    /// A runtime on the players' cores.
    pub fn runtime(&self) -> io::Result<Runtime> {
        affinity::set(&self.players);
        match std::thread::available_parallelism().map_or(1, NonZero::get) {
            1 => Builder::new_current_thread(),
            _ => Builder::new_multi_thread(),
        }
        .enable_all()
        .build()
    }
}

#[cfg(target_os = "linux")]
mod affinity {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    pub fn get() -> Vec<usize> {
        let allowed = sched_getaffinity(None).unwrap_or_default();
        (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect()
    }

    /// An empty list is refused, which leaves the thread where it was.
    pub fn set(cores: &[usize]) {
        let mut allowed = CpuSet::new();
        cores.iter().for_each(|&core| allowed.set(core));
        _ = sched_setaffinity(None, &allowed);
    }
}

#[cfg(not(target_os = "linux"))]
mod affinity {
    pub fn get() -> Vec<usize> {
        Vec::new()
    }

    pub fn set(_: &[usize]) {}
}
