use crate::random_play::{RandomMatch, UNITS};

/// The hash after 20 seconds of random play. A watched match has every view of it taken each tick.
fn final_hash(seed: u64, watched: bool) -> String {
    let mut game = RandomMatch::new(seed);
    for _ in 0..400 {
        let inputs = game.next_inputs();
        game.pit.world.step_observed(&inputs, |world| {
            if watched {
                crate::pit::spectate(world);
                world.state_hash();
            }
        });
        if watched {
            game.pit.collect_mail();
            (0..UNITS).for_each(|unit| _ = game.pit.frame(unit));
        }
    }
    game.pit.world.state_hash()
}

#[test]
fn watching_a_match_never_changes_it() {
    for seed in 10..13 {
        assert_eq!(final_hash(seed, true), final_hash(seed, false), "seed {seed}");
    }
}

/// A new rules version changes these hashes; nothing else may, not even `--release`.
#[test]
fn a_seed_and_inputs_give_one_hash_in_every_profile() {
    let recorded = ["70c6f932c979c979", "b24b2171c924d9d2", "904b1a679311af45"];
    assert_eq!([1, 2, 3].map(|seed| final_hash(seed, false)), recorded);
}
