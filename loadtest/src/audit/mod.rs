//! Holds what one player is sent to the protocol's promises: ticks only go forward, each command
//! gets its results once, and each signal and each hit arrives once. It does no I/O and reads no clock.
//!
//! The players connect with `lastFrameId`, so no dropped connection and no restart excuses a loss.

mod hits;
mod results;
mod signals;

use std::time::Duration;

pub(crate) use hits::DealtHits;
use hits::HitAudit;
use results::Results;
use serde::{Deserialize, Serialize};
pub(crate) use signals::SentSignals;
use signals::SignalAudit;
use tickpit_protocol::{Action, Command, CommandId, NoticeKind};
use tokio::time::Instant;

use crate::frames::Mail;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Violation {
    TickWentBack,
    AckMissing,
    ResultMissing,
    ResultRepeated,
    ResultUnasked,
    SignalMissing,
    SignalRepeated,
    HitMissing,
    HitRepeated,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Finding {
    /// A command that was due then has its results.
    Answered {
        due: Instant,
        at: Instant,
    },
    SignalArrived,
    HitArrived,
    /// The match has come back on another server, or on the same after a restart.
    Resumed {
        rewound_ticks: u64,
        silence: Duration,
    },
    Broken(Violation, String),
}

pub(crate) struct Audit {
    results: Results,
    signal_audit: SignalAudit,
    hit_audit: HitAudit,
    tick: Option<u64>,
    read_at: Option<Instant>,
    findings: Vec<Finding>,
}

impl Audit {
    pub fn new(signal_audit: SignalAudit, hit_audit: HitAudit) -> Self {
        let (results, findings) = (Results::default(), Vec::new());
        Self { results, signal_audit, hit_audit, tick: None, read_at: None, findings }
    }

    /// Numbers a command that is about to be sent, and adds a signal to it if one is wanted.
    pub fn issue(&mut self, mut actions: Vec<Action>, due: Instant, signals: bool) -> Command {
        let signal = signals.then(|| self.signal_audit.add_signal(&mut actions)).flatten();
        self.results.issue(actions, due, signal.map(|signal| (signal, self.tick.unwrap_or(0))))
    }

    pub fn acked(&mut self, request: u64, command_id: CommandId) {
        self.results.acked(request, command_id, &self.signal_audit, &mut self.findings);
    }

    pub fn refused(&mut self, request: u64) {
        self.results.refused(request);
    }

    /// The commands to resend on a new connection.
    pub fn unacked(&self) -> Vec<Command> {
        self.results.unacked()
    }

    pub fn read(&mut self, mail: &Mail, now: Instant) {
        let tick = mail.tick;
        let earlier = self.tick.replace(tick);
        self.check_rewind(earlier.unwrap_or(0), mail, now);
        self.results.read(mail, earlier < Some(tick), now, &self.signal_audit, &mut self.findings);
        self.signal_audit.read(mail, &mut self.findings);
        self.hit_audit.read(mail, earlier.unwrap_or(0), &mut self.findings);
    }

    fn check_rewind(&mut self, earlier: u64, mail: &Mail, now: Instant) {
        let resumed_at = mail.notices.iter().find_map(|notice| match *notice {
            NoticeKind::ServerRestarted { tick } => Some(tick),
            _ => None,
        });
        let tick = mail.tick.min(resumed_at.unwrap_or(u64::MAX));
        let rewound_ticks = earlier.saturating_sub(tick);
        if rewound_ticks > 0 {
            let what = format!("tick {tick} came after {earlier}");
            self.findings.push(Finding::Broken(Violation::TickWentBack, what));
        }
        let silence = self.read_at.replace(now).map_or(Duration::ZERO, |then| now - then);
        self.findings.extend(resumed_at.map(|_| Finding::Resumed { rewound_ticks, silence }));
    }

    /// Whether every command has had its results.
    pub fn is_settled(&self) -> bool {
        self.results.is_settled()
    }

    pub fn findings(&mut self) -> impl Iterator<Item = Finding> {
        self.findings.drain(..)
    }
}

#[cfg(test)]
mod tests;
