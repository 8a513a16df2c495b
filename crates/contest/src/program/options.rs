//! The terms on which programs play: their time, and their sandbox.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use tickpit_sandbox::{Sandbox, Submission, Submissions};
use tickpit_session::STARTUP_ALLOWANCE;
use tickpit_text::quote;

use crate::{Error, Player, Result};

/// For one answer, in an arena with no time bank.
const DEFAULT_ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub struct ProgramOptions {
    pub limits: TimeLimits,
    pub sandbox: Option<SandboxOptions>,
}

#[derive(Debug, Clone)]
pub struct SandboxOptions {
    pub memory_bytes: u64,
    /// What every program may read, besides the system and its own files.
    pub readable: Vec<PathBuf>,
    /// What no program may read, such as the arena's file.
    pub secrets: Vec<PathBuf>,
}

/// Each is as the user gave it. Zero waits for ever.
#[derive(Debug, Clone, Copy)]
pub struct TimeLimits {
    pub answer: Option<Duration>,
    pub startup: Option<Duration>,
}

/// The limit that an answer must keep to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Startup,
    Answer,
    Bank,
}

impl TimeLimits {
    /// With no limit on answers, a program may sit in a debugger: nothing is timed, and it has the terminal.
    pub fn is_for_debugging(self) -> bool {
        self.answer == Some(Duration::ZERO)
    }

    /// `None` waits for ever.
    pub(crate) fn allowance(
        self,
        is_first: bool,
        bank: Option<Duration>,
    ) -> Option<(Duration, Limit)> {
        if is_first {
            let usual = self.answer.map_or(STARTUP_ALLOWANCE, |it| it.max(STARTUP_ALLOWANCE));
            let time = self.startup.or((!self.is_for_debugging()).then_some(usual));
            return time.filter(|time| !time.is_zero()).map(|time| (time, Limit::Startup));
        }
        match (self.answer, bank) {
            _ if self.is_for_debugging() => None,
            (Some(answer), Some(bank)) if answer < bank => Some((answer, Limit::Answer)),
            (_, Some(bank)) => Some((bank, Limit::Bank)),
            (answer, None) => Some((answer.unwrap_or(DEFAULT_ANSWER_TIMEOUT), Limit::Answer)),
        }
    }
}

impl ProgramOptions {
    /// Changes with anything that could decide whether a program forfeits. Tournament folders store it.
    pub(crate) fn in_words(&self) -> String {
        let seconds = |time: Option<Duration>| {
            time.map_or("default".into(), |it| format!("{} s", it.as_secs_f64()))
        };
        let sandbox = self.sandbox.as_ref().map_or("no sandbox".into(), |sandbox| {
            let readable =
                sandbox.readable.iter().map(|path| format!(", reads {}", path.display()));
            format!("sandbox of {} MiB{}", sandbox.memory_bytes >> 20, String::from_iter(readable))
        });
        format!(
            "answer {}, start-up {}, {sandbox}",
            seconds(self.limits.answer),
            seconds(self.limits.startup)
        )
    }

    /// Settles how each of one contest's programs is started. `secrets` adds to the sandbox's own.
    pub(crate) fn prepare<'a>(
        &self,
        players: impl Iterator<Item = &'a mut Player>,
        secrets: &[&Path],
    ) -> Result {
        self.prepare_in_folders(players.map(|player| (player, None, None)), secrets).map(drop)
    }

    /// As [`Self::prepare`], for players that may have a name and a folder. Returns the programs' files,
    /// in their order.
    pub(crate) fn prepare_in_folders<'a>(
        &self,
        players: impl Iterator<Item = (&'a mut Player, Option<&'a str>, Option<&'a Path>)>,
        secrets: &[&Path],
    ) -> Result<Submissions> {
        let (mut launches, mut located) = (Vec::new(), Vec::new());
        for (player, name, folder) in players {
            if let Player::Program(launch) = player {
                located.push(Submission::locate(&launch.command, name, folder));
                launches.push(Arc::make_mut(launch));
            }
        }
        let own_secrets = self.sandbox.iter().flat_map(|it| &it.secrets).map(PathBuf::as_path);
        let submissions =
            Submissions::new(located, &Vec::from_iter(own_secrets.chain(secrets.iter().copied())));
        for (index, launch) in launches.iter_mut().enumerate() {
            launch.start_in = submissions.get(index).start_in().map(Path::to_owned);
            launch.shares_terminal = self.limits.is_for_debugging();
        }
        if let Some(options) = self.sandbox.as_ref().filter(|_| !launches.is_empty()) {
            tickpit_sandbox::check_support().map_err(|why| {
                Error::input(format!(
                    "this system has no sandbox: {why}. To run the programs with all of your rights, \
                     give --no-sandbox"
                ))
            })?;
            for (launch, grants) in launches.into_iter().zip(submissions.grants(&options.readable))
            {
                let refuse = |why| Error::input(format!("{}: {why}", quote(&launch.command)));
                let grants = grants.map_err(refuse)?;
                launch.sandbox = Some(Sandbox { grants, memory_bytes: options.memory_bytes });
            }
        }
        Ok(submissions)
    }
}
