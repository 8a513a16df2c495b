//! Seat order gives no edge.

use proptest::prelude::*;
use serde_json::{Value, json};
use tickpit_protocol::{EndReason, Outcome, SelfView};

use crate::{
    pit::*,
    random_play::{Dice, cases, random_command},
};

#[test]
fn two_units_can_eliminate_each_other_in_one_tick_and_that_is_a_draw() {
    let attacks = [[fire(4), fire(4)], [siphon("player-2", 10), siphon("player-1", 10)]];
    for [first, second] in attacks {
        let spawns = [at(1, 1, 0), at(3, 1, 180)].map(|spawn| spawn.with("energy", 10));
        let mut pit = pit_with(&room(3, 1), &spawns, json!({"mode": "last-standing"}));
        pit.step(&[(A, &[first]), (B, &[second])]);
        let verdict = pit.wait(0.5).world.verdict().unwrap();
        assert_eq!((verdict.reason, verdict.winners.len()), (EndReason::Elimination, 0));
        let [a, b] = [A, B].map(|unit| &verdict.ranking[unit]);
        assert_eq!((a.rank, a.eliminations, a.down_tick), (1, 1, b.down_tick));
        assert_eq!((b.rank, b.eliminations), (1, 1));
    }
}

#[test]
fn two_units_can_eliminate_the_same_target_in_one_tick_and_share_the_credit() {
    for attack in [fire(10), siphon("player-3", 10)] {
        let spawns = [
            at(1, 1, 0).with("energy", 50),
            at(5, 1, 180).with("energy", 50),
            at(3, 1, 0).with("energy", 6),
        ];
        let mut pit = pit_with(&room(5, 1), &spawns, json!({"timeLimitSeconds": 1}));
        let attack = [attack];
        pit.step(&[(A, &attack), (B, &attack)]);
        let ranking = pit.wait(1.0).world.verdict().unwrap().ranking;
        let shares: Vec<_> =
            ranking.iter().map(|standing| (standing.eliminations, standing.damage_dealt)).collect();
        assert_eq!(shares, [(1, 3.0), (1, 3.0), (0, 0.0)]);
        assert_eq!((pit.energy(A), pit.spectate().corpses.len()), (pit.energy(B), 1));
    }
}

#[test]
fn a_shield_and_a_withdrawal_work_the_same_from_either_seat() {
    for (attacker, target) in [(A, B), (B, A)] {
        for (reply, gain) in [(defend(10), 0.0), (plain("withdraw"), 5.0)] {
            let spawns = [at(1, 1, 0), at(2, 1, 180)].map(|spawn| spawn.with("energy", 50));
            let mut pit = pit(&room(2, 1), &spawns);
            let (attack, reply) = ([siphon(pit.world.player_id(target), 10)], [reply]);
            let mut commands = [(attacker, &attack[..]), (target, &reply[..])];
            commands.sort_by_key(|(unit, _)| *unit);
            pit.step(&commands);
            assert_eq!(pit.energy(attacker), 50.0 + gain);
        }
    }
}

fn either_side_of(kind: &str, seed: u64) -> Pit {
    let spawns = [at(1, 1, 0), at(3, 1, 180)].map(|spawn| spawn.with("energy", 50));
    let prize = object("prize", kind, 2, 1).with("energy", (kind == "energy-cell").then_some(6));
    pit_with(&room(3, 1), &spawns, json!({"seed": seed, "objects": [prize]}))
}

#[test]
fn the_seeded_generator_settles_two_tows_on_one_body() {
    let first_seat_wins = |seed| {
        let mut pit = either_side_of("tow-target", seed);
        pit.step(&[(A, &[on("tow", "prize")]), (B, &[on("tow", "prize")])]);
        let mut outcomes = [A, B].map(|unit| pit.frame(unit).action_results[0].outcome);
        outcomes.sort();
        assert_eq!(outcomes, [Outcome::Ok, Outcome::TargetBusy]);
        pit.me(A).towing_id.is_some()
    };
    let wins: Vec<_> = (0..100).map(first_seat_wins).collect();
    assert!((35..=65).contains(&wins.iter().filter(|&&won| won).count()));
    assert_eq!(wins, (0..100).map(first_seat_wins).collect::<Vec<_>>());
}

#[test]
fn a_load_released_in_a_step_is_busy_for_every_seat_in_that_step() {
    for (holder, rival) in [(A, B), (B, A)] {
        let mut pit = either_side_of("tow-target", 1);
        pit.act(holder, &[on("tow", "prize")]);
        let (release, grab) = ([plain("release")], [on("tow", "prize")]);
        let mut commands = [(holder, &release[..]), (rival, &grab[..])];
        commands.sort_by_key(|(unit, _)| *unit);
        pit.step(&commands);
        assert_eq!(pit.frame(rival).action_results[0].outcome, Outcome::TargetBusy);
    }
}

#[test]
fn two_units_share_the_last_of_a_cell() {
    let mut pit = either_side_of("energy-cell", 1);
    pit.step(&[(A, &[siphon("prize", 10)]), (B, &[siphon("prize", 10)])]);
    assert_eq!([pit.energy(A), pit.energy(B)], [53.0, 53.0]);
}

const MIRRORED: &str = "
    ###########
    #....:....#
    #..#...#..#
    #.~.....~.#
    #!..a1a..!#
    ###########";

fn mirror(action: &Value) -> Value {
    let mut action = action.clone();
    for (key, value) in action.as_object_mut().unwrap() {
        let flip = |point: &mut Value| point["x"] = (10.0 - point["x"].as_f64().unwrap()).into();
        match (key.as_str(), value.as_str()) {
            ("headingDegrees", _) => *value = (180.0 - value.as_f64().unwrap()).into(),
            ("target", _) => flip(value),
            ("waypoints", _) => value.as_array_mut().unwrap().iter_mut().for_each(flip),
            (_, Some("player-1")) => *value = "player-2".into(),
            (_, Some("player-2")) => *value = "player-1".into(),
            _ => {}
        }
    }
    action
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn swapping_seats_in_a_mirrored_duel_mirrors_the_result(seed: u64) {
        let duel = || pit_with(MIRRORED, &[at(2, 3, 0), at(8, 3, 180)], json!({"mode": "last-standing", "timeLimitSeconds": 15}));
        let (mut straight, mut swapped) = (duel(), duel());
        let mut rng = Dice::new(seed);
        while !straight.world.has_ended() {
            let [left, right] = [A, B].map(|unit| random_command(&mut rng, &straight.glance(unit)));
            straight.step(&[(A, &left), (B, &right)]);
            let [left, right] = [right, left].map(|command| command.iter().map(mirror).collect::<Vec<_>>());
            swapped.step(&[(A, &left), (B, &right)]);
            straight.wait(0.2);
            swapped.wait(0.2);
        }
        for (unit, twin) in [(A, B), (B, A)] {
            let (unit, twin): (SelfView, SelfView) = (straight.me(unit), swapped.me(twin));
            // A body wedged between two corners meets them in another order in the mirror.
            near(unit.position.x, 10.0 - twin.position.x, 0.1);
            near(unit.position.y, twin.position.y, 0.1);
            near(unit.energy_reserve, twin.energy_reserve, 0.1);
        }
        let winner = |pit: &Pit| pit.world.verdict().unwrap().winners.first().map(|id| &**id == "player-1");
        prop_assert_eq!(winner(&straight), winner(&swapped).map(|first_seat| !first_seat));
    }
}
