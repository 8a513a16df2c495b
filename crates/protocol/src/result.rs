//! How a match ended.

use std::{collections::BTreeMap, fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ActionType, ModeName, Outcome, ScenarioResult, seconds, wire_enum};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MatchResult {
    pub session_id: Arc<str>,
    pub name: String,
    pub mode: ModeName,
    pub seed: u64,
    pub reason: EndReason,
    pub ticks: u64,
    pub state_hash: String,
    /// The player ids of the winning side. Empty for a draw.
    pub winners: Vec<Arc<str>>,
    /// Every player, best first.
    pub ranking: Vec<Standing>,
    /// What a score counts. A result that 0.1.0 stored has neither this nor the next two fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_counts: Option<Criterion>,
    /// Every team, and every player with no team, best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<SideStanding>,
    /// What put the winner ahead of the second side. Absent for a scenario, and if no side beat another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<Margin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<ScenarioResult>,
    /// Why the match was aborted, unless its host did it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abort_cause: Option<String>,
}

impl MatchResult {
    /// The outcome in one line, such as `ada won by elimination after 31.4 s`.
    pub fn headline(&self) -> String {
        let seconds = seconds(self.ticks);
        match self.scenario.as_ref().map(ScenarioResult::failure) {
            Some(Some(failure)) => return format!("failed after {seconds:.1} s at {failure}"),
            Some(None) => return format!("passed in {seconds:.1} s"),
            None => {}
        }
        let winners =
            self.ranking.iter().filter(|standing| self.winners.contains(&standing.player_id));
        let names: Vec<_> = winners.map(|standing| &*standing.gaii).collect();
        let who = if names.is_empty() { "nobody".into() } else { names.join(", ") };
        // The other modes end early only when nobody is left, and the score still decides.
        let was_last_up = self.mode == ModeName::LastStanding && !names.is_empty();
        let how = match self.reason {
            EndReason::Elimination if !was_last_up => "as all went down",
            EndReason::Elimination => "by elimination",
            EndReason::TimeLimit => "at the time limit",
            EndReason::Aborted => "as the match was aborted",
            _ if names.is_empty() => "in a dead heat",
            _ => "the objective",
        };
        let is_obvious = was_last_up && self.reason == EndReason::Elimination;
        match self.decided_by.filter(|_| !is_obvious) {
            Some(margin) => format!("{who} won {how} after {seconds:.1} s, {margin}"),
            None => format!("{who} won {how} after {seconds:.1} s"),
        }
    }
}

wire_enum! {
    /// A thing by which sides are scored or ranked.
    Criterion {
        Eliminations = "eliminations",
        Survivors = "survivors",
        Damage = "damage",
        SecondsHeld = "seconds-held",
        Tiles = "tiles",
        Deliveries = "deliveries",
        Checkpoints = "checkpoints",
        /// The game time at which a side reached its last checkpoint. Less is better.
        SecondsTaken = "seconds-taken",
        Goals = "goals",
        Captures = "captures",
    }
}

/// A team's place in a result, or that of a player with no team.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SideStanding {
    pub rank: u32,
    /// The team's name, else the player's id.
    pub side: Arc<str>,
    /// It need not be the sum of its players' scores: an own goal counts for no player.
    pub score: f64,
}

/// The first thing in which the winner was better than the second side, and how much each had of it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Margin {
    pub criterion: Criterion,
    pub winner: f64,
    pub runner_up: f64,
    /// Whether the two were level in what the mode ranks by first.
    pub is_tie_break: bool,
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { criterion, winner, runner_up, is_tie_break } = *self;
        let lead = if is_tie_break { "with a tie broken by" } else { "on" };
        write!(f, "{lead} {}: {winner} to {runner_up}", criterion.name().replace('-', " "))
    }
}

wire_enum! {
    EndReason {
        Elimination = "elimination",
        TimeLimit = "time-limit",
        Aborted = "aborted",
        /// A side did what the mode asks.
        Objective = "objective",
        ScenarioPassed = "scenario-passed",
        ScenarioFailed = "scenario-failed",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    /// 1 is best. Teammates, and sides that tie, share a rank.
    pub rank: u32,
    pub player_id: Arc<str>,
    pub gaii: Arc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Arc<str>>,
    pub score: f64,
    pub eliminations: u32,
    pub damage_dealt: f64,
    pub damage_taken: f64,
    pub alive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub down_reason: Option<DownReason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub down_tick: Option<u64>,
    /// Why the player was put out of the match: its time ran out or, with no server, its program failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    /// Where its energy came from and went. A result that 0.1.0 stored has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub energy: Option<Box<EnergyUse>>,
    /// How many of its actions failed while it was up, by outcome. Absent if none did.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub failed_commands: BTreeMap<Outcome, u32>,
}

/// `initial` and `gained`, less `actions`, `drains` and the standing's `damageTaken`, make `left`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnergyUse {
    /// The reserve at the start.
    pub initial: f64,
    /// From recovering, wells, siphons and respawning.
    pub gained: f64,
    /// What each type of action cost. `move`, `tow` and `hack` include their running costs.
    pub actions: BTreeMap<ActionType, f64>,
    /// What heat, terrain and the ring took.
    pub drains: BTreeMap<Drain, f64>,
    /// The reserve at the end.
    pub left: f64,
}

wire_enum! {
    /// A loss of energy that is no action's cost and no enemy's damage.
    Drain {
        Heat = "heat",
        Hazard = "hazard",
        RiftWall = "rift-wall",
        Ring = "ring",
        /// The reserve was cut down to a lower `maxEnergy`, or to what a respawn gives.
        Capped = "capped",
    }
}

wire_enum! {
    /// Why a unit went down.
    DownReason {
        Shot = "shot",
        Siphoned = "siphoned",
        Hazard = "hazard",
        RiftWall = "rift-wall",
        Heat = "heat",
        Fell = "fell",
        OutOfBounds = "out-of-bounds",
        Withdrew = "withdrew",
        Ring = "ring",
    }
}
