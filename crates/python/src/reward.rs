//! What a step is worth to an agent: from its frames before and after, and the match's result.

use pyo3::FromPyObject;
use tickpit_protocol::{EndReason, MatchResult, ModeName, Observation};

use crate::encoder::first_objective;

/// Read from the attributes of `tickpit.Rewards`.
#[derive(Clone, Copy, FromPyObject)]
pub struct Rewards {
    win: f64,
    loss: f64,
    stage: f64,
    score: f64,
    energy: f64,
    approach: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// False for an agent that did not take the step.
    pub is_active: bool,
    pub reward: f64,
    pub is_terminated: bool,
    pub is_truncated: bool,
}

impl Rewards {
    pub fn judge(
        &self,
        before: &Observation,
        after: &Observation,
        result: Option<&MatchResult>,
    ) -> Outcome {
        let me = &after.me;
        let is_out = !me.alive && me.respawn_seconds_remaining.is_none();
        let has_won = result.is_some_and(|result| result.winners.contains(&me.id));
        let is_beaten = result.is_some_and(|result| {
            result.reason == EndReason::ScenarioFailed || !result.winners.is_empty()
        });
        // In every mode but the sandbox the time limit decides the match, so nothing was cut short.
        let is_cut_short = result.is_some_and(|result| match result.reason {
            EndReason::TimeLimit => result.mode == ModeName::Sandbox && result.scenario.is_none(),
            reason => reason == EndReason::Aborted,
        });
        let ending = match (has_won, is_out || is_beaten) {
            (true, _) => self.win,
            (false, true) => self.loss,
            (false, false) => 0.0,
        };
        let stages = stages_passed(after, result) - stages_passed(before, None);
        let approach = first_objective(before).filter(|_| before.me.alive).map_or(0.0, |zone| {
            let away = |seen: &Observation| seen.me.position.xy().distance(zone.position.xy());
            away(before) - away(after)
        });
        Outcome {
            is_active: true,
            reward: ending
                + self.stage * stages
                + self.score * (score(after) - score(before))
                + self.energy * (me.energy_reserve - before.me.energy_reserve)
                + self.approach * approach,
            is_terminated: is_out || (result.is_some() && !is_cut_short),
            is_truncated: is_cut_short && !is_out,
        }
    }
}

fn score(seen: &Observation) -> f64 {
    seen.arena.mode_params.scores.get(&seen.me.id).copied().unwrap_or(0.0)
}

fn stages_passed(seen: &Observation, result: Option<&MatchResult>) -> f64 {
    match (result.and_then(|result| result.scenario.as_ref()), &seen.arena.mode_params.scenario) {
        (Some(verdict), _) => verdict.stages.iter().filter(|stage| stage.passed).count() as f64,
        (None, Some(stage)) => f64::from(stage.stage) - 1.0,
        (None, None) => 0.0,
    }
}
