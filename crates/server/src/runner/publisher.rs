//! Telling waiting requests and the metrics how far a match has come.

use std::time::Duration;

use tickpit_protocol::{Phase, State};
use tickpit_session::Session;
use tokio::sync::watch;

use super::recorded_session::Stored;
use crate::metrics::Metrics;

/// Where a match stands, for those who wait for it to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Progress {
    pub generation: u32,
    pub phase: Phase,
    pub tick: u64,
}

impl Progress {
    pub(super) fn of(session: &Session) -> Self {
        Self { generation: session.generation(), phase: session.phase(), tick: session.tick() }
    }

    pub fn is_in_phase_of(self, other: Self) -> bool {
        (self.generation, self.phase) == (other.generation, other.phase)
    }
}

pub(super) struct Publisher {
    progress: watch::Sender<Progress>,
    /// Where the match stood when clients were last told.
    pub shown_state: State,
    /// When the latest match ended.
    pub ended_at: Duration,
    edition: u64,
    /// The game time lost to overload that the metrics have counted.
    counted_slowness: Duration,
}

impl Publisher {
    pub fn new(session: &Session) -> Self {
        Self {
            progress: watch::Sender::new(Progress::of(session)),
            shown_state: session.state(),
            ended_at: Duration::ZERO,
            edition: session.edition(),
            counted_slowness: Duration::ZERO,
        }
    }

    pub fn subscribe(&self) -> watch::Receiver<Progress> {
        self.progress.subscribe()
    }

    /// Whether clients have been told of the session's phase.
    pub fn has_shown_phase_of(&self, session: &Session) -> bool {
        self.progress.borrow().is_in_phase_of(Progress::of(session))
    }

    /// Whether clients have been told of the session's latest step or turn.
    pub fn has_shown_edition_of(&self, session: &Session) -> bool {
        self.edition == session.edition()
    }

    /// Wakes all who wait for progress, with an error.
    pub fn close_progress(&mut self) {
        let latest = *self.progress.borrow();
        self.progress = watch::Sender::new(latest);
    }

    /// Returns whether the match has moved since the last call, so that players are owed frames.
    pub fn publish(
        &mut self,
        stored: &Stored<'_>,
        arena_id: &str,
        metrics: &Metrics,
        now: Duration,
    ) -> bool {
        if std::mem::replace(&mut self.edition, stored.edition()) == self.edition {
            return false;
        }
        let progress = Progress::of(stored);
        let earlier = self.progress.send_replace(progress);
        self.shown_state = stored.state();
        if progress.phase == Phase::Ended && !progress.is_in_phase_of(earlier) {
            self.ended_at = now;
        }
        metrics.ticks.inc_by(progress.tick.saturating_sub(earlier.tick));
        let counted = std::mem::replace(&mut self.counted_slowness, stored.slowed());
        if stored.slowed() > counted {
            metrics.slowed_seconds.inc_by((stored.slowed() - counted).as_secs_f64());
            if counted.is_zero() {
                tracing::warn!(
                    arena = arena_id,
                    "the server is overloaded; this match runs slower than real time"
                );
            }
        }
        true
    }
}
