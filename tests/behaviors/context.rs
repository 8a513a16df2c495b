//! The rest of `ctx`, and when the hooks are called.

use serde_json::{Value, json};

use super::{Lab, distance};
use crate::server::text;

fn logs(feel: &Value) -> Vec<String> {
    let line =
        |log: &Value| format!("{} {} {}", log["frame"], text(&log["entity"]), text(&log["text"]));
    feel["behavior_logs"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn each_entity_runs_its_own_copy_with_its_own_state_and_props() {
    let lab = Lab::new();
    lab.edit("audio.", "units.rig = 'mech'\naudio.")
        .edit("model =", "behavior = './test.js'\nprops = { step = 1, tint = [1, 'red'] }\nmodel =")
        .edit("behavior = \"test.js\"", "props.step = 10");
    lab.write("count.mjs", "let total = 0; export const add = (step) => (total += step);");
    lab.write(
        "test.js",
        "import { add } from './count.mjs';
        export default {
          init(ctx) { ctx.state.ticks = 0; },
          update({ state, props, frame, time, dt }) {
            const total = add(props.step);
            if (++state.ticks === 30) console.log(total, props.tint, frame / time, 1 / dt);
          },
        };",
    );
    let line = |entity, total| format!("30 {entity} {total} [1,\"red\"] 60 60");
    assert_eq!(
        logs(&lab.feel(30)),
        [line("player-1", 30), line("player-2", 30), line("dummy", 300)]
    );
}

#[test]
fn a_script_reads_entities_joints_and_the_floor() {
    let lab = Lab::new();
    let [ids, tagged, same, unit, floors, joint] = lab.steps([
        (1, "ctx.entities().map((it) => it.id)"),
        (1, "ctx.entities('post').map((it) => [it.kind, it.position, it.tags])"),
        (1, "[ctx.find('player-1') === ctx.player, ctx.find('nobody')]"),
        (1, "[ctx.player.kind, ctx.player.position, ctx.player.grounded, ctx.player.is('down')]"),
        (1, "[1, 2, 3, 9, 0, -5].map((x) => ctx.floorAt([x, 0, 6]))"),
        (30, "ctx.entity.joint('foot_L')"),
    ]);
    assert_eq!(ids, json!(["player-1", "player-2", "dummy", "post"]));
    assert_eq!(tagged, json!([["prop", [6, 0.5, 3], ["prop", "post"]]]));
    assert_eq!((same, unit), (json!([true, null]), json!(["unit", [7, 0, 4], true, false])));
    assert_eq!(floors, json!([0, 0.5, 1, null, 2.5, null]));
    assert!(distance(&joint, &lab.feel(29)["animators"][0]["feet"][0]) < 1e-3);
}

#[test]
fn a_script_is_told_of_others_events_only_if_it_listens() {
    let lab = Lab::new();
    let heard = "[...new Set(events.map((it) => `${it.name} ${it.entity?.id}`))]";
    let own = json!(["load undefined", "spawn dummy", "start undefined"]);
    assert_eq!(lab.steps([(170, heard)]), [own]);
    let [_, hit] =
        lab.steps([(1, "ctx.listen('hit')"), (170, "events.find((it) => it.name === 'hit')")]);
    assert_eq!((&hit["entity"]["id"], &hit["data"]), (&json!("player-1"), &Value::Null));
    assert!(
        distance(&hit["position"], &json!([7, 1, 4])) < 1.0 && hit["force"].as_f64() > Some(0.0)
    );
}

#[test]
fn a_script_plays_sounds_and_sets_buses() {
    let lab = Lab::new();
    let [voice, missing, bus, _] = lab.steps([
        (1, "ctx.state.hum = ctx.audio.play('./sounds/tow.wav', { loop: true, bus: 'steps', spatial: false, volume: 0.5 })"),
        (1, "ctx.audio.play('sounds/none.wav')"),
        (10, "(ctx.audio.bus('steps').volume = 0.5, ctx.audio.bus('music').muted = true, ctx.audio.bus('sfx').fade(0, 1))"),
        (50, "ctx.audio.stop(ctx.state.hum)"),
    ]);
    assert_eq!([voice, missing, bus], [json!(1), Value::Null, Value::Null]);
    let audio = lab.feel(40)["audio"].take();
    assert_eq!((&audio["voices"][0]["gain"], &audio["unplayable"]), (&json!(0.125), &json!(1)));
    assert_eq!(audio["buses"][1], json!({"name": "music", "volume": 1.0, "muted": true}));
    assert_eq!(lab.feel(60)["audio"]["playing"], 0);
}

#[test]
fn a_script_directs_the_camera() {
    let lab = Lab::new();
    lab.steps([
        (10, "ctx.camera.set('fixed', { position: [6, 2, 7], target: ctx.find('post'), fovY: 40 })"),
        (20, "(ctx.camera.set('third-person', { distance: 1, yaw: 0 }), ctx.camera.follow(ctx.entity))"),
        (30, "ctx.camera.shake({ meters: 0.2, seconds: 0.2 })"),
        (60, "ctx.camera.reset()"),
    ]);
    let [fixed, following, shaking, reset] =
        [10, 29, 33, 60].map(|it| lab.feel(it)["camera"].take());
    assert_eq!(
        json!([fixed["kind"], fixed["position"], fixed["look_at"], fixed["fov_y"]]),
        json!(["fixed", [6.0, 2.0, 7.0], [6.0, 0.5, 3.0], 40.0])
    );
    let rig = |camera: &Value| json!([camera["follow"], camera["arm"]["desired"]]);
    assert_eq!((rig(&following), &following["yaw"]), (json!(["dummy", 1.0]), &json!(0.0)));
    assert!(following["shake"].is_null() && shaking["shake"].as_f64() > Some(0.0));
    assert_eq!(rig(&reset), json!(["player-1", 3.6]));
}

#[test]
fn a_script_emits_particles_and_rumbles() {
    let lab = Lab::new();
    let [count, _] = lab.steps([
        (5, "ctx.particles.emit('flash', { count: 99, at: [1, 2, 3] })"),
        (6, "ctx.input.rumble({ strength: 7, seconds: 0.2 })"),
    ]);
    let feel = lab.feel(6);
    let burst = json!({"seq": 1, "frame": 5, "entity": "dummy", "preset": "flash", "count": 24, "position": [1.0, 2.0, 3.0]});
    assert_eq!((count, &feel["particles"]["recent"]), (json!(24), &json!([burst])));
    let rumble = json!({"seq": 1, "frame": 6, "source": "dummy", "strength": 1.0, "high": 0.0, "seconds": 0.2});
    assert_eq!(feel["haptics"]["recent"], json!([rumble]));
}

#[test]
fn a_wrong_call_names_its_cause() {
    Lab::new().throws([
        (
            "ctx.entity.joint('foot_l')",
            "RangeError: unknown joint `foot_l`; did you mean `foot_L`?",
        ),
        ("ctx.find('post').joint('a')", "TypeError: `post` has no rig"),
        ("ctx.player.position = [1, 0, 1]", "TypeError: the match owns all but props"),
        (
            "ctx.find('post').position = [1, 0, 1]",
            "TypeError: a script can change only `ctx.entity`",
        ),
        ("ctx.entity.position = [1e9, 0, 0]", "RangeError: "),
        ("ctx.audio.bus('step')", "RangeError: unknown bus `step`"),
        ("ctx.audio.play('sounds/tow.wav', { volume: NaN })", "TypeError: in `play`, volume"),
        ("ctx.particles.emit('flsh', { count: 1 })", "RangeError: unknown particle preset"),
        ("ctx.camera.set('drone')", "TypeError: in `set`, kind"),
        ("ctx.camera.follow('post')", "TypeError: `follow` takes an entity"),
        ("ctx.input.rumble({})", "TypeError: in `rumble`, seconds"),
        ("ctx.find('x'.repeat(999))", "RangeError: a name has at most 256 bytes"),
    ]);
}

#[test]
fn an_argument_may_call_back_while_it_is_read() {
    let nested = "{ get count() { return ctx.particles.emit('flash', { count: 2 }) } }";
    assert_eq!(Lab::new().steps([(1, &format!("ctx.particles.emit('flash', {nested})"))]), [2]);
}
