//! A match in this process, with its journal: what a training episode and a language model's game share.

use std::{io::Cursor, sync::Arc};

use pyo3::{exceptions::PyRuntimeError, prelude::*};
use tickpit_arena::Arena;
use tickpit_journal::{JournalError, Recording, write_replay};
use tickpit_protocol::Phase;
use tickpit_session::{
    Identity, PlayerNumber, Session,
    headless::{self, SeatRequest, StartError},
};

use crate::bad_value;

#[derive(Clone)]
pub struct LocalMatch {
    pub session: Session,
    /// Empty unless the match is recorded.
    journal: Vec<u8>,
}

impl LocalMatch {
    /// Also returns the seats that have no house bot.
    pub fn start(
        arena: Arc<Arena>,
        seed: u64,
        is_recorded: bool,
        requests: Vec<SeatRequest>,
    ) -> Result<(Self, Vec<PlayerNumber>), String> {
        let identity = Identity::new(format!("episode-{seed}"), seed);
        let (session, seats) = headless::start(arena, identity, is_recorded, requests)
            .map_err(|(StartError::Join(error) | StartError::Start(error))| error.message)?;
        let mut started = Self { session, journal: Vec::new() };
        started.skip_pause();
        let open = seats.iter().filter(|seat| seat.bot.is_none());
        Ok((started, open.map(|seat| seat.number).collect()))
    }

    pub fn play_turn(&mut self) {
        self.session.play_turn();
        self.skip_pause();
    }

    /// No tick passes in a scenario's pause and no action counts, so nobody plays it.
    fn skip_pause(&mut self) {
        while self.session.phase() == Phase::Paused {
            self.session.play_turn();
        }
        self.session.take_journal(|bytes| self.journal.extend_from_slice(bytes));
    }

    pub fn result_json(&self) -> PyResult<Option<String>> {
        self.session.result().map(serde_json::to_string).transpose().map_err(bad_value)
    }

    /// A replay needs an end, so a match that has none gets one in a copy, and itself can go on.
    pub fn replay(&self) -> PyResult<Vec<u8>> {
        if self.journal.is_empty() {
            let message = "this episode was not recorded; make the environment with record=True";
            return Err(PyRuntimeError::new_err(message));
        }
        let Self { mut session, mut journal } = self.clone();
        session.abort_because("the episode was saved before its match ended".into());
        session.take_journal(|bytes| journal.extend_from_slice(bytes));
        let write = || {
            let mut replay = Vec::new();
            write_replay(Recording::open_journal(Cursor::new(journal))?, &mut replay)?;
            Ok::<_, JournalError>(replay)
        };
        write().map_err(|error| PyRuntimeError::new_err(format!("the episode's journal {error}")))
    }
}
