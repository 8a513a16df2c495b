//! `tickpit feel`, and the bundled example.

use std::fs;

use serde_json::{Value, json};

use super::{Lab, distance};

fn summary(lab: &Lab, arguments: &str) -> Value {
    serde_json::from_str(&lab.ok(&format!("feel {arguments} --json"))).unwrap()
}

#[test]
fn the_example_takes_away_four_fifths_of_the_feets_error() {
    let lab = Lab::new();
    let rows = ["#########", "#.a1b2b.#", "#a1a1a1a#", "#.a1b1a.#", "#########"];
    let spawns = json!([{"x": 1, "y": 1}, {"x": 7, "y": 3}]);
    let arena = json!({"map": {"rows": rows}, "spawns": spawns, "timeLimitSeconds": 15});
    fs::write(lab.path("steps.json"), arena.to_string()).unwrap();
    lab.ok("run steps.json --bot wanderer --bot wanderer --seed 1 --replay steps.replay");
    let [plain, planted] = ["default", "scripted"].map(|look| {
        let found = summary(&lab, &format!("steps.replay --look {look}"));
        found["measures"]["foot_error"]["value"].as_f64().unwrap()
    });
    assert!(plain > 0.01 && planted < 0.2 * plain, "{plain} {planted}");
}

#[test]
fn the_example_holds_the_pose_for_a_tenth_of_a_second_after_a_hit() {
    let lab = Lab::new();
    lab.ok("look new example --from scripted");
    assert!(lab.ok("check example").starts_with("example: ok. "));
    let at = |look: &str, frame: u64| {
        let arguments = format!("feel match.replay --look {look} --id player-1 --frame {frame}");
        serde_json::from_str::<Value>(&lab.ok(&arguments)).unwrap()
    };
    let bursts = at("example", 170)["particles"]["recent"].take();
    let hit = bursts.as_array().unwrap().iter().find(|it| it["preset"] == "sparks").unwrap();
    let moved = |look: &str, frames: [u64; 2]| {
        let [from, to] = frames.map(|after| {
            at(look, hit["frame"].as_u64().unwrap() + after)["animators"][0]["pose"].take()
        });
        let joints = from.as_array().unwrap().iter().zip(to.as_array().unwrap());
        joints.map(|(from, to)| distance(from, to)).fold(0.0, f64::max)
    };
    assert!(moved("default", [0, 6]) > 0.05);
    assert!(moved("example", [0, 6]) < 0.005);
    assert!(moved("example", [6, 10]) > 0.05);
}

#[test]
fn a_summary_gives_each_fault_with_its_worst_frame() {
    let lab = Lab::new();
    let steps = [
        (10, "ctx.camera.set('fixed', { position: [0, 1, 4] })"),
        (13, "ctx.camera.reset()"),
        (30, "ctx.camera.set('fixed', { position: [0, 1, 4] })"),
        (37, "ctx.camera.set('fixed', { position: [-3, 1, 4] })"),
        (42, "ctx.camera.reset()"),
        (50, "a.ik('leg', [3.2, 0.6, 3.2])"),
        (60, "a.play('dance')"),
        (70, "ctx.audio.play('sounds/down.wav', { volume: 10, spatial: false })"),
        (80, "ctx.audio.play('none.wav')"),
    ];
    lab.steps(steps);
    let measures = summary(&lab, "match.replay --look lab --unit player-1")["measures"].take();
    let found = |name: &str| {
        let Value::Object(measure) = &measures[name] else { panic!("{name}") };
        json!([measure["value"], measure["worst"]["frame"], measure["worst"]["what"]])
    };
    assert_eq!(found("hidden"), json!([15.0, 30, "wall:0,4"]));
    assert_eq!(found("camera_in_wall"), json!([10.0, 30, "wall:0,4"]));
    assert_eq!(found("pops"), json!([1.0, 50, "dummy foot_L"]));
    assert_eq!(found("misses"), json!([1.0, 60, "dummy play dance"]));
    assert_eq!(found("unplayable"), json!([1.0, 80, "none.wav"]));
    assert_eq!(measures["hidden"]["worst"]["value"], 12.0);
    let clipping = &measures["clipping"]["worst"];
    assert_eq!((&clipping["frame"], &clipping["what"]), (&json!(70), &json!("sounds/down.wav")));
    assert_eq!(clipping["value"], lab.feel(70)["audio"]["level"]["peak"]);
    assert_eq!(found("behavior_errors"), json!([0.0, null, null]));
}

#[test]
fn thresholds_make_it_a_check() {
    let lab = Lab::new();
    lab.steps([(50, "a.ik('leg', [3.2, 0.6, 3.2])")]);
    lab.ok("feel match.replay --look lab --max pops=1,misses=0 --max pops.worst=180");
    for (flags, exit, expected) in [
        ("--max pops=0", 1, "pops is 1, over 0; see --frame 50"),
        ("--max pops.worst=20", 1, "pops.worst is "),
        ("--max pop=0", 2, "did you mean `pops`?"),
        ("--max pops=nan", 2, "write 0 or more"),
        ("--max pops=0 --frame 3", 2, "cannot be used with"),
        ("--frame 999", 2, "write 0 to 180"),
        ("--unit bob", 2, "unknown unit `bob`"),
        ("--frame 1 --section camra", 2, "did you mean `camera`?"),
    ] {
        let (code, _, stderr) = lab.run(&format!("feel match.replay --look lab {flags}"));
        assert!(code == exit && stderr.contains(expected), "{flags}: {stderr}");
    }
    assert!(lab.run("feel match.replay --look lba").2.contains("there is no look `lba`"));

    lab.write("test.js", "export default { init() { throw new Error('no'); } };");
    let (code, stdout, _) = lab.run("feel match.replay --look lab");
    assert!(
        code == 1 && stdout.contains("test.js:1: Error: no (for dummy, at frame 0)"),
        "{stdout}"
    );
    lab.ok("feel match.replay --look lab --max behavior_errors=1");
}

#[test]
fn a_look_of_the_first_format_plays_a_replay_of_the_first_release() {
    let lab = Lab::new();
    lab.write("look.toml", include_str!("../fixtures/look-1/look.toml"));
    assert!(lab.ok("check lab").starts_with("lab: ok. "));
    fs::write(lab.path("old.replay"), include_bytes!("../fixtures/rules-2/football.replay"))
        .unwrap();
    lab.ok("feel old.replay --look lab --max misses=0,unplayable=0,clipping=0");
}
