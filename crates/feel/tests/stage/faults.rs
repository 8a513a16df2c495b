//! For each fault of feel: `/feel` shows the fault in a look that has it, and not in the fixed
//! look.

use std::sync::Arc;

use serde_json::{Value, json};
use tickpit_feel::Look;

use crate::show::*;

fn faulty(changes: &[(&str, &str)]) -> Arc<Look> {
    look(&edited(changes))
}

fn warnings(look: &Look) -> String {
    look.warnings().iter().map(|warning| warning.mistake.to_string()).collect()
}

#[test]
fn a_t_pose() {
    let mut show = hall(json!({}));
    let faulty = faulty(&[
        ("initial = \"move\"\n", ""),
        ("while = \"free\"\nset = \"move\"", "while = \"free\""),
    ]);
    let deviation = |feel: Value| number(&feel["animators"][0]["bind_deviation"]);
    assert!(deviation(show.step(10).feel(&faulty)) < 0.001);
    assert!(deviation(show.feel(&default_look())) > 0.2);
}

#[test]
fn a_loop_that_jumps() {
    let (mut show, faulty) = (hall(json!({})), faulty(&[("loop = false, ", "")]));
    let seams = show.feel(&faulty)["animators"][0]["loop_seams"].take();
    assert_eq!((each(&seams, "state"), each(&seams, "next")), (json!(["down"]), json!(["down"])));
    assert!(number(&seams[0]["seam_deg"]) > 45.0);
    assert!(warnings(&faulty).starts_with("rigs.mech.animator.states.down: animator-loop-seam: "));
    assert_eq!(show.feel(&default_look())["animators"][0].get("loop_seams"), None);
}

#[test]
fn sliding_feet() {
    let mut show = hall(json!({"spawns": [{"x": 2, "y": 4}]}));
    show.go(1, 0.0, 1.5).step(60);
    let mut judge = |look: &Arc<Look>| {
        let film = show.film(look, |stage| {
            point(&feel(stage, "id=player-1&fields=gait")["animators"][0]["feet"][0])
        });
        let floor = film[60..].iter().fold(f64::MAX, |lowest, foot| lowest.min(foot.y)) + 0.005;
        let planted = film[60..].windows(2).filter(|pair| pair[0].y.max(pair[1].y) < floor);
        let mut speeds: Vec<_> = planted.map(|pair| pair[0].distance(pair[1]) * 60.0).collect();
        speeds.sort_by(f64::total_cmp);
        (speeds[speeds.len() / 2], show.feel(look)["animators"][0]["strides"][1].take())
    };
    let faulty =
        faulty(&[("clip = \"walk\", at = 1.5", "clip = \"walk\", at = 1.5, refSpeed = 6")]);
    let (slip, stride) = judge(&faulty);
    near(slip, 1.5 * (1.0 - 0.25), 0.03);
    assert_eq!((&stride["ref_speed"], &stride["rate"]), (&json!(6.0), &json!(0.25)));
    near(number(&stride["measured"]), 1.5, 0.01);
    assert!(warnings(&faulty).contains("animator-stride-rate"));

    let (slip, stride) = judge(&default_look());
    near(slip, 0.0, 0.03);
    near(number(&stride["rate"]), 1.0, 0.01);
}

#[test]
fn a_pop() {
    let mut show = hall(json!({"objects": [{"id": "wreck", "kind": "corpse", "x": 11, "y": 4}]}));
    show.step(10).act(1, json!({"type": "hack", "targetId": "wreck"})).step(20);
    let pops = show.feel(&faulty(&[("clip = \"hack\", fade = 0.3", "clip = \"hack\", fade = 0")]))
        ["animators"][0]["pops"]
        .take();
    assert_eq!(
        (&pops["count"], &pops["worst"]["frame"], &pops["worst"]["state"]),
        (&json!(1), &json!(31), &json!("hack"))
    );
    assert_eq!(show.feel(&default_look())["animators"][0].get("pops"), None);
}

#[test]
fn a_misspelt_state() {
    let mut show = hall(json!({}));
    show.shoot(1, 2.0).step(6).shoot(1, 2.0).step(6).act(1, json!({"type": "withdraw"}));
    let faulty = faulty(&[("play = \"fire\"", "play = \"frie\"")]);
    let states = ["down", "fall", "fire", "hack", "hit", "land", "move", "stunned", "tow"];
    let miss =
        json!({"entity": "player-1", "call": "play", "name": "frie", "count": 2, "states": states});
    let stage = show.stage(&faulty);
    assert_eq!(feel(&stage, "name=ada")["animator_misses"], json!([miss]));
    assert_eq!(feel(&stage, "name=bob")["animator_misses"], json!([]));
    assert!(warnings(&faulty).contains("did you mean `fire`?"));
    assert_eq!(show.feel(&default_look())["animator_misses"], json!([]));
}

#[test]
fn a_missing_sound() {
    let mut show = hall(json!({}));
    show.shoot(1, 2.0);
    let faulty = faulty(&[("sounds/shot.wav", "sounds/shoot.wav")]);
    let heard = |feel: Value| {
        (feel["audio"]["unplayable"].clone(), feel["audio"]["recent"].to_string().contains("sho"))
    };
    assert_eq!(heard(show.feel(&faulty)), (json!(1), false));
    assert!(warnings(&faulty).contains("did you mean `sounds/shot.wav`?"));
    assert_eq!(heard(show.feel(&default_look())), (json!(0), true));
}

#[test]
fn stacked_loops() {
    let mut show = hall(json!({"spawns": [{"x": 3, "y": 4}, {"x": 9, "y": 4}, {"x": 20, "y": 4}]}));
    let mut with = |spatial: bool| {
        let cue = format!(
            "while = 'present'\ntag = 'unit'\nsound = {{ asset = 'sounds/drone.wav', loop = true, volume = 0.4, spatial = {spatial} }}"
        );
        let audio =
            show.step(1).feel(&look(&format!("{DEFAULT}\n[[cues]]\n{cue}")))["audio"].take();
        let sound = audio["sounds"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["asset"] == "sounds/drone.wav")
            .unwrap();
        json!([audio["stacked"], sound["max_stacked_loops"], sound["max_overlap"]])
    };
    assert_eq!(
        with(false),
        json!([[{"asset": "sounds/drone.wav", "voices": 3, "gain": 0.72}], 3, 3])
    );
    assert_eq!(with(true), json!([null, 0, 3]));
}

fn unswept() -> Arc<Look> {
    faulty(&[("distance = 3.8", "distance = 2\ncollide = false")])
}

#[test]
fn a_camera_inside_a_wall() {
    let mut show = hall(json!({"spawns": [{"x": 2, "y": 4}]}));
    let mut view = |look| {
        let camera = show.feel(&look)["camera"].take();
        (
            json!([camera["near_clear"], camera["near_hit"], camera["arm"]["blocker"]]),
            number(&camera["clearance"]),
        )
    };
    assert_eq!(view(unswept()), (json!([false, "wall:0,4", null]), 0.0));
    let (fixed, clearance) = view(default_look());
    assert_eq!(fixed, json!([true, null, "wall:0,4"]));
    near(clearance, 0.2, 0.011);
}

#[test]
fn a_hidden_player() {
    let rows = ["##########", "#........#", "#....#...#", "#........#", "##########"];
    let mut show = hall(json!({"map": {"rows": rows}, "spawns": [{"x": 6, "y": 2}]}));
    let mut view = |look| {
        let camera = show.feel(&look)["camera"].take();
        json!([camera["near_clear"], camera["player_visible"], camera["occluder"]])
    };
    assert_eq!(view(unswept()), json!([true, false, "wall:5,2"]));
    assert_eq!(view(default_look()), json!([true, true, null]));
}

#[test]
fn the_default_look_has_none_of_them_in_real_matches() {
    assert_eq!(warnings(&default_look()), "");
    for (arena, seed) in [
        ("skirmish", 1),
        ("skirmish", 2),
        ("duel", 3),
        ("scrapyard", 1),
        ("pitch", 1),
        ("circuit", 1),
        ("wilds", 1),
    ] {
        let mut show = bundled(arena, seed, 500);
        let mut stage = show.stage_of(&default_look(), "player-1");
        for frame in (0..=show.session.tick()).step_by(5) {
            stage.advance_to(frame).unwrap();
            let feel = feel(&stage, "fields=pops,bind_deviation");
            let at = format!("{arena}, seed {seed}, frame {frame}");
            for animator in feel["animators"].as_array().unwrap() {
                let is_unit = animator["entity"].as_str().unwrap().starts_with("player");
                assert!(
                    animator.get("pops").is_none()
                        && (!is_unit || number(&animator["bind_deviation"]) > 0.1),
                    "{at}: {animator}"
                );
            }
            let (audio, camera) = (&feel["audio"], &feel["camera"]);
            assert_eq!(
                json!([feel["animator_misses"], audio["unplayable"], audio["stacked"]]),
                json!([[], 0, null]),
                "{at}"
            );
            assert!(number(&audio["level"]["max_peak"]) <= 1.0, "{at}: {}", audio["level"]);
            // A tile's name has a colon. Another unit may well walk in front of the camera.
            assert!(
                !format!("{}{}", camera["near_hit"], camera["occluder"]).contains(':'),
                "{at}: {camera}"
            );
        }
    }
}

#[test]
fn a_summary_finds_the_slide_of_a_wrong_stride_and_little_in_a_right_one() {
    for (speed, point) in [(1.5, "at = 1.5"), (4.5, "at = 4.5")] {
        let mut show = hall(
            json!({"spawns": [{"x": 2, "y": 4}], "agentStats": {"maxSpeedMetersPerSecond": 4.5}}),
        );
        show.go(1, 0.0, speed).step(100);
        let wrong = edited(&[(point, &format!("{point}, refSpeed = {}", 2.0 * speed))]);
        let [right, wrong] = [default_look(), look(&wrong)].map(|look| {
            let summary = tickpit_feel::Summary::of(&mut show.stage_of(&look, "player-1")).unwrap();
            summary.measures.into_iter().find(|it| it.name == "foot_slide").unwrap().value
        });
        // At half its pace, a planted foot goes along at half of the unit's speed.
        near(wrong / speed, 0.5, 0.1);
        near(right / speed, 0.0, 0.1);
    }
}

#[test]
fn a_torso_does_not_jump_when_a_hit_stop_ends_in_a_turn() {
    let text = format!("{DEFAULT}\n[[cues]]\non = 'shot'\nspeed = 0\nseconds = 0.2");
    let mut show = hall(json!({}));
    show.step(5).shoot(1, 2.0).go(1, 150.0, 1.0).step(20);
    let pops = show.feel(&look(&text))["animators"][0]["pops"].take();
    assert!(pops["worst"]["degrees"].as_f64() < Some(20.0), "{pops}");
}
