//! The variables that a sandboxed program gets. The host's others may hold its keys.

use std::{env, ffi::OsString, path::Path};

use crate::files::SEARCH_PATHS;

const KEPT: &str = "PATH HOME USER LOGNAME LANG LANGUAGE TZ VIRTUAL_ENV CONDA_PREFIX JAVA_HOME \
    PYENV_ROOT PYENV_VERSION PYTHONHASHSEED PYTHONUNBUFFERED PYTHONUTF8";

/// Numeric libraries otherwise start a thread for each core, and all threads' time is charged.
const THREAD_COUNTS: [&str; 4] =
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "GOMAXPROCS"];

pub fn variables(temp_folder: &Path, memory_bytes: u64) -> Vec<(OsString, OsString)> {
    let is_kept = |name: &str| {
        name.starts_with("LC_") || KEPT.split(' ').chain(SEARCH_PATHS).any(|it| it == name)
    };
    let mut variables =
        Vec::from_iter(env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_kept)));
    let mut set = |name: &str, value: &dyn AsRef<std::ffi::OsStr>| {
        variables.push((name.into(), value.into()))
    };
    for name in ["TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"] {
        set(name, &temp_folder);
    }
    THREAD_COUNTS.iter().for_each(|name| set(name, &"1"));
    set("PYTHONDONTWRITEBYTECODE", &"1");
    // Java sizes its heap by the machine's memory, and takes no notice of TMPDIR.
    let java = format!(
        "-XX:MaxRAM={memory_bytes} -XX:MaxRAMPercentage=60 -XX:ActiveProcessorCount=1 \
         -XX:-UsePerfData \"-Djava.io.tmpdir={}\"",
        temp_folder.display()
    );
    set("JAVA_TOOL_OPTIONS", &java);
    variables
}
