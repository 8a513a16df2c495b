//! A stage's answers depend only on the match and the frame. Queries choose a part of an answer.

use std::io::Cursor;

use serde_json::{Value, json};
use tickpit_feel::{ANIMATOR_FIELDS, Query, Stage, StageCursor};
use tickpit_journal::{Recording, write_replay};

use crate::show::*;

fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

#[test]
fn one_who_watches_every_tick_and_one_who_comes_late_to_the_replay_agree() {
    let mut show = bundled("skirmish", 4, 3600);
    let mut replay = Vec::new();
    write_replay(Recording::open(Cursor::new(show.journal())).unwrap(), &mut replay).unwrap();
    let all = |stage: &Stage<'_>| {
        json!([
            feel(stage, ""),
            stage.entities(&query("")).body,
            stage.step(&mut StageCursor::default())
        ])
    };
    let (mut early, last) = (show.stage_of(&default_look(), "player-2"), show.session.tick());
    for frame in 0..=last {
        early.advance_to(frame).unwrap();
        assert_eq!(feel(&early, "section=camera&id=nobody")["frame"], frame);
        if [0, 200, 301, last].contains(&frame) {
            let mut late = Stage::new(
                Recording::open(Cursor::new(&replay)).unwrap(),
                default_look(),
                "player-2",
            )
            .unwrap();
            late.advance_to(frame).unwrap();
            assert!(all(&early) == all(&late), "frame {frame}");
        }
    }
    assert!(number(&feel(&early, "")["haptics"]["total"]) > 20.0);
}

#[test]
fn a_reader_of_the_stream_gets_the_setup_once_and_each_burst_once() {
    let mut show = hall(json!({}));
    let mut stage =
        show.shoot(1, 2.0).step(9).shoot(1, 2.0).step(9).stage_of(&default_look(), "player-1");
    let mut cursor = StageCursor::default();
    let steps = [3, 30, 30, 60].map(|frame| {
        stage.advance_to(frame).unwrap();
        json!(stage.step(&mut cursor))
    });
    assert_eq!(
        steps.each_ref().map(|step| [step.get("setup").is_some(), step.get("map").is_some()]),
        [[true; 2], [false; 2], [false; 2], [false; 2]]
    );
    for list in ["bursts", "rumbles"] {
        assert_eq!(
            json!(steps.each_ref().map(|step| each(&step[list], "seq"))),
            json!([[], [2], [], [3, 4]])
        );
    }
    let nodes = steps[0]["setup"]["models"]["mech.glb"]["nodes"].as_array().unwrap();
    assert_eq!(steps[0]["entities"][0]["joints"].as_array().unwrap().len(), 10 * nodes.len());
    assert_eq!(
        steps[0]["shots"],
        json!([{"id": "shot-1", "owner": "player-1", "position": [10.75, 1.0, 4.0], "velocity": [15.0, 0.0, 0.0]}])
    );
    assert_eq!(steps[3]["camera"]["position"], feel(&stage, "")["camera"]["position"]);
}

#[test]
fn sections_and_fields_keep_what_they_name() {
    let stage = hall(json!({})).stage(&default_look());
    for (text, sections, fields) in [
        (
            "fields=gait",
            "animator_misses animators audio behavior_errors camera frame haptics particles player unit",
            "entity feet feet_from feet_unknown foot_joints",
        ),
        (
            "section=camera, animators&fields=rig,states",
            "animators camera frame",
            "bind_deviation entity joints pose rig_joints states",
        ),
        ("section=clips", "animators frame", "clips entity"),
        ("section=clips,animators&fields=position", "animators frame", "clips entity position"),
    ] {
        let feel = feel(&stage, text);
        assert_eq!(
            (keys(&feel), keys(&feel["animators"][0])),
            (sections.into(), fields.into()),
            "{text}"
        );
    }
}

#[test]
fn patterns_keep_some_entities_and_their_records() {
    let mut show = hall(
        json!({"teams": ["red", "blue"], "spawns": [{"x": 10, "y": 4}, {"x": 14, "y": 4}, {"x": 3, "y": 2}]}),
    );
    let stage = show
        .shoot(3, 2.0)
        .act(3, json!({"type": "withdraw"}))
        .shoot(1, 2.0)
        .step(10)
        .stage(&default_look());
    for (text, animators, bursts) in [
        ("limit=2", json!(["player-1", "player-2"]), json!([null, null, "player-1", "player-2"])),
        ("id=player-*", json!(["player-1", "player-2"]), json!(["player-1", "player-2"])),
        (
            "entity=*-2,beacon-?w",
            json!(["player-2", "beacon-nw", "beacon-sw"]),
            json!(["player-2"]),
        ),
        ("name=a*", json!(["player-1"]), json!(["player-1"])),
        ("tag=blue", json!(["player-2"]), json!(["player-2"])),
        ("tag=unit&name=beacon*", json!([]), json!([])),
    ] {
        let feel = feel(&stage, text);
        assert_eq!(
            (each(&feel["animators"], "entity"), each(&feel["particles"]["recent"], "entity")),
            (animators, bursts.clone()),
            "{text}"
        );
        assert_eq!(each(&feel["haptics"]["recent"], "source"), bursts);
        assert_eq!(
            each(&feel["particles"]["emitters"], "entity") == json!(["player-2"]),
            bursts.to_string().contains("player-2")
        );
    }
}

#[test]
fn a_team_cannot_pass_for_a_kind() {
    let stage = hall(json!({"teams": ["drone", "blue"]})).stage(&default_look());
    assert_eq!(
        each(&json!(stage.entities(&query("id=player-*")).body), "tags"),
        json!([["unit"], ["unit", "blue"]])
    );
}

#[test]
fn a_wrong_section_or_field_is_refused_with_the_known_ones() {
    for (name, value, expected) in [
        (
            "section",
            "camra",
            "section: unknown section `camra`; did you mean `camera`? The sections are player, camera, animators,",
        ),
        ("fields", "zzz", "fields: unknown field `zzz`. The fields are position, states, joints,"),
        ("limit", "0", "limit: `0` will not do"),
        ("cursor", "next", "cursor: `next` will not do; send the last page's x-argus-next-cursor"),
    ] {
        let error = Query::parse(|asked| (asked == name).then(|| value.into()), ANIMATOR_FIELDS)
            .unwrap_err();
        assert!(error.message.starts_with(expected), "{}", error.message);
    }
}
