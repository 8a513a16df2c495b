//! A player's unit.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::{ActionDebug, AgentStats, ContactFeedback, DownReason};

use crate::{
    body::Body,
    mechanics::{Contact, Energy, KickState, Motor, Shield, Stun, Torso, Tow, Weapon},
    modes::SideId,
    prop::PropId,
    usage::Failures,
    view::{Scan, Sight},
};

/// A unit's place in the order of joining, counted from 0.
pub type UnitId = usize;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Unit {
    pub id: Arc<str>,
    pub gaii: Arc<str>,
    pub team: Option<Arc<str>>,
    pub side: SideId,
    /// False for the arena's own bots, which a scenario does not count as players.
    pub is_player: bool,
    pub origin: Origin,
    /// The arena's, with what its team and its class change.
    #[serde(skip)]
    pub stats: Box<AgentStats>,
    pub down: Option<Down>,
    /// When it comes back, where units do.
    pub respawn_tick: Option<u64>,
    /// How many more times it can go down and come back, if the arena limits that.
    pub respawns_left: Option<u32>,
    pub presence: Presence,
    pub body: Body,
    pub contacts: Vec<Contact>,
    pub energy: Energy,
    pub motor: Motor,
    pub torso: Torso,
    pub weapon: Weapon,
    pub foot: KickState,
    pub shield: Shield,
    pub stun: Stun,
    pub scan: Option<Scan>,
    pub sight: Sight,
    pub recovering: bool,
    pub tow: Option<Tow>,
    pub hack: Option<PropId>,
    pub last_hit_tick: Option<u64>,
    /// The enemies whose damage landed last, and when: they get the credit if it goes down soon.
    pub last_attack: Option<(u64, Vec<UnitId>)>,
    pub record: Record,
    pub failures: Failures,
    pub last_action: Option<ActionDebug>,
    pub last_contact: Option<ContactFeedback>,
}

/// Where a unit came in.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub spawn: tickpit_arena::Spawn,
    /// The spawn's index in the arena, unless it was generated.
    pub listed_as: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Presence {
    Here,
    /// Withdrew from the match. It keeps its place in the ranking.
    Left,
    /// Left the lobby: the match knows nothing of it.
    NeverPlayed,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Down {
    pub reason: DownReason,
    pub tick: u64,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    pub eliminations: u32,
    /// What enemies' reserves lost to it.
    pub damage_dealt: f64,
    /// The unit's contribution to its side's score, and the tick at which it last scored.
    pub points: f64,
    pub last_point_tick: u64,
}

impl Unit {
    pub fn class(&self) -> Option<&Arc<str>> {
        self.origin.spawn.class.as_ref()
    }

    pub fn is_up(&self) -> bool {
        self.down.is_none()
    }

    /// Whether the unit is up, or is due to respawn.
    pub fn is_in_the_game(&self) -> bool {
        self.is_up() || self.respawn_tick.is_some()
    }

    /// Stops the unit, and cancels its move, its turn, and any pending shot or kick.
    pub fn stand_still(&mut self) {
        self.body.velocity = DVec2::ZERO;
        self.motor = Motor { heat: self.motor.heat, ..Motor::facing(self.motor.facing_degrees) };
        self.torso.halt();
        self.weapon.held_damage = None;
        self.foot.armed = None;
        self.contacts.clear();
    }

    pub fn has_played(&self) -> bool {
        self.presence != Presence::NeverPlayed
    }

    pub fn is_ally_of(&self, other: &Self) -> bool {
        self.side == other.side
    }
}
