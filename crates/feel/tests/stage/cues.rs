//! From what happens in a match to poses, sounds, bursts and rumbles.

use serde_json::{Value, json};

use crate::show::*;

fn ledge() -> Show {
    let rows = ["##########", "#22......#", "#22......#", "##########"];
    hall(json!({"map": {"rows": rows}, "spawns": [{"x": 2, "y": 1}]}))
}

fn plays(feel: &Value, sound: &str) -> Value {
    let mut sounds = feel["audio"]["sounds"].as_array().unwrap().iter();
    sounds
        .find(|it| it["asset"] == format!("sounds/{sound}.wav"))
        .map_or(json!(0), |it| it["plays"].clone())
}

/// The states that an entity goes through, one after another.
fn states(show: &mut Show, id: &str) -> Vec<String> {
    let mut states = show.film(&default_look(), |stage| {
        entity(stage, id)["anim"]["state"].as_str().unwrap_or("gone").to_owned()
    });
    states.dedup();
    states
}

#[test]
fn every_shot_hit_landing_and_wall_impact_gets_a_sound_a_burst_and_a_rumble() {
    let (mut fight, mut point_blank) = (
        hall(json!({})),
        hall(
            json!({"spawns": [{"x": 10, "y": 4}, {"x": 10.82, "y": 4}], "agentStats": {"projectileSpeedMetersPerSecond": 100}}),
        ),
    );
    let (mut fall, mut nudge) = (ledge(), hall(json!({"spawns": [{"x": 1, "y": 4}]})));
    fight.shoot(2, 5.0).step(20);
    point_blank.shoot(1, 5.0);
    fall.go(1, 0.0, 2.0).step(25);
    nudge.go(1, 180.0, 0.5).step(20);
    for (mut show, sounds, presets, sources) in [
        (fight, vec!["shot", "hit"], json!(["flash", "sparks"]), json!(["player-2", "player-1"])),
        (
            point_blank,
            vec!["shot", "hit"],
            json!(["flash", "sparks"]),
            json!(["player-1", "player-2"]),
        ),
        (fall, vec!["land"], json!(["dust"]), json!(["player-1"])),
        (nudge, vec!["wall"], json!(["sparks"]), json!(["player-1"])),
    ] {
        let feel = show.feel(&default_look());
        let (bursts, rumbles) = (&feel["particles"]["recent"], &feel["haptics"]["recent"]);
        assert!(sounds.iter().all(|sound| plays(&feel, sound) == 1), "{}", feel["audio"]);
        assert_eq!((each(bursts, "preset"), each(bursts, "entity")), (presets, sources.clone()));
        assert_eq!(
            (each(rumbles, "source"), each(rumbles, "frame")),
            (sources, each(bursts, "frame"))
        );
    }
}

#[test]
fn a_burst_is_where_and_when_its_event_was() {
    let mut show = hall(json!({"spawns": [{"x": 25, "y": 4}]}));
    let bursts = show.shoot(1, 2.0).step(10).feel(&default_look())["particles"]["recent"].take();
    // 3.5 m at 15 m/s.
    assert_eq!((each(&bursts, "frame"), each(&bursts, "seq")), (json!([1, 14]), json!([1, 2])));
    assert_eq!(each(&bursts, "position"), json!([[25.55, 1.0, 4.0], [28.5, 1.0, 4.0]]));
}

#[test]
fn a_rumble_is_clamped_and_fainter_the_further_off_it_is_and_a_burst_is_capped_at_its_pool() {
    let look = look(
        "particles.dot = { color = '#ffffff', size = 0.1, speed = 1, seconds = 1, pool = 5 }\n\
         [[cues]]\non = 'spawn'\nrumble = { strength = 7, high = -1, seconds = 99 }\nburst = { preset = 'dot', count = 50 }",
    );
    let feel = hall(json!({"spawns": [{"x": 10, "y": 4}, {"x": 13, "y": 4}, {"x": 19, "y": 4}]}))
        .feel(&look);
    let rumbles = &feel["haptics"]["recent"];
    assert_eq!(each(rumbles, "strength"), json!([1.0, 0.5, 0.1]));
    assert_eq!(
        json!([rumbles[0]["high"], rumbles[0]["seconds"], feel["haptics"]["played"]]),
        json!([0.0, 10.0, 0])
    );
    assert_eq!(
        json!([feel["particles"]["bursts"], feel["particles"]["burst_particles"]]),
        json!([3, 15])
    );
}

#[test]
fn only_the_latest_records_are_kept_and_all_are_counted() {
    let mut show = hall(
        json!({"spawns": [{"x": 3, "y": 4}], "agentStats": {"maxEnergy": 1000, "projectOverheatThreshold": 0, "projectileRangeMeters": 1}}),
    );
    (0..70).for_each(|_| _ = show.shoot(1, 2.0).step(5));
    let feel = show.feel(&default_look());
    for (section, total) in [("particles", "bursts"), ("haptics", "total")] {
        assert_eq!(
            (&feel[section][total], each(&feel[section]["recent"], "seq")),
            (&json!(70), json!(Vec::from_iter(7..=70)))
        );
    }
    assert_eq!(
        (feel["audio"]["recent"].as_array().unwrap().len(), plays(&feel, "shot")),
        (16, json!(70))
    );
}

#[test]
fn a_unit_takes_the_stance_of_what_it_does() {
    let mut show = hall(json!({"objects": [{"id": "wreck", "kind": "corpse", "x": 10, "y": 5}]}));
    for action in [
        json!({"type": "tow", "targetId": "wreck"}),
        json!({"type": "hack", "targetId": "wreck"}),
        json!({"type": "release"}),
    ] {
        show.act(1, json!({"type": "aim", "headingDegrees": 45})).step(5).act(1, action).step(10);
    }
    show.shoot(1, 2.0).step(10).shoot(2, 20.0).step(20);
    assert_eq!(
        states(&mut show, "player-1"),
        ["move", "tow", "hack", "move", "fire", "move", "hit", "stunned"]
    );
    assert_eq!(states(&mut show, "wreck"), ["down"]);
    assert_eq!(
        states(ledge().go(1, 0.0, 2.0).step(40), "player-1"),
        ["move", "fall", "land", "stunned"]
    );
}

#[test]
fn the_legs_follow_the_movement_facing_and_the_torso_the_aim() {
    let mut show = hall(json!({}));
    show.go(1, 90.0, 1.0).act(1, json!({"type": "aim", "headingDegrees": 225})).step(30);
    let stage = show.stage(&default_look());
    assert_eq!(entity(&stage, "player-1")["transform"]["rotation"], json!([0.0, 0.0, 0.0, 1.0]));
    // A pose point is 10 cm along its joint's own (1, 1, 1), which is 45° to the left of ahead.
    let animator = feel(&stage, "id=player-1")["animators"][0].take();
    let torso =
        animator["rig_joints"].as_array().unwrap().iter().position(|it| it == "torso").unwrap();
    let rider = point(&animator["pose"][torso]);
    near(rider.z.atan2(rider.x).to_degrees().rem_euclid(360.0), 225.0 - 45.0, 20.0);
}

#[test]
fn a_footfall_comes_with_each_step_and_none_while_it_stands() {
    let mut show = hall(json!({"spawns": [{"x": 2, "y": 4}]}));
    let steps = |show: &mut Show| number(&plays(&show.feel(&default_look()), "step"));
    assert_eq!(steps(show.step(100)), 0.0);
    let before = steps(show.go(1, 0.0, 1.5).step(19));
    // A walk's cycle of two steps takes 0.7 s.
    assert_eq!(steps(show.step(70)) - before, 10.0);
}

#[test]
fn a_unit_that_goes_down_is_a_corpse_under_its_own_id_and_comes_back_with_a_new_animator() {
    let mut show = hall(json!({"agentStats": {"maxEnergy": 30}}));
    let stage = show.shoot(2, 20.0).step(60).stage(&default_look());
    let (corpse, feel) = (entity(&stage, "player-1"), feel(&stage, ""));
    assert_eq!(
        json!([
            corpse["name"],
            corpse["tags"],
            corpse["anim"]["state"],
            corpse["anim"]["playhead"]
        ]),
        json!(["ada", ["corpse"], "down", 0.9])
    );
    assert_eq!(
        json!([feel["player"]["controller"], feel["unit"]["alive"], feel["camera"]["follow"]]),
        json!([false, false, "player-1"])
    );
    // The emitter makes 6 particles per second, and each lives for 1.6 s.
    let smoke = &feel["particles"]["emitters"][0];
    assert_eq!((&smoke["preset"], &smoke["emitted"]), (&json!("smoke"), &json!(16)));
    near(number(&smoke["live"]), 9.6, 0.6);

    let mut pitch = bundled("pitch", 1, 0);
    let mut football = hall(json!({
        "mode": "football", "teams": ["red", "blue"], "agentStats": {"maxEnergy": 30}, "combat": true,
        "modeParams": {"respawnDelaySeconds": 1},
        "objects": [{"kind": "ball", "x": 20, "y": 2}],
        "zones": [{"kind": "goal", "team": "red", "x": 2, "y": 2}, {"kind": "goal", "team": "blue", "x": 27, "y": 2}],
    }));
    assert_eq!(states(football.shoot(2, 20.0).step(40), "player-1"), ["move", "down", "move"]);
    assert_eq!(
        entity(&football.stage(&default_look()), "player-1")["tags"],
        json!(["unit", "red"])
    );
    assert_eq!(
        json!(pitch.stage(&default_look()).entities(&query("tag=ball")).body)[0]["tags"],
        json!(["object", "ball"])
    );
}

#[test]
fn a_cue_can_write_a_parameter_stop_time_and_answer_the_end_of_a_one_shot() {
    let cues = "[[cues]]\non = 'shot'\nwho = 'player'\nparam.recoil = 3\nplay = 'land'\noptions = { event = 'rose', blendOut = 0 }\n\
        [[cues]]\non = 'rose'\nspeed = 0\nrumble = { strength = 1, seconds = 0.5 }";
    let text = edited(&[("initial = \"move\"", "initial = \"move\"\nparameters.recoil = {}")]);
    let stage = hall(json!({"spawns": [{"x": 3, "y": 4}]}))
        .shoot(1, 2.0)
        .step(10)
        .stage(&look(&format!("{text}\n{cues}")));
    let anim = entity(&stage, "player-1")["anim"].take();
    assert_eq!(
        json!([anim["state"], anim["speed"], anim["parameters"]["recoil"]]),
        json!(["move", 0.0, 3.0])
    );
    // The clip is 0.35 s long.
    assert_eq!(each(&feel(&stage, "")["haptics"]["recent"], "frame"), json!([1, 21]));
}

#[test]
fn a_reach_puts_the_claw_toward_what_is_hacked_and_lets_go_again() {
    let claw = |y: i32, is_released: bool| {
        let mut show =
            hall(json!({"objects": [{"id": "wreck", "kind": "corpse", "x": 11, "y": y}]}));
        show.act(1, json!({"type": "hack", "targetId": "wreck"})).step(20);
        show.act(1, json!({"type": if is_released { "release" } else { "wait" }})).step(20);
        let animator = show.feel(&default_look())["animators"][0].take();
        point(
            &animator["pose"][animator["rig_joints"]
                .as_array()
                .unwrap()
                .iter()
                .position(|it| it == "claw")
                .unwrap()],
        )
    };
    // Facing east, north is to her left, which is the rig's +X.
    assert!(claw(3, false).x > claw(5, false).x + 0.3);
    assert_eq!(claw(3, true), claw(5, true));
}

#[test]
fn the_unit_section_shows_why_a_unit_is_sluggish() {
    let mut show = hall(json!({
        "agentStats": {"motorSafeHeat": 1, "aimEnergyCost": 1, "aimSafeHeat": 1, "projectOverheatThreshold": 10},
        "objects": [{"id": "barrow", "kind": "tow-target", "x": 11, "y": 5}],
    }));
    let fresh = show.feel(&default_look())["unit"].take();
    let keys = ["motor_derate", "aim_derate", "weapon_derate", "top_speed", "tow", "overheated"];
    assert_eq!(json!(keys.map(|key| &fresh[key])), json!([1.0, 1.0, 1.0, 5.0, null, false]));
    show.act(1, json!({"type": "tow", "targetId": "barrow"}))
        .go(1, 180.0, 5.0)
        .step(20)
        .shoot(1, 15.0);
    show.act(1, json!({"type": "aim", "headingDegrees": 170}))
        .act(1, json!({"type": "scan", "arcDegrees": 60, "headingDegrees": 90}));
    let (tired, truth) = (
        show.feel(&default_look())["unit"].take(),
        json!(show.session.spectate(&mut None).units[0]),
    );
    assert_eq!(json!(keys.map(|key| &tired[key])), json!([0.5, 0.5, 0.0, 3.0, "barrow", true]));
    assert_eq!(
        json!([
            tired["vision"]["arc_degrees"],
            tired["vision"]["heading_degrees"],
            tired["vision"]["scanning"]
        ]),
        json!([60.0, 90.0, true])
    );
    for (ours, theirs) in [
        ("energy", "energyReserve"),
        ("motor_heat", "motorHeat"),
        ("aim_heat", "aimHeat"),
        ("weapon_heat", "projectHeat"),
    ] {
        near(number(&tired[ours]), number(&truth[theirs]), 0.001);
    }
}
