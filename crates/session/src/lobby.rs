//! Joining, leaving, and the start.

use std::{sync::Arc, time::Duration};

use tickpit_arena::Spawn;
use tickpit_journal::{Entry, Join, MAX_JOINS, Role};
use tickpit_protocol::{BotKind, Clock, Error, ErrorCode, JoinRequest, Phase};
use tickpit_sim::{Entrant, UnitId};
use tickpit_text::{check_player_name, check_printable, quote};

use crate::{PlayerNumber, SeatInfo, Session, seat::Seat, session::match_ended};

/// The longest `gaii` that a request may have.
const MAX_NAME_CHARACTERS: usize = 128;

impl Session {
    /// Seats an outside player.
    pub fn join(&mut self, request: &JoinRequest, now: Duration) -> Result<SeatInfo, Error> {
        self.admit(request, None, now)
    }

    fn admit(
        &mut self,
        request: &JoinRequest,
        bot: Option<BotKind>,
        now: Duration,
    ) -> Result<SeatInfo, Error> {
        check_player_name(&request.gaii).map_err(|why| Error::invalid("gaii", &why))?;
        check_printable(request.team.as_deref().unwrap_or_default())
            .map_err(|why| Error::invalid("team", &why))?;
        self.check_invitation(request)?;
        let gaii = self.free_name(request)?;
        let stand_in = self.seat_to_give_way(request.team.as_deref());
        self.check_room(stand_in.is_some())?;
        let team = request
            .team
            .as_deref()
            .map(|team| self.check_team(team, stand_in.is_some()))
            .transpose()?;
        if let Some(stand_in) = stand_in {
            self.leave(stand_in, now)?;
        }
        // Those who withdrew would be back for a rematch, unless their place has gone to another.
        for unit in 0..self.seats.len() {
            if self.world.has_left(unit) {
                self.vacate(unit);
            }
        }
        let seat = self.add_seat(gaii, team, bot, Role::Player, None);
        self.review_lobby(now);
        Ok(seat)
    }

    fn free_name(&self, request: &JoinRequest) -> Result<Arc<str>, Error> {
        let is_free = |name: &String| self.players().all(|seat| *seat.gaii != **name);
        // An account owns its name with any such number, so this changes no seat's owner.
        let numbered =
            (2..).map(|number| format!("{} #{number}", request.gaii)).take_while(|name| {
                request.rename_if_taken && name.chars().count() <= MAX_NAME_CHARACTERS
            });
        let name = [request.gaii.clone()].into_iter().chain(numbered).find(is_free);
        name.map(Arc::from).ok_or_else(|| {
            let message =
                format!("{} is taken in this arena; choose another gaii", quote(&request.gaii));
            ErrorCode::GaiiTaken.because(message).in_field("gaii")
        })
    }

    /// Whether a player with a free name, and the join code if there is one, would get a seat.
    pub fn is_joinable(&self) -> bool {
        self.arena().seats.is_empty()
            && self.check_room(self.seat_to_give_way(None).is_some()).is_ok()
    }

    /// Gives the next free seat to a house bot.
    pub fn join_bot(
        &mut self,
        kind: BotKind,
        team: Option<Arc<str>>,
        now: Duration,
    ) -> Result<SeatInfo, Error> {
        self.check_room(false)?;
        let seat = self.add_bot(kind, team, Role::Player, None);
        self.review_lobby(now);
        Ok(seat)
    }

    /// As [`Session::join`], with a house bot to play the seat.
    pub fn join_as_bot(
        &mut self,
        request: &JoinRequest,
        kind: BotKind,
        now: Duration,
    ) -> Result<SeatInfo, Error> {
        self.admit(request, Some(kind), now)
    }

    /// Gives up a seat, even when its unit is stunned.
    pub fn leave(&mut self, player: PlayerNumber, now: Duration) -> Result<(), Error> {
        let unit = self.unit_of(player)?;
        let is_forfeit = self.is_refereeing() && self.world.is_playing(unit);
        self.vacate(unit);
        let reason = format!("it left the match (turn {})", self.turn().unwrap_or(0));
        self.take_out(unit, is_forfeit.then_some(reason), now);
        self.end_at_a_forfeit();
        Ok(())
    }

    fn take_out(&mut self, unit: UnitId, forfeit: Option<String>, now: Duration) {
        // Time spent waiting for this player must not count as the server being late.
        if self.is_waiting_for(unit) == Some(true) && self.awaited().count() == 1 {
            self.restart_clock(now);
        }
        self.apply_and_record(Entry::Leave { unit, forfeit });
        self.answer_unplayable_commands();
        self.review_lobby(now);
    }

    pub(crate) fn vacate(&mut self, unit: UnitId) {
        let Seat { has_arrived, is_vacated: false, .. } = self.seats[unit] else { return };
        self.apply_and_record(Entry::Seat { unit, has_arrived, is_vacated: true });
    }

    /// Puts a player out of this match, for a reason that the result will give.
    pub fn forfeit(&mut self, player: PlayerNumber, reason: String, now: Duration) {
        if let Ok(unit) = self.unit_of(player) {
            self.take_out(unit, Some(reason), now);
        }
    }

    /// Starts the match, with house bots in the empty seats if the arena asks for them.
    /// A match that is already running is left as it is.
    pub fn start(&mut self, now: Duration) -> Result<(), Error> {
        match self.phase() {
            Phase::Lobby => {}
            Phase::Ended => return Err(match_ended()),
            Phase::Live | Phase::Paused => return Ok(()),
        }
        let arena = Arc::clone(self.arena());
        if arena.is_scenario() && !self.present().any(|seat| seat.role == Role::Player) {
            return Err(ErrorCode::WrongPhase.because("a scenario needs a player; seat one first"));
        }
        if let Some(kind) = arena.fill_with_bots {
            for _ in self.attending_count()..arena.max_players {
                let team = self.default_team();
                let kind =
                    if self.could_earn_the_pass(team.as_ref()) { BotKind::Idle } else { kind };
                self.add_bot(kind, team, Role::StandIn, None);
            }
        }
        if !std::mem::replace(&mut self.has_seated_own_bots, true) {
            for entry in &arena.bots {
                (0..entry.count()).for_each(|_| {
                    _ = self.add_bot(entry.kind, entry.team.clone(), Role::Resident, None)
                });
            }
        }
        let is_empty = self.players().next().is_none() && !self.world.allows_late_join();
        if is_empty {
            return Err(
                ErrorCode::WrongPhase.because("nobody has joined; seat a player or a bot first")
            );
        }
        self.apply_and_record(Entry::Start {});
        self.follow_scenario();
        self.restart_clock(now);
        self.edition += 1;
        Ok(())
    }

    /// Whether a unit of this team is on the side that a scenario tests.
    fn could_earn_the_pass(&self, team: Option<&Arc<str>>) -> bool {
        let mut players = self.present().filter(|seat| seat.role == Role::Player);
        self.arena().is_scenario()
            && (team.is_none() || players.any(|seat| seat.info.team.as_ref() == team))
    }

    /// Does the session's part of what a stage has just changed.
    pub(crate) fn follow_scenario(&mut self) {
        for bot_spawn in self.world.take_bot_spawns() {
            self.add_bot(bot_spawn.kind, bot_spawn.team.clone(), Role::Summoned, bot_spawn.spawn());
        }
        self.revise_baseline();
    }

    pub(crate) fn open_lobby(&mut self, now: Duration) {
        for seat in &Arc::clone(self.arena()).seats {
            self.add_seat(Arc::clone(&seat.gaii), seat.team.clone(), seat.bot, Role::Player, None);
        }
        self.review_lobby(now);
    }

    /// Notes that a player has shown up. A reserved seat counts toward the start only from then on.
    pub fn attend(&mut self, player: PlayerNumber, now: Duration) {
        let Ok(unit) = self.unit_of(player) else { return };
        if let Seat { has_arrived: false, is_vacated, .. } = self.seats[unit] {
            self.apply_and_record(Entry::Seat { unit, has_arrived: true, is_vacated });
            self.review_lobby(now);
        }
        self.keep_ids_in_range(unit);
    }

    /// Starts a full lobby, and starts or stops the countdown of one that is not.
    pub(crate) fn review_lobby(&mut self, now: Duration) {
        let arena = self.arena();
        if self.phase() != Phase::Lobby || arena.clock == Clock::Manual || !arena.auto_start {
            return;
        }
        let arrived =
            self.present().filter(|seat| seat.role.is_counted() && seat.has_arrived).count() as u32;
        let expected =
            if arena.seats.is_empty() { arena.max_players } else { self.attending_count().max(1) };
        let wait = Duration::from_secs_f64(arena.lobby_seconds);
        if arrived >= expected || arena.refereed {
            self.start_if_anyone_is_here(now);
        } else if arrived >= arena.min_players {
            self.schedule.lobby_ends.get_or_insert(now + wait);
        } else {
            self.schedule.lobby_ends = None;
        }
    }

    /// An empty lobby cannot start. Its countdown begins again with the next join.
    pub(crate) fn start_if_anyone_is_here(&mut self, now: Duration) {
        if self.start(now).is_err() {
            self.schedule.lobby_ends = None;
        }
    }

    /// Changes with each join and each departure.
    pub fn roster_version(&self) -> (usize, usize) {
        (self.seats.len(), self.present().count())
    }

    fn attending_count(&self) -> u32 {
        self.present().filter(|seat| seat.role.is_counted()).count() as u32
    }

    fn check_invitation(&self, request: &JoinRequest) -> Result<(), Error> {
        let arena = self.arena();
        if !arena.seats.is_empty() {
            let message = "every seat in this arena is reserved; ask its host for your token";
            return Err(ErrorCode::ArenaFull.because(message));
        }
        if arena.join_code.is_some() && arena.join_code != request.join_code {
            let message = "this arena is private; send the `joinCode` that its host gave you";
            return Err(ErrorCode::WrongJoinCode.because(message).in_field("joinCode"));
        }
        Ok(())
    }

    /// In a full arena that takes latecomers, the house bot whose seat a new player gets.
    fn seat_to_give_way(&self, team: Option<&str>) -> Option<PlayerNumber> {
        let is_full =
            self.world.allows_late_join() && self.attending_count() >= self.arena().max_players;
        let stand_ins = self.present().filter(|seat| is_full && seat.role == Role::StandIn);
        stand_ins.max_by_key(|seat| seat.info.team.as_deref() == team).map(|seat| seat.info.number)
    }

    fn check_room(&self, takes_a_bots_seat: bool) -> Result<(), Error> {
        let most = self.arena().max_players;
        match self.phase() {
            Phase::Ended => Err(match_ended()),
            _ if self.attending_count() >= most && !takes_a_bots_seat => Err(ErrorCode::ArenaFull
                .because(format!("all {most} seats are taken; join another arena"))),
            Phase::Live | Phase::Paused if !self.world.allows_late_join() => {
                Err(ErrorCode::AlreadyStarted.because("the match has started; join another arena"))
            }
            _ if self.seats.len() >= MAX_JOINS => Err(ErrorCode::ArenaFull
                .because(format!("a match takes {MAX_JOINS} joins; join another arena"))),
            _ => Ok(()),
        }
    }

    fn add_bot(
        &mut self,
        kind: BotKind,
        team: Option<Arc<str>>,
        role: Role,
        spawn: Option<Spawn>,
    ) -> SeatInfo {
        let mut names = (self.joins + 1..).map(|number| format!("{kind}-{number}"));
        let gaii = names.find(|name| self.seat_named(name).is_none()).unwrap_or_default();
        self.add_seat(gaii.into(), team, Some(kind), role, spawn)
    }

    fn add_seat(
        &mut self,
        gaii: Arc<str>,
        team: Option<Arc<str>>,
        bot: Option<BotKind>,
        role: Role,
        spawn: Option<Spawn>,
    ) -> SeatInfo {
        let number = self.joins + 1;
        let info = SeatInfo {
            number: PlayerNumber(number),
            player_id: PlayerNumber(number).player_id(),
            gaii,
            team: team.or_else(|| self.default_team()),
            bot,
        };
        let has_arrived = bot.is_some() || self.arena().seats.is_empty();
        self.apply_and_record(self.joining(info.clone(), role, spawn, has_arrived, 0));
        info
    }

    /// Gives a seat of the last match its unit in the rematch.
    pub(crate) fn seat_again(&mut self, earlier: Seat) {
        let Seat { info, role, has_arrived, commands_sent, has_stream, mail_log, play, .. } =
            earlier;
        self.apply_and_record(self.joining(info, role, None, has_arrived, commands_sent));
        // A client keeps its baseline through a rematch; a house bot is a new one, and has none.
        if let Some(seat) = self.seats.last_mut().filter(|seat| seat.info.bot.is_none()) {
            (seat.has_stream, seat.mail_log) = (has_stream, mail_log);
            seat.play.delivery = play.delivery.for_rematch();
        }
    }

    fn joining(
        &self,
        SeatInfo { number, player_id, gaii, team, bot }: SeatInfo,
        role: Role,
        spawn: Option<Spawn>,
        has_arrived: bool,
        commands_sent: u32,
    ) -> Entry {
        // What a house bot does in an empty seat must not count for a scenario's players.
        let is_player = role == Role::Player || role.is_counted() && !self.arena().is_scenario();
        let entrant = Entrant { id: player_id, gaii, team, is_player, spawn };
        Entry::Join(Box::new(Join {
            entrant,
            number: number.0,
            role,
            bot,
            has_arrived,
            commands_sent,
        }))
    }
}
