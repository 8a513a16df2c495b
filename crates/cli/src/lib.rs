//! The `tickpit` command: one file for each subcommand.

mod arenas;
mod backup;
mod bot;
mod catalog;
mod check;
mod check_look;
mod compare;
mod examples;
mod failure;
mod feel;
mod import;
mod league;
mod loadtest;
mod looks;
mod manual;
mod mcp;
mod new;
mod programs;
mod replay;
mod replay_frame;
mod rig;
mod run;
mod runtime;
mod schema;
mod serve;
mod signals;
mod survey;
mod table;
mod tournament;
mod values;
mod viewer;

use std::{ffi::OsString, panic::resume_unwind, thread};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
pub use tickpit_sandbox::Launcher;

/// What Linux and macOS give a main thread. Windows gives 1 MiB.
const STACK_BYTES: usize = 8 << 20;

/// An arena server for scripted bots, RL policies and LLM agents.
#[derive(Parser)]
#[command(name = "tickpit", version, bin_name = "tickpit")]
enum Command {
    /// Hosts matches over HTTP and WebSocket.
    Serve(Box<serve::Args>),
    /// Plays an arena, or a suite of scenarios, with no server and as fast as it can.
    Run(Box<run::Args>),
    /// Writes a bot, an arena or a scenario to start from.
    #[command(subcommand)]
    New(new::Command),
    /// Tells which of two players is better, from as few matches as it takes.
    Compare(compare::Args),
    /// Shows, describes, verifies or plays on from a replay file.
    #[command(subcommand)]
    Replay(replay::Command),
    /// Measures how a replay looks and sounds in a look, at one frame or over the whole match.
    Feel(Box<feel::Args>),
    /// Validates arena files and draws their maps, and validates looks.
    Check(check::Args),
    /// Lists the bundled arenas and the house bots.
    Arenas(arenas::Args),
    /// Plays a house bot or your program on a server, for one match or in a league.
    Bot(Box<bot::Args>),
    /// Plays a round robin, a Swiss or a knockout of programs and house bots, and ranks them.
    Tournament(tournament::Args),
    /// Runs a league on a server: makes it, hands out keys, exports standings, and closes a season.
    League(Box<league::Args>),
    /// Lets a language model play on a server, as an MCP server on stdin and stdout.
    Mcp(mcp::Args),
    /// Loads a server with simulated players, times it, and checks what it sends.
    Loadtest(Box<loadtest::Args>),
    /// Prints the host's token, which `serve` shows only on a terminal.
    HostToken(serve::host_token::Args),
    /// Copies a data folder, while its server runs or not.
    Backup(backup::Args),
    /// Copies a data folder into PostgreSQL, for a cluster to serve.
    Import(import::Args),
    /// Measures a rigged glTF model: its joints, clips and feet.
    Rig(rig::Args),
    /// Starts a look of your own.
    #[command(subcommand)]
    Look(looks::Command),
    /// Prints the JSON Schema of an arena file, for editors.
    Schema,
    /// Prints a script with which your shell completes the commands and flags.
    Completions {
        /// The shell that is to read it.
        shell: clap_complete::Shell,
    },
    /// Prints the man page.
    Man,
}

/// Every command and flag, with the text of `--help`.
pub fn definition() -> clap::Command {
    examples::add_examples(Command::command().no_binary_name(true), "")
}

/// Runs the command, and returns its exit code. The arguments are those after `tickpit`.
pub fn main(arguments: Vec<OsString>, launcher: Option<Launcher>) -> u8 {
    launcher.into_iter().for_each(Launcher::install);
    tickpit_sandbox::run_if_helper(&arguments);
    if cfg!(windows) {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| dispatch(arguments));
        return thread.expect("a thread starts").join().unwrap_or_else(|it| resume_unwind(it));
    }
    dispatch(arguments)
}

fn dispatch(arguments: Vec<OsString>) -> u8 {
    let flags = definition().get_matches_from(arguments);
    let outcome = match Command::from_arg_matches(&flags).unwrap_or_else(|error| error.exit()) {
        Command::Serve(args) => serve::serve(*args),
        Command::Run(args) => run::run(&args, innermost(&flags)),
        Command::New(command) => new::run(&command),
        Command::Compare(args) => compare::run(&args, innermost(&flags)),
        Command::Replay(command) => replay::run(&command, innermost(&flags)),
        Command::Feel(args) => feel::run(&args),
        Command::Check(args) => check::check(&args),
        Command::Arenas(args) => arenas::list(&args),
        Command::Bot(args) => bot::play(*args),
        Command::Tournament(args) => tournament::run(&args),
        Command::League(args) => league::run(*args),
        Command::Mcp(args) => mcp::serve(&args),
        Command::Loadtest(args) => loadtest::run(&args),
        Command::HostToken(args) => serve::host_token::print(&args),
        Command::Backup(args) => backup::backup(&args),
        Command::Import(args) => import::import(&args),
        Command::Rig(args) => rig::describe(&args),
        Command::Look(command) => looks::run(&command),
        Command::Schema => schema::print(),
        Command::Completions { shell } => manual::print_completions(shell),
        Command::Man => manual::print_man_page(),
    };
    outcome.map_or_else(failure::Failure::report, |()| 0)
}

/// The flags of the subcommand that runs.
fn innermost(flags: &ArgMatches) -> &ArgMatches {
    flags.subcommand().map_or(flags, |(_, inner)| innermost(inner))
}
