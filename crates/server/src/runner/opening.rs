//! Making a runner, for a new arena or for one that the store kept, and its tokens.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tickpit_arena::Arena;
use tickpit_random::new_token;
use tickpit_session::{PlayerNumber, Session};
use tickpit_store::{ArenaRecord, Change, Holder, Statement, StoredArena, StoredToken};
use tokio::time::Instant;

use super::{
    Publisher, RecordedSession, Runner, RunnerContext, RunnerState, Subscribers, traffic::Traffic,
};
use crate::{
    addresses::Client,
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
pub(crate) struct Recovered {
    /// It is where the undamaged part of the journal left it.
    pub session: Session,
    pub has_result: bool,
    pub is_damaged: bool,
    /// Why the match cannot go on.
    pub abort_cause: Option<String>,
}

impl Runner {
    fn new(
        context: Arc<RunnerContext>,
        id: Arc<str>,
        opener: Opener,
        mut session: Session,
    ) -> Self {
        session.serve(context.limits.seat_stored_bytes);
        Self {
            publisher: Publisher::new(&session),
            record: RecordedSession::new(session, Arc::clone(&id), Arc::clone(&context)),
            subscribers: Subscribers::new(Traffic::new(Arc::clone(&context))),
            excused_outages: context.outages.count(),
            id,
            opener,
            context,
            state: RunnerState::Opening,
            summary: Default::default(),
            billing: Default::default(),
            play_out_due: None,
            write_failure: None,
            held_replies: Vec::new(),
            replies_held_since: Instant::now(),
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
        let definition = arena.to_resolved().to_string();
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

    /// What the arena stores counts against this client, apart from what its seats add.
    pub fn bill_to(&mut self, client: Client) {
        self.billing.opener = client;
    }

    pub fn resume(context: Arc<RunnerContext>, stored: StoredArena, recovered: Recovered) -> Self {
        let StoredArena { record, tokens, .. } = stored;
        let Recovered { session, has_result, is_damaged, abort_cause } = recovered;
        let valid_bytes = session.journal_bytes();
        let mut runner = Self::new(context, Arc::clone(&record.id), Opener::of(&record), session);
        if has_result {
            runner.record.mark_result_stored();
        }
        if is_damaged {
            runner.record.writes.set_journal_aside(&record.session_id, valid_bytes);
        }
        runner.record.writes.open_journal(&record.session_id, valid_bytes);
        if let Some(cause) = abort_cause {
            runner.record.session.abort_because(cause);
        }
        runner.match_tokens_to_seats(tokens);
        runner.record.session.go_on(Duration::ZERO);
        runner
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
        self.add_token(StoredToken { hash: hash_of(&text), holder });
        text
    }

    pub(super) fn add_token(&mut self, token: StoredToken) {
        // An arena that is still opening may yet be dropped, and would leave its tokens behind.
        if self.state != RunnerState::Opening {
            self.admit(&token);
        }
        let arena_id = Arc::clone(&self.id);
        self.record.writes.add_change(Change::AddToken { arena_id, token: token.clone() });
        self.tokens.push(token);
    }

    /// Has these rows stored with a new arena, or else the arena not at all.
    pub fn store_with_arena(&mut self, rows: Vec<Statement>) {
        self.record.writes.add_change(Change::Statements(rows));
    }

    pub(super) fn admit(&self, token: &StoredToken) {
        if let Some(grant) = Grant::of(&token.holder, Arc::clone(&self.id)) {
            self.context.tokens.admit(token.hash, grant);
        }
    }
}
