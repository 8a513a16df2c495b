//! Scenarios: stages played in order, each with its pause, its changes, and what wins and loses it.

mod conditions;
mod effects;
mod wording;

use std::{cell::OnceCell, sync::Arc};

pub use effects::SCENARIO_ID;
use serde::{Deserialize, Serialize};
use tickpit_arena::{Arena, BotSpawn, Stage, without_phrases};
use tickpit_geometry::round3;
use tickpit_protocol::{
    Condition, EndReason, ModeParams, Notice, NoticeKind, ScenarioResult, StageResult, StageView,
    TICKS_PER_STEP, seconds, ticks,
};

use crate::{Rules, World, digest::Digest, log::LogEvent, unit::Unit};

/// How far a scenario has come.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    stages: Arc<[Stage]>,
    /// One for each stage that is over. The next is being played.
    pub results: Vec<StageResult>,
    pub began_tick: u64,
    /// While this is above zero, a step only counts it down.
    pub pause_steps: u64,
    /// The texts that `signalContains` looks for, and that players have sent in this stage.
    pub phrases_heard: Vec<Arc<str>>,
    /// The tiles that count for `exploredFraction` in this stage, once that has been asked.
    #[serde(with = "crate::snapshot::cell")]
    explorable: OnceCell<Vec<usize>>,
    /// House bots that a stage has called for, and that the session has yet to seat.
    bot_spawns: Vec<BotSpawn>,
    shown: Shown,
}

/// The current stage as frames show it.
#[derive(Clone, Serialize, Deserialize)]
struct Shown {
    view: StageView,
    win: Arc<Condition>,
    lose: Option<Arc<Condition>>,
}

impl Progress {
    pub fn new(arena: &Arena, stages: &Arc<[Stage]>, rules: Rules) -> Option<Self> {
        Some(Self {
            shown: Shown::of(arena, 0, stages.first()?, rules),
            stages: Arc::clone(stages),
            results: Vec::new(),
            began_tick: 0,
            pause_steps: 0,
            phrases_heard: Vec::new(),
            explorable: OnceCell::new(),
            bot_spawns: Vec::new(),
        })
    }

    fn current(&self) -> &Stage {
        &self.stages[self.index()]
    }

    fn index(&self) -> usize {
        self.shown.view.stage as usize - 1
    }

    fn close_stage(&mut self, tick: u64, failure: Option<String>) {
        self.results.push(self.result_so_far(tick, failure));
    }

    pub fn digest(&self, digest: &mut Digest) {
        let Self {
            results,
            began_tick,
            pause_steps,
            phrases_heard,
            explorable,
            // These come from the header, and from the number of results.
            stages: _,
            shown: _,
            // The session seats them at once, and then they are units.
            bot_spawns: _,
        } = self;
        let (stage, phrases) = (results.len() as u64, phrases_heard.len() as u64);
        digest.counts(&[stage, phrases, *began_tick, *pause_steps]);
        digest.since_version(2, |digest| {
            digest.list(results, |digest, &StageResult { passed, seconds, name: _, reason: _ }| {
                digest.counts(&[passed.into()]);
                digest.amounts(&[seconds]);
            });
            digest.list(phrases_heard, |digest, phrase| digest.text(phrase));
            digest.optional(explorable.get(), |digest, tiles| {
                digest.list(tiles, |digest, &tile| digest.counts(&[tile as u64]));
            });
        });
    }

    fn result_so_far(&self, tick: u64, reason: Option<String>) -> StageResult {
        let seconds = round3(seconds(tick - self.began_tick));
        StageResult {
            name: self.shown.view.name.clone(),
            passed: reason.is_none(),
            seconds,
            reason,
        }
    }
}

impl Shown {
    /// The conditions come from the file's stage, in which the secrets have not been filled in.
    fn of(arena: &Arena, index: usize, drawn: &Stage, rules: Rules) -> Self {
        let written = &arena.stages[index];
        let win = arena.concealed(&written.win);
        // Earlier rules did not tell players how to lose, and their replays have the words that they did tell.
        let lose =
            written.lose.as_ref().filter(|_| rules.version >= 3).map(|lose| arena.concealed(lose));
        let view = StageView {
            stage: index as u32 + 1,
            stage_count: arena.stages.len() as u32,
            name: drawn.name(index),
            briefing: drawn.briefing.clone().unwrap_or_default(),
            objective: drawn.objective.clone().unwrap_or_else(|| wording::as_task(&win).into()),
            warning: lose.as_ref().map(|lose| wording::as_warning(lose).into()),
            seconds_remaining: 0.0,
        };
        Self { view, win: Arc::new(win), lose: lose.map(Arc::new) }
    }
}

fn stage_begun(view: &StageView) -> Notice {
    let StageView { stage, stage_count, name, briefing, objective, .. } = view.clone();
    NoticeKind::StageBegun { stage, stage_count, name, briefing, objective }
        .saying(wording::as_briefing(view))
}

impl World {
    /// Whether a scenario holds the world still.
    pub fn is_in_briefing(&self) -> bool {
        self.scenario.as_ref().is_some_and(|scenario| scenario.pause_steps > 0) && !self.has_ended()
    }

    pub fn stages_passed(&self) -> usize {
        self.scenario
            .as_ref()
            .map_or(0, |scenario| scenario.results.iter().filter(|stage| stage.passed).count())
    }

    /// The house bots that stages have called for since the last call. Seat each with `join`.
    pub fn take_bot_spawns(&mut self) -> Vec<BotSpawn> {
        self.scenario
            .as_mut()
            .map_or_else(Vec::new, |scenario| std::mem::take(&mut scenario.bot_spawns))
    }

    pub(crate) fn begin_stage(&mut self) {
        let Some(scenario) = &mut self.scenario else { return };
        let (stages, index) = (Arc::clone(&scenario.stages), scenario.results.len());
        let Some(stage) = stages.get(index) else { return self.end(EndReason::ScenarioPassed) };
        scenario.shown = Shown::of(&self.arena, index, stage, self.rules);
        scenario.began_tick = self.tick;
        scenario.pause_steps = ticks(stage.pause_seconds.unwrap_or(0.0)).div_ceil(TICKS_PER_STEP);
        scenario.phrases_heard.clear();
        scenario.explorable.take();
        let notice = stage_begun(&scenario.shown.view);
        self.announce(notice);
        stage.on_start.iter().for_each(|effect| self.apply(effect));
        self.update_sight();
    }

    /// A step of a pause. Nothing moves and no time passes, but the last player can still leave.
    pub(crate) fn pause_step(&mut self) {
        let is_deserted = self.is_deserted();
        let Some(scenario) = &mut self.scenario else { return };
        scenario.pause_steps -= 1;
        if is_deserted {
            self.fail_stage(NO_PLAYER_LEFT.into());
        }
    }

    pub(crate) fn judge_stage(&mut self) {
        self.listen_for_phrases();
        let Some(scenario) = &self.scenario else { return };
        let stage = scenario.current();
        let limit = stage
            .time_limit_seconds
            .filter(|&limit| self.tick - scenario.began_tick >= ticks(limit));
        // A loss counts before a win of the same step, and a win before the clock.
        let loss = stage.lose.as_ref().filter(|lose| self.holds(lose, scenario));
        let failure = if let Some(lose) = loss {
            // A phrase that nobody has signalled may be the puzzle's answer.
            let is_told = |phrase: &Arc<str>| {
                self.rules.version < 3 || scenario.phrases_heard.contains(phrase)
            };
            wording::as_fact(&without_phrases(self.deciding_part(lose, scenario), &is_told))
        } else if self.is_deserted() {
            NO_PLAYER_LEFT.into()
        } else if self.holds(&stage.win, scenario) {
            return self.pass_stage();
        } else if let Some(limit) = limit {
            format!("the stage's time limit of {limit} s passed")
        } else if self.is_out_of_time() {
            format!("the arena's time limit of {} s passed", self.arena.time_limit_seconds)
        } else {
            return;
        };
        self.fail_stage(failure);
    }

    fn is_deserted(&self) -> bool {
        !self.units.iter().filter(|unit| unit.is_player).any(Unit::is_in_the_game)
    }

    fn pass_stage(&mut self) {
        let Some(scenario) = &mut self.scenario else { return };
        scenario.close_stage(self.tick, None);
        let name = scenario.shown.view.name.clone();
        let text = format!("Stage passed: {name}.");
        self.announce(NoticeKind::StagePassed { name }.saying(text));
        self.begin_stage();
    }

    fn fail_stage(&mut self, reason: String) {
        let Some(scenario) = &mut self.scenario else { return };
        let text = format!("Stage failed: {reason}.");
        let notice = NoticeKind::StageFailed { reason: reason.as_str().into() }.saying(text);
        scenario.close_stage(self.tick, Some(reason));
        self.announce(notice);
        self.end(EndReason::ScenarioFailed);
    }

    fn announce(&mut self, notice: Notice) {
        self.log.events.push(LogEvent::Announced(notice));
    }

    pub(crate) fn describe_stage(&self, params: &mut ModeParams) {
        let Some(scenario) = &self.scenario else { return };
        let Shown { view, win, lose } = &scenario.shown;
        let own_end =
            scenario.current().time_limit_seconds.map(|it| scenario.began_tick + ticks(it));
        let end = own_end.unwrap_or(u64::MAX).min(self.time_limit_ticks());
        let seconds_remaining = round3(seconds(end.saturating_sub(self.tick)));
        params.scenario = Some(StageView { seconds_remaining, ..view.clone() });
        (params.win_condition, params.lose_condition) = (Some(Arc::clone(win)), lose.clone());
    }

    /// Whether the stage is won at this zone, or may be for all that the players know.
    pub(crate) fn stage_names_zone(&self, id: &str) -> bool {
        let names_it = |goal: &Condition| goal.zone().is_some_and(|it| self.arena.may_name(it, id));
        let written = self.scenario.as_ref().map(|scenario| &self.arena.stages[scenario.index()]);
        written.is_some_and(|stage| stage.win.goals().into_iter().any(names_it))
    }

    pub(crate) fn scenario_result(&self, reason: EndReason) -> Option<ScenarioResult> {
        let scenario = self.scenario.as_ref()?;
        let mut stages = scenario.results.clone();
        if reason == EndReason::Aborted {
            stages.push(scenario.result_so_far(self.tick, Some("the match was aborted".into())));
        }
        let unreached =
            scenario.stages.iter().enumerate().skip(stages.len()).map(|(index, stage)| {
                StageResult {
                    name: stage.name(index),
                    passed: false,
                    seconds: 0.0,
                    reason: Some("not reached".into()),
                }
            });
        stages.extend(unreached);
        Some(ScenarioResult { passed: reason == EndReason::ScenarioPassed, stages })
    }
}

const NO_PLAYER_LEFT: &str = "no player is left up";
