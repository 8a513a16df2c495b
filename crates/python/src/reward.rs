//! What a step is worth to an agent: from its frames before and after, its tally and the match's result.

use pyo3::{Borrowed, prelude::*};
use tickpit_geometry::DVec2;
use tickpit_protocol::{EndReason, MatchResult, ModeName, NoticeKind, Selection};
use tickpit_session::Tally;

use crate::encoder::{Goal, first_objective, flag, own_score};

/// The attributes of `tickpit.Rewards`.
pub const TERMS: [&str; 11] = [
    "win",
    "loss",
    "stage",
    "score",
    "energy",
    "approach",
    "down",
    "damage_dealt",
    "damage_taken",
    "approach_object",
    "carry",
];

pub type Terms = [f64; TERMS.len()];

/// The weight of each term.
pub struct Rewards(Terms);

impl FromPyObject<'_, '_> for Rewards {
    type Error = PyErr;

    fn extract(rewards: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let mut weights = Terms::default();
        for (weight, name) in weights.iter_mut().zip(TERMS) {
            *weight = rewards.getattr(name)?.extract()?;
        }
        Ok(Self(weights))
    }
}

/// How an agent's match has turned out for it.
#[derive(Clone, Copy)]
pub struct Fate {
    pub has_won: bool,
    has_lost: bool,
    /// The match stopped with nothing decided.
    pub is_cut_short: bool,
}

impl Fate {
    /// `None` while it could still go either way. A unit that is down shares its side's fate.
    pub fn of(player_id: &str, tally: Tally, result: Option<&MatchResult>) -> Option<Self> {
        let lost = Self { has_won: false, has_lost: true, is_cut_short: false };
        let Some(result) = result.filter(|_| !tally.has_lost) else {
            return tally.has_lost.then_some(lost);
        };
        let has_won = result.winners.iter().any(|winner| **winner == *player_id);
        let is_beaten = tally.is_side_out
            || result.reason == EndReason::ScenarioFailed
            || !result.winners.is_empty();
        // In every mode but the sandbox the time limit decides the match, so nothing was cut short.
        let is_cut_short = match result.reason {
            EndReason::TimeLimit => result.mode == ModeName::Sandbox && result.scenario.is_none(),
            reason => reason == EndReason::Aborted,
        };
        Some(Self { has_won, has_lost: is_beaten && !has_won, is_cut_short })
    }
}

/// What a reward needs to know of a frame, after the next has taken its place.
#[derive(Clone)]
pub struct Progress {
    stages: f64,
    score: f64,
    energy: f64,
    /// How often the unit has gone down since the frame before.
    falls: usize,
    tally: Tally,
    position: DVec2,
    /// Where a unit that is up has to go.
    objective: Option<DVec2>,
    goal: Option<Goal>,
}

impl Progress {
    pub fn of(seen: &Selection<'_>, goal: Option<&Goal>, tally: Tally) -> Self {
        let stages = seen.arena.mode_params.scenario.as_ref().map_or(0, |it| it.stage - 1);
        let is_up = seen.me.alive;
        Self {
            stages: stages.into(),
            score: own_score(seen),
            energy: seen.me.energy_reserve,
            falls: seen
                .notices
                .iter()
                .filter(|it| matches!(it.kind, NoticeKind::Down { .. }))
                .count(),
            tally,
            position: seen.me.position.xy(),
            objective: first_objective(seen).filter(|_| is_up).map(|it| it.position.xy()),
            goal: goal.filter(|_| is_up).cloned(),
        }
    }

    /// A scenario's last frame does not say whether its last stage was passed.
    pub fn note_result(&mut self, result: Option<&MatchResult>) {
        if let Some(ended) = result.and_then(|result| result.scenario.as_ref()) {
            self.stages = ended.stages.iter().filter(|stage| stage.passed).count() as f64;
        }
    }
}

impl Rewards {
    /// Each weighted term of a step. Give `fate` only in the step that settles it.
    pub fn terms(&self, before: &Progress, after: &Progress, fate: Option<Fate>) -> Terms {
        let approach = (before.objective)
            .map_or(0.0, |at| before.position.distance(at) - after.position.distance(at));
        let (mut approach_object, mut carry) = (0.0, 0.0);
        if let (Some(then), Some(now)) = (&before.goal, &after.goal)
            && (&then.id, then.round) == (&now.id, now.round)
        {
            approach_object =
                before.position.distance(then.position) - after.position.distance(now.position);
            carry = (then.destination)
                .map_or(0.0, |at| then.position.distance(at) - now.position.distance(at));
        }
        let amounts: Terms = [
            flag(fate.is_some_and(|fate| fate.has_won)),
            flag(fate.is_some_and(|fate| fate.has_lost)),
            after.stages - before.stages,
            after.score - before.score,
            after.energy - before.energy,
            approach,
            after.falls as f64,
            after.tally.damage_dealt - before.tally.damage_dealt,
            after.tally.damage_taken - before.tally.damage_taken,
            approach_object,
            carry,
        ];
        // Adding 0 turns a -0 into 0.
        std::array::from_fn(|term| self.0[term] * amounts[term] + 0.0)
    }
}
