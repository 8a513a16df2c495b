//! One headless match on the lockstep clock, with a policy in some seats and house bots in the rest.

use serde::{Deserialize, Serialize};
use tickpit_protocol::{Command, Outcome};
use tickpit_session::{PlayerNumber, Session, headless::NOW};

use crate::{
    arrays::ViewSlices,
    encoder::{Choice, Layout, OUTCOME_SLOTS, Perception},
    local_match::LocalMatch,
    reward::{Fate, Progress, Terms},
    seeds::Draw,
    setup::Setup,
};

#[derive(Clone)]
struct Agent {
    number: PlayerNumber,
    perception: Perception,
    progress: Progress,
    fate: Option<Fate>,
    /// It has been told that its episode is over.
    is_done: bool,
}

impl Agent {
    fn is_down_for_good(&self) -> bool {
        let me = &self.perception.frame().observation.me;
        !me.alive && me.respawn_seconds_remaining.is_none()
    }
}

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
        let agent = |number| {
            let session = &mut played.session;
            session.answer_tersely(number).map_err(|error| error.message)?;
            let frame = session.take_frame(number).map_err(|error| error.message)?;
            let perception = Perception::new(frame)?;
            let tally = session.tally(number).map_err(|error| error.message)?;
            let progress = Progress::of(&perception, tally, None);
            Ok(Agent { number, perception, progress, fate: None, is_done: false })
        };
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
                agent.follow(setup, &mut self.played.session, &mut result.terms)?;
                (result.is_active, result.outcomes) = (true, agent.perception.outcomes(choice));
            }
        }
        // Nobody here has a choice left, so the house bots settle the match at once.
        while !self.is_settled(setup) && self.agents.iter().all(Agent::is_down_for_good) {
            self.played.play_turn();
            for (agent, result) in self.agents.iter_mut().zip(&mut *results) {
                if !agent.is_done {
                    agent.follow(setup, &mut self.played.session, &mut result.terms)?;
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

    /// Writes each agent's observation into zeroes, and its mask. One that is done keeps its last frame.
    pub fn observe(&mut self, layout: &Layout, out: &mut ViewSlices<'_>) {
        let (length, flags) = (layout.observation_length(), layout.mask_length());
        for (row, Agent { perception, .. }) in self.agents.iter_mut().enumerate() {
            perception.observe(layout, &mut out.observations[row * length..][..length]);
            perception.write_mask(layout, &mut out.masks[row * flags..][..flags]);
        }
    }

    pub fn observation(&mut self, layout: &Layout, agent: usize) -> Vec<f32> {
        let mut observation = vec![0.0; layout.observation_length()];
        self.agents[agent].perception.observe(layout, &mut observation);
        observation
    }

    /// For each agent, whether its episode goes on, and whether its unit is up.
    pub fn standing(&self) -> impl Iterator<Item = [bool; 2]> {
        let is_up = |agent: &Agent| agent.perception.frame().observation.me.alive;
        self.agents.iter().map(move |agent| [!agent.is_done, is_up(agent) && !self.is_over])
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

impl Agent {
    /// Takes the frame after a turn, and adds what that turn was worth.
    fn follow(
        &mut self,
        setup: &Setup,
        session: &mut Session,
        sum: &mut Terms,
    ) -> Result<(), String> {
        let taken = self.perception.take(|last| session.take_frame_into(self.number, last));
        let tally = taken.and_then(|()| session.tally(self.number)).map_err(|it| it.message)?;
        let progress = Progress::of(&self.perception, tally, session.result());
        let fate = match self.fate {
            None => Fate::of(&self.perception.frame().player_id, tally, session.result()),
            Some(_) => None,
        };
        let terms = setup.rewards.terms(&self.progress, &progress, fate);
        sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        (self.progress, self.fate) = (progress, self.fate.or(fate));
        Ok(())
    }
}
