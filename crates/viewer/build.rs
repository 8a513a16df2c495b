//! Builds the web app into `OUT_DIR`. If that cannot be done, the server is built all the same.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// What the build reads, under `web/`.
const INPUTS: [&str; 6] =
    ["src", "index.html", "package.json", "package-lock.json", "tsconfig.json", "vite.config.ts"];

/// `0` skips the build, and `1` makes its failure an error.
const SWITCH: &str = "TICKPIT_BUILD_VIEWER";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed={SWITCH}");
    println!("cargo::rerun-if-changed=missing.html");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    let (dist, switch) = (out.join("dist"), env::var(SWITCH).unwrap_or_default());
    if switch != "0" {
        match build(&out.join("web"), &dist) {
            Ok(()) => return Ok(()),
            Err(cause) if switch == "1" => return Err(cause),
            Err(cause) => println!(
                "cargo::warning=building without the viewer ({cause}). Install Node 20.19 or later, \
                 and build again with {SWITCH}=1."
            ),
        }
    }
    remove(&dist)?;
    fs::create_dir_all(&dist)?;
    fs::copy("missing.html", dist.join("index.html")).map(drop)
}

/// It works on a copy, since a build script may write only to `OUT_DIR`.
fn build(work: &Path, dist: &Path) -> io::Result<()> {
    fs::create_dir_all(work)?;
    for input in INPUTS {
        println!("cargo::rerun-if-changed=web/{input}");
    }
    for input in INPUTS {
        remove(&work.join(input))?;
        copy(&Path::new("web").join(input), &work.join(input))?;
    }
    let (lock, installed) =
        (fs::read(work.join("package-lock.json"))?, work.join("installed.json"));
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        remove(&installed)?;
        run(npm(work).args(["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
        fs::write(installed, lock)?;
    }
    remove(dist)?;
    run(npm(work).args(["run", "build", "--", "--outDir"]).arg(dist))
}

fn npm(folder: &Path) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.current_dir(folder).stdin(Stdio::null());
    command
}

fn run(command: &mut Command) -> io::Result<()> {
    let cannot_start = |cause| io::Error::other(format!("npm cannot be run: {cause}"));
    let output = command.output().map_err(cannot_start)?;
    if output.status.success() {
        return Ok(());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let lines: Vec<_> =
        complaint.lines().map(str::trim).filter(|it| !it.is_empty()).take(8).collect();
    Err(io::Error::other(format!("npm failed: {}", lines.join(" "))))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}

fn remove(path: &Path) -> io::Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
