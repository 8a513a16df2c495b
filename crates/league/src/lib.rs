//! [Accounts] and [leagues](Leagues).
//!
//! A league asks its [`Host`] for arenas with reserved seats, and reads their results from the store.
//! It knows no runner. All that matters is in the database, whose keys keep an account from being
//! paired twice and a match from being counted twice. So only the waiting requests are lost in a crash,
//! and it is safe for two nodes to lead at once.
//!
//! Public methods return boxed futures, so that their code is compiled here and not in the server.

mod accounts;
mod database;
mod finals;
mod history;
mod keeper;
mod order;
mod queue;
mod ratings;
mod results;
mod seasons;
mod settings;

use std::{io, sync::Arc};

pub use accounts::{
    Accounts, OwnedSeat, Registrar, is_key,
    names::{side_of, tidied},
};
use database::Database;
use futures_util::future::{BoxFuture, join};
pub use order::{MatchOrder, Opening, SeatToken};
pub use queue::{Assignment, Wish};
pub use seasons::time_in_words;
use tickpit_arena::Catalog;
use tickpit_protocol::Error;
use tickpit_store::Store;
use tokio::sync::{Notify, watch};

pub type Call<'a, T> = BoxFuture<'a, Result<T, Error>>;

/// All that leagues need of their server.
pub trait Host: Send + Sync {
    /// Whether this server counts results, fits ratings and runs finals. One node of a cluster does.
    fn is_leader(&self) -> bool;

    fn templates(&self) -> Arc<Catalog>;

    /// Opens the order's arena on any node, and stores its [`Opening`] in the same transaction. After an
    /// error it may still have opened.
    fn open<'a>(&'a self, order: &'a MatchOrder) -> Call<'a, ()>;

    /// Begins long work on a thread that no match waits for.
    fn in_background(&self, work: Box<dyn FnOnce() + Send>) -> io::Result<()>;
}

pub struct Leagues {
    database: Database,
    host: Box<dyn Host>,
    is_registration_open: bool,
    room: queue::Room,
    tables: ratings::Tables,
    absences: finals::Absences,
    /// Wakes the keeper before its time.
    has_work: Notify,
    /// Changes whenever the keeper has counted a result or stored a table.
    progress: watch::Sender<()>,
}

impl Leagues {
    pub fn new(store: Arc<dyn Store>, host: Box<dyn Host>, is_registration_open: bool) -> Self {
        let (database, (room, tables, absences, has_work, progress)) =
            (Database(store), Default::default());
        Self { database, host, is_registration_open, room, tables, absences, has_work, progress }
    }

    /// Does the leagues' own work, until it is dropped.
    pub fn run(self: Arc<Self>) -> BoxFuture<'static, ()> {
        Box::pin(async move { _ = join(self.keep_pairing(), self.keep_up()).await })
    }
}
