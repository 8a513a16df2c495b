//! Waiting for the store: replies are held until it has what they show, and while a write fails the
//! match stands still.
//!
//! The change that could not be written is shown to nobody, so a crash at that point loses nothing
//! that a client has seen.

use std::time::Duration;

use tickpit_geometry::round3;
use tickpit_protocol::{Error, NoticeKind};
use tickpit_store::{StoreError, StoreResult};
use tokio::{
    sync::oneshot,
    time::{Instant, MissedTickBehavior},
};

use super::{Runner, RunnerState, handle::Inbox, recorded_session::Stored};
use crate::errors;

const RETRY_PERIOD: Duration = Duration::from_millis(250);

/// A request whose change cannot be stored gets an error after this long.
const REPLY_TIMEOUT: Duration = Duration::from_secs(5);

/// Sends a reply, or the error in its place.
pub(super) type HeldReply = Box<dyn FnOnce(Result<&Stored<'_>, Error>) + Send>;

impl Runner {
    /// Sends an outcome now if all that it could show is stored, and otherwise once that is so.
    pub(super) fn reply<T: Send + 'static>(
        &mut self,
        reply: oneshot::Sender<Result<T, Error>>,
        outcome: Result<T, Error>,
    ) {
        let send = move |stored: Result<&Stored<'_>, Error>| _ = reply.send(stored.and(outcome));
        self.keep_summary();
        match self.record.stored() {
            Some(stored) => send(Ok(&stored)),
            None => {
                if self.held_replies.is_empty() {
                    self.replies_held_since = Instant::now();
                }
                self.held_replies.push(Box::new(send));
            }
        }
    }

    fn refuse_held_replies(&mut self, error: &Error) {
        self.held_replies.drain(..).for_each(|send| send(Err(error.clone())));
    }

    /// Tries once to store all that is pending.
    pub async fn flush(&mut self) -> StoreResult {
        self.record.flush().await
    }

    pub(super) fn waits_for_store(&self) -> bool {
        let is_leaving = matches!(self.state, RunnerState::Closing | RunnerState::Evicted);
        is_leaving || !self.record.writes.is_empty() || !self.held_replies.is_empty()
    }

    /// Stores all that is pending, however long that takes, and then sends what was held back.
    pub(super) async fn store_and_release(&mut self, inbox: &mut Inbox) {
        if self.state != RunnerState::Evicted
            && let Err(cause) = self.flush().await
        {
            self.retry_until_stored(&cause, inbox).await;
        }
        if self.state == RunnerState::Evicted {
            self.refuse_held_replies(&errors::moving());
            return self.leave();
        }
        self.guarded(Self::publish);
        if self.state == RunnerState::Closing && self.record.stored().is_some() {
            // Before the replies, so that whoever closed the arena finds it gone.
            self.leave();
        }
        if let Some(stored) = self.record.stored() {
            self.held_replies.drain(..).for_each(|send| send(Ok(&stored)));
        }
    }

    async fn retry_until_stored(&mut self, cause: &StoreError, inbox: &mut Inbox) {
        tracing::error!(arena = &*self.id, %cause, "cannot write; the match waits until it can");
        self.context.metrics.stalled_arenas.inc();
        let mut error = errors::cannot_write(cause);
        self.subscribers.send_error(&error);
        self.write_failure = Some(error.clone());
        self.guarded(Self::take_and_close_batch);
        self.guarded(Self::keep_summary);
        error.message += ". This request may still take effect";
        let (began, mut retry) = (Instant::now(), tokio::time::interval(RETRY_PERIOD));
        retry.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while self.state != RunnerState::Evicted {
            tokio::select! {
                _ = retry.tick() => {
                    if self.flush().await.is_ok() {
                        break;
                    }
                    if self.replies_held_since.elapsed() > REPLY_TIMEOUT {
                        self.refuse_held_replies(&error);
                    }
                }
                Some(job) = inbox.jobs.recv() => self.guarded(job),
                Some(job) = inbox.urgent_jobs.recv() => self.guarded(job),
            }
            if self.state >= RunnerState::Suspended {
                self.refuse_held_replies(&error);
            }
        }
        self.write_failure = None;
        self.context.metrics.stalled_arenas.dec();
        if self.state != RunnerState::Evicted {
            self.guarded(|runner| runner.go_on_after(began.elapsed().as_secs_f64()));
        }
    }

    fn go_on_after(&mut self, seconds: f64) {
        let seconds = round3(seconds);
        tracing::info!(arena = &*self.id, seconds, "writes work again; the match goes on");
        let now = self.now();
        self.last_client = now;
        let line =
            format!("The match stood still for {seconds:.1} s, as its server could not write.");
        self.record.session.announce(&NoticeKind::Stalled { seconds }.saying(line));
        self.record.session.go_on(now);
    }
}
