//! How much a sandboxed program may use. The kernel's own limits hold for each process and each
//! file, so the supervisor watches the totals.

use std::{fs, io, os::unix::fs::MetadataExt, path::Path};

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};
use walkdir::WalkDir;

use super::process_tree::{Member, walk};

const MAX_PROCESSES: usize = 64;
const MAX_THREADS: usize = 256;
const MAX_OPEN_FILES: u64 = 256;
const MAX_TEMP_BYTES: u64 = 256 << 20;
const MAX_TEMP_FILES: usize = 4096;

/// The kernel counts all of a user's threads together, and none of root's. This only keeps the machine
/// alive until the supervisor looks.
const SPARE_THREADS: u64 = 8192;

/// Sets the limits of this process, which its children inherit.
pub fn impose(memory_bytes: u64) -> io::Result<()> {
    let load = fs::read_to_string("/proc/loadavg")?;
    let threads: Option<u64> = load.split(['/', ' ']).nth(4).and_then(|it| it.parse().ok());
    for (resource, most) in [
        // Java and Node reserve far more addresses than they use, so the address space is left free.
        (Resource::Data, memory_bytes),
        (Resource::Fsize, MAX_TEMP_BYTES),
        (Resource::Nofile, MAX_OPEN_FILES),
        (Resource::Nproc, threads.map_or(u64::MAX, |threads| threads + SPARE_THREADS)),
        (Resource::Core, 0),
        (Resource::Rtprio, 0),
        (Resource::Nice, 0),
    ] {
        let most = Some(most.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    Ok(())
}

/// Checks the processes below this one. The error says what the program did.
pub fn check_processes(supervisor: Pid, memory_bytes: u64) -> Result<(), String> {
    let (mut threads, mut bytes) = (0, 0);
    for (count, member) in walk(supervisor).enumerate().skip(1) {
        threads += member.threads.len();
        bytes += member.memory_bytes();
        if count > MAX_PROCESSES {
            return Err(format!("it had over {MAX_PROCESSES} processes"));
        } else if threads > MAX_THREADS {
            return Err(format!("it had over {MAX_THREADS} threads"));
        }
    }
    let exact = || walk(supervisor).skip(1).map(|member| member.own_memory_bytes()).sum::<u64>();
    if bytes > memory_bytes && exact() > memory_bytes {
        return Err(format!(
            "it used over {} MiB of memory; see --exec-memory",
            memory_bytes >> 20
        ));
    }
    Ok(())
}

pub fn check_temp_folder(supervisor: Pid, folder: &Path) -> Result<(), String> {
    let mut bytes: u64 = walk(supervisor).skip(1).map(|member| deleted_bytes(&member)).sum();
    for (count, entry) in WalkDir::new(folder).into_iter().enumerate() {
        match entry.map_err(io::Error::from).and_then(|entry| entry.path().symlink_metadata()) {
            _ if count > MAX_TEMP_FILES => {
                return Err(format!("it made over {MAX_TEMP_FILES} temporary files"));
            }
            Ok(metadata) => bytes += 512 * metadata.blocks(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(_) => return Err("it made a temporary folder that cannot be measured".into()),
        }
    }
    if bytes > MAX_TEMP_BYTES {
        return Err(format!("it wrote over {} MiB of temporary files", MAX_TEMP_BYTES >> 20));
    }
    Ok(())
}

/// A file that is open takes room after it has been deleted.
fn deleted_bytes(member: &Member) -> u64 {
    let open = fs::read_dir(format!("/proc/{}/fd", member.pid)).into_iter().flatten().flatten();
    let files = open.filter_map(|entry| fs::metadata(entry.path()).ok());
    files.filter(|file| file.is_file() && file.nlink() == 0).map(|file| 512 * file.blocks()).sum()
}
