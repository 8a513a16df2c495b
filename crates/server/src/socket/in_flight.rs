//! How many frames a client has yet to read, which its answers to pings tell.
//!
//! The system takes a frame as soon as the client's machine has room for it, and that has room for many
//! seconds of them. Without this bound a slow bot would play in the past.

use std::time::Duration;

use tickpit_session::STEP;
use tokio::time::Instant;

// A frame counts as the steps that it stands for: one, unless the stream has asked for fewer frames.
const STEPS_PER_PING: u64 = 6;
/// Besides those that fit in a round trip.
const MAX_UNREAD_STEPS: u64 = 2 * STEPS_PER_PING;
const LONGEST_ROUND_TRIP: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct InFlight {
    sent: u64,
    next_ping: u64,
    /// The latest answer, and the quickest so far. A client that never answers has no bound.
    answered: Option<(u64, Duration)>,
    /// The ping that is being timed.
    timed: Option<(u64, Instant)>,
    /// Since when frames have been held back.
    pub full_since: Option<Instant>,
}

impl InFlight {
    /// Counts a frame. Returns the number for the ping that is to follow it, if one is.
    pub fn note_frame(&mut self, steps: u64) -> Option<u64> {
        self.sent += steps;
        if self.is_full() {
            self.full_since.get_or_insert_with(Instant::now);
        }
        (self.sent >= self.next_ping).then(|| {
            self.next_ping = self.sent + STEPS_PER_PING;
            self.timed.get_or_insert_with(|| (self.sent, Instant::now()));
            self.sent
        })
    }

    /// Returns false if no ping waited for this answer.
    pub fn note_pong(&mut self, number: u64) -> bool {
        let (read, mut round_trip) = self.answered.unwrap_or((0, LONGEST_ROUND_TRIP));
        if number <= read || number > self.sent {
            return false;
        }
        if let Some((_, at)) = self.timed.take_if(|(timed, _)| *timed <= number) {
            round_trip = round_trip.min(at.elapsed());
        }
        self.answered = Some((number, round_trip));
        self.full_since = self.is_full().then(Instant::now);
        true
    }

    pub fn is_full(&self) -> bool {
        self.answered.is_some_and(|(read, round_trip)| {
            self.sent - read >= MAX_UNREAD_STEPS + round_trip.div_duration_f32(STEP) as u64
        })
    }
}
