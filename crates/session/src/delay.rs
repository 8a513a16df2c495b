//! The match as it stood `spectatorDelaySeconds` ago, for spectators who have no token.
//!
//! It is a second session, which carries out the same entries later. That costs a second simulation, where
//! keeping what was sent would cost a whole world for each step of the delay.

use std::collections::VecDeque;

use tickpit_journal::Entry;
use tickpit_protocol::{Error, ErrorCode, Spectators, TICKS_PER_STEP, ticks};

use crate::Session;

#[derive(Clone)]
pub(crate) struct Delayed {
    session: Session,
    waiting: VecDeque<Entry>,
    /// Whether the match has gone the whole delay past where `session` began.
    may_be_shown: bool,
}

impl Delayed {
    pub fn add(&mut self, entry: &Entry) {
        if !matches!(entry, Entry::Hash { .. } | Entry::Snapshot(_)) {
            self.waiting.push_back(entry.clone());
        }
    }

    /// Carries out the entries up to this tick.
    fn play_to(&mut self, tick: u64) {
        self.may_be_shown |= tick >= self.session.tick();
        let is_due = |session: &Session, entry: &Entry| match entry {
            Entry::Step(_) => session.tick() + TICKS_PER_STEP <= tick,
            _ => session.tick() <= tick,
        };
        while let Some(entry) = self.waiting.pop_front_if(|entry| is_due(&self.session, entry)) {
            self.session.redo_without_bots(&entry);
            self.session.edition += 1;
        }
    }
}

impl Session {
    pub fn has_spectator_delay(&self) -> bool {
        self.arena.spectators == Spectators::Public && self.arena.spectator_delay_seconds > 0.0
    }

    /// The delayed match begins where this one stands. If that cannot be copied, it is never shown.
    pub(crate) fn begin_delay(&mut self) {
        let earlier = self.delayed.take();
        if self.has_spectator_delay()
            && let Ok(mut session) = self.duplicate()
        {
            session.dismiss_bots();
            if let Some(earlier) = earlier {
                (session.audience, session.edition) =
                    (earlier.session.audience, earlier.session.edition + 1);
                session.audience.reset();
            }
            let may_be_shown = self.result.is_some();
            self.delayed =
                Some(Box::new(Delayed { session, waiting: VecDeque::new(), may_be_shown }));
        }
    }

    pub(crate) fn follow_with_delay(&mut self) {
        let tick = self.tick().checked_sub(ticks(self.arena.spectator_delay_seconds));
        if let (Some(delayed), Some(tick)) = (&mut self.delayed, tick) {
            delayed.play_to(tick);
        }
    }

    /// Whether the match is over, and the delayed one has yet to get there.
    pub fn has_delay_to_play_out(&self) -> bool {
        self.result.is_some() && self.delayed.as_ref().is_some_and(|it| !it.waiting.is_empty())
    }

    /// After the end, moves the delayed match on by this many steps.
    pub fn play_out_delay(&mut self, steps: u32) {
        if let Some(delayed) = self.delayed.as_mut().filter(|_| self.result.is_some()) {
            delayed.play_to(delayed.session.tick() + u64::from(steps) * TICKS_PER_STEP);
        }
    }

    /// The match as a spectator with no token may see it.
    pub fn public(&self) -> Result<&Self, Error> {
        match &self.delayed {
            Some(delayed) if delayed.may_be_shown => Ok(&delayed.session),
            _ if self.has_spectator_delay() => Err(ErrorCode::WrongPhase.because(format!(
                "spectators see this match {} s late, and it has not run that long; ask again then, or \
                 send its spectator token",
                self.arena.spectator_delay_seconds
            ))),
            _ => Ok(self),
        }
    }

    /// The session whose frames and events the public gets, also while [`Session::public`] refuses.
    pub fn public_mut(&mut self) -> &mut Self {
        match self.delayed {
            Some(ref mut delayed) => &mut delayed.session,
            None => self,
        }
    }
}
