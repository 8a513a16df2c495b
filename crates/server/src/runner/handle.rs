//! How other tasks reach a runner.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use tickpit_arena::Spectators;
use tickpit_protocol::{ArenaSummary, Error, ErrorCode};
use tokio::sync::{mpsc, oneshot, watch};

use super::{
    KeptSummary, Progress, Runner, RunnerState,
    commands::{CommandBatch, SocketCommand},
};
use crate::{auth::Caller, errors};

/// Past this many waiting jobs, a request waits for room.
const MAX_WAITING_JOBS: usize = 1024;

pub(super) type Job = Box<dyn FnOnce(&mut Runner) + Send>;

type Answer<T> = oneshot::Receiver<Result<T, Error>>;

#[derive(Clone)]
pub(crate) struct ArenaHandle {
    pub id: Arc<str>,
    pub spectators: Spectators,
    pub progress: watch::Receiver<Progress>,
    pub kept_summary: KeptSummary,
    is_evicted: Arc<AtomicBool>,
    batch: Arc<CommandBatch>,
    jobs: mpsc::Sender<Job>,
    urgent_jobs: mpsc::Sender<Job>,
}

pub(super) struct Inbox {
    pub jobs: mpsc::Receiver<Job>,
    /// These do not wait for a long run of manual steps, and do not keep an idle arena open.
    pub urgent_jobs: mpsc::Receiver<Job>,
}

impl ArenaHandle {
    pub(super) fn new(runner: &Runner) -> (Self, Inbox) {
        let (jobs, job_receiver) = mpsc::channel(MAX_WAITING_JOBS);
        let (urgent_jobs, urgent_receiver) = mpsc::channel(MAX_WAITING_JOBS);
        let handle = Self {
            id: Arc::clone(&runner.id),
            spectators: runner.session().arena().spectators,
            progress: runner.publisher.subscribe(),
            kept_summary: runner.summary.kept.clone(),
            is_evicted: Arc::default(),
            batch: Arc::clone(&runner.batch),
            jobs,
            urgent_jobs,
        };
        (handle, Inbox { jobs: job_receiver, urgent_jobs: urgent_receiver })
    }

    /// Has the runner do some work, and returns the outcome once all that it could show is stored.
    pub fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Runner) -> Result<T, Error> + Send + 'static,
    ) -> impl Future<Output = Result<T, Error>> {
        self.send(&self.jobs, job_with_reply(work))
    }

    /// As `call`, but ahead of a long run of manual steps, and without keeping an idle arena open.
    pub fn call_urgently<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Runner) -> Result<T, Error> + Send + 'static,
    ) -> impl Future<Output = Result<T, Error>> {
        self.send(&self.urgent_jobs, job_with_reply(work))
    }

    /// As `call`, for a host's controls, which must work on a full disk: the work is tried even while
    /// writes fail, and may use the space that the store keeps back.
    pub async fn control(
        &self,
        work: impl FnOnce(&mut Runner) -> Result<ArenaSummary, Error> + Send + 'static,
    ) -> Result<ArenaSummary, Error> {
        self.send(&self.jobs, control_job(work)).await
    }

    /// As `control`, but ahead of a long run of manual steps.
    pub async fn control_urgently(
        &self,
        work: impl FnOnce(&mut Runner) -> Result<ArenaSummary, Error> + Send + 'static,
    ) -> Result<ArenaSummary, Error> {
        self.send(&self.urgent_jobs, control_job(work)).await
    }

    async fn send<T>(
        &self,
        queue: &mpsc::Sender<Job>,
        (job, answer): (Job, Answer<T>),
    ) -> Result<T, Error> {
        _ = queue.send(job).await;
        answer.await.map_err(|_| self.failure())?
    }

    /// Unlike `call`, this answers even while the arena cannot write or the server stops.
    pub async fn summary(&self, caller: Caller) -> Result<ArenaSummary, Error> {
        let (reply, answer) = oneshot::channel();
        let job = move |runner: &mut Runner| match runner.summary_while_stalled(&caller) {
            Some(summary) => _ = reply.send(Ok(summary)),
            None => runner.reply(reply, Ok(runner.summary(&caller))),
        };
        self.send(&self.urgent_jobs, (Box::new(job), answer)).await
    }

    /// Stops the match where it stands, because the server is stopping.
    pub async fn suspend(&self) {
        self.interrupt(Runner::suspend).await;
    }

    /// Drops the arena from memory and leaves it in the store, for another node.
    pub async fn evict(&self) {
        self.is_evicted.store(true, Ordering::Relaxed);
        self.interrupt(Runner::evict).await;
    }

    async fn interrupt(&self, work: fn(&mut Runner)) {
        let (reply, answer) = oneshot::channel();
        let job = move |runner: &mut Runner| {
            work(runner);
            // The reply waits for pending writes, so that they end before the node gives up its lease.
            runner.reply(reply, Ok(()));
        };
        _ = self.send(&self.urgent_jobs, (Box::new(job), answer)).await;
    }

    /// Has the runner do something that needs no answer.
    pub fn tell(
        &self,
        work: impl FnOnce(&mut Runner) + Send + 'static,
    ) -> impl Future<Output = ()> {
        self.tell_boxed(Box::new(work))
    }

    async fn tell_boxed(&self, job: Job) {
        _ = self.jobs.send(job).await;
    }

    /// Passes on a socket's command. The runner answers it on that socket.
    pub async fn submit(&self, command: SocketCommand) {
        if let Some(command) = self.batch.offer(command) {
            Box::pin(self.tell(move |runner| runner.take_command(command))).await;
        }
    }

    /// Why a job got no answer.
    pub fn failure(&self) -> Error {
        if self.is_evicted.load(Ordering::Relaxed) {
            return errors::moving();
        }
        if self.jobs.is_closed() {
            return ErrorCode::NotFound
                .because("the arena has just closed; GET /api/arenas lists the open ones");
        }
        if self.progress.has_changed().is_err() {
            return errors::stopping();
        }
        ErrorCode::Internal
            .because("a fault in the server aborted this match; its log has the details")
    }
}

fn job_with_reply<T: Send + 'static>(
    work: impl FnOnce(&mut Runner) -> Result<T, Error> + Send + 'static,
) -> (Job, Answer<T>) {
    let (reply, answer) = oneshot::channel();
    let job = move |runner: &mut Runner| {
        if let Err(refusal) = runner.check_serving() {
            _ = reply.send(Err(refusal));
        // A frame built for a client that has hung up would take the seat's mail with it.
        } else if !reply.is_closed() {
            let outcome = work(runner);
            runner.reply(reply, outcome);
        }
    };
    (Box::new(job), answer)
}

fn control_job(
    work: impl FnOnce(&mut Runner) -> Result<ArenaSummary, Error> + Send + 'static,
) -> (Job, Answer<ArenaSummary>) {
    let (reply, answer) = oneshot::channel();
    let job = move |runner: &mut Runner| {
        if runner.state >= RunnerState::Suspended {
            return drop(reply.send(Err(errors::stopping())));
        }
        let outcome = work(runner);
        runner.reply(reply, outcome);
        runner.record.writes.may_use_spare_space = !runner.record.writes.is_empty();
    };
    (Box::new(job), answer)
}
