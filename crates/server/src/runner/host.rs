//! What a host does to an arena.

use std::{sync::Arc, time::Duration};

use tickpit_protocol::{ArenaPatch, ArenaSummary, Error, Phase};
use tickpit_store::Change;
use tokio::{sync::oneshot, time::Instant};

use super::Runner;
use crate::{auth::Caller, ids::new_identity};

/// A long run of manual steps gives up the thread this often.
const TIME_SLICE: Duration = Duration::from_millis(2);

pub(crate) enum HostAction {
    Start,
    Pause,
    Resume,
    Reconfigure(Box<ArenaPatch>),
    /// Ends the match if it is being played.
    Abort,
    /// Goes back to the lobby, unless a rematch has followed the match of this generation already.
    Rematch {
        after_generation: u32,
    },
}

pub(super) struct ManualSteps {
    left: u32,
    done: oneshot::Sender<Result<ArenaSummary, Error>>,
}

impl Runner {
    /// Returns the arena as the action left it.
    pub fn apply(&mut self, action: HostAction) -> Result<ArenaSummary, Error> {
        let now = self.now();
        let session = &mut self.record.session;
        match action {
            HostAction::Start => session.start(now)?,
            HostAction::Pause => session.pause()?,
            HostAction::Resume => session.resume(now)?,
            HostAction::Reconfigure(patch) => session.reconfigure(&patch),
            HostAction::Abort => self.abort_if_playing(),
            HostAction::Rematch { after_generation }
                if after_generation == session.generation() =>
            {
                self.rematch();
                if self.context.skips_lobby {
                    self.record.session.start(now)?;
                }
            }
            HostAction::Rematch { .. } => {}
        }
        Ok(self.summary(&Caller::HOST))
    }

    fn abort_if_playing(&mut self) {
        if matches!(self.session().phase(), Phase::Live | Phase::Paused) {
            self.record.session.abort();
        }
    }

    fn rematch(&mut self) {
        self.abort_if_playing();
        self.play_out_delay(u32::MAX);
        self.publish();
        self.bill();
        // The end of the old journal must be queued before the new journal is opened.
        self.record.collect_writes();
        let now = self.now();
        self.record.session.reset(new_identity(), now);
        let state = self.session().state();
        self.record.writes.open_journal(&state.session_id, 0);
        self.record.writes.add_change(Change::Rematch {
            arena_id: Arc::clone(&self.id),
            session_id: state.session_id,
            generation: state.generation,
        });
        self.last_polls.retain(|&player, _| self.record.session.has_seat(player));
        self.billing.seats.retain(|&player, _| self.record.session.has_seat(player));
        self.subscribers.drop_lost_seats(&self.record.session);
    }

    /// Ends the match, and closes the arena once its clients have the result.
    pub fn delete(&mut self) -> ArenaSummary {
        self.record.session.abort();
        self.close();
        self.summary(&Caller::HOST)
    }

    /// Begins a run of manual steps. The receiver gets the arena as they leave it.
    pub fn begin_steps(
        &mut self,
        steps: u32,
    ) -> Result<oneshot::Receiver<Result<ArenaSummary, Error>>, Error> {
        self.session().check_steppable()?;
        let (done, outcome) = oneshot::channel();
        self.manual_steps = Some(ManualSteps { left: steps, done });
        Ok(outcome)
    }

    pub(super) fn step_for_a_slice(&mut self) {
        let Some(mut steps) = self.manual_steps.take() else { return };
        let slice_ends = Instant::now() + TIME_SLICE;
        while steps.left > 0 && Instant::now() < slice_ends {
            self.timed(|session| session.step(1));
            steps.left -= 1;
        }
        if steps.left > 0 {
            self.manual_steps = Some(steps);
            return;
        }
        self.last_client = self.now();
        self.record.session.publish();
        self.reply(steps.done, Ok(self.summary(&Caller::HOST)));
    }
}
