//! Making a runner, for a new arena or for one that the store kept, and its tokens.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tickpit_arena::Arena;
use tickpit_random::new_token;
use tickpit_session::{PlayerNumber, Session};
use tickpit_store::{ArenaRecord, Change, Holder, ReplayState, StoredArena, StoredToken};
use tokio::time::Instant;

use super::{
    Publisher, RecordedSession, Runner, RunnerContext, RunnerState, Subscribers, traffic::Traffic,
};
use crate::{
    auth::{Grant, hash_of},
    ids::new_identity,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Opener {
    Host,
    /// By `POST /api/play`, perhaps as the public lobby of a template.
    Anonymous {
        lobby_of: Option<String>,
    },
}

impl Opener {
    pub fn of(record: &ArenaRecord) -> Self {
        match record.is_anonymous {
            true => Self::Anonymous { lobby_of: record.template.clone() },
            false => Self::Host,
        }
    }
}

/// What could be made of a match's journal.
pub(crate) enum Recovered {
    Whole {
        session: Session,
        has_result: bool,
    },
    /// The session is where the undamaged part of its journal left it.
    Damaged {
        session: Session,
        cause: String,
    },
    /// The session stands in for the match, and has only its seats.
    Lost {
        session: Session,
        cause: String,
    },
}

impl Recovered {
    pub fn session(&self) -> &Session {
        match self {
            Self::Whole { session, .. }
            | Self::Damaged { session, .. }
            | Self::Lost { session, .. } => session,
        }
    }
}

impl Runner {
    fn new(context: Arc<RunnerContext>, id: Arc<str>, opener: Opener, session: Session) -> Self {
        Self {
            publisher: Publisher::new(&session),
            record: RecordedSession::new(session, Arc::clone(&id), Arc::clone(&context)),
            subscribers: Subscribers::new(Traffic::new(Arc::clone(&context))),
            id,
            opener,
            context,
            state: RunnerState::Opening,
            write_failure: None,
            held_replies: Vec::new(),
            batch: Arc::default(),
            last_polls: BTreeMap::new(),
            tokens: Vec::new(),
            manual_steps: None,
            time_zero: Instant::now(),
            last_client: Duration::ZERO,
            on_leaving: None,
        }
    }

    /// A new arena, which nothing knows of until it has been flushed and started.
    pub fn open(context: Arc<RunnerContext>, id: Arc<str>, opener: Opener, arena: Arena) -> Self {
        let definition = arena.to_resolved();
        let session = Session::recorded(Arc::new(arena), new_identity(), Duration::ZERO);
        let record = ArenaRecord {
            id: Arc::clone(&id),
            definition,
            is_anonymous: opener != Opener::Host,
            template: if let Opener::Anonymous { lobby_of } = &opener {
                lobby_of.clone()
            } else {
                None
            },
            session_id: Arc::clone(session.session_id()),
            generation: 1,
        };
        let mut runner = Self::new(context, id, opener, session);
        runner.record.writes.open_journal(&record.session_id, 0);
        runner.record.writes.add_change(Change::OpenArena(record));
        runner
    }

    pub fn resume(context: Arc<RunnerContext>, stored: StoredArena, recovered: Recovered) -> Self {
        let StoredArena { record, tokens, .. } = stored;
        let is_lost = matches!(recovered, Recovered::Lost { .. });
        let (session, has_result, abort_cause) = match recovered {
            Recovered::Whole { session, has_result } => (session, has_result, None),
            Recovered::Damaged { session, cause } | Recovered::Lost { session, cause } => {
                (session, false, Some(cause))
            }
        };
        let valid_bytes = if is_lost { 0 } else { session.journal_bytes() };
        let mut runner = Self::new(context, Arc::clone(&record.id), Opener::of(&record), session);
        if has_result {
            runner.record.mark_result_stored();
        }
        if let Some(cause) = abort_cause {
            runner.record.writes.set_journal_aside(&record.session_id, valid_bytes);
            runner.record.session.abort_because(cause);
        }
        runner.record.writes.open_journal(&record.session_id, valid_bytes);
        if is_lost {
            runner.record.file_result(ReplayState::Impossible);
        }
        runner.match_tokens_to_seats(tokens);
        runner.record.session.go_on(Duration::ZERO);
        runner
    }

    /// For a match that its last node may have shown ahead of its journal.
    pub fn allow_for_rewind(&mut self, epoch: i64) {
        self.record.session.allow_for_rewind(epoch as u32);
    }

    /// A crash can come between a join's journal entry and its token's row. No client was told of such
    /// a seat, so it is given up.
    fn match_tokens_to_seats(&mut self, tokens: Vec<StoredToken>) {
        let outsiders = self.session().players().filter(|seat| seat.bot.is_none());
        let mut unclaimed: Vec<_> = outsiders.map(|seat| seat.number).collect();
        for token in tokens {
            if let Holder::Player { number, .. } | Holder::Onlooker { number } = token.holder {
                // The number will be given out again, and this token must not open that seat.
                if !self.session().has_issued(PlayerNumber(number)) {
                    self.record.writes.add_change(Change::RemoveToken(token.hash));
                    continue;
                }
                unclaimed.retain(|seat| seat.0 != number);
            }
            self.tokens.push(token);
        }
        for seat in unclaimed {
            _ = self.record.session.leave(seat, Duration::ZERO);
        }
    }

    /// Makes a token that lasts as long as the arena.
    pub fn issue_token(&mut self, holder: Holder) -> String {
        let text = new_token();
        let token = StoredToken { hash: hash_of(&text), holder };
        // An arena that is still opening may yet be dropped, and would leave its tokens behind.
        if self.state != RunnerState::Opening {
            self.admit(&token);
        }
        let arena_id = Arc::clone(&self.id);
        self.record.writes.add_change(Change::AddToken { arena_id, token: token.clone() });
        self.tokens.push(token);
        text
    }

    pub(super) fn admit(&self, token: &StoredToken) {
        self.context.tokens.admit(token.hash, Grant::of(&token.holder, Arc::clone(&self.id)));
    }
}
