//! The session itself: what it holds, what it reports, and the host's hand on it.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use tickpit_arena::{Arena, Layout};
use tickpit_geometry::round3;
use tickpit_journal::{Entry, Recorder, Role};
use tickpit_protocol::{
    ArenaPatch, Error, ErrorCode, MatchEvent, MatchResult, Notice, Phase, State, WorldView, seconds,
};
use tickpit_sim::{Mail, Rules, SCENARIO_ID, Tally, UnitId, World};

use crate::{
    PlayerNumber, SeatInfo, audience::Audience, clock::Schedule, delay::Delayed, mailbox,
    seat::Seat,
};

/// What tells one match from another. The driver draws the id and the seed, since a session has no randomness.
#[derive(Debug, Clone)]
pub struct Identity {
    pub session_id: Arc<str>,
    /// Used unless the arena fixes its own.
    pub seed: u64,
    pub rules: Rules,
    /// What an earlier match drew from this seed. Another release may draw something else.
    pub layout: Option<Arc<Layout>>,
}

impl Identity {
    /// A match under the latest rules.
    pub fn new(session_id: impl Into<Arc<str>>, seed: u64) -> Self {
        Self { session_id: session_id.into(), seed, rules: Rules::LATEST, layout: None }
    }

    fn world(&self, arena: Arc<Arena>) -> World {
        let seed = arena.seed.unwrap_or(self.seed);
        let layout = self.layout.clone().unwrap_or_else(|| arena.plan.layout(seed));
        World::laid_out(arena, layout, seed, self.rules)
    }
}

#[derive(Clone)]
pub struct Session {
    /// What a rematch starts from. The world has its own, which a scenario may change.
    pub(crate) arena: Arc<Arena>,
    pub(crate) world: World,
    pub(crate) seats: Vec<Seat>,
    pub(crate) session_id: Arc<str>,
    pub(crate) generation: u32,
    pub(crate) joins: u32,
    pub(crate) has_seated_own_bots: bool,
    pub(crate) is_paused: bool,
    pub(crate) schedule: Schedule,
    /// See [`Session::align_steps`].
    pub(crate) aligns_steps: bool,
    /// See [`Session::answer_tersely`].
    pub(crate) terse_seats: BTreeSet<UnitId>,
    pub(crate) baseline_revision: Arc<str>,
    /// How many different baselines there have been.
    pub(crate) baselines: u64,
    pub(crate) edition: u64,
    /// See [`Session::arrangements`].
    pub(crate) arrangements: u64,
    pub(crate) result: Option<MatchResult>,
    pub(crate) recorder: Option<Recorder>,
    /// False for a match that is never resumed, whose journal only becomes a replay.
    pub(crate) takes_snapshots: bool,
    pub(crate) audience: Audience,
    /// How many ranges of frame ids this match has opened for all of its seats.
    pub(crate) id_ranges: u64,
    /// Whether outside players' seats have a mail log.
    pub(crate) logs_mail: bool,
    /// Each seat's budget of stored bytes, if it has one.
    pub(crate) seat_stored_bytes: Option<u64>,
    pub(crate) delayed: Option<Box<Delayed>>,
}

impl Session {
    /// An arena in its lobby, with its reserved seats taken.
    pub fn new(arena: Arc<Arena>, identity: Identity, now: Duration) -> Self {
        let mut session = Self::empty(arena, identity);
        session.open_lobby(now);
        session
    }

    /// As [`Session::new`], with a journal for the driver to [take](Session::take_journal).
    pub fn recorded(arena: Arc<Arena>, identity: Identity, now: Duration) -> Self {
        let mut session = Self::empty(arena, identity);
        session.begin_journal();
        session.open_lobby(now);
        session
    }

    fn empty(arena: Arc<Arena>, identity: Identity) -> Self {
        Self::around(identity.world(arena), identity.session_id)
    }

    /// A session of a world that nobody has joined.
    pub(crate) fn around(world: World, session_id: Arc<str>) -> Self {
        let mut session = Self {
            arena: Arc::clone(world.arena()),
            world,
            seats: Vec::new(),
            session_id,
            generation: 1,
            joins: 0,
            has_seated_own_bots: false,
            is_paused: false,
            schedule: Schedule::default(),
            aligns_steps: false,
            terse_seats: BTreeSet::new(),
            baseline_revision: Arc::default(),
            baselines: 0,
            edition: 0,
            arrangements: 0,
            result: None,
            recorder: None,
            takes_snapshots: true,
            audience: Audience::default(),
            id_ranges: 0,
            logs_mail: false,
            seat_stored_bytes: None,
            delayed: None,
        };
        session.revise_baseline();
        session
    }

    /// Turns on what only a server needs: mail for `lastFrameId`, each seat's budget of stored bytes, and
    /// the arena's delay for spectators.
    pub fn serve(&mut self, seat_stored_bytes: u64) {
        (self.logs_mail, self.seat_stored_bytes) = (true, Some(seat_stored_bytes));
        self.begin_delay();
    }

    pub fn session_id(&self) -> &Arc<str> {
        &self.session_id
    }

    /// Whether the arena has given out this number, in any of its matches.
    pub fn has_issued(&self, player: PlayerNumber) -> bool {
        player.0 <= self.joins
    }

    pub fn arena(&self) -> &Arc<Arena> {
        self.world.arena()
    }

    /// Rises whenever players are owed a new frame: after a step, a turn or a change of phase.
    pub fn edition(&self) -> u64 {
        self.edition
    }

    /// Rises with each change that is no step and no command, such as a join, a pause or the end.
    pub fn arrangements(&self) -> u64 {
        self.arrangements
    }

    pub fn tick(&self) -> u64 {
        self.world.tick()
    }

    pub fn seed(&self) -> u64 {
        self.world.seed()
    }

    pub fn state_hash(&self) -> String {
        self.world.state_hash()
    }

    pub fn phase(&self) -> Phase {
        match (self.world.has_started(), self.world.has_ended(), self.is_paused) {
            (_, true, _) => Phase::Ended,
            (false, ..) => Phase::Lobby,
            (true, false, is_paused) if is_paused || self.world.is_in_briefing() => Phase::Paused,
            (true, false, _) => Phase::Live,
        }
    }

    pub fn is_in_scenario_pause(&self) -> bool {
        self.world.is_in_briefing()
    }

    pub fn state(&self) -> State {
        State {
            phase: self.phase(),
            generation: self.generation,
            session_id: Arc::clone(&self.session_id),
            tick: self.tick(),
            time_seconds: round3(seconds(self.tick())),
            turn: self.turn(),
            awaiting_you: None,
            time_bank_seconds: None,
            frame_id: None,
        }
    }

    /// The seats of those who have not left, in the order of joining.
    pub fn players(&self) -> impl Iterator<Item = &SeatInfo> {
        self.present().map(|seat| &seat.info)
    }

    /// Every seat that the match has had, in the order of joining.
    pub fn seats(&self) -> impl Iterator<Item = &SeatInfo> {
        self.seats.iter().map(|seat| &seat.info)
    }

    /// The first seat whose unit is up, else the first of all.
    pub fn first_living(&self) -> Option<&SeatInfo> {
        let mut living = self.seats().enumerate().filter(|(unit, _)| self.world.is_up(*unit));
        living.next().map(|(_, seat)| seat).or_else(|| self.players().next())
    }

    pub(crate) fn present(&self) -> impl Iterator<Item = &Seat> {
        let seats = self.seats.iter().enumerate();
        seats
            .filter(|(unit, seat)| !seat.is_vacated && !self.world.has_left(*unit))
            .map(|(_, seat)| seat)
    }

    /// The seat that a name stands for: the latest, if its player left and another took the name.
    pub fn seat_named(&self, gaii: &str) -> Option<&SeatInfo> {
        self.seats.iter().rev().map(|seat| &seat.info).find(|seat| &*seat.gaii == gaii)
    }

    pub fn has_seat(&self, player: PlayerNumber) -> bool {
        self.unit_of(player).is_ok()
    }

    pub(crate) fn unit_of(&self, player: PlayerNumber) -> Result<UnitId, Error> {
        (self.seats.binary_search_by_key(&player, |seat| seat.info.number))
            .map_err(|_| ErrorCode::NotFound.because("this seat has been given up; join again"))
    }

    pub fn result(&self) -> Option<&MatchResult> {
        self.result.as_ref()
    }

    /// How a player is doing, through the fog. It is for rewards, and must not reach the player.
    pub fn tally(&self, player: PlayerNumber) -> Result<Tally, Error> {
        Ok(self.world.tally(self.unit_of(player)?))
    }

    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Changes whenever the map or the baseline does.
    pub fn map_version(&self) -> (u32, u64) {
        (self.generation, self.world.map_revision() + self.baselines)
    }

    /// The world with no fog. The map comes too, unless `map_seen` says that the reader has it.
    pub fn spectate(&self, map_seen: &mut Option<(u32, u64)>) -> WorldView {
        let map_version = self.map_version();
        let map =
            (map_seen.replace(map_version) != Some(map_version)).then(|| self.world.map().view());
        let agent_stats = map.is_some().then(|| Box::new(self.arena().agent_stats));
        WorldView { map, agent_stats, ..self.world.spectate(self.state()) }
    }

    /// Whether the match has a secret of its scenario that the public may not see.
    pub fn has_secrets(&self) -> bool {
        self.arena.has_secrets_after(self.world.stages_passed())
            || self.arena.keeps_answers_after_a_pass()
    }

    /// Takes out of a spectator's view all that could tell a secret of the scenario.
    pub fn hide_secrets(&self, view: &mut WorldView) {
        if !self.has_secrets() {
            return;
        }
        let is_scripted = |event: &MatchEvent| matches!(event, MatchEvent::Signal { from_id, .. } if &**from_id == SCENARIO_ID);
        view.events.retain(|timed| !is_scripted(&timed.event));
        if self.arena.hide_objectives {
            // A guide may be pointing at one.
            for timed in &mut view.events {
                if let MatchEvent::Signal { position, .. } = &mut timed.event {
                    *position = None;
                }
            }
            (view.zones, view.objects, view.corpses) = Default::default();
        }
    }

    /// Changes the units' stats, for this match and its rematches.
    pub fn reconfigure(&mut self, patch: &ArenaPatch) {
        self.apply_and_record(Entry::Reconfigure(Box::new(*patch)));
    }

    /// Holds the clock. Commands wait in their queues.
    pub fn pause(&mut self) -> Result<(), Error> {
        self.require_running("pause")?;
        if !self.is_paused {
            self.apply_and_record(Entry::Pause(true));
            self.edition += 1;
        }
        Ok(())
    }

    pub fn resume(&mut self, now: Duration) -> Result<(), Error> {
        self.require_running("resume")?;
        if self.is_paused {
            self.apply_and_record(Entry::Pause(false));
            self.restart_clock(now);
            self.edition += 1;
        }
        Ok(())
    }

    pub(crate) fn require_running(&self, verb: &str) -> Result<(), Error> {
        match self.phase() {
            Phase::Lobby => Err(ErrorCode::WrongPhase
                .because(format!("cannot {verb} in the lobby; start the match first"))),
            Phase::Ended => Err(match_ended()),
            Phase::Live | Phase::Paused => Ok(()),
        }
    }

    /// The host ends the match, with no winner.
    pub fn abort(&mut self) {
        self.end_early(None, false);
    }

    /// The match cannot go on, for a cause that its result will give.
    pub fn abort_because(&mut self, cause: String) {
        self.end_early(Some(cause), false);
    }

    /// Ends the match after a panic, which may have left the world in the middle of a step.
    pub fn abort_after_fault(&mut self) {
        self.end_early(Some("a fault in the server ended the match".into()), true);
    }

    fn end_early(&mut self, cause: Option<String>, is_fault: bool) {
        if self.result.is_none() {
            self.apply_and_record(Entry::Abort { cause: cause.clone(), is_fault });
            self.answer_unplayable_commands();
            self.conclude(cause);
            self.edition += 1;
        }
    }

    /// A rematch: back to the lobby with the same seats. It has a journal of its own, so take the
    /// last of the old one first.
    pub fn reset(&mut self, identity: Identity, now: Duration) {
        self.world = identity.world(Arc::clone(&self.arena));
        self.session_id = identity.session_id;
        self.generation += 1;
        self.is_paused = false;
        self.result = None;
        self.schedule = Schedule::default();
        self.id_ranges = 0;
        self.terse_seats.clear();
        self.audience.reset();
        self.edition += 1;
        // Stages name their bots' corpses by id, so those bots must get the same ids again.
        self.joins -=
            self.seats.iter().rev().take_while(|seat| seat.role == Role::Summoned).count() as u32;
        if self.recorder.is_some() {
            self.begin_journal();
        }
        let returns = |seat: &Seat| !seat.is_vacated && seat.role != Role::Summoned;
        let earlier_seats = std::mem::take(&mut self.seats);
        self.revise_baseline();
        if self.delayed.is_some() {
            self.begin_delay();
        }
        for seat in earlier_seats.into_iter().filter(returns) {
            self.seat_again(seat);
        }
        self.review_lobby(now);
    }

    /// Moves what the world's latest change has to tell into the mailboxes.
    pub(crate) fn deliver_news(&mut self) {
        let ids = self.id_ranges();
        let (capacity, seats) = (mailbox::capacity(self.seats.len()), &mut self.seats);
        let is_terse = |unit| self.terse_seats.contains(&unit);
        self.world.news_terse_for(is_terse, |unit, mail| {
            self.audience.copy_to_onlookers(unit, &mail, capacity);
            seats[unit].put_mail(mail, capacity, self.logs_mail.then_some(ids));
        });
        self.audience.note_events(&self.world);
    }

    /// Tells every outside player something that the world knows nothing of.
    pub fn announce(&mut self, notice: &Notice) {
        for unit in 0..self.seats.len() {
            if self.seats[unit].info.bot.is_none() {
                self.tell(unit, notice.clone());
            }
        }
    }

    /// Tells one player something that the world knows nothing of.
    pub fn notify(&mut self, player: PlayerNumber, notice: Notice) {
        if let Ok(unit) = self.unit_of(player) {
            self.tell(unit, notice);
        }
    }

    pub(crate) fn tell(&mut self, unit: UnitId, notice: Notice) {
        let capacity = mailbox::capacity(self.seats.len());
        let mail = Mail::Notice(notice);
        self.audience.copy_to_onlookers(unit, &mail, capacity);
        let ids = self.logs_mail.then_some(self.id_ranges());
        self.seats[unit].put_mail(mail, capacity, ids);
    }
}

pub(crate) fn match_ended() -> Error {
    ErrorCode::MatchEnded
        .because("the match has ended; join another, or have the host reset this one")
}
