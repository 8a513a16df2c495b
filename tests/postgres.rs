//! A PostgreSQL server of one's own, on a free loopback port. The benchmarks use it too.

use std::{
    fs,
    net::TcpListener,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

/// PostgreSQL does not run as root.
const NOBODY: u32 = 65534;

pub struct Database {
    pub url: String,
    pub port: u16,
    settings: Vec<String>,
    process: Option<Child>,
    folder: TempDir,
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// One of PostgreSQL's programs. Debian keeps the server's off the PATH.
pub fn program(name: &str) -> Command {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let paths = versions.map(|version| version.path().join("bin").join(name));
    Command::new(paths.filter(|path| path.exists()).max().unwrap_or(PathBuf::from(name)))
}

pub fn as_unprivileged(mut command: Command) -> Command {
    if geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

fn give_away(path: &Path) {
    if geteuid().is_root() {
        std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
}

/// Runs SQL, and returns what it selects.
pub fn sql(url: &str, statements: &str) -> String {
    psql(url, ["-c", statements])
}

pub fn psql(url: &str, flags: [&str; 2]) -> String {
    let output = program("psql").args(["-XAtq", "-v", "ON_ERROR_STOP=1", url]).args(flags).output();
    let output = output.expect("this needs PostgreSQL installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

impl Database {
    /// `settings` are as `fsync=off`.
    pub fn with(settings: &[&str]) -> Self {
        let flags = ["-U", "tickpit", "--auth=trust", "--no-sync", "--no-locale", "-E", "UTF8"];
        Self::made_by(
            "initdb",
            &flags,
            settings.iter().map(|setting| format!("--{setting}")).collect(),
        )
    }

    /// A copy that follows this server, and can be promoted.
    #[allow(dead_code, reason = "only the tests ask")]
    pub fn standby(&self) -> Self {
        let flags = ["-d", &self.url, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"];
        Self::made_by("pg_basebackup", &flags, self.settings.clone())
    }

    fn made_by(maker: &str, flags: &[&str], settings: Vec<String>) -> Self {
        let (folder, port) = (TempDir::new().unwrap(), free_port());
        give_away(folder.path());
        let url = format!("postgres://tickpit@127.0.0.1:{port}/postgres");
        let mut database = Self { url, port, settings, process: None, folder };
        let output = database.as_owner(maker).args(flags).output();
        let output = output.expect("this needs PostgreSQL's server installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        database.start();
        database
    }

    fn as_owner(&self, name: &str) -> Command {
        let mut command = as_unprivileged(program(name));
        command.current_dir(&self.folder).args(["-D", "data"]);
        command
    }

    #[allow(dead_code, reason = "only the tests ask")]
    pub fn restart_with_tls(&mut self, certificate: &Path, key: &Path) {
        self.stop();
        for (from, name) in [(certificate, "data/server.crt"), (key, "data/server.key")] {
            fs::copy(from, self.folder.path().join(name)).unwrap();
            give_away(&self.folder.path().join(name));
        }
        self.settings.push("--ssl=on".into());
        self.start();
    }

    pub fn start(&mut self) {
        let mut server = self.as_owner("postgres");
        server.args(["-h", "127.0.0.1", "-k", "", "-p", &self.port.to_string()]);
        self.process = Some(server.args(&self.settings).stderr(Stdio::null()).spawn().unwrap());
        let deadline = Instant::now() + Duration::from_secs(60);
        while !program("pg_isready").args(["-q", "-d", &self.url]).status().unwrap().success() {
            assert!(Instant::now() < deadline, "PostgreSQL did not start");
        }
    }

    /// Of the server and its children, living and dead. Only Linux tells.
    #[allow(dead_code, reason = "only the benchmarks ask")]
    pub fn cpu_seconds(&self) -> Option<f64> {
        let server = self.process.as_ref()?.id().to_string();
        let children = fs::read_to_string(format!("/proc/{server}/task/{server}/children")).ok()?;
        let ticks = |pid: &str| {
            let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
            let times = stat.rsplit(')').next()?.split_whitespace().skip(11).take(4);
            times.map(|ticks| ticks.parse::<f64>().ok()).sum::<Option<f64>>()
        };
        let all = children.split_whitespace().chain([&*server]).filter_map(ticks).sum::<f64>();
        Some(all / rustix::param::clock_ticks_per_second() as f64)
    }

    /// As a crash would: every connection drops, and the next start recovers.
    pub fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            _ = kill_process(Pid::from_child(&process), Signal::QUIT);
            _ = process.wait();
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.stop();
    }
}
