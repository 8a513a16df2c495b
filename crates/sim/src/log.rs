//! What the latest change to the world brought about, before any fog.

use std::sync::Arc;

use tickpit_geometry::DVec2;
use tickpit_protocol::{
    ActionResult, CommandId, DownReason, EndReason, FlagState, Notice, Signal, Tether,
    TetherEndReason,
};

use crate::{Flash, UnitId, modes::SideId, prop::PropId, view::ClosedEyes};

#[derive(Clone, Default)]
pub(crate) struct Log {
    pub reports: Vec<CommandReport>,
    pub events: Vec<LogEvent>,
    pub flashes: Vec<Flash>,
    /// The units that went down, with the eyes that they had until then.
    pub closed_eyes: Vec<(UnitId, ClosedEyes)>,
}

impl Log {
    pub fn clear(&mut self) {
        self.reports.clear();
        self.events.clear();
        self.flashes.clear();
        self.closed_eyes.clear();
    }
}

/// How one command went.
#[derive(Clone)]
pub(crate) struct CommandReport {
    pub unit: UnitId,
    pub command_id: CommandId,
    pub results: Vec<ActionResult>,
    pub fate: CommandFate,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum CommandFate {
    /// Not an execute: the unit is down, or the match is not being played.
    TurnedAway,
    /// Lost to a full stun, of which this much is left.
    Discarded {
        remaining: u32,
    },
    Ran {
        cost: f64,
        reserve: f64,
        stun_remaining: Option<u32>,
    },
}

#[derive(Clone)]
pub(crate) enum LogEvent {
    Started,
    Ended(EndReason),
    Shot {
        victim: UnitId,
        attacker: UnitId,
        position: DVec2,
        tick: u64,
        damage: f64,
        absorbed: f64,
        from_degrees: f64,
    },
    Siphoned {
        victim: UnitId,
        attacker: UnitId,
        amount: f64,
        absorbed: f64,
        gained: f64,
    },
    DrewFromCell {
        unit: UnitId,
        cell: PropId,
        gained: f64,
    },
    Overheated {
        unit: UnitId,
    },
    HitWall {
        unit: UnitId,
        speed: f64,
        stun: u32,
    },
    Landed {
        unit: UnitId,
        meters: f64,
        stun: u32,
    },
    TetherEnded {
        unit: UnitId,
        tether: Tether,
        prop: PropId,
        reason: TetherEndReason,
    },
    DroneLost {
        owner: UnitId,
        name: Arc<str>,
        destroyed: bool,
    },
    Signalled {
        sender: Option<UnitId>,
        signal: Signal,
        teammates: Vec<UnitId>,
        eavesdroppers: Vec<UnitId>,
    },
    WentDown {
        unit: UnitId,
        reason: DownReason,
        position: DVec2,
        /// Those who get the credit.
        attackers: Vec<UnitId>,
    },
    Respawned {
        unit: UnitId,
    },
    Kicked {
        unit: UnitId,
        ball: PropId,
    },
    Scored {
        side: SideId,
    },
    FlagChanged {
        flag: PropId,
        state: FlagState,
    },
    PassedCheckpoint {
        unit: UnitId,
        order: u32,
    },
    /// A scenario's notice, for everyone.
    Announced(Notice),
}
