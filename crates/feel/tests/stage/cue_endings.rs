//! A cue's `speed` and `param` end with its `while`, or after its `seconds`.

use std::sync::Arc;

use serde_json::{Value, json};
use tickpit_arena::Problems;
use tickpit_feel::Look;

use crate::show::*;

fn with_cues(cues: &str) -> String {
    format!(
        "units.rig = 'mech'\ncues = [{cues}]\n[rigs.mech]\nmodel = 'mech.glb'\n\
         animator = {{ initial = 'idle', states.idle.clip = 'idle', parameters.mood.value = 3 }}"
    )
}

/// Each run of ticks in which ada's speed and mood are the same, as `[ticks, speed, mood]`.
fn runs(show: &mut Show, look: &Arc<Look>) -> Vec<Value> {
    let film = show.film(look, |stage| {
        let anim = &entity(stage, "player-1")["anim"];
        (number(&anim["speed"]), number(&anim["parameters"]["mood"]))
    });
    film.chunk_by(|a, b| a == b).map(|run| json!([run.len(), run[0].0, run[0].1])).collect()
}

fn values(runs: &[Value]) -> Value {
    runs.iter().map(|run| json!([run[1], run[2]])).collect()
}

fn walk_and_stop() -> Show {
    let mut show = hall(json!({}));
    show.step(2).go(1, 90.0, 1.0).step(10).shoot(1, 2.0).step(10);
    show.act(1, json!({"type": "move", "headingDegrees": 90, "speedMetersPerSecond": 0})).step(20);
    show
}

#[test]
fn a_while_cue_is_undone_when_its_condition_ends() {
    let look = look(&with_cues("{ while = 'moving', speed = 2, param.mood = 7 }"));
    assert_eq!(
        values(&runs(&mut walk_and_stop(), &look)),
        json!([[1.0, 3.0], [2.0, 7.0], [1.0, 3.0]])
    );
}

#[test]
fn a_hit_stop_lasts_its_seconds_and_gives_way_to_the_cue_under_it() {
    let cues = "{ while = 'moving', speed = 2 }, { on = 'shot', speed = 0, param.mood = 9, seconds = 0.1 }";
    let look = look(&with_cues(cues));
    let mut show = walk_and_stop();
    let expected = json!([[1.0, 3.0], [2.0, 3.0], [0.0, 9.0], [2.0, 3.0], [1.0, 3.0]]);
    assert_eq!(values(&runs(&mut show, &look)), expected);
    let playheads = show.film(&look, |stage| entity(stage, "player-1")["anim"]["playhead"].take());
    assert_eq!(playheads.windows(2).filter(|pair| pair[0] == pair[1]).count(), 6);
}

#[test]
fn seconds_end_a_while_cue_early_and_an_on_cue_with_none_lasts() {
    let look = look(&with_cues(
        "{ while = 'moving', speed = 2, seconds = 0.2 }, { on = 'shot', param.mood = 5 }",
    ));
    let expected = json!([[1.0, 3.0], [2.0, 3.0], [1.0, 3.0], [1.0, 5.0]]);
    assert_eq!(values(&runs(&mut walk_and_stop(), &look)), expected);
}

#[test]
fn a_freeze_for_good_is_warned_of_and_idle_seconds_are_refused() {
    let frozen = look(&with_cues("{ on = 'hit', speed = 0 }"));
    assert!(Problems(frozen.warnings().to_vec()).to_string().contains("add `seconds = 0.1`"));
    let idle = read_look(&with_cues("{ on = 'hit', set = 'idle', seconds = 1 }"), assets());
    assert!(idle.unwrap_err().to_string().contains("how long a `speed` or a `param` lasts"));
}
