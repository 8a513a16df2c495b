//! One headless match on the lockstep clock, with a policy in some seats and house bots in the rest.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{Command, Outcome};
use tickpit_session::headless::NOW;

use crate::{
    agent::Agent,
    arrays::ViewSlices,
    encoder::{Choice, OUTCOME_SLOTS},
    local_match::LocalMatch,
    reward::{Fate, Terms},
    seeds::Draw,
    setup::Setup,
};

/// What one step was to one agent.
#[derive(Clone, Copy, Default)]
pub struct StepResult {
    /// False for an agent that did not take the step.
    pub is_active: bool,
    pub terms: Terms,
    pub outcomes: [Option<Outcome>; OUTCOME_SLOTS.len()],
    /// Present in its last step.
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy)]
pub struct Ending {
    pub fate: Fate,
    pub reason: &'static str,
    pub seed: u64,
}

/// All that is needed to play an episode again, up to where it stands.
#[derive(Serialize, Deserialize)]
pub struct History {
    draw: Draw,
    choices: Vec<Choice>,
    state_hash: String,
}

#[derive(Clone)]
pub struct Episode {
    pub draw: Draw,
    pub played: LocalMatch,
    agents: Vec<Agent>,
    /// Step by step, one for each agent.
    choices: Vec<Choice>,
    is_over: bool,
}

impl Episode {
    pub fn begin(setup: &Setup, draw: Draw) -> Result<Self, String> {
        let (mut played, numbers) = setup.start(draw.seed)?;
        let agent = |number| Agent::begin(&setup.layout, &mut played.session, number);
        let agents = numbers.into_iter().map(agent).collect::<Result<_, String>>()?;
        Ok(Self { draw, played, agents, choices: Vec::new(), is_over: false })
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Plays one turn. Both slices have an item for each agent, done or not.
    pub fn step(
        &mut self,
        setup: &Setup,
        choices: &[Choice],
        results: &mut [StepResult],
    ) -> Result<(), String> {
        self.choices.extend_from_slice(choices);
        for (agent, &choice) in self.agents.iter_mut().zip(choices) {
            if self.played.session.is_awaiting(agent.number) {
                let actions = agent.perception.command(choice, setup.arena.turn_seconds);
                let submitted =
                    self.played.session.submit(agent.number, Command::new(actions), NOW);
                submitted.map_err(|error| error.message)?;
            }
        }
        self.played.play_turn();
        for ((agent, result), &choice) in self.agents.iter_mut().zip(&mut *results).zip(choices) {
            if !agent.is_done {
                result.is_active = true;
                result.outcomes =
                    agent.follow(setup, &mut self.played.session, choice, &mut result.terms)?;
            }
        }
        // Nobody here has a choice left, so the house bots settle the match at once.
        while !self.is_settled(setup) && self.agents.iter().all(|agent| agent.is_down_for_good) {
            self.played.play_turn();
            for (agent, result) in self.agents.iter_mut().zip(&mut *results) {
                if !agent.is_done {
                    agent.follow(
                        setup,
                        &mut self.played.session,
                        Choice::default(),
                        &mut result.terms,
                    )?;
                }
            }
        }
        self.is_over = self.is_settled(setup);
        let reason = self.played.session.result().map_or("down", |result| result.reason.name());
        for (agent, result) in self.agents.iter_mut().zip(results) {
            if let Some(fate) = agent.fate.filter(|_| self.is_over || !setup.keeps_agents)
                && !std::mem::replace(&mut agent.is_done, true)
            {
                result.ending = Some(Ending { fate, reason, seed: self.draw.seed });
            }
        }
        Ok(())
    }

    fn is_settled(&self, setup: &Setup) -> bool {
        let mut agents = self.agents.iter().zip(&setup.caller_seats);
        agents.all(|(agent, seat)| seat.is_opponent || agent.fate.is_some())
    }

    /// Writes each agent's observation and mask. One that is done keeps its last.
    pub fn observe(&self, out: &mut ViewSlices<'_>) {
        for (row, Agent { observation, mask, .. }) in self.agents.iter().enumerate() {
            out.observations[row * observation.len()..][..observation.len()]
                .copy_from_slice(observation);
            out.masks[row * mask.len()..][..mask.len()].copy_from_slice(mask);
        }
    }

    pub fn observation(&self, agent: usize) -> &[f32] {
        &self.agents[agent].observation
    }

    /// For each agent, whether its episode goes on, and whether its unit is up.
    pub fn standing(&self) -> impl Iterator<Item = [bool; 2]> {
        self.agents.iter().map(|agent| [!agent.is_done, agent.perception.is_up() && !self.is_over])
    }

    pub fn history(&self) -> History {
        let state_hash = self.played.session.state_hash();
        History { draw: self.draw, choices: self.choices.clone(), state_hash }
    }

    pub fn from_history(setup: &Setup, history: &History) -> Result<Self, String> {
        let mut episode = Self::begin(setup, history.draw)?;
        for choices in history.choices.chunks_exact(episode.agents.len()) {
            episode.step(setup, choices, &mut vec![StepResult::default(); choices.len()])?;
        }
        if episode.played.session.state_hash() != history.state_hash {
            return Err("this version of tickpit plays the saved episode differently; load it \
                        with the version that saved it"
                .into());
        }
        Ok(episode)
    }
}
