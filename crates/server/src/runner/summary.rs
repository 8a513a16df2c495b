//! An arena's summary, and the copy of it that lists read, so that no list waits for a runner.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tickpit_geometry::round3;
use tickpit_protocol::{ArenaSummary, Clock, Phase, PlayerSummary};
use tokio::time::Instant;

use super::Runner;
use crate::auth::Caller;

/// While a clock runs the match, the copy's tick is up to this old. Every other change shows at once.
const PERIOD: Duration = Duration::from_millis(500);

/// It holds the host's form of the summary, and when that was made.
#[derive(Clone, Default)]
pub(crate) struct KeptSummary(Arc<Mutex<Option<(ArenaSummary, Instant)>>>);

#[derive(Default)]
pub(super) struct SummaryKeeper {
    pub kept: KeptSummary,
    /// The session's edition and arrangements when the copy was made.
    made_of: Option<(u64, u64)>,
    made_at: Duration,
    /// When to make it again, if no step is sure to come.
    pub due: Option<Duration>,
}

impl KeptSummary {
    pub fn get(&self, caller: &Caller) -> Option<ArenaSummary> {
        let (mut summary, made_at) = self.0.lock().clone()?;
        for left in [&mut summary.starts_in_seconds, &mut summary.turn_ends_in_seconds] {
            *left = left.map(|left| round3((left - made_at.elapsed().as_secs_f64()).max(0.0)));
        }
        Some(shown_to(caller, summary))
    }

    fn set(&self, summary: ArenaSummary) {
        *self.0.lock() = Some((summary, Instant::now()));
    }
}

fn shown_to(caller: &Caller, mut summary: ArenaSummary) -> ArenaSummary {
    if !caller.is_host() {
        (summary.seed, summary.state_hash) = (None, None);
    }
    summary.result.take_if(|_| summary.private && !caller.belongs_to(&summary.arena_id));
    summary
}

impl Runner {
    pub fn summary(&self, caller: &Caller) -> ArenaSummary {
        let (session, arena) = (self.session(), self.session().arena());
        let players = session.players().map(|seat| PlayerSummary {
            player_id: seat.player_id.clone(),
            gaii: seat.gaii.clone(),
            team: seat.team.clone(),
            bot: seat.bot,
        });
        let seconds_until = |due: Duration| round3(due.saturating_sub(self.now()).as_secs_f64());
        let summary = ArenaSummary {
            arena_id: Arc::clone(&self.id),
            name: arena.name.clone(),
            mode: arena.mode,
            clock: arena.clock,
            state: session.state(),
            min_players: arena.min_players,
            max_players: arena.max_players,
            teams: arena.teams.clone(),
            players: players.collect(),
            joinable: session.is_joinable(),
            auto_start: arena.auto_start && arena.clock != Clock::Manual,
            starts_in_seconds: session.lobby_ends().map(seconds_until),
            turn_ends_in_seconds: session.turn_times_out().map(seconds_until),
            spectators: arena.spectators,
            spectator_delay_seconds: arena.spectator_delay_seconds,
            private: arena.is_private(),
            invitation_only: arena.is_invitation_only(),
            keep: arena.keep,
            slowed_seconds: round3(session.slowed().as_secs_f64()),
            result: session.result().cloned(),
            seed: Some(session.seed()),
            state_hash: caller.is_host().then(|| session.state_hash()),
        };
        shown_to(caller, summary)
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

    /// Brings the copy up to date, as far as the store has the match.
    pub(super) fn keep_summary(&mut self) {
        if let Some(stalled) = self.summary_while_stalled(&Caller::HOST) {
            (self.summary.made_of, self.summary.due) = (None, None);
            return self.summary.kept.set(stalled);
        }
        let now = self.now();
        let Some(session) = self.record.stored() else { return };
        let (made_of, clock) = ((session.edition(), session.arrangements()), session.arena().clock);
        let is_running = session.phase() == Phase::Live && clock != Clock::Manual;
        match self.summary.made_of {
            Some(earlier) if earlier == made_of => {}
            Some((_, arrangements))
                if arrangements == made_of.1
                    && is_running
                    && now < self.summary.made_at + PERIOD =>
            {
                self.summary.due =
                    (clock == Clock::Lockstep).then_some(self.summary.made_at + PERIOD);
            }
            _ => {
                (self.summary.made_of, self.summary.made_at, self.summary.due) =
                    (Some(made_of), now, None);
                self.summary.kept.set(self.summary(&Caller::HOST));
            }
        }
    }
}
