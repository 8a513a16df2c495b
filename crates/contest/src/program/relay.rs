//! A program that plays a seat on a server, whose own clock then judges it.

use std::{thread, time::Duration};

use tickpit_protocol::{ClientMessage, ServerMessage};
use tickpit_sandbox::Launch;

use super::{EXIT_TIMEOUT, Output, Program, message};
use crate::{Error, Result};

/// Use it from the thread that started it.
pub struct Relay(Program);

impl Relay {
    /// Starts a shell command, which shares our terminal and our stderr.
    pub fn start(command: &str) -> Result<Self> {
        let launch = Launch { command: command.into(), shares_terminal: true, ..Launch::default() };
        Program::start(&launch, None).map(Self)
    }

    pub fn send(&mut self, message: &ServerMessage) {
        self.0.send_message(message);
    }

    /// Waits up to about this long for the program's next message.
    pub fn receive_within(&mut self, timeout: Duration) -> Result<Option<ClientMessage>> {
        let failure = |why| Error::work(format!("the program failed: {why}"));
        for wait in [timeout, Duration::ZERO] {
            match self.0.poll() {
                Output::Line(line) => return message::parse(&line).map(Some).map_err(failure),
                Output::Closed => return Err(failure(self.0.why_closed()?)),
                Output::NothingYet => thread::park_timeout(wait),
            }
        }
        Ok(None)
    }

    pub fn shut_down(self) {
        Program::shut_down(vec![self.0], EXIT_TIMEOUT);
    }
}
