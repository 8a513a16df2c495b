//! One simulated player, for one match: a house bot, its connection, and the audit of what it gets.

use std::{convert::Infallible, pin::pin, sync::Arc, time::Duration};

use tickpit_bots::HouseBot;
use tickpit_client::{ClientError, Reconnect};
use tickpit_geometry::round3;
use tickpit_protocol::{Action, ErrorCode, Joined, seconds};
use tokio::time::{Instant, sleep, sleep_until};

use crate::{
    audit::{Audit, Finding},
    frames::{FrameReader, Mail},
    link::{Incoming, Link},
    plan::ConnectionStyle,
    samples::{Meter, Resumptions},
    shared::SharedState,
};

/// Longer than any test.
const NEVER: Duration = Duration::from_secs(1 << 20);
const SIGNAL_PERIOD: Duration = Duration::from_secs(2);
const SLOW_READING_PERIOD: Duration = Duration::from_millis(250);

// How long a player that churns stays, and how long it is away.
const STAY_MILLISECONDS: std::ops::Range<u64> = 1000..5000;
const ABSENCE_MILLISECONDS: std::ops::Range<u64> = 100..500;

pub(crate) struct Player {
    shared: Arc<SharedState>,
    seat: Arc<Joined>,
    style: ConnectionStyle,
    meter: Meter,
    audit: Audit,
    bot: HouseBot,
    reader: FrameReader,
    /// When the latest frame came, if it is of live play and came on this link.
    frame_came: Option<Instant>,
    command_due: Instant,
    signal_due: Instant,
    /// On the lockstep clock, the latest turn that it has answered or is about to, or else 0.
    turn: Option<u64>,
    /// When the match's tick 0 was, going by the freshest frame on this link.
    tick_zero: Option<Instant>,
}

/// Why a link was left.
enum LeaveReason {
    MatchEnded,
    TestEnded,
    Churn,
    Failure(ClientError),
}

impl Player {
    pub fn new(
        shared: Arc<SharedState>,
        seat: Joined,
        style: ConnectionStyle,
        meter: Meter,
        audit: Audit,
    ) -> Self {
        Self {
            bot: HouseBot::new(shared.plan.bot, fastrand::u64(..)),
            shared,
            seat: Arc::new(seat),
            style,
            meter,
            audit,
            reader: FrameReader::default(),
            frame_came: None,
            command_due: Instant::now(),
            signal_due: Instant::now() + SIGNAL_PERIOD.mul_f64(fastrand::f64()),
            turn: None,
            tick_zero: None,
        }
    }

    /// Plays until the match or the test ends. Returns true if it saw its match end.
    pub async fn play(mut self) -> bool {
        let mut reconnect = Reconnect::without_limit();
        while !self.shared.is_over() {
            let Err(reason) = self.play_on_a_link().await;
            match reason {
                LeaveReason::MatchEnded => return true,
                LeaveReason::TestEnded => break,
                LeaveReason::Churn => {
                    sleep(Duration::from_millis(fastrand::u64(ABSENCE_MILLISECONDS))).await;
                }
                LeaveReason::Failure(error) => {
                    self.meter.samples().error_log.note_error(error.kind(), &error);
                    if reconnect.wait_after(error).await.is_err() {
                        break;
                    }
                }
            }
            (self.frame_came, self.tick_zero) = (None, None);
            self.meter.samples().counts.reconnections += 1;
        }
        false
    }

    async fn play_on_a_link(&mut self) -> Result<Infallible, LeaveReason> {
        let SharedState { client, plan, .. } = &*self.shared;
        let mut link = Link::open(client, &self.seat, plan, self.reader.last_frame_id).await?;
        for command in self.audit.unacked() {
            link.send(command).await?;
        }
        let period = plan.command_period();
        let stay = Duration::from_millis(fastrand::u64(STAY_MILLISECONDS));
        let leaves_at = self.style.churns.then(|| Instant::now() + stay);
        if self.turn.is_none() {
            self.command_due = Instant::now() + period.mul_f64(fastrand::f64());
        }
        // One timer serves commands, leaving and slow reading: it is set for whichever is first.
        let (mut timer, mut reads_at) = (pin!(sleep_until(self.command_due)), None);
        loop {
            let alarm =
                [leaves_at, reads_at].into_iter().flatten().fold(self.command_due, Instant::min);
            if alarm != timer.deadline() {
                timer.as_mut().reset(alarm);
            }
            tokio::select! {
                biased;
                () = &mut timer => {
                    if Some(alarm) == leaves_at {
                        return Err(LeaveReason::Churn);
                    }
                    reads_at.take_if(|at| *at == alarm);
                    if alarm == self.command_due {
                        self.command(&mut link, period).await?;
                    }
                }
                () = self.shared.until_over(), if self.turn.is_some() => {}
                incoming = link.next(&mut self.reader), if reads_at.is_none() => {
                    let incoming = incoming?;
                    if self.style.reads_slowly && matches!(incoming, Incoming::Frame(..)) {
                        reads_at = (!self.shared.is_over()).then(|| Instant::now() + SLOW_READING_PERIOD);
                    }
                    self.take(incoming, link.take_bytes_read())?;
                }
            }
            // The others have stopped answering, so a lockstep turn would never run.
            if self.shared.is_over() && (self.audit.is_settled() || self.turn.is_some()) {
                return Err(LeaveReason::TestEnded);
            }
        }
    }

    async fn command(&mut self, link: &mut Link, period: Duration) -> Result<(), ClientError> {
        let due = self.command_due;
        self.command_due += if self.turn.is_some() { NEVER } else { period };
        if (self.frame_came.is_none() && self.turn.is_none()) || self.shared.is_over() {
            return Ok(());
        }
        let actions = self.reader.frame().and_then(|mut frame| {
            self.bot.remember(&mut frame);
            self.bot.decide(&frame, period.as_secs_f64())
        });
        let signals = self.signal_due <= due;
        if signals {
            self.signal_due = due + SIGNAL_PERIOD;
        }
        // A unit that is down is commanded all the same, so that the load does not fade.
        let command = self.audit.issue(actions.unwrap_or_else(|| vec![Action::Wait]), due, signals);
        {
            let mut samples = self.meter.samples();
            samples.counts.commands += 1;
            samples.send_delays.extend(self.style.is_timed.then(|| due.elapsed()));
        }
        link.send(command).await
    }

    /// In lockstep a command is due once for each turn that waits for one.
    fn follow_turns(&mut self, mail: &Mail) {
        let Some((turn, is_awaited)) = mail.turn else { return };
        if self.turn.is_none() {
            (self.turn, self.command_due) = (Some(0), Instant::now() + NEVER);
        }
        if is_awaited && self.turn.replace(turn) != Some(turn) {
            self.command_due = self.shared.next_turn_of(&self.seat.arena_id);
        }
    }

    /// How long ago a real-time frame was made, less the time that the freshest one took to come.
    fn age_of(&mut self, mail: &Mail) -> Option<Duration> {
        let implied = Instant::now().checked_sub(Duration::from_secs_f64(seconds(mail.tick)));
        let implied = implied.filter(|_| mail.is_live && mail.turn.is_none());
        self.tick_zero = implied.map(|implied| self.tick_zero.unwrap_or(implied).min(implied));
        Some(implied? - self.tick_zero?)
    }

    fn take(&mut self, incoming: Incoming, socket_bytes: u64) -> Result<(), LeaveReason> {
        let mut age = None;
        if let Incoming::Frame(mail, _) = &incoming {
            self.follow_turns(mail);
            age = self.style.reads_slowly.then(|| self.age_of(mail)).flatten();
        }
        let mut samples = self.meter.samples();
        samples.frame_ages.extend(age);
        samples.counts.socket_bytes += socket_bytes;
        let ConnectionStyle { is_timed: is_steady, is_in_league, .. } = self.style;
        let has_ended = matches!(&incoming, Incoming::Frame(mail, _) if mail.has_ended);
        match incoming {
            Incoming::Frame(mail, bytes) => {
                let (now, is_live) = (Instant::now(), mail.is_live);
                samples.counts.frames += 1;
                samples.counts.frame_bytes += bytes as u64;
                samples.counts.frames_alive += u64::from(mail.is_alive);
                samples.counts.league_frames += u64::from(is_in_league);
                samples.counts.steady_frames += u64::from(is_steady);
                let earlier = std::mem::replace(&mut self.frame_came, is_live.then_some(now));
                let earlier = earlier.filter(|_| is_live && is_steady);
                samples.frame_gaps.extend(earlier.map(|earlier| now - earlier));
                self.audit.read(&mail, now);
            }
            Incoming::Ack { request, command_id } => self.audit.acked(request, command_id),
            Incoming::Refusal { request, code } => {
                samples.error_log.note_error(code.name(), format_args!("a command got `{code}`"));
                // A command that came while the server could not write may still run.
                if code == ErrorCode::Unavailable && request.is_some() {
                    return Err(ClientError::Dropped("the server is unavailable".into()).into());
                }
                request.into_iter().for_each(|request| self.audit.refused(request));
            }
            Incoming::Other => {}
        }
        for finding in self.audit.findings() {
            match finding {
                Finding::Answered { due, at } => {
                    samples.counts.results += 1;
                    samples.latencies.extend(is_steady.then(|| at - due));
                    samples.league_latencies.extend(is_in_league.then(|| at - due));
                }
                Finding::SignalArrived => samples.counts.signals += 1,
                Finding::HitArrived => samples.counts.hits += 1,
                Finding::Resumed { rewound_ticks, silence } => {
                    samples.counts.resumptions.add(Resumptions {
                        count: 1,
                        max_rewind_seconds: round3(seconds(rewound_ticks)),
                        max_silence_seconds: round3(silence.as_secs_f64()),
                    });
                }
                Finding::Broken(violation, what) => {
                    let Joined { player_id, arena_id, .. } = &*self.seat;
                    let what = format!("{player_id} of arena {arena_id}: {what}");
                    samples.error_log.note_violation(violation, what);
                }
            }
        }
        if has_ended { Err(LeaveReason::MatchEnded) } else { Ok(()) }
    }
}

impl From<ClientError> for LeaveReason {
    fn from(error: ClientError) -> Self {
        Self::Failure(error)
    }
}
