//! The bundled arenas, and the house bots that play them.

use std::{path::Path, sync::Arc, time::Duration};

use serde_json::{Value, json};
use tickpit_arena::{Arena, Template};
use tickpit_protocol::{
    Clock, Command, FrameOptions, JoinRequest, ModeName, TilesMode, input::Input,
};
use tickpit_session::{Channel, FrameRequest, Identity, Session};

use crate::{
    commands::{bundled_arenas, results, run_with, wins_of},
    server::text,
};

/// Each mode's arena, and the bot that plays it.
const MODES: [(&str, &str); 6] = [
    ("duel", "hunter"),
    ("hilltop", "holder"),
    ("turf", "painter"),
    ("scrapyard", "courier"),
    ("circuit", "racer"),
    ("pitch", "striker"),
];

pub fn bundled(are_scenarios: bool) -> Vec<String> {
    let arenas = bundled_arenas().into_iter().filter(|arena| arena["scenario"] == are_scenarios);
    arenas.map(|arena| text(&arena["name"]).to_owned()).collect()
}

pub fn load(name: &str) -> Arena {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("arenas/{name}.toml"));
    Arena::clone(&Template::read(&path, &std::fs::read(&path).unwrap()).unwrap().arena)
}

#[test]
fn every_bundled_arena_plays_to_a_result_and_every_mode_has_one() {
    let played: Vec<_> =
        bundled(false).iter().map(|name| results(&format!("{name} --seed 1")).remove(0)).collect();
    for mode in ModeName::ALL {
        assert!(
            played
                .iter()
                .any(|result| result["mode"] == mode.name() && result["ticks"].as_u64() > Some(0)),
            "{mode}"
        );
    }
}

#[test]
fn each_modes_bot_beats_wanderer_nine_times_in_ten() {
    for (arena, bot) in MODES {
        let wins = wins_of(bot, &results(&format!("{arena} --seed 1 --matches 30 --bot wanderer")));
        assert!(wins >= 27, "{bot} won {wins} of 30");
    }
}

#[test]
fn against_itself_no_modes_bot_favours_a_seat_by_more_than_chance_allows() {
    for (arena, _) in MODES {
        let played = results(&format!("{arena} --seed 1 --matches 150"));
        let [first, second] = ["player-1", "player-2"]
            .map(|id| played.iter().filter(|result| result["winners"][0] == id).count() as f64);
        assert!(
            first + second > 100.0 && (first - second).abs() < 3.0 * (first + second).sqrt(),
            "{arena}: {first} to {second}"
        );
    }
}

#[test]
fn bots_that_draw_the_same_dice_play_another_match_on_each_seed_of_every_contest() {
    let contests = MODES.map(|(arena, _)| arena).into_iter();
    for arena in contests.chain(["llm-duel", "skirmish", "wilds"]) {
        let (_, stdout, _) = run_with(&[], &format!("check {arena} --seeds 4"));
        assert!(stdout.contains("the same dice in each: 4 of 4."), "{stdout}");
    }
}

#[test]
fn each_modes_bot_also_wins_in_teams_on_generated_maps() {
    for (arena, bot) in MODES {
        let mode = load(arena).mode;
        let recipe = json!({"width": 25, "height": 19, "style": "open", "symmetry": "mirror", "features": ["wells", "rifts"]});
        let file = json!({"mode": mode, "teams": ["a", "b"], "maxPlayers": 4, "timeLimitSeconds": 60, "map": {"generate": recipe}});
        let command = format!(
            "run a.json --seed 1 --matches 10 --min-pass-rate 0.8 --bot {bot} --bot wanderer --bot {bot} --bot wanderer"
        );
        let (code, stdout, _) = run_with(&[("a.json", &file.to_string())], &command);
        assert_eq!(code, 0, "{bot}: {stdout}");
    }
}

/// From an observation to a list of actions.
type Strategy<'a> = &'a dyn Fn(&Value) -> Value;

/// Plays a fixed way of choosing actions against the arena's own bot. Returns true if it wins.
pub fn beats_the_house(arena: &Arena, seed: u64, choose: Strategy) -> bool {
    let (arena, now) = (Arena { clock: Clock::Lockstep, ..arena.clone() }, Duration::ZERO);
    let mut session = Session::new(Arc::new(arena), Identity::new("dull", seed), now);
    let me = session.join(&JoinRequest { gaii: "dull".into(), ..Default::default() }, now).unwrap();
    session.start(now).unwrap();
    let request = FrameRequest {
        channel: Channel::Stream,
        options: FrameOptions { tiles: TilesMode::None, ..Default::default() },
    };
    while session.result().is_none() {
        if session.is_awaiting(me.number) {
            let mut frame = Vec::new();
            session.write_frame(me.number, &request, &mut frame).unwrap();
            let actions = choose(&serde_json::from_slice::<Value>(&frame).unwrap()["observation"]);
            session
                .submit(me.number, Command::from_json(json!({"actions": actions})).unwrap(), now)
                .unwrap();
        }
        session.play_turn();
    }
    session.result().unwrap().winners.contains(&me.player_id)
}

#[test]
fn no_dull_strategy_beats_a_modes_bot() {
    let always = |action: Value| move |_: &Value| json!([action]);
    let turtle = |seen: &Value| match seen["self"]["shieldEnergy"].as_f64() {
        Some(0.0) => json!([{"type": "defend", "energyAmount": 20, "durationSeconds": 10}]),
        _ => json!([{"type": "recover"}]),
    };
    let strategies: [(&str, Strategy); 9] = [
        ("sitting behind a shield", &turtle),
        ("recover", &always(json!({"type": "recover"}))),
        ("defend", &always(json!({"type": "defend", "energyAmount": 2}))),
        ("light shots", &always(json!({"type": "project", "energyAmount": 2}))),
        ("heavy shots", &always(json!({"type": "project", "energyAmount": 20}))),
        ("siphon", &always(json!({"type": "siphon", "targetId": "player-2", "energyAmount": 10}))),
        ("move", &always(json!({"type": "move", "headingDegrees": 0}))),
        ("scan", &always(json!({"type": "scan", "durationSeconds": 0.25}))),
        ("kick", &always(json!({"type": "kick", "headingDegrees": 0}))),
    ];
    for (arena, bot) in MODES {
        let arena = load(arena);
        for (name, strategy) in strategies {
            let wins = (0..10).filter(|&seed| beats_the_house(&arena, seed, strategy)).count();
            println!("{name} won {wins} of 10 against {bot}");
            assert!(wins <= 2, "{name} won {wins} of 10 against {bot}");
        }
    }
}

#[test]
fn llm_duel_gives_a_slow_thinker_two_minutes_for_each_two_second_turn() {
    let arena = load("llm-duel");
    assert_eq!((arena.clock, arena.turn_seconds), (Clock::Lockstep, 2.0));
    assert_eq!((arena.time_limit_seconds, arena.turn_timeout_seconds), (120.0, 120.0));
}
