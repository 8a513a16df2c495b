//! A runner on its own, on a virtual clock, with a store in memory that fails when told to.

mod faulty_store;
mod lifecycle;
mod sockets;
mod store_faults;

use std::sync::Arc;

use faulty_store::FaultyStore;
use tickpit_arena::Document;
use tickpit_protocol::JoinRequest;
use tickpit_session::PlayerNumber;
use tokio::time::Instant;

use super::{ArenaHandle, NewSeat, Opener, Runner, RunnerContext};
use crate::{limits::Limits, metrics::Metrics};

struct Running {
    arena: ArenaHandle,
    store: Arc<FaultyStore>,
    context: Arc<RunnerContext>,
}

/// Opens an arena with no players. `settings` are the lines of its file, apart from the map.
async fn run(settings: &str, store: FaultyStore) -> Running {
    let file = format!("{settings}\nmap.rows = ['#######', '#.....#', '#.....#', '#######']");
    let arena = Document::parse(file.as_bytes(), None).unwrap().arena("test").unwrap();
    let store = Arc::new(store);
    let context = Arc::new(RunnerContext {
        store: store.clone(),
        limits: Limits::default(),
        metrics: Arc::new(Metrics::new()),
        load: Arc::default(),
        storage: Arc::default(),
        outages: Arc::default(),
        tokens: Arc::default(),
        replays: Arc::default(),
        threads: 1,
        is_disposable: false,
        skips_lobby: false,
    });
    let mut runner = Runner::open(Arc::clone(&context), "test".into(), Opener::Host, arena);
    while runner.flush().await.is_err() {}
    let (arena, task) = runner.start(Instant::now(), Box::new(|| {}));
    tokio::spawn(task);
    Running { arena, store, context }
}

impl Running {
    async fn try_to_join(&self, gaii: &str) -> Result<NewSeat, tickpit_protocol::Error> {
        let request = JoinRequest { gaii: gaii.into(), ..JoinRequest::default() };
        self.arena.call(move |runner| runner.join(&request, Default::default(), None)).await
    }

    async fn join(&self, gaii: &str) -> PlayerNumber {
        self.try_to_join(gaii).await.unwrap().info.number
    }

    fn tick(&self) -> u64 {
        self.arena.progress.borrow().tick
    }

    async fn reach_tick(&self, tick: u64) {
        self.arena.progress.clone().wait_for(|progress| progress.tick >= tick).await.unwrap();
    }
}
