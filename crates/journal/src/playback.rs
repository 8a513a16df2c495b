//! Playing a recording again, and proving that it leads to its result.
//!
//! A recording may come from anyone, so each entry is first checked against what a server would
//! have accepted. Snapshots are never used here: a snapshot cannot be verified.

use std::{collections::VecDeque, sync::Arc};

use serde_json::{Map, json};
use tickpit_arena::{BotSpawn, MAX_UNITS};
use tickpit_protocol::{EndReason, MatchResult, TICKS_PER_STEP};
use tickpit_sim::{Execute, UnitId, World};

use crate::{
    Entry, Join, JournalError, MAX_JOINS, Recording, View, limits,
    recording::parse,
    view::{first_mismatch, first_state_mismatch},
    view_track::ViewTrack,
};

pub struct Playback {
    world: World,
    steps: u64,
    /// The house bots that a stage has called for. The next joins must be theirs.
    bot_spawn: VecDeque<BotSpawn>,
    ended_in_a_fault: bool,
    /// Whether the recording is this program's own, and so within all limits.
    is_trusted: bool,
    unsupported: Option<String>,
}

impl Playback {
    pub fn new(recording: &Recording<'_>) -> Result<Self, JournalError> {
        let header = &recording.header;
        if !recording.is_trusted() {
            limits::check_header(header)?;
        }
        Ok(Self::midway(header.world(Arc::new(header.arena()?))?, recording))
    }

    /// Goes on from the world that the recording's earlier entries have led to.
    pub fn midway(world: World, recording: &Recording<'_>) -> Self {
        Self {
            steps: world.tick() / TICKS_PER_STEP,
            world,
            bot_spawn: VecDeque::new(),
            ended_in_a_fault: false,
            is_trusted: recording.is_trusted(),
            unsupported: recording.header.unsupported(),
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Checks an entry and makes its change. Returns true if the world has changed.
    pub fn apply(&mut self, entry: &Entry) -> Result<bool, JournalError> {
        self.apply_observed(entry, |_| {})
    }

    /// As [`Playback::apply`], showing the world to `observer` after each tick of a step.
    pub fn apply_observed(
        &mut self,
        entry: &Entry,
        observer: impl FnMut(&World),
    ) -> Result<bool, JournalError> {
        self.steps += u64::from(matches!(entry, Entry::Step(_)));
        self.check(entry).map_err(|what| self.differs(what))?;
        let has_changed = match entry {
            Entry::Step(inputs) => {
                self.world.step_observed(inputs, observer);
                true
            }
            _ => entry.apply_to(&mut self.world),
        };
        self.bot_spawn.extend(self.world.take_bot_spawns());
        Ok(has_changed)
    }

    fn differs(&self, what: impl AsRef<str>) -> JournalError {
        JournalError::mismatch(
            self.unsupported.clone(),
            self.steps,
            self.world.tick(),
            what.as_ref(),
        )
    }

    fn check(&mut self, entry: &Entry) -> Result<(), String> {
        match entry {
            Entry::Join(join) => self.check_join(join),
            Entry::Leave { unit, .. } => self.check_unit(*unit),
            Entry::Step(inputs) => self.check_step(inputs),
            Entry::Reconfigure(_) if self.is_trusted => Ok(()),
            Entry::Reconfigure(patch) => limits::check_patch(patch),
            Entry::Abort { is_fault, .. } => {
                self.ended_in_a_fault = *is_fault;
                Ok(())
            }
            Entry::Hash { tick, state_hash } => {
                let found = self.world.state_hash();
                require(*tick == self.world.tick() && *state_hash == found, || {
                    format!("the state hash is {found}, and the record has another for tick {tick}")
                })
            }
            Entry::End(result) => self.check_result(result),
            Entry::Start {}
            | Entry::Seat { .. }
            | Entry::Pause(_)
            | Entry::Queue { .. }
            | Entry::Snapshot(_)
            | Entry::View(_) => Ok(()),
        }
    }

    fn check_unit(&self, unit: UnitId) -> Result<(), String> {
        require(unit < self.world.unit_count(), || format!("unit {unit} has not joined"))
    }

    fn check_join(&mut self, Join { entrant, .. }: &Join) -> Result<(), String> {
        let world = &self.world;
        let units = 0..world.unit_count();
        let present = units.clone().filter(|&unit| !world.has_left(unit)).count();
        let has_room = present < MAX_UNITS as usize && units.len() < MAX_JOINS + MAX_UNITS as usize;
        let is_new = units.into_iter().all(|unit| *world.player_id(unit) != entrant.id);
        let is_expected = match self.bot_spawn.pop_front() {
            Some(bot_spawn) => !entrant.is_player && entrant.spawn == bot_spawn.spawn(),
            None => {
                let is_open = !world.has_started() || world.allows_late_join();
                is_open && !world.has_ended() && entrant.spawn.is_none()
            }
        };
        require(has_room && is_new && is_expected, || "the rules allow no such join".into())
    }

    fn check_step(&self, inputs: &[Execute]) -> Result<(), String> {
        let is_live = self.world.has_started() && !self.world.has_ended();
        require(is_live, || "the match is not being played".into())?;
        require(self.bot_spawn.is_empty(), || "a stage's bot has not joined".into())?;
        require(inputs.is_sorted_by(|a, b| a.unit < b.unit), || "a unit acts out of turn".into())?;
        inputs.iter().try_for_each(|input| {
            self.check_unit(input.unit)?;
            let refusal = |why| format!("no server would take command {}: {why}", input.command_id);
            if self.is_trusted {
                Ok(())
            } else {
                limits::check_actions(&input.actions).map_err(refusal)
            }
        })
    }

    fn check_result(&self, recorded: &MatchResult) -> Result<(), String> {
        let mut found = result_of(&self.world, Arc::clone(&recorded.session_id))
            .ok_or("the match has not ended, and the record says that it has")?;
        if self.ended_in_a_fault {
            let is_void = recorded.reason == EndReason::Aborted && recorded.winners.is_empty();
            return require(is_void, || "a match that a fault ended has no winner".into());
        }
        // The simulation knows nothing of why a player left or a match was aborted.
        let mut recorded =
            MatchResult { name: found.name.clone(), abort_cause: None, ..recorded.clone() };
        recorded.ranking.iter_mut().for_each(|standing| standing.forfeit = None);
        // The results of 0.1.0 do not say where energy went.
        if recorded.ranking.iter().all(|standing| standing.energy.is_none()) {
            for standing in &mut found.ranking {
                (standing.energy, standing.failed_commands) = Default::default();
            }
        }
        // Nor do they say what decided the match.
        if recorded.score_counts.is_none() {
            (found.score_counts, found.sides, found.decided_by) = Default::default();
        }
        require(recorded == found, || {
            let (recorded, found) = (json!(recorded), json!(found));
            let part =
                first_mismatch(&recorded, &found).or_else(|| first_mismatch(&found, &recorded));
            format!("the result has another `{}`", part.unwrap_or_default())
        })
    }
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise()) }
}

/// How a world's match came out, once it has ended.
pub fn result_of(world: &World, session_id: Arc<str>) -> Option<MatchResult> {
    let verdict = world.verdict()?;
    Some(MatchResult {
        session_id,
        name: world.arena().name.clone(),
        mode: world.arena().mode,
        seed: world.seed(),
        reason: verdict.reason,
        ticks: world.tick(),
        state_hash: world.state_hash(),
        winners: verdict.winners,
        ranking: verdict.ranking,
        score_counts: Some(verdict.score_counts),
        sides: verdict.sides,
        decided_by: verdict.decided_by,
        scenario: verdict.scenario,
        abort_cause: None,
    })
}

/// What a recording has been shown to lead to.
#[derive(Debug, Clone, PartialEq)]
pub struct Verified {
    pub steps: u64,
    pub state_hash: String,
    /// `None` for the journal of a match that has not ended.
    pub result: Option<MatchResult>,
    /// What the match was played with, and was simulated without.
    pub unsupported: Option<String>,
}

/// Simulates a recording from its start, and checks its hashes, its views and its result against
/// the simulation.
pub fn verify(mut recording: Recording<'_>) -> Result<Verified, JournalError> {
    let mut playback = Playback::new(&recording)?;
    let mut views = recording.is_replay().then(ViewCheck::default);
    let mut result = None;
    while let Some(entry) = recording.next_entry()? {
        let has_changed = playback.apply(&entry)?;
        match (entry, &mut views) {
            (Entry::End(recorded), _) => result = Some(*recorded),
            (Entry::View(view), Some(views)) => {
                views.check(&view, playback.world()).map_err(|what| playback.differs(what))?;
            }
            (_, Some(views)) if has_changed => views.follow(playback.world())?,
            _ => {}
        }
    }
    if recording.is_replay() && result.is_none() {
        return Err(JournalError::damaged("it ends before its match does"));
    }
    Ok(Verified {
        steps: playback.steps,
        state_hash: playback.world.state_hash(),
        result,
        unsupported: playback.unsupported,
    })
}

/// Checks a recorded view track against the track that the simulation produces.
#[derive(Default)]
struct ViewCheck {
    track: ViewTrack,
    true_state: Map<String, serde_json::Value>,
    /// The simulated view of the latest change, kept until a recorded view is checked against it.
    expected: Option<View>,
    recorded_state: Map<String, serde_json::Value>,
    /// Whether any recorded view has differed at all from the simulated view. Until then the two
    /// states are equal, and need no comparing.
    has_diverged: bool,
}

impl ViewCheck {
    fn follow(&mut self, world: &World) -> Result<(), JournalError> {
        self.has_diverged |= self.expected.take().is_some();
        if let Some(Entry::View(view)) = self.track.follow(world).map(parse).transpose()? {
            view.update(&mut self.true_state);
            self.expected = Some(view);
        }
        Ok(())
    }

    fn check(&mut self, view: &View, world: &World) -> Result<(), String> {
        let expected = self.expected.take();
        view.update(&mut self.recorded_state);
        self.has_diverged |= expected.as_ref() != Some(view);
        if !self.has_diverged {
            return Ok(());
        }
        require(view.tick == world.tick(), || "the view track has another `tick`".into())?;
        if let Some(part) = first_state_mismatch(&self.recorded_state, &self.true_state) {
            return Err(format!("the view track has another `{part}`"));
        }
        let events = expected.map_or_else(Vec::new, |view| view.events);
        let happened = |event| events.iter().any(|truth| first_mismatch(event, truth).is_none());
        require(view.events.iter().all(happened), || {
            "the view track has an event that did not happen".into()
        })
    }
}
