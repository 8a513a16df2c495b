//! The one way by which a match changes: an entry is carried out, and then recorded.
//!
//! Recovery carries out the same entries with the same code, so the two cannot drift apart.

use std::{sync::Arc, time::Duration};

use tickpit_bots::HouseBot;
use tickpit_journal::{Entry, Header, Join, Recorder, result_of};
use tickpit_protocol::{BotKind, TICKS_PER_SECOND};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    PlayerNumber, SeatInfo, Session,
    mail_log::MailLog,
    seat::{MatchSeat, Seat},
};

/// A node that takes a match over simulates it from its last snapshot, while its players wait.
const SNAPSHOT_TICKS: u64 = 15 * TICKS_PER_SECOND;

impl Session {
    /// Hands over the bytes to append to the match's journal, if there are any. Nothing that the
    /// session has done since the last call may be shown to anyone until they are safe.
    pub fn take_journal(&mut self, append: impl FnOnce(&[u8])) {
        if let Some(recorder) = &mut self.recorder {
            recorder.take(append);
        }
    }

    pub fn journal_bytes(&self) -> u64 {
        self.recorder.as_ref().map_or(0, Recorder::journal_bytes)
    }

    pub(crate) fn header(&self) -> Header {
        Header::of(&self.world, Arc::clone(&self.session_id), self.generation, self.joins)
    }

    pub(crate) fn begin_journal(&mut self) {
        self.recorder = Some(Recorder::begin(&self.header()));
    }

    /// An entry that panics is not recorded, so the journal never leads into a fault.
    pub(crate) fn apply_and_record(&mut self, entry: Entry) {
        self.apply_entry(&entry);
        self.record(&entry);
    }

    pub(crate) fn record(&mut self, entry: &Entry) {
        if let Some(recorder) = &mut self.recorder {
            recorder.record(entry);
        }
        self.delayed.iter_mut().for_each(|delayed| delayed.add(entry));
        if !matches!(
            entry,
            Entry::Step(_) | Entry::Queue { .. } | Entry::Hash { .. } | Entry::Snapshot(_)
        ) {
            self.arrangements += 1;
        }
    }

    pub(crate) fn apply_entry(&mut self, entry: &Entry) {
        let has_changed = entry.apply_to(&mut self.world);
        self.open_id_range(entry);
        match entry {
            Entry::Join(join) => self.seat(join),
            Entry::Start {} => self.has_seated_own_bots = true,
            Entry::Step(inputs) => {
                self.audience.note_commands(inputs, self.world.tick());
                self.close_step();
            }
            Entry::Abort { .. } => self.close_step(),
            Entry::Reconfigure(patch) => {
                self.arena = Arc::new(self.arena.patched(patch));
                self.revise_baseline();
            }
            Entry::End(result) => self.result = Some((**result).clone()),
            &Entry::Seat { unit, has_arrived, is_vacated } => {
                (self.seats[unit].has_arrived, self.seats[unit].is_vacated) =
                    (has_arrived, is_vacated);
            }
            Entry::Pause(is_paused) => self.is_paused = *is_paused,
            Entry::Queue { command, request, commands_sent, time_spent_micros } => {
                let seat = &mut self.seats[command.unit];
                seat.commands_sent = *commands_sent;
                if let Some(micros) = time_spent_micros {
                    seat.play.time_used.spent = Duration::from_micros(*micros);
                }
                seat.remember(*request, command.command_id);
                seat.play.queue.push_back(command.clone());
            }
            Entry::Leave { unit, forfeit: Some(reason) } => {
                self.seats[*unit].play.forfeit = Some(reason.clone());
            }
            Entry::Leave { .. } | Entry::Hash { .. } | Entry::Snapshot(_) | Entry::View(_) => {}
        }
        if has_changed {
            self.deliver_news();
        }
    }

    fn seat(&mut self, join: &Join) {
        let (entrant, number) = (join.entrant.clone(), PlayerNumber(join.number));
        self.joins = self.joins.max(join.number);
        self.has_seated_own_bots |= !join.role.is_counted();
        self.seats.push(Seat {
            info: SeatInfo {
                number,
                player_id: entrant.id,
                gaii: entrant.gaii,
                team: entrant.team,
                bot: join.bot,
            },
            role: join.role,
            has_arrived: join.has_arrived,
            is_vacated: false,
            has_stream: false,
            own_baseline_revision: None,
            commands_sent: join.commands_sent,
            mail_log: MailLog::default(),
            play: MatchSeat {
                bot: join.bot.map(|kind| house_bot(kind, number, self.seed())),
                is_excused: self.world.has_started(),
                ..MatchSeat::default()
            },
        });
        self.revise_baseline_of(self.seats.len() - 1);
    }

    /// After a step: a hash each second, and a snapshot every 15 s.
    pub(crate) fn record_checks(&mut self) {
        let tick = self.tick();
        if self.recorder.is_none() || !tick.is_multiple_of(TICKS_PER_SECOND) {
            return;
        }
        self.record(&Entry::Hash { tick, state_hash: self.state_hash() });
        if self.takes_snapshots
            && tick.is_multiple_of(SNAPSHOT_TICKS)
            && let Ok(snapshot) = self.snapshot()
        {
            self.record(&Entry::Snapshot(snapshot));
        }
    }

    /// Settles the result of a world that has just ended.
    pub(crate) fn conclude(&mut self, abort_cause: Option<String>) {
        let Some(mut result) = result_of(&self.world, Arc::clone(&self.session_id)) else { return };
        result.abort_cause = abort_cause;
        for seat in self.seats.iter().filter(|seat| seat.play.forfeit.is_some()) {
            let mut standings = result.ranking.iter_mut();
            if let Some(standing) = standings.find(|each| each.player_id == seat.info.player_id) {
                standing.forfeit.clone_from(&seat.play.forfeit);
            }
        }
        self.apply_and_record(Entry::End(Box::new(result)));
    }
}

pub(crate) fn bot_seed(number: PlayerNumber, seed: u64) -> u64 {
    xxh3_64_with_seed(&number.0.to_le_bytes(), seed)
}

pub(crate) fn house_bot(kind: BotKind, number: PlayerNumber, seed: u64) -> Box<HouseBot> {
    Box::new(HouseBot::new(kind, bot_seed(number, seed)))
}
