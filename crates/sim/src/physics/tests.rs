//! `coast` stands in for rapier, so an upgrade of rapier must not make the two differ.

use proptest::{prelude::*, test_runner::RngSeed};
use tickpit_arena::Document;

use super::*;

const TICKS: usize = 20;

/// Large enough that the fastest body meets no wall in `TICKS`.
fn open_map() -> Map {
    let (wall, floor) = ("#".repeat(128), format!("#{}#\n", ".".repeat(126)));
    let file = format!("map.rows = '''\n{wall}\n{}{wall}'''", floor.repeat(126));
    let arena = Document::parse(file.as_bytes(), None).unwrap().arena("open").unwrap();
    arena.plan.layout(0).map.clone()
}

#[test]
fn a_coasting_body_goes_bit_for_bit_where_rapier_would_move_it() {
    let map = open_map();
    let config = ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    // From a crawl to past the speed limit.
    let speed = (-1.0..1.0_f64, -4..3_i32)
        .prop_map(|(digits, scale)| digits * 1.5 * libm::exp10(scale.into()));
    proptest!(config, |(x in 40.0..88.0, y in 40.0..88.0, vx in speed.clone(), vy in speed, mass in 1.0..500.0)| {
        let mut physics = Physics::new(&map);
        let mut moved = Body::at_rest(DVec2::new(x, y), 0.0, 0.4, mass);
        moved.velocity = DVec2::new(vx, vy);
        physics.add(BodyId::Unit(0), &mut moved, 0.0);
        let mut coasted = moved.clone();
        for _ in 0..TICKS {
            physics.push(&map, BodyId::Unit(0), &moved);
            physics.advance(&map);
            physics.pull(&mut moved);
            physics.coast(&mut coasted);
            if DVec2::new(vx, vy).length() < MAX_SPEED_METERS_PER_SECOND.into() {
                prop_assert_eq!((coasted.position, coasted.velocity), (moved.position, moved.velocity));
            } else {
                // Rapier applies the limit in each substep, which can change the last bit.
                prop_assert!(coasted.position.distance(moved.position) < 1e-3);
            }
        }
    });
}
