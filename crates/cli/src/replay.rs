//! `tickpit replay`

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use clap::ArgMatches;
use serde_json::json;
use tickpit_contest::{Error, read_recording};
use tickpit_journal::{Entry, Header, JournalError, Playback, Recording, result_of};
use tickpit_protocol::{MatchResult, seconds, ticks};
use tickpit_text::printable;

use crate::{
    failure::{Failure, Outcome},
    replay_frame,
    run::{self, PlayFlags},
    table::{row, write_table},
    values, viewer,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Opens a replay, or a tournament's folder, in the browser. It works for a replay of any release.
    View(viewer::Args),
    /// Shows what a replay holds. It works for a replay of any release.
    Info {
        /// A replay, or a journal from a server's data folder.
        file: PathBuf,
        /// Prints one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Prints the frame that a unit had at a moment of a replay, as JSON.
    Frame(replay_frame::Args),
    /// Simulates a replay again, and proves that its commands lead to its result.
    Verify {
        /// Replays, or journals from a server's data folder.
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Plays on from a moment in a replay, with other players if you like.
    Fork {
        /// A replay, or a journal from a server's data folder.
        file: PathBuf,
        /// The game time to go on from.
        #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
        at: Duration,
        /// The seat, by id or gaii, for each --bot and --exec in turn [default: in the order of joining]
        #[arg(long = "seat", value_name = "PLAYER")]
        seats: Vec<String>,
        #[command(flatten)]
        play: Box<PlayFlags>,
    },
}

pub fn run(command: &Command, flags: &ArgMatches) -> Outcome {
    match command {
        Command::View(args) => viewer::view(args),
        Command::Info { file, json } => {
            let mut contents = read_recording(file, Contents::of)?;
            contents.result.iter_mut().for_each(|result| add_energy_use(result, file));
            Ok(if *json { contents.write_json() } else { contents.write_text() }?)
        }
        Command::Frame(args) => replay_frame::run(args),
        Command::Verify { files } => verify(files),
        Command::Fork { file, at, seats, play } => {
            if let Some(part) =
                read_recording(file, |recording| Ok(recording.header.unsupported()))?
            {
                writeln!(
                    io::stderr(),
                    "warning: it was played with {part}, and the fork goes on without that"
                )?;
            }
            run::fork(file, ticks(at.as_secs_f64()), seats, play, flags)
        }
    }
}

fn verify(files: &[PathBuf]) -> Outcome {
    let (mut complaints, mut is_any_unreadable) = (Vec::new(), false);
    for path in files {
        match read_recording(path, tickpit_journal::verify) {
            Ok(verified) => {
                let outcome = verified.result.as_ref().map(MatchResult::headline);
                writeln!(
                    io::stdout(),
                    "{}: verified {} steps, to state hash {}; {}",
                    path.display(),
                    verified.steps,
                    verified.state_hash,
                    printable(outcome.as_deref().unwrap_or("the match has not ended"))
                )?;
                if let Some(part) = verified.unsupported {
                    writeln!(
                        io::stdout(),
                        "  It was played with {part}, which this tickpit lacks. Its hashes agree all the same."
                    )?;
                }
            }
            Err(Error::Input(complaint)) => {
                is_any_unreadable = true;
                complaints.push(complaint);
            }
            Err(Error::Work(complaint)) => complaints.push(complaint),
        }
    }
    match (complaints.is_empty(), is_any_unreadable) {
        (true, _) => Ok(()),
        (false, true) => Err(Failure::input(complaints.join("\n"))),
        (false, false) => Err(Failure::work(complaints.join("\n"))),
    }
}

/// A result that 0.1.0 stored does not say where energy went, so its match is simulated for that.
fn add_energy_use(result: &mut MatchResult, file: &Path) {
    let simulate = |mut recording: Recording<'_>| {
        let mut playback = Playback::new(&recording)?;
        while let Some(entry) = recording.next_entry()? {
            playback.apply(&entry)?;
        }
        Ok(result_of(playback.world(), Arc::default()))
    };
    if result.ranking.iter().all(|standing| standing.energy.is_none())
        && let Ok(Some(simulated)) = read_recording(file, simulate)
    {
        for (stored, found) in result.ranking.iter_mut().zip(simulated.ranking) {
            if stored.player_id == found.player_id {
                (stored.energy, stored.failed_commands) = (found.energy, found.failed_commands);
            }
        }
    }
}

/// What a recording holds, read without simulating it.
struct Contents {
    header: Header,
    is_replay: bool,
    steps: u64,
    commands: u64,
    views: u64,
    stat_changes: u64,
    /// The latest that the recording names.
    tick: u64,
    result: Option<MatchResult>,
}

impl Contents {
    fn of(mut recording: Recording<'_>) -> Result<Self, JournalError> {
        let mut contents = Self {
            header: recording.header.clone(),
            is_replay: recording.is_replay(),
            steps: 0,
            commands: 0,
            views: 0,
            stat_changes: 0,
            tick: 0,
            result: None,
        };
        while let Some(entry) = recording.next_entry()? {
            match entry {
                Entry::Step(inputs) => {
                    contents.steps += 1;
                    contents.commands += inputs.len() as u64;
                }
                Entry::View(_) => contents.views += 1,
                Entry::Reconfigure(_) => contents.stat_changes += 1,
                Entry::Hash { tick, .. } => contents.tick = tick,
                Entry::End(result) => {
                    (contents.tick, contents.result) = (result.ticks, Some(*result))
                }
                _ => {}
            }
        }
        Ok(contents)
    }

    fn write_json(&self) -> io::Result<()> {
        let Header {
            format_version,
            rules_version,
            hash_version,
            session_id,
            generation,
            seed,
            arena,
            ..
        } = &self.header;
        let info = json!({
            "kind": if self.is_replay { "replay" } else { "journal" },
            "formatVersion": format_version,
            "rulesVersion": rules_version,
            "hashVersion": hash_version,
            "sessionId": session_id,
            "generation": generation,
            "name": arena["name"],
            "mode": arena["mode"],
            "seed": seed,
            "ticks": self.tick,
            "steps": self.steps,
            "commands": self.commands,
            "views": self.views,
            "statChanges": self.stat_changes,
            "result": self.result,
        });
        writeln!(io::stdout(), "{info}")
    }

    fn write_text(&self) -> io::Result<()> {
        let (header, out) = (&self.header, &mut io::stdout());
        let setting = |key: &str| header.arena[key].as_str().unwrap_or("?");
        let mut rows = vec![
            row!["Match", header.session_id],
            row![
                "Arena",
                format!("{} ({}, {})", setting("name"), setting("mode"), setting("clock"))
            ],
            row![
                "Length",
                format!(
                    "{:.1} s: {} steps, {} commands",
                    seconds(self.tick),
                    self.steps,
                    self.commands
                )
            ],
            row!["View track", if self.views > 0 { "yes" } else { "no" }],
            row!["formatVersion", header.format_version],
            row!["rulesVersion", header.rules_version],
            row!["hashVersion", header.hash_version],
        ];
        if self.stat_changes > 0 {
            rows.push(row!["Host's changes to stats", self.stat_changes]);
        }
        write_table(out, &rows)?;
        writeln!(out)?;
        match &self.result {
            Some(result) => run::write_match(out, result),
            None => writeln!(out, "The match has not ended."),
        }
    }
}
