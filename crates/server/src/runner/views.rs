//! What a runner tells those who watch its arena.

use std::sync::Arc;

use tickpit_protocol::{Error, ErrorCode, Frame, Phase, WorldView};
use tickpit_session::{PlayerNumber, SeatInfo, Session};
use tickpit_text::unknown;

use super::{Runner, Sight};
use crate::{
    auth::Caller,
    stages::{PlayTo, Source, StageKey, StageRequest},
};

impl Runner {
    /// Whether the match is over and the caller may know all about it.
    pub fn shows_outcome_to(&self, caller: &Caller) -> bool {
        self.session().phase() == Phase::Ended
            && (!self.session().arena().is_private() || caller.belongs_to(&self.id))
    }

    /// The world with no fog, and its map. Once the match is over it has no delay.
    pub fn world(&self, sight: Sight) -> Result<WorldView, Error> {
        let shown = self.shown(sight)?;
        let spectated_player_id = self.subscribers.spectated.clone();
        let mut world = WorldView { spectated_player_id, ..shown.spectate(&mut None) };
        if sight == Sight::Public {
            shown.hide_secrets(&mut world);
        }
        Ok(world)
    }

    fn shown(&self, sight: Sight) -> Result<&Session, Error> {
        if self.session().result().is_some() {
            Ok(self.session())
        } else {
            sight.of(self.session())
        }
    }

    /// Refuses the public a view from which a scenario's secrets cannot be taken out: a stage, or the
    /// frames of a bot that the scenario may signal.
    pub fn check_secrets(&self, sight: Sight) -> Result<(), Error> {
        let shown = self.shown(sight).unwrap_or(self.session());
        if sight == Sight::Public && shown.has_secrets() {
            return Err(ErrorCode::Forbidden.because(
                "this would show what the scenario keeps from its players; send the arena's spectator token \
                 or the host's",
            ));
        }
        Ok(())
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
        sight: Sight,
    ) -> Result<StageRequest, Error> {
        let shown = self.shown(sight)?;
        self.check_secrets(sight)?;
        let is_delayed = sight == Sight::Public && self.session().has_spectator_delay();
        let play_to = if is_delayed && shown.result().is_none() {
            PlayTo::Frame(shown.tick())
        } else {
            PlayTo::Latest
        };
        let picked = || self.find_unit(self.subscribers.spectated.as_deref()?).ok();
        let seat = match unit {
            Some(name) => self.find_unit(name)?,
            None => picked().or_else(|| shown.first_living()).ok_or_else(|| {
                ErrorCode::NotFound
                    .because("the arena has no unit to watch; ask again once one has joined")
            })?,
        };
        let key = StageKey {
            session_id: Arc::clone(self.session().session_id()),
            unit: Arc::clone(&seat.player_id),
            look: look.filter(|look| *look != self.session().arena().look),
            is_delayed,
        };
        // The stage reads the store, so all of the journal must be there before the reply goes.
        self.record.collect_writes();
        let (store, length) = (Arc::clone(&self.context.store), self.session().journal_bytes());
        let source = Source::Journal { store, length };
        Ok(StageRequest { key, source, play_to, is_anonymous: false })
    }
}
