//! How a route reaches a runner.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering},
};

use futures_util::FutureExt;
use tickpit_arena::Spectators;
use tickpit_protocol::{ArenaSummary, Error, ErrorCode, Phase};
use tickpit_session::Session;
use tokio::sync::{mpsc, oneshot, watch};

use super::{
    Runner,
    acks::{Letter, Tray},
};
use crate::{
    app::{moving, stopping},
    auth::Caller,
};

/// Past this many waiting jobs, a request waits for room.
const MAX_WAITING_JOBS: usize = 1024;

pub(super) type Job = Box<dyn FnOnce(&mut Runner) + Send>;

/// Where a match stands, for those who wait for it to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pulse {
    pub generation: u32,
    pub phase: Phase,
    pub tick: u64,
}

impl Pulse {
    pub(super) fn of(session: &Session) -> Self {
        let state = session.state();
        Self { generation: state.generation, phase: state.phase, tick: state.tick }
    }

    pub fn is_in_phase_of(self, other: Self) -> bool {
        (self.generation, self.phase) == (other.generation, other.phase)
    }
}

#[derive(Clone)]
pub(crate) struct Handle {
    pub id: Arc<str>,
    pub spectators: Spectators,
    pub pulse: watch::Receiver<Pulse>,
    /// Its latest pick of a unit, by place among all arenas' picks. 0 for none.
    pick: Arc<AtomicU64>,
    is_evicted: Arc<AtomicBool>,
    tray: Arc<Tray>,
    jobs: mpsc::Sender<Job>,
    glances: mpsc::Sender<Job>,
}

pub(super) struct Inbox {
    pub jobs: mpsc::Receiver<Job>,
    pub glances: mpsc::Receiver<Job>,
}

impl Runner {
    /// Puts the arena in the registry, and starts its clock.
    pub fn spawn(mut self) {
        let (jobs, job_receiver) = mpsc::channel(MAX_WAITING_JOBS);
        let (glances, glance_receiver) = mpsc::channel(MAX_WAITING_JOBS);
        self.tokens.iter().for_each(|token| self.admit(token));
        self.app.register(Handle {
            id: Arc::clone(&self.id),
            spectators: self.session.arena().spectators,
            pulse: self.pulse.subscribe(),
            pick: Arc::default(),
            is_evicted: Arc::default(),
            tray: Arc::clone(&self.acks.tray),
            jobs,
            glances,
        });
        let beat = self.app.beats.join();
        self.epoch = beat.latest();
        self.session.keep_the_beat();
        let running = self.run(Inbox { jobs: job_receiver, glances: glance_receiver });
        tokio::spawn(running.map(|()| drop(beat)));
    }

    /// Refuses while the server stops, or cannot write.
    pub(super) fn check_serving(&self) -> Result<(), Error> {
        self.is_suspended.then(stopping).or_else(|| self.stall.clone()).map_or(Ok(()), Err)
    }
}

impl Handle {
    /// `picks` counts the picks of all arenas.
    pub fn note_pick(&self, picks: &AtomicU64) {
        self.pick.store(picks.fetch_add(1, Ordering::Relaxed) + 1, Ordering::Relaxed);
    }

    pub fn pick_order(&self) -> u64 {
        self.pick.load(Ordering::Relaxed)
    }

    /// Has the runner do something, and gives what came of it.
    pub async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Runner) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.ask(&self.jobs, work).await
    }

    /// As `call`, for work that need not wait for a long run of steps, and that does not keep a
    /// finished arena open.
    pub async fn glance<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Runner) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.ask(&self.glances, work).await
    }

    async fn ask<T: Send + 'static>(
        &self,
        queue: &mpsc::Sender<Job>,
        work: impl FnOnce(&mut Runner) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, answer) = oneshot::channel();
        let job = move |runner: &mut Runner| {
            if let Err(refusal) = runner.check_serving() {
                _ = reply.send(Err(refusal));
            // A frame built for a client that has hung up would take its mail with it.
            } else if !reply.is_closed() {
                let outcome = work(runner);
                runner.reply(move |stored| _ = reply.send(stored.and(outcome)));
            }
        };
        _ = queue.send(Box::new(job)).await;
        answer.await.map_err(|_| self.failure())?
    }

    /// The arena's summary, which is to be had even while it cannot write.
    pub async fn summary(&self, caller: Caller) -> Result<ArenaSummary, Error> {
        self.look(move |runner| runner.stored_summary(&caller)).await
    }

    pub async fn suspend(&self) {
        _ = self.look(Runner::suspend).await;
    }

    pub async fn evict(&self) {
        self.is_evicted.store(true, Ordering::Relaxed);
        _ = self.look(Runner::evict).await;
    }

    async fn look<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Runner) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, answer) = oneshot::channel();
        _ = self.glances.send(Box::new(move |runner| _ = reply.send(work(runner)))).await;
        answer.await.map_err(|_| self.failure())
    }

    /// Has the runner do something that needs no answer.
    pub async fn tell(&self, work: impl FnOnce(&mut Runner) + Send + 'static) {
        _ = self.jobs.send(Box::new(work)).await;
    }

    /// Passes on a socket's command. The runner answers it on that socket.
    pub async fn post(&self, letter: Letter) {
        if let Some(letter) = self.tray.offer(letter) {
            Box::pin(self.tell(move |runner| runner.take_letter(letter))).await;
        }
    }

    /// Why a job got no answer.
    pub fn failure(&self) -> Error {
        if self.is_evicted.load(Ordering::Relaxed) {
            return moving();
        }
        if self.jobs.is_closed() {
            return ErrorCode::NotFound
                .because("the arena has just closed; GET /api/arenas lists the open ones");
        }
        if self.pulse.has_changed().is_err() {
            return stopping();
        }
        ErrorCode::Internal
            .because("a fault in the server aborted this match; its log has the details")
    }
}
