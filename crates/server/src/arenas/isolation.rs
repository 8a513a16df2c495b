//! Keeping a slow arena off the threads that all other arenas and routes share.
//!
//! A runner cannot give way in the middle of a step. So one whose work is slow moves to a thread of its
//! own, where the system can interrupt it, and a large arena has one from the start.

use std::{
    convert::Infallible,
    future::poll_fn,
    sync::Arc,
    task::Poll,
    time::{Duration, Instant},
};

use futures_util::future::BoxFuture;
use tickpit_arena::Arena;
use tickpit_protocol::Clock;
use tickpit_session::STEP;
use tokio::{
    runtime::Handle,
    sync::{Semaphore, oneshot},
};

use crate::{
    background::{self, thread_time},
    runner::RunnerContext,
};

/// A runner is slow once it has worked this long without a break.
const SLOW: Duration = STEP.checked_div(2).unwrap();
/// It moves back after this long with no slow work.
const CALM: Duration = Duration::from_secs(30);
const SLOW_NICENESS: i32 = 10;
/// With more bodies than this, even the first slow step could be too long to wait for.
const LARGE_BODIES: usize = 100;

/// What a replay will take, beside its runner's work. A server that left no room for it would fall behind for good.
const REPLAY_SHARE: f64 = 0.3;

static THREADS: Semaphore = Semaphore::const_new(128);

pub(super) struct IsolatedTask {
    task: BoxFuture<'static, ()>,
    context: Arc<RunnerContext>,
    /// What its work counts for in the server's load.
    load_weight: f64,
    is_large: bool,
}

impl IsolatedTask {
    pub fn new(arena: &Arena, context: Arc<RunnerContext>, task: BoxFuture<'static, ()>) -> Self {
        let load_weight = match arena.clock {
            Clock::Realtime if arena.keep && !context.is_disposable => 1.0 + REPLAY_SHARE,
            Clock::Realtime => 1.0,
            Clock::Lockstep | Clock::Manual => 0.0,
        };
        Self { task, context, load_weight, is_large: arena.most_bodies() > LARGE_BODIES }
    }

    /// Returns `None` when the task has ended, which is the only way out.
    pub async fn run(mut self) -> Option<Infallible> {
        let slow_arenas = self.context.metrics.slow_arenas.clone();
        loop {
            let is_slow = |spent| spent > SLOW;
            self = match self.is_large {
                true => self.on_own_thread_until(0, is_slow).await?,
                false => self.until(is_slow).await?,
            };
            let mut last_slow = Instant::now();
            let is_calm = move |spent| {
                if is_slow(spent) {
                    last_slow = Instant::now();
                }
                last_slow.elapsed() > CALM
            };
            slow_arenas.inc();
            let calmed = self.on_own_thread_until(SLOW_NICENESS, is_calm).await;
            slow_arenas.dec();
            self = calmed?;
        }
    }

    /// Runs the task here until `should_move` accepts the length of a piece of its work. Returns `None` if
    /// it has ended by then.
    async fn until(mut self, mut should_move: impl FnMut(Duration) -> bool) -> Option<Self> {
        let has_ended = poll_fn(|context| {
            let began = thread_time();
            if self.task.as_mut().poll(context).is_ready() {
                return Poll::Ready(true);
            }
            let spent = thread_time().saturating_sub(began);
            self.context.load.note_work(spent.mul_f64(self.load_weight));
            if should_move(spent) { Poll::Ready(false) } else { Poll::Pending }
        });
        (!has_ended.await).then_some(self)
    }

    /// As [`Self::until`]. If no thread can be had, it stays where it is.
    async fn on_own_thread_until(
        self,
        niceness: i32,
        should_move: impl FnMut(Duration) -> bool + Send + 'static,
    ) -> Option<Self> {
        let (hand_over, handed) = oneshot::channel::<BoxFuture<'static, Option<Self>>>();
        let ((mut hand_back, returned), runtime) = (oneshot::channel(), Handle::current());
        let thread = move || {
            let Ok(work) = handed.blocking_recv() else { return };
            runtime.block_on(async {
                tokio::select! {
                    biased;
                    () = hand_back.closed() => {}
                    outcome = work => drop(hand_back.send(outcome)),
                }
            });
        };
        let permit = THREADS.try_acquire();
        if permit.is_err() || background::spawn("arena", niceness, thread).is_err() {
            return self.until(should_move).await;
        }
        _ = hand_over.send(Box::pin(self.until(should_move)));
        returned.await.ok().flatten()
    }
}
