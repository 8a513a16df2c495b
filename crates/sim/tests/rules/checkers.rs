//! Invariants that hold after every step of seeded random matches. Each checker looks only at what
//! players and spectators are sent, and each comes with a test that makes it fail.

use proptest::prelude::*;
use serde_json::{Value, json};
use tickpit_arena::Map;
use tickpit_geometry::{DVec2, IVec2, tile_at};
use tickpit_protocol::{Observation, Position, Tile, UnitView, WorldView};

use crate::{
    pit::*,
    random_play::{RandomMatch, UNITS, cases},
};

/// One step, as it was reported.
#[derive(Clone)]
struct Step {
    map: Map,
    before: WorldView,
    after: WorldView,
    frames: Vec<Observation>,
}

type Checker = fn(&Step) -> Result<(), String>;
const CHECKERS: [Checker; 4] =
    [state_is_finite, no_body_is_in_a_wall, energy_is_accounted_for, nothing_shows_through_fog];

fn ensure(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint()) }
}

/// JSON has no number for infinity or NaN, so either comes out as a null, which frames never hold.
fn state_is_finite(step: &Step) -> Result<(), String> {
    let text = serde_json::to_string(&(&step.after, &step.frames)).unwrap();
    ensure(!text.contains("null"), || format!("a number is not finite: {text}"))
}

fn no_body_is_in_a_wall(Step { map, after, .. }: &Step) -> Result<(), String> {
    let units = after
        .units
        .iter()
        .filter(|unit| unit.me.alive)
        .map(|unit| (unit.me.position, unit.body_radius_meters));
    let corpses = after.corpses.iter().map(|corpse| (corpse.position, corpse.body_radius_meters));
    let objects = after.objects.iter().map(|object| (object.position, object.radius_meters));
    let points = after
        .projectiles
        .iter()
        .map(|shot| shot.position)
        .chain(after.drones.iter().map(|drone| drone.position));
    for (at, radius) in units.chain(corpses).chain(objects).chain(points.map(|at| (at, 0.0))) {
        for tile in map.tiles().filter(|&tile| map.ground(tile).terrain.is_solid()) {
            // Contacts are soft: a body that is being crushed gives a little.
            let depth = radius - distance_to_tile(at.xy(), tile);
            ensure(depth < 0.1_f64.min(radius + 0.001), || {
                format!("{at:?} is {depth} m into the wall at {tile}")
            })?;
        }
    }
    Ok(())
}

/// Negative inside the tile.
fn distance_to_tile(point: DVec2, tile: IVec2) -> f64 {
    let beyond = (point - tile.as_dvec2()).abs() - 0.5;
    beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
}

fn energy_is_accounted_for(step: &Step) -> Result<(), String> {
    let cells =
        |world: &WorldView| world.objects.iter().filter_map(|object| object.energy).sum::<f64>();
    let mut siphoned = cells(&step.before) - cells(&step.after);
    let mut unexplained_gain = 0.0;
    for ((before, after), frame) in
        step.before.units.iter().zip(&step.after.units).zip(&step.frames)
    {
        let (old, new) = (before.energy_ledger, after.energy_ledger);
        let agrees = |what: &str, booked: f64, least: f64, most: f64| {
            ensure((least - 0.01..=most + 0.01).contains(&booked), || {
                format!("{}: {what} is {booked}, and should be {least} to {most}", after.me.id)
            })
        };
        let balance =
            new.initial + new.gained - new.actions - new.running - new.damage - new.drained;
        agrees("the reserve", after.me.energy_reserve, balance.max(0.0), balance.min(100.0))?;

        let charged: f64 = frame.action_results.iter().map(|result| result.energy_cost).sum();
        agrees("the cost of actions", new.actions - old.actions, charged, charged)?;
        agrees("the running cost", new.running - old.running, 0.0, (1.0 + 0.2 + 0.5) * 0.05)?;
        agrees("the drain", new.drained - old.drained, 0.0, (5.0 + 4.0 + 2.0 + 2.0) * 0.05)?;

        let shot: f64 = frame.incoming_hits.iter().map(|hit| hit.damage - hit.absorbed).sum();
        let siphons =
            frame.events.iter().filter(|line| line.starts_with("Siphoned")).count() as f64;
        let damage = new.damage - old.damage;
        agrees(
            "the damage",
            damage,
            if after.me.alive { shot } else { 0.0 },
            shot + 10.0 * siphons,
        )?;
        siphoned += damage.min(10.0 * siphons) / 2.0;
        unexplained_gain += (new.gained - old.gained - (3.0 + 2.0) * 0.05).max(0.0);
    }
    ensure(unexplained_gain <= siphoned + 0.02, || {
        format!("{unexplained_gain} energy came from nowhere")
    })
}

fn nothing_shows_through_fog(step: &Step) -> Result<(), String> {
    for (unit, frame) in step.after.units.iter().zip(&step.frames) {
        let seen = (frame.visible_players.iter().map(|seen| seen.player.position))
            .chain(frame.visible_corpses.iter().map(|corpse| corpse.position))
            .chain(frame.visible_objects.iter().map(|object| object.position))
            .chain(frame.visible_projectiles.iter().map(|shot| shot.position))
            .chain(
                frame
                    .visible_drones
                    .iter()
                    .filter(|drone| drone.owner_id != unit.me.id)
                    .map(|drone| drone.position),
            );
        for at in seen {
            ensure(could_see(step, unit, at), || {
                format!("{} sees something at {at:?}", unit.me.id)
            })?;
        }
        // A unit that has just gone down lists nothing, and one that it saw go down may leave no corpse.
        let has_fallen = |id: &str| {
            let is_up =
                |world: &WorldView| world.units.iter().any(|it| *it.me.id == *id && it.me.alive);
            is_up(&step.before) && !is_up(&step.after)
        };
        let named = (frame.incoming_hits.iter().filter_map(|hit| hit.attacker_id.as_ref()))
            .filter(|attacker| !has_fallen(&unit.me.id) && !has_fallen(attacker))
            .chain(frame.contacts.points.iter().filter_map(|point| point.id.as_ref()));
        for id in named {
            let listed = json!([
                frame.visible_players,
                frame.visible_corpses,
                frame.visible_objects,
                frame.teammates
            ]);
            ensure(listed.to_string().contains(&format!("\"{id}\"")), || {
                format!("{} is told of {id}", unit.me.id)
            })?;
        }
    }
    Ok(())
}

/// Written apart from the simulation's sight: it samples the line, with room for rounding.
fn could_see(step: &Step, unit: &UnitView, target: Position) -> bool {
    let own = (unit.me.position, unit.me.vision_range_meters, unit.me.vision_arc_degrees);
    let drones = step.after.drones.iter().filter(|drone| drone.owner_id == unit.me.id);
    let mut eyes = [own].into_iter().chain(drones.map(|drone| (drone.position, 6.0, 360.0)));
    eyes.any(|(eye, range, arc)| {
        let line = target.xy() - eye.xy();
        let forward = DVec2::from_angle(unit.vision_heading_degrees.to_radians());
        let off_centre = forward.angle_to(line).to_degrees().abs();
        let walled =
            (1..200).map(|sample| eye.xy() + line * f64::from(sample) / 200.0).any(|point| {
                step.map.ground(tile_at(point)).terrain.is_solid()
                    && distance_to_tile(point, tile_at(point)) < -0.003
            });
        let in_arc = line.length() < 0.01 || off_centre <= arc / 2.0 + 0.2 / line.length().min(1.0);
        unit.me.alive && line.length() <= range + 0.003 && in_arc && !walled
    })
}

fn record(pit: &mut Pit, units: usize, play: impl FnOnce(&mut Pit)) -> Step {
    let before = pit.spectate();
    play(pit);
    let frames = (0..units)
        .map(|unit| Observation { visible_tiles: Vec::<Tile>::new(), ..pit.frame(unit) })
        .collect();
    Step { map: pit.world.map().clone(), before, after: pit.spectate(), frames }
}

proptest! {
    #![proptest_config(cases(18))]

    #[test]
    fn random_matches_keep_every_invariant(seed in 0..1_000_000_u64) {
        let mut game = RandomMatch::new(seed);
        for _ in 0..300 {
            let inputs = game.next_inputs();
            let step = record(&mut game.pit, UNITS, |pit| {
                pit.world.step(&inputs);
                pit.collect_mail();
            });
            for checker in CHECKERS {
                prop_assert_eq!(checker(&step), Ok(()), "at tick {}", step.after.state.tick);
            }
        }
    }
}

/// Returns the checker's complaint about a sound step that has been tampered with.
fn complaint(checker: Checker, tamper: impl FnOnce(&mut Step)) -> String {
    let spawns: [Value; 3] = [at(1, 1, 0).with("energy", 50), at(2, 1, 180), at(5, 1, 180)];
    let mut pit = pit("#######\n#...#.#\n#######", &spawns);
    let mut step = record(&mut pit, 3, |pit| pit.step(&[(A, &[fire(5)])]));
    assert_eq!(checker(&step), Ok(()));
    tamper(&mut step);
    checker(&step).expect_err("the checker missed the fault")
}

#[test]
fn the_finite_checker_catches_a_nan() {
    let complaint = complaint(state_is_finite, |step| step.after.units[A].me.velocity.x = f64::NAN);
    assert!(complaint.contains("not finite"));
}

#[test]
fn the_wall_checker_catches_a_body_sunk_into_a_wall() {
    let complaint =
        complaint(no_body_is_in_a_wall, |step| step.after.units[B].me.position.x = 3.25);
    assert!(complaint.contains("into the wall at [4, 1]"), "{complaint}");
}

#[test]
fn the_energy_checker_catches_a_leak_a_free_action_a_soft_hit_and_a_windfall() {
    let about = |tamper: fn(&mut Step)| complaint(energy_is_accounted_for, tamper);
    assert!(about(|step| step.after.units[A].me.energy_reserve -= 0.1).contains("the reserve"));
    assert!(
        about(|step| step.frames[A].action_results[0].energy_cost = 6.0)
            .contains("cost of actions")
    );
    assert!(about(|step| step.frames[B].incoming_hits[0].damage = 12.0).contains("the damage"));
    let windfall = |step: &mut Step| {
        step.after.units[A].me.energy_reserve += 3.0;
        step.after.units[A].energy_ledger.gained += 3.0;
    };
    assert!(about(windfall).contains("from nowhere"));
}

#[test]
fn the_fog_checker_catches_a_unit_seen_through_a_wall_or_behind_and_a_name_let_slip() {
    let about = |tamper: fn(&mut Step)| complaint(nothing_shows_through_fog, tamper);
    assert!(
        about(|step| step.frames[A].visible_players[0].player.position.x = 5.0).contains("sees")
    );
    assert!(
        about(|step| step.frames[B].visible_players[0].player.position.x = 3.0).contains("sees")
    );
    assert!(about(|step| step.frames[B].visible_players.clear()).contains("told of player-1"));
}
