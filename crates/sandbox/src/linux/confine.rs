//! Giving up all that a sandboxed program may not do, and then becoming that program.

use std::{
    error::Error,
    ffi::OsString,
    io,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::Command,
};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetStatus, Scope, path_beneath_rules,
};
use rustix::{
    process::{self, Signal},
    thread::{CapabilitySet, CapabilitySets, set_capabilities},
};

use super::{CONFINE, environment, helper, limits, syscalls};
use crate::Sandbox;

/// The newest version whose rights are used. An older kernel enforces those that it knows, and the
/// [system call filter](syscalls) stands in for the rest.
const LANDLOCK: ABI = ABI::V6;

/// Each path's argument begins with one of these.
const READ: &str = "read";
const LIST: &str = "list";
const WRITE: &str = "write";

/// The command that [`run`] carries out.
pub fn command(script: &str, sandbox: &Sandbox, temp_folder: &Path) -> Command {
    let mut command = helper(CONFINE);
    command.arg(script).arg(sandbox.memory_bytes.to_string()).arg(temp_folder);
    let mut allow = |right, path: &Path| _ = command.arg(right).arg(path);
    sandbox.grants.read.iter().for_each(|path| allow(READ, path));
    sandbox.grants.list.iter().for_each(|path| allow(LIST, path));
    // Other processes' folders would show the host's command line, and with it the seed.
    allow(READ, Path::new("/proc/self"));
    allow(WRITE, Path::new("/dev/null"));
    allow(WRITE, temp_folder);
    command
}

/// Returns only if it fails.
pub fn run(arguments: &[OsString]) -> io::Error {
    let [script, memory_bytes, temp_folder, paths @ ..] = arguments else {
        return io::ErrorKind::InvalidInput.into();
    };
    let Ok(memory_bytes) = memory_bytes.to_string_lossy().parse() else {
        return io::ErrorKind::InvalidInput.into();
    };
    // The host's variables go only here, since a Python that runs this code may need them to start.
    let mut shell = Command::new("/bin/sh");
    shell.arg("-c").arg(script).env_clear();
    shell.envs(environment::variables(temp_folder.as_ref(), memory_bytes));
    match confine(memory_bytes, paths) {
        Ok(()) => shell.exec(),
        Err(cause) => io::Error::other(format!("the sandbox could not be set up: {cause}")),
    }
}

fn confine(memory_bytes: u64, paths: &[OsString]) -> Result<(), Box<dyn Error>> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // This leaves the terminal behind, and makes the group that the supervisor kills.
    process::setsid()?;
    let rights = |name: &OsString| match name.to_str() {
        Some(READ) => AccessFs::from_read(LANDLOCK),
        Some(WRITE) => AccessFs::from_all(LANDLOCK) & !(AccessFs::MakeChar | AccessFs::MakeBlock),
        _ => AccessFs::ReadDir.into(),
    };
    let allowed =
        Vec::from_iter(paths.chunks_exact(2).map(|it| (PathBuf::from(&it[1]), rights(&it[0]))));
    limits::impose(memory_bytes)?;
    restrict(&allowed)
}

/// Restricts this thread, and all that it starts.
pub fn restrict(allowed: &[(PathBuf, BitFlags<AccessFs>)]) -> Result<(), Box<dyn Error>> {
    let has_scopes = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .scope(Scope::Signal)
        .is_ok();
    let rules = allowed.iter().flat_map(|(path, rights)| path_beneath_rules([path], *rights));
    let status = Ruleset::default()
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rules(rules)?
        .restrict_self()?;
    if status.ruleset == RulesetStatus::NotEnforced {
        return Err("its kernel has no Landlock, or has it turned off".into());
    }
    // For a host that runs as root. Landlock has set `no_new_privs`, so these do not come back.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    syscalls::restrict(has_scopes).map_err(|cause| format!("seccomp failed: {cause}").into())
}
