//! Spawns that the file leaves to the seed: rivals start well apart, and about equally placed.

use serde_json::{Value, json};
use tickpit_arena::Layout;
use tickpit_geometry::DVec2;

use crate::generated::{STYLES, generate, rows, way_to, ways};

struct Fairness {
    /// The least straight line between rivals, as a share of the side of each one's part of the floor.
    room: f64,
    /// The longest way to a nearest rival, over the shortest.
    rivals: f64,
    /// The same for the way to the objective.
    objective: f64,
}

fn fairness(layout: &Layout, objective: DVec2) -> Fairness {
    let (rows, spawns) =
        (rows(layout), Vec::from_iter(layout.spawns.iter().map(|it| it.position())));
    let (mut line, mut rivals, mut goals) = (f64::MAX, Vec::new(), Vec::new());
    for &own in &spawns {
        let (ways, others) = (ways(&rows, own), spawns.iter().filter(|&&other| other != own));
        line = others.clone().map(|other| other.distance(own)).fold(line, f64::min);
        rivals.push(others.map(|&other| way_to(&ways, other).unwrap()).min().unwrap());
        goals.push(way_to(&ways, objective).unwrap());
    }
    let ratio = |ways: &[u32]| {
        f64::from(*ways.iter().max().unwrap()) / f64::from(*ways.iter().min().unwrap())
    };
    let share = (rows.concat().matches('.').count() as f64 / spawns.len() as f64).sqrt();
    Fairness { room: line / share, rivals: ratio(&rivals), objective: ratio(&goals) }
}

fn is_fair(file: &Value, seed: u64, objective: DVec2) {
    let Fairness { room, rivals, objective } = fairness(&generate(file, seed), objective);
    assert!(
        room > 0.45 && rivals < 1.35 && objective < 1.35,
        "{room} {rivals} {objective}: seed {seed} of {file}"
    );
}

#[test]
fn two_to_eight_sides_start_fairly_in_every_style() {
    for (index, style) in STYLES.iter().enumerate() {
        for sides in 2..=8 {
            let symmetry = ["none", "mirror", "rotate"][(index + sides) % 3];
            let file = json!({"maxPlayers": sides, "map": {"generate": {"width": 33, "style": style, "symmetry": symmetry}}});
            (0..3).for_each(|seed| is_fair(&file, seed, DVec2::splat(16.0)));
        }
    }
}

#[test]
fn the_four_rivals_of_wilds_start_fairly() {
    let wilds: Value = toml::from_str(include_str!("../../../../arenas/wilds.toml")).unwrap();
    (40..80).for_each(|seed| is_fair(&wilds, seed, DVec2::new(20.0, 15.0)));
}

#[test]
fn a_written_map_with_no_spawns_gets_starts_that_are_fair_to_its_zone() {
    let wall = "#".repeat(25);
    let map = format!("{wall}\n{}{wall}", format!("#{}#\n", ".".repeat(23)).repeat(19));
    let zones = [json!({"kind": "control", "x": 8, "y": 7})];
    let file = json!({"mode": "control", "maxPlayers": 3, "zones": zones, "map": {"rows": map}});
    (0..10).for_each(|seed| is_fair(&file, seed, DVec2::new(8.0, 7.0)));
}
