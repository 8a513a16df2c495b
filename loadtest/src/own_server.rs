//! A server for one test: a process of its own, so that its CPU and memory can be told apart, on a
//! free loopback port and a temporary data folder.

use std::{
    io::{self, BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

use crate::{Cores, LoadError, Target};

pub struct OwnServer {
    pub target: Target,
    process: Child,
    /// It is taken only as the server stops.
    data: Option<TempDir>,
}

impl OwnServer {
    /// `program` is the tickpit binary, or anything that takes its flags and prints the same first
    /// line.
    pub fn start(program: Command, host_token: &str, cores: &Cores) -> Result<Self, LoadError> {
        let no_limits = ["--max-arenas=100000", "--max-connections=1000000", "--max-load=0"];
        Self::with_flags(program, &no_limits, host_token, cores)
    }

    /// As [`Self::start`], with the server's default limits unless these flags change them.
    pub fn with_flags(
        program: Command,
        flags: &[&str],
        host_token: &str,
        cores: &Cores,
    ) -> Result<Self, LoadError> {
        let data = TempDir::with_prefix("tickpit-loadtest-").map_err(LoadError::OwnServer)?;
        Self::on(data, program, flags, host_token, cores)
    }

    /// As [`Self::with_flags`], on this data folder.
    pub fn on(
        data: TempDir,
        mut program: Command,
        flags: &[&str],
        host_token: &str,
        cores: &Cores,
    ) -> Result<Self, LoadError> {
        // The user's own settings could move the server off loopback, or onto the user's data.
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"TICKPIT_") && name != "TICKPIT_ARENAS" {
                program.env_remove(name);
            }
        }
        program
            .args(["serve", "--port=0", "--no-demo", "--log-level=error", "--stop-with-stdin"])
            .args(flags)
            .arg("--data")
            .arg(data.path())
            .env("TICKPIT_HOST_TOKEN", host_token)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        // Ctrl-C is for the tester, which has arenas to remove first.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut program, 0);
        let process = cores.on_server_cores(|| program.spawn()).map_err(LoadError::OwnServer)?;
        let target = Target { url: String::new(), host_token: host_token.into() };
        let mut server = Self { target, process, data: Some(data) };
        server.target.url = server.read_greeting().map_err(LoadError::OwnServer)?;
        Ok(server)
    }

    /// Kills it, and returns its data folder.
    pub fn stop(mut self) -> TempDir {
        self.data.take().expect("only this takes it")
    }

    fn read_greeting(&mut self) -> io::Result<String> {
        let mut line = String::new();
        if let Some(out) = self.process.stdout.take() {
            BufReader::new(out).read_line(&mut line)?;
        }
        let url = line.trim().strip_prefix("listening on ");
        url.map(String::from).ok_or_else(|| io::Error::other("it stopped before it listened"))
    }
}

impl Drop for OwnServer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
