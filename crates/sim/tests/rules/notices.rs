//! Notices: each line of `events` as data, and no more than the line says.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tickpit_protocol::{Notice, NoticeKind};
use tickpit_sim::Mail;

use crate::{
    crowded::{KINDS, play},
    pit::*,
};

/// The fields of a notice that hold a number or a name which its text does not give.
fn fields_beyond_text(notice: &Notice) -> Vec<String> {
    let numbers: Vec<f64> = (notice.text.split(|it: char| !it.is_ascii_digit() && it != '.'))
        .filter_map(|word| word.trim_end_matches('.').parse().ok())
        .collect();
    let is_said = |key: &str, value: &Value| match value {
        Value::Number(number) => numbers.contains(&number.as_f64().unwrap()),
        // The text gives these as phrases.
        Value::String(_) if key == "type" || key == "reason" => true,
        Value::String(name) => notice.text.contains(name),
        other => other.is_boolean(),
    };
    let fields = json!(notice.kind);
    let unsaid = fields.as_object().unwrap().iter().filter(|(key, value)| !is_said(key, value));
    unsaid.map(|(key, _)| key.clone()).collect()
}

#[test]
fn in_crowded_matches_each_line_has_a_notice_that_tells_no_more_than_the_line() {
    let mut met = BTreeSet::new();
    for (kind, seed) in KINDS.iter().flat_map(|kind| (0..4).map(move |seed| (kind, seed))) {
        play(tickpit_sim::Rules::LATEST, kind, seed, |world| {
            world.news(|_, mail| match mail {
                Mail::Notice(notice) => {
                    assert_eq!(fields_beyond_text(&notice), [""; 0], "{notice:?}");
                    met.insert(json!(notice)["type"].as_str().unwrap().to_owned());
                }
                Mail::Line(line) => {
                    assert!(line.starts_with("Execute ") || line.starts_with("Hit for "), "{line}");
                }
                _ => {}
            });
        });
    }
    let wanted = "match-ended shot-hit siphoned energy-gained hit-wall landed tether-ended \
                  respawned kicked scored checkpoint-passed down player-down stunned full-stunned \
                  stage-begun stage-passed";
    let missing: Vec<_> = wanted.split(' ').filter(|&name| !met.contains(name)).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn a_notice_with_a_hidden_name_or_an_extra_decimal_fails_that_check() {
    let attacker_id = Some("player-2".into());
    let notice = NoticeKind::Siphoned { amount: 1.254, absorbed: 0.0, attacker_id }
        .saying("Siphoned for 1.25 by something unseen; the shield took 0.00.");
    assert_eq!(fields_beyond_text(&notice), ["amount", "attackerId"]);
}

#[test]
fn a_siphon_names_its_attacker_only_to_a_victim_that_sees_it() {
    for (facing, attacker_id) in [(180, json!("player-1")), (0, Value::Null)] {
        let mut pit = pit(&room(6, 1), &[at(2, 1, 0), at(3, 1, facing)]);
        let gain = json!(pit.act(A, &[siphon("player-2", 4)]).notices);
        assert_eq!([&gain[0]["type"], &gain[0]["sourceId"]], ["energy-gained", "player-2"]);
        let loss = json!(pit.frame(B).notices);
        assert_eq!(
            json!([loss[0]["type"], loss[0]["amount"], loss[0]["attackerId"]]),
            json!(["siphoned", 4.0, attacker_id])
        );
    }
}

#[test]
fn a_scenario_tells_its_stages_apart_from_an_announcement_that_reads_like_one() {
    let stages = json!([{
        "name": "Wait",
        "objective": "Last.",
        "win": {"surviveSeconds": 0.1},
        "onStart": [{"announce": "Stage passed: Wait."}],
    }]);
    let mut pit = lobby(&room(3, 1), &[at(1, 1, 0)], json!({"stages": stages}));
    pit.world.start();
    pit.collect_mail();
    assert_eq!(
        json!(pit.wait(0.1).frame(A).notices),
        json!([
            {
                "type": "match-started", "playerCount": 1,
                "text": "Arena started. 1 players ready. You may now submit actions.",
            },
            {
                "type": "stage-begun", "stage": 1, "stageCount": 1, "name": "Wait", "briefing": "",
                "objective": "Last.", "text": "Stage 1 of 1: Wait. Objective: Last.",
            },
            {"type": "announcement", "text": "Stage passed: Wait."},
            {"type": "stage-passed", "name": "Wait", "text": "Stage passed: Wait."},
            {"type": "match-ended", "reason": "scenario-passed", "text": "Match ended: scenario-passed."},
        ])
    );
}

#[test]
fn a_failed_stage_gives_the_reason_that_the_result_gives() {
    let stages = json!([{"win": {"surviveSeconds": 9}, "timeLimitSeconds": 1}]);
    let mut pit = pit_with(&room(3, 1), &[at(1, 1, 0)], json!({"stages": stages}));
    let notice = pit.wait(1.0).frame(A).notices.remove(0);
    let reason = pit.world.verdict().unwrap().scenario.unwrap().stages.remove(0).reason.unwrap();
    let text = format!("Stage failed: {reason}.");
    assert_eq!(notice, NoticeKind::StageFailed { reason: reason.into() }.saying(text));
}
