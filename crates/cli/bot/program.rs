//! An `--exec` program in a server's seat. It is asked for one command at a time, as under `tickpit run`,
//! whichever clock the match has.

use std::ops::ControlFlow;

use tickpit_client::MatchHandler;
use tickpit_contest::{Error, Relay};
use tickpit_protocol::{ClientMessage, Frame, Observation, Phase, ServerMessage, TICKS_PER_SECOND};

/// Off the lockstep clock, a program is asked as often as a house bot acts.
const TICKS_PER_TURN: u64 = TICKS_PER_SECOND / 4;

pub struct ProgramSeat {
    pub relay: Relay,
    /// Why the program has stopped playing.
    pub failure: Option<Error>,
    /// The frames that it has not been shown, as one.
    unread: Option<Frame>,
    /// Its latest command, with the tick and the turn that it answered.
    answered: Option<(u64, u64, ClientMessage)>,
}

impl ProgramSeat {
    pub fn new(relay: Relay) -> Self {
        Self { relay, failure: None, unread: None, answered: None }
    }

    fn show(&mut self, mut frame: Frame, turn: u64, is_awaited: bool) {
        (frame.state.turn, frame.state.awaiting_you) = (Some(turn), Some(is_awaited));
        self.relay.send(&ServerMessage::PlayerFrame { frame: Box::new(frame) });
    }

    fn ask(&mut self, frame: Frame, turn: u64) -> Result<ClientMessage, Error> {
        let (tick, servers_turn) = (frame.state.tick, frame.state.turn);
        self.show(frame, turn, true);
        let mut message = self.relay.receive()?;
        if let ClientMessage::Command { turn: stated, .. } = &mut message {
            *stated = servers_turn;
            self.answered = Some((tick, turn, message.clone()));
        }
        Ok(message)
    }
}

impl MatchHandler for ProgramSeat {
    fn on_message(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::PlayerFrame { frame } => {
                self.unread = Some(merged(self.unread.take(), *frame))
            }
            ServerMessage::MatchEnded { .. } => {
                _ = self.answer();
                self.relay.send(&message);
            }
            _ => self.relay.send(&message),
        }
    }

    fn answer(&mut self) -> ControlFlow<(), Vec<ClientMessage>> {
        let Some(frame) = self.unread.take() else { return ControlFlow::Continue(Vec::new()) };
        let (state, last) = (&frame.state, self.answered.as_ref());
        let turn = state.turn.unwrap_or(last.map_or(1, |(_, turn, _)| turn + 1));
        let mut messages = Vec::new();
        match last {
            _ if state.phase != Phase::Live || !frame.observation.me.alive => {
                self.show(frame, turn, false)
            }
            // The command was lost with a connection, or is still on its way. A second is refused.
            Some((_, answered, command)) if state.turn == Some(*answered) => {
                messages.extend((state.awaiting_you == Some(true)).then(|| command.clone()));
                self.unread = Some(frame);
            }
            Some((tick, ..))
                if state.turn.is_none() && (*tick..tick + TICKS_PER_TURN).contains(&state.tick) =>
            {
                self.unread = Some(frame);
            }
            _ => match self.ask(frame, turn) {
                Ok(message) => messages.push(message),
                Err(failure) => {
                    self.failure = Some(failure);
                    return ControlFlow::Break(());
                }
            },
        }
        ControlFlow::Continue(messages)
    }
}

/// The newer frame, with all that only the older would have told.
fn merged(old: Option<Frame>, mut new: Frame) -> Frame {
    fn prepend<T>(list: &mut Vec<T>, earlier: Vec<T>) {
        list.splice(..0, earlier);
    }
    let Some(Frame { arena_baseline, observation: was, .. }) = old else { return new };
    new.arena_baseline = new.arena_baseline.or(arena_baseline);
    let now: &mut Observation = &mut new.observation;
    if now.action_results.is_empty() {
        now.action_results = was.action_results;
    } else {
        prepend(&mut now.earlier_action_results, was.action_results);
    }
    prepend(&mut now.earlier_action_results, was.earlier_action_results);
    prepend(&mut now.visible_tiles, was.visible_tiles);
    prepend(&mut now.events, was.events);
    prepend(&mut now.notices, was.notices);
    prepend(&mut now.incoming_hits, was.incoming_hits);
    prepend(&mut now.team_signals, was.team_signals);
    if let Some(signals) = was.intercepted_signals.filter(|signals| !signals.is_empty()) {
        prepend(now.intercepted_signals.get_or_insert_default(), signals);
    }
    new
}
