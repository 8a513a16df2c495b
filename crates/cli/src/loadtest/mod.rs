//! `tickpit loadtest`

mod load_flags;
mod output;

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use load_flags::LoadFlags;
use output::{OutputFlags, read_reports};
use tickpit_client::ClientError;
use tickpit_loadtest::{
    Cores, LoadError, LoadTest, OwnServer, Plan, Progress, Report, Second, Target, merge,
};
use tickpit_protocol::ErrorCode;

use crate::{
    failure::{Failure, Outcome},
    signals::StopRequests,
};

/// With no terminal, progress is a line this often.
const LOG_PERIOD_SECONDS: u64 = 5;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Subcommand>,
    /// The server to load [default: one of its own, on loopback]
    #[arg(long)]
    url: Option<String>,
    /// That server's host token.
    #[arg(long, env = "TICKPIT_HOST_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    host_token: Option<String>,
    #[command(flatten)]
    load: LoadFlags,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(clap::Subcommand)]
enum Subcommand {
    /// Joins the --json reports of the generators that shared a run into one report.
    Merge {
        /// Each generator's report, or logs that hold them; `-` is stdin.
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        output: OutputFlags,
    },
}

pub fn run(args: &Args) -> Outcome {
    if let Some(Subcommand::Merge { files, output }) = &args.command {
        let (output, mut reports) = (output.prepare()?, Vec::new());
        for file in files {
            reports.extend(read_reports(file)?);
        }
        let report = merge(reports).map_err(Failure::input)?;
        output.require_load_of(&report.plan, report.duration_seconds)?;
        return output.finish(report);
    }
    let (plan, output) = (args.load.plan(args.url.is_none()), args.output.prepare()?);
    plan.check().map_err(failure)?;
    output.require_load_of(&plan, plan.duration.as_secs_f64())?;
    output.finish(measure(args, &plan).map_err(failure)?)
}

fn measure(args: &Args, plan: &Plan) -> Result<Report, LoadError> {
    let open_files = tickpit_server::raise_open_file_limit();
    let cores = if args.url.is_some() { Cores::unsplit() } else { Cores::split(usize::MAX) };
    let own_server;
    let target = match &args.url {
        Some(url) => {
            let host_token = args.host_token.as_deref().unwrap_or_default().trim().into();
            &Target { url: url.clone(), host_token }
        }
        None => {
            let program = tickpit_sandbox::own_command().map_err(LoadError::OwnServer)?;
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
    let bar = progress_bar();
    let progress = &|progress: Progress<'_>| show(&progress, &bar);
    let test = LoadTest { target, cores: &cores, open_files, interruption, progress };
    if let Some(part) = &plan.part {
        eprintln!("generator {} starts once all {} are ready", part.index, part.generators);
    }
    if !args.load.find_capacity {
        return test.run(plan);
    }
    test.find_capacity(plan, &|trial| {
        bar.suspend(|| eprintln!("{} players {}", trial.players, trial.outcome()));
    })
}

fn failure(error: LoadError) -> Failure {
    match &error {
        LoadError::WrongToken
        | LoadError::Plan(_)
        | LoadError::TooFewFiles { .. }
        | LoadError::Client(ClientError::BadUrl(_)) => Failure::input(error),
        LoadError::Client(cause)
            if matches!(
                cause.code(),
                Some(ErrorCode::InvalidArena | ErrorCode::InvalidRequest)
            ) =>
        {
            Failure::input(error)
        }
        LoadError::Client(_)
        | LoadError::OwnServer(_)
        | LoadError::Meeting(_)
        | LoadError::Interrupted => Failure::work(error),
    }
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
