//! The task that owns one arena's session. It gives the session the time, runs the jobs that routes
//! send, and hands frames to whoever is ready for them. It never waits on a client.

mod acks;
mod handle;
mod ledger;
mod life;
mod outlets;
mod seats;
mod storing;

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Duration,
};

use acks::Acks;
pub(crate) use acks::Letter;
pub(crate) use handle::Handle;
use handle::{Inbox, Job, Pulse};
use ledger::Ledger;
pub(crate) use life::Revival;
use outlets::Outlets;
pub(crate) use outlets::Viewer;
pub(crate) use seats::Polled;
use seats::Traffic;
use storing::HeldReply;
use tickpit_geometry::round3;
use tickpit_protocol::{
    ArenaSummary, Clock, Error, ErrorCode, Phase, PlayerSummary, State, TICKS_PER_STEP, WorldView,
};
use tickpit_session::{PlayerNumber, SeatInfo, Session};
use tickpit_store::StoredToken;
use tickpit_text::unknown;
use tokio::{
    sync::{oneshot, watch},
    time::{Instant, sleep_until},
};

use crate::{
    app::{App, Berth},
    auth::{Caller, Grant},
};

/// A long run of manual steps gives up the thread this often.
const TIME_SLICE: Duration = Duration::from_millis(2);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Purpose {
    Hosted,
    /// Opened by `POST /api/play`, perhaps as a template's public lobby.
    Anonymous {
        lobby_of: Option<String>,
    },
    Demo,
}

type StepsDone = oneshot::Sender<Result<ArenaSummary, Error>>;

pub(crate) struct Runner {
    pub session: Session,
    pub spectated: Option<Arc<str>>,
    app: Arc<App>,
    id: Arc<str>,
    purpose: Purpose,
    berth: Option<Berth>,
    /// The session's time is counted from here.
    epoch: Instant,
    /// When the last request came, other than a glance, or the last stream closed.
    last_client: Duration,
    ended_at: Duration,
    outlets: Outlets,
    pulse: watch::Sender<Pulse>,
    /// Where the match stood when clients were last told.
    shown_state: State,
    traffic: BTreeMap<PlayerNumber, Traffic>,
    tokens: Vec<StoredToken>,
    ledger: Ledger,
    held_replies: Vec<HeldReply>,
    acks: Acks,
    has_filed_result: bool,
    steps_owed: Option<(u32, StepsDone)>,
    published_edition: u64,
    reported_slowness: Duration,
    /// What requests get while a write fails.
    stall: Option<Error>,
    is_suspended: bool,
    is_closed: bool,
    /// Another node has it now, so nothing more of it is stored.
    is_evicted: bool,
}

impl Runner {
    async fn run(mut self, mut inbox: Inbox) {
        let timer = sleep_until(self.epoch);
        tokio::pin!(timer);
        // Jobs that were waiting when the clock was found behind. They go before its next step.
        let mut backlog = 0;
        self.guarded(Self::publish);
        loop {
            if !self.ledger.is_clear() || !self.held_replies.is_empty() || self.is_closed {
                self.store_and_release(&mut inbox).await;
            }
            if self.is_closed {
                return;
            }
            if let Ok(glance) = inbox.glances.try_recv() {
                self.work(glance);
                if self.is_closed || !self.ledger.is_clear() {
                    continue;
                }
            }
            if self.steps_owed.is_some() {
                self.work(Self::step_for_a_slice);
                tokio::task::yield_now().await;
                continue;
            }
            if backlog > 0 {
                backlog -= 1;
                inbox.jobs.try_recv().into_iter().for_each(|job| self.take(job));
                continue;
            }
            let deadline = self.deadline();
            if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                self.work(Self::keep_time);
                backlog = inbox.jobs.len();
                tokio::task::yield_now().await;
                continue;
            }
            if let Some(deadline) = deadline.filter(|&deadline| deadline != timer.deadline()) {
                timer.as_mut().reset(deadline);
            }
            tokio::select! {
                () = &mut timer, if deadline.is_some() => self.work(Self::keep_time),
                Some(job) = inbox.jobs.recv() => self.take(job),
                Some(glance) = inbox.glances.recv() => self.work(glance),
            }
        }
    }

    fn take(&mut self, job: Job) {
        self.last_client = self.now();
        self.work(job);
    }

    /// Does something, and hands out the frames that it leaves owed.
    fn work(&mut self, work: impl FnOnce(&mut Self)) {
        self.guarded(|runner| {
            runner.empty_and_shut_tray();
            work(runner);
            runner.publish();
            runner.open_tray_if_busy();
        });
    }

    /// A panic ends this match as aborted, and spares the other arenas.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if catch_unwind(AssertUnwindSafe(|| work(self))).is_ok() {
            return;
        }
        self.app.metrics.panics.inc();
        tracing::error!(arena = &*self.id, "a fault aborted the match");
        self.steps_owed = None;
        // The demo would start again, and might fault again without end.
        if self.purpose == Purpose::Demo {
            self.close();
        }
        let abort = || {
            self.session.abort_after_fault();
            self.publish();
        };
        if catch_unwind(AssertUnwindSafe(abort)).is_err() {
            self.close();
        }
    }

    pub fn now(&self) -> Duration {
        self.epoch.elapsed()
    }

    fn deadline(&self) -> Option<Instant> {
        let dues = [self.session.next_deadline(), self.expiry(), self.outlets.held_until];
        dues.into_iter().flatten().min().filter(|_| !self.is_suspended).map(|due| self.epoch + due)
    }

    fn keep_time(&mut self) {
        let now = self.now();
        if self.outlets.held_until.take_if(|until| *until <= now).is_some() {
            self.outlets.are_owed = true;
        }
        if self.expiry().is_some_and(|expiry| expiry <= now) {
            return self.expire();
        }
        let Some(due) = self.session.next_deadline().filter(|&due| due <= now) else { return };
        if self.session.arena().clock == Clock::Realtime && self.session.phase() != Phase::Lobby {
            self.app.metrics.lateness_seconds.observe((now - due).as_secs_f64());
        }
        self.timed(|session| session.advance(now));
    }

    fn timed(&mut self, run: impl FnOnce(&mut Session)) {
        let (began, tick) = (Instant::now(), self.session.tick());
        run(&mut self.session);
        let steps = (self.session.tick() - tick) / TICKS_PER_STEP;
        let each = began.elapsed().as_secs_f64() / steps.max(1) as f64;
        (0..steps).for_each(|_| self.app.metrics.step_seconds.observe(each));
    }

    /// Hands out frames if any are owed, and all that they would show is stored.
    fn publish(&mut self) {
        if !self.settle() || self.is_suspended {
            return;
        }
        let edition = self.session.edition();
        if std::mem::replace(&mut self.published_edition, edition) == edition {
            return self.with_acks(Self::offer_owed_frames);
        }
        let pulse = Pulse::of(&self.session);
        let earlier = self.pulse.send_replace(pulse);
        self.shown_state = self.session.state();
        self.count_progress(earlier, pulse);
        self.with_acks(Self::offer_frames);
        if pulse.phase == Phase::Ended && !pulse.is_in_phase_of(earlier) {
            self.ended_at = self.now();
            if self.purpose == Purpose::Demo && !self.is_closed {
                self.rematch();
                _ = self.session.start(self.now());
                self.publish();
            }
        }
    }

    fn count_progress(&mut self, earlier: Pulse, pulse: Pulse) {
        let metrics = &self.app.metrics;
        metrics.ticks.inc_by(pulse.tick.saturating_sub(earlier.tick));
        let slowed = self.session.slowed();
        let reported = std::mem::replace(&mut self.reported_slowness, slowed);
        if slowed > reported {
            metrics.slowed_seconds.inc_by((slowed - reported).as_secs_f64());
            if reported.is_zero() {
                tracing::warn!(
                    arena = &*self.id,
                    "the server is overloaded; this match runs slower than real time"
                );
            }
        }
    }

    /// Begins a manual run. `done` gets the arena's state once the steps have run.
    pub fn begin_steps(&mut self, steps: u32, done: StepsDone) -> Result<(), Error> {
        self.session.check_steppable()?;
        self.steps_owed = Some((steps, done));
        Ok(())
    }

    fn step_for_a_slice(&mut self) {
        let Some((mut steps, done)) = self.steps_owed.take() else { return };
        let slice_ends = Instant::now() + TIME_SLICE;
        while steps > 0 && Instant::now() < slice_ends {
            self.timed(|session| session.step(1));
            steps -= 1;
        }
        if steps > 0 {
            self.steps_owed = Some((steps, done));
            return;
        }
        self.last_client = self.now();
        self.session.publish();
        let summary = self.summary(&Caller::Holder(Grant::Host));
        self.reply(move |stored| _ = done.send(stored.map(|()| summary)));
    }

    pub fn world(&self, map_seen: &mut Option<(u32, u64)>) -> WorldView {
        WorldView { spectated_player_id: self.spectated.clone(), ..self.session.spectate(map_seen) }
    }

    /// The seat of a player, by id or else by gaii. `field` is where the request named it.
    pub fn seat_called(&self, name: &str, field: &str) -> Result<&SeatInfo, Error> {
        let by_id = self.session.seats().find(|seat| &*seat.player_id == name);
        by_id.or_else(|| self.session.seat_named(name)).ok_or_else(|| {
            let ids: Vec<_> = self.session.players().map(|seat| &*seat.player_id).collect();
            ErrorCode::NotFound.because(unknown("unit", name, ids.into_iter())).in_field(field)
        })
    }

    /// Whether the match is over and the caller may know all about it.
    pub fn shows_outcome_to(&self, caller: &Caller) -> bool {
        self.session.phase() == Phase::Ended
            && (!self.session.arena().is_private() || caller.belongs_to(&self.id))
    }

    pub fn summary(&self, caller: &Caller) -> ArenaSummary {
        let (session, arena) = (&self.session, self.session.arena());
        let players = session.players().map(|seat| PlayerSummary {
            player_id: seat.player_id.clone(),
            gaii: seat.gaii.clone(),
            team: seat.team.clone(),
            bot: seat.bot,
        });
        ArenaSummary {
            arena_id: Arc::clone(&self.id),
            name: arena.name.clone(),
            mode: arena.mode,
            clock: arena.clock,
            state: session.state(),
            max_players: arena.max_players,
            players: players.collect(),
            spectators: arena.spectators,
            private: arena.is_private(),
            keep: arena.keep,
            slowed_seconds: round3(session.slowed().as_secs_f64()),
            result: session.result().filter(|_| self.shows_outcome_to(caller)).cloned(),
            seed: caller.is_host().then(|| session.seed()),
            state_hash: caller.is_host().then(|| session.state_hash()),
        }
    }

    /// As `summary`. While a write fails, the match is shown as paused where clients last saw it.
    fn stored_summary(&self, caller: &Caller) -> ArenaSummary {
        if self.stall.is_none() {
            return self.summary(caller);
        }
        let mut state = self.shown_state.clone();
        if state.phase == Phase::Live {
            state.phase = Phase::Paused;
        }
        ArenaSummary { state, result: None, state_hash: None, ..self.summary(caller) }
    }
}

#[cfg(test)]
mod tests;
