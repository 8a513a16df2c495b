//! The flags that name players, and that set the terms on which programs play.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::ArgMatches;
use tickpit_contest::{
    MAX_NAME_CHARACTERS, NamedPlayer, Player, ProgramOptions, SandboxOptions, TimeLimits,
};
use tickpit_protocol::BotKind;
use tickpit_text::{check_player_name, quote};

use crate::{
    failure::{Failure, Outcome},
    values::{bytes, seconds},
};

const DEFAULT_MEMORY_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct PlayerFlags {
    /// A house bot as a player; give it once for each.
    #[arg(long = "bot", value_name = "KIND")]
    bots: Vec<BotKind>,
    /// A program as a player: a shell command that reads messages on stdin and writes commands on stdout.
    #[arg(long = "exec", value_name = "CMD")]
    programs: Vec<String>,
    /// Names the --bot or --exec before it. With one for every player, they may stand anywhere.
    #[arg(long = "name", value_name = "NAME", value_parser = name)]
    names: Vec<String>,
}

impl PlayerFlags {
    /// `flags` gives the order in which they were written.
    pub fn players(&self, flags: &ArgMatches) -> Outcome<Vec<NamedPlayer>> {
        let places = |id| flags.indices_of(id).into_iter().flatten();
        let bots = places("bots").zip(self.bots.iter().copied().map(Player::Bot));
        let programs = places("programs").zip(self.programs.iter().map(|it| Player::program(it)));
        let mut players =
            Vec::from_iter(bots.chain(programs).map(|(at, it)| (at, NamedPlayer::from(it))));
        players.sort_by_key(|(place, _)| *place);
        for (index, (place, name)) in places("names").zip(&self.names).enumerate() {
            let refuse = |why| Failure::input(format!("--name {} {why}", quote(name)));
            if self.names[..index].contains(name) {
                return Err(refuse("is given twice; give each player its own"));
            }
            let before = players.iter().rposition(|(at, _)| *at < place);
            let owner = if self.names.len() == players.len() { Some(index) } else { before };
            let owner = owner.filter(|&owner| players[owner].1.name.is_none());
            let owner =
                owner.ok_or_else(|| refuse("has no player; put it after a --bot or an --exec"))?;
            players[owner].1.name = Some(name.clone());
        }
        Ok(players.into_iter().map(|(_, player)| player).collect())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Programs")]
pub struct ProgramFlags {
    /// How long a program may take over one answer [default: 10, or with a time bank no limit]. With 0
    /// nothing is timed, and a debugger has the terminal.
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    exec_timeout: Option<Duration>,
    /// How long a program may take to start and give its first answer; 0 waits for ever [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    startup_timeout: Option<Duration>,
    /// Confines each program to its own files, with no network. It is the default in a tournament.
    #[arg(long)]
    sandbox: bool,
    /// Runs programs with all of your rights. It is the default outside a tournament.
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,
    /// The memory that a sandboxed program may use, from 16MiB to 1TiB [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    exec_memory: Option<u64>,
    /// A file or folder that every sandboxed program may read; give it once for each.
    #[arg(long, value_name = "PATH", value_parser = existing)]
    allow_read: Vec<PathBuf>,
}

impl ProgramFlags {
    /// `secrets` are kept from sandboxed programs. One that is no file is passed over.
    pub fn options(
        &self,
        is_sandboxed_by_default: bool,
        secrets: &[&Path],
    ) -> Outcome<ProgramOptions> {
        let is_sandboxed = self.sandbox || (is_sandboxed_by_default && !self.no_sandbox);
        if !is_sandboxed && (self.exec_memory.is_some() || !self.allow_read.is_empty()) {
            let fix = if self.no_sandbox { "leave out --no-sandbox" } else { "give --sandbox too" };
            return Err(Failure::input(format!(
                "--exec-memory and --allow-read are for the sandbox; {fix}"
            )));
        }
        let sandbox = is_sandboxed.then(|| SandboxOptions {
            memory_bytes: self.exec_memory.unwrap_or(DEFAULT_MEMORY_BYTES),
            readable: self.allow_read.clone(),
            secrets: secrets.iter().filter(|it| it.is_file()).map(|it| it.to_path_buf()).collect(),
        });
        Ok(ProgramOptions {
            limits: TimeLimits { answer: self.exec_timeout, startup: self.startup_timeout },
            sandbox,
        })
    }
}

fn name(text: &str) -> Result<String, String> {
    let name = text.trim();
    if !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
        return Err(format!("write 1 to {MAX_NAME_CHARACTERS} characters"));
    }
    check_player_name(name).map(|()| name.into())
}

fn memory(text: &str) -> Result<u64, String> {
    let size = bytes(text).ok().filter(|size| (16 << 20..=1 << 40).contains(size));
    size.ok_or("write a size from 16MiB to 1TiB, with its unit, such as 2GiB".into())
}

fn existing(text: &str) -> Result<PathBuf, String> {
    Path::new(text)
        .metadata()
        .map(|_| text.into())
        .map_err(|cause| format!("{cause}; check the path"))
}
