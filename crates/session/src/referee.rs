//! A `refereed` match: nobody can keep its opponent waiting for long, and a forfeit ends it.

use std::time::Duration;

use tickpit_sim::UnitId;

use crate::{STARTUP_ALLOWANCE, Session, time_bank::TimeLimit};

impl Session {
    pub(crate) fn is_refereeing(&self) -> bool {
        self.arena().refereed && self.world.has_started() && !self.world.has_ended()
    }

    /// The time that a player has left to show up, or else for this turn. A bank grows with each quick
    /// answer, so by itself it would let a player that has gone hold the match for many minutes.
    pub(crate) fn referees_limit(&self, unit: UnitId) -> Option<(Duration, TimeLimit)> {
        let (arena, seat) = (self.arena(), &self.seats[unit]);
        let per_turn = arena.time_bank_seconds?.max(STARTUP_ALLOWANCE.as_secs_f64());
        let (seconds, limit) = match seat.has_arrived {
            false => (arena.lobby_seconds, TimeLimit::Arrival(arena.lobby_seconds)),
            true => (per_turn, TimeLimit::Turn(per_turn)),
        };
        let left = Duration::from_secs_f64(seconds).saturating_sub(seat.play.time_used.this_turn);
        arena.refereed.then_some((left, limit))
    }

    /// As in a tournament, one more turn is played first, in which the mode may name the winner.
    pub(crate) fn end_at_a_forfeit(&mut self) {
        let out = self.seats.iter().filter(|seat| seat.play.forfeit.is_some());
        let names = Vec::from_iter(out.map(|seat| &*seat.info.gaii)).join(" and ");
        if self.is_refereeing() && !names.is_empty() {
            self.play_turn();
            self.abort_because(format!("{names} forfeited"));
        }
    }
}
