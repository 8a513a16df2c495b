//! `tickpit loadtest`

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::PathBuf,
    process::Command,
    time::Duration,
};

use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tickpit_client::ClientError;
use tickpit_loadtest::{
    Cores, LoadError, LoadTest, OwnServer, Plan, Progress, Report, Second, Target, Transport,
    html_page,
};
use tickpit_protocol::{BotKind, ErrorCode, TilesMode};
use tickpit_text::printable;

use crate::{
    failure::{Failure, Outcome},
    signals::StopRequests,
    table::{row, write_table},
    values::{self, number_between},
};

/// A search runs many trials, and holds each to what a player would call smooth.
const TRIAL_DURATION: Duration = Duration::from_secs(8);
const TRIAL_MAX_P99_MS: f64 = 70.0;
const TRIAL_MIN_DELIVERED: f64 = 0.995;

/// With no terminal, progress is a line this often.
const LOG_PERIOD_SECONDS: u64 = 5;

#[derive(clap::Args)]
pub struct Args {
    /// The server to load [default: one of its own, on loopback]
    #[arg(long)]
    url: Option<String>,
    /// That server's host token.
    #[arg(long, env = "TICKPIT_HOST_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    host_token: Option<String>,
    /// With --find-capacity, where the search begins.
    #[arg(long, value_name = "N", default_value_t = Plan::default().players, value_parser = value_parser!(u32).range(1..=1_000_000))]
    players: u32,
    /// How long to measure, after the ramp [default: 20, or 8 for each trial of --find-capacity]
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    duration: Option<Duration>,
    /// The time over which the players come in [default: 3]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    ramp: Option<Duration>,
    /// One of the server's templates. It is played in real time, and not kept.
    #[arg(long, value_name = "NAME", default_value_t = Plan::default().arena)]
    arena: String,
    /// The house bot that every player is.
    #[arg(long, value_name = "KIND", default_value_t = Plan::default().bot)]
    bot: BotKind,
    #[arg(long, default_value = "ws", help = "How the players get frames and send commands")]
    transport: TransportFlag,
    /// all, delta, none or ascii.
    #[arg(long, value_name = "MODE", default_value_t = Plan::default().tiles)]
    tiles: TilesMode,
    /// Commands a second, from each player.
    #[arg(long, value_name = "HZ", default_value_t = Plan::default().commands_per_second, value_parser = rate)]
    command_rate: f64,
    /// The share of players, 0 to 1, that drop their connection every few seconds and come back.
    #[arg(long, value_name = "F", default_value = "0", value_parser = values::share)]
    churn: f64,
    /// The share of players, 0 to 1, that read only four frames a second.
    #[arg(long, value_name = "F", default_value = "0", value_parser = values::share)]
    slow_readers: f64,
    /// Runs trials with more and more players, to find the most that pass.
    #[arg(long)]
    find_capacity: bool,
    /// Fails if the p99 frame gap or command latency is over this [default: 250, or 70 with --find-capacity]
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    max_p99_ms: Option<f64>,
    /// Prints the report as one JSON object.
    #[arg(long)]
    json: bool,
    /// Also writes the report as a web page, with plots.
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TransportFlag {
    Ws,
    Http,
}

fn duration(text: &str) -> Result<Duration, String> {
    number_between(text, 0.5, 86400.0).map(Duration::from_secs_f64)
}

fn rate(text: &str) -> Result<f64, String> {
    number_between(text, 0.1, 200.0)
}

fn milliseconds(text: &str) -> Result<f64, String> {
    values::number_up_to(text, 3_600_000.0)
}

impl Args {
    fn plan(&self) -> Plan {
        let usual = match self.find_capacity {
            false => Plan::default(),
            true => Plan {
                duration: TRIAL_DURATION,
                max_p99_ms: TRIAL_MAX_P99_MS,
                min_delivered: TRIAL_MIN_DELIVERED,
                ..Plan::default()
            },
        };
        Plan {
            players: self.players,
            ramp: self.ramp.unwrap_or(usual.ramp),
            duration: self.duration.unwrap_or(usual.duration),
            arena: self.arena.clone(),
            bot: self.bot,
            transport: match self.transport {
                TransportFlag::Ws => Transport::Ws,
                TransportFlag::Http => Transport::Http,
            },
            tiles: self.tiles,
            commands_per_second: self.command_rate,
            churn: self.churn,
            slow_readers: self.slow_readers,
            max_p99_ms: self.max_p99_ms.unwrap_or(usual.max_p99_ms),
            min_delivered: usual.min_delivered,
        }
    }
}

pub fn run(args: &Args) -> Outcome {
    let write_page = |page: &str| {
        let Some(path) = &args.report else { return Ok(()) };
        fs::write(path, page).map_err(|cause| unwritable(path, &cause))
    };
    // A wrong path must not cost a long run.
    if let Some(path) = &args.report {
        tickpit_contest::check_writable(path).map_err(|cause| unwritable(path, &cause))?;
    }
    let report = measure(args).map_err(failure)?;
    let printed = print(&report, args.json);
    write_page(&html_page(&report))?;
    if report.passed { Ok(printed?) } else { Err(Failure::work("the load test failed")) }
}

fn measure(args: &Args) -> Result<Report, LoadError> {
    let open_files = tickpit_server::raise_open_file_limit();
    let cores = if args.url.is_some() { Cores::unsplit() } else { Cores::split(usize::MAX) };
    let own_server;
    let target = match &args.url {
        Some(url) => {
            let host_token = args.host_token.as_deref().unwrap_or_default().trim().into();
            &Target { url: url.clone(), host_token }
        }
        None => {
            let program = Command::new(std::env::current_exe().map_err(LoadError::OwnServer)?);
            own_server = OwnServer::start(program, &tickpit_random::new_token(), &cores)?;
            &own_server.target
        }
    };
    let interruption = Box::pin(async {
        match StopRequests::listen() {
            Ok(mut stop_requests) => stop_requests.next().await,
            Err(_) => std::future::pending().await,
        }
    });
    let (plan, bar) = (args.plan(), progress_bar());
    let progress = &|progress: Progress<'_>| show(&progress, &bar);
    let test = LoadTest { target, cores: &cores, open_files, interruption, progress };
    if !args.find_capacity {
        return test.run(&plan);
    }
    test.find_capacity(&plan, &|trial| {
        bar.suspend(|| eprintln!("{} players {}", trial.players, trial.outcome()));
    })
}

fn failure(error: LoadError) -> Failure {
    match &error {
        LoadError::WrongToken
        | LoadError::Arena(_)
        | LoadError::TooFewFiles { .. }
        | LoadError::Client(ClientError::BadUrl(_)) => Failure::input(error),
        LoadError::Client(cause) if cause.code() == Some(ErrorCode::InvalidArena) => {
            Failure::input(error)
        }
        LoadError::Client(_) | LoadError::OwnServer(_) => Failure::work(error),
    }
}

fn unwritable(path: &std::path::Path, cause: &io::Error) -> Failure {
    Failure::input(format!("cannot write {} ({cause}); give --report another path", path.display()))
}

fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:16} {wide_msg}");
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn show(Progress { plan, latest }: &Progress<'_>, bar: &ProgressBar) {
    let Second { at_seconds, frames_per_second, errors, violations, .. } = latest;
    let length = (plan.ramp + plan.duration).as_secs();
    let at = length.min(at_seconds.round() as u64);
    let line = format!(
        "{at}/{length} s{}: {frames_per_second} frames/s, p99 latency {} ms, {errors} errors, \
         {violations} violations",
        if latest.is_ramp { " (ramp)" } else { "" },
        latest.command_latency_ms.p99
    );
    if io::stderr().is_terminal() {
        bar.set_length(length);
        bar.set_position(at);
        bar.set_message(line);
    } else if at % LOG_PERIOD_SECONDS == 0 {
        eprintln!("{line}");
    }
}

fn print(report: &Report, is_json: bool) -> io::Result<()> {
    let out = &mut io::stdout().lock();
    if is_json {
        report.warning().into_iter().for_each(|warning| eprintln!("{warning}"));
        eprintln!("{}", report.verdict());
        return writeln!(out, "{}", serde_json::to_string(report)?);
    }
    let rows: Vec<_> = report.rows().iter().map(|(name, text)| row![name, text]).collect();
    write_table(out, &rows)?;
    let examples = report.examples.iter().map(|example| format!("  {}\n", printable(example)));
    let examples = Some(examples.collect::<String>()).filter(|text| !text.is_empty());
    examples.into_iter().try_for_each(|text| write!(out, "\nWhat went wrong first:\n{text}"))?;
    report.warning().into_iter().try_for_each(|warning| writeln!(out, "\n{warning}"))?;
    writeln!(out, "\n{}", report.verdict())
}
