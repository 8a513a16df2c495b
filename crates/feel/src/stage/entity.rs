//! One thing on the stage: where it is, its conditions, and its animator.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use tickpit_animator::{Animator, Controller, Placement, round4};
use tickpit_geometry::direction;
use tickpit_protocol::ObjectKind;
use tickpit_sim::UnitState;

use super::overrides::Overrides;
use crate::{
    camera::Subject,
    look::file::Condition,
    particles::Emitter,
    solids::{Body, BodyShape},
    tick_state::y_up,
};

/// Entities are listed in this order. A unit keeps its key and its id while it is a corpse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EntityKey {
    Unit(usize),
    Object(usize),
    Drone(u64),
    Prop(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Unit,
    Object(ObjectKind),
    Drone,
    Prop,
}

pub(super) const CORPSE: Kind = Kind::Object(ObjectKind::Corpse);

/// What a query finds an entity by.
#[derive(Debug, Clone)]
pub(crate) struct Label {
    pub id: Arc<str>,
    pub name: Arc<str>,
    pub tags: Vec<Arc<str>>,
}

/// A set of conditions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Conditions(u16);

pub(super) struct Entity {
    pub key: EntityKey,
    pub kind: Kind,
    pub label: Label,
    pub team: Option<Arc<str>>,
    pub owner: Option<Arc<str>>,
    pub placement: Placement,
    /// How far its script has moved its model from its position.
    pub offset: DVec3,
    /// Whether a prop stops the camera.
    pub is_solid: bool,
    pub controller: Controller,
    pub radius: f64,
    pub height: f64,
    /// The height of the entity's middle above its position. For a unit, this is the chest.
    pub middle_height: f64,
    pub legs: Legs,
    pub torso_degrees: f64,
    /// Set while the entity is a unit that is up.
    pub unit_state: Option<UnitState>,
    /// The height from which it is falling.
    pub fell_from: f64,
    pub conditions: Conditions,
    pub rigging: Option<AnimatedModel>,
    pub running: Vec<ActiveCue>,
    /// Whether the entity is in the latest tick's state.
    pub is_present: bool,
}

pub(super) struct AnimatedModel {
    pub model: String,
    pub animator: Animator,
    pub is_posed: bool,
    pub feet: Vec<Foot>,
    /// The lowest and the highest corner of the model, in metres.
    pub bounds: Option<[DVec3; 2]>,
    pub overrides: Overrides,
    /// Whether a script has taken over the look-at.
    pub is_gaze_scripted: bool,
}

/// What a `while` cue has begun on an entity.
pub(super) struct ActiveCue {
    pub cue: usize,
    pub voice: Option<u64>,
    pub emitter: Option<Emitter>,
    /// False once its condition has ended, while its reach eases off.
    pub holds: bool,
    pub reach_weight: f64,
    pub reach_target: Option<DVec3>,
}

/// The smoothed heading of the legs. In the simulation, a move changes the movement facing at once.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Legs {
    pub degrees: f64,
    speed: f64,
}

/// Follows a foot's height, to tell when it comes down.
#[derive(Debug, Clone, Copy)]
pub(super) struct Foot {
    height: f64,
    lowest: f64,
    highest: f64,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unit => "unit",
            Self::Object(kind) => kind.name(),
            Self::Drone => "drone",
            Self::Prop => "prop",
        }
    }
}

impl Conditions {
    #[must_use]
    pub fn with(self, condition: Condition, holds: bool) -> Self {
        Self(self.0 | u16::from(holds) << condition as u16)
    }

    pub fn has(self, condition: Condition) -> bool {
        self == self.with(condition, true)
    }
}

impl Legs {
    pub fn facing(degrees: f64) -> Self {
        Self { degrees, speed: 0.0 }
    }

    /// A critically damped spring, which neither starts nor stops with a jerk.
    pub fn turn_toward(&mut self, degrees: f64, seconds: f64, turn_seconds: f64) {
        const SETTLED: f64 = 5.0;
        if turn_seconds == 0.0 {
            return *self = Self::facing(degrees);
        }
        let (stiffness, lag) =
            (SETTLED / turn_seconds, tickpit_geometry::turn_between(degrees, self.degrees));
        let (drift, decay) =
            ((self.speed + stiffness * lag) * seconds, libm::exp(-stiffness * seconds));
        self.degrees += (lag + drift) * decay - lag;
        self.speed = (self.speed - stiffness * drift) * decay;
    }
}

impl Foot {
    pub fn at(height: f64) -> Self {
        Self { height, lowest: height, highest: height }
    }

    /// Whether the foot has been lifted, and has now come down and stopped.
    pub fn lands_at(&mut self, height: f64) -> bool {
        const LIFT_METERS: f64 = 0.03;
        const STILL_METERS: f64 = 0.001;
        let has_stopped = std::mem::replace(&mut self.height, height) - height < STILL_METERS;
        self.highest = self.highest.max(height);
        if self.highest - self.lowest < LIFT_METERS {
            if height < self.lowest {
                *self = Self::at(height);
            }
            return false;
        }
        let lands = has_stopped && self.highest - height > (self.highest - self.lowest) / 2.0;
        if lands {
            *self = Self::at(height);
        }
        lands
    }
}

/// The rotation that turns a model, which faces +Z, to one of the arena's headings.
pub(super) fn facing(degrees: f64) -> DQuat {
    DQuat::from_rotation_y((90.0 - degrees.rem_euclid(360.0)).to_radians())
}

impl Entity {
    pub fn new(key: EntityKey, kind: Kind, id: &Arc<str>, team: Option<Arc<str>>) -> Self {
        let mut entity = Self {
            key,
            kind,
            label: Label { id: Arc::clone(id), name: Arc::clone(id), tags: Vec::new() },
            team,
            owner: None,
            placement: Placement::default(),
            offset: DVec3::ZERO,
            is_solid: false,
            controller: Controller { is_grounded: true, ..Controller::default() },
            radius: 0.0,
            height: 0.0,
            middle_height: 0.0,
            legs: Legs::default(),
            torso_degrees: 0.0,
            unit_state: None,
            fell_from: 0.0,
            conditions: Conditions::default(),
            rigging: None,
            running: Vec::new(),
            is_present: true,
        };
        entity.set_kind(kind);
        entity
    }

    pub fn set_kind(&mut self, kind: Kind) {
        let is_an_object = matches!(kind, Kind::Object(_)) && kind != CORPSE;
        let tags = is_an_object.then_some("object").into_iter().chain([kind.name()]).map(Arc::from);
        // Players name their teams, and one named `drone` must not get a drone's cues.
        let is_a_kind = |team: &str| {
            ["unit", "object", "drone", "prop"].contains(&team)
                || team.parse::<ObjectKind>().is_ok()
        };
        let team = self.team.clone().filter(|team| !is_a_kind(team));
        (self.kind, self.label.tags) = (kind, tags.chain(team).collect());
    }

    pub fn middle(&self) -> DVec3 {
        self.placement.position + DVec3::Y * self.middle_height
    }

    /// Where its model stands.
    pub fn model_placement(&self) -> Placement {
        Placement { position: self.placement.position + self.offset, ..self.placement }
    }

    /// A point that its torso faces. It is far off, so the torso's own position does not matter.
    pub fn aim(&self) -> DVec3 {
        const AIM_METERS: f64 = 1000.0;
        self.middle() + y_up(direction(self.torso_degrees), 0.0) * AIM_METERS
    }

    pub fn turn_to(&mut self, degrees: f64) {
        (self.placement.rotation, self.torso_degrees) = (facing(degrees), degrees);
    }

    pub fn subject(&self) -> Subject {
        let (feet, torso_degrees) = (self.placement.position, self.torso_degrees);
        Subject { feet, chest: self.middle(), torso_degrees }
    }

    /// What of it is solid for the camera.
    pub fn body(&self) -> Option<Body<'_>> {
        let (position, radius) = (self.placement.position, self.radius);
        let shape = match self.kind {
            Kind::Prop => {
                let corners = self.rigging.as_ref().filter(|_| self.is_solid)?.bounds?;
                BodyShape::Box { placement: self.model_placement(), corners }
            }
            // A drone's position is its middle.
            Kind::Drone => BodyShape::Cylinder {
                foot: position - DVec3::Y * radius,
                radius,
                height: 2.0 * radius,
            },
            _ => BodyShape::Cylinder { foot: position, radius, height: self.height },
        };
        Some(Body { id: &self.label.id, shape })
    }

    pub fn animator(&self) -> Option<&Animator> {
        self.rigging.as_ref().map(|rigging| &rigging.animator)
    }

    pub fn scale(&self) -> f64 {
        self.animator().map_or(1.0, |animator| animator.graph().scale())
    }

    pub fn shown_rotation(&self) -> [f64; 4] {
        self.placement.rotation.to_array().map(round4)
    }

    pub fn emitters(&self) -> impl Iterator<Item = &Emitter> {
        self.running.iter().filter_map(|running| running.emitter.as_ref())
    }

    pub fn conditions_now(&self) -> Conditions {
        const MOVING_METERS_PER_SECOND: f64 = 0.1;
        let any = Conditions::default()
            .with(Condition::Present, true)
            .with(Condition::Moving, self.controller.velocity.length() > MOVING_METERS_PER_SECOND)
            .with(Condition::Down, self.kind == CORPSE);
        let Some(unit_state) = &self.unit_state else { return any };
        let stances = [
            (Condition::Falling, !self.controller.is_grounded),
            (Condition::Stunned, unit_state.is_stunned),
            (Condition::Hacking, unit_state.hack.is_some()),
            (Condition::Towing, unit_state.tow.is_some()),
        ];
        let stance = stances.into_iter().find(|stance| stance.1).map_or(Condition::Free, |it| it.0);
        any.with(stance, true)
            .with(Condition::Shielded, unit_state.shield > 0.0)
            .with(Condition::Overheated, unit_state.is_overheated)
            .with(Condition::Recovering, unit_state.is_recovering)
    }
}
