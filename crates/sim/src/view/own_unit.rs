//! What a unit knows of itself. That is not everything: motor and aim heat stay hidden.

use tickpit_geometry::{round_degrees, round3};
use tickpit_protocol::{
    ActuatorFeedback, ActuatorStatus, Capabilities, FrameOptions, Point, SelfView, seconds,
};

use crate::{World, unit::Unit};

impl World {
    pub(super) fn own_view(&self, unit: &Unit, options: FrameOptions) -> SelfView {
        let cone = self.cone(unit);
        let while_up = |value: f64| if unit.is_up() { round3(value) } else { 0.0 };
        SelfView {
            id: unit.id.clone(),
            gaii: unit.gaii.clone(),
            team: unit.team.clone(),
            class: unit.class().cloned(),
            alive: unit.is_up(),
            position: unit.body.reported_position(),
            velocity: Point::rounded(unit.body.velocity),
            grounded: unit.body.is_grounded(),
            movement_facing_degrees: round_degrees(unit.motor.facing_degrees),
            torso_facing_degrees: round_degrees(unit.torso.facing_degrees),
            vision_arc_degrees: while_up(cone.arc_degrees),
            vision_range_meters: while_up(cone.range_meters),
            resolved_max_sight_range_meters: round3(self.resolved_sight_range(unit)),
            scan_seconds_remaining: round3(seconds(
                unit.scan.map_or(0, |scan| scan.until_tick - self.tick),
            )),
            energy_reserve: round3(unit.energy.reserve()),
            shield_energy: round3(unit.shield.energy),
            project_heat: round3(unit.weapon.heat),
            overheated: unit.weapon.overheated,
            full_stun_executes_remaining: unit.stun.full,
            stun_executes_remaining: unit.stun.partial,
            recovering: unit.recovering,
            towing_id: unit.tow.as_ref().map(|tow| self.props[tow.prop].id.clone()),
            hacking_corpse_id: unit.hack.map(|prop| self.props[prop].id.clone()),
            respawn_seconds_remaining: unit
                .respawn_tick
                .map(|tick| round3(seconds(tick - self.tick))),
            respawns_remaining: unit.respawns_left,
            last_action_debug: unit.last_action.as_ref().filter(|_| options.action_debug).cloned(),
            last_contact_feedback: unit.last_contact.filter(|_| options.contact_feedback),
        }
    }

    pub(super) fn capabilities(&self, unit: &Unit) -> Capabilities {
        if !unit.is_up() {
            let off = ActuatorFeedback { status: ActuatorStatus::Disabled, ..Default::default() };
            return Capabilities { movement: off, aim: off, body: off, combat: off };
        }
        Capabilities {
            movement: unit.motor.feedback(unit.body.velocity),
            aim: unit.torso.feedback(),
            body: body_feedback(unit),
            combat: self.combat_feedback(unit),
        }
    }

    fn combat_feedback(&self, unit: &Unit) -> ActuatorFeedback {
        let weapon = &unit.weapon;
        let status = if !self.arena.combat || weapon.overheated {
            ActuatorStatus::Disabled
        } else if weapon.held_damage.is_some() {
            ActuatorStatus::Active
        } else if self.tick < weapon.ready_tick {
            ActuatorStatus::Saturated
        } else {
            ActuatorStatus::Idle
        };
        let (requested, achieved) = weapon.last_amounts;
        ActuatorFeedback {
            status,
            requested: round3(requested),
            achieved: round3(achieved),
            ..Default::default()
        }
    }
}

fn body_feedback(unit: &Unit) -> ActuatorFeedback {
    let (status, achieved) = match (unit.stun.full, unit.stun.partial) {
        (1.., _) => (ActuatorStatus::Disabled, 0.0),
        (0, 1..) => (ActuatorStatus::Saturated, 0.5),
        (0, 0) if unit.body.is_grounded() => (ActuatorStatus::Idle, 1.0),
        (0, 0) => (ActuatorStatus::Active, 1.0),
    };
    ActuatorFeedback { status, requested: 1.0, achieved, ..Default::default() }
}
