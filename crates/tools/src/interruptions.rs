//! When a call that plays several turns stops and hands back to the model.

use std::sync::Arc;

use tickpit_geometry::DVec2;
use tickpit_protocol::{NoticeKind, Outcome};

use crate::{Seat, things, view};

/// The share of a full reserve that one call may lose before it asks the model.
const MOST_ENERGY_LOST: f64 = 0.15;

/// A unit that stays within this distance for this long is getting no further.
const STALL_METERS: f64 = 0.5;
const STALL_TURNS: u32 = 3;
const STALL_SECONDS: f64 = 2.0;

pub(crate) fn is_still(seat: &Seat) -> bool {
    seat.frame.observation.me.velocity.xy().length() < view::STILL_METERS_PER_SECOND
}

/// What a seat knew before a turn.
#[derive(Default)]
struct Before {
    results: usize,
    notices: usize,
    hits: usize,
    signals: usize,
    things: usize,
    enemies: Vec<Arc<str>>,
    is_outside_ring: bool,
}

pub(crate) struct Watch {
    pub turns: u32,
    max_turns: u32,
    /// The index in the seat's mail of this call's first result.
    first_result: usize,
    energy: f64,
    /// Where and when the unit last got further: the place, the turn of this call, and the game's time.
    progress: (DVec2, u32, f64),
    before: Before,
}

impl Watch {
    pub fn new(seat: &Seat, max_turns: Option<u32>) -> Self {
        let me = &seat.frame.observation.me;
        Self {
            turns: 0,
            max_turns: max_turns.unwrap_or(1),
            first_result: seat.mail.results.len(),
            energy: me.energy_reserve,
            progress: (me.position.xy(), 0, seat.frame.state.time_seconds),
            before: Before::default(),
        }
    }

    pub fn was_asked_for_more_turns(&self) -> bool {
        self.max_turns > 1
    }

    pub fn before_turn(&mut self, seat: &Seat) {
        let (mail, seen) = (&seat.mail, &seat.frame.observation);
        self.turns += 1;
        self.before = Before {
            results: mail.results.len(),
            notices: mail.notices.len(),
            hits: mail.hits.len(),
            signals: mail.signals.len() + mail.overheard.len(),
            things: seat.known_things.len(),
            enemies: things::enemies(seen).map(|enemy| Arc::clone(&enemy.id)).collect(),
            is_outside_ring: is_outside_ring(seat),
        };
    }

    /// What has happened in the turn that the model would want to answer.
    pub fn interruption(&self, seat: &Seat, has_run: bool) -> Option<String> {
        let (mail, seen, before) = (&seat.mail, &seat.frame.observation, &self.before);
        let notices = || mail.notices[before.notices..].iter().map(|notice| &notice.kind);
        let has_failed = mail.results[before.results..].iter().any(|result| {
            !matches!(result.outcome, Outcome::Ok | Outcome::Blocked | Outcome::FullStunned)
        });
        let lost = self.energy - seen.me.energy_reserve;
        let reasons = [
            (seat.has_ended(), "the match is over"),
            (!has_run, "the turn is waiting for others"),
            (!seen.me.alive, "you are down"),
            (notices().any(|it| matches!(it, NoticeKind::StageBegun { .. })), "a stage has begun"),
            (mail.hits.len() > before.hits, "you were hit"),
            (mail.signals.len() + mail.overheard.len() > before.signals, "a signal came"),
            (
                things::enemies(seen).any(|it| !before.enemies.contains(&it.id)),
                "an enemy came into sight",
            ),
            (seat.known_things.len() > before.things, "something new came into sight"),
            (has_failed, "an action failed"),
            (notices().any(is_worth_stopping_for), "there is an event to read"),
            (is_outside_ring(seat) && !before.is_outside_ring, "you are outside the ring"),
            (
                lost > MOST_ENERGY_LOST * seat.baseline.agent_stats.max_energy,
                "your energy has fallen",
            ),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason.into())
    }

    pub fn stall(&mut self, seat: &Seat) -> Option<String> {
        let (here, now) = (seat.frame.observation.me.position.xy(), seat.frame.state.time_seconds);
        let (place, turn, time) = self.progress;
        if place.distance(here) > STALL_METERS {
            self.progress = (here, self.turns, now);
            return None;
        }
        (self.turns - turn >= STALL_TURNS && now - time >= STALL_SECONDS)
            .then(|| "you are getting no further; `act` with `scan` or `move` may help".into())
    }

    pub fn limit(&self, seat: &Seat) -> Option<String> {
        let is_late = seat.link.is_overdue().then(|| "the call has taken as long as it may".into());
        (self.turns >= self.max_turns).then(|| "that is `maxTurns`".into()).or(is_late)
    }

    /// Of the results after this call's first command, keeps only the failures of its last.
    pub fn drop_routine_results(&self, seat: &mut Seat) {
        let first = seat.mail.results.get(self.first_result).map(|result| result.command_id);
        let mut indexes = 0..;
        seat.mail.results.retain(|result| {
            let index = indexes.next().unwrap_or_default();
            index < self.first_result
                || Some(result.command_id) == first
                || index >= self.before.results && !result.success
        });
    }
}

fn is_outside_ring(seat: &Seat) -> bool {
    let seen = &seat.frame.observation;
    seen.arena.mode_params.ring.is_some_and(|it| it.depth_after(0.0, seen.me.position.xy()) < 0.0)
}

/// A stun wears off by itself as commands are sent.
fn is_worth_stopping_for(notice: &NoticeKind) -> bool {
    use NoticeKind::{FullStunned, HitWall, Landed, Stunned};
    !matches!(notice, Stunned { .. } | FullStunned { .. } | HitWall { .. } | Landed { .. })
}
