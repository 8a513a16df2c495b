//! Commands that come on sockets, and their answers.
//!
//! On its own a command costs a wake-up of the runner, a write to the journal and one to the socket.
//! On a busy server, one for a real-time match waits in a tray and shares all three with the next
//! step. It runs no later for that.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tickpit_protocol::{Clock, Command, ErrorCode, Phase, ServerMessage};
use tickpit_session::PlayerNumber;
use tokio::sync::oneshot;

use super::Runner;
use crate::{reply::to_json, wire::Wire};

/// A server is busy from this many streams for each of its threads.
const BUSY_STREAMS: usize = 150;

/// A command, and where its answer goes. A socket has one on its way at a time.
pub(crate) struct Letter {
    pub player: PlayerNumber,
    pub command: Command,
    pub outlet: u64,
    pub wire: Arc<Wire>,
    /// Told once the answer is out, with whether the command is free of the limit on messages: one
    /// is that waits for a step which no wall clock paces, since the queue bounds those.
    pub done: oneshot::Sender<bool>,
}

/// It is open only while the runner sleeps until a step that is sure to come.
#[derive(Default)]
pub(super) struct Tray(Mutex<Option<Vec<Letter>>>);

impl Tray {
    fn letters(&self) -> MutexGuard<'_, Option<Vec<Letter>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the letter back if the tray is shut.
    pub fn offer(&self, letter: Letter) -> Option<Letter> {
        let mut tray = self.letters();
        let Some(letters) = tray.as_mut() else { return Some(letter) };
        letters.push(letter);
        None
    }
}

struct Ack {
    text: Vec<u8>,
    wire: Arc<Wire>,
    done: oneshot::Sender<bool>,
    is_free: bool,
}

#[derive(Default)]
pub(super) struct Acks {
    pub tray: Arc<Tray>,
    /// They wait until their commands are stored.
    unsent: Vec<Ack>,
}

impl Runner {
    pub(super) fn empty_and_shut_tray(&mut self) {
        let letters = self.acks.tray.letters().take();
        letters.into_iter().flatten().for_each(|letter| self.take_letter(letter));
    }

    pub(super) fn open_tray_if_busy(&mut self) {
        let is_busy = self.app.metrics.streams.get() as usize >= BUSY_STREAMS * self.app.threads;
        let is_running = self.session.arena().clock == Clock::Realtime
            && self.session.phase() == Phase::Live
            && self.ledger.is_clear();
        if is_busy && is_running && !self.is_closed && self.check_serving().is_ok() {
            self.acks.tray.letters().get_or_insert_default();
        }
    }

    pub(super) fn take_letter(&mut self, Letter { player, command, outlet, wire, done }: Letter) {
        let (request_id, queued) =
            (command.request_id.clone(), self.session.queued_commands(player));
        let outcome =
            self.check_serving().and_then(|()| match self.is_connected(outlet) {
                true => self.submit(player, command),
                false => Err(ErrorCode::Forbidden
                    .because("a newer socket has this seat; send commands there")),
            });
        match outcome {
            Ok(command_id) => {
                let is_free = self.session.arena().clock != Clock::Realtime
                    && self.session.queued_commands(player) > queued;
                let text = to_json(&ServerMessage::Ack { command_id, request_id });
                self.acks.unsent.push(Ack { text, wire, done, is_free });
            }
            Err(error) => {
                self.app.metrics.count_refusal(error.code);
                wire.send(&[&to_json(&ServerMessage::Error { error, request_id })]);
                _ = done.send(false);
            }
        }
    }

    /// Sends the acks that wait, each before any frame that `send_frames` has for its socket, and in
    /// one write with it. Only once all is stored.
    pub(super) fn with_acks(&mut self, send_frames: impl FnOnce(&mut Self)) {
        let mut unsent = std::mem::take(&mut self.acks.unsent);
        unsent.iter().for_each(|ack| ack.wire.hold(&ack.text));
        send_frames(self);
        for Ack { wire, done, is_free, .. } in unsent.drain(..) {
            wire.release();
            _ = done.send(is_free);
        }
        self.acks.unsent = unsent;
    }
}
