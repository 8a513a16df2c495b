//! What a runner does for one seat: joining, commands, and frames on request.

use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tickpit_protocol::{Command, CommandId, Error, JoinRequest, Joined, Phase};
use tickpit_session::{FrameRequest, PlayerNumber, SeatInfo};

use super::{Runner, handle::Pulse};
use crate::auth::Grant;

const PATH_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'~');

pub(crate) enum Polled {
    /// The whole body of the reply.
    Frame(Vec<u8>),
    /// Nothing that the client waits for has happened yet. The match stands here.
    NotYet(Pulse),
}

impl Runner {
    pub fn join(
        &mut self,
        request: &JoinRequest,
        address: &str,
    ) -> Result<(PlayerNumber, Joined), Error> {
        let seat = self.session.join(request, self.now())?;
        Ok((seat.number, self.hand_over(seat, address)))
    }

    /// Makes a seat's token, and tells its player where to play.
    pub fn hand_over(&mut self, seat: SeatInfo, address: &str) -> Joined {
        let SeatInfo { number, player_id, gaii, team, .. } = seat;
        let token = self.issue_token(|arena_id| Grant::Player {
            arena_id,
            number,
            gaii: Arc::clone(&gaii),
        });
        let path = format!(
            "{address}/api/arenas/{}/players/{}",
            self.id,
            utf8_percent_encode(&gaii, PATH_SEGMENT)
        );
        Joined {
            arena_id: Arc::clone(&self.id),
            player_id,
            gaii,
            team,
            stream_url: format!("ws://{path}/stream?token={token}"),
            frame_url: format!("http://{path}/frame"),
            actions_url: format!("http://{path}/actions"),
            watch_url: None,
            token,
        }
    }

    pub(super) fn attend(&mut self, player: PlayerNumber) {
        self.session.attend(player, self.now());
    }

    pub fn submit(&mut self, player: PlayerNumber, command: Command) -> Result<CommandId, Error> {
        self.attend(player);
        let was_awaited = self.session.is_awaiting(player);
        let outcome = self.session.submit(player, command, self.now());
        // A late answer has the turn wait for this player again, and its stream must be told.
        if !was_awaited && self.session.is_awaiting(player) {
            self.refresh_stream_of(player);
        }
        let metrics = &self.app.metrics;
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
        self.attend(player);
        let pulse = Pulse::of(&self.session);
        // A change of phase between two polls counts when waiting on would leave the client stuck.
        let missed_a_change = self.polled.get(&player).is_some_and(|&seen| {
            seen.generation != pulse.generation
                || (seen.phase != pulse.phase && self.session.is_awaiting(player))
        });
        if after_tick.is_some_and(|tick| pulse.tick <= tick)
            && pulse.phase != Phase::Ended
            && !missed_a_change
        {
            self.publish();
            return Ok(Polled::NotYet(pulse));
        }
        let body = self.wrapped_frame(r#"{"ok":true,"data":{"frame":"#, player, request, "}}")?;
        self.polled.insert(player, pulse);
        Ok(Polled::Frame(body))
    }

    pub(super) fn wrapped_frame(
        &mut self,
        opening: &str,
        player: PlayerNumber,
        request: &FrameRequest,
        closing: &str,
    ) -> Result<Vec<u8>, Error> {
        let mut text = Vec::from(opening);
        self.session.write_frame(player, request, &mut text)?;
        text.extend_from_slice(closing.as_bytes());
        self.app.metrics.frames.inc();
        self.app.metrics.frame_bytes.inc_by(text.len() as u64);
        Ok(text)
    }
}
