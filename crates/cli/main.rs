//! The `tickpit` command: one file for each subcommand.

mod arenas;
mod bot;
mod catalog;
mod check;
mod failure;
mod host_token;
mod run;
mod serve;
mod table;

use std::process::ExitCode;

use clap::Parser;

/// An arena server for scripted bots, RL policies and LLM agents.
#[derive(Parser)]
#[command(name = "tickpit", version, after_help = "To begin: tickpit serve")]
enum Command {
    /// Hosts matches over HTTP and WebSocket.
    Serve(serve::Args),
    /// Plays an arena with no server, as fast as it can.
    Run(run::Args),
    /// Validates arena files and draws their maps.
    Check(check::Args),
    /// Lists the bundled arenas and the house bots.
    Arenas(arenas::Args),
    /// Plays a house bot on a server.
    Bot(bot::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Serve(args) => serve::serve(args),
        Command::Run(args) => run::run(&args),
        Command::Check(args) => check::check(&args),
        Command::Arenas(args) => arenas::list(&args),
        Command::Bot(args) => bot::play(args),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
