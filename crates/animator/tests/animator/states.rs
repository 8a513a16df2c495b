//! `set`, `state`, `play` and `speed`.

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use tickpit_animator::AnimatorError;

use crate::puppet::*;

fn puppet() -> Puppet {
    let mut puppet = bowing_biped().puppet(json!({"initial": "rest", "states": {
        "rest": {"clip": "low"},
        "alert": {"clip": "mid"},
        "die": {"clip": "high", "fade": 0.5},
        "sway": {"clip": "swing"},
        "held": {"clip": "swing", "loop": false, "fade": 0},
        "reload": {"clip": "swing", "once": {"then": "alert", "interrupt": ["die"], "blendOut": 0.25, "event": "reloaded"}},
        "salute": {"clip": "wave", "mask": ["arm"], "once": {"blendIn": 0}},
    }}));
    puppet.run(1);
    puppet
}

fn play(puppet: &mut Puppet, name: &str, with: Value) -> bool {
    puppet.play(name, &options(with)).unwrap()
}

#[track_caller]
fn refused<T: std::fmt::Debug>(outcome: Result<T, AnimatorError>, name: &str, opening: &str) {
    let error = outcome.unwrap_err();
    assert_eq!(error.name(), name);
    assert!(error.to_string().starts_with(opening), "{error}");
}

#[test]
fn with_no_state_it_is_in_the_bind_pose() {
    let mut puppet = bowing_biped().puppet(json!({"states": {"rest": {"clip": "low"}}}));
    assert_eq!(puppet.run(5).state(), None);
    assert_eq!(puppet.feel()["bind_deviation"], 0.0);
    puppet.set("rest").unwrap();
    assert_eq!(puppet.state(), Some("rest"));
    near(puppet.run(12).degrees("spine"), 10.0, 1e-4);
}

#[test]
fn set_cross_fades_over_the_states_own_time() {
    let mut puppet = puppet();
    puppet.set("die").unwrap();
    assert!(puppet.run(1).degrees("spine") < 11.0);
    near(puppet.run(14).degrees("spine"), 40.0, 1e-4);
    near(puppet.run(15).degrees("spine"), 70.0, 1e-4);
}

#[test]
fn a_fade_that_is_broken_off_goes_on_from_the_pose_that_it_had() {
    let mut puppet = puppet();
    puppet.set("die").unwrap();
    puppet.run(15).set("rest").unwrap();
    near(puppet.run(1).degrees("spine"), 42.0, 2.0);
    near(puppet.run(11).degrees("spine"), 10.0, 1e-4);
}

#[test]
fn a_state_loops_unless_it_is_declared_not_to_and_setting_it_again_does_not_start_it_over() {
    for (state, degrees) in [("sway", 15.0), ("held", 60.0)] {
        let mut puppet = puppet();
        puppet.set(state).unwrap();
        puppet.run(30).set(state).unwrap();
        near(puppet.run(45).degrees("spine"), degrees, 1e-3);
    }
}

#[test]
fn a_name_that_it_lacks_is_refused_and_counted() {
    let mut puppet = puppet();
    refused(
        puppet.set("alrt"),
        "AnimatorStateError",
        "animator-state-unknown: unknown state `alrt`; did you mean `alert`?",
    );
    refused(puppet.set("alrt"), "AnimatorStateError", "animator-state-unknown");
    refused(puppet.set("wave"), "AnimatorStateError", "animator-state-unknown");
    refused(
        puppet.play("dance", &options(json!({}))),
        "AnimatorPlayError",
        "animator-play-unknown",
    );
    let misses: Vec<_> =
        puppet.misses("ada").map(|it| json!([it.entity, it.call, it.name, it.count])).collect();
    assert_eq!(
        json!(misses),
        json!([["ada", "play", "dance", 1], ["ada", "set", "alrt", 2], ["ada", "set", "wave", 1]])
    );
    assert_eq!(
        puppet.misses("ada").next().unwrap().states,
        ["alert", "die", "held", "reload", "rest", "salute", "sway"]
    );
    assert_eq!(puppet.state(), Some("rest"));
}

#[test]
fn play_refuses_a_then_that_is_no_state_and_a_negative_blend() {
    let mut puppet = puppet();
    for (with, opening) in [
        (json!({"then": "wave"}), "animator-play-unknown"),
        (json!({"blendIn": -0.1}), "animator-play-invalid"),
        (json!({"blendOut": -1}), "animator-play-invalid"),
    ] {
        refused(puppet.play("sway", &options(with)), "AnimatorPlayError", opening);
    }
    assert_eq!((puppet.state(), puppet.clone().take_endings().len()), (Some("rest"), 0));
}

#[test]
fn a_clip_that_no_state_plays_runs_once_and_goes_back() {
    let mut puppet =
        bowing_biped().puppet(json!({"initial": "rest", "states": {"rest": {"clip": "low"}}}));
    assert!(play(puppet.run(1), "wave", json!({"blendIn": 0, "blendOut": 0})));
    near(puppet.run(15).degrees("arm"), 30.0, 1e-3);
    assert_eq!((puppet.run(14).endings(), puppet.state()), (json!([]), Some("wave")));
    assert_eq!(puppet.run(1).endings(), json!([["animation-end", "wave", false]]));
    assert_eq!((puppet.state(), puppet.degrees("arm")), (Some("rest"), 0.0));
}

#[test]
fn the_hand_over_starts_blend_out_before_the_last_frame() {
    let mut puppet = puppet();
    play(&mut puppet, "sway", json!({"then": "die", "blendOut": 0.5, "event": "swung"}));
    assert_eq!(puppet.run(29).state(), Some("sway"));
    assert_eq!(puppet.run(1).state(), Some("die"));
    assert_eq!(puppet.endings(), json!([["swung", "sway", false]]));
    near(puppet.run(15).degrees("spine"), (45.0 + 70.0) / 2.0, 1e-3);
    near(puppet.run(15).degrees("spine"), 70.0, 1e-3);
}

#[test]
fn a_declared_one_shot_keeps_its_behaviour_and_options_override_it_field_by_field() {
    type Start = fn(&mut Puppet);
    let starts: [(Start, &str); 3] = [
        (|it| it.set("reload").unwrap(), "alert"),
        (|it| assert!(play(it, "reload", json!({}))), "alert"),
        (|it| assert!(play(it, "reload", json!({"then": "sway"}))), "sway"),
    ];
    for (start, next) in starts {
        let mut puppet = puppet();
        start(&mut puppet);
        assert!(!play(&mut puppet, "wave", json!({})));
        assert_eq!(puppet.run(44).state(), Some("reload"));
        assert_eq!(puppet.run(1).state(), Some(next));
        assert_eq!(puppet.endings(), json!([["reloaded", "reload", false]]));
    }
}

#[test]
fn only_what_the_interrupt_list_names_cuts_a_one_shot_short() {
    let mut puppet = puppet();
    play(&mut puppet, "reload", json!({}));
    let before = puppet.run(10).anim();
    assert!(!play(&mut puppet, "sway", json!({})));
    puppet.set("rest").unwrap();
    assert_eq!((puppet.anim(), puppet.endings()), (before, json!([])));
    puppet.set("die").unwrap();
    assert_eq!(puppet.endings(), json!([["reloaded", "reload", true]]));
    assert_eq!(puppet.run(120).state(), Some("die"));
}

#[test]
fn a_set_that_was_held_off_is_where_the_one_shot_hands_over_to() {
    let mut puppet = puppet();
    play(&mut puppet, "wave", json!({"interrupt": [], "then": "die"}));
    puppet.set("alert").unwrap();
    assert_eq!(puppet.run(5).state(), Some("wave"));
    assert_eq!(puppet.run(30).state(), Some("alert"));
}

#[test]
fn with_no_list_anything_cuts_in_and_goes_back_to_the_state_before_both() {
    let mut puppet = puppet();
    play(&mut puppet, "sway", json!({}));
    assert!(play(puppet.run(5), "wave", json!({})));
    assert_eq!(puppet.run(30).state(), Some("rest"));
    assert_eq!(
        puppet.endings(),
        json!([["animation-end", "sway", true], ["animation-end", "wave", false]])
    );
}

#[test]
fn playing_the_one_shot_again_starts_it_over_and_setting_it_does_not() {
    let mut puppet = puppet();
    play(&mut puppet, "reload", json!({}));
    puppet.run(30).set("reload").unwrap();
    assert_eq!(puppet.anim().playhead, 0.5);
    assert!(play(&mut puppet, "reload", json!({})));
    assert_eq!(
        (puppet.anim().playhead, puppet.endings()),
        (0.0, json!([["reloaded", "reload", true]]))
    );
}

#[test]
fn a_masked_one_shot_plays_over_a_state_that_goes_on() {
    let mut puppet = puppet();
    puppet.set("sway").unwrap();
    play(puppet.run(15), "salute", json!({}));
    near(puppet.run(15).degrees("arm"), 30.0, 1e-3);
    near(puppet.degrees("spine"), 30.0, 1e-3);
    near(puppet.run(20).degrees("spine"), 50.0, 1e-3);
    assert_eq!((puppet.state(), puppet.degrees("arm")), (Some("sway"), 0.0));
}

#[test]
fn speed_multiplies_the_states_own_and_its_parameter_and_zero_freezes_the_pose() {
    let mut puppet = bowing_biped().puppet(json!({
        "initial": "sway",
        "parameters": {"haste": {"value": 0.5}},
        "states": {"sway": {"clip": "swing", "speed": 3, "speedParam": "haste"}, "rest": {"clip": "low"}},
    }));
    assert_eq!((puppet.speed(), puppet.anim().speed), (1.0, 1.5));
    puppet.set_speed(2.0).unwrap();
    near(puppet.run(10).degrees("spine"), 30.0, 1e-3);
    assert_eq!(puppet.anim().speed, 3.0);

    puppet.set("rest").unwrap();
    let pose = puppet.run(2).pose().clone();
    puppet.set_speed(0.0).unwrap();
    assert_eq!((puppet.run(30).anim().speed, puppet.pose()), (0.0, &pose));
    for speed in [-0.1, f64::NAN, f64::INFINITY] {
        refused(puppet.set_speed(speed), "RangeError", "the speed is");
    }
    assert_eq!(puppet.speed(), 0.0);
}

#[test]
fn an_undeclared_parameter_chain_or_look_at_is_refused() {
    let mut puppet = puppet();
    refused(puppet.param("speed", 1.0), "AnimatorParamError", "animator-param-unknown");
    refused(puppet.ik("arm", None, None), "AnimatorIkError", "animator-ik-unknown");
    refused(puppet.look_at(None), "AnimatorLookAtError", "animator-look-at-missing");
}

#[test]
fn all_of_a_specs_mistakes_come_at_once() {
    let mistakes = bowing_biped().graph(
        json!({
            "initial": "rst",
            "states": {
                "rest": {"clip": "lwo"},
                "both": {"clip": "low", "clips": ["mid"]},
                "part": {"clip": "low", "loopStart": 0.8, "loopEnd": 0.2},
                "shot": {"clip": "low", "once": {"then": "nowhere", "interrupt": ["nobody"]}},
                "tree": {"blend": {"parameter": "pace", "points": [{"clip": "low", "at": 1}, {"clip": "mid", "at": 1}]}},
                "upper": {"clip": "low", "mask": ["arm"]},
            },
            "ik": {"arm": {"joints": ["hand", "elbow", "arm"]}},
            "lookAt": {"joints": ["haed"]},
        }),
        1.0,
    );
    let paths: Vec<_> =
        mistakes.unwrap_err().iter().map(|it| it.split(':').next().unwrap().to_owned()).collect();
    let expected = "states.both states.part.loopStart states.rest.clip states.tree.blend.points[1].at \
        states.tree.blend.parameter states.upper.mask ik.arm.joints lookAt.joints initial states.shot.once states.shot.once";
    assert_eq!(paths.join(" "), expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_called_each_one_shot_ends_once_and_the_pose_comes_to_that_of_a_steady_state(
        calls in prop::collection::vec((any::<bool>(), 0_usize..6, 0_u64..20), 1..30),
    ) {
        let (mut puppet, mut begun) = (puppet(), 0);
        for (plays, name, ticks) in calls {
            let name = ["rest", "alert", "die", "salute", "reload", "wave"][name];
            if plays || name.starts_with(['s', 'w']) || name == "reload" {
                begun += usize::from(play(&mut puppet, name, json!({})));
            } else {
                puppet.set(name).unwrap();
            }
            prop_assert!((-1e-6..70.001).contains(&puppet.run(ticks).degrees("spine")));
        }
        prop_assert_eq!(puppet.run(120).take_endings().len(), begun);
        let steady = [("rest", 10.0), ("alert", 40.0), ("die", 70.0)];
        near(puppet.degrees("spine"), steady.iter().find(|it| Some(it.0) == puppet.state()).unwrap().1, 1e-3);
        prop_assert_eq!(puppet.degrees("arm"), 0.0);
    }
}
