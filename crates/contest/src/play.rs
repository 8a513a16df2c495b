//! Playing a headless match to its end, with programs in some of its seats.

use std::time::{Duration, Instant};

use serde_json::Value;
use tickpit_protocol::{
    ClientMessage, Command, FrameOptions, MatchResult, ServerMessage, TilesMode,
    input::{self, Input},
};
use tickpit_session::{Channel, FrameRequest, SeatInfo, Session, headless::NOW};
use tickpit_text::quote;

use crate::program::Program;

/// How long programs are waited for, and what a forfeit does.
#[derive(Clone, Copy)]
pub struct ProgramRules {
    /// The time for one answer. `None` waits for ever.
    pub answer_timeout: Option<Duration>,
    /// The time for all programs to exit after the match.
    pub exit_timeout: Duration,
    pub ends_at_a_forfeit: bool,
}

/// Returns the result, and the journal if the session keeps one.
pub fn play_to_end(
    session: &mut Session,
    seats: &mut [ProgramSeat],
    ProgramRules { answer_timeout, exit_timeout, ends_at_a_forfeit }: ProgramRules,
) -> (MatchResult, Vec<u8>) {
    let mut journal = Vec::new();
    let result = loop {
        session.take_journal(|bytes| journal.extend_from_slice(bytes));
        // Every program gets its frame before any is waited for, so that they run in parallel.
        seats.iter_mut().for_each(|seat| seat.send_frame(session));
        if let Some(result) = session.result() {
            break result.clone();
        }
        let deadline = answer_timeout.map(|timeout| (Instant::now() + timeout, timeout));
        seats.iter_mut().for_each(|seat| seat.take_turn(session, deadline));
        session.play_turn();
        if let Some(out) = seats.iter().find(|it| ends_at_a_forfeit && it.program.is_none()) {
            session.abort_because(format!("{} forfeited", out.info.gaii));
        }
    };
    let mut programs: Vec<_> = seats.iter_mut().filter_map(|seat| seat.program.take()).collect();
    let ending = ServerMessage::MatchEnded { result: Box::new(result.clone()) };
    programs.iter_mut().for_each(|program| program.send_message(&ending));
    Program::shut_down(programs, exit_timeout);
    (result, journal)
}

/// A program's seat. It has no program once it has forfeited.
pub struct ProgramSeat {
    pub info: SeatInfo,
    /// Whether it forfeited by running out of time.
    pub has_timed_out: bool,
    program: Option<Program>,
}

impl ProgramSeat {
    pub fn new(info: SeatInfo, program: Program) -> Self {
        Self { info, has_timed_out: false, program: Some(program) }
    }

    fn send_frame(&mut self, session: &mut Session) {
        let Some(program) = &mut self.program else { return };
        let options = FrameOptions { tiles: TilesMode::Delta, ..FrameOptions::default() };
        let mut line = Vec::from(r#"{"type":"player-frame","frame":"#);
        if session
            .write_frame(
                self.info.number,
                &FrameRequest { channel: Channel::Stream, options },
                &mut line,
            )
            .is_ok()
        {
            line.push(b'}');
            program.send(line);
        }
    }

    fn take_turn(&mut self, session: &mut Session, deadline: Option<(Instant, Duration)>) {
        while session.is_awaiting(self.info.number) {
            if let Err(reason) = self.take_message(session, deadline) {
                self.has_timed_out = self.program.take().is_some_and(|it| it.has_timed_out());
                let reason = format!("{reason} (turn {})", session.state().turn.unwrap_or(0));
                session.forfeit(self.info.number, reason, NOW);
            }
        }
    }

    fn take_message(
        &mut self,
        session: &mut Session,
        deadline: Option<(Instant, Duration)>,
    ) -> Result<(), String> {
        let program = self.program.as_mut().ok_or("it has been put out")?;
        let line = program.next_line(deadline)?;
        let bad_line = |why: String| {
            format!(
                "it wrote {}, which is no command: {why}",
                quote(&String::from_utf8_lossy(&line))
            )
        };
        let mut message = input::parse_json(&line)
            .map_err(|_| bad_line("it is not JSON; write logs to stderr".into()))?;
        if let Value::Object(members) = &mut message {
            members.entry("type").or_insert("command".into());
        }
        match ClientMessage::from_json(message).map_err(|error| bad_line(error.message))? {
            ClientMessage::Command { actions, request_id, turn, debug } => {
                let command = Command { actions, request_id: request_id.clone(), turn, debug };
                let command_id = session
                    .submit(self.info.number, command, NOW)
                    .map_err(|error| bad_line(error.message))?;
                if session.is_awaiting(self.info.number) {
                    return Err(bad_line(
                        "its `requestId` was used before; give each command its own".into(),
                    ));
                }
                program.send_message(&ServerMessage::Ack { command_id, request_id });
            }
            ClientMessage::Resync => {
                session.resync(self.info.number).map_err(|error| error.message)?;
                self.send_frame(session);
            }
        }
        Ok(())
    }
}
