//! What happens in a match, as a spectator is told it. It must never reach a player's route.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ActionType, CommandId, DownReason, EndReason, FlagState, Outcome, Point, Tether};

/// Something that happened in a match, with no fog.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum MatchEvent {
    Started,
    Ended {
        reason: EndReason,
    },
    #[serde(rename_all = "camelCase")]
    ActionFailed {
        player_id: Arc<str>,
        command_id: CommandId,
        action: ActionType,
        outcome: Outcome,
    },
    /// A shot struck this player.
    #[serde(rename_all = "camelCase")]
    Hit {
        player_id: Arc<str>,
        attacker_id: Arc<str>,
        position: Point,
        damage: f64,
        absorbed: f64,
        from_bearing_degrees: f64,
    },
    /// This player drew energy from a unit or a cell.
    #[serde(rename_all = "camelCase")]
    Siphoned {
        player_id: Arc<str>,
        target_id: Arc<str>,
        gained: f64,
    },
    #[serde(rename_all = "camelCase")]
    Overheated {
        player_id: Arc<str>,
    },
    #[serde(rename_all = "camelCase")]
    HitWall {
        player_id: Arc<str>,
        speed_meters_per_second: f64,
        stun_executes: u32,
    },
    #[serde(rename_all = "camelCase")]
    Landed {
        player_id: Arc<str>,
        meters: f64,
        stun_executes: u32,
    },
    #[serde(rename_all = "camelCase")]
    TetherEnded {
        player_id: Arc<str>,
        tether: Tether,
        target_id: Arc<str>,
    },
    #[serde(rename_all = "camelCase")]
    DroneLost {
        player_id: Arc<str>,
        /// False if it ran out.
        destroyed: bool,
    },
    #[serde(rename_all = "camelCase")]
    Signal {
        from_id: Arc<str>,
        message: Arc<str>,
        overheard_by: Vec<Arc<str>>,
        /// The point that the sender attached, if any.
        #[serde(skip_serializing_if = "Option::is_none")]
        position: Option<Point>,
    },
    #[serde(rename_all = "camelCase")]
    Down {
        player_id: Arc<str>,
        reason: DownReason,
        position: Point,
        /// The players who get the credit for the elimination. Absent if none does.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        attacker_ids: Vec<Arc<str>>,
    },
    #[serde(rename_all = "camelCase")]
    Respawned {
        player_id: Arc<str>,
    },
    #[serde(rename_all = "camelCase")]
    Kicked {
        player_id: Arc<str>,
        target_id: Arc<str>,
    },
    Scored {
        /// A team's name, else a player's id.
        side: Arc<str>,
    },
    FlagChanged {
        /// The team that defends it.
        team: Arc<str>,
        state: FlagState,
    },
    #[serde(rename_all = "camelCase")]
    Checkpoint {
        player_id: Arc<str>,
        order: u32,
    },
    /// A scenario's line.
    Announced {
        text: Arc<str>,
    },
}

/// An event, with the tick at which the step or the change that brought it ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TimedEvent {
    pub tick: u64,
    #[serde(flatten)]
    pub event: MatchEvent,
}
