//! What a step is worth to an agent: from its frames before and after, and the match's result.

use pyo3::FromPyObject;
use tickpit_geometry::DVec2;
use tickpit_protocol::{EndReason, MatchResult, ModeName, Observation};

use crate::encoder::{first_objective, own_score};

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
pub struct StepResult {
    /// False for an agent that did not take the step.
    pub is_active: bool,
    pub reward: f64,
    pub is_terminated: bool,
    pub is_truncated: bool,
}

/// What a reward needs to know of a frame, after the next has taken its place.
pub struct Progress {
    stages: f64,
    score: f64,
    energy: f64,
    position: DVec2,
    /// Where a unit that is up has to go.
    objective: Option<DVec2>,
}

impl Progress {
    pub fn of(seen: &Observation) -> Self {
        let stage = seen.arena.mode_params.scenario.as_ref();
        Self {
            stages: stage.map_or(0.0, |stage| f64::from(stage.stage) - 1.0),
            score: own_score(seen),
            energy: seen.me.energy_reserve,
            position: seen.me.position.xy(),
            objective: first_objective(seen).filter(|_| seen.me.alive).map(|it| it.position.xy()),
        }
    }
}

impl Rewards {
    /// Moves `progress` on to the step's frame.
    pub fn judge(
        &self,
        progress: &mut Progress,
        seen: &Observation,
        result: Option<&MatchResult>,
    ) -> StepResult {
        let before = std::mem::replace(progress, Progress::of(seen));
        let (after, me) = (&*progress, &seen.me);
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
        let stages =
            result.and_then(|result| result.scenario.as_ref()).map_or(after.stages, |it| {
                it.stages.iter().filter(|stage| stage.passed).count() as f64
            });
        let approach = (before.objective)
            .map_or(0.0, |at| before.position.distance(at) - after.position.distance(at));
        StepResult {
            is_active: true,
            reward: ending
                + self.stage * (stages - before.stages)
                + self.score * (after.score - before.score)
                + self.energy * (after.energy - before.energy)
                + self.approach * approach,
            is_terminated: is_out || (result.is_some() && !is_cut_short),
            is_truncated: is_cut_short && !is_out,
        }
    }
}
