//! A command as a bot builds it up.

use tickpit_geometry::{DVec2, heading};
use tickpit_protocol::{Action, ActionType, MAX_ACTIONS, Place};

use crate::sense::Sense;

#[derive(Default)]
pub(crate) struct Orders(Vec<Action>);

impl Orders {
    /// Adds an action, unless one of its type is there: what a bot decides first matters most.
    pub fn add(&mut self, action: Action) {
        if !self.has(action.action_type()) {
            self.0.push(action);
        }
    }

    pub fn has(&self, kind: ActionType) -> bool {
        self.0.iter().any(|action| action.action_type() == kind)
    }

    /// Takes the move of other orders in place of its own move or rest, and perhaps their aim too.
    pub fn drive_as(&mut self, other: Self, takes_aim: bool) {
        let is_taken = |action: &Action| match action.action_type() {
            ActionType::Move | ActionType::Recover => true,
            kind => takes_aim && kind == ActionType::Aim,
        };
        self.0.retain(|action| !is_taken(action));
        self.0.extend(other.0.into_iter().filter(is_taken));
    }

    pub fn aim(&mut self, heading_degrees: f64) {
        self.add(Action::Aim { heading_degrees });
    }

    pub fn look_along(&mut self, way: DVec2) {
        if way != DVec2::ZERO {
            self.aim(heading(way));
        }
    }

    pub fn look_round(&mut self, sense: &Sense<'_>) {
        self.aim(sense.me().torso_facing_degrees + 90.0);
    }

    pub fn face_any_threat(&mut self, sense: &Sense<'_>) {
        if let Some(degrees) = sense.threat_degrees() {
            self.aim(degrees);
        }
    }

    pub fn drive_through(&mut self, waypoints: &[DVec2], speed: f64) {
        self.add(Action::Move {
            heading_degrees: None,
            waypoints: Some(waypoints.iter().map(|&point| Place::rounded(point)).collect()),
            speed_meters_per_second: Some(speed),
            duration_seconds: None,
        });
    }

    pub fn halt(&mut self) {
        self.add(Action::Move {
            heading_degrees: None,
            waypoints: None,
            speed_meters_per_second: Some(0.0),
            duration_seconds: None,
        });
    }

    /// Never empty, since a lockstep turn waits for a command and only an execute clears stun.
    pub fn into_command(mut self, allowed: &[ActionType]) -> Vec<Action> {
        self.0.retain(|action| allowed.contains(&action.action_type()));
        // An aim would cancel a scan that came before it.
        self.0.sort_by_key(|action| action.action_type() == ActionType::Scan);
        self.0.truncate(MAX_ACTIONS);
        if self.0.is_empty() {
            self.0.push(Action::Wait);
        }
        self.0
    }
}
