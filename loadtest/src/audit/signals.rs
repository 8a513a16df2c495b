//! Each signal reaches each living teammate once. A sender knows from its result that one went out,
//! and tells its teammates' audits so by a way that the server has no part in.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use parking_lot::{Mutex, MutexGuard};
use tickpit_protocol::{Action, ActionType, MAX_ACTIONS, NoticeKind};

use super::{Finding, Violation};
use crate::frames::Mail;

const PREFIX: &str = "loadtest ";

/// How many of each teammate's signals are remembered.
const REMEMBERED_SIGNALS: usize = 32;

/// A signal that went out at some step between two ticks.
#[derive(Clone, Copy)]
struct Sent {
    signal: u64,
    after_tick: u64,
    by_tick: u64,
}

/// What the players of one match tell each other of their signals.
pub(crate) struct SentSignals {
    teams: Vec<Option<Arc<str>>>,
    /// For each seat, the signals that it should have.
    owed: Vec<Mutex<VecDeque<Sent>>>,
    signals: AtomicU64,
}

impl SentSignals {
    /// Takes each seat's team.
    pub fn new(teams: Vec<Option<Arc<str>>>) -> Arc<Self> {
        let owed = teams.iter().map(|_| Mutex::default()).collect();
        Arc::new(Self { teams, owed, signals: AtomicU64::new(0) })
    }

    pub fn audit_for(self: &Arc<Self>, seat: usize) -> SignalAudit {
        let is_mate = |&other: &usize| {
            other != seat && self.teams[seat].is_some() && self.teams[other] == self.teams[seat]
        };
        let mates = (0..self.teams.len()).filter(is_mate).collect();
        SignalAudit {
            sent_signals: Arc::clone(self),
            seat,
            mates,
            received: BTreeSet::new(),
            down_until: None,
        }
    }

    fn owed_to(&self, seat: usize) -> MutexGuard<'_, VecDeque<Sent>> {
        self.owed[seat].lock()
    }
}

pub(crate) struct SignalAudit {
    sent_signals: Arc<SentSignals>,
    seat: usize,
    mates: Vec<usize>,
    received: BTreeSet<u64>,
    /// The unit may have been down up to this tick.
    down_until: Option<u64>,
}

impl SignalAudit {
    pub(super) fn add_signal(&self, actions: &mut Vec<Action>) -> Option<u64> {
        let has_signal = actions.iter().any(|action| action.action_type() == ActionType::Signal);
        if has_signal || actions.len() >= MAX_ACTIONS || self.mates.is_empty() {
            return None;
        }
        let signal = self.sent_signals.signals.fetch_add(1, Ordering::Relaxed);
        actions
            .push(Action::Signal { message: format!("{PREFIX}{signal}").into(), position: None });
        Some(signal)
    }

    pub(super) fn note_sent(&self, signal: u64, after_tick: u64, by_tick: u64) {
        for &mate in &self.mates {
            self.sent_signals.owed_to(mate).push_back(Sent { signal, after_tick, by_tick });
        }
    }

    pub(super) fn read(&mut self, mail: &Mail, found: &mut Vec<Finding>) {
        let tick = mail.tick;
        // A unit that is down gets none, and one that comes back may have been down between frames.
        let was_down =
            |it: &NoticeKind| matches!(it, NoticeKind::Down { .. } | NoticeKind::Respawned);
        if !mail.is_alive || mail.notices.iter().any(was_down) {
            self.down_until = Some(tick);
        }
        let number = |message: &str| message.strip_prefix(PREFIX)?.parse().ok();
        for signal in mail.signals.iter().filter_map(|signal| number(&signal.message)) {
            found.push(match self.received.insert(signal) {
                true => Finding::SignalArrived,
                false => Finding::Broken(
                    Violation::SignalRepeated,
                    format!("signal {signal} came again at tick {tick}"),
                ),
            });
        }
        let is_full = self.received.len() >= REMEMBERED_SIGNALS * self.mates.len();
        let oldest_known = self.received.first().copied().filter(|_| is_full).unwrap_or(0);
        self.sent_signals.owed_to(self.seat).retain(|&Sent { signal, after_tick, by_tick }| {
            let is_checked = self.down_until <= Some(after_tick) && signal >= oldest_known;
            if by_tick <= tick && is_checked && !self.received.contains(&signal) {
                let what = format!("signal {signal} went out by tick {by_tick}, and never came");
                found.push(Finding::Broken(Violation::SignalMissing, what));
            }
            by_tick > tick
        });
        while self.received.len() > REMEMBERED_SIGNALS * self.mates.len() {
            self.received.pop_first();
        }
    }
}
