//! The task that owns one arena's session. It gives the session the time, runs the jobs that other
//! tasks send, and hands frames to whoever is ready for them. It never waits on a client.
//!
//! A runner's fields are private to this folder, so a job can do only what a method here offers.

mod billing;
mod closing;
mod commands;
mod driver;
mod frame_rate;
mod handle;
mod host;
mod opening;
mod pending_writes;
mod publisher;
mod recorded_session;
mod seats;
mod storing;
mod subscribers;
mod summary;
mod traffic;
mod views;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use billing::Billing;
use commands::CommandBatch;
pub(crate) use commands::SocketCommand;
pub(crate) use handle::ArenaHandle;
pub(crate) use host::HostAction;
use host::ManualSteps;
pub(crate) use opening::{Opener, Recovered};
pub(crate) use publisher::Progress;
use publisher::Publisher;
use recorded_session::RecordedSession;
pub(crate) use seats::{NewSeat, Polled};
use storing::HeldReply;
use subscribers::Subscribers;
pub(crate) use subscribers::{Sight, StreamKind};
use summary::{KeptSummary, SummaryKeeper};
use tickpit_arena::Arena;
use tickpit_protocol::Error;
use tickpit_session::{PlayerNumber, Session};
use tickpit_store::{ArenaStore, StoredToken};
use tokio::time::Instant;

use crate::{
    archive::ReplayQueue, auth::Tokens, errors, limits::Limits, load::Load, metrics::Metrics,
    outages::Outages, storage::StorageWatch,
};

/// All that a runner needs of its server.
#[derive(Clone)]
pub(crate) struct RunnerContext {
    pub store: Arc<dyn ArenaStore>,
    pub limits: Limits,
    pub metrics: Arc<Metrics>,
    pub load: Arc<Load>,
    pub storage: Arc<StorageWatch>,
    pub outages: Arc<Outages>,
    pub tokens: Arc<Tokens>,
    pub replays: Arc<ReplayQueue>,
    /// How many threads run the server's tasks.
    pub threads: usize,
    /// Nobody would miss these matches, so their ends are not logged and a drain does not wait for them.
    pub is_disposable: bool,
    /// A rematch starts at once, so nobody can take a seat between matches.
    pub skips_lobby: bool,
}

/// A runner's lifecycle. It only moves down this list, and may skip states.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RunnerState {
    /// Nothing else knows of the arena yet, and it may still be dropped.
    Opening,
    Running,
    /// The arena is deleted or has expired, and leaves once that is stored.
    Closing,
    /// The server is stopping. The match does not move, and every request is refused.
    Suspended,
    /// Another node has the arena now, so it leaves with nothing more stored.
    Evicted,
    Gone,
}

pub(crate) struct Runner {
    id: Arc<str>,
    opener: Opener,
    context: Arc<RunnerContext>,
    state: RunnerState,
    record: RecordedSession,
    /// What requests get while a write fails.
    write_failure: Option<Error>,
    held_replies: Vec<HeldReply>,
    replies_held_since: Instant,
    publisher: Publisher,
    summary: SummaryKeeper,
    subscribers: Subscribers,
    billing: Billing,
    /// When the delayed match next moves on, after the match itself has ended.
    play_out_due: Option<Duration>,
    batch: Arc<CommandBatch>,
    /// What each seat's latest poll was shown.
    last_polls: BTreeMap<PlayerNumber, Progress>,
    tokens: Vec<StoredToken>,
    manual_steps: Option<ManualSteps>,
    /// The session's time is counted from here.
    time_zero: Instant,
    /// When the last request came, other than an urgent job, or the last stream closed.
    last_client: Duration,
    /// The count of outages that its players have been excused.
    excused_outages: u64,
    /// Takes the arena out of the registry.
    on_leaving: Option<Box<dyn FnOnce() + Send>>,
}

impl Runner {
    pub fn id(&self) -> &Arc<str> {
        &self.id
    }

    pub fn arena(&self) -> &Arc<Arena> {
        self.session().arena()
    }

    pub fn session_id(&self) -> &Arc<str> {
        self.session().session_id()
    }

    fn session(&self) -> &Session {
        &self.record.session
    }

    fn now(&self) -> Duration {
        self.time_zero.elapsed()
    }

    fn move_to(&mut self, state: RunnerState) {
        self.state = self.state.max(state);
    }

    /// Refuses while the server stops, or cannot write.
    fn check_serving(&self) -> Result<(), Error> {
        if self.state >= RunnerState::Suspended {
            return Err(errors::stopping());
        }
        self.write_failure.clone().map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests;
