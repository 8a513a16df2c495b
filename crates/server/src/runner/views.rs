//! What a runner tells those who watch its arena.

use std::sync::Arc;

use tickpit_geometry::round3;
use tickpit_protocol::{ArenaSummary, Error, ErrorCode, Frame, Phase, PlayerSummary, WorldView};
use tickpit_session::{PlayerNumber, SeatInfo};
use tickpit_text::unknown;

use super::Runner;
use crate::{
    auth::Caller,
    stages::{PlayTo, Source, StageKey, StageRequest},
};

impl Runner {
    pub fn summary(&self, caller: &Caller) -> ArenaSummary {
        let (session, arena) = (self.session(), self.session().arena());
        let players = session.players().map(|seat| PlayerSummary {
            player_id: seat.player_id.clone(),
            gaii: seat.gaii.clone(),
            team: seat.team.clone(),
            bot: seat.bot,
        });
        ArenaSummary {
            arena_id: Arc::clone(&self.id),
            name: arena.name.clone(),
            mode: arena.mode,
            clock: arena.clock,
            state: session.state(),
            max_players: arena.max_players,
            players: players.collect(),
            spectators: arena.spectators,
            private: arena.is_private(),
            keep: arena.keep,
            slowed_seconds: round3(session.slowed().as_secs_f64()),
            result: session.result().filter(|_| self.shows_outcome_to(caller)).cloned(),
            seed: caller.is_host().then(|| session.seed()),
            state_hash: caller.is_host().then(|| session.state_hash()),
        }
    }

    /// While a write fails, the match is shown as paused where clients last saw it.
    pub(super) fn summary_while_stalled(&self, caller: &Caller) -> Option<ArenaSummary> {
        self.write_failure.as_ref()?;
        let mut state = self.publisher.shown_state.clone();
        if state.phase == Phase::Live {
            state.phase = Phase::Paused;
        }
        Some(ArenaSummary { state, result: None, state_hash: None, ..self.summary(caller) })
    }

    /// Whether the match is over and the caller may know all about it.
    pub fn shows_outcome_to(&self, caller: &Caller) -> bool {
        self.session().phase() == Phase::Ended
            && (!self.session().arena().is_private() || caller.belongs_to(&self.id))
    }

    /// The world with no fog, and its map.
    pub fn world(&self) -> WorldView {
        let spectated_player_id = self.subscribers.spectated.clone();
        WorldView { spectated_player_id, ..self.session().spectate(&mut None) }
    }

    /// What a seat sees now. It leaves the seat's mailbox alone.
    pub fn peek(&self, player: PlayerNumber) -> Result<Frame, Error> {
        self.session().peek(player)
    }

    /// The seat that a request's `unit` names, by player id or else by gaii.
    pub fn find_unit(&self, name: &str) -> Result<&SeatInfo, Error> {
        let by_id = self.session().seats().find(|seat| &*seat.player_id == name);
        by_id.or_else(|| self.session().seat_named(name)).ok_or_else(|| {
            let message = unknown("unit", name, self.player_ids().into_iter());
            ErrorCode::NotFound.because(message).in_field("unit")
        })
    }

    fn player_ids(&self) -> Vec<&str> {
        self.session().players().map(|seat| &*seat.player_id).collect()
    }

    pub fn check_room_for_onlooker(&self, player: PlayerNumber) -> Result<(), Error> {
        self.subscribers.check_room_for_onlooker(player)
    }

    /// Picks the unit that spectators follow.
    pub fn follow(&mut self, player_id: Arc<str>) -> Result<(), Error> {
        let ids = self.player_ids();
        if !ids.contains(&&*player_id) {
            let message = unknown("player", &player_id, ids.into_iter());
            return Err(ErrorCode::NotFound.because(message).in_field("playerId"));
        }
        self.subscribers.spectated = Some(player_id);
        Ok(())
    }

    /// What a stage needs to play the match so far. With no `unit`, it follows the spectators' pick,
    /// or else the first unit that is up.
    pub fn stage_request(
        &mut self,
        unit: Option<&str>,
        look: Option<String>,
    ) -> Result<StageRequest, Error> {
        let picked = || self.find_unit(self.subscribers.spectated.as_deref()?).ok();
        let seat = match unit {
            Some(name) => self.find_unit(name)?,
            None => picked().or_else(|| self.session().first_living()).ok_or_else(|| {
                ErrorCode::NotFound
                    .because("the arena has no unit to watch; ask again once one has joined")
            })?,
        };
        let key = StageKey {
            session_id: Arc::clone(self.session().session_id()),
            unit: Arc::clone(&seat.player_id),
            look: look.filter(|look| *look != self.session().arena().look),
        };
        // The stage reads the store, so all of the journal must be there before the reply goes.
        self.record.collect_writes();
        let (store, length) = (Arc::clone(&self.context.store), self.session().journal_bytes());
        let source = Source::Journal { store, length };
        Ok(StageRequest { key, source, play_to: PlayTo::Latest, is_anonymous: false })
    }
}
