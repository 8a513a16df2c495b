//! Seeded random maps, commands and matches.

use proptest::test_runner::{Config, RngSeed};
use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tickpit_geometry::IVec2;
use tickpit_protocol::Observation;
use tickpit_sim::Execute;

use crate::pit::*;

pub const UNITS: usize = 6;

/// The same cases on every run; `PROPTEST_CASES` asks for more. A failure prints its seed.
pub fn cases(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(7);
    Config { cases, rng_seed, max_shrink_iters: 0, failure_persistence: None, ..Config::default() }
}

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.0.random_range(0..100) < percent
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        self.0.random_range(least..most)
    }
}

/// A 14 x 12 map drawn from these characters, and its plain floor tiles in random order.
pub fn random_map(seed: u64, glyphs: &str) -> (String, Vec<IVec2>) {
    let mut rng = Dice::new(seed);
    let (mut map, mut floor) = (String::new(), Vec::new());
    for y in 0..12 {
        for x in 0..14 {
            let ring = x == 0 || y == 0 || x == 13 || y == 11;
            let glyph = if ring { b'#' } else { *glyphs.as_bytes().choose(&mut rng.0).unwrap() };
            map.push(glyph.into());
            floor.extend((glyph == b'.').then_some(IVec2::new(x, y)));
        }
        map.push('\n');
    }
    floor.shuffle(&mut rng.0);
    (map, floor)
}

/// One to seven actions, aimed at what the frame shows often enough for them to connect.
pub fn random_command(rng: &mut Dice, frame: &Observation) -> Vec<Value> {
    let ids: Vec<&str> = (frame.visible_players.iter().map(|seen| &*seen.player.id))
        .chain(frame.visible_corpses.iter().map(|corpse| &*corpse.id))
        .chain(frame.visible_objects.iter().map(|object| &*object.id))
        .chain(["nobody"])
        .collect();
    let mut target = || *ids.choose(&mut rng.0).unwrap();
    let targets = [target(), target(), target()];
    let heading =
        frame.visible_players.first().map_or(rng.between(0.0, 360.0), |seen| seen.bearing_degrees);
    let mut point = || json!({"x": rng.between(0.0, 10.0), "y": rng.between(0.0, 5.0)});
    let points = [point(), point(), point()];
    let drive = match rng.chance(70) {
        true => go_at(rng.between(-360.0, 360.0), rng.between(0.0, 8.0)),
        false => plain("move").with("waypoints", &points[..2]),
    };
    let choices = [
        (50, drive),
        (40, aim(heading + rng.between(-5.0, 5.0))),
        (
            4,
            plain("scan")
                .with("arcDegrees", rng.between(0.0, 400.0))
                .with("rangeMeters", rng.between(0.0, 12.0)),
        ),
        (15, fire(rng.between(2.0, 9.0))),
        (3, defend(rng.between(0.0, 8.0))),
        (15, siphon(targets[0], rng.between(0.0, 12.0))),
        (5, plain("recover")),
        (25, on("tow", targets[1])),
        (5, on("hack", targets[2])),
        (3, plain("release")),
        (5, signal("ping")),
        (2, plain("drone").with("target", points[2].clone())),
    ];
    let mut actions: Vec<_> = choices
        .into_iter()
        .filter(|(percent, _)| rng.chance(*percent))
        .map(|(_, action)| action)
        .collect();
    actions.shuffle(&mut rng.0);
    actions.truncate(7);
    if actions.is_empty() {
        actions.push(plain("release").with("what", "hack"));
    }
    actions
}

/// Six units in two teams among every terrain and object. One match in three is very fast.
pub struct RandomMatch {
    pub pit: Pit,
    rng: Dice,
}

impl RandomMatch {
    pub fn new(seed: u64) -> Self {
        let (map, floor) =
            random_map(seed, "......................................####%_aa11b2~~::+!");
        let mut floor = floor.into_iter();
        let spawns: Vec<_> = (0..UNITS)
            .zip(&mut floor)
            .map(|(unit, tile)| at(tile.x, tile.y, 0).with("team", ["red", "blue"][unit % 2]))
            .collect();
        let kinds = ["crate", "tow-target", "tow-target", "energy-cell", "ball", "corpse"];
        let objects: Vec<_> = kinds
            .iter()
            .zip(floor)
            .map(|(kind, tile)| json!({"kind": kind, "x": tile.x, "y": tile.y}))
            .collect();
        let stats = match seed % 3 {
            0 => json!({"maxSpeedMetersPerSecond": 8, "maxAcceleration": 60, "aimEnergyCost": 0.5}),
            _ => json!({}),
        };
        let settings = json!({"seed": seed, "objects": objects, "agentStats": stats, "friendlyFire": seed.is_multiple_of(2)});
        Self { pit: pit_with(&map, &spawns, settings), rng: Dice::new(seed) }
    }

    pub fn next_inputs(&mut self) -> Vec<Execute> {
        let mut inputs = Vec::new();
        for unit in 0..UNITS {
            if self.rng.chance(25) {
                let actions = random_command(&mut self.rng, &self.pit.glance(unit));
                inputs.push(self.pit.command(unit, &actions));
            }
        }
        inputs
    }
}
