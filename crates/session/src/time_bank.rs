//! Each outside player's time to think, for the whole of a lockstep match.
//!
//! A server's session counts the time itself. A headless driver measures it, and calls
//! [`Session::charge`].

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickpit_protocol::{Clock, NoticeKind};
use tickpit_sim::UnitId;

use crate::{PlayerNumber, STEP, Session};

/// A player's first answer takes nothing from its bank, and may take this long.
pub const STARTUP_ALLOWANCE: Duration = Duration::from_secs(60);

/// Waiting is charged this often.
const CHARGE_INTERVAL: Duration = STEP;

/// What a player's time runs out against, with its length in seconds if the arena sets that.
#[derive(Clone, Copy)]
pub(crate) enum TimeLimit {
    Arrival(f64),
    Startup,
    Turn(f64),
    Bank,
}

#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct TimeUsed {
    /// Until its first turn has run, this is of its start-up.
    pub spent: Duration,
    turns_answered: u32,
    /// The part of `spent` that is of this turn.
    #[serde(skip)]
    pub this_turn: Duration,
    /// How long it may still wait for nothing, since it may have to connect again.
    #[serde(skip)]
    grace: Duration,
}

impl TimeUsed {
    pub fn note_turn(&mut self) {
        if self.turns_answered == 0 {
            self.spent = Duration::ZERO;
        }
        self.turns_answered += 1;
        (self.this_turn, self.grace) = Default::default();
    }

    fn wait(&mut self, time: Duration) {
        let charged = time.saturating_sub(self.grace);
        self.grace = self.grace.saturating_sub(time);
        self.spent += charged;
        self.this_turn += charged;
    }
}

impl Session {
    /// What is left in a player's bank, if it has one.
    pub fn time_bank(&self, player: PlayerNumber) -> Option<Duration> {
        self.bank_of(self.unit_of(player).ok()?)
    }

    /// Takes time from a player's bank. Call it before submitting the command that took the time.
    pub fn charge(&mut self, player: PlayerNumber, time: Duration) {
        if let Ok(unit) = self.unit_of(player) {
            self.seats[unit].play.time_used.spent += time;
        }
    }

    /// Players may have been unable to reach the server. Each gets as long as for a start-up to answer
    /// this turn, before its bank is charged again.
    pub fn excuse_outage(&mut self) {
        self.seats.iter_mut().for_each(|seat| seat.play.time_used.grace = STARTUP_ALLOWANCE);
    }

    pub(crate) fn has_time_bank(&self) -> bool {
        self.arena().time_bank_seconds.is_some() && self.arena().clock == Clock::Lockstep
    }

    pub(crate) fn bank_of(&self, unit: UnitId) -> Option<Duration> {
        let (arena, play) = (self.arena(), &self.seats[unit].play);
        let initial =
            arena.time_bank_seconds.filter(|_| self.has_time_bank() && play.bot.is_none())?;
        let TimeUsed { spent, turns_answered, .. } = play.time_used;
        let earned = initial + arena.time_increment_seconds * f64::from(turns_answered);
        let spent = if turns_answered == 0 { Duration::ZERO } else { spent };
        Some(Duration::from_secs_f64(earned).saturating_sub(spent))
    }

    /// How long a player may still take over this turn, and which limit that is.
    fn time_to_answer(&self, unit: UnitId) -> (Duration, TimeLimit) {
        let TimeUsed { spent, turns_answered, grace, .. } = self.seats[unit].play.time_used;
        let usual = match turns_answered {
            0 => (STARTUP_ALLOWANCE.saturating_sub(spent), TimeLimit::Startup),
            _ => (self.bank_of(unit).unwrap_or_default(), TimeLimit::Bank),
        };
        let (left, limit) = self.referees_limit(unit).filter(|it| it.0 < usual.0).unwrap_or(usual);
        (left + grace, limit)
    }

    fn thinking(&self) -> impl Iterator<Item = UnitId> {
        let units = 0..if self.has_time_bank() { self.seats.len() } else { 0 };
        units.filter(|&unit| self.is_waiting_for(unit) == Some(true))
    }

    /// How long after the last charge the next is due, if a turn waits for a player with a bank.
    pub(crate) fn time_to_next_charge(&self) -> Option<Duration> {
        self.thinking().map(|unit| self.time_to_answer(unit).0.min(CHARGE_INTERVAL)).min()
    }

    pub(crate) fn charge_waiting(&mut self, now: Duration) {
        let thinking = Vec::from_iter(self.thinking());
        if thinking.is_empty() {
            return;
        }
        let waited = self.schedule.take_time_waited(now);
        // A server that comes this late was stopped or starved, and an answer may be in its socket.
        if waited <= 2 * CHARGE_INTERVAL {
            thinking.into_iter().for_each(|unit| self.seats[unit].play.time_used.wait(waited));
        }
    }

    pub(crate) fn forfeit_empty_banks(&mut self, now: Duration) {
        let turn = self.turn().unwrap_or(0);
        let limits = Vec::from_iter(self.thinking().map(|unit| (unit, self.time_to_answer(unit))));
        for (unit, (_, limit)) in limits.into_iter().filter(|(_, (left, _))| left.is_zero()) {
            let reason = match limit {
                TimeLimit::Arrival(seconds) => format!("it did not show up in {seconds} s"),
                TimeLimit::Startup => {
                    format!("it sent no first command in {} s", STARTUP_ALLOWANCE.as_secs())
                }
                TimeLimit::Turn(seconds) => format!("it took over {seconds} s for one turn"),
                TimeLimit::Bank => "its time bank ran out".into(),
            };
            let text = format!("Your time ran out in turn {turn}, so you forfeit the match.");
            self.tell(unit, NoticeKind::TurnMissed { turn, still_awaited: false }.saying(text));
            self.forfeit(self.seats[unit].info.number, format!("{reason} (turn {turn})"), now);
        }
        self.end_at_a_forfeit();
    }
}
