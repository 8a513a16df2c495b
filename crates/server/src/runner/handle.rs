//! How a route reaches a runner.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tickpit_arena::{Arena, Spectators};
use tickpit_protocol::{Error, ErrorCode, Phase};
use tickpit_session::Session;
use tokio::{
    sync::{mpsc, oneshot, watch},
    time::Instant,
};

use super::{Outlets, Purpose, Runner};
use crate::{app::App, random::new_identity};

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
    jobs: mpsc::Sender<Job>,
    glances: mpsc::Sender<Job>,
}

impl Handle {
    pub fn spawn(app: Arc<App>, id: Arc<str>, arena: Arc<Arena>, purpose: Purpose) -> Self {
        let spectators = arena.spectators;
        let session = Session::new(arena, new_identity(), Duration::ZERO);
        let (pulse, pulse_receiver) = watch::channel(Pulse::of(&session));
        let (jobs, job_receiver) = mpsc::channel(MAX_WAITING_JOBS);
        let (glances, glance_receiver) = mpsc::channel(MAX_WAITING_JOBS);
        let mut runner = Runner {
            session,
            spectated: None,
            app,
            id: Arc::clone(&id),
            purpose,
            epoch: Instant::now(),
            last_activity: Duration::ZERO,
            outlets: Outlets::default(),
            pulse,
            polled: BTreeMap::new(),
            tokens: Vec::new(),
            steps_owed: None,
            published_edition: 0,
            reported_slowness: Duration::ZERO,
            is_closed: false,
        };
        if purpose == Purpose::Demo {
            runner.open_demo();
        }
        tokio::spawn(runner.run(job_receiver, glance_receiver));
        Self { id, spectators, pulse: pulse_receiver, jobs, glances }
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
            // A frame built for a client that has hung up would take its mail with it.
            if !reply.is_closed() {
                _ = reply.send(work(runner));
            }
        };
        _ = queue.send(Box::new(job)).await;
        answer.await.map_err(|_| self.failure())?
    }

    /// Has the runner do something that needs no answer.
    pub async fn tell(&self, work: impl FnOnce(&mut Runner) + Send + 'static) {
        _ = self.jobs.send(Box::new(work)).await;
    }

    /// Why a job got no answer.
    pub fn failure(&self) -> Error {
        if self.jobs.is_closed() {
            return ErrorCode::NotFound
                .because("the arena has just closed; GET /api/arenas lists the open ones");
        }
        ErrorCode::Internal
            .because("a fault in the server aborted this match; its log has the details")
    }
}
