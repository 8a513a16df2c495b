//! The system's files and the interpreters' installations, which every program may read.

use std::{
    env, fs,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use super::{Submission, command::Named, entries};

const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store /snap \
    /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat /proc/filesystems \
    /proc/sys/vm /sys/devices/system/cpu /sys/devices/system/node /sys/kernel/mm \
    /etc/ssl/certs /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf";

/// How the names of the wanted entries of `/etc` begin. The rest of it may hold a host's passwords.
const SETTINGS: &str = "ld.so. ld-musl nsswitch.conf localtime timezone locale os-release \
    debian_version hostname mime.types crypto-policies fonts python java perl ruby php mono";

/// These also have a backup copy, which a start of a name would take in.
const WHOLE_SETTINGS: [&str; 3] = ["/etc/passwd", "/etc/group", "/etc/hosts"];

const INTERPRETERS: &str = "python pypy node nodejs bun deno java ruby perl lua luajit php julia \
    Rscript dotnet mono sh bash dash env";

/// The parts of an installation, such as a venv, pyenv, nvm, conda or a JDK. The folder above `bin` may
/// be a home folder, so it is not allowed whole.
const INSTALLATION: &str = "bin lib lib64 libexec conf ssl release pyvenv.cfg \
    shims versions version plugins pyenv.d installs";

/// Where a language looks for libraries, if the host has set them.
pub(crate) const SEARCH_PATHS: [&str; 4] =
    ["PYTHONPATH", "NODE_PATH", "CLASSPATH", "LD_LIBRARY_PATH"];

/// Version managers read these, in the current folder and above.
const VERSION_FILES: [&str; 3] = [".python-version", ".ruby-version", ".tool-versions"];

/// The script that turns a venv on.
const ACTIVATE: &str = "activate";

/// Packages are looked for in so many folders, from a program's own upwards.
const NEARBY_LEVELS: usize = 4;

const MAX_LINKS: usize = 16;

/// The system, and the interpreters and libraries on the host's own search paths.
pub(super) fn of_host() -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(SYSTEM.split(' ').chain(WHOLE_SETTINGS).map(PathBuf::from));
    let is_setting =
        |entry: &PathBuf| SETTINGS.split(' ').any(|start| name_of(entry).starts_with(start));
    paths.extend(entries(Path::new("/etc")).filter(is_setting));
    for tool in INTERPRETERS.split(' ').chain(["python3"]).filter_map(|it| which::which(it).ok()) {
        add_installation(&tool, &mut paths);
    }
    // Where `pip install --user` puts packages.
    paths.extend(env::home_dir().map(|home| home.join(".local/lib")));
    paths.extend(env::var_os("JAVA_HOME").iter().flat_map(|home| parts_of(Path::new(home))));
    for list in SEARCH_PATHS.into_iter().filter_map(env::var_os) {
        // An empty or relative entry stands for the current folder, which is the organiser's.
        paths.extend(env::split_paths(&list).filter(|path| path.is_absolute()));
    }
    let here = env::current_dir().unwrap_or_default();
    paths.extend(here.ancestors().flat_map(|folder| VERSION_FILES.map(|name| folder.join(name))));
    paths
}

/// The installations of the tools that a command, its `#!` line or its wrapper script names, and the packages
/// that are installed in its folder or just above.
pub(super) fn of_submission(submission: &Submission) -> Vec<PathBuf> {
    let first_lines = submission.program_files().into_iter().filter_map(|path| lines(&path).next());
    let shebangs =
        Vec::from_iter(first_lines.filter_map(|it| Some(it.strip_prefix("#!")?.to_owned())));
    let interpreters =
        shebangs.iter().flat_map(|it| it.split_whitespace()).filter_map(|it| which::which(it).ok());
    let folders = submission.folders();
    let nearby = || folders.iter().flat_map(|folder| folder.ancestors().take(NEARBY_LEVELS));
    let venvs = nearby()
        .flat_map(|it| [".venv", "venv", "env"].map(|name| it.join(name).join("bin/python")));
    let node_packages =
        nearby().flat_map(|it| ["node_modules", "package.json"].map(|name| it.join(name)));
    let mut paths = Vec::from_iter(node_packages.filter(|path| !path.is_symlink()));
    let start = submission.start_in().unwrap_or(Path::new("."));
    let scripts = submission.program_files().into_iter().filter(|it| is_shell_script(it));
    let wrapped = scripts.flat_map(|it| lines(&it)).flat_map(|line| Named::by(&line, start).tools);
    let tools =
        submission.named.tools.iter().cloned().chain(wrapped).map(|tool| {
            if name_of(&tool) == ACTIVATE { tool.with_file_name("python") } else { tool }
        });
    for tool in tools.chain(interpreters).chain(venvs) {
        add_installation(&tool, &mut paths);
    }
    paths
}

/// Follows a tool's links, and a venv to the Python that it was made from.
fn add_installation(tool: &Path, paths: &mut Vec<PathBuf>) {
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let links = std::iter::successors(Some(tool.to_owned()), target).take(MAX_LINKS);
    // A hand-in's link must not open just any folder, so it has to end at a program.
    if which::which(tool).is_err() {
        return;
    }
    for path in links.filter(|path| is_in_bin(path) || is_interpreter(path)) {
        if let Some(root) = path.parent().and_then(Path::parent).filter(|_| is_in_bin(&path)) {
            paths.extend(parts_of(root));
            let home = lines(&root.join("pyvenv.cfg"))
                .find_map(|line| Some(PathBuf::from(line.strip_prefix("home = ")?)));
            let home = home.filter(|home| which::which(home.join("python3")).is_ok());
            paths.extend(home.iter().filter_map(|home| home.parent()).flat_map(parts_of));
        }
        paths.extend(Some(path).filter(|path| !path.is_symlink()));
    }
}

/// A part that is a link is left out, for the same reason.
fn parts_of(root: &Path) -> Vec<PathBuf> {
    INSTALLATION.split(' ').map(|part| root.join(part)).filter(|part| !part.is_symlink()).collect()
}

/// The first lines of a file, which may be no text.
fn lines(path: &Path) -> impl Iterator<Item = String> + use<> {
    let file = path.is_file().then(|| fs::File::open(path).ok()).flatten();
    file.into_iter().flat_map(|file| BufReader::new(file.take(4096)).lines().map_while(Result::ok))
}

fn is_shell_script(path: &Path) -> bool {
    let has_shebang =
        || lines(path).next().is_some_and(|it| it.starts_with("#!") && it.ends_with("sh"));
    path.extension().is_some_and(|kind| kind == "sh") || has_shebang()
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn is_in_bin(path: &Path) -> bool {
    path.parent().is_some_and(|folder| ["bin", "sbin", "shims"].contains(&name_of(folder)))
}

/// Also with a version after its name, as in `python3.12`.
pub(super) fn is_interpreter(path: &Path) -> bool {
    let name = name_of(path).trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    INTERPRETERS.split(' ').any(|known| known == name)
}

/// Whether a file that a command names runs the entrant's program, and is not that program.
pub(super) fn is_tool(path: &Path) -> bool {
    let is_installed = path.starts_with("/usr") || path.starts_with("/nix/store");
    path.is_file()
        && is_in_bin(path)
        && (is_installed || is_interpreter(path) || name_of(path) == ACTIVATE)
}

/// Whether a path that a command names cannot be a hand-in.
pub(super) fn is_the_systems(path: &Path) -> bool {
    path.parent().is_none() || ["/proc", "/sys", "/etc"].iter().any(|it| path.starts_with(it))
}

/// Whether a folder is in general use, and so cannot be one program's.
pub(super) fn is_general(folder: &Path) -> bool {
    let general = [env::home_dir(), Some(env::temp_dir())].into_iter().flatten();
    general.filter_map(|it| it.canonicalize().ok()).any(|it| it.starts_with(folder))
}
