//! One headless match, from its lobby to its result.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::Value;
use tickpit_protocol::{
    ClientMessage, Command, FrameOptions, JoinRequest, MatchResult, ServerMessage, TilesMode,
    input::{self, Input, quote},
};
use tickpit_session::{Channel, FrameRequest, Identity, SeatInfo, Session};

use super::{
    fork::Fork,
    plan::{Entrant, Plan},
    program::Program,
};
use crate::failure::{Failure, Outcome};

/// A headless match never waits on its session's clock, so that need not move.
const NOW: Duration = Duration::ZERO;

pub struct Played {
    pub result: MatchResult,
    /// For each entrant, the id that it played under.
    pub player_ids: Vec<Arc<str>>,
    pub wall_time: Duration,
}

impl Played {
    /// Why the match is no pass: a failed stage, or in any other arena no win for the first
    /// entrant.
    pub fn failure(&self) -> Option<String> {
        match &self.result.scenario {
            Some(scenario) => scenario.failure(),
            None if self.player_ids.first().is_some_and(|id| self.result.winners.contains(id)) => {
                None
            }
            None => Some("the first player did not win".into()),
        }
    }

    /// Each program that was put out of the match, with the reason.
    pub fn forfeits(&self) -> impl Iterator<Item = String> + '_ {
        let ranking = self.result.ranking.iter();
        ranking.filter_map(|standing| {
            Some(format!("{} forfeited: {}", standing.gaii, standing.forfeit.as_ref()?))
        })
    }
}

pub fn play(plan: &Plan, index: u32) -> Outcome<Played> {
    let began = Instant::now();
    let identity = Identity {
        session_id: format!("run-{}", index + 1).into(),
        seed: plan.first_seed.wrapping_add(index.into()),
    };
    let (mut session, seats) = match &plan.fork {
        None => seat_afresh(plan, identity, index)?,
        Some(fork) => seat_in_fork(plan, fork, identity, index)?,
    };
    let mut guests = Vec::new();
    for (entrant, seat) in plan.entrants.iter().zip(&seats) {
        if let Entrant::Program(command) = entrant {
            let program = Program::start(command).map_err(|cause| {
                Failure::work(format!("cannot start {}: {cause}", quote(command)))
            })?;
            guests.push(Guest { seat: seat.clone(), program: Some(program) });
        }
    }

    let mut journal = Vec::new();
    let result = loop {
        session.take_journal(|bytes| journal.extend_from_slice(bytes));
        // All get their frames before any is waited for, so that they think side by side.
        guests.iter_mut().for_each(|guest| guest.show_frame(&mut session));
        if let Some(result) = session.result() {
            break result.clone();
        }
        let deadline = plan.patience.map(|patience| (Instant::now() + patience, patience));
        guests.iter_mut().for_each(|guest| guest.take_turn(&mut session, deadline));
        session.play_turn();
    };
    for mut program in guests.into_iter().filter_map(|guest| guest.program) {
        program.tell(&ServerMessage::MatchEnded { result: Box::new(result.clone()) });
        program.dismiss();
    }
    let wall_time = began.elapsed();
    plan.replays.iter().try_for_each(|files| files.write(index, &journal))?;
    let player_ids = seats.into_iter().map(|seat| seat.player_id).collect();
    Ok(Played { result, player_ids, wall_time })
}

/// A match that has just started, and each entrant's seat in it.
fn seat_afresh(plan: &Plan, identity: Identity, index: u32) -> Outcome<(Session, Vec<SeatInfo>)> {
    let open = if plan.replays.is_some() { Session::recorded } else { Session::new };
    let mut session = open(Arc::clone(&plan.arena), identity, NOW);
    let (count, mut seats) = (plan.entrants.len(), Vec::new());
    for seat in 0..count {
        let entrant = (seat + index as usize) % count;
        let team = plan.seat_teams.get(seat).cloned().flatten();
        seats.push(match &plan.entrants[entrant] {
            Entrant::Bot(kind) => session.join_bot(*kind, team, NOW).map_err(Failure::work)?,
            Entrant::Program(_) => {
                let request = JoinRequest {
                    gaii: format!("exec-{}", entrant + 1),
                    team: team.as_deref().map(String::from),
                    join_code: None,
                };
                session.join(&request, NOW).map_err(Failure::input)?
            }
        });
    }
    seats.rotate_right(index as usize % count.max(1));
    session.start(NOW).map_err(Failure::work)?;
    Ok((session, seats))
}

/// The seed is the house bots' only: the world goes on with its own.
fn seat_in_fork(
    plan: &Plan,
    fork: &Fork,
    identity: Identity,
    index: u32,
) -> Outcome<(Session, Vec<SeatInfo>)> {
    let mut session = fork.open(identity.session_id, plan.replays.is_some())?;
    for (entrant, (seat, changes_hands)) in plan.entrants.iter().zip(&fork.seats) {
        let bot = if let Entrant::Bot(kind) = entrant { Some(*kind) } else { None };
        if *changes_hands {
            session.hand_over(seat.number, bot).map_err(Failure::work)?;
        }
    }
    if fork.is_reseeded || index > 0 {
        session.reseed_bots(identity.seed);
    }
    Ok((session, fork.seats.iter().map(|(seat, _)| seat.clone()).collect()))
}

/// A program's seat. It has no program once it has forfeited.
struct Guest {
    seat: SeatInfo,
    program: Option<Program>,
}

impl Guest {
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
                self.program = None;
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
