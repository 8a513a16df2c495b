//! Giving a real-time stream fewer frames, as `framesPerSecond` asks.
//!
//! They fall on game time and not on the wall clock, at the ticks where lockstep turns of that length would begin.

use tickpit_protocol::{Clock, Phase, STEP_SECONDS, TICKS_PER_SECOND};
use tickpit_session::Session;

pub(super) struct FrameRate {
    per_second: f64,
    /// The match, the phase and the period of the latest frame.
    sent: Option<(u32, Phase, u64)>,
}

impl FrameRate {
    pub fn new(per_second: f64) -> Self {
        Self { per_second, sent: None }
    }

    pub fn steps_per_frame(&self) -> u64 {
        (1.0 / (self.per_second * STEP_SECONDS)).round() as u64
    }

    /// Whether the stream is to go without the session's current frame.
    pub fn skips(&self, session: &Session, edition_sent: u64) -> bool {
        // No tick passes in a scenario's pause, but steps do.
        let is_early_in_pause = || {
            session.is_in_scenario_pause()
                && session.edition() - edition_sent < self.steps_per_frame()
        };
        session.arena().clock == Clock::Realtime
            && self.sent == Some(self.moment_of(session))
            && (session.phase() == Phase::Live || is_early_in_pause())
    }

    pub fn note_frame(&mut self, session: &Session) {
        self.sent = Some(self.moment_of(session));
    }

    fn moment_of(&self, session: &Session) -> (u32, Phase, u64) {
        let periods = session.tick() as f64 * self.per_second / TICKS_PER_SECOND as f64;
        (session.generation(), session.phase(), (periods + 1e-9) as u64)
    }
}
