//! The system's files and the interpreters' installations, which every program may read.

use std::{
    env, fs,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use super::{Submission, entries};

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

/// The installations of the tools that a command names, and of its program's `#!` line.
pub(super) fn of_submission(submission: &Submission) -> Vec<PathBuf> {
    let first_line = submission.program.as_deref().and_then(|path| lines(path).next());
    let shebang = first_line.as_ref().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
    let interpreters = shebang.split_whitespace().filter_map(|word| which::which(word).ok());
    let venvs = submission
        .folder
        .iter()
        .flat_map(|it| [".venv", "venv"].map(|name| it.join(name).join("bin/python")));
    let mut paths = Vec::new();
    for tool in submission.tools.iter().cloned().chain(interpreters).chain(venvs) {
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
    path.is_file() && is_in_bin(path) && (is_installed || is_interpreter(path))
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
