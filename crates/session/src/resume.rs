//! A session from a recording: after a restart, or as a fork of a replay.
//!
//! House bots are shown their frames again along the way, so they remember what they did. What
//! they would now command is dropped: the recording says what was done.

use std::{
    io::{self, Read, Seek},
    sync::Arc,
};

use tickpit_arena::Arena;
use tickpit_journal::{Entry, Header, JournalError, Playback, Recorder, Recording};
use tickpit_protocol::{BotKind, Clock, Error, NoticeKind, TICKS_PER_STEP};

use crate::{
    PlayerNumber, SeatInfo, Session,
    record::{bot_seed, house_bot},
    seat::MatchSeat,
};

pub struct Resumed {
    /// It records on from the journal's valid part. Whatever follows that must be cut off.
    pub session: Session,
    /// What was wrong after the valid part, other than a torn tail. The match should be aborted.
    pub damage: Option<JournalError>,
}

impl Session {
    /// Brings a match back from its own server's journal. After an error the journal must be left as it
    /// is, since another release may be able to go on with it.
    pub fn recover<F: Read + Seek>(
        open: impl Fn() -> io::Result<F>,
        join_code: Option<&str>,
    ) -> Result<Resumed, JournalError> {
        match Self::redo_journal(Recording::open_journal_near_end(open()?)?, true, join_code) {
            Err(JournalError::Io(cause)) => Err(cause.into()),
            outcome => outcome.or_else(|_| {
                Self::redo_journal(Recording::open_journal(open()?)?, false, join_code)
            }),
        }
    }

    fn redo_journal(
        mut journal: Recording<'_>,
        uses_snapshot: bool,
        join_code: Option<&str>,
    ) -> Result<Resumed, JournalError> {
        journal.require_known()?;
        let arena = Arena { join_code: join_code.map(String::from), ..journal.header.arena()? };
        let mut session = Self::from_header(&journal.header, arena)?;
        session.logs_mail = true;
        if let Some(snapshot) = uses_snapshot.then(|| journal.skip_to_last_snapshot()).flatten() {
            session
                .restore(&snapshot)
                .map_err(|cause| JournalError::Unreadable(cause.to_string()))?;
        }
        let damage = loop {
            match journal.next_entry() {
                Ok(Some(entry)) => {
                    session.check_hash(&entry, &journal.header)?;
                    session.redo(&entry);
                    session.note_mail_of_earlier_matches(&entry, &journal.header);
                }
                Ok(None) => break None,
                Err(damage @ JournalError::Damaged(_)) => break Some(damage),
                Err(error) => return Err(error),
            }
        };
        session.recorder = Some(Recorder::after(journal.valid_bytes()));
        session.reset_mailboxes();
        Ok(Resumed { session, damage })
    }

    /// A recording's match as it stood at a tick, on the lockstep clock. If it had ended by then,
    /// so has the fork.
    pub fn fork(
        mut recording: Recording<'_>,
        tick: u64,
        session_id: Arc<str>,
        is_recorded: bool,
    ) -> Result<Self, JournalError> {
        // The file may be a stranger's, so the session gets only entries that have been checked.
        let mut checker = Playback::new(&recording)?;
        let header = Header { session_id, ..recording.header.clone() };
        let arena = Arena { clock: Clock::Lockstep, refereed: false, ..header.arena()? };
        let mut session = Self::from_header(&header, arena)?;
        if is_recorded {
            session.begin_journal();
        }
        while let Some(entry) = recording.next_entry()? {
            let goes_further = matches!(entry, Entry::Step(_) | Entry::Abort { .. });
            if goes_further && session.tick() + TICKS_PER_STEP > tick {
                break;
            }
            if !entry.is_for_recovery() && !matches!(entry, Entry::View(_)) {
                checker.apply(&entry)?;
                session.redo(&entry);
                session.record(&entry);
            }
        }
        if !session.seats.is_sorted_by(|a, b| a.info.number < b.info.number) {
            return Err(JournalError::Damaged("its seats are out of order".into()));
        }
        for seat in session.seats.iter_mut().filter(|seat| seat.info.bot.is_none()) {
            seat.play = MatchSeat::default();
        }
        Ok(session)
    }

    /// The seats among `maxPlayers` that are still held, in order.
    pub fn contestants(&self) -> impl Iterator<Item = &SeatInfo> {
        self.present().filter(|seat| seat.role.is_counted()).map(|seat| &seat.info)
    }

    /// Gives a seat to a new house bot, or with none to an outside player. Its unit is unchanged.
    pub fn hand_over(&mut self, player: PlayerNumber, bot: Option<BotKind>) -> Result<(), Error> {
        let (unit, seed) = (self.unit_of(player)?, self.seed());
        let seat = &mut self.seats[unit];
        seat.info.bot = bot;
        seat.play = MatchSeat {
            bot: bot.map(|kind| house_bot(kind, player, seed)),
            ..MatchSeat::default()
        };
        Ok(())
    }

    /// Reseeds every house bot's random draws.
    pub fn reseed_bots(&mut self, seed: u64) {
        for seat in &mut self.seats {
            seat.play.bot.iter_mut().for_each(|bot| bot.reseed(bot_seed(seat.info.number, seed)));
        }
    }

    pub(crate) fn from_header(header: &Header, arena: Arena) -> Result<Self, JournalError> {
        let world = header.world(Arc::new(arena))?;
        Ok(Self {
            generation: header.generation,
            joins: header.earlier_joins,
            ..Self::around(world, Arc::clone(&header.session_id))
        })
    }

    /// A mail log goes on through a rematch, and the new journal has that part only in its snapshots.
    fn note_mail_of_earlier_matches(&mut self, entry: &Entry, header: &Header) {
        let first_id = self.first_id_of_match();
        if let (Entry::Join(join), Some(seat)) = (entry, self.seats.last_mut())
            && join.number <= header.earlier_joins
        {
            seat.mail_log.note_gap(first_id);
        }
    }

    pub(crate) fn check_hash(&self, entry: &Entry, header: &Header) -> Result<(), JournalError> {
        let Entry::Hash { tick, state_hash } = entry else { return Ok(()) };
        let found = self.state_hash();
        if found == *state_hash {
            return Ok(());
        }
        let what = format!("the state hash is {found}, and {state_hash} was recorded");
        Err(JournalError::mismatch(header.unsupported(), tick / TICKS_PER_STEP, *tick, &what))
    }

    pub(crate) fn redo(&mut self, entry: &Entry) {
        if let Entry::Step(_) = entry {
            self.open_step();
        }
        let stage = (self.world.has_started(), self.world.stages_passed());
        self.apply_entry(entry);
        if stage != (self.world.has_started(), self.world.stages_passed()) {
            // The bots that the stage calls for have entries of their own.
            self.world.take_bot_spawns();
            self.revise_baseline();
        }
        // Each withdrawal has an entry of its own too.
        self.answer_and_list_withdrawals();
    }

    /// For a session that will never play on by itself: the entries say what the bots did.
    pub(crate) fn redo_without_bots(&mut self, entry: &Entry) {
        self.redo(entry);
        if matches!(entry, Entry::Join(_)) {
            self.dismiss_bots();
        }
    }

    pub(crate) fn dismiss_bots(&mut self) {
        self.seats.iter_mut().for_each(|seat| seat.play.bot = None);
    }

    /// Empties the mailboxes. The journal does not say which items were delivered, and none may come twice.
    /// A client that does say gets the rest from the mail log.
    fn reset_mailboxes(&mut self) {
        let ranges = self.id_ranges();
        for seat in self.seats.iter_mut().filter(|seat| seat.info.bot.is_none()) {
            let MatchSeat { queue, requests, mut ids, stored, time_used, forfeit, .. } =
                std::mem::take(&mut seat.play);
            ids.use_up_range(ranges);
            seat.play = MatchSeat {
                queue,
                requests,
                ids,
                stored,
                time_used,
                forfeit,
                ..MatchSeat::default()
            };
        }
        self.excuse_outage();
        let tick = self.tick();
        self.announce(&NoticeKind::ServerRestarted { tick }.saying(format!(
            "The server restarted, and the match goes on from tick {tick}. Your mailbox was emptied, \
             but `lastFrameId` brings its mail back."
        )));
    }
}
