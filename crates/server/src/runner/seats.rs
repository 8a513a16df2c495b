//! What a runner does for one seat: joining, commands, and frames on request.

use std::{sync::Arc, time::Duration};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tickpit_protocol::{Command, CommandId, Error, JoinRequest, Joined, Phase, TilesMode};
use tickpit_session::{FrameRequest, PlayerNumber, SeatInfo};
use tickpit_store::Holder;

use super::{Runner, handle::Pulse};
use crate::{gate::Address, pace::Pace};

/// How far a client's frames may run ahead of the limit on bytes.
pub(super) const BYTES_BURST: Duration = Duration::from_millis(250);

const PATH_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'~');

pub(crate) enum Polled {
    /// The whole body of the reply.
    Frame(Vec<u8>),
    /// Nothing that the client waits for has happened yet. The match stands here.
    NotYet(Pulse),
    /// The seat has had all the bytes that it may, for this long.
    Held(Duration),
}

/// What a seat has been sent. It outlasts sockets, so that a new one escapes no limit.
#[derive(Default)]
pub(super) struct Traffic {
    /// What its latest poll was shown.
    polled: Option<Pulse>,
    bytes: Pace,
    has_been_held: bool,
}

impl Runner {
    pub fn join(
        &mut self,
        request: &JoinRequest,
        address: &Address,
    ) -> Result<(PlayerNumber, Joined), Error> {
        let seat = self.session.join(request, self.now())?;
        Ok((seat.number, self.hand_over(seat, address)))
    }

    /// Makes a seat's token, and tells its player where to play.
    pub fn hand_over(&mut self, seat: SeatInfo, address: &Address) -> Joined {
        let SeatInfo { number, player_id, gaii, team, .. } = seat;
        let holder = Holder::Player { number: number.0, gaii: gaii.clone(), team: team.clone() };
        let token = self.issue_token(holder);
        let path =
            format!("/api/arenas/{}/players/{}", self.id, utf8_percent_encode(&gaii, PATH_SEGMENT));
        let public_url = self.app.cluster.as_ref().and_then(|cluster| cluster.public_url.clone());
        let http = public_url.unwrap_or_else(|| address.http());
        Joined {
            arena_id: Arc::clone(&self.id),
            player_id,
            gaii,
            team,
            stream_url: format!("{}{path}/stream?token={token}", http.replacen("http", "ws", 1)),
            frame_url: format!("{http}{path}/frame"),
            actions_url: format!("{http}{path}/actions"),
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
        let missed_a_change = self.traffic.entry(player).or_default().polled.is_some_and(|seen| {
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
        if let Some(until) = self.seat_held_until(player, request.options.tiles) {
            return Ok(Polled::Held(until.saturating_sub(self.now())));
        }
        let mut body = Vec::from(r#"{"ok":true,"data":{"frame":"#);
        self.session.write_frame(player, request, &mut body)?;
        body.extend_from_slice(b"}}");
        self.count_frame(player, body.len());
        self.traffic.entry(player).or_default().polled = Some(pulse);
        Ok(Polled::Frame(body))
    }

    /// When the seat may have its next frame, if that is not now. The first time, it is told why.
    pub(super) fn seat_held_until(
        &mut self,
        player: PlayerNumber,
        tiles: TilesMode,
    ) -> Option<Duration> {
        let now = self.now();
        let traffic = self.traffic.get_mut(&player)?;
        let until = traffic.bytes.held_until(BYTES_BURST, now)?;
        if !std::mem::replace(&mut traffic.has_been_held, true) {
            let most = self.app.limits.seat_bytes_per_second;
            let mend =
                if tiles == TilesMode::Delta { "" } else { " Use tiles=delta for smaller ones." };
            let line =
                format!("Your frames pass {most} bytes a second, so they come less often.{mend}");
            self.session.advise(player, line);
        }
        Some(until)
    }

    pub(super) fn count_frame(&mut self, player: PlayerNumber, bytes: usize) {
        self.app.metrics.frames.inc();
        self.app.metrics.frame_bytes.inc_by(bytes as u64);
        let (most, now) = (self.app.limits.seat_bytes_per_second, self.now());
        self.traffic.entry(player).or_default().bytes.spend(bytes as u64, most, now);
    }
}
