//! A runner's loop: what it does next, and when it sleeps.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tickpit_protocol::{Clock, Phase, TICKS_PER_STEP};
use tickpit_session::{STEP, Session};
use tokio::{
    task::yield_now,
    time::{Instant, sleep_until},
};

use super::{
    ArenaHandle, Runner, RunnerState,
    handle::{Inbox, Job},
    subscribers::Recipients,
};

/// After a slow commit, at most this many steps that have come due share the next one.
const MAX_STEPS_PER_COMMIT: usize = 5;

impl Runner {
    /// Returns the way to reach the runner, and its task, which the caller must spawn. Real-time
    /// steps fall on whole multiples of a step's length after `time_zero`.
    pub fn start(
        mut self,
        time_zero: Instant,
        on_leaving: Box<dyn FnOnce() + Send>,
    ) -> (ArenaHandle, impl Future<Output = ()> + Send) {
        (self.time_zero, self.on_leaving) = (time_zero, Some(on_leaving));
        self.record.session.align_steps();
        self.move_to(RunnerState::Running);
        self.tokens.iter().for_each(|token| self.admit(token));
        self.keep_summary();
        let (handle, inbox) = ArenaHandle::new(&self);
        (handle, self.run(inbox))
    }

    async fn run(mut self, mut inbox: Inbox) {
        let mut timer = std::pin::pin!(sleep_until(self.time_zero));
        // Jobs that were waiting when the clock was found to be behind. They go before its next step.
        let mut backlog = 0;
        self.guarded(Self::publish);
        while self.state != RunnerState::Gone {
            if self.waits_for_store() {
                self.add_to_commit(&mut inbox);
                self.store_and_release(&mut inbox).await;
                continue;
            }
            if let Ok(job) = inbox.urgent_jobs.try_recv() {
                self.work(job);
                if self.waits_for_store() {
                    continue;
                }
            }
            let deadline = self.deadline();
            if self.manual_steps.is_some() {
                self.work(Self::step_for_a_slice);
                yield_now().await;
            } else if backlog > 0 {
                backlog -= 1;
                inbox.jobs.try_recv().into_iter().for_each(|job| self.take(job));
            } else if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                self.work(Self::keep_time);
                backlog = inbox.jobs.len();
                yield_now().await;
            } else {
                if let Some(deadline) = deadline.filter(|&deadline| deadline != timer.deadline()) {
                    timer.as_mut().reset(deadline);
                }
                tokio::select! {
                    () = &mut timer, if deadline.is_some() => match self.is_busy() {
                        true => self.step_with_the_group().await,
                        false => self.work(Self::keep_time),
                    },
                    Some(job) = inbox.jobs.recv() => self.take(job),
                    Some(job) = inbox.urgent_jobs.recv() => self.work(job),
                    else => return,
                }
            }
        }
    }

    /// Lets the other arenas that are due take their steps before this one sends its frames. The simulation's code
    /// and the network's then each stay in the CPU's cache for a whole group.
    async fn step_with_the_group(&mut self) {
        self.guarded(|runner| {
            runner.bill_if_due();
            runner.take_and_close_batch();
            runner.keep_time();
            runner.open_batch_if_useful();
        });
        yield_now().await;
        // Before the commands that came meanwhile, so that no ack is followed by an older frame.
        self.guarded(Self::publish);
    }

    /// Where every change waits for a commit, does the work that is ready first, to share that commit.
    fn add_to_commit(&mut self, inbox: &mut Inbox) {
        for _ in 0..inbox.urgent_jobs.len() {
            if self.may_add_to_commit() {
                inbox.urgent_jobs.try_recv().into_iter().for_each(|job| self.work(job));
            }
        }
        for _ in 0..inbox.jobs.len() {
            if self.may_add_to_commit() {
                inbox.jobs.try_recv().into_iter().for_each(|job| self.take(job));
            }
        }
        for _ in 1..MAX_STEPS_PER_COMMIT {
            // A real-time client may miss a frame, but every lockstep turn has one.
            let may_step = self.session().arena().clock == Clock::Realtime
                || self.publisher.has_shown_edition_of(self.session());
            let is_due = self.session().next_deadline().is_some_and(|due| due <= self.now());
            if !(is_due && may_step && self.may_add_to_commit()) {
                return;
            }
            self.work(Self::keep_time);
        }
    }

    /// A change of phase is shown before anything follows it, or a rematch could hide a result.
    fn may_add_to_commit(&self) -> bool {
        self.record.writes.is_buffered()
            && self.state == RunnerState::Running
            && self.manual_steps.is_none()
            && self.publisher.has_shown_phase_of(self.session())
    }

    fn take(&mut self, job: Job) {
        self.last_client = self.now();
        self.work(job);
    }

    /// Does something, and sends the frames that are owed afterwards.
    fn work(&mut self, work: impl FnOnce(&mut Self)) {
        self.guarded(|runner| {
            runner.bill_if_due();
            runner.take_and_close_batch();
            work(runner);
            runner.publish();
            runner.open_batch_if_useful();
        });
    }

    /// A panic ends this match as aborted, and does not affect other arenas.
    pub(super) fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if catch_unwind(AssertUnwindSafe(|| work(self))).is_err() {
            self.abort_after_panic();
        }
    }

    fn abort_after_panic(&mut self) {
        self.context.metrics.panics.inc();
        tracing::error!(arena = &*self.id, "a fault aborted the match");
        self.manual_steps = None;
        let abort = || {
            self.record.session.abort_after_fault();
            self.publish();
        };
        if catch_unwind(AssertUnwindSafe(abort)).is_err() {
            self.close();
        }
    }

    fn deadline(&self) -> Option<Instant> {
        let dues = [
            self.session().next_deadline(),
            self.expiry(),
            self.subscribers.held_until,
            self.summary.due,
            self.play_out_due,
        ];
        let due = dues.into_iter().flatten().min().filter(|_| self.state < RunnerState::Suspended);
        due.map(|due| self.time_zero + due)
    }

    fn keep_time(&mut self) {
        let now = self.now();
        if self.subscribers.held_until.take_if(|until| *until <= now).is_some() {
            self.subscribers.are_owed = true;
        }
        if self.play_out_due.take_if(|due| *due <= now).is_some() {
            self.play_out_delay(1);
        }
        if self.expiry().is_some_and(|expiry| expiry <= now) {
            return self.expire();
        }
        if std::mem::replace(&mut self.excused_outages, self.context.outages.count())
            != self.excused_outages
        {
            self.record.session.excuse_outage();
        }
        let session = self.session();
        let Some(due) = session.next_deadline().filter(|&due| due <= now) else { return };
        if session.arena().clock == Clock::Realtime && session.phase() != Phase::Lobby {
            self.context.metrics.lateness_seconds.observe((now - due).as_secs_f64());
            self.context.load.note_step(now - due);
        }
        self.timed(|session| session.advance(now));
    }

    /// Shows delayed spectators this much more of a match that has ended.
    pub(super) fn play_out_delay(&mut self, steps: u32) {
        if self.session().has_delay_to_play_out() {
            self.record.session.play_out_delay(steps);
            self.subscribers.are_owed = true;
        }
    }

    /// Counts the time of the steps that `run` makes.
    pub(super) fn timed(&mut self, run: impl FnOnce(&mut Session)) {
        let (began, tick) = (Instant::now(), self.session().tick());
        run(&mut self.record.session);
        let steps = (self.session().tick() - tick) / TICKS_PER_STEP;
        let each = began.elapsed().as_secs_f64() / steps.max(1) as f64;
        (0..steps).for_each(|_| self.context.metrics.step_seconds.observe(each));
    }

    /// Sends whatever is owed, if all that it would show is stored.
    pub(super) fn publish(&mut self) {
        let now = self.now();
        if self.session().has_delay_to_play_out() {
            self.play_out_due.get_or_insert(now + STEP);
        }
        self.keep_summary();
        let stored = self.record.stored().filter(|_| self.state < RunnerState::Suspended);
        let Some(mut stored) = stored else { return };
        let has_moved = self.publisher.publish(&stored, &self.id, &self.context.metrics, now);
        let recipients = if has_moved { Recipients::All } else { Recipients::Owed };
        self.subscribers.send(&mut stored, recipients, now);
    }
}
