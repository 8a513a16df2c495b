//! Playing a headless match to its end, with programs in some of its seats.

use std::{
    thread,
    time::{Duration, Instant},
};

use tickpit_protocol::{
    ClientMessage, Command, FrameOptions, MatchResult, ServerMessage, TilesMode,
};
use tickpit_sandbox::Activity;
use tickpit_session::{Channel, FrameRequest, SeatInfo, Session, headless::NOW};

use crate::{
    Result, TimeLimits,
    program::{Limit, Output, Program, Stopwatch, message},
};

/// How long programs are waited for, and what a forfeit does.
#[derive(Clone, Copy)]
pub struct ProgramRules {
    pub limits: TimeLimits,
    /// The time for all programs to exit after the match.
    pub exit_timeout: Duration,
    pub ends_at_a_forfeit: bool,
}

/// Returns the result, and the journal if the session keeps one.
pub fn play_to_end(
    session: &mut Session,
    seats: &mut [ProgramSeat],
    ProgramRules { limits, exit_timeout, ends_at_a_forfeit }: ProgramRules,
) -> Result<(MatchResult, Vec<u8>)> {
    let mut journal = Vec::new();
    let result = loop {
        session.take_journal(|bytes| journal.extend_from_slice(bytes));
        // Every program gets its frame before any is waited for, so that they run in parallel.
        seats.iter_mut().for_each(|seat| seat.begin_turn(session, limits));
        if let Some(result) = session.result() {
            break result.clone();
        }
        take_answers(session, seats)?;
        // In the seats' order, so that the journal does not depend on which failed first.
        for seat in seats.iter_mut() {
            if let Some(reason) = seat.failure.take() {
                let reason = format!("{reason} (turn {})", session.state().turn.unwrap_or(0));
                session.forfeit(seat.info.number, reason, NOW);
            }
        }
        session.play_turn();
        if let Some(out) = seats.iter().find(|it| ends_at_a_forfeit && it.program.is_none()) {
            session.abort_because(format!("{} forfeited", out.info.gaii));
        }
    };
    let mut programs: Vec<_> = seats.iter_mut().filter_map(|seat| seat.program.take()).collect();
    let ending = ServerMessage::MatchEnded { result: Box::new(result.clone()) };
    programs.iter_mut().for_each(|program| program.send_message(&ending));
    Program::shut_down(programs, exit_timeout);
    Ok((result, journal))
}

/// Waits until each awaited program has answered or failed.
fn take_answers(session: &mut Session, seats: &mut [ProgramSeat]) -> Result {
    loop {
        let mut has_read = false;
        for seat in seats.iter_mut().filter(|seat| seat.turn.is_some()) {
            has_read |= seat.attend(session)?;
        }
        let turns = seats.iter().filter_map(|seat| seat.turn.as_ref());
        let looks = turns.clone().filter_map(|turn| Some(turn.clock.as_ref()?.0.next_look()));
        match looks.min() {
            _ if turns.count() == 0 => return Ok(()),
            _ if has_read => {}
            Some(look) => thread::park_timeout(look.saturating_duration_since(Instant::now())),
            None => thread::park(),
        }
    }
}

/// A program's seat. It has no program once it has forfeited.
pub struct ProgramSeat {
    pub info: SeatInfo,
    /// Whether it forfeited by sleeping until its time was up.
    pub has_hung: bool,
    program: Option<Program>,
    has_answered_before: bool,
    turn: Option<Turn>,
    /// Why it is about to forfeit.
    failure: Option<String>,
}

/// An answer that is being waited for.
struct Turn {
    /// With the time that it may take. `None` waits for ever.
    clock: Option<(Stopwatch, (Duration, Limit))>,
    draws_on_bank: bool,
    /// In its first turn, how long it may sleep if it has read its frame and written only text.
    idle_after_text: Option<Duration>,
}

impl ProgramSeat {
    pub fn new(info: SeatInfo, program: Program) -> Self {
        Self {
            info,
            has_hung: false,
            program: Some(program),
            has_answered_before: false,
            turn: None,
            failure: None,
        }
    }

    fn begin_turn(&mut self, session: &mut Session, limits: TimeLimits) {
        let Some(program) = &mut self.program else { return };
        let (number, is_first) = (self.info.number, !self.has_answered_before);
        let bank = session.time_bank(number).filter(|_| !is_first);
        self.turn = session.is_awaiting(number).then(|| {
            let start = |allowance: (Duration, Limit)| {
                let activity = bank.map(|_| program.activity());
                (
                    Stopwatch::new(Instant::now(), allowance.0, activity, program.is_sandboxed),
                    allowance,
                )
            };
            Turn {
                clock: limits.allowance(is_first, bank).map(start),
                draws_on_bank: bank.is_some(),
                idle_after_text: limits
                    .allowance(false, None)
                    .filter(|_| is_first)
                    .map(|(time, _)| time),
            }
        });
        send_frame(session, &self.info, program);
    }

    /// Takes a line if there is one, and looks at the clock if that is due. Returns whether there was a line.
    fn attend(&mut self, session: &mut Session) -> Result<bool> {
        let (Some(program), Some(turn)) = (&mut self.program, &mut self.turn) else {
            return Ok(false);
        };
        let is_due = turn.clock.as_ref().is_some_and(|(it, _)| it.next_look() <= Instant::now());
        // Before the line is looked for, so that a program which has answered is not taken for asleep.
        let activity = is_due.then(|| program.activity());
        let line = match program.poll() {
            Output::Line(line) => Some(line),
            Output::NothingYet => None,
            Output::Closed => {
                let reason = program.why_closed()?;
                self.fail(reason);
                return Ok(false);
            }
        };
        let message = line.as_deref().map(message::parse);
        let is_answer = matches!(message, Some(Ok(ClientMessage::Command { .. })));
        if let Some((stopwatch, allowance)) = &mut turn.clock {
            if is_answer && stopwatch.has_begun() {
                stopwatch
                    .look(Instant::now(), Activity { is_runnable: true, ..program.activity() });
            } else if let Some(activity) = activity.filter(|_| !is_answer) {
                stopwatch.look(Instant::now(), activity);
            }
            let patience = turn.idle_after_text.filter(|_| !is_answer && is_due);
            let is_stuck = patience
                .is_some_and(|it| stopwatch.asleep() > it && program.has_answered_with_text());
            if stopwatch.charged() > allowance.0 || is_stuck {
                self.has_hung = stopwatch.was_mostly_asleep();
                let reason = program.why_late(*allowance, stopwatch);
                self.fail(reason);
                return Ok(false);
            }
            if is_answer && turn.draws_on_bank {
                session.charge(self.info.number, stopwatch.charged());
            }
        }
        let Some((line, message)) = line.zip(message) else { return Ok(false) };
        match message.and_then(|message| carry_out(session, &self.info, program, message, &line)) {
            Err(reason) => self.fail(reason),
            Ok(()) if is_answer => (self.turn, self.has_answered_before) = (None, true),
            Ok(()) => {}
        }
        Ok(true)
    }

    fn fail(&mut self, reason: String) {
        (self.program, self.turn, self.failure) = (None, None, Some(reason));
    }
}

fn send_frame(session: &mut Session, seat: &SeatInfo, program: &mut Program) {
    let options = FrameOptions { tiles: TilesMode::Delta, ..FrameOptions::default() };
    let request = FrameRequest { channel: Channel::Stream, options };
    let mut line = Vec::from(r#"{"type":"player-frame","frame":"#);
    if session.write_frame(seat.number, &request, &mut line).is_ok() {
        line.push(b'}');
        program.send(line);
    }
}

/// The error is the reason for a forfeit.
fn carry_out(
    session: &mut Session,
    seat: &SeatInfo,
    program: &mut Program,
    message: ClientMessage,
    line: &[u8],
) -> Result<(), String> {
    match message {
        ClientMessage::Command { actions, request_id, turn, debug } => {
            let command = Command { actions, request_id: request_id.clone(), turn, debug };
            let submitted = session.submit(seat.number, command, NOW);
            let command_id = submitted.map_err(|error| message::refusal(line, &error.message))?;
            if session.is_awaiting(seat.number) {
                let why = "its `requestId` was used before; give each command its own";
                return Err(message::refusal(line, why));
            }
            program.send_message(&ServerMessage::Ack { command_id, request_id });
        }
        ClientMessage::Resync => {
            session.resync(seat.number).map_err(|error| error.message)?;
            send_frame(session, seat, program);
        }
    }
    Ok(())
}
