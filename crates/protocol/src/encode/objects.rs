//! The keys of each part of a frame and of the spectator's view, in serde's order. A new field does not compile
//! until it is named here, and a debug build checks every frame that it sends against serde's text.

use std::sync::Arc;

use super::{Encode, Patch, by_serde, patch_by_serde};
use crate::{
    ActionCost, ActionDebug, ActionResult, ActuatorFeedback, AgentStatsPatch, ArenaObject,
    Baseline, Capabilities, CommandId, Condition, ContactFeedback, ContactPoint, Contacts, Corpse,
    Drone, EnergyLedger, FlagStatus, IncomingHit, MapView, MatchEvent, ModeParams, Notice, Player,
    Point, Position, ProjectileView, Ring, SelectedArena, SelectedDrone, SelectedFrame,
    SelectedPlayer, SelectedShot, Selection, SelfView, Signal, StageView, State, Teammate, Tile,
    UnitView, Zone,
};

/// How an encoded frame ends: `visibleTiles` is the last field of its last field.
pub const FRAME_END: &[u8] = b"]}}";

/// A field after `..` is flattened into its object.
macro_rules! objects {
    ($($name:ty { $(..$flat:ident;)? $($field:ident $(= $key:literal)? $(unless $test:ident)?),+ })+) => {$(
        impl Encode for $name {
            fn encode(&self, out: &mut Vec<u8>) {
                let (Self { $($flat,)? $($field),+ }, start) = (self, out.len());
                $($flat.encode(out); out.pop();)?
                $(if !($field.is_absent() $(|| $field.$test())?) {
                    out.extend_from_slice(key!($field $($key)?).as_bytes());
                    $field.encode(out);
                })+
                close(start, out);
            }
        }
    )+};
}

/// As `objects`, for those that a replay's view track has.
macro_rules! patched_objects {
    ($($name:ty { $(..$flat:ident;)? $($field:ident $(= $key:literal)? $(unless $test:ident)?),+ })+) => {$(
        objects! { $name { $(..$flat;)? $($field $(= $key)? $(unless $test)?),+ } }

        impl Patch for $name {
            fn patch(&self, old: &Self, out: &mut Vec<u8>) {
                let start = out.len();
                $(if self.$flat != old.$flat {
                    self.$flat.patch(&old.$flat, out);
                    out.pop();
                })?
                $(if self.$field != old.$field {
                    out.extend_from_slice(key!($field $($key)?).as_bytes());
                    match self.$field.is_absent() $(|| self.$field.$test())? {
                        true => out.extend_from_slice(b"null"),
                        false => self.$field.patch(&old.$field, out),
                    }
                })+
                close(start, out);
            }
        }
    )+};
}

macro_rules! key {
    ($field:ident) => {
        concat!(",\"", stringify!($field), "\":")
    };
    ($field:ident $key:literal) => {
        concat!(",\"", $key, "\":")
    };
}

/// The first key's comma opens the object.
#[inline]
fn close(start: usize, out: &mut Vec<u8>) {
    out[start] = b'{';
    out.push(b'}');
}

objects! {
    SelectedFrame<'_, '_> {
        gaii, player_id = "playerId", arena_baseline = "arenaBaseline",
        arena_baseline_revision = "arenaBaselineRevision", state, observation
    }
    State {
        phase, generation, session_id = "sessionId", tick, time_seconds = "timeSeconds", turn,
        awaiting_you = "awaitingYou", time_bank_seconds = "timeBankSeconds", frame_id = "frameId"
    }
    Selection<'_> {
        arena, me = "self", visible_players = "visiblePlayers", visible_corpses = "visibleCorpses",
        visible_projectiles = "visibleProjectiles", visible_drones = "visibleDrones",
        visible_objects = "visibleObjects", action_results = "actionResults",
        earlier_action_results = "earlierActionResults" unless is_empty, events, notices,
        incoming_hits = "incomingHits", contacts, capabilities, teammates,
        team_signals = "teamSignals", intercepted_signals = "interceptedSignals", map,
        visible_tiles = "visibleTiles"
    }
    SelectedArena<'_> {
        allowed_actions = "allowedActions", mode_params = "modeParams", world_zones = "worldZones"
    }
    FlagStatus { id, team, state, returns_in_seconds = "returnsInSeconds" }
    SelectedPlayer<'_> { distance_meters = "distanceMeters", bearing_degrees = "bearingDegrees", player }
    Player {
        id, gaii, team, class, position, velocity,
        movement_facing_degrees = "movementFacingDegrees",
        torso_facing_degrees = "torsoFacingDegrees", body_radius_meters = "bodyRadiusMeters",
        shielded, towing_id = "towingId"
    }
    Teammate {
        id, gaii, class, position, torso_facing_degrees = "torsoFacingDegrees",
        energy_reserve = "energyReserve"
    }
    SelectedShot<'_> { id, position, velocity, own }
    ActionResult {
        command_id = "commandId", action_type = "type", success, outcome,
        energy_cost = "energyCost", message, actuator_feedback = "actuatorFeedback"
    }
    ActuatorFeedback { status, requested, achieved, blocked, blocked_by = "blockedBy" }
    Capabilities { movement, aim, body, combat }
    Contacts { touching, grounded, points }
    ContactPoint { kind, normal_degrees = "normalDegrees", id }
    IncomingHit {
        tick, damage, absorbed, from_bearing_degrees = "fromBearingDegrees",
        attacker_id = "attackerId"
    }
    Signal { from_id = "fromId", tick, message, position }
    Tile {
        x, y, terrain, blocks_movement = "blocksMovement", elevation_meters = "elevationMeters",
        owner_id = "ownerId"
    }
    SelectedDrone<'_> { id, owner_id = "ownerId", position, velocity }
    ActionCost { action_type = "type", cost }
}

patched_objects! {
    ModeParams {
        mode, time_limit_seconds = "timeLimitSeconds",
        time_remaining_seconds = "timeRemainingSeconds", alive_count = "aliveCount", scores,
        side_scores = "sideScores", objectives, team_scores = "teamScores",
        team_progress = "teamProgress", team_tile_counts = "teamTileCounts",
        target_seconds = "targetSeconds", target_score = "targetScore",
        next_checkpoint_order = "nextCheckpointOrder", incapacitation,
        respawn_delay_seconds = "respawnDelaySeconds", ring, beacon_seconds = "beaconSeconds",
        flags unless is_empty, scenario, win_condition = "winCondition", lose_condition = "loseCondition"
    }
    Ring {
        position, radius_meters = "radiusMeters", end_radius_meters = "endRadiusMeters",
        starts_in_seconds = "startsInSeconds", ends_in_seconds = "endsInSeconds",
        drain_per_second = "drainPerSecond"
    }
    SelfView {
        id, gaii, team, class, alive, position, velocity, grounded,
        movement_facing_degrees = "movementFacingDegrees",
        torso_facing_degrees = "torsoFacingDegrees", vision_arc_degrees = "visionArcDegrees",
        vision_range_meters = "visionRangeMeters",
        resolved_max_sight_range_meters = "resolvedMaxSightRangeMeters",
        scan_seconds_remaining = "scanSecondsRemaining", energy_reserve = "energyReserve",
        shield_energy = "shieldEnergy", project_heat = "projectHeat", overheated,
        full_stun_executes_remaining = "fullStunExecutesRemaining",
        stun_executes_remaining = "stunExecutesRemaining", recovering, towing_id = "towingId",
        hacking_corpse_id = "hackingCorpseId",
        respawn_seconds_remaining = "respawnSecondsRemaining",
        respawns_remaining = "respawnsRemaining",
        last_action_debug = "lastActionDebug", last_contact_feedback = "lastContactFeedback"
    }
    Corpse {
        id, team, position, body_radius_meters = "bodyRadiusMeters", towed_by_id = "towedById"
    }
    Drone { id, owner_id = "ownerId", position, velocity }
    ArenaObject {
        id, kind, team, position, velocity, radius_meters = "radiusMeters", mass_kg = "massKg",
        towable, towed_by_id = "towedById", energy
    }
    Zone { id, kind, position, radius_meters = "radiusMeters", team, order, holder, contested }
    Point { x, y }
    Position { x, y, z }
    ActionDebug {
        command_id = "commandId", total_cost = "totalCost", reserve_after = "reserveAfter", actions
    }
    UnitView {
        ..me; motor_heat = "motorHeat", aim_heat = "aimHeat",
        vision_heading_degrees = "visionHeadingDegrees", body_radius_meters = "bodyRadiusMeters",
        own_stats = "ownStats", energy_ledger = "energyLedger", down_reason = "downReason"
    }
    EnergyLedger { initial, gained, actions, running, damage, drained }
    ProjectileView { id, owner_id = "ownerId", position, velocity, damage }
}

/// For the parts that few frames have.
macro_rules! encode_by_serde {
    ($($name:ty),+) => {$(
        impl Encode for $name {
            fn encode(&self, out: &mut Vec<u8>) {
                by_serde(self, out);
            }
        }

        impl Patch for $name {
            fn patch(&self, old: &Self, out: &mut Vec<u8>) {
                patch_by_serde(self, old, out);
            }
        }
    )+};
}

encode_by_serde!(
    Baseline,
    StageView,
    Arc<Condition>,
    ContactFeedback,
    Notice,
    Box<AgentStatsPatch>,
    MapView,
    MatchEvent
);

impl Encode for CommandId {
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(b'"');
        out.extend_from_slice(&self.digits());
        out.push(b'"');
    }
}
