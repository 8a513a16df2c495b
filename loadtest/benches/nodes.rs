//! Servers that share the server's core, and what a frame costs them together.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use tickpit_client::Client;
use tickpit_loadtest::{Cores, LoadTest, Plan, Report, Target};

use crate::{
    Outcome,
    postgres::free_port,
    sockets::{product, require_standard_load},
};

const HOST_TOKEN: &str = "benchmark";

/// How a player reaches the node that runs its arena.
#[derive(Clone, Copy, PartialEq)]
pub enum Routing {
    /// By that node's `--public-url`.
    Direct,
    /// Through the first node.
    Forwarded,
}

#[derive(Default)]
pub struct Servers {
    urls: Vec<String>,
    processes: Vec<Child>,
}

impl Servers {
    pub fn on_folder(folder: &Path, cores: &Cores) -> Outcome<Self> {
        let mut servers = Self::default();
        servers.start(cores, |server, _| _ = server.arg("--data").arg(folder))?;
        Ok(servers)
    }

    pub fn nodes(count: usize, database: &str, routing: Routing, cores: &Cores) -> Outcome<Self> {
        let mut servers = Self::default();
        for _ in 0..count {
            servers.start(cores, |node, url| {
                node.args(["--database-url", database]);
                node.args((routing == Routing::Direct).then(|| format!("--public-url={url}")));
            })?;
        }
        Ok(servers)
    }

    fn start(&mut self, cores: &Cores, add_flags: impl FnOnce(&mut Command, &str)) -> Outcome<()> {
        let (mut server, port) = (product(), free_port().to_string());
        let url = format!("http://127.0.0.1:{port}");
        server.env_clear().args(["serve", "--no-demo", "--log-level=error", "--stop-with-stdin"]);
        add_flags(server.args(["--port", &port, "--host-token", HOST_TOKEN]), &url);
        server.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = cores.on_server_cores(|| server.spawn())?;
        let greeting = process.stdout.take().and_then(|out| BufReader::new(out).lines().next());
        self.processes.push(process);
        self.urls.push(url);
        Ok(greeting.ok_or("a server stopped before it listened")?.map(drop)?)
    }

    /// Returns the report, and the servers' CPU time per frame in µs, the ramp included.
    pub fn cost(self, cores: &Cores, plan: &Plan) -> Outcome<(Report, f64)> {
        let cpu_before = self.total("process_cpu_seconds_total", cores)?;
        let test = LoadTest {
            target: &Target { url: self.urls[0].clone(), host_token: HOST_TOKEN.into() },
            cores,
            open_files: tickpit_server::raise_open_file_limit(),
            interruption: Box::pin(std::future::pending()),
            progress: &|_| {},
        };
        let report = test.run(plan)?;
        require_standard_load(&report)?;
        let cpu = self.total("process_cpu_seconds_total", cores)? - cpu_before;
        Ok((report, 1e6 * cpu / self.total("tickpit_frames_total", cores)?))
    }

    fn total(&self, metric: &str, cores: &Cores) -> Outcome<f64> {
        let (runtime, mut total) = (cores.runtime()?, 0.0);
        for url in &self.urls {
            let text = runtime.block_on(Client::new(url)?.with_token(HOST_TOKEN).metrics())?;
            let value = text.lines().find_map(|line| line.strip_prefix(metric)?.strip_prefix(' '));
            total += value.ok_or("a server lacks a metric")?.parse::<f64>()?;
        }
        Ok(total)
    }
}

impl Drop for Servers {
    fn drop(&mut self) {
        for process in &mut self.processes {
            _ = process.kill();
            _ = process.wait();
        }
    }
}
