//! Reading a look, and its mistakes.

use crate::show::*;

fn mistakes(text: &str) -> Vec<String> {
    let mut files = assets();
    files.insert("noise.wav".into(), b"ID3 not a wave".into());
    read_look(text, files).unwrap_err().in_file("look.toml").lines().map(String::from).collect()
}

#[test]
fn all_mistakes_come_at_once_each_with_its_line_and_its_fix() {
    let text = "units.rig = 'mek'
camera = { kind = 'fixed', fovy = 500 }
audio.buses = [{ name = 'a', parent = 'b' }, { name = 'b' }]
particles.dust = { color = 'grey', size = 1, speed = 1, seconds = 1, pool = 1 }
props = [{ id = 'player-1', x = 1, y = 1 }]
rigs.mech = { model = 'mech.glb', animator.states.go.clip = 'wlak' }
rigs.tune.model = 'sounds/shot.wav'
[[cues]]
on = 'shoot'
burst = { preset = 'dirt', count = 1 }
emitter = { preset = 'dust', perSecond = 1 }
sound = { asset = 'noise.wav', bus = 'sxf' }
[[cues]]
sett = 'go'";
    let expected = [
        "1: units.rig: unknown rig `mek`; did you mean `mech`?",
        "2: camera.fovy: 500 will not do; write a number from 10 to 140",
        "2: camera.kind: a fixed camera needs a `position`",
        "3: audio.buses[0].parent: unknown earlier bus `b`",
        "4: particles.dust.color: `grey` will not do; write a colour such as #ff8800",
        "5: props[0].id: ids like this are the match's own",
        "6: rigs.mech.animator.states.go.clip: unknown clip `wlak`; did you mean `walk`?",
        "7: rigs.tune.model: `sounds/shot.wav` is not glTF 2.0",
        "9: cues[0].on: unknown event `shoot`; did you mean `shot`?",
        "10: cues[0].burst: unknown particle preset `dirt`",
        "11: cues[0].emitter: it lasts while something holds; use `while`",
        "12: cues[0].sound: unknown bus `sxf`",
        "13: cues[1].on: is missing; give the cue `on` or `while`",
        "14: cues[1].sett: unknown key `sett`; did you mean `set`?",
    ];
    let found = mistakes(text);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.starts_with(&format!("look.toml:{expected}")), "{found}");
    }
}

#[test]
fn root_motion_on_a_unit_is_a_mistake() {
    let [mistake] =
        &mistakes(&edited(&[("clip = \"fall\"", "clip = \"fall\", rootMotion = true")]))[..]
    else {
        panic!()
    };
    assert!(
        mistake.contains("rigs.mech.animator.states.fall.rootMotion: the simulation moves a unit"),
        "{mistake}"
    );
}

#[test]
fn a_call_that_the_animator_would_refuse_is_a_mistake_under_its_code() {
    for (call, code) in [
        ("param.sped = 1", "animator-param-unknown"),
        ("reach.chain = 'tail'", "animator-ik-unknown"),
        ("play = 'fire'\noptions.then = 'nap'", "animator-play-unknown"),
        ("play = 'fire'\noptions.blendIn = -1", "animator-play-invalid"),
    ] {
        let found = mistakes(&format!("{DEFAULT}\n[[cues]]\nwhile = 'moving'\n{call}"));
        assert!(found.len() == 1 && found[0].contains(code), "{found:?}");
    }
}
