//! The matches of the corpus: small maps packed with bodies, played by seeded random commands.
//!
//! No house bot plays, so a better bot changes no hash. Any edit here changes the recorded hashes, so
//! add a new kind of match and leave the old kinds as they are.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tickpit_geometry::heading;
use tickpit_protocol::{Action, CommandId, Observation, Place};
use tickpit_sim::{Execute, Rules, World};

use crate::pit::{With, at, lobby_under};

/// Each mode, and a scenario that changes the map under the bodies. `capture` also has a ring, respawning
/// and stats by team.
pub const KINDS: [&str; 9] = [
    "sandbox",
    "last-standing",
    "control",
    "territory",
    "salvage",
    "race",
    "football",
    "scenario",
    "capture",
];

const STEPS: u32 = 100;
const WIDTH: usize = 11;
const HEIGHT: usize = 9;
const TEAMS: [&str; 2] = ["red", "blue"];

/// Open floor for piles, walls for corners, ramps and platforms for ledges, and some of everything.
const TERRAINS: [&str; 4] = [
    "...........~",
    "..........###%",
    "..........aa111b2",
    "........................###%_aa11b2~~::+!",
];

type Tile = (i32, i32);

/// Uses only the generator's raw output, which no release of `rand` may change.
struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.below(1001) as f64 / 1000.0
    }

    fn place(&mut self) -> Place {
        Place { x: self.between(1.0, 9.0), y: self.between(1.0, 7.0), z: None }
    }
}

/// Plays one match, and shows `watch` the world after each step.
pub fn play(rules: Rules, kind: &str, seed: u64, mut watch: impl FnMut(&World)) -> World {
    let kind_number = KINDS.iter().position(|&known| known == kind).unwrap() as u64;
    let mut rng = Dice(ChaCha8Rng::seed_from_u64(kind_number << 32 | seed));
    let mut world = arena(rules, kind, seed, &mut rng);
    // Units that all drive to one place pile up there.
    let meeting_place = rng.place();
    world.start();
    for step in 0..STEPS {
        let mut inputs = Vec::new();
        for unit in 0..world.unit_count() {
            if world.is_playing(unit) && rng.chance(if step == 0 { 100 } else { 12 }) {
                let seen = world.select(unit, Default::default()).to_observation();
                let actions = command(&mut rng, &seen, meeting_place);
                inputs.push(Execute { unit, command_id: CommandId(step), actions, debug: None });
            }
        }
        world.step(&inputs);
        watch(&world);
    }
    world
}

fn arena(rules: Rules, kind: &str, seed: u64, rng: &mut Dice) -> World {
    let (map, mut floor, mut platforms) = map(rng);
    let mut tile = |rng: &mut Dice| floor.swap_remove(rng.below(floor.len()));
    let spawns: Vec<_> = (0..6 + rng.below(5))
        .map(|unit| {
            // Some start on a ledge, and fall off it.
            let (x, y) = platforms.pop().filter(|_| unit < 3).unwrap_or_else(|| tile(rng));
            at(x, y, rng.between(0.0, 360.0))
                .with("team", TEAMS[unit % 2])
                .with("energy", [25, 100, 100][rng.below(3)])
        })
        .collect();
    let objects: Vec<_> = ["ball", "tow-target", "tow-target", "corpse", "crate", "energy-cell"]
        .iter()
        .cycle()
        .take(5 + rng.below(5))
        .map(|kind| {
            let (x, y) = tile(rng);
            json!({"kind": kind, "x": x, "y": y, "radiusMeters": rng.between(0.2, 0.5)})
        })
        .collect();
    let mut zones = |kind: &str, has_teams: bool| -> Value {
        let zone = |team| {
            let (x, y) = tile(rng);
            json!({"kind": kind, "x": x, "y": y, "radiusMeters": 0.9, "team": has_teams.then_some(team)})
        };
        TEAMS.map(zone).into()
    };
    let settings = match kind {
        "control" => json!({"zones": zones("control", false), "modeParams": {"targetSeconds": 4}}),
        "salvage" => json!({"zones": zones("depot", true)}),
        "race" => json!({"zones": zones("checkpoint", false)}),
        "football" => {
            json!({"zones": zones("goal", true), "modeParams": {"respawnDelaySeconds": 0.5}})
        }
        "scenario" => json!({"stages": stages([tile(rng), tile(rng), tile(rng)])}),
        "capture" => json!({
            "zones": zones("base", true),
            "modeParams": {"returnSeconds": 1, "beaconSeconds": 0.5},
            "respawn": {"delaySeconds": 0.5, "limit": 1},
            "ring": {"startSeconds": 1, "endSeconds": 4, "endRadiusMeters": 2, "drainPerSecond": 20},
            "teamStats": {"red": {"bodyRadiusMeters": 0.3, "maxSpeedMetersPerSecond": 7}},
        }),
        _ => json!({}),
    };
    let stats = match rng.below(3) {
        0 => json!({"maxSpeedMetersPerSecond": 9, "maxAcceleration": 60}),
        1 => json!({"bodyRadiusMeters": 0.5, "massKg": 40}),
        _ => json!({}),
    };
    let settings = settings
        .with("mode", if kind == "scenario" { "sandbox" } else { kind })
        .with("seed", seed)
        .with("teams", &TEAMS[..])
        .with("timeLimitSeconds", f64::from(STEPS) / 20.0)
        .with("objects", objects)
        .with("agentStats", stats)
        .with("towParams", json!({"attachRangeMeters": 4}))
        .with("friendlyFire", rng.chance(50));
    lobby_under(rules, &map, &spawns, settings).world
}

/// The rows, and the floor tiles and platforms in or beside the middle three rows, which are open.
fn map(rng: &mut Dice) -> (String, Vec<Tile>, Vec<Tile>) {
    let glyphs = TERRAINS[rng.below(TERRAINS.len())].as_bytes();
    let (mut rows, mut floor, mut platforms) = (String::new(), Vec::new(), Vec::new());
    for y in 0..HEIGHT {
        for x in 0..WIDTH {
            let glyph = match (x, y) {
                _ if x == 0 || y == 0 || x == WIDTH - 1 || y == HEIGHT - 1 => b'#',
                (_, 3..=5) if x != 5 || y == 4 => b'.',
                _ => glyphs[rng.below(glyphs.len())],
            };
            rows.push(glyph.into());
            let is_reachable = (3..=5).contains(&y) || ((2..=6).contains(&y) && x != 5);
            floor.extend((glyph == b'.' && is_reachable).then_some((x as i32, y as i32)));
            platforms.extend(
                (b"12".contains(&glyph) && (y == 2 || y == 6) && x != 5)
                    .then_some((x as i32, y as i32)),
            );
        }
        rows.push('\n');
    }
    (rows, floor, platforms)
}

fn stages([wall, platform, drop]: [Tile; 3]) -> Value {
    json!([
        {"win": {"surviveSeconds": 1}},
        {"win": {"surviveSeconds": 1.5}, "pauseSeconds": 0.1, "onStart": [
            {"setTile": {"x": wall.0, "y": wall.1, "terrain": "wall"}},
            {"spawnObject": {"id": "late", "kind": "tow-target", "x": drop.0, "y": drop.1}},
        ]},
        {"win": {"scoreAtLeast": 1}, "onStart": [
            {"setTile": {"x": platform.0, "y": platform.1, "terrain": "elevated-platform", "elevationMeters": 1}},
            {"setStats": {"bodyRadiusMeters": 0.45}},
        ]},
    ])
}

/// Aimed at what the unit sees often enough for tows, shots and siphons to connect.
fn command(rng: &mut Dice, seen: &Observation, meeting_place: Place) -> Vec<Action> {
    let loads = (seen.visible_objects.iter().map(|object| &object.id))
        .chain(seen.visible_corpses.iter().map(|corpse| &corpse.id));
    let loads: Vec<_> = loads.collect();
    let players: Vec<_> = seen.visible_players.iter().map(|other| &other.player.id).collect();
    let any = |rng: &mut Dice, ids: &[&Arc<str>]| match ids.len() {
        0 => "nobody".into(),
        count => Arc::clone(ids[rng.below(count)]),
    };
    let (heading_degrees, waypoints) = match rng.below(4) {
        0 => (None, Some(vec![rng.place(), rng.place()])),
        1 => (Some(45.0 * rng.below(8) as f64), None),
        2 => (Some(rng.between(0.0, 360.0)), None),
        _ => (Some(heading(meeting_place.xy() - seen.me.position.xy())), None),
    };
    let speed_meters_per_second = Some(rng.between(1.0, 9.0));
    let bearing = seen.visible_players.first().map(|other| other.bearing_degrees);
    let choices = [
        (
            85,
            Action::Move {
                heading_degrees,
                waypoints,
                speed_meters_per_second,
                duration_seconds: Some(5.0),
            },
        ),
        (45, Action::Tow { target_id: any(rng, &loads) }),
        (40, Action::Aim { heading_degrees: bearing.unwrap_or(rng.between(0.0, 360.0)) }),
        (25, Action::Project { energy_amount: rng.between(2.0, 12.0) }),
        (25, Action::Kick { heading_degrees: rng.between(0.0, 360.0), power: None }),
        (
            10,
            Action::Siphon { target_id: any(rng, &players), energy_amount: rng.between(0.0, 12.0) },
        ),
        (5, Action::Siphon { target_id: any(rng, &loads), energy_amount: 10.0 }),
        (5, Action::Defend { energy_amount: rng.between(0.0, 8.0), duration_seconds: None }),
        (5, Action::Hack { target_id: any(rng, &loads) }),
        (4, Action::Release { what: None }),
        (3, Action::Recover),
        (3, Action::Drone { target: rng.place(), drone_id: None }),
        (
            3,
            Action::Scan {
                arc_degrees: Some(360.0),
                range_meters: None,
                duration_seconds: None,
                heading_degrees: None,
            },
        ),
        (3, Action::Signal { message: "here".into(), position: None }),
    ];
    let mut actions: Vec<Action> = Vec::new();
    for (percent, action) in choices {
        let is_new = actions.iter().all(|other| other.action_type() != action.action_type());
        if rng.chance(percent) && is_new && actions.len() < 7 {
            actions.push(action);
        }
    }
    actions.push(if rng.below(400) == 0 { Action::Withdraw } else { Action::Wait });
    actions
}
