//! What all of a test's players share.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    },
};

use parking_lot::Mutex;
use serde_json::Value;
use tickpit_client::{Client, ClientError};
use tickpit_protocol::{ErrorCode, Joined};
use tokio::{sync::Notify, time::Instant};
use xxhash_rust::xxh3::xxh3_64;

use crate::Plan;

pub(crate) struct SharedState {
    /// It has the host's token.
    pub client: Client,
    pub plan: Plan,
    /// The arenas that have yet to be removed.
    pub arenas: Mutex<BTreeSet<Arc<str>>>,
    /// The players that have yet to start their first match.
    pub players_waiting: AtomicU32,
    began: Instant,
    is_over: AtomicBool,
    has_ended: Notify,
}

impl SharedState {
    pub fn new(client: Client, plan: Plan) -> Self {
        let (arenas, players_waiting, is_over, has_ended) = Default::default();
        Self { client, plan, arenas, players_waiting, began: Instant::now(), is_over, has_ended }
    }

    pub fn end(&self) {
        self.is_over.store(true, SeqCst);
        self.has_ended.notify_waiters();
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(SeqCst)
    }

    pub async fn until_over(&self) {
        let ending = self.has_ended.notified();
        if !self.is_over() {
            ending.await;
        }
    }

    /// When an arena's players next answer a lockstep turn. They all do so at once, so that the time to the next
    /// frame is the server's alone, and each arena has a moment of its own.
    pub fn next_turn_of(&self, arena_id: &str) -> Instant {
        let period = self.plan.command_period();
        let first =
            self.began + period.mul_f64(xxh3_64(arena_id.as_bytes()) as f64 / u64::MAX as f64);
        first + period * first.elapsed().div_duration_f64(period).ceil() as u32
    }

    /// Creates an arena. Returns its id, its join code, which keeps strangers out, and any reserved
    /// seats.
    pub async fn create_arena(
        &self,
        mut arena: Value,
    ) -> Result<(Arc<str>, String, Vec<Joined>), ClientError> {
        let join_code = format!("{:016x}", fastrand::u64(..));
        arena["joinCode"] = join_code.as_str().into();
        let created = self.client.create_arena(&arena).await?;
        self.arenas.lock().insert(created.arena_id.clone());
        Ok((created.arena_id, join_code, created.seats.unwrap_or_default()))
    }

    pub async fn remove_arena(&self, arena_id: &str) -> Result<(), ClientError> {
        match self.client.delete_arena(arena_id).await {
            Err(error) if error.code() != Some(ErrorCode::NotFound) => return Err(error),
            _ => self.arenas.lock().remove(arena_id),
        };
        Ok(())
    }
}
