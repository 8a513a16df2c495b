//! A session together with its pending writes, and the rule that nothing is sent before it is stored.
//!
//! Everything that sends a frame, an ack, a reply or the match's progress takes a [`Stored`]. Only
//! [`RecordedSession::stored`] makes one, and the match cannot change while it is borrowed.

use std::{ops::Deref, sync::Arc};

use tickpit_protocol::{Error, Frame, Notice, RanCommand};
use tickpit_session::{FrameRequest, PlayerNumber, Session};
use tickpit_store::{Change, ReplayState, StoreResult, StoredMatch, now_ms};
use tokio::time::Instant;

use super::{RunnerContext, Sight, pending_writes::PendingWrites};

pub(super) struct RecordedSession {
    pub session: Session,
    pub writes: PendingWrites,
    /// All that this runner has added to its journals.
    pub written_bytes: u64,
    arena_id: Arc<str>,
    context: Arc<RunnerContext>,
    /// The generation of the latest match whose result has been handed to `writes`.
    filed_generation: Option<u32>,
}

/// A session whose whole history is in the store, and so may be shown. It offers only the changes that
/// no journal records.
pub(super) struct Stored<'a>(&'a mut Session);

impl RecordedSession {
    pub fn new(session: Session, arena_id: Arc<str>, context: Arc<RunnerContext>) -> Self {
        Self {
            session,
            writes: PendingWrites::default(),
            written_bytes: 0,
            arena_id,
            context,
            filed_generation: None,
        }
    }

    /// Writes what can be written without waiting. Returns `None` if more is pending after that.
    pub fn stored(&mut self) -> Option<Stored<'_>> {
        self.collect_writes();
        self.writes.is_empty().then_some(Stored(&mut self.session))
    }

    /// Moves all that the session has done into `writes`.
    pub fn collect_writes(&mut self) {
        let limit = self.context.limits.journal_bytes;
        if self.session.journal_bytes() > limit && self.session.result().is_none() {
            self.session.abort_because(format!("its journal passed the limit of {limit} bytes"));
        }
        self.session.take_journal(|bytes| {
            self.context.metrics.journal_bytes.inc_by(bytes.len() as u64);
            self.written_bytes += bytes.len() as u64;
            self.writes.append(bytes);
        });
        self.file_result();
    }

    /// For a resumed match whose result is in the store already.
    pub fn mark_result_stored(&mut self) {
        self.filed_generation = Some(self.session.generation());
    }

    /// Queues the result of a match that has ended, once.
    fn file_result(&mut self) {
        let (Some(result), generation) = (self.session.result(), self.session.generation()) else {
            return;
        };
        let is_new = self.filed_generation.replace(generation) != Some(generation);
        if !is_new || self.context.is_disposable {
            return;
        }
        // A result that is not kept has no row, and must not be taken back either.
        self.writes.require_save();
        self.context.metrics.matches_ended.inc();
        tracing::info!(
            arena = &*self.arena_id,
            session = &*result.session_id,
            reason = result.reason.name(),
            ticks = result.ticks,
            cause = result.abort_cause,
            "match ended"
        );
        if self.session.arena().keep {
            self.writes.add_change(Change::EndMatch(Box::new(StoredMatch {
                arena_id: Arc::clone(&self.arena_id),
                is_private: self.session.arena().is_private(),
                ended_at_ms: now_ms(),
                replay: ReplayState::Pending,
                result: result.clone(),
            })));
        }
    }

    /// Tries once to store all that is pending.
    pub async fn flush(&mut self) -> StoreResult {
        self.collect_writes();
        let began = Instant::now();
        let committed = self.writes.flush(&*self.context.store).await?;
        self.context.metrics.store_wait_seconds.observe(began.elapsed().as_secs_f64());
        if committed.iter().any(|change| matches!(change, Change::EndMatch(_))) {
            self.context.replays.wake();
        }
        Ok(())
    }
}

impl Deref for Stored<'_> {
    type Target = Session;

    fn deref(&self) -> &Session {
        self.0
    }
}

impl Stored<'_> {
    pub fn begin_frame(
        &mut self,
        player: PlayerNumber,
        request: &FrameRequest,
        out: &mut Vec<u8>,
    ) -> Result<[&[u8]; 2], Error> {
        self.0.begin_frame(player, request, out)
    }

    pub fn onlooker_frame(
        &mut self,
        onlooker: u64,
        player: PlayerNumber,
        sight: Sight,
    ) -> Result<(Frame, Vec<RanCommand>), Error> {
        let session = if sight == Sight::Public { self.0.public_mut() } else { &mut *self.0 };
        let (frame, mut commands) = session.onlooker_frame(onlooker, player)?;
        if sight != Sight::Everything {
            commands.iter_mut().for_each(|command| command.debug = None);
        }
        Ok((frame, commands))
    }

    pub fn keep_events(&mut self, is_wanted: bool) {
        self.0.keep_events(is_wanted);
    }

    pub fn notify(&mut self, player: PlayerNumber, notice: Notice) {
        self.0.notify(player, notice);
    }
}
