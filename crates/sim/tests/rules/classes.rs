//! Stats for a team, and for a spawn's class.

use serde_json::json;
use tickpit_protocol::ArenaPatch;

use crate::pit::*;

fn three_kinds() -> Pit {
    let spawns = [
        at(1, 1, 0),
        at(1, 3, 0).with("team", "red"),
        at(1, 5, 0).with("team", "red").with("class", "scout"),
    ];
    let settings = json!({
        "agentStats": {"maxEnergy": 80, "maxSpeedMetersPerSecond": 2},
        "teamStats": {"red": {"maxEnergy": 120, "maxSpeedMetersPerSecond": 3}},
        "classes": {"scout": {"maxSpeedMetersPerSecond": 6, "maxSightRangeMeters": 4, "bodyRadiusMeters": 0.2}},
    });
    pit_with(&room(30, 5), &spawns, settings)
}

#[test]
fn a_class_goes_over_its_team_and_a_team_over_the_arena() {
    let mut pit = three_kinds();
    assert_eq!([0, 1, 2].map(|unit| pit.energy(unit)), [80.0, 120.0, 120.0]);
    pit.step(&[(0, &[go(0)]), (1, &[go(0)]), (2, &[go(0)])]);
    pit.wait(0.9);
    for (unit, speed) in [2.0, 3.0, 6.0].into_iter().enumerate() {
        near(pit.speed(unit), speed, 0.01);
    }
    assert_eq!(pit.me(2).vision_range_meters, 4.0);
}

#[test]
fn frames_name_the_class_of_the_unit_of_its_teammates_and_of_those_in_sight() {
    let pit = three_kinds();
    let seen = pit.glance(1);
    assert_eq!((pit.me(2).class.as_deref(), seen.me.class.as_deref()), (Some("scout"), None));
    assert_eq!(seen.teammates[0].class.as_deref(), Some("scout"));
    let scout = &seen.visible_players[1].player;
    assert_eq!((scout.class.as_deref(), scout.body_radius_meters), (Some("scout"), 0.2));
}

#[test]
fn a_change_to_the_arenas_stats_leaves_what_a_team_or_a_class_sets() {
    let (mut pit, mut patch) = (three_kinds(), ArenaPatch::default());
    (patch.agent_stats.max_energy, patch.agent_stats.drag) = (Some(50.0), Some(1.0));
    pit.world.reconfigure(&patch);
    let stats = [0, 1, 2].map(|unit| (pit.energy(unit), pit.world.stats_of(unit).drag));
    assert_eq!(stats, [(50.0, 1.0), (120.0, 1.0), (120.0, 1.0)]);
}
