//! Commands that come on sockets.
//!
//! Handled at once, a command costs a wake-up of the runner, a write to the journal and a write to the
//! socket. On a busy server, and wherever a write is a commit, a real-time match's commands are batched,
//! and share all three with the next step. They run no later for that.

use std::sync::Arc;

use parking_lot::Mutex;
use tickpit_protocol::{Clock, Command, ErrorCode, Phase, ServerMessage};
use tickpit_session::PlayerNumber;
use tokio::sync::oneshot;

use super::{Runner, RunnerState, subscribers::Ack};
use crate::{json::to_json, socket::SocketWriter};

/// A server counts as busy from this many streams per thread.
const BUSY_STREAMS: usize = 150;

/// A command, and where its answer goes. A socket has at most one on its way.
pub(crate) struct SocketCommand {
    pub player: PlayerNumber,
    pub command: Command,
    pub stream_id: u64,
    pub writer: Arc<SocketWriter>,
    /// Once the answer is out, gets whether the command is exempt from the limit on messages. It is
    /// if it waits for a step that no wall clock paces, since the seat's queue bounds those.
    pub done: oneshot::Sender<bool>,
}

/// Open only while the runner waits for a step that is sure to come.
#[derive(Default)]
pub(super) struct CommandBatch(Mutex<Option<Vec<SocketCommand>>>);

impl CommandBatch {
    /// Returns the command if the batch is closed.
    pub fn offer(&self, command: SocketCommand) -> Option<SocketCommand> {
        let mut batch = self.0.lock();
        let Some(commands) = batch.as_mut() else { return Some(command) };
        commands.push(command);
        None
    }
}

impl Runner {
    pub(super) fn take_and_close_batch(&mut self) {
        let commands = self.batch.0.lock().take();
        commands.into_iter().flatten().for_each(|command| self.take_command(command));
    }

    pub(super) fn is_busy(&self) -> bool {
        self.context.metrics.streams.get() as usize >= BUSY_STREAMS * self.context.threads
    }

    pub(super) fn open_batch_if_useful(&mut self) {
        let will_step = self.session().arena().clock == Clock::Realtime
            && self.session().phase() == Phase::Live
            && self.write_failure.is_none()
            && self.state == RunnerState::Running;
        if (self.is_busy() || self.record.writes.is_buffered()) && will_step {
            self.batch.0.lock().get_or_insert_default();
        }
    }

    pub(super) fn take_command(&mut self, from_socket: SocketCommand) {
        let SocketCommand { player, command, stream_id, writer, done } = from_socket;
        let request_id = command.request_id.clone();
        let queued = self.session().queued_commands(player);
        let outcome =
            self.check_serving().and_then(|()| match self.subscribers.contains(stream_id) {
                true => self.submit(player, command),
                false => Err(ErrorCode::Forbidden
                    .because("a newer socket has this seat; send commands there")),
            });
        match outcome {
            Ok(command_id) => {
                let is_exempt = self.session().arena().clock != Clock::Realtime
                    && self.session().queued_commands(player) > queued;
                let text = to_json(&ServerMessage::Ack { command_id, request_id });
                self.subscribers.queue_ack(Ack { text, writer, done, is_exempt });
            }
            Err(error) => {
                self.context.metrics.count_refusal(error.code);
                writer.send(&[&to_json(&ServerMessage::Error { error, request_id })]);
                _ = done.send(false);
            }
        }
    }
}
