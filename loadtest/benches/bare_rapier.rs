//! The baseline of a step: rapier alone, with a scene's walls, and discs that go where its units
//! did.

use std::time::{Duration, Instant};

use rapier2d::prelude::*;
use tickpit_protocol::{FrameOptions, STEP_SECONDS, TICK_SECONDS, TICKS_PER_STEP};

use crate::scene::Scene;

pub struct BareRapier<'a> {
    scene: &'a Scene,
    /// Each unit's position, before the first step and after each.
    places: Vec<Vec<Vector>>,
}

impl<'a> BareRapier<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let mut world = scene.world();
        let places_in = |world: &tickpit_sim::World| {
            let at = |unit| world.select(unit, FrameOptions::default()).me.position;
            (0..world.unit_count())
                .map(at)
                .map(|at| Vector::new(at.x as f32, at.y as f32))
                .collect()
        };
        let mut places = vec![places_in(&world)];
        for inputs in &scene.steps {
            world.step(inputs);
            places.push(places_in(&world));
        }
        Self { scene, places }
    }

    /// The time for all of the scene's ticks.
    pub fn time(&self) -> Duration {
        let mut world = PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::default() };
        world.integration_parameters.dt = TICK_SECONDS as f32;
        let walls = self.scene.layout.map.outline(|ground| ground.terrain.is_solid());
        let ends = walls.as_flattened().iter().map(|end| Vector::new(end.x as f32, end.y as f32));
        let pairs = (0..walls.len() as u32).map(|wall| [2 * wall, 2 * wall + 1]).collect();
        world.insert_collider(
            ColliderBuilder::polyline(ends.collect(), Some(pairs)).friction(0.0),
            None,
        );
        let stats = self.scene.arena.agent_stats;
        let add_disc = |&place: &Vector| {
            let body =
                RigidBodyBuilder::dynamic().translation(place).lock_rotations().can_sleep(false);
            let disc =
                ColliderBuilder::ball(stats.body_radius_meters as f32).mass(stats.mass_kg as f32);
            world.insert(body, disc.friction(0.0)).0
        };
        let discs: Vec<_> = self.places[0].iter().map(add_disc).collect();

        let began = Instant::now();
        for places in &self.places[1..] {
            for (&disc, &place) in discs.iter().zip(places) {
                let body = &mut world.bodies[disc];
                body.set_linvel((place - body.translation()) / STEP_SECONDS as f32, true);
            }
            (0..TICKS_PER_STEP).for_each(|_| world.step_with_events(&(), &()));
        }
        began.elapsed()
    }
}
