use serde_json::json;
use tickpit_protocol::{ActionType, DownReason, Outcome};

use crate::pit::*;

fn face_to_face(meters: f64) -> Pit {
    pit(&room(40, 3), &[at(1, 2, 0), at(1.0 + meters, 2, 180)])
}

#[test]
fn a_shot_costs_its_amount_flies_along_the_torso_and_deals_double() {
    let mut pit = face_to_face(10.0);
    let frame = pit.act(A, &[fire(10)]);
    let shot = &frame.visible_projectiles[0];
    assert_eq!(
        (frame.me.energy_reserve, shot.position.x, shot.velocity.x, shot.own),
        (90.0, 1.75, 15.0, true)
    );
    assert!(!pit.glance(B).visible_projectiles[0].own);

    let victim = pit.wait(1.0).frame(B);
    let hit = &victim.incoming_hits[0];
    assert_eq!(
        (hit.tick, hit.damage, hit.absorbed, hit.from_bearing_degrees),
        (39, 20.0, 0.0, 180.0)
    );
    assert_eq!(hit.attacker_id.as_deref(), Some("player-1"));
    assert_eq!(
        (victim.me.energy_reserve, victim.me.position.x),
        (80.0, 11.0),
        "and pushes nothing"
    );
    assert_eq!(pit.frame(B).incoming_hits, []);
}

#[test]
fn a_shot_ends_at_its_range() {
    for (meters, left) in [(30.3, 96.0), (30.5, 100.0)] {
        let mut pit = face_to_face(meters);
        pit.act(A, &[fire(2)]);
        assert_eq!(pit.wait(3.0).energy(B), left);
    }
}

#[test]
fn shots_pass_through_each_other_and_the_weapon_has_a_cooldown() {
    let mut pit = face_to_face(6.0);
    pit.step(&[(A, &[fire(5)]), (B, &[fire(5)])]);
    assert_eq!(pit.wait(0.15).outcome(A, fire(5)), Outcome::CoolingDown);
    assert_eq!(pit.outcome(A, fire(5)), Outcome::Ok);
    assert_eq!([pit.wait(0.15).energy(A), pit.energy(B)], [80.0, 85.0]);
}

#[test]
fn a_shot_after_an_aim_waits_for_that_turn_to_end_or_be_replaced() {
    let fired_along = |pit: &Pit| {
        pit.spectate().projectiles.first().map(|shot| (shot.velocity.x, shot.velocity.y))
    };
    let start = || pit(&room(19, 19), &[at(10, 10, 0)]);

    let mut pit = start();
    pit.act(A, &[fire(2), aim(90)]);
    assert_eq!(fired_along(&pit), Some((15.0, 0.0)));

    let mut pit = start();
    pit.act(A, &[aim(90), fire(2)]);
    assert_eq!(fired_along(pit.wait(0.15)), None);
    assert_eq!(fired_along(pit.wait(0.05)), Some((0.0, 15.0)));

    let mut pit = start();
    pit.act(A, &[aim(170), fire(2)]);
    pit.wait(0.2).act(A, &[aim(0)]);
    assert_eq!(fired_along(&pit), Some((0.0, 15.0)));
}

#[test]
fn walls_bodies_and_floors_over_a_metre_up_stop_a_shot_so_high_ground_is_cover() {
    for (between, hits) in [("#", false), ("2", false), ("1", true), ("_", true)] {
        let mut pit =
            pit(&format!("#######\n#..{between}..#\n#######"), &[at(1, 1, 0), at(5, 1, 0)]);
        pit.act(A, &[fire(5)]);
        assert_eq!(pit.wait(1.0).energy(B) < 100.0, hits, "over {between}");
    }

    let objects = json!({"objects": [object("cover", "crate", 3, 1)]});
    let mut covered = pit_with(&room(5, 1), &[at(1, 1, 0), at(5, 1, 0)], objects);
    covered.act(A, &[fire(5)]);
    assert_eq!(covered.wait(1.0).energy(B), 100.0);

    let mut uphill = pit("#######\n#....2#\n#######", &[at(1, 1, 0), at(4.6, 1, 180)]);
    uphill.step(&[(A, &[fire(5)]), (B, &[fire(5)])]);
    assert_eq!([uphill.wait(1.0).energy(A), uphill.energy(B)], [85.0, 95.0]);
}

#[test]
fn teammates_take_no_damage_or_stun_unless_friendly_fire_is_on() {
    for (friendly_fire, energy, stun) in [(false, 100.0, 0), (true, 85.0, 2)] {
        let spawns = [at(1, 1, 0), at(2, 1, 0)].map(|spawn| spawn.with("team", "red"));
        let mut pit = pit_with(&room(5, 1), &spawns, json!({"friendlyFire": friendly_fire}));
        pit.act(A, &[fire(5), siphon("player-2", 5)]);
        assert_eq!((pit.energy(B), pit.me(B).stun_executes_remaining), (energy, stun));
    }
}

#[test]
fn a_shield_absorbs_one_and_a_half_times_its_cost_until_it_expires_or_is_replaced() {
    let mut pit = face_to_face(1.0);
    assert_eq!(pit.act(B, &[defend(99)]).me.shield_energy, 30.0);
    assert_eq!(pit.act(B, &[defend(10)]).me.shield_energy, 15.0);
    assert!(pit.act(A, &[fire(5)]).visible_players[0].player.shielded);
    pit.wait(0.2).act(A, &[fire(5)]);
    let frame = pit.frame(B);
    assert_eq!(frame.incoming_hits.iter().map(|hit| hit.absorbed).collect::<Vec<_>>(), [10.0, 5.0]);
    assert_eq!((frame.me.energy_reserve, frame.me.shield_energy), (65.0, 0.0));

    let mut pit = face_to_face(1.0);
    pit.act(B, &[defend(10)]);
    assert_eq!(pit.wait(2.9).me(B).shield_energy, 15.0);
    assert_eq!(pit.wait(0.05).me(B).shield_energy, 0.0);
}

#[test]
fn a_siphon_takes_the_shield_first_and_gains_half_of_what_the_reserve_lost() {
    let mut pit = pit(&room(5, 1), &[at(1, 1, 0).with("energy", 50), at(3, 1, 0)]);
    pit.step(&[(A, &[siphon("player-2", 99)]), (B, &[defend(2)])]);
    assert_eq!([pit.energy(A), pit.energy(B)], [53.5, 100.0 - 2.0 - 7.0]);
    assert_eq!(pit.frame(B).incoming_hits, [], "those are projectiles only");
    assert_eq!(pit.wait(0.9).outcome(A, siphon("player-2", 5)), Outcome::CoolingDown);
    assert_eq!(pit.outcome(A, siphon("player-2", 5)), Outcome::Ok);

    assert_eq!(face_to_face(2.1).outcome(A, siphon("player-2", 5)), Outcome::OutOfRange);
    assert_eq!(face_to_face(1.0).outcome(A, siphon("player-1", 5)), Outcome::NoTarget);
}

#[test]
fn an_energy_cell_gives_all_that_is_taken_until_its_fifty_are_gone() {
    let objects = json!({"objects": [object("cell", "energy-cell", 2, 1)]});
    let mut pit = pit_with(&room(3, 1), &[at(1, 1, 0).with("energy", 10)], objects);
    let reserves = [8, 10, 10, 10, 10, 10]
        .map(|amount| pit.wait(1.0).act(A, &[siphon("cell", amount)]).me.energy_reserve);
    assert_eq!(reserves, [18.0, 28.0, 38.0, 48.0, 58.0, 60.0]);
    assert_eq!(pit.glance(A).visible_objects[0].energy, Some(0.0));
}

#[test]
fn at_zero_a_unit_is_down_sees_nothing_and_is_seen_as_a_corpse() {
    let spawns =
        [at(1, 1, 0).with("team", "red"), at(3, 1, 180).with("team", "blue").with("energy", 20)];
    let mut pit = pit(&room(5, 1), &spawns);
    pit.act(A, &[fire(10)]);
    let frame = pit.wait(0.5).frame(A);
    assert_eq!(frame.visible_players, []);
    let corpse = &frame.visible_corpses[0];
    assert_eq!(
        (&*corpse.id, corpse.team.as_deref(), corpse.body_radius_meters),
        ("player-2", Some("blue"), 0.4)
    );
    assert_eq!(frame.arena.mode_params.scores["player-1"], 1.0);

    let fallen = pit.act(B, &[go(0)]);
    assert_eq!((fallen.me.alive, fallen.me.energy_reserve), (false, 0.0));
    assert!(fallen.visible_players.is_empty() && fallen.arena.allowed_actions.is_empty());
    assert_eq!(fallen.action_results[0].outcome, Outcome::NotAllowed);
    assert_eq!(pit.inside(B).down_reason, Some(DownReason::Shot));
}

#[test]
fn withdrawing_leaves_no_corpse_and_credits_an_enemy_whose_damage_is_under_five_seconds_old() {
    for (seconds, credit) in [(4.8, 1.0), (5.2, 0.0)] {
        let mut pit = face_to_face(1.0);
        pit.act(A, &[fire(2)]);
        assert!(!pit.wait(seconds).act(B, &[plain("withdraw")]).me.alive);
        let world = pit.spectate();
        assert_eq!((world.corpses.len(), world.mode_params.scores["player-1"]), (0, credit));
    }
}

#[test]
fn combat_actions_are_absent_and_refused_when_combat_is_off() {
    let combat = [ActionType::Project, ActionType::Defend, ActionType::Siphon];
    let allowed = face_to_face(1.0).glance(A).arena.allowed_actions;
    assert!(combat.iter().all(|action| allowed.contains(action)));

    let mut pit = pit_with(&room(3, 1), &[at(1, 1, 0), at(2, 1, 0)], json!({"combat": false}));
    let frame = pit.act(A, &[fire(5), defend(5), siphon("player-2", 5), aim(9)]);
    let outcomes: Vec<_> = frame.action_results.iter().map(|result| result.outcome).collect();
    assert_eq!(
        outcomes,
        [Outcome::NotAllowed, Outcome::NotAllowed, Outcome::NotAllowed, Outcome::Ok]
    );
    let peaceful: Vec<_> = allowed.into_iter().filter(|action| !combat.contains(action)).collect();
    assert_eq!(frame.arena.allowed_actions, peaceful);
}

#[test]
fn height_counts_toward_the_range_of_a_siphon() {
    let mut pit = pit("####\n#.3#\n####", &[at(1, 1, 0), at(2, 1, 0)]);
    assert_eq!(pit.outcome(A, siphon("player-2", 5)), Outcome::OutOfRange);
}

#[test]
fn the_last_shot_names_its_shooter_only_to_a_victim_that_was_looking() {
    for (facing, shooter) in [(180, Some("player-1")), (0, None)] {
        let mut pit = pit(&room(9, 3), &[at(1, 2, 0), at(5, 2, facing).with("energy", 5)]);
        pit.act(A, &[fire(10)]);
        let victim = pit.wait(0.5).frame(B);
        assert!(!victim.me.alive);
        assert_eq!(victim.incoming_hits[0].attacker_id.as_deref(), shooter);
    }
}

#[test]
fn two_who_shoot_each_other_down_are_both_told_and_both_get_the_credit() {
    let spawns = [at(1, 2, 0).with("energy", 15), at(5, 2, 180).with("energy", 15)];
    let mut pit = pit(&room(9, 3), &spawns);
    pit.step(&[(A, &[fire(10)]), (B, &[fire(10)])]);
    while pit.me(A).alive {
        pit.step(&[]);
    }
    let events = json!(Vec::from_iter(pit.world.events()));
    let downs = events.as_array().unwrap().iter().filter(|event| event["type"] == "down");
    let credits = Vec::from_iter(downs.map(|down| [&down["playerId"], &down["attackerIds"][0]]));
    assert_eq!(json!(credits), json!([["player-1", "player-2"], ["player-2", "player-1"]]));
    let frame = pit.frame(A);
    assert_eq!(frame.incoming_hits[0].attacker_id.as_deref(), Some("player-2"));
    assert!(frame.events.contains(&"Your shot hit player-2.".into()), "{:?}", frame.events);
    assert!(frame.events.contains(&"player-2 is down.".into()), "{:?}", frame.events);
}

#[test]
fn the_last_siphon_names_an_attacker_that_was_in_sight() {
    let mut pit = pit(&room(6, 1), &[at(2, 1, 0), at(3, 1, 180).with("energy", 2)]);
    pit.act(A, &[siphon("player-2", 10)]);
    let victim = pit.frame(B);
    assert_eq!(
        (victim.me.alive, &json!(victim.notices)[0]["attackerId"]),
        (false, &json!("player-1"))
    );
}
