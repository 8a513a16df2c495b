//! Answering a command that came on a socket.
//!
//! An ack takes two writes: the journal's, and the socket's. On a busy server, one for a real-time
//! match shares both with the next step. Its command runs no later for that.

use std::sync::Arc;

use tickpit_protocol::{Clock, Command, Error, ErrorCode, Phase, ServerMessage};
use tickpit_session::PlayerNumber;
use tokio::sync::oneshot;

use super::Runner;
use crate::{reply::to_json, wire::Wire};

/// A server is busy from this many streams for each of its threads.
const BUSY_STREAMS: i64 = 150;

/// Where a command's answer goes.
pub(crate) struct ReturnPath {
    pub outlet: u64,
    pub wire: Arc<Wire>,
    /// Told once the answer is out, with whether the command is free of the limit on messages: one
    /// is that waits for a step which no wall clock paces, since the queue bounds those.
    pub done: oneshot::Sender<bool>,
}

#[derive(Default)]
pub(super) struct Acks {
    waiting: Vec<(ReturnPath, Vec<u8>)>,
    /// Whether the job that has just run did nothing but add to those.
    pub can_wait: bool,
}

impl Runner {
    /// The answer comes from here, so that no frame with the results can overtake it.
    pub fn take_command(&mut self, player: PlayerNumber, command: Command, path: ReturnPath) {
        let (request_id, queued) =
            (command.request_id.clone(), self.session.queued_commands(player));
        let outcome =
            self.check_serving().and_then(|()| match self.is_connected(path.outlet) {
                true => self.submit(player, command),
                false => Err(ErrorCode::Forbidden
                    .because("a newer socket has this seat; send commands there")),
            });
        let is_queued = self.session.queued_commands(player) > queued;
        let is_paced = self.session.arena().clock == Clock::Realtime;
        if let Ok(command_id) = outcome
            && is_queued
            && is_paced
            && self.session.phase() == Phase::Live
            && self.app.metrics.streams.get() >= BUSY_STREAMS * self.app.threads
        {
            self.acks.waiting.push((path, to_json(&ServerMessage::Ack { command_id, request_id })));
            self.acks.can_wait = true;
            return;
        }
        let (app, is_refused) = (Arc::clone(&self.app), outcome.is_err());
        let answer = move |stored: Result<(), Error>| {
            path.wire.send(&[&to_json(&match stored.and(outcome) {
                Ok(command_id) => ServerMessage::Ack { command_id, request_id },
                Err(error) => {
                    app.metrics.count_refusal(error.code);
                    ServerMessage::Error { error, request_id }
                }
            })]);
            _ = path.done.send(is_queued && !is_paced);
        };
        if is_refused { answer(Ok(())) } else { self.reply(answer) }
    }

    /// Sends the acks that wait, each in one write with any frame that `send_frames` has for its
    /// socket. Only once all is stored.
    pub(super) fn with_acks(&mut self, send_frames: impl FnOnce(&mut Self)) {
        let mut waiting = std::mem::take(&mut self.acks.waiting);
        waiting.iter().for_each(|(path, ack)| path.wire.hold(ack));
        send_frames(self);
        for (path, _) in waiting.drain(..) {
            path.wire.release();
            _ = path.done.send(false);
        }
        self.acks.waiting = waiting;
    }
}
