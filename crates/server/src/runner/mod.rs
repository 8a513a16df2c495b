//! The task that owns one arena's session. It gives the session the time, runs the jobs that routes
//! send, and hands frames to whoever is ready for them. It never waits on a client.

mod handle;
mod outlets;
mod seats;

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Duration,
};

pub(crate) use handle::Handle;
use handle::{Job, Pulse};
use outlets::Outlets;
pub(crate) use outlets::{Inlet, Outgoing, Viewer};
pub(crate) use seats::Polled;
use tickpit_protocol::{
    ArenaSummary, CLOSE_GONE, Error, Phase, PlayerSummary, WorldView, space::round3,
};
use tickpit_session::{PlayerNumber, Session};
use tokio::{
    sync::{mpsc, oneshot, watch},
    time::{Instant, sleep_until},
};

use crate::{
    app::App,
    auth::{Caller, Grant, TokenHash},
    random::{new_identity, new_token},
};

/// A finished arena leaves memory after this long with no request but a glance.
const FINISHED_LIFETIME: Duration = Duration::from_secs(600);

/// A long run of manual steps gives up the thread this often.
const TIME_SLICE: Duration = Duration::from_millis(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Match,
    Demo,
}

pub(crate) struct Runner {
    pub session: Session,
    pub spectated: Option<Arc<str>>,
    app: Arc<App>,
    id: Arc<str>,
    purpose: Purpose,
    /// The session's time is counted from here.
    epoch: Instant,
    last_activity: Duration,
    outlets: Outlets,
    pulse: watch::Sender<Pulse>,
    /// What each seat's latest poll was shown.
    polled: BTreeMap<PlayerNumber, Pulse>,
    tokens: Vec<TokenHash>,
    steps_owed: Option<(u32, oneshot::Sender<ArenaSummary>)>,
    published_edition: u64,
    reported_slowness: Duration,
    is_closed: bool,
}

impl Runner {
    async fn run(mut self, mut jobs: mpsc::Receiver<Job>, mut glances: mpsc::Receiver<Job>) {
        self.guarded(Self::publish);
        let timer = sleep_until(self.epoch);
        tokio::pin!(timer);
        loop {
            for _ in 0..glances.len() {
                glances.try_recv().into_iter().for_each(|glance| self.guarded(glance));
            }
            if self.is_closed {
                return;
            }
            if self.steps_owed.is_some() {
                self.guarded(Self::step_for_a_slice);
                tokio::task::yield_now().await;
                continue;
            }
            let deadline = self.deadline();
            if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                self.work_off_backlog(&mut jobs).await;
                continue;
            }
            if let Some(deadline) = deadline.filter(|&deadline| deadline != timer.deadline()) {
                timer.as_mut().reset(deadline);
            }
            tokio::select! {
                () = &mut timer, if deadline.is_some() => self.guarded(Self::keep_time),
                job = jobs.recv() => self.take(job),
                Some(glance) = glances.recv() => self.guarded(glance),
            }
        }
    }

    /// When the clock is behind, the waiting jobs and the other arenas still get their turn.
    async fn work_off_backlog(&mut self, jobs: &mut mpsc::Receiver<Job>) {
        self.guarded(Self::keep_time);
        for _ in 0..jobs.len() {
            if self.steps_owed.is_none() && !self.is_closed {
                self.take(jobs.recv().await);
            }
        }
        tokio::task::yield_now().await;
    }

    fn take(&mut self, job: Option<Job>) {
        let Some(job) = job else { return self.close() };
        self.last_activity = self.now();
        self.guarded(|runner| {
            job(runner);
            runner.publish();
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
        self.purpose = Purpose::Match;
        if catch_unwind(AssertUnwindSafe(|| self.abort())).is_err() {
            self.close();
        }
    }

    pub fn now(&self) -> Duration {
        self.epoch.elapsed()
    }

    fn deadline(&self) -> Option<Instant> {
        let ended = self.session.phase() == Phase::Ended;
        let due = if ended {
            Some(self.last_activity + FINISHED_LIFETIME)
        } else {
            self.session.next_deadline()
        };
        due.map(|due| self.epoch + due)
    }

    fn keep_time(&mut self) {
        if self.session.phase() == Phase::Ended {
            return self.close();
        }
        self.last_activity = self.now();
        self.session.advance(self.last_activity);
        self.publish();
    }

    /// Hands out frames if any are owed.
    fn publish(&mut self) {
        if std::mem::replace(&mut self.published_edition, self.session.edition())
            == self.session.edition()
        {
            return;
        }
        let pulse = Pulse::of(&self.session);
        let earlier = self.pulse.send_replace(pulse);
        self.count_progress(earlier, pulse);
        let has_just_ended = pulse.phase == Phase::Ended && !pulse.is_in_phase_of(earlier);
        self.offer_frames(has_just_ended);
        if has_just_ended && self.purpose == Purpose::Demo {
            self.rematch();
            self.open_demo();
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

    fn open_demo(&mut self) {
        if let Err(error) = self.session.start(self.now()) {
            tracing::warn!("the demo cannot start: {error}");
        }
        self.publish();
    }

    /// Begins a manual run. `done` gets the arena's state once the steps have run.
    pub fn begin_steps(
        &mut self,
        steps: u32,
        done: oneshot::Sender<ArenaSummary>,
    ) -> Result<(), Error> {
        self.session.check_steppable()?;
        self.steps_owed = Some((steps, done));
        Ok(())
    }

    fn step_for_a_slice(&mut self) {
        let Some((mut steps, done)) = self.steps_owed.take() else { return };
        let slice_ends = Instant::now() + TIME_SLICE;
        while steps > 0 && Instant::now() < slice_ends {
            self.session.step(1);
            steps -= 1;
        }
        if steps > 0 {
            self.steps_owed = Some((steps, done));
            return;
        }
        self.last_activity = self.now();
        self.session.publish();
        self.publish();
        _ = done.send(self.summary(&Caller::Holder(Grant::Host)));
    }

    /// Ends a match that is being played, so that its clients get a result.
    fn abort(&mut self) {
        self.session.abort();
        self.publish();
    }

    /// The host's rematch. A match that is still being played gets its result first.
    pub fn restart(&mut self) {
        if matches!(self.session.phase(), Phase::Live | Phase::Paused) {
            self.abort();
            // The demo has started itself again by now.
            if self.purpose == Purpose::Demo {
                return;
            }
        }
        self.rematch();
    }

    fn rematch(&mut self) {
        self.session.reset(new_identity(), self.now());
        self.drop_streams_of_lost_seats();
    }

    pub fn delete(&mut self) {
        self.purpose = Purpose::Match;
        self.abort();
        self.close();
    }

    fn close(&mut self) {
        self.is_closed = true;
        self.app.forget_arena(&self.id);
        self.tokens.iter().for_each(|hash| self.app.tokens.revoke(hash));
        self.outlets.close_all(CLOSE_GONE, "the arena is gone");
    }

    /// Makes a token that lasts as long as the arena.
    pub fn issue_token(&mut self, grant: impl FnOnce(Arc<str>) -> Grant) -> String {
        let token = new_token();
        self.tokens.push(self.app.tokens.admit(&token, grant(Arc::clone(&self.id))));
        token
    }

    pub fn world(&self, map_seen: &mut Option<(u32, u64)>) -> WorldView {
        WorldView { spectated_player_id: self.spectated.clone(), ..self.session.spectate(map_seen) }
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
            slowed_seconds: round3(session.slowed().as_secs_f64()),
            result: self.shows_outcome_to(caller).then(|| session.result()).flatten(),
            seed: caller.is_host().then(|| session.seed()),
            state_hash: caller.is_host().then(|| session.state_hash()),
        }
    }
}

#[cfg(test)]
mod tests;
