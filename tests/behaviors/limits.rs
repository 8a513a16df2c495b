//! Scripts are contained and repeatable, and a script that fails is stopped and named.

use serde_json::{Value, json};

use super::Lab;
use crate::server::text;

fn at_frame_5(code: &str) -> String {
    format!(
        "export default {{\n  update(ctx) {{\n    if (ctx.frame !== 5) return;\n    {code}\n  }},\n}};"
    )
}

fn only_error(lab: &Lab) -> Value {
    let mut errors = lab.feel(20)["behavior_errors"].take();
    assert_eq!(errors.as_array().unwrap().len(), 1, "{errors}");
    errors[0].take()
}

#[test]
fn there_is_no_clock_file_or_network() {
    let lab = Lab::new();
    let names = "['Date', 'performance', 'setTimeout', 'fetch', 'require', 'process', 'std', 'os', 'WeakRef', 'Atomics']";
    assert_eq!(lab.steps([(1, &format!("{names}.filter((it) => it in globalThis)"))]), [json!([])]);
    std::fs::write(lab.path("outside.js"), "export default { update() {} };").unwrap();
    for name in ["os", "node:fs", "../outside.js", "/etc/hostname", "./look.toml"] {
        lab.write("test.js", format!("export {{ default }} from '{name}';"));
        assert_eq!(only_error(&lab)["name"], "ReferenceError", "{name}");
    }
}

#[test]
fn random_numbers_repeat_and_differ_between_entities() {
    let lab = Lab::new();
    lab.edit("tags = [", "behavior = 'test.js', tags = [");
    lab.write("test.js", at_frame_5("console.log(Math.random()); console.log(Math.random());"));
    let logs = lab.feel(5)["behavior_logs"].take();
    assert_eq!(lab.feel(100)["behavior_logs"], logs);
    let mut numbers: Vec<f64> = (0..4).map(|it| text(&logs[it]["text"]).parse().unwrap()).collect();
    numbers.sort_by(f64::total_cmp);
    assert!(numbers.is_sorted_by(|a, b| a < b) && numbers[0] >= 0.0 && numbers[3] < 1.0);
}

#[test]
fn a_script_that_throws_is_stopped_with_its_file_line_and_frame() {
    let lab = Lab::new();
    lab.write("test.js", at_frame_5("ctx.animator.param('pase', 1);"));
    let message = "animator-param-unknown: unknown parameter `pase`; did you mean `pace`?";
    let error = json!({"entity": "dummy", "file": "test.js", "line": 4, "frame": 5, "name": "AnimatorParamError", "message": message});
    assert_eq!(only_error(&lab), error);

    lab.write("my (old) lib.js", "\nexport function fail() {\n  null.x;\n}");
    let importing = format!("import {{ fail }} from './my (old) lib.js';{}", at_frame_5("fail();"));
    for (script, expected) in [
        (importing, json!(["my (old) lib.js", 3, 5, "TypeError"])),
        (at_frame_5("throw 'text';"), json!(["test.js", 2, 5, "Error"])),
        (
            at_frame_5("nothing;").replace("update", "async update"),
            json!(["test.js", 4, 5, "ReferenceError"]),
        ),
        (at_frame_5("(function f() { f(); })();"), json!(["test.js", 4, 5, "RangeError"])),
        (at_frame_5("let let;"), json!(["test.js", 4, 0, "SyntaxError"])),
        ("export default { onevent() {} };".into(), json!(["test.js", 1, 0, "TypeError"])),
        ("export function update() {}".into(), json!(["test.js", 1, 0, "TypeError"])),
    ] {
        let error = only_error(lab.write("test.js", &script));
        assert_eq!(
            json!([error["file"], error["line"], error["frame"], error["name"]]),
            expected,
            "{script}"
        );
    }
}

#[test]
fn work_and_memory_are_bounded_even_if_the_script_catches() {
    let lab = Lab::new();
    for (code, cause) in [
        ("for (;;);", "steps"),
        ("for (;;) try { for (;;); } catch {}", "steps"),
        ("for (;;) try { for (;;); } finally { continue; }", "steps"),
        ("(async () => { for (;;) await 0; })();", "steps"),
        ("for (;;) (async () => { for (;;); })();", "steps"),
        ("(function f() { (async () => {})().then(f); })();", "steps"),
        ("/(a+)+$/.test('a'.repeat(60) + '!');", "steps"),
        ("for (let i = 0; i < 3000; i++) try { ctx.frame; } catch {}", "calls"),
        ("for (;;) console.log('x');", "calls"),
        (
            "const all = []; for (;;) all.push('x'.repeat(9999) + all.length, new Uint8Array(9999));",
            "memory",
        ),
        ("new ArrayBuffer(1e9);", "memory"),
        ("new Array(4e9).join('');", "items"),
    ] {
        let error = only_error(lab.write("test.js", at_frame_5(code)));
        let name = if cause == "items" { "RangeError" } else { "LimitError" };
        assert!(
            error["name"] == name && text(&error["message"]).contains(cause),
            "{code}: {error}"
        );
        assert!(
            error["frame"] == 5 && (2..=4).contains(&error["line"].as_u64().unwrap()),
            "{error}"
        );
    }
    assert_eq!(only_error(lab.write("test.js", "for (;;);"))["name"], "LimitError");
    // The limits are for one tick, and not for the match.
    lab.write("test.js", "export default { update() { for (let i = 0; i < 20000; i++) [i]; } };");
    assert_eq!(lab.feel(100)["behavior_errors"], json!([]));
}

#[test]
fn a_stopped_script_leaves_nothing_behind_and_the_others_go_on() {
    let lab = Lab::new();
    lab.edit("tags = [", "behavior = 'test.js', tags = [");
    let mess = "ctx.animator.speed = 0; ctx.animator.ik('leg', [3, 1, 3]); ctx.entity.offset = [0, 1, 0];
        ctx.camera.set('orbit'); ctx.audio.play('sounds/tow.wav', { loop: true }); throw new Error('mess');";
    let script = |code| {
        format!(
            "export default {{ update(ctx) {{
          if (ctx.frame === 9) console.log('on');
          if (ctx.frame === 1 && ctx.animator) {{ {code} }}
        }} }};"
        )
    };
    let tidy = lab.write("test.js", script("")).feel(30);
    let failed = lab.write("test.js", script(mess)).feel(30);
    assert_eq!(failed["behavior_logs"], json!([{"entity": "post", "frame": 9, "text": "on"}]));
    assert_eq!((&failed["animators"], &failed["camera"]), (&tidy["animators"], &tidy["camera"]));
    assert_eq!(failed["audio"]["playing"], 0);
}

#[test]
fn only_so_many_of_an_arenas_corpses_get_a_script() {
    let lab = Lab::new();
    let corpse = |it: u32| json!({"id": format!("c{it}"), "kind": "corpse", "x": 1 + it % 11, "y": 2 + it / 11});
    let mut rows = vec!["#...........#"; 9];
    (rows[0], rows[8]) = ("#############", "#############");
    let arena = json!({
        "map": {"rows": rows}, "timeLimitSeconds": 1,
        "spawns": [{"x": 1, "y": 1}, {"x": 11, "y": 1}], "objects": Vec::from_iter((0..65).map(corpse)),
    });
    std::fs::write(lab.path("morgue.json"), arena.to_string()).unwrap();
    lab.ok("run morgue.json --bot idle --bot idle --replay morgue.replay");
    let feel: Value =
        serde_json::from_str(&lab.ok("feel morgue.replay --look scripted --frame 5")).unwrap();
    let errors = feel["behavior_errors"].as_array().unwrap();
    assert_eq!(
        json!([errors.len(), errors[0]["entity"], errors[0]["name"]]),
        json!([1, "c64", "LimitError"])
    );
}

#[test]
fn check_runs_the_scripts_and_names_each_fault() {
    let lab = Lab::new();
    let on_hit = "export default {\n init(ctx) { ctx.listen('hit'); },\n onEvent(ctx, e) { if (e.name === 'hit') e.x.y; } };";
    for (script, expected) in [
        (at_frame_5("ctx.animator.set('x');"), "lab/test.js:4: AnimatorStateError"),
        (at_frame_5("for (;;);"), "LimitError: it ran over"),
        (at_frame_5("}}"), "lab/look.toml:5: props[0].behavior: test.js:"),
        (on_hit.into(), "lab/test.js:3: TypeError"),
        (on_hit.replace("hit", "down"), "lab/test.js:3: TypeError"),
        (" ".repeat(300_000), "a script has at most 256 KiB"),
    ] {
        let (code, _, stderr) = lab.write("test.js", script).run("check lab");
        assert!(code == 2 && stderr.contains(expected), "{expected}: {stderr}");
    }
    let (code, _, stderr) =
        lab.write("test.js", at_frame_5("ctx.audio.play('sounds/shto.wav');")).run("check lab");
    assert!(code == 0 && stderr.contains("the sound `sounds/shto.wav` cannot play"), "{stderr}");
    // As Notepad saves it.
    let saved = format!("\u{feff}{}", at_frame_5("'é';").replace('\n', "\r\n"));
    lab.write("test.js", Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes)));
    assert!(lab.ok("check lab").contains("1 behaviour"));
    assert!(lab.edit("test.js", "tset.js").run("check lab").2.contains("did you mean `test.js`?"));
    assert!(lab.edit("tset.js", "test.ts").run("check lab").2.contains("is TypeScript"));
}
