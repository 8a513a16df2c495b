//! The limit on the bytes that a seat is sent. It outlasts sockets, so a new socket cannot escape it.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tickpit_protocol::{Notice, NoticeKind, TilesMode};
use tickpit_session::PlayerNumber;

use super::RunnerContext;
use crate::rate_limit::RateLimit;

/// How far a client's frames may run ahead of the limit.
pub(super) const BYTES_BURST: Duration = Duration::from_millis(250);

pub(super) struct Traffic {
    context: Arc<RunnerContext>,
    seats: BTreeMap<PlayerNumber, SeatTraffic>,
}

#[derive(Default)]
struct SeatTraffic {
    bytes: RateLimit,
    has_been_told: bool,
}

impl Traffic {
    pub fn new(context: Arc<RunnerContext>) -> Self {
        Self { context, seats: BTreeMap::new() }
    }

    pub fn bytes_per_second(&self) -> u64 {
        self.context.limits.seat_bytes_per_second
    }

    pub fn count_frame(&mut self, player: PlayerNumber, bytes: usize, now: Duration) {
        self.context.metrics.frames.inc();
        self.context.metrics.frame_bytes.inc_by(bytes as u64);
        let per_second = self.bytes_per_second();
        self.seats.entry(player).or_default().bytes.spend(bytes as u64, per_second, now);
    }

    /// When the seat may have its next frame, if that is not now. The first time, `tell` gets a notice
    /// for the player that says why.
    pub fn held_until(
        &mut self,
        player: PlayerNumber,
        tiles: TilesMode,
        now: Duration,
        tell: impl FnOnce(Notice),
    ) -> Option<Duration> {
        let seat = self.seats.get_mut(&player)?;
        let until = seat.bytes.held_until(BYTES_BURST, now)?;
        if !std::mem::replace(&mut seat.has_been_told, true) {
            let bytes_per_second = self.bytes_per_second();
            let fix =
                if tiles == TilesMode::Delta { "" } else { " Use tiles=delta for smaller ones." };
            let line = format!(
                "Your frames pass {bytes_per_second} bytes a second, so they come less often.{fix}"
            );
            tell(NoticeKind::FramesThrottled { bytes_per_second }.saying(line));
        }
        Some(until)
    }

    pub fn retain(&mut self, has_seat: impl Fn(PlayerNumber) -> bool) {
        self.seats.retain(|&player, _| has_seat(player));
    }
}
