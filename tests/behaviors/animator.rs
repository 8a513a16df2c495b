//! Each member and each error of `ctx.animator`.

use serde_json::{Value, json};

use super::{Lab, distance};

const FOOT: &str = "ctx.entity.joint('foot_L')";
const CLAW: &str = "ctx.entity.joint('claw')";
const ENDINGS: &str = "events.filter((it) => it.data).map((it) => [it.name, it.data])";

fn ending(event: &str, name: &str, interrupted: bool) -> Value {
    json!([event, {"entity": "dummy", "name": name, "interrupted": interrupted}])
}

#[test]
fn it_is_there_only_with_a_rig_and_its_state_may_be_null() {
    let lab = Lab::new();
    assert_eq!(lab.steps([(1, "a.state")]), ["idle"]);
    assert_eq!(lab.edit("initial = \"idle\"", "").steps([(1, "a.state === null")]), [true]);
    assert_eq!(lab.edit("rig = \"mech\",", "").steps([(1, "a === undefined")]), [true]);
}

#[test]
fn set_switches_the_state_and_never_starts_the_playing_one_over() {
    let lab = Lab::new();
    let [_, state, once] = lab.steps([(1, "a.set('dazed')"), (1, "a.state"), (40, FOOT)]);
    let [.., twice] = lab.steps([(1, "a.set('dazed')"), (20, "a.set('dazed')"), (40, FOOT)]);
    let [idle] = lab.steps([(40, FOOT)]);
    assert_eq!((&state, &once), (&json!("dazed"), &twice));
    assert_ne!(once, idle);
}

#[test]
fn param_moves_a_blend_unless_a_source_overwrites_it() {
    let lab = Lab::new();
    let foot = |write| lab.steps([(1, "a.set('move')"), (1, write), (50, FOOT)])[2].clone();
    let standing = foot("null");
    assert!(distance(&foot("a.param('pace', 4)"), &standing) > 0.05);
    lab.edit("parameter = \"pace\"", "parameter = \"speed\"");
    assert_eq!(foot("a.param('speed', 4)"), standing);
}

/// Makes the prop a cart, whose one clip rolls it 3 m ahead in a second.
fn with_a_cart(lab: &Lab) {
    let numbers: [f32; 8] = [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 3.0];
    let accessor = |kind: &str, offset: u32| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 2, "type": kind});
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
    let cart = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "base", "children": [1]}, {"name": "mast", "translation": [0, 1, 0]}],
        "skins": [{"joints": [0, 1]}],
        "animations": [{"name": "roll", "channels": [channel], "samplers": [{"input": 0, "output": 1}]}],
        "accessors": [accessor("SCALAR", 0), accessor("VEC3", 8)],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "buffers": [{"uri": "./cart.bin", "byteLength": 32}],
    });
    lab.write("cart.gltf", cart.to_string())
        .write("cart.bin", numbers.map(f32::to_le_bytes).concat());
    let states = "{ go = { clip = 'roll', rootMotion = true, fade = 0 }, mime = { clip = 'roll', fade = 0 } }";
    let rig =
        format!("rigs.cart = {{ model = 'cart.gltf', animator.states = {states} }}\nprops = [");
    lab.edit("props = [", &rig).edit("rig = \"mech\"", "rig = \"cart\"");
    lab.edit("facingDegrees = 90", "facingDegrees = 0");
}

#[test]
fn root_delta_is_the_last_ticks_in_update_and_this_ticks_in_an_event() {
    let lab = Lab::new();
    with_a_cart(&lab);
    let [_, miming, _, before, after, of_event, place] = lab.steps([
        (1, "a.set('mime')"),
        (5, "a.rootDelta()"),
        (5, "a.play('go', { blendIn: 0 })"),
        // Playing it again ends the first, and so raises an event in the tick that is twice as fast.
        (15, "(a.speed = 2, a.play('go', { blendIn: 0 }), a.rootDelta())"),
        (16, "a.rootDelta()"),
        (16, "events.find((it) => it.frame === 15 && it.data).delta"),
        (16, "ctx.entity.position"),
    ]);
    assert_eq!(miming, json!([0, 0, 0]));
    assert!(distance(&before, &json!([0.05, 0, 0])) < 1e-6, "{before}");
    assert!(distance(&after, &json!([0.1, 0, 0])) < 1e-6, "{after}");
    assert_eq!(of_event, after);
    assert!(distance(&place, &json!([3.6, 0, 3])) < 1e-6, "{place}");
}

#[test]
fn ik_remembers_its_target_and_ramps_nothing() {
    let [free, _, full, kept, _, half, _, released] = Lab::new().steps([
        (2, FOOT),
        (2, "a.ik('leg', [3.2, 0.4, 3.2])"),
        (3, FOOT),
        (20, FOOT),
        (20, "a.ik('leg', [3.2, 0.4, 3.2], 0.5)"),
        (21, FOOT),
        (21, "a.ik('leg', null)"),
        (22, FOOT),
    ]);
    assert!(distance(&full, &json!([3.2, 0.4, 3.2])) < 1e-6, "{full}");
    assert!(distance(&kept, &full) < 1e-6 && distance(&released, &free) < 1e-3);
    let whole = distance(&free, &full);
    assert!([&free, &full].iter().all(|end| (0.3..0.7).contains(&(distance(&half, end) / whole))));
}

#[test]
fn ik_takes_an_entity_for_its_position() {
    let lab = Lab::new();
    lab.edit("x = 6, y = 3", "x = 3.3, y = 3.2");
    let [_, foot, of_clip] = lab.steps([
        (1, "a.ik('leg', ctx.find('post'))"),
        (2, FOOT),
        (2, "ctx.entity.jointBeforeIk('foot_L')"),
    ]);
    assert!(distance(&foot, &json!([3.3, 0.5, 3.2])) < 1e-6, "{foot}");
    assert!(distance(&foot, &of_clip) > 0.3);
}

#[test]
fn look_at_takes_a_point_or_an_entity_and_eases_back_with_null() {
    let lab = Lab::new();
    let aiming = |call| {
        let start = (1, "a.lookAt(null)");
        let release = (90, "a.lookAt(null)");
        lab.steps([start, (50, CLAW), (50, call), (90, CLAW), release, (91, CLAW), (170, CLAW)])
    };
    let [_, ahead, _, aimed, _, easing, back] = aiming("a.lookAt([6, 0.5, 3])");
    assert_eq!(aiming("a.lookAt(ctx.find('post'))")[3], aimed);
    let turn = distance(&ahead, &aimed);
    assert!(turn > 0.3 && distance(&back, &ahead) < 0.1 * turn, "{ahead} {aimed} {back}");
    assert!((0.01..0.5).contains(&(distance(&easing, &aimed) / turn)));
}

#[test]
fn play_hands_over_by_itself_and_raises_its_end() {
    let lab = Lab::new();
    for (call, then, end) in [
        ("a.play('hit')", "idle", ending("animation-end", "hit", false)),
        ("a.play('hit', { then: 'move', event: 'ouch' })", "move", ending("ouch", "hit", false)),
        ("a.play('shoot')", "dazed", ending("fired", "shoot", false)),
        ("a.play('shoot', { then: 'move' })", "move", ending("fired", "shoot", false)),
    ] {
        let found = lab.steps([(1, call), (90, "a.state"), (90, ENDINGS)]);
        assert_eq!(found, [json!(true), json!(then), json!([end])], "{call}");
    }
}

#[test]
fn a_one_shot_hands_over_blend_out_before_its_end_and_starts_over_if_played_again() {
    let lab = Lab::new();
    let end = |first, second| {
        let steps = [(1, first), (6, second), (90, "events.findLast((it) => it.data).frame")];
        lab.steps(steps)[2].as_u64().unwrap()
    };
    let play = "a.play('land', { blendOut: 0 })";
    let whole = end(play, "null");
    assert_eq!(end("a.play('land', { blendOut: 0.2 })", "null"), whole - 12);
    assert_eq!(end(play, play), whole + 5);
}

#[test]
fn play_returns_false_when_it_may_not_cut_in() {
    let found = Lab::new().steps([
        (1, "a.play('shoot', { interrupt: ['down'] })"),
        (2, "[a.play('hit'), a.state]"),
        (3, "[a.play('down'), a.state]"),
        (4, ENDINGS),
    ]);
    let endings = json!([ending("fired", "shoot", true)]);
    assert_eq!(found, [json!(true), json!([false, "shoot"]), json!([true, "down"]), endings]);
}

#[test]
fn speed_freezes_the_pose_and_multiplies_the_rate() {
    let lab = Lab::new();
    assert_eq!(lab.steps([(1, "a.speed"), (5, "a.speed = 0"), (40, "a.speed")]), [1, 0, 0]);
    let foot = |speed, frame| {
        lab.steps([(1, "a.play('walk', { blendIn: 0 })"), (1, speed), (frame, FOOT)])[2].clone()
    };
    assert_eq!(foot("a.speed = 0", 5), foot("a.speed = 0", 40));
    assert!(distance(&foot("a.speed = 2", 11), &foot("a.speed = 1", 21)) < 1e-9);
    assert!(distance(&foot("a.speed = 2", 11), &foot("a.speed = 1", 11)) > 0.05);
}

#[test]
fn each_error_has_its_name_and_its_code() {
    let lab = Lab::new();
    lab.throws([
        ("a.set('dazd')", "AnimatorStateError: animator-state-unknown: unknown state `dazd`; did you mean `dazed`?"),
        ("a.param('pase', 1)", "AnimatorParamError: animator-param-unknown"),
        ("a.ik('arm', null)", "AnimatorIkError: animator-ik-unknown"),
        ("a.play('dance')", "AnimatorPlayError: animator-play-unknown"),
        ("a.play('hit', { then: 'run' })", "AnimatorPlayError: animator-play-unknown"),
        ("a.play('hit', { blendIn: -1 })", "AnimatorPlayError: animator-play-invalid"),
        ("a.play('hit', { blendOut: -1 })", "AnimatorPlayError: animator-play-invalid"),
        ("a.speed = -1", "RangeError: "),
        ("a.speed = NaN", "RangeError: "),
        ("a.speed = Infinity", "RangeError: "),
        ("a.state = 'move'", "TypeError: "),
        ("a.param('pace', NaN)", "RangeError: "),
        ("a.ik('leg', [0, NaN, 0])", "RangeError: `ik` was given"),
        ("a.ik('leg', [1, 2])", "TypeError: `ik` takes [x, y, z] or an entity as argument 2"),
        ("a.set(3)", "TypeError: `set` takes a name"),
        ("a.play('hit', { blendin: 1 })", "TypeError: in `play`, blendin: unknown key"),
    ]);
    let misses = lab.feel(1)["animator_misses"].take();
    let names: Vec<_> = misses.as_array().unwrap().iter().map(|miss| &miss["name"]).collect();
    assert_eq!(names, ["dance", "run", "dazd"]);
    let class = "(() => { try { a.speed = -1 } catch (e) { return [e instanceof RangeError, a.speed] } })()";
    assert_eq!(lab.steps([(1, class)]), [json!([true, 1])]);
    lab.edit("lookAt =", "# ").throws([("a.lookAt(null)", "AnimatorLookAtError: ")]);
}
