//! One policy's seat in an episode. It reads each frame once, as the session lends it.

use std::sync::Arc;

use tickpit_protocol::{Error, Outcome, Selection};
use tickpit_session::{PlayerNumber, Session};

use crate::{
    encoder::{Choice, Layout, OUTCOME_SLOTS, Perception, outcomes},
    reward::{Fate, Progress, Terms},
    setup::Setup,
};

#[derive(Clone)]
pub struct Agent {
    pub number: PlayerNumber,
    player_id: Arc<str>,
    pub perception: Perception,
    /// These two are of its latest frame.
    pub observation: Vec<f32>,
    pub mask: Vec<bool>,
    progress: Progress,
    pub fate: Option<Fate>,
    pub is_down_for_good: bool,
    /// It has been told that its episode is over.
    pub is_done: bool,
}

fn message(error: Error) -> String {
    error.message
}

impl Agent {
    pub fn begin(
        layout: &Layout,
        session: &mut Session,
        number: PlayerNumber,
    ) -> Result<Self, String> {
        session.answer_tersely(number).map_err(message)?;
        let tally = session.tally(number).map_err(message)?;
        let reading = session.read_frame(number, |frame| {
            let perception = Perception::new(frame)?;
            let mut agent = Self {
                number,
                player_id: Arc::clone(frame.player_id),
                progress: Progress::of(frame.observation, perception.goal(), tally),
                perception,
                observation: vec![0.0; layout.observation_length()],
                mask: vec![false; layout.mask_length()],
                fate: None,
                is_down_for_good: false,
                is_done: false,
            };
            agent.encode(frame.observation, layout);
            Ok(agent)
        });
        reading.map_err(message)?
    }

    /// Takes the frame after a turn, and adds what that turn was worth. Returns how the choice went.
    pub fn follow(
        &mut self,
        setup: &Setup,
        session: &mut Session,
        choice: Choice,
        sum: &mut Terms,
    ) -> Result<[Option<Outcome>; OUTCOME_SLOTS.len()], String> {
        let tally = session.tally(self.number).map_err(message)?;
        let reading = session.read_frame(self.number, |frame| {
            let seen = frame.observation;
            self.perception.take(frame);
            self.encode(seen, &setup.layout);
            (Progress::of(seen, self.perception.goal(), tally), outcomes(seen, choice))
        });
        let (mut progress, outcomes) = reading.map_err(message)?;
        progress.note_result(session.result());
        let fate = match self.fate {
            None => Fate::of(&self.player_id, tally, session.result()),
            Some(_) => None,
        };
        let terms = setup.rewards.terms(&self.progress, &progress, fate);
        sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        (self.progress, self.fate) = (progress, self.fate.or(fate));
        Ok(outcomes)
    }

    fn encode(&mut self, seen: &Selection<'_>, layout: &Layout) {
        self.is_down_for_good = !seen.me.alive && seen.me.respawn_seconds_remaining.is_none();
        self.perception.observe(seen, layout, &mut self.observation);
        self.perception.write_mask(seen, layout, &mut self.mask);
    }
}
