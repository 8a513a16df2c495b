//! Modes: what a match is played for. One small file each; nothing outside asks which mode runs.

mod capture;
mod control;
mod football;
mod last_standing;
mod race;
mod salvage;
mod sandbox;
mod scoreboard;
mod tally;
mod territory;

use std::sync::Arc;

pub(crate) use scoreboard::Tables;
pub use scoreboard::Verdict;
use serde::{Deserialize, Serialize};
pub use tally::Tally;
use tickpit_protocol::{Criterion, EndReason, ModeName, ModeParams, Tether, TetherEndReason, Zone};

use crate::{World, body::Body, prop::PropId, unit::Unit};

/// How well a side has done, compared item by item. More is better, and equals share a rank.
pub(crate) type RankKey = [f64; 3];

/// A team's entries on the scoreboard. A mode leaves at zero those that it has no use for.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct TeamEntry {
    pub score: f64,
    /// From 0 to 1.
    pub progress: f64,
    pub tiles: u32,
}

/// How a unit that goes down comes back.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RespawnRule {
    pub after_ticks: u64,
    pub leaves_corpse: bool,
}

/// A mode holds no state of its own: all that it counts is in the world, and so in `stateHash`.
pub(crate) trait Mode: Sync {
    /// Called after each tick, to keep the score.
    fn tick(&self, _world: &mut World) {}

    /// The points with which a side wins at once, if the mode has such a goal.
    fn target(&self, _world: &World) -> Option<f64> {
        None
    }

    /// Called after each step. Returns the reason if the match is over; the time limit is not its
    /// job.
    fn judge(&self, world: &World) -> Option<EndReason> {
        let has_won =
            |side: &Side| self.target(world).is_some_and(|target| side.points >= target - 1e-9);
        let is_deserted = !world.players().any(Unit::is_in_the_game);
        (world.sides.iter().any(has_won).then_some(EndReason::Objective))
            .or(is_deserted.then_some(EndReason::Elimination))
    }

    /// What a score counts.
    fn score_counts(&self) -> Criterion;

    /// What the items of a rank key count.
    fn ranks_by(&self) -> Vec<Criterion> {
        vec![self.score_counts()]
    }

    fn rank_key(&self, side: &Side, _members: &[&Unit]) -> RankKey {
        [tickpit_geometry::round3(side.points), 0.0, 0.0]
    }

    /// Whether a side that is alone in first place has won.
    fn has_won(&self, world: &World, side: &Side, _members: &[&Unit]) -> bool {
        side.has_reached(self.target(world).filter(|_| !side.has_rivals(world)))
    }

    /// Whether a unit that is down for good has lost before the end. Points can win for a side that is out.
    fn has_lost_early(&self, _is_side_out: bool) -> bool {
        false
    }

    /// A player's entry on the scoreboard.
    fn score(&self, unit: &Unit) -> f64 {
        unit.record.points
    }

    /// A side's entry on the scoreboard, given the sum of its members' entries.
    fn side_score(&self, side: &Side, _members_total: f64) -> f64 {
        side.points
    }

    fn team_entry(&self, world: &World, side: &Side, members_total: f64) -> TeamEntry;

    /// Adds the mode's own settings and state to the scoreboard.
    fn describe(&self, _world: &World, _params: &mut ModeParams) {}

    /// The `order` of the checkpoint that this unit is to pass next. Only that unit is told.
    fn next_checkpoint_order(&self, _world: &World, _unit: &Unit) -> Option<u32> {
        None
    }

    /// The mode's own rule, for an arena with no `respawn`.
    fn respawn_rule(&self, _world: &World) -> Option<RespawnRule> {
        None
    }

    fn allows_kicks(&self) -> bool {
        false
    }

    fn allows_late_join(&self) -> bool {
        false
    }
}

pub(crate) fn named(name: ModeName) -> &'static dyn Mode {
    match name {
        ModeName::Sandbox => &sandbox::Sandbox,
        ModeName::LastStanding => &last_standing::LastStanding,
        ModeName::Control => &control::Control,
        ModeName::Territory => &territory::Territory,
        ModeName::Salvage => &salvage::Salvage,
        ModeName::Race => &race::Race,
        ModeName::Football => &football::Football,
        ModeName::Capture => &capture::Capture,
    }
}

pub(crate) type SideId = usize;

/// A team, or a player who has none.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Side {
    /// The team's name, else the player's id.
    pub name: Arc<str>,
    pub is_team: bool,
    /// What the mode counts: seconds held, tiles, deliveries, checkpoints, goals or flags.
    pub points: f64,
}

impl Side {
    fn has_rivals(&self, world: &World) -> bool {
        world.players().any(|unit| !std::ptr::eq(&world.sides[unit.side], self))
    }

    /// Whether it has scored, and has the target if there is one.
    fn has_reached(&self, target: Option<f64>) -> bool {
        self.points > 0.0 && self.points >= target.unwrap_or(0.0) - 1e-9
    }

    /// The share of the mode's target that it has, or of `otherwise` if there is no target.
    fn progress(&self, world: &World, otherwise: f64) -> f64 {
        (self.points / world.mode.target(world).unwrap_or(otherwise).max(1e-9)).min(1.0)
    }
}

/// Whether a body's centre is in a zone. One that is falling is in none.
pub(crate) fn is_in(zone: &Zone, body: &Body) -> bool {
    body.is_grounded() && body.position.distance(zone.position.xy()) <= zone.radius_meters
}

impl World {
    pub(crate) fn side_of_team(&mut self, team: &Arc<str>) -> SideId {
        let known = self.sides.iter().position(|side| side.is_team && side.name == *team);
        known.unwrap_or_else(|| self.new_side(team, true))
    }

    pub(crate) fn new_side(&mut self, name: &Arc<str>, is_team: bool) -> SideId {
        self.sides.push(Side { name: name.clone(), is_team, points: 0.0 });
        self.sides.len() - 1
    }

    /// Every unit that has been in the match, up or down.
    pub(crate) fn players(&self) -> impl Iterator<Item = &Unit> + Clone {
        self.units.iter().filter(|unit| unit.has_played())
    }

    /// Scores a load for a side, and for its handler if that is of the side. Its rope comes off.
    fn credit_delivery(&mut self, id: PropId, side: SideId) {
        self.sides[side].points += 1.0;
        if let Some(unit) = self.props[id].handler.filter(|&unit| self.units[unit].side == side) {
            self.units[unit].record.points += 1.0;
        }
        if let Some(unit) = self.props[id].towed_by {
            self.end_tether(unit, Tether::Tow, TetherEndReason::Delivered);
        }
    }

    /// The zones that the mode is played for.
    pub(crate) fn mode_zones(&self) -> impl Iterator<Item = &Zone> + Clone {
        let kind = tickpit_arena::Needs::of(self.arena.mode).zone;
        self.zones.iter().filter(move |zone| Some(zone.kind) == kind)
    }

    /// In a scenario the mode keeps the score, and only the stages end the match.
    pub(crate) fn judge(&mut self) {
        if self.scenario.is_some() {
            return self.judge_stage();
        }
        let out_of_time = self.is_out_of_time().then_some(EndReason::TimeLimit);
        if let Some(reason) = self.mode.judge(self).or(out_of_time) {
            self.end(reason);
        }
    }
}
