//! An arena's life: opening, coming back after a restart, rematches, and the ways in which it closes.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tickpit_arena::Arena;
use tickpit_protocol::{CLOSE_GONE, CLOSE_RESTARTING, Phase};
use tickpit_session::{PlayerNumber, Session};
use tickpit_store::{ArenaRecord, Change, Holder, ReplayState, StoredArena, StoredToken};
use tokio::{sync::watch, time::Instant};

use super::{Acks, Ledger, Outlets, Pulse, Purpose, Runner};
use crate::{
    app::{App, Berth},
    auth::{Grant, hash_of},
    random::{new_identity, new_token},
};

/// What became of a match's journal.
pub(crate) enum Revival {
    Whole {
        session: Session,
        has_result: bool,
    },
    /// The session is where its journal's sound part left it.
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

impl Runner {
    fn new(app: Arc<App>, id: Arc<str>, session: Session, purpose: Purpose, berth: Berth) -> Self {
        Self {
            pulse: watch::Sender::new(Pulse::of(&session)),
            shown_state: session.state(),
            published_edition: session.edition(),
            session,
            spectated: None,
            app,
            id,
            purpose,
            berth: Some(berth),
            epoch: Instant::now(),
            last_client: Duration::ZERO,
            ended_at: Duration::ZERO,
            outlets: Outlets::default(),
            traffic: BTreeMap::new(),
            tokens: Vec::new(),
            ledger: Ledger::default(),
            held_replies: Vec::new(),
            acks: Acks::default(),
            has_filed_result: false,
            steps_owed: None,
            reported_slowness: Duration::ZERO,
            stall: None,
            is_suspended: false,
            is_closed: false,
            is_evicted: false,
        }
    }

    /// A new arena, which nothing knows of until it is stored and spawned.
    pub fn open(
        app: Arc<App>,
        id: Arc<str>,
        arena: Arc<Arena>,
        purpose: Purpose,
        berth: Berth,
    ) -> Self {
        let session = Session::recorded(Arc::clone(&arena), new_identity(), Duration::ZERO);
        if purpose == Purpose::Demo {
            let mut runner = Self::new(app, id, session, purpose, berth);
            runner.ledger.open_tape();
            return runner;
        }
        let definition = arena.to_resolved();
        let record = ArenaRecord {
            id: Arc::clone(&id),
            definition,
            is_anonymous: purpose != Purpose::Hosted,
            template: if let Purpose::Anonymous { lobby_of } = &purpose {
                lobby_of.clone()
            } else {
                None
            },
            session_id: Arc::clone(session.session_id()),
            generation: 1,
        };
        let mut runner = Self::new(app, id, session, purpose, berth);
        runner.ledger.open_journal(&record.session_id, 0);
        runner.note(Change::OpenArena(record));
        runner
    }

    pub fn revive(
        app: Arc<App>,
        StoredArena { record, tokens, .. }: StoredArena,
        revival: Revival,
    ) -> Self {
        let purpose = match record.is_anonymous {
            true => Purpose::Anonymous { lobby_of: record.template },
            false => Purpose::Hosted,
        };
        let berth = app.berth(&purpose);
        let (has_result, is_lost) = match revival {
            Revival::Whole { has_result, .. } => (has_result, false),
            Revival::Damaged { .. } => (false, false),
            Revival::Lost { .. } => (false, true),
        };
        let (session, cause) = match revival {
            Revival::Whole { session, .. } => (session, None),
            Revival::Damaged { session, cause } | Revival::Lost { session, cause } => {
                (session, Some(cause))
            }
        };
        let sound_bytes = if is_lost { 0 } else { session.journal_bytes() };
        let mut runner = Self::new(app, record.id, session, purpose, berth);
        runner.has_filed_result = has_result;
        if let Some(cause) = cause {
            runner.ledger.set_journal_aside(&record.session_id, sound_bytes);
            runner.session.abort_because(cause);
        }
        runner.ledger.open_journal(&record.session_id, sound_bytes);
        if is_lost {
            runner.file_result(ReplayState::Impossible);
        }
        runner.match_tokens_to_seats(tokens);
        runner.session.go_on(Duration::ZERO);
        runner
    }

    /// A crash can come between a join's entry and its token's row. Nobody was told of such a seat.
    fn match_tokens_to_seats(&mut self, tokens: Vec<StoredToken>) {
        let outsiders = self.session.players().filter(|seat| seat.bot.is_none());
        let mut unclaimed: Vec<_> = outsiders.map(|seat| seat.number).collect();
        for token in tokens {
            if let Holder::Player { number, .. } | Holder::Onlooker { number } = token.holder {
                // The number will be given out again, and this token must not open that seat.
                if !self.session.has_issued(PlayerNumber(number)) {
                    self.note(Change::RemoveToken(token.hash));
                    continue;
                }
                unclaimed.retain(|seat| seat.0 != number);
            }
            self.tokens.push(token);
        }
        for seat in unclaimed {
            _ = self.session.leave(seat, Duration::ZERO);
        }
    }

    /// Makes a token that lasts as long as the arena.
    pub fn issue_token(&mut self, holder: Holder) -> String {
        let text = new_token();
        let token = StoredToken { hash: hash_of(&text), holder };
        // Before it is spawned an arena may yet be dropped, and would leave its tokens behind.
        if self.pulse.receiver_count() > 0 {
            self.admit(&token);
        }
        self.note(Change::AddToken { arena_id: Arc::clone(&self.id), token: token.clone() });
        self.tokens.push(token);
        text
    }

    pub(super) fn admit(&self, token: &StoredToken) {
        self.app.tokens.admit(token.hash, Grant::of(&token.holder, Arc::clone(&self.id)));
    }

    /// Whether a drain should wait for it.
    pub fn is_in_play(&self) -> bool {
        self.purpose != Purpose::Demo
            && match self.session.phase() {
                Phase::Lobby => self.session.next_deadline().is_some(),
                Phase::Live | Phase::Paused => true,
                Phase::Ended => false,
            }
    }

    /// Ends a match that is being played, so that its clients get a result before the rematch.
    /// Gives false for the demo, which starts again by itself.
    pub fn end_for_rematch(&mut self) -> bool {
        if matches!(self.session.phase(), Phase::Live | Phase::Paused) {
            self.session.abort();
        }
        self.purpose != Purpose::Demo
    }

    pub fn rematch(&mut self) {
        self.end_for_rematch();
        self.settle();
        self.session.reset(new_identity(), self.now());
        self.has_filed_result = false;
        if self.purpose == Purpose::Demo {
            self.ledger.open_tape();
        } else {
            let state = self.session.state();
            self.ledger.open_journal(&state.session_id, 0);
            self.note(Change::Rematch {
                arena_id: Arc::clone(&self.id),
                session_id: state.session_id,
                generation: state.generation,
            });
        }
        self.traffic.retain(|&player, _| self.session.has_seat(player));
        self.drop_streams_of_lost_seats();
    }

    /// Ends the match, and closes the arena once its clients have the result.
    pub fn delete(&mut self) {
        self.session.abort();
        self.close();
    }

    pub(super) fn close(&mut self) {
        self.is_closed = true;
        self.note(Change::CloseArena { arena_id: Arc::clone(&self.id) });
    }

    /// The last of a closed arena, once its closing is stored.
    pub(super) fn depart(&mut self) {
        self.guarded(Self::publish);
        self.app.forget_arena(&self.id);
        self.tokens.drain(..).for_each(|token| self.app.tokens.revoke(&token.hash));
        self.outlets.close_all(CLOSE_GONE, "the arena is gone");
        self.berth = None;
    }

    /// The server is stopping. From now on the match does not move, and every request is refused.
    pub(super) fn suspend(&mut self) {
        self.is_suspended = true;
        self.outlets.close_all(CLOSE_RESTARTING, "the server is restarting; connect again");
        // Wakes the polls that wait on the old one.
        self.pulse = watch::Sender::new(Pulse::of(&self.session));
        self.steps_owed = None;
    }

    /// The node has lost its lease. The arena leaves memory, and stays in the store.
    pub(super) fn evict(&mut self) {
        self.suspend();
        (self.is_closed, self.is_evicted) = (true, true);
    }

    /// When the arena closes, unless a client comes first.
    pub(super) fn expiry(&self) -> Option<Duration> {
        let limits = &self.app.limits;
        let idle = match (&self.purpose, self.session.phase()) {
            (_, Phase::Ended) => {
                return Some(self.last_client.max(self.ended_at) + limits.idle_finished);
            }
            _ if !self.outlets.is_empty() => return None,
            (Purpose::Anonymous { .. }, _) => limits.idle_anonymous,
            (Purpose::Hosted, Phase::Lobby) if !self.is_in_play() => limits.idle_lobby,
            _ => return None,
        };
        Some(self.last_client + idle)
    }

    pub(super) fn expire(&mut self) {
        if matches!(self.session.phase(), Phase::Live | Phase::Paused) {
            let seconds = self.app.limits.idle_anonymous.as_secs_f64();
            self.session.abort_because(format!("it had no client for {seconds} s"));
        }
        self.close();
    }
}
