//! Playing a headless match to its end, with programs in some of its seats.

use std::time::{Duration, Instant};

use serde_json::Value;
use tickpit_protocol::{
    ClientMessage, Command, FrameOptions, MatchResult, ServerMessage, TilesMode,
    input::{self, Input},
};
use tickpit_session::{Channel, FrameRequest, SeatInfo, Session};
use tickpit_text::quote;

use super::Program;

/// A headless match never waits on its session's clock, so that need not move.
pub const NOW: Duration = Duration::ZERO;

/// How programs are treated.
#[derive(Clone, Copy)]
pub struct Manners {
    /// For one answer. None waits for ever.
    pub patience: Option<Duration>,
    /// For all to exit, after the match.
    pub farewell: Duration,
    pub ends_at_a_forfeit: bool,
}

/// Gives the result, and the journal if the session keeps one.
pub fn play_out(
    session: &mut Session,
    guests: &mut [Guest],
    Manners { patience, farewell, ends_at_a_forfeit }: Manners,
) -> (MatchResult, Vec<u8>) {
    let mut journal = Vec::new();
    let result = loop {
        session.take_journal(|bytes| journal.extend_from_slice(bytes));
        // All get their frames before any is waited for, so that they think side by side.
        guests.iter_mut().for_each(|guest| guest.show_frame(session));
        if let Some(result) = session.result() {
            break result.clone();
        }
        let deadline = patience.map(|patience| (Instant::now() + patience, patience));
        guests.iter_mut().for_each(|guest| guest.take_turn(session, deadline));
        session.play_turn();
        if let Some(out) = guests.iter().find(|it| ends_at_a_forfeit && it.program.is_none()) {
            session.abort_because(format!("{} forfeited", out.seat.gaii));
        }
    };
    let mut programs: Vec<_> = guests.iter_mut().filter_map(|guest| guest.program.take()).collect();
    let ending = ServerMessage::MatchEnded { result: Box::new(result.clone()) };
    programs.iter_mut().for_each(|program| program.tell(&ending));
    Program::dismiss(programs, farewell);
    (result, journal)
}

/// A program's seat. It has no program once it has forfeited.
pub struct Guest {
    pub seat: SeatInfo,
    /// Whether it forfeited by running out of time.
    pub has_fallen_silent: bool,
    program: Option<Program>,
}

impl Guest {
    pub fn new(seat: SeatInfo, program: Program) -> Self {
        Self { seat, has_fallen_silent: false, program: Some(program) }
    }

    fn show_frame(&mut self, session: &mut Session) {
        let Some(program) = &mut self.program else { return };
        let options = FrameOptions { tiles: TilesMode::Delta, ..FrameOptions::default() };
        let mut line = Vec::from(r#"{"type":"player-frame","frame":"#);
        if session
            .write_frame(
                self.seat.number,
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
        while session.is_awaiting(self.seat.number) {
            if let Err(reason) = self.take_message(session, deadline) {
                self.has_fallen_silent = self.program.take().is_some_and(|it| it.is_silent());
                let reason = format!("{reason} (turn {})", session.state().turn.unwrap_or(0));
                session.forfeit(self.seat.number, reason, NOW);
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
                    .submit(self.seat.number, command, NOW)
                    .map_err(|error| bad_line(error.message))?;
                if session.is_awaiting(self.seat.number) {
                    return Err(bad_line(
                        "its `requestId` was used before; give each command its own".into(),
                    ));
                }
                program.tell(&ServerMessage::Ack { command_id, request_id });
            }
            ClientMessage::Resync => {
                session.open_stream(self.seat.number).map_err(|error| error.message)?;
                self.show_frame(session);
            }
        }
        Ok(())
    }
}
