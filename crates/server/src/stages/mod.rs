//! The stages that are being watched. A stage plays a match's journal as a spectator of one unit would
//! see and hear it, for `/feel` and the viewer. Each has a thread of its own and plays only when asked,
//! so no match waits for a stage.

mod look_files;
mod source;

use std::{cell::Cell, rc::Rc, sync::Arc, time::Duration};

pub(crate) use look_files::look_file;
use parking_lot::{Mutex, MutexGuard};
pub(crate) use source::Source;
use tickpit_feel::{Looks, Stage};
use tickpit_protocol::{Error, ErrorCode};
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep},
};

use crate::{background, errors::cannot_rerun};

/// A stage that nobody has asked for so long is dropped.
const IDLE: Duration = Duration::from_secs(120);
const SWEEP_PERIOD: Duration = Duration::from_secs(15);

const MAX_WAITING_JOBS: usize = 64;
const NICENESS: i32 = 5;

/// While it catches up, a stage looks this often whether it has been dropped.
const SLICE_TICKS: u64 = 60;

/// What somebody wants to watch.
#[derive(Clone)]
pub(crate) struct StageRequest {
    pub key: StageKey,
    pub source: Source,
    pub play_to: PlayTo,
    /// Whether a caller with no spectator token means to hold the stage. Such callers may hold half
    /// of the stages.
    pub is_anonymous: bool,
}

/// How far a stage is to play. It can go from one of these only to a later one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PlayTo {
    Frame(u64),
    /// As far as the source goes.
    Latest,
    /// On past the match's end, through this frame unless it is further already.
    Lingering(u64),
}

/// What tells one stage from another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct StageKey {
    pub session_id: Arc<str>,
    pub unit: Arc<str>,
    /// In place of the arena's own.
    pub look: Option<String>,
    /// Whether it is for spectators who see the match late.
    pub is_delayed: bool,
}

type Answer = Box<dyn FnOnce(Result<&Stage<'_>, Error>) + Send>;

struct Job {
    length: u64,
    play_to: PlayTo,
    answer: Answer,
}

/// Keeps a stage from being dropped.
pub(crate) struct StageHold {
    _jobs: mpsc::Sender<Job>,
    _anonymous: Option<Arc<()>>,
}

struct OpenStage {
    key: StageKey,
    is_archived: bool,
    /// The furthest that has been asked for.
    play_to: PlayTo,
    last_used: Instant,
    jobs: mpsc::Sender<Job>,
    /// Each anonymous hold has a clone.
    anonymous_holds: Arc<()>,
}

impl OpenStage {
    fn is_held(&self) -> bool {
        self.jobs.strong_count() > 1
    }

    fn is_held_anonymously(&self) -> bool {
        Arc::strong_count(&self.anonymous_holds) > 1
    }
}

pub(crate) struct Stages {
    pub looks: Arc<Looks>,
    limit: usize,
    open: Mutex<Vec<OpenStage>>,
}

fn full(which: &str) -> Error {
    ErrorCode::ServerFull
        .because(format!("{which} are in use; try again, or have the host raise --max-stages"))
}

pub(crate) fn catching_up() -> Error {
    ErrorCode::Unavailable.because("the stage is still catching up with its match; ask again")
}

impl Stages {
    pub fn new(looks: Looks, limit: usize) -> Self {
        Self { looks: Arc::new(looks), limit, open: Mutex::default() }
    }

    /// Without those that have failed, which the next request builds again.
    fn open(&self) -> MutexGuard<'_, Vec<OpenStage>> {
        let mut open = self.open.lock();
        open.retain(|stage| !stage.jobs.is_closed());
        open
    }

    pub fn count(&self) -> usize {
        self.open().len()
    }

    /// Has the stage play on to what is wanted, and then returns what `read` makes of it. It plays on
    /// even if the caller stops waiting.
    pub fn ask<T: Send + 'static, F: FnOnce(&Stage<'_>) -> T + Send + 'static>(
        &self,
        request: StageRequest,
        read: F,
    ) -> impl Future<Output = Result<(T, StageHold), Error>> + use<T, F> {
        let (reply, outcome) = oneshot::channel();
        let answer = move |stage: Result<&Stage<'_>, Error>| {
            if !reply.is_closed() {
                _ = reply.send(stage.map(read));
            }
        };
        let hold = self.submit(request, Box::new(answer));
        async move {
            let hold = hold?;
            let fault = |_| ErrorCode::Internal.because("a fault in the server stopped the stage");
            Ok((outcome.await.map_err(fault)??, hold))
        }
    }

    /// The job is queued under the lock, so that a stage gets its frames in rising order.
    fn submit(&self, request: StageRequest, answer: Answer) -> Result<StageHold, Error> {
        let job = Job { length: request.source.length(), play_to: request.play_to, answer };
        let play_to = request.play_to.min(PlayTo::Lingering(0));
        let is_archived = matches!(request.source, Source::Archive(_));
        let mut open = self.open();
        let fitting = open.iter().enumerate().filter(|(_, stage)| {
            stage.key == request.key && stage.is_archived == is_archived && stage.play_to <= play_to
        });
        let found = fitting.max_by_key(|(_, stage)| stage.play_to).map(|(index, _)| index);
        let is_anonymous = request.is_anonymous;
        let others = open.iter().enumerate().filter(|(index, _)| Some(*index) != found);
        let share = self.limit.div_ceil(2);
        if is_anonymous && others.filter(|(_, it)| it.is_held_anonymously()).count() >= share {
            return Err(full(&format!("the {share} stages that are for watchers with no token")));
        }
        if found.is_none() {
            self.make_room(&mut open)?;
            let (key, jobs) = (request.key.clone(), self.build(request)?);
            let (last_used, anonymous_holds) = (Instant::now(), Arc::default());
            open.push(OpenStage { key, is_archived, play_to, last_used, jobs, anonymous_holds });
        }
        let index = found.unwrap_or(open.len() - 1);
        let stage = &mut open[index];
        stage.jobs.try_send(job).map_err(|_| catching_up())?;
        (stage.play_to, stage.last_used) = (play_to, Instant::now());
        let _anonymous = is_anonymous.then(|| Arc::clone(&stage.anonymous_holds));
        Ok(StageHold { _jobs: stage.jobs.clone(), _anonymous })
    }

    fn make_room(&self, open: &mut Vec<OpenStage>) -> Result<(), Error> {
        if open.len() >= self.limit {
            let free = open.iter().enumerate().filter(|(_, stage)| !stage.is_held());
            let stalest = free.min_by_key(|(_, stage)| stage.last_used);
            let (stalest, _) =
                stalest.ok_or_else(|| full(&format!("all {} stages", self.limit)))?;
            open.remove(stalest);
        }
        Ok(())
    }

    fn build(&self, request: StageRequest) -> Result<mpsc::Sender<Job>, Error> {
        let (sender, mut jobs) = mpsc::channel::<Job>(MAX_WAITING_JOBS);
        let looks = Arc::clone(&self.looks);
        let running = background::spawn("stage", NICENESS, move || {
            let mut waiting = None;
            if let Err(error) = run(request, &looks, &mut jobs, &mut waiting) {
                jobs.close();
                let rest = std::iter::from_fn(|| jobs.blocking_recv());
                waiting.into_iter().chain(rest).for_each(|job| (job.answer)(Err(error.clone())));
            }
        });
        running.map(|()| sender).map_err(|cause| {
            ErrorCode::Unavailable.because(format!("the stage cannot start ({cause}); try again"))
        })
    }
}

/// After an error, `waiting` has the job that it was on.
fn run(
    StageRequest { key, source, .. }: StageRequest,
    looks: &Looks,
    jobs: &mut mpsc::Receiver<Job>,
    waiting: &mut Option<Job>,
) -> Result<(), Error> {
    *waiting = jobs.blocking_recv();
    let length = Rc::new(Cell::new(source.length()));
    let open = || source.open(&key.session_id, Rc::clone(&length)).map_err(cannot_rerun);
    let recording = open()?;
    let name = match key.look {
        Some(name) => name,
        None => recording.header.arena().map_err(cannot_rerun)?.look,
    };
    let mut look = looks.get(&name)?;
    let mut stage = Stage::new(recording, Arc::clone(&look), &key.unit).map_err(cannot_rerun)?;
    while let Some(job) = waiting {
        length.set(length.get().max(job.length));
        // A changed look plays the match from its start, as it would for a new watcher.
        let latest = looks.get(&name)?;
        if !Arc::ptr_eq(&look, &latest) {
            look = latest;
            stage = Stage::new(open()?, Arc::clone(&look), &key.unit).map_err(cannot_rerun)?;
        }
        let last = if let PlayTo::Frame(frame) = job.play_to { frame } else { u64::MAX };
        loop {
            let goal = last.min(stage.frame() + SLICE_TICKS);
            stage.advance_to(goal).map_err(cannot_rerun)?;
            if stage.frame() < goal || goal == last {
                break;
            }
            if jobs.is_closed() {
                return Ok(());
            }
        }
        if let PlayTo::Lingering(frame) = job.play_to {
            stage.linger_to(frame);
        }
        waiting.take().into_iter().for_each(|job| (job.answer)(Ok(&stage)));
        *waiting = jobs.blocking_recv();
    }
    Ok(())
}

pub(crate) async fn drop_idle_stages(stages: Arc<Stages>) {
    loop {
        sleep(SWEEP_PERIOD).await;
        stages.open().retain(|stage| stage.is_held() || stage.last_used.elapsed() < IDLE);
    }
}
