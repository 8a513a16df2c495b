//! What a scenario tells its players of what it asks, and what it keeps from them.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tickpit_protocol::EndReason;

use crate::pit::*;

fn scenario(seed: u64, stages: Value) -> Pit {
    let zones = [("west", 1), ("east", 9)]
        .map(|(id, x)| json!({"id": id, "x": x, "y": 1, "radiusMeters": 0.5}));
    let settings = json!({"seed": seed, "zones": zones, "stages": stages, "timeLimitSeconds": 30});
    let mut pit = lobby(&room(9, 1), &[at(5, 1, 0).with("team", "red")], settings);
    pit.world.start();
    pit.collect_mail();
    pit
}

#[test]
fn seconds_remaining_is_the_sooner_of_the_stages_limit_and_the_arenas() {
    let stage = |limit: f64| json!({"timeLimitSeconds": limit, "win": {"surviveSeconds": 4}});
    let mut pit = scenario(1, json!([stage(10.0), stage(8.0), stage(100.0)]));
    let mut left = |seconds: f64| {
        pit.wait(seconds).params(A)["scenario"]["secondsRemaining"].as_f64().unwrap()
    };
    assert_eq!([left(1.0), left(4.0), left(4.0)], [9.0, 7.0, 21.0]);
}

#[test]
fn what_loses_a_stage_is_in_its_frames_and_in_its_briefing() {
    let lose = json!({"any": [{"energyBelow": 60.0}, {"signalContains": "mayday"}]});
    let mut pit = scenario(
        1,
        json!([{"win": {"surviveSeconds": 1}, "lose": lose}, {"win": {"surviveSeconds": 9}}]),
    );
    let shown = json!({"any": [{"energyBelow": 60.0}, {"signalContains": ""}]});
    let warning = "Do not let your energy fall below 60. Do not signal the right words.";
    assert_eq!(
        (&pit.params(A)["loseCondition"], &pit.params(A)["scenario"]["warning"]),
        (&shown, &json!(warning))
    );
    assert!(pit.frame(A).events[1].ends_with(warning));
    assert_eq!(pit.wait(1.0).params(A).get("loseCondition"), None);
}

#[test]
fn a_secret_word_differs_by_seed_is_told_only_where_the_file_says_and_passes_the_stage() {
    let stages = json!([{
        "secrets": {"word": {"letters": 8}},
        "win": {"signalContains": "{word}"},
        "onStart": [{"signal": {"team": "red", "message": "Say {word}"}}],
    }]);
    let word = |seed| {
        let mut pit = scenario(seed, stages.clone());
        let mut seen = pit.frame(A);
        let word = seen.team_signals.remove(0).message.strip_prefix("Say ").unwrap().to_owned();
        assert!(word.len() == 8 && !json!(seen).to_string().contains(&word), "{word}");
        pit.act(A, &[signal("{word}")]);
        assert!(!pit.world.has_ended());
        pit.act(A, &[signal(&word)]);
        assert_eq!(pit.ending().0, EndReason::ScenarioPassed);
        word
    };
    assert_eq!(BTreeSet::from_iter((0..20).map(word)).len(), 20);
}

#[test]
fn frames_are_the_same_whichever_zone_a_secret_names_and_only_that_zone_wins() {
    let stages = json!([{
        "secrets": {"good": {"oneOf": ["west", "east"]}, "bad": {"oneOf": ["west", "east"]}},
        "win": {"reachZone": "{good}"},
        "lose": {"reachZone": "{bad}"},
    }]);
    let (mut frames, mut endings) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..12 {
        let mut pit = scenario(seed, stages.clone());
        frames.insert(json!(pit.frame(A)).to_string());
        assert_eq!(pit.params(A)["winCondition"], json!({"reachZone": ""}));
        assert_eq!(pit.params(A)["objectives"].as_array().unwrap().len(), 2);
        pit.act(A, &[through(&[(9, 1)])]);
        endings.insert(pit.wait(2.0).ending().0);
    }
    assert_eq!(
        (frames.len(), endings),
        (1, [EndReason::ScenarioPassed, EndReason::ScenarioFailed].into())
    );
}
