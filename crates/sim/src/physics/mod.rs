//! The only module that names rapier. It moves discs among walls and holds ropes; height, terrain
//! and every rule stay outside.
//!
//! A body that is near nothing goes straight on without rapier, to the very place that rapier would
//! give, and a tick in which all do so costs rapier nothing. Such a body is parked and not removed:
//! reused handles would let a hidden body decide how a contact in plain view rounds.

mod hooks;

use hooks::{Hooks, OUTLINE, Slot, slot_of};
use rapier2d::prelude::*;
use serde::{Deserialize, Serialize};
use tickpit_arena::Map;
use tickpit_geometry::DVec2;
use tickpit_protocol::TICK_SECONDS;

use crate::body::{Body, BodyId};

/// How far ahead a moving body looks for contacts: more than any body travels in a tick, so that
/// it is stopped at a wall's face and not inside it.
const LOOK_AHEAD_METERS: f32 = 2.0;
const MAX_SPEED_METERS_PER_SECOND: f32 = 100.0;

/// Softer than a contact, so that a rope across a wall stretches and does not pull its ends into
/// it.
const ROPE_HERTZ: f32 = 8.0;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct BodyHandle(RigidBodyHandle, ColliderHandle, usize);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct RopeHandle(ImpulseJointHandle);

#[derive(Serialize, Deserialize)]
pub(crate) struct Physics {
    world: PhysicsWorld,
    /// Rapier's origin is the map's centre, so its `f32` rounds alike on both sides of a mirror.
    origin: DVec2,
    /// The map's floor heights, lowest first. A body's level is how many of them it can step onto.
    floors: Vec<tickpit_protocol::Ground>,
    /// For each level, the outline of walls and higher floors, traced when a body first needs it.
    outlines: Vec<Option<ColliderHandle>>,
    slots: Vec<Slot>,
    /// Whether a body has been pushed or parked since rapier last ran.
    has_work: bool,
}

/// Rapier's pipelines are scratch space, which a snapshot leaves out too.
impl Clone for Physics {
    fn clone(&self) -> Self {
        let from = &self.world;
        let world = PhysicsWorld {
            gravity: from.gravity,
            integration_parameters: from.integration_parameters,
            physics_pipeline: PhysicsPipeline::new(),
            collision_pipeline: CollisionPipeline::new(),
            islands: from.islands.clone(),
            broad_phase: from.broad_phase.clone(),
            narrow_phase: from.narrow_phase.clone(),
            bodies: from.bodies.clone(),
            colliders: from.colliders.clone(),
            impulse_joints: from.impulse_joints.clone(),
            multibody_joints: from.multibody_joints.clone(),
            soft_bodies: from.soft_bodies.clone(),
            ccd_solver: CCDSolver::new(),
        };
        Self {
            world,
            floors: self.floors.clone(),
            outlines: self.outlines.clone(),
            slots: self.slots.clone(),
            ..*self
        }
    }
}

impl Physics {
    pub fn new(map: &Map) -> Self {
        let mut world = PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::default() };
        world.integration_parameters.dt = TICK_SECONDS as f32;
        world.integration_parameters.normalized_max_linear_velocity = MAX_SPEED_METERS_PER_SECOND;
        let origin = (map.size() - 1).as_dvec2() / 2.0;
        let mut physics = Self {
            world,
            origin,
            floors: Vec::new(),
            outlines: Vec::new(),
            slots: Vec::new(),
            has_work: false,
        };
        physics.forget_outlines(map);
        physics
    }

    /// Forgets the outlines, after the map has changed.
    pub fn forget_outlines(&mut self, map: &Map) {
        for outline in self.outlines.drain(..).flatten() {
            self.world.remove_collider(outline);
        }
        self.floors = map.grounds().filter(|ground| !ground.terrain.is_solid()).collect();
        self.floors.sort_by(|a, b| a.elevation_meters.total_cmp(&b.elevation_meters));
        self.floors.dedup_by_key(|floor| floor.elevation_meters);
        self.outlines = vec![None; self.floors.len() + 1];
    }

    pub fn add(&mut self, id: BodyId, body: &mut Body, bounce: f64) {
        let rigid_body = RigidBodyBuilder::dynamic()
            .translation(narrow(body.position - self.origin))
            .lock_rotations()
            .can_sleep(false)
            .soft_ccd_prediction(LOOK_AHEAD_METERS);
        let collider = ColliderBuilder::ball(body.radius_meters as f32)
            .mass(body.mass_kg as f32)
            .friction(0.0)
            .restitution(bounce as f32)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
            .user_data(self.slots.len() as u128);
        let (rigid_body, collider) = self.world.insert(rigid_body, collider);
        body.handle = Some(BodyHandle(rigid_body, collider, self.slots.len()));
        self.slots.push(self.slot(id, body));
    }

    pub fn remove(&mut self, body: &mut Body) {
        if let Some(BodyHandle(rigid_body, ..)) = body.handle.take() {
            self.world.remove_body(rigid_body);
        }
    }

    /// Takes on a body's new radius and mass.
    pub fn reshape(&mut self, body: &Body) {
        let Some(BodyHandle(_, collider, _)) = body.handle else { return };
        let collider = &mut self.world.colliders[collider];
        collider.set_shape(SharedShape::ball(body.radius_meters as f32));
        collider.set_mass(body.mass_kg as f32);
    }

    pub fn tie(&mut self, one: &Body, other: &Body, length_meters: f64) -> Option<RopeHandle> {
        let rope = RopeJointBuilder::new(length_meters as f32)
            .softness(SpringCoefficients::new(ROPE_HERTZ, 1.0));
        Some(RopeHandle(self.world.insert_impulse_joint(one.handle?.0, other.handle?.0, rope)))
    }

    pub fn set_rope_length(&mut self, rope: RopeHandle, length_meters: f64) {
        if let Some(joint) = self.world.impulse_joints.get_mut(rope.0, true) {
            joint.data.set_limits(JointAxis::LinX, [0.0, length_meters as f32]);
        }
    }

    pub fn untie(&mut self, rope: RopeHandle) {
        self.world.remove_impulse_joint(rope.0);
    }

    fn slot(&self, id: BodyId, body: &Body) -> Slot {
        let footing_z = body.footing_z();
        Slot {
            id,
            level: self.floors.partition_point(|floor| !floor.stops_body_at(footing_z)),
            z: body.z,
            footing_z,
            travel: body.velocity * TICK_SECONDS,
            radius_meters: body.radius_meters,
            overhang_meters: body.overhang_meters,
            is_parked: false,
        }
    }

    /// Hands rapier a body's state for the coming tick.
    pub fn push(&mut self, map: &Map, id: BodyId, body: &Body) {
        let Some(BodyHandle(rigid_body, _, index)) = body.handle else { return };
        let slot = self.slot(id, body);
        (self.slots[index], self.has_work) = (slot, true);
        self.trace_outline(map, slot.level, slot.footing_z);
        if slot.overhang_meters > 0.0 {
            self.trace_outline(map, self.floors.len(), f64::MAX);
        }
        let rigid_body = &mut self.world.bodies[rigid_body];
        let position = narrow(body.position - self.origin);
        if rigid_body.translation() != position {
            rigid_body.set_translation(position, true);
        }
        rigid_body.set_linvel(narrow(body.velocity), true);
    }

    /// Leaves a body out of the coming tick. Rapier runs once more, to forget its contacts.
    pub fn park(&mut self, body: &Body) {
        let Some(BodyHandle(rigid_body, _, index)) = body.handle else { return };
        if !std::mem::replace(&mut self.slots[index].is_parked, true) {
            self.world.bodies[rigid_body].set_linvel(Vector::ZERO, true);
            self.has_work = true;
        }
    }

    pub fn is_parked(&self, body: &Body) -> bool {
        body.handle.is_some_and(|BodyHandle(.., index)| self.slots[index].is_parked)
    }

    /// A tick for a parked body. It rounds as rapier does, in each of its substeps.
    pub fn coast(&self, body: &mut Body) {
        let substeps = self.world.integration_parameters.num_solver_iterations;
        let velocity = narrow(body.velocity).clamp_length_max(MAX_SPEED_METERS_PER_SECOND);
        let stride = velocity * (TICK_SECONDS as f32 / substeps as f32);
        let position = (0..substeps).fold(narrow(body.position - self.origin), |at, _| at + stride);
        (body.position, body.velocity) = (widen(position) + self.origin, widen(velocity));
    }

    fn trace_outline(&mut self, map: &Map, level: usize, footing_z: f64) {
        if self.outlines[level].is_some() {
            return;
        }
        let segments = map.outline(|ground| ground.stops_body_at(footing_z));
        if segments.is_empty() {
            return;
        }
        let ends = segments.as_flattened().iter().map(|&end| narrow(end - self.origin)).collect();
        let pairs = (0..segments.len() as u32).map(|index| [2 * index, 2 * index + 1]).collect();
        let collider = ColliderBuilder::polyline(ends, Some(pairs))
            .friction(0.0)
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS)
            .user_data(OUTLINE | level as u128);
        self.outlines[level] = Some(self.world.insert_collider(collider, None));
    }

    pub fn advance(&mut self, map: &Map) {
        if !std::mem::take(&mut self.has_work) {
            return;
        }
        let hooks =
            Hooks { map, origin: self.origin, slots: &self.slots, top_level: self.floors.len() };
        self.world.step_with_events(&hooks, &());
    }

    /// Reads back where the tick left a body.
    pub fn pull(&self, body: &mut Body) {
        let Some(BodyHandle(rigid_body, ..)) = body.handle else { return };
        let rigid_body = &self.world.bodies[rigid_body];
        body.position = widen(rigid_body.translation()) + self.origin;
        body.velocity = widen(rigid_body.linvel());
    }

    /// The pairs of bodies that are close enough to be touching, and some that are not.
    pub fn neighbours(&self) -> impl Iterator<Item = (BodyId, BodyId)> + '_ {
        let id = |collider| Some(slot_of(&self.slots, self.world.colliders.get(collider)?)?.id);
        let pairs = self.world.narrow_phase.contact_pairs();
        pairs.filter_map(move |pair| Some((id(pair.collider1)?, id(pair.collider2)?)))
    }
}

fn narrow(vector: DVec2) -> Vector {
    Vector::new(vector.x as f32, vector.y as f32)
}

fn widen(vector: Vector) -> DVec2 {
    DVec2::new(f64::from(vector.x), f64::from(vector.y))
}

#[cfg(test)]
mod tests;
