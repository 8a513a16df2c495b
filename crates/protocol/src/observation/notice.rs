//! Notices: the lines of `events` as data, so that no client has to parse English.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{DownReason, EndReason, FlagState, Tether, wire_enum};

/// Something that happened to the player or to the match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Notice {
    #[serde(flatten)]
    pub kind: NoticeKind,
    /// The same in words: this notice's line in `events`.
    pub text: String,
}

/// A notice's `type` and its data. A later release may add types, so ignore any that you do not know.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum NoticeKind {
    /// The match has started.
    #[serde(rename_all = "camelCase")]
    MatchStarted {
        /// How many players it started with.
        player_count: u32,
    },
    /// The match has ended.
    MatchEnded {
        /// Why it ended.
        reason: EndReason,
    },
    /// Your shot hit a unit that you can see.
    #[serde(rename_all = "camelCase")]
    ShotHit {
        /// The player that it hit.
        target_id: Arc<str>,
    },
    /// Another unit siphoned energy from yours.
    #[serde(rename_all = "camelCase")]
    Siphoned {
        /// The energy that it drew, before your shield.
        amount: f64,
        /// The part of `amount` that your shield took.
        absorbed: f64,
        /// The player that did it. Present only when that unit is in sight.
        #[serde(skip_serializing_if = "Option::is_none")]
        attacker_id: Option<Arc<str>>,
    },
    /// Your siphon drew energy.
    #[serde(rename_all = "camelCase")]
    EnergyGained {
        /// What your reserve gained.
        amount: f64,
        /// The player or the energy cell that it came from.
        source_id: Arc<str>,
    },
    /// Your weapon overheated.
    Overheated,
    /// You hit a wall or a ledge hard enough to be partly stunned.
    #[serde(rename_all = "camelCase")]
    HitWall {
        /// Your speed straight into it.
        speed_meters_per_second: f64,
        /// The partial stun that it gave.
        stun_executes: u32,
    },
    /// You landed after a fall.
    #[serde(rename_all = "camelCase")]
    Landed {
        /// How far you fell.
        meters: f64,
        /// The full stun that it gave.
        stun_executes: u32,
    },
    /// Your tow or your hack ended without a `release`.
    #[serde(rename_all = "camelCase")]
    TetherEnded {
        /// Which of the two ended.
        tether: Tether,
        /// The object or the corpse at its other end.
        target_id: Arc<str>,
        /// Why it ended.
        reason: TetherEndReason,
    },
    /// One of your drones is gone.
    #[serde(rename_all = "camelCase")]
    DroneLost {
        /// The id that it had in your `visibleDrones`.
        drone_id: Arc<str>,
        /// True if it was shot down, and false if it ran out.
        destroyed: bool,
    },
    /// Your unit is back at its spawn.
    Respawned,
    /// Your kick struck a ball.
    #[serde(rename_all = "camelCase")]
    Kicked {
        /// The ball. Present only when it is in sight.
        #[serde(skip_serializing_if = "Option::is_none")]
        target_id: Option<Arc<str>>,
    },
    /// A side scored a goal, made a delivery or captured a flag.
    Scored {
        /// The team's name, or the id of a player with no team.
        side: Arc<str>,
    },
    /// A flag was taken, was dropped, or is back on a stand.
    FlagChanged {
        /// The team that defends it.
        team: Arc<str>,
        /// How it is now.
        state: FlagState,
    },
    /// You passed your next checkpoint.
    CheckpointPassed {
        /// The checkpoint's `order`.
        order: u32,
    },
    /// Your unit went down.
    Down {
        /// Why it went down.
        reason: DownReason,
    },
    /// A teammate, or a unit in sight, went down.
    #[serde(rename_all = "camelCase")]
    PlayerDown {
        /// The player whose unit it was.
        player_id: Arc<str>,
        /// Whether that player left the match.
        withdrew: bool,
    },
    /// A partial stun halved the effect of your command.
    #[serde(rename_all = "camelCase")]
    Stunned {
        /// How many more commands it will halve.
        executes_remaining: u32,
    },
    /// A full stun discarded your command.
    #[serde(rename_all = "camelCase")]
    FullStunned {
        /// How many more commands it will discard.
        executes_remaining: u32,
    },
    /// A scenario's stage has begun.
    #[serde(rename_all = "camelCase")]
    StageBegun {
        /// The stage's number, counted from 1.
        stage: u32,
        /// How many stages the scenario has.
        stage_count: u32,
        /// The stage's name.
        name: Arc<str>,
        /// What the scenario tells the players. It may be empty.
        briefing: Arc<str>,
        /// What wins the stage, in words.
        objective: Arc<str>,
    },
    /// The players passed a scenario's stage.
    StagePassed {
        /// The stage's name.
        name: Arc<str>,
    },
    /// The players failed a scenario's stage.
    StageFailed {
        /// Why, in the words of the match's result.
        reason: Arc<str>,
    },
    /// A scenario says something to all players. The message is the notice's `text`.
    Announcement,
    /// A lockstep turn timed out with no command from you.
    #[serde(rename_all = "camelCase")]
    TurnMissed {
        /// The turn that you missed.
        turn: u64,
        /// False if turns no longer wait for you, until you send a command or reconnect.
        still_awaited: bool,
    },
    /// The match was resumed after a restart, or on another node. Earlier mail comes only with `lastFrameId`.
    ServerRestarted {
        /// The tick that the match goes on from.
        tick: u64,
    },
    /// The oldest items of a list were dropped: your mailbox was full, or `lastFrameId` is too long ago.
    MailLost {
        /// The field of the observation that lost items.
        list: MailList,
        /// How many items were dropped. After `lastFrameId`, there may have been more.
        count: u64,
    },
    /// The match stood still because its server could not write to its store.
    Stalled {
        /// For how long, by the wall clock.
        seconds: f64,
    },
    /// Your frames pass the server's limit on bytes, so they now come less often.
    #[serde(rename_all = "camelCase")]
    FramesThrottled {
        /// The limit for one seat.
        bytes_per_second: u64,
    },
    /// Not all of your drawings are stored, so the replay will lack some. Onlookers still get each one.
    DrawingsThinned,
    /// What a client reads a later release's type as. It is never sent, and cannot be serialized.
    #[serde(other, skip_serializing)]
    Unknown,
}

impl NoticeKind {
    /// A notice of this kind, with its line for `events`.
    pub fn saying(self, text: impl Into<String>) -> Notice {
        Notice { kind: self, text: text.into() }
    }
}

wire_enum! {
    /// Why a tow or a hack ended.
    TetherEndReason {
        Delivered = "delivered",
        PlayRestarted = "play-restarted",
        Stunned = "stunned",
        Hit = "hit",
        Fell = "fell",
        TargetFell = "target-fell",
        TargetGone = "target-gone",
        OutOfRange = "out-of-range",
        InsufficientEnergy = "insufficient-energy",
    }
}

wire_enum! {
    /// A list of the observation that can overflow between two frames.
    MailList {
        EarlierActionResults = "earlierActionResults",
        IncomingHits = "incomingHits",
        TeamSignals = "teamSignals",
        InterceptedSignals = "interceptedSignals",
        Events = "events",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notice_is_one_flat_object_and_reads_back() {
        let notice = NoticeKind::FramesThrottled { bytes_per_second: 9 }.saying("Slower.");
        let json = r#"{"type":"frames-throttled","bytesPerSecond":9,"text":"Slower."}"#;
        assert_eq!(serde_json::to_string(&notice).unwrap(), json);
        assert_eq!(serde_json::from_str::<Notice>(json).unwrap(), notice);
    }

    #[test]
    fn a_type_from_a_later_release_reads_as_unknown_and_keeps_its_text() {
        let json = r#"{"type":"eclipse","seconds":[3],"text":"It is dark."}"#;
        let notice: Notice = serde_json::from_str(json).unwrap();
        assert_eq!(notice, NoticeKind::Unknown.saying("It is dark."));
    }
}
