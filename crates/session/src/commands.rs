//! Commands, from their arrival to the step that executes them.

use std::time::Duration;

use tickpit_journal::Entry;
use tickpit_protocol::{Command, CommandId, Error, ErrorCode, RequestId};
use tickpit_sim::{Execute, UnitId};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{PlayerNumber, Session, seat::Seat};

const MAX_QUEUED_COMMANDS: usize = 8;

/// A `requestId` is recognised for this many commands after its own.
const REMEMBERED_REQUESTS: usize = 256;

impl Session {
    /// Queues a command. One that no step could run, as in the lobby, for a unit that is down or
    /// after the end, is answered at once, in the mailbox. A client cannot help sending those.
    pub fn submit(
        &mut self,
        player: PlayerNumber,
        command: Command,
        now: Duration,
    ) -> Result<CommandId, Error> {
        let unit = self.unit_of(player)?;
        command.check()?;
        let request = command.request_id.as_ref().map(fingerprint);
        let earlier =
            self.seats[unit].play.requests.iter().rfind(|(known, _)| Some(*known) == request);
        if let Some(&(_, command_id)) = earlier {
            return Ok(command_id);
        }
        // Even a late answer shows that the player is back.
        self.seats[unit].play.missed_turns = 0;
        self.check_turn(unit, command.turn)?;
        self.check_storage(unit)?;
        self.charge_waiting(now);
        let spent = self.has_time_bank().then_some(self.seats[unit].play.time_used.spent);
        let seat = &mut self.seats[unit];
        if seat.play.queue.len() >= MAX_QUEUED_COMMANDS {
            let message = format!(
                "{MAX_QUEUED_COMMANDS} commands are waiting, and one runs each step or turn; send fewer"
            );
            return Err(ErrorCode::QueueFull.because(message));
        }

        let command_id = seat.next_command_id();
        let commands_sent = seat.commands_sent;
        let (Command { actions, debug, .. }, journal_bytes) = (command, self.journal_bytes());
        // The step's entry has the drawing, so a restart loses only those of commands that wait.
        let command = Execute { unit, command_id, actions, debug: None };
        let time_spent_micros = spent.map(|spent| spent.as_micros() as u64);
        self.apply_and_record(Entry::Queue { command, request, commands_sent, time_spent_micros });
        if let Some(queued) = self.seats[unit].play.queue.back_mut() {
            queued.debug = debug;
        }
        // The step's entry will have the command again.
        self.count_stored(unit, 2 * (self.journal_bytes() - journal_bytes));
        if self.world.is_playing(unit) {
            return Ok(command_id);
        }
        self.answer_unplayable_commands();
        if self.world.has_left(unit) && !self.world.has_started() {
            self.vacate(unit);
        }
        self.review_lobby(now);
        Ok(command_id)
    }

    /// How many of this player's commands wait for a step.
    pub fn queued_commands(&self, player: PlayerNumber) -> usize {
        self.unit_of(player).map_or(0, |unit| self.seats[unit].play.queue.len())
    }

    fn check_turn(&self, unit: UnitId, turn: Option<u64>) -> Result<(), Error> {
        let (Some(turn), Some(current), false) = (turn, self.turn(), self.world.has_ended()) else {
            return Ok(());
        };
        let next_open = current + self.seats[unit].play.queue.len() as u64;
        let refusal = if turn < current {
            ErrorCode::StaleTurn.because(format!(
                "turn {turn} has passed; read the latest frame and answer turn {current}"
            ))
        } else if turn < next_open {
            ErrorCode::StaleTurn.because(format!(
                "you have answered turn {turn} already; your next command is for turn {next_open}"
            ))
        } else if turn > next_open {
            ErrorCode::InvalidRequest.because(format!(
                "turn {turn} has not come; your next command is for turn {next_open}"
            ))
        } else {
            return Ok(());
        };
        Err(refusal.in_field("turn"))
    }

    /// The step's inputs: each outside player's oldest command, and the house bots' decisions.
    pub(crate) fn gather_inputs(&mut self) -> Vec<Execute> {
        let mut inputs = Vec::with_capacity(self.seats.len());
        for unit in 0..self.seats.len() {
            let play = &mut self.seats[unit].play;
            let queued = play.queue.pop_front().inspect(|_| play.time_used.note_turn());
            inputs.extend(queued.or_else(|| self.ask_bot(unit)));
        }
        inputs
    }

    fn ask_bot(&mut self, unit: UnitId) -> Option<Execute> {
        let bot = self.seats[unit].play.bot.as_ref()?;
        if !self.world.is_playing(unit) || !bot.is_due(self.tick(), self.turn()) {
            return None;
        }
        let frame = self.frame_for_bot(unit);
        let seat = &mut self.seats[unit];
        let actions = seat.play.bot.as_mut()?.play(frame)?;
        Some(Execute { unit, command_id: seat.next_command_id(), actions, debug: None })
    }

    /// Every accepted command gets its results, also when its unit or its match ends first.
    pub(crate) fn answer_unplayable_commands(&mut self) {
        for unit in self.answer_and_list_withdrawals() {
            self.apply_and_record(Entry::Leave { unit, forfeit: None });
        }
    }

    /// Returns the units that those commands withdrew.
    pub(crate) fn answer_and_list_withdrawals(&mut self) -> Vec<UnitId> {
        let mut withdrawn = Vec::new();
        for unit in 0..self.seats.len() {
            while !self.world.is_playing(unit)
                && let Some(command) = self.seats[unit].play.queue.pop_front()
            {
                let had_left = self.world.has_left(unit);
                self.world.answer_unplayed(&command);
                self.deliver_news();
                withdrawn.extend((self.world.has_left(unit) != had_left).then_some(unit));
            }
        }
        withdrawn
    }
}

impl Seat {
    pub(crate) fn remember(&mut self, request: Option<u64>, command_id: CommandId) {
        let Some(request) = request else { return };
        if self.play.requests.len() == REMEMBERED_REQUESTS {
            self.play.requests.pop_front();
        }
        self.play.requests.push_back((request, command_id));
    }

    /// Depends on this seat alone, so it tells nothing of the others' commands or of the seed.
    /// The mixing is one-to-one: a seat's ids do not repeat.
    fn next_command_id(&mut self) -> CommandId {
        self.commands_sent = self.commands_sent.wrapping_add(1);
        let start = xxh3_64(&self.info.number.0.to_le_bytes()) as u32;
        let mixed = start.wrapping_add(self.commands_sent).wrapping_mul(0x9e37_79b1);
        CommandId(mixed ^ (mixed >> 15))
    }
}

fn fingerprint(request: &RequestId) -> u64 {
    match request {
        RequestId::Text(text) => xxh3_64(text.as_bytes()),
        RequestId::Number(number) => xxh3_64_with_seed(&number.to_le_bytes(), 1),
    }
}
