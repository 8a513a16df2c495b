//! The three clocks: when a step runs.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickpit_journal::Entry;
use tickpit_protocol::{Clock, Error, ErrorCode, NoticeKind, Phase, TICKS_PER_STEP, ticks};
use tickpit_sim::{Execute, UnitId};

use crate::{PlayerNumber, Session};

pub const STEP: Duration = Duration::from_millis(50);

/// A real-time match catches up on this much lateness. Any more, and game time slows.
const MAX_BACKLOG: Duration = Duration::from_millis(250);

/// After this many timeouts in a row, a player is not awaited until it sends again.
const MAX_MISSED_TURNS: u32 = 2;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Schedule {
    #[serde(skip)]
    pub lobby_ends: Option<Duration>,
    /// When the last step or turn was due. The next is counted from it, so the pace never drifts.
    #[serde(skip)]
    last_due: Duration,
    /// The earliest that a `paced` arena's next turn may run.
    #[serde(skip)]
    next_paced_turn: Duration,
    #[serde(skip)]
    slowed: Duration,
    turns_begun: u64,
    /// What is left of the turn that has begun. Off the lockstep clock, a turn is one step.
    steps_left: u64,
}

impl Schedule {
    /// The time since the turn began, or since this was last called in it.
    pub fn take_time_waited(&mut self, now: Duration) -> Duration {
        now.saturating_sub(std::mem::replace(&mut self.last_due, now))
    }
}

impl Session {
    /// When [`Session::advance`] next has work, unless a command or a join brings it sooner.
    pub fn next_deadline(&self) -> Option<Duration> {
        let (arena, last) = (self.arena(), self.schedule.last_due);
        match (self.phase(), arena.clock) {
            (Phase::Lobby, _) => self.schedule.lobby_ends,
            (Phase::Ended, _) | (_, Clock::Manual) => None,
            _ if self.is_paused => None,
            (_, Clock::Realtime) => Some(last + STEP),
            (_, Clock::Lockstep) if self.awaited().next().is_none() => {
                Some(last + STEP * self.steps_per_turn() as u32)
            }
            (_, Clock::Lockstep) if self.awaited().all(|unit| self.has_sent(unit)) => {
                Some(if arena.paced { self.schedule.next_paced_turn } else { Duration::ZERO })
            }
            (_, Clock::Lockstep) if self.has_time_bank() => {
                self.time_to_next_charge().map(|wait| last + wait)
            }
            (_, Clock::Lockstep) => self.turn_times_out(),
        }
    }

    /// When a lobby that is counting down starts its match.
    pub fn lobby_ends(&self) -> Option<Duration> {
        self.schedule.lobby_ends.filter(|_| self.phase() == Phase::Lobby)
    }

    /// When the lockstep turn that waits for a player goes on without it. A time bank has no such moment.
    pub fn turn_times_out(&self) -> Option<Duration> {
        let (arena, mut awaited) = (self.arena(), self.awaited());
        let timeout = Duration::from_secs_f64(arena.turn_timeout_seconds);
        let has_timeout =
            arena.clock == Clock::Lockstep && !timeout.is_zero() && !self.has_time_bank();
        let is_running = self.world.has_started() && !self.world.has_ended() && !self.is_paused;
        (has_timeout && is_running && awaited.any(|unit| !self.has_sent(unit)))
            .then(|| self.schedule.last_due + timeout)
    }

    /// Does the one thing that is due, if any: the start, a step, a turn, or a charge to time banks.
    pub fn advance(&mut self, now: Duration) {
        let Some(due) = self.next_deadline().filter(|&due| due <= now) else { return };
        if self.phase() == Phase::Lobby {
            return self.start_if_anyone_is_here(now);
        }
        if self.time_to_next_charge().is_some() {
            self.charge_waiting(now);
            return self.forfeit_empty_banks(now);
        }
        let is_paced = self.arena().clock == Clock::Realtime || self.awaited().next().is_none();
        let lost = (now - due).saturating_sub(MAX_BACKLOG);
        if is_paced {
            self.schedule.slowed += lost;
            self.schedule.last_due = due + lost;
        } else {
            let turn = STEP * self.steps_per_turn() as u32;
            self.schedule.next_paced_turn = (due + turn).max(now + turn - STEP);
            self.schedule.last_due = now;
            self.count_missed_turns();
        }
        self.play_turn();
    }

    /// Runs one lockstep turn at once, or one step on another clock, whoever has yet to answer.
    /// In a scenario's pause it sits out as long as a turn lasts.
    pub fn play_turn(&mut self) {
        if self.world.is_in_briefing() {
            for _ in 0..self.steps_per_turn() {
                if self.world.is_in_briefing() {
                    self.step(1);
                }
            }
        } else {
            self.finish_turn();
            if !self.world.is_in_briefing() {
                self.step(1);
            }
            self.finish_turn();
        }
        self.edition += 1;
    }

    /// Whether the host may step the match by hand.
    pub fn check_steppable(&self) -> Result<(), Error> {
        self.require_running("step")?;
        if self.is_paused || self.arena().clock == Clock::Manual {
            return Ok(());
        }
        let message =
            format!("the {} clock is running this match; pause it first", self.arena().clock);
        Err(ErrorCode::WrongPhase.because(message))
    }

    /// Runs exactly this many steps, or fewer if the match ends. Frames are not owed until
    /// [`Session::publish`], so a driver can split a long run and let others have the thread.
    pub fn step(&mut self, steps: u32) {
        for _ in 0..steps {
            if self.world.has_started() && !self.world.has_ended() {
                self.run_step();
            }
        }
    }

    pub fn publish(&mut self) {
        self.edition += 1;
    }

    /// The game time that overload has cost this match.
    pub fn slowed(&self) -> Duration {
        self.schedule.slowed
    }

    /// Goes on after the driver has held the match up for a cause of its own, with no catching up.
    pub fn go_on(&mut self, now: Duration) {
        self.restart_clock(now);
        self.excuse_outage();
        self.review_lobby(now);
        self.edition += 1;
    }

    /// Makes real-time steps fall on whole multiples of [`STEP`], whenever the match starts. By
    /// its choice of time zero, a driver can then spread the steps of many matches.
    pub fn align_steps(&mut self) {
        self.aligns_steps = true;
        self.schedule.last_due = Duration::ZERO;
    }

    pub(crate) fn restart_clock(&mut self, now: Duration) {
        self.schedule.lobby_ends = None;
        let is_aligned = self.aligns_steps && self.arena().clock == Clock::Realtime;
        let offset_nanos = if is_aligned { now.as_nanos() % STEP.as_nanos() } else { 0 };
        self.schedule.last_due = now - Duration::from_nanos(offset_nanos as u64);
    }

    fn finish_turn(&mut self) {
        while self.schedule.steps_left > 0 {
            self.run_step();
        }
    }

    fn run_step(&mut self) {
        let (stage, tick) = (self.world.stages_passed(), self.tick());
        let mut step = Entry::Step(self.open_step());
        self.apply_entry(&step);
        if let Entry::Step(inputs) = &mut step {
            self.thin_drawings(inputs);
        }
        self.record(&step);
        self.follow_with_delay();
        if self.world.stages_passed() != stage {
            self.follow_scenario();
        }
        self.answer_unplayable_commands();
        if self.world.has_ended() {
            self.conclude(None);
        } else if !self.world.is_finite() {
            self.abort_because("a number in the simulation was no longer finite".into());
        } else if self.tick() != tick {
            self.record_checks();
        }
    }

    /// Whether the next step begins a turn.
    pub(crate) fn takes_commands(&self) -> bool {
        self.schedule.steps_left == 0 && !self.world.is_in_briefing()
    }

    /// The step's inputs, if it begins a turn.
    pub(crate) fn open_step(&mut self) -> Vec<Execute> {
        if !self.takes_commands() {
            return Vec::new();
        }
        let inputs = self.gather_inputs();
        self.schedule.turns_begun += 1;
        self.schedule.steps_left = self.steps_per_turn();
        inputs
    }

    pub(crate) fn close_step(&mut self) {
        // A pause or the end cuts the turn short.
        let goes_on = !self.world.is_in_briefing() && !self.world.has_ended();
        self.schedule.steps_left =
            if goes_on { self.schedule.steps_left.saturating_sub(1) } else { 0 };
    }

    fn steps_per_turn(&self) -> u64 {
        match self.arena().clock {
            Clock::Lockstep => ticks(self.arena().turn_seconds) / TICKS_PER_STEP,
            Clock::Realtime | Clock::Manual => 1,
        }
    }

    /// The lockstep turn whose commands are wanted next.
    pub(crate) fn turn(&self) -> Option<u64> {
        (self.arena().clock == Clock::Lockstep).then_some(self.schedule.turns_begun + 1)
    }

    fn is_awaited(&self, unit: UnitId) -> bool {
        let play = &self.seats[unit].play;
        play.bot.is_none() && play.missed_turns < MAX_MISSED_TURNS && self.world.is_playing(unit)
    }

    pub(crate) fn awaited(&self) -> impl Iterator<Item = UnitId> {
        (0..self.seats.len()).filter(|&unit| self.is_awaited(unit))
    }

    fn has_sent(&self, unit: UnitId) -> bool {
        !self.seats[unit].play.queue.is_empty()
    }

    /// Whether a lockstep turn is held up for this player.
    pub fn is_awaiting(&self, player: PlayerNumber) -> bool {
        self.unit_of(player).is_ok_and(|unit| self.is_waiting_for(unit) == Some(true))
    }

    pub(crate) fn is_waiting_for(&self, unit: UnitId) -> Option<bool> {
        let waits = || self.phase() == Phase::Live && self.is_awaited(unit) && !self.has_sent(unit);
        (self.arena().clock == Clock::Lockstep).then(waits)
    }

    fn count_missed_turns(&mut self) {
        let late: Vec<_> = self
            .awaited()
            .filter(|&unit| !self.has_sent(unit) && !self.seats[unit].play.is_excused)
            .collect();
        self.seats.iter_mut().for_each(|seat| seat.play.is_excused = false);
        let turn = self.turn().unwrap_or(0);
        for unit in late {
            self.seats[unit].play.missed_turns += 1;
            let still_awaited = self.is_awaited(unit);
            let sequel = if still_awaited {
                ""
            } else {
                " Turns will not wait for you until you send again."
            };
            let text = format!("Turn {turn} timed out with no command from you.{sequel}");
            self.tell(unit, NoticeKind::TurnMissed { turn, still_awaited }.saying(text));
        }
    }
}
