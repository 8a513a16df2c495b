//! What a result says of where each unit's energy went, and of its failed commands.

use std::collections::BTreeMap;

use tickpit_protocol::{ActionType, Drain, Outcome, Standing};
use tickpit_sim::Rules;

use crate::{crowded, pit::*};

fn standing(pit: &mut Pit) -> Standing {
    pit.world.abort();
    pit.world
        .verdict()
        .unwrap()
        .ranking
        .into_iter()
        .find(|it| &*it.player_id == "player-1")
        .unwrap()
}

#[test]
fn each_actions_cost_and_each_failure_is_what_the_frames_said() {
    let mut pit = pit(&room(9, 5), &[at(1, 1, 0), at(7, 3, 0)]);
    let mut results = Vec::new();
    for actions in [[fire(10), defend(5)], [fire(10), on("tow", "nothing")], [fire(10), defend(2)]]
    {
        results.extend(pit.act(A, &actions).action_results);
    }
    let standing = standing(&mut pit);
    let cost = |kind| {
        results.iter().filter(|it| it.action_type == kind).map(|it| it.energy_cost).sum::<f64>()
    };
    let paid = [ActionType::Project, ActionType::Defend].map(|kind| (kind, cost(kind)));
    assert_eq!(standing.energy.unwrap().actions, BTreeMap::from(paid));
    let count = |outcome| results.iter().filter(|it| it.outcome == outcome).count() as u32;
    let failed = [Outcome::CoolingDown, Outcome::NoTarget].map(|outcome| (outcome, count(outcome)));
    assert_eq!(standing.failed_commands, BTreeMap::from(failed));
}

#[test]
fn in_crowded_matches_of_every_kind_the_parts_add_up_to_the_reserve() {
    let mut drains = BTreeMap::<Drain, f64>::new();
    for (kind, seed) in crowded::KINDS.iter().flat_map(|kind| (0..3).map(move |seed| (kind, seed)))
    {
        let mut world = crowded::play(Rules::LATEST, kind, seed, |_| {});
        if !world.has_ended() {
            world.abort();
        }
        for standing in world.verdict().unwrap().ranking {
            let energy = standing.energy.unwrap();
            let spent: f64 = energy.actions.values().chain(energy.drains.values()).sum();
            near(energy.initial + energy.gained - spent - standing.damage_taken, energy.left, 0.02);
            energy
                .drains
                .into_iter()
                .for_each(|(drain, lost)| *drains.entry(drain).or_default() += lost);
        }
    }
    assert!(
        [Drain::Hazard, Drain::RiftWall].iter().all(|it| drains.contains_key(it)),
        "{drains:?}"
    );
}

#[test]
fn a_motor_that_pushes_on_a_wall_shows_as_moving_and_as_heat() {
    let mut pit = pit(&room(9, 5), &[at(1, 1, 0), at(1, 3, 0)]);
    pit.act(A, &[go_at(180, 5)]);
    let ledger = pit.wait(25.0).inside(A).energy_ledger;
    let energy = standing(&mut pit).energy.unwrap();
    assert!(ledger.drained > 1.0);
    near(energy.drains[&Drain::Heat], ledger.drained, 0.002);
    near(energy.actions[&ActionType::Move], ledger.running + ledger.actions, 0.002);
}
