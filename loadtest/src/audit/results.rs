//! Each accepted command gets one result for each of its actions, in one frame.

use std::collections::VecDeque;

use tickpit_protocol::{Action, ActionType, Command, CommandId, Outcome, RequestId};
use tokio::time::Instant;

use super::{Finding, Violation, signals::SignalAudit};
use crate::frames::{Mail, ResultPart};

/// A queue holds 8 commands and each step runs one, so this many later frames are more than enough.
const PATIENCE_FRAMES: u32 = 20;

const REMEMBERED_COMMANDS: usize = 64;

/// Past this, a server that acks nothing would grow the tester without end.
const MAX_OPEN_COMMANDS: usize = 1024;

struct Open {
    request: u64,
    actions: Vec<Action>,
    due: Instant,
    /// The signal that it carries, and the latest tick that its player had seen.
    signal: Option<(u64, u64)>,
    command_id: Option<CommandId>,
    frames_waited: u32,
}

/// The results that one frame has for one command.
struct Answer {
    command_id: CommandId,
    count: usize,
    is_full_stun: bool,
    has_signalled: bool,
    tick: u64,
    at: Instant,
}

#[derive(Default)]
pub(super) struct Results {
    issued: u64,
    /// Oldest first.
    open: VecDeque<Open>,
    /// Those that overtook their ack, as they can over HTTP or after a reconnection.
    early: Vec<Answer>,
    answered: VecDeque<CommandId>,
}

impl Open {
    fn command(&self) -> Command {
        let request_id = Some(RequestId::Number(self.request));
        Command { request_id, ..Command::new(self.actions.clone()) }
    }
}

impl Results {
    pub fn issue(
        &mut self,
        actions: Vec<Action>,
        due: Instant,
        signal: Option<(u64, u64)>,
    ) -> Command {
        self.issued += 1;
        let open =
            Open { request: self.issued, actions, due, signal, command_id: None, frames_waited: 0 };
        let command = open.command();
        if self.open.len() == MAX_OPEN_COMMANDS {
            self.open.pop_front();
        }
        self.open.push_back(open);
        command
    }

    pub fn unacked(&self) -> Vec<Command> {
        self.open.iter().filter(|open| open.command_id.is_none()).map(Open::command).collect()
    }

    pub fn is_settled(&self) -> bool {
        self.open.is_empty()
    }

    pub fn refused(&mut self, request: u64) {
        self.open.retain(|open| open.request != request);
    }

    pub fn acked(
        &mut self,
        request: u64,
        command_id: CommandId,
        signal_audit: &SignalAudit,
        found: &mut Vec<Finding>,
    ) {
        // A seat's commands are answered in the order of sending.
        self.open.retain(|open| {
            let is_passed_over = open.request < request && open.command_id.is_none();
            if is_passed_over {
                let what = format!("request {} got no ack and no error", open.request);
                found.push(Finding::Broken(Violation::AckMissing, what));
            }
            !is_passed_over
        });
        if let Some(open) = self.open.iter_mut().find(|open| open.request == request) {
            open.command_id = Some(command_id);
        }
        for answer in std::mem::take(&mut self.early) {
            self.take(answer, signal_audit, found);
        }
    }

    pub fn read(
        &mut self,
        mail: &Mail,
        has_stepped: bool,
        now: Instant,
        signal_audit: &SignalAudit,
        found: &mut Vec<Finding>,
    ) {
        let is_same = |one: &ResultPart, other: &ResultPart| one.command_id == other.command_id;
        for list in &mail.results {
            for results in list.chunk_by(is_same) {
                let is_signal = |result: &ResultPart| result.r#type == ActionType::Signal;
                let answer = Answer {
                    command_id: results[0].command_id,
                    count: results.len(),
                    is_full_stun: results[0].outcome == Outcome::FullStunned,
                    has_signalled: results
                        .iter()
                        .any(|result| is_signal(result) && result.outcome == Outcome::Ok),
                    tick: mail.tick,
                    at: now,
                };
                self.take(answer, signal_audit, found);
            }
        }
        self.open.retain_mut(|open| {
            let Some(command_id) = open.command_id else { return true };
            open.frames_waited += u32::from(has_stepped);
            let is_overdue = open.frames_waited > PATIENCE_FRAMES;
            if is_overdue {
                let what = format!("command {command_id} had no result by tick {}", mail.tick);
                found.push(Finding::Broken(Violation::ResultMissing, what));
            }
            !is_overdue
        });
    }

    fn take(&mut self, answer: Answer, signal_audit: &SignalAudit, found: &mut Vec<Finding>) {
        let Answer { command_id, count, tick, .. } = answer;
        let mut report = |violation, what: &str| {
            found.push(Finding::Broken(
                violation,
                format!("command {command_id} {what} at tick {tick}"),
            ));
        };
        let place = self.open.iter().position(|open| open.command_id == Some(command_id));
        let Some(open) = place.and_then(|place| self.open.remove(place)) else {
            let is_early = self.early.iter().any(|early| early.command_id == command_id);
            if is_early || self.answered.contains(&command_id) {
                report(Violation::ResultRepeated, "had its results again");
            } else if self.open.iter().any(|open| open.command_id.is_none()) {
                self.early.push(answer);
            } else {
                report(Violation::ResultUnasked, "was never acked, and had results");
            }
            return;
        };
        let expected = if answer.is_full_stun { 1 } else { open.actions.len() };
        if count > expected {
            report(
                Violation::ResultRepeated,
                &format!("had {count} results for {expected} actions"),
            );
        } else if count < expected {
            report(
                Violation::ResultMissing,
                &format!("had {count} results for {expected} actions"),
            );
        }
        if self.answered.len() == REMEMBERED_COMMANDS {
            self.answered.pop_front();
        }
        self.answered.push_back(command_id);
        found.push(Finding::Answered { due: open.due, at: answer.at });
        if let Some((signal, after_tick)) = open.signal.filter(|_| answer.has_signalled) {
            signal_audit.note_sent(signal, after_tick, tick);
        }
    }
}
