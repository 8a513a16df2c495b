//! A runner's promise: nothing is sent until the store holds it.
//!
//! While a write fails the match stands still. Its one unwritten change is shown to nobody, so a
//! crash at that point loses nothing that a client has seen.
//!
//! The one exception is real-time play on a store that saves in batches, which may run half a second
//! ahead. Its start, its end, its joins and what the host does to it still wait.

use std::{io, time::Duration};

use tickpit_protocol::{Clock, Error, Phase};
use tickpit_store::{Change, ReplayState, StoredMatch};
use tokio::time::{Instant, MissedTickBehavior};

use super::{Purpose, Runner, handle::Inbox};
use crate::{
    app::{cannot_write, moving},
    archive::now_ms,
    stages::Source,
};

/// The demo's journal is in memory, and only its stages read it.
const MAX_TAPE_BYTES: u64 = 64 << 20;

const RETRY_PERIOD: Duration = Duration::from_millis(250);

/// A request whose change cannot be stored is answered after this long all the same.
const REPLY_PATIENCE: Duration = Duration::from_secs(5);

/// Sends a reply, or the error in its place.
pub(super) type HeldReply = Box<dyn FnOnce(Result<(), Error>) + Send>;

impl Runner {
    /// Hands the ledger all that the session has done. Gives true if all of that is stored.
    pub(super) fn settle(&mut self) -> bool {
        let most = match self.purpose {
            Purpose::Demo => MAX_TAPE_BYTES,
            _ => self.app.limits.journal_bytes,
        };
        if self.session.journal_bytes() > most && self.session.result().is_none() {
            self.session.abort_because(format!("its journal passed the limit of {most} bytes"));
        }
        let (ledger, written) = (&mut self.ledger, &self.app.metrics.journal_bytes);
        self.session.take_journal(|bytes| {
            written.inc_by(bytes.len() as u64);
            ledger.append(bytes);
        });
        if !self.has_filed_result && self.session.result().is_some() {
            self.file_result(ReplayState::Pending);
        }
        let may_lead = self.session.arena().clock == Clock::Realtime
            && [self.session.phase(), self.shown_state.phase] == [Phase::Live; 2];
        self.ledger.reach(self.session.tick(), may_lead);
        self.ledger.is_clear()
    }

    /// Has all that the session has done so far be saved before anything more is sent.
    pub fn forbid_rewind(&mut self) {
        self.settle();
        self.ledger.reach(self.session.tick(), false);
    }

    /// Where a stage can read the match so far, once the reply to the work in hand has gone.
    pub fn source(&mut self) -> Source {
        self.forbid_rewind();
        let length = self.session.journal_bytes();
        self.ledger.tape.clone().map_or(Source::Journal(length), |tape| Source::Tape(tape, length))
    }

    pub(super) fn file_result(&mut self, replay: ReplayState) {
        self.has_filed_result = true;
        let Some(result) = self.session.result().filter(|_| self.purpose != Purpose::Demo) else {
            return;
        };
        self.app.metrics.matches_ended.inc();
        tracing::info!(
            arena = &*self.id,
            session = &*result.session_id,
            reason = result.reason.name(),
            ticks = result.ticks,
            cause = result.abort_cause,
            "match ended"
        );
        if self.session.arena().keep {
            self.ledger.note(Change::EndMatch(Box::new(StoredMatch {
                arena_id: self.id.clone(),
                is_private: self.session.arena().is_private(),
                ended_at_ms: now_ms(),
                replay,
                result: result.clone(),
            })));
        }
    }

    /// Notes a change for the store. The demo is never stored.
    pub(super) fn note(&mut self, change: Change) {
        if self.purpose != Purpose::Demo {
            self.ledger.note(change);
        }
    }

    /// Sends a reply now if all that it could show is stored, and else once that is.
    pub(super) fn reply(&mut self, send: impl FnOnce(Result<(), Error>) + Send + 'static) {
        if self.settle() {
            send(Ok(()));
        } else {
            self.held_replies.push(Box::new(send));
        }
    }

    /// Tries once to store all that waits.
    pub async fn store(&mut self) -> io::Result<()> {
        self.settle();
        let made = self.ledger.flush(&*self.app.store).await?;
        if made.iter().any(|change| matches!(change, Change::EndMatch(_))) {
            self.app.replays.note_ended_match();
        }
        Ok(())
    }

    /// Stores all that waits, however long that takes, and then sends what was held back.
    pub(super) async fn store_and_release(&mut self, inbox: &mut Inbox) {
        if !self.is_evicted
            && let Err(cause) = self.store().await
        {
            self.stall(&cause, inbox).await;
        }
        if self.is_evicted {
            self.held_replies.drain(..).for_each(|send| send(Err(moving())));
            return self.depart();
        }
        if self.is_closed {
            self.depart();
        }
        self.guarded(Self::publish);
        self.held_replies.drain(..).for_each(|send| send(Ok(())));
    }

    async fn stall(&mut self, cause: &io::Error, inbox: &mut Inbox) {
        let app = std::sync::Arc::clone(&self.app);
        tracing::error!(arena = &*self.id, %cause, "cannot write; the match waits until it can");
        app.metrics.stalled_arenas.inc();
        self.outlets.tell_all(&cannot_write(cause));
        self.stall = Some(cannot_write(cause));
        let (began, mut retry) = (Instant::now(), tokio::time::interval(RETRY_PERIOD));
        retry.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while !self.is_evicted {
            tokio::select! {
                _ = retry.tick() => if self.store().await.is_ok() { break },
                Some(job) = inbox.jobs.recv() => self.guarded(job),
                Some(glance) = inbox.glances.recv() => self.guarded(glance),
            }
            if began.elapsed() > REPLY_PATIENCE || self.is_suspended {
                let mut error = cannot_write(cause);
                error.message += ". This request may still take effect";
                self.held_replies.drain(..).for_each(|send| send(Err(error.clone())));
            }
        }
        self.stall = None;
        app.metrics.stalled_arenas.dec();
        if self.is_evicted {
            return;
        }
        let seconds = began.elapsed().as_secs_f32();
        tracing::info!(arena = &*self.id, seconds, "writes work again; the match goes on");
        self.last_client = self.now();
        self.guarded(|runner| {
            let line =
                format!("The match stood still for {seconds:.1} s, as its server could not write.");
            runner.session.announce(&line);
            runner.session.go_on(runner.now());
        });
    }
}
