use serde_json::json;
use tickpit_protocol::{DownReason, Obstacle, Terrain};

use crate::pit::*;

#[test]
fn a_stair_of_half_metres_is_climbed_and_descended_freely() {
    let mut pit = pit("###########\n#..a1b2222#\n###########", &[at(1, 1, 0)]);
    pit.act(A, &[through(&[(8, 1)])]);
    assert_eq!(pit.wait(3.0).me(A).position.z, 2.0);
    pit.act(A, &[through(&[(1, 1)])]);
    for _ in 0..60 {
        assert!(pit.wait(0.05).me(A).grounded);
    }
    let me = pit.me(A);
    assert_eq!(
        (me.position.z, me.full_stun_executes_remaining, me.last_contact_feedback),
        (0.0, 0, None)
    );
}

#[test]
fn a_higher_floor_stops_a_unit_like_a_wall_yet_does_not_block_movement_or_sight() {
    let mut pit = pit("##########\n#.....1..#\n##########", &[at(1, 1, 0), at(8, 1, 180)]);
    pit.act(A, &[go(0)]);
    let frame = pit.wait(2.0).frame(A);
    near(frame.me.position.x, 5.1, 0.005);
    assert_eq!(frame.capabilities.movement.blocked_by, Some(Obstacle::Ledge));
    assert_eq!(frame.me.stun_executes_remaining, 3);
    let tile = frame.visible_tiles.iter().find(|tile| (tile.x, tile.y) == (6, 1)).unwrap();
    assert_eq!(tile.terrain, Terrain::ElevatedPlatform);
    assert_eq!((tile.blocks_movement, tile.elevation_meters), (false, Some(1.0)));
    assert!(pit.sees(A, B));
}

#[test]
fn stepping_into_a_gap_eliminates_below_minus_two_metres_and_leaves_no_corpse() {
    let mut pit = pit("##########\n#..._....#\n##########", &[at(1, 1, 0)]);
    pit.act(A, &[go(0)]);
    while pit.me(A).alive {
        assert!(pit.me(A).position.z >= -2.0);
        pit.wait(0.05);
    }
    let me = pit.inside(A);
    assert!(me.me.position.z < -2.0);
    assert!(me.me.position.x > 5.0, "it crossed the gap, and still could not land");
    assert_eq!(me.down_reason, Some(DownReason::Fell));
    assert!(pit.spectate().corpses.is_empty());
}

#[test]
fn stepping_off_a_platform_over_a_gap_eliminates() {
    let mut pit = pit("#########\n#33_....#\n#########", &[at(1, 1, 0)]);
    pit.act(A, &[go(0)]);
    assert_eq!(pit.wait(3.0).inside(A).down_reason, Some(DownReason::Fell));
}

#[test]
fn a_unit_whose_centre_stays_off_the_gap_does_not_fall() {
    let mut pit = pit("#####\n#.._#\n#####", &[at(2.45, 1, 0)]);
    assert!(pit.wait(1.0).me(A).grounded);
}

#[test]
fn a_fall_takes_the_time_that_gravity_gives() {
    let mut pit = pit("########\n#5.....#\n########", &[at(1.49, 1, 0)]);
    pit.act(A, &[go_at(0, 1).with("durationSeconds", 0.05)]);
    assert!(!pit.wait(0.95).me(A).grounded, "5 m take 1.01 s");
    assert_eq!(pit.wait(0.1).me(A).position.z, 0.0);
}

#[test]
fn the_ledge_just_left_neither_pushes_the_unit_nor_lets_it_back_in() {
    let mut pit = pit("########\n#22....#\n########", &[at(2.4, 1, 0)]);
    pit.act(A, &[go_at(0, 0.2).with("durationSeconds", 0.6)]);
    let landed = pit.wait(2.0).me(A).position;
    assert!(landed.z == 0.0 && landed.x < 2.7, "it still overlaps the ledge: {landed:?}");

    (0..2).for_each(|_| _ = pit.act(A, &[plain("wait")]));
    pit.act(A, &[go_at(180, 2)]);
    let pushed = pit.wait(3.0).me(A).position;
    near(pushed.x, landed.x, 0.01);
    assert_eq!(pushed.z, 0.0);

    pit.act(A, &[through(&[(4, 1)])]);
    pit.wait(2.0).act(A, &[go_at(180, 2)]);
    near(pit.wait(2.0).me(A).position.x, 2.9, 0.005);
}

#[test]
fn bodies_collide_only_within_a_metre_of_each_others_height() {
    for (platform, passes) in [("1", false), ("2", true)] {
        let map = format!("#########\n#.......#\n#{}#\n#########", platform.repeat(7));
        let mut pit = pit(&map, &[at(1, 1.1, 0), at(4, 1.55, 0)]);
        pit.act(A, &[go_at(0, 2).with("durationSeconds", 2.5)]);
        assert_eq!(pit.wait(3.0).me(A).last_contact_feedback.is_none(), passes);
    }
}

#[test]
fn an_object_pushed_into_a_gap_is_gone() {
    let objects = json!({"objects": [object("box", "tow-target", 3, 1)]});
    let mut pit = pit_with("########\n#...___#\n########", &[at(1, 1, 0)], objects);
    pit.act(A, &[through(&[(3, 1)])]);
    assert!(pit.wait(3.0).spectate().objects.is_empty());
    assert!(pit.me(A).alive);
}
