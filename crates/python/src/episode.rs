//! One headless match on the lockstep clock, with a policy in some seats and house bots in the rest.

use std::sync::Arc;

use tickpit_arena::Arena;
use tickpit_journal::{JournalError, Recording, write_replay};
use tickpit_protocol::{Command, Phase};
use tickpit_session::{
    Identity, PlayerNumber, Session,
    headless::{self, NOW, SeatRequest, StartError},
};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    encoder::{self, Choice, Perception},
    reward::{Progress, Rewards, StepResult},
};

/// What all the episodes of an environment have in common.
pub struct Setup {
    pub arena: Arc<Arena>,
    /// A seat with no house bot is an agent's.
    pub seats: Vec<SeatRequest>,
    pub rewards: Rewards,
    pub is_recorded: bool,
}

struct Agent {
    number: PlayerNumber,
    perception: Perception,
    progress: Progress,
    is_done: bool,
}

pub struct Episode {
    session: Session,
    agents: Vec<Agent>,
    journal: Vec<u8>,
}

impl Episode {
    pub fn begin(setup: &Setup, seed: u64) -> Result<Self, String> {
        let identity = Identity::new(format!("episode-{seed}"), seed);
        let (arena, requests) = (Arc::clone(&setup.arena), setup.seats.clone());
        let (session, seats) = headless::start(arena, identity, setup.is_recorded, requests)
            .map_err(|(StartError::Join(error) | StartError::Start(error))| error.message)?;
        let mut episode = Self { session, agents: Vec::new(), journal: Vec::new() };
        episode.skip_pause();
        for number in seats.iter().filter(|seat| seat.bot.is_none()).map(|seat| seat.number) {
            episode.session.stop_answering(number).map_err(|error| error.message)?;
            let frame = episode.session.take_frame(number).map_err(|error| error.message)?;
            let progress = Progress::of(&frame.observation);
            let perception = Perception::new(frame)?;
            episode.agents.push(Agent { number, perception, progress, is_done: false });
        }
        Ok(episode)
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Hashed, so that environments seeded 0, 1, 2 and so on do not play each other's episodes. It
    /// fits in a JSON number.
    pub fn next_seed(&self) -> u64 {
        xxh3_64(&self.session.seed().to_le_bytes()) >> 11
    }

    pub fn is_over(&self) -> bool {
        self.agents.iter().all(|agent| agent.is_done)
    }

    /// Plays one turn. Both slices have an item for each agent, done or not.
    pub fn step(
        &mut self,
        setup: &Setup,
        choices: &[Choice],
        step_results: &mut [StepResult],
    ) -> Result<(), String> {
        for (agent, &choice) in self.agents.iter().zip(choices) {
            if self.session.is_awaiting(agent.number) {
                let command =
                    Command::new(agent.perception.command(choice, setup.arena.turn_seconds));
                self.session.submit(agent.number, command, NOW).map_err(|error| error.message)?;
            }
        }
        self.session.play_turn();
        self.skip_pause();
        for (agent, step_result) in
            self.agents.iter_mut().zip(step_results).filter(|it| !it.0.is_done)
        {
            let taken =
                agent.perception.take(|last| self.session.take_frame_into(agent.number, last));
            taken.map_err(|error| error.message)?;
            let (frame, result) = (agent.perception.frame(), self.session.result());
            *step_result = setup.rewards.judge(&mut agent.progress, &frame.observation, result);
            agent.is_done = step_result.is_terminated || step_result.is_truncated;
        }
        Ok(())
    }

    /// No tick passes in a scenario's pause and no action counts, so agents do not play it.
    fn skip_pause(&mut self) {
        while self.session.phase() == Phase::Paused {
            self.session.play_turn();
        }
        self.session.take_journal(|bytes| self.journal.extend_from_slice(bytes));
    }

    /// Writes each agent's observation into zeroes. One that is done keeps its last frame.
    pub fn observe(&mut self, out: &mut [f32]) {
        for (agent, row) in self.agents.iter_mut().zip(out.chunks_exact_mut(encoder::LENGTH)) {
            agent.perception.observe(row);
        }
    }

    /// A replay needs an end, so a match that has none gets one in a copy, and itself can go on.
    pub fn replay(&self) -> Result<Vec<u8>, JournalError> {
        let mut journal = self.journal.clone();
        if self.session.result().is_none() {
            let mut copy =
                Session::recover(|| Ok(std::io::Cursor::new(&self.journal[..])), None)?.session;
            copy.abort_because("the episode was saved before its match ended".into());
            copy.take_journal(|bytes| journal.extend_from_slice(bytes));
        }
        let mut replay = Vec::new();
        write_replay(Recording::open_journal(&journal[..])?, &mut replay)?;
        Ok(replay)
    }
}
