//! What a runner does for one client: joining, leaving, commands, streams, and frames on request.

use std::{sync::Arc, time::Duration};

use tickpit_protocol::{Command, CommandId, Error, ErrorCode, JoinRequest, Phase};
use tickpit_random::new_token;
use tickpit_session::{FrameRequest, PlayerNumber, SeatInfo};
use tickpit_store::{Change, Holder, StoredToken, hash_of};
use tickpit_text::quote;

use super::{Progress, Runner, StreamKind, subscribers::Recipients};
use crate::{addresses::Client, socket::SocketWriter};

/// A seat, with the token that its player is to be given.
pub(crate) struct NewSeat {
    pub arena_id: Arc<str>,
    pub info: SeatInfo,
    pub token: String,
}

pub(crate) enum Polled {
    /// The whole body of the reply.
    Frame(Vec<u8>),
    /// Nothing that the client waits for has happened yet. The match stands here.
    NotYet(Progress),
    /// The seat has had all the bytes that it may have, for this long.
    Held(Duration),
}

impl Runner {
    pub fn join(
        &mut self,
        request: &JoinRequest,
        client: Client,
        owner: Option<Arc<str>>,
    ) -> Result<NewSeat, Error> {
        client.check_room_for_a_seat()?;
        let now = self.now();
        let seat = self.record.session.join(request, now)?;
        self.billing.seats.insert(seat.number, client);
        Ok(self.issue_seat(seat, new_token(), owner))
    }

    /// As the arena opens: the seats that its file reserves, each of which needs a token.
    pub fn reserved_seats(&self) -> Vec<SeatInfo> {
        self.session().players().filter(|seat| seat.bot.is_none()).cloned().collect()
    }

    /// Makes this token open the seat, and also the key of the account that owns it.
    pub fn issue_seat(
        &mut self,
        info: SeatInfo,
        token: String,
        owner: Option<Arc<str>>,
    ) -> NewSeat {
        let (number, gaii, team, hash) =
            (info.number.0, info.gaii.clone(), info.team.clone(), hash_of(&token));
        self.add_token(StoredToken { hash, holder: Holder::Player { number, gaii, team } });
        if let Some(account) = owner {
            self.record.writes.add_change(Change::OwnSeat { token: hash, account });
        }
        NewSeat { arena_id: Arc::clone(&self.id), info, token }
    }

    /// The latest seat that was taken under this name.
    pub fn player_named(&self, gaii: &str) -> Result<PlayerNumber, Error> {
        self.session().seat_named(gaii).map(|seat| seat.number).ok_or_else(|| {
            ErrorCode::NotFound.because(format!(
                "nobody here is called {}; GET the arena for its players",
                quote(gaii)
            ))
        })
    }

    pub fn remove_player(&mut self, player: PlayerNumber) -> Result<(), Error> {
        let now = self.now();
        self.record.session.leave(player, now)
    }

    pub fn submit(&mut self, player: PlayerNumber, command: Command) -> Result<CommandId, Error> {
        let now = self.now();
        let session = &mut self.record.session;
        session.attend(player, now);
        let was_awaited = session.is_awaiting(player);
        let outcome = session.submit(player, command, now);
        // A late answer makes the turn wait for this player again, and its stream must be told.
        if !was_awaited && session.is_awaiting(player) {
            self.subscribers.refresh(player);
        }
        let metrics = &self.context.metrics;
        if outcome.is_ok() { &metrics.commands } else { &metrics.refused_commands }.inc();
        outcome
    }

    /// A frame over HTTP, unless the client waits for a tick that has not come.
    pub fn poll(
        &mut self,
        player: PlayerNumber,
        request: &FrameRequest,
        after_tick: Option<u64>,
    ) -> Result<Polled, Error> {
        let now = self.now();
        let (session, traffic) = (&mut self.record.session, &mut self.subscribers.traffic);
        session.attend(player, now);
        let progress = Progress::of(session);
        // A change of phase between two polls counts if waiting longer would leave the client stuck.
        let missed_a_change = self.last_polls.get(&player).is_some_and(|seen| {
            seen.generation != progress.generation
                || (seen.phase != progress.phase && session.is_awaiting(player))
        });
        if after_tick.is_some_and(|tick| progress.tick <= tick)
            && progress.phase != Phase::Ended
            && !missed_a_change
        {
            self.publish();
            return Ok(Polled::NotYet(progress));
        }
        let tell = |why| session.notify(player, why);
        if let Some(until) = traffic.held_until(player, request.options.tiles, now, tell) {
            return Ok(Polled::Held(until.saturating_sub(now)));
        }
        let mut body = Vec::from(r#"{"ok":true,"data":{"frame":"#);
        session.write_frame(player, request, &mut body)?;
        body.extend_from_slice(b"}}");
        traffic.count_frame(player, body.len(), now);
        self.last_polls.insert(player, progress);
        Ok(Polled::Frame(body))
    }

    /// Opens a stream, sends its first frame, and returns its id.
    pub fn connect(&mut self, kind: StreamKind, writer: Arc<SocketWriter>) -> Result<u64, Error> {
        let now = self.now();
        let id = self.subscribers.add(&mut self.record.session, kind, writer)?;
        if let StreamKind::Player { player, .. } = kind {
            self.record.session.attend(player, now);
        }
        self.offer_frame(id);
        Ok(id)
    }

    pub fn disconnect(&mut self, id: u64) {
        self.subscribers.remove(&mut self.record.session, id);
    }

    /// Sends the stream a frame at once, with all that a first frame has.
    pub fn resync(&mut self, id: u64) -> Result<(), Error> {
        self.subscribers.start_over(&mut self.record.session, id)?;
        self.offer_frame(id);
        Ok(())
    }

    /// Sends the stream the current frame: now, or once all that the frame would show is stored.
    pub fn offer_frame(&mut self, id: u64) {
        let now = self.now();
        match self.record.stored() {
            Some(mut stored) => self.subscribers.send(&mut stored, Recipients::One(id), now),
            None => self.subscribers.are_owed = true,
        }
    }
}
