//! The ways in which an arena stops: it expires or is deleted, the server stops, or the node loses it.

use std::{sync::Arc, time::Duration};

use tickpit_protocol::{CLOSE_GONE, CLOSE_RESTARTING, Phase};
use tickpit_store::Change;

use super::{Opener, Runner, RunnerState};

/// A league ends many matches a second, and their arenas would use up the limit on open ones.
const REFEREED_IDLE: Duration = Duration::from_secs(15);

impl Runner {
    /// Whether a drain should wait for this arena.
    pub fn is_in_play(&self) -> bool {
        !self.context.is_disposable
            && match self.session().phase() {
                Phase::Lobby => self.session().next_deadline().is_some(),
                Phase::Live | Phase::Paused => true,
                Phase::Ended => false,
            }
    }

    /// When the arena closes, unless a client comes first.
    pub(super) fn expiry(&self) -> Option<Duration> {
        let limits = &self.context.limits;
        let idle = match (&self.opener, self.session().phase()) {
            (_, Phase::Ended) => {
                let arena = self.session().arena();
                let shown_for =
                    REFEREED_IDLE + Duration::from_secs_f64(arena.spectator_delay_seconds);
                let idle = if arena.refereed && arena.keep {
                    shown_for.min(limits.idle_finished)
                } else {
                    limits.idle_finished
                };
                return Some(self.last_client.max(self.publisher.ended_at) + idle);
            }
            _ if !self.subscribers.is_empty() => return None,
            (Opener::Anonymous { .. }, _) => limits.idle_anonymous,
            (Opener::Host, Phase::Lobby) if !self.is_in_play() => limits.idle_lobby,
            _ => return None,
        };
        Some(self.last_client + idle)
    }

    pub(super) fn expire(&mut self) {
        if matches!(self.session().phase(), Phase::Live | Phase::Paused) {
            let seconds = self.context.limits.idle_anonymous.as_secs_f64();
            self.record.session.abort_because(format!("it had no client for {seconds} s"));
        }
        self.close();
    }

    pub(super) fn close(&mut self) {
        if self.state < RunnerState::Closing {
            self.move_to(RunnerState::Closing);
            self.play_out_delay(u32::MAX);
            self.record.writes.add_change(Change::CloseArena { arena_id: Arc::clone(&self.id) });
        }
    }

    /// Makes room for its opener's next arena. Its result stays among the finished matches.
    pub fn close_if_finished(&mut self) {
        if self.session().phase() == Phase::Ended {
            self.close();
        }
    }

    pub(super) fn suspend(&mut self) {
        self.move_to(RunnerState::Suspended);
        self.subscribers.close_all((CLOSE_RESTARTING, "the server is restarting; connect again"));
        self.publisher.close_progress();
        self.manual_steps = None;
    }

    pub(super) fn evict(&mut self) {
        self.suspend();
        self.move_to(RunnerState::Evicted);
    }

    /// Removes every trace of the arena from the server's memory.
    pub(super) fn leave(&mut self) {
        self.move_to(RunnerState::Gone);
        self.bill();
        self.on_leaving.take().into_iter().for_each(|unregister| unregister());
        self.tokens.drain(..).for_each(|token| self.context.tokens.revoke(&token.hash));
        self.subscribers.close_all((CLOSE_GONE, "the arena is gone"));
    }
}
