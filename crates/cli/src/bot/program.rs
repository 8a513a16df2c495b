//! An `--exec` program in a server's seat. It is asked for one command at a time, as under `tickpit run`,
//! whichever clock the match has.

use std::{ops::ControlFlow, sync::Arc, time::Duration};

use tickpit_client::MatchHandler;
use tickpit_contest::{Error, Relay};
use tickpit_protocol::{
    ClientMessage, Frame, MatchResult, Observation, Phase, ServerMessage, TICKS_PER_SECOND,
};

/// Off the lockstep clock, a program is asked as often as a house bot acts.
const TICKS_PER_TURN: u64 = TICKS_PER_SECOND / 4;

/// While the program thinks, the stream is read this often.
const READ_INTERVAL: Duration = Duration::from_millis(20);

pub struct ProgramSeat {
    relay: Relay,
    /// Why the program has stopped playing, or has lost without playing.
    failure: Option<Error>,
    player_id: Arc<str>,
    /// The frames that it has not been shown, as one.
    unread: Option<Frame>,
    /// What it is being asked.
    question: Option<Question>,
    /// What it last sent a command for.
    answered: Option<Question>,
}

#[derive(Clone, Copy)]
struct Question {
    tick: u64,
    /// The turn that the program is told of, and the server's own, if it has turns.
    turn: u64,
    servers_turn: Option<u64>,
}

impl ProgramSeat {
    pub fn new(relay: Relay) -> Self {
        Self {
            relay,
            failure: None,
            player_id: Arc::default(),
            unread: None,
            question: None,
            answered: None,
        }
    }

    pub fn has_answered(&self) -> bool {
        self.answered.is_some()
    }

    /// Lets the program exit. Fails if it did, or if it forfeited.
    pub fn finish(self) -> Result<(), Error> {
        if self.failure.is_none() {
            self.relay.shut_down();
        }
        self.failure.map_or(Ok(()), Err)
    }

    /// Shows the program the latest frame, if it is time to.
    fn show_frame(&mut self) {
        let Some(Frame { state, observation, .. }) = &self.unread else { return };
        let can_act = state.phase == Phase::Live && observation.me.alive;
        let is_answered = |last: Question| match state.turn {
            Some(turn) => turn == last.turn,
            None => (last.tick..last.tick + TICKS_PER_TURN).contains(&state.tick),
        };
        if can_act && self.answered.is_some_and(is_answered) {
            return;
        }
        let turn = state.turn.unwrap_or(self.answered.map_or(1, |last| last.turn + 1));
        self.question =
            can_act.then_some(Question { tick: state.tick, turn, servers_turn: state.turn });
        let Some(mut frame) = self.unread.take() else { return };
        (frame.state.turn, frame.state.awaiting_you) = (Some(turn), Some(can_act));
        self.relay.send(&ServerMessage::PlayerFrame { frame: Box::new(frame) });
    }

    fn note_ending(&mut self, result: &MatchResult) {
        let own = result.ranking.iter().find(|it| it.player_id == self.player_id);
        // An opponent's forfeit can end the match before a program has had time to start.
        let was_cut_short =
            result.ranking.iter().any(|it| it.forfeit.is_some() && it.player_id != self.player_id);
        let never_answered = self.question.is_some() && self.answered.is_none() && !was_cut_short;
        let failure = match own.and_then(|it| it.forfeit.as_ref()) {
            _ if never_answered => {
                "the program sent no command in the whole match; flush stdout after each line"
                    .into()
            }
            Some(reason) => format!("the program forfeited: {reason}"),
            None => return,
        };
        self.failure = Some(Error::Work(failure));
    }
}

impl MatchHandler for ProgramSeat {
    fn on_message(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::PlayerFrame { frame } => {
                self.player_id = Arc::clone(&frame.player_id);
                self.unread = Some(merged(self.unread.take(), *frame));
            }
            ServerMessage::MatchEnded { ref result } => {
                self.note_ending(result);
                self.show_frame();
                self.relay.send(&message);
            }
            _ => self.relay.send(&message),
        }
    }

    fn answer(&mut self) -> ControlFlow<(), Vec<ClientMessage>> {
        if self.question.is_none() {
            self.show_frame();
        }
        let Some(question) = self.question else { return ControlFlow::Continue(Vec::new()) };
        let mut message = match self.relay.receive_within(READ_INTERVAL) {
            Ok(Some(message)) => message,
            Ok(None) => return ControlFlow::Continue(Vec::new()),
            Err(failure) => {
                self.failure = Some(failure);
                return ControlFlow::Break(());
            }
        };
        self.question = None;
        if let ClientMessage::Command { turn, .. } = &mut message {
            *turn = question.servers_turn;
            self.answered = Some(question);
        }
        ControlFlow::Continue(vec![message])
    }

    fn is_thinking(&self) -> bool {
        self.question.is_some()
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
