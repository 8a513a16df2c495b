//! A finished match's frames and stage: in process, on a server, and from `tickpit replay frame`.

use std::{io::Cursor, sync::Arc, time::Duration};

use serde_json::{Value, json};
use tickpit_arena::Arena;
use tickpit_bots::HouseBot;
use tickpit_journal::{Recording, write_replay};
use tickpit_protocol::{
    BotKind, Clock, Command, Frame, FrameOptions, JoinRequest, Phase, TilesMode, input::Input,
};
use tickpit_session::{Channel, FrameRequest, Identity, Rerun, RerunCursor, Session};

use crate::{
    formats::fixtures_named,
    library::{bundled, load},
    server::*,
};

const NOW: Duration = Duration::ZERO;

/// Long enough for a seek to have several checkpoints to choose from.
const PLAYED_TICKS: u64 = 25 * 60;

/// Plays an outside seat as a house bot would. Returns the frames that it got, a few that it also
/// polled with `tiles=all`, and the replay.
fn play(arena: Arena, seed: u64) -> (Vec<Frame>, Vec<Frame>, Vec<u8>) {
    let kind = arena.solution.unwrap_or(BotKind::Veteran);
    let arena = Arena { fill_with_bots: arena.fill_with_bots.or(Some(BotKind::Hunter)), ..arena };
    let mut session = Session::recorded(Arc::new(arena), Identity::new("rerun", seed), NOW);
    let me = session.join(&JoinRequest { gaii: "ada".into(), ..Default::default() }, NOW).unwrap();
    session.start(NOW).unwrap();
    let (mut bot, mut frames, mut polled) = (HouseBot::new(kind, seed), Vec::new(), Vec::new());
    let channel = Channel::Poll { baseline_revision: None, last_frame_id: None };
    let poll = FrameRequest { channel, options: FrameOptions::default() };
    loop {
        if session.tick() >= PLAYED_TICKS {
            session.abort();
        }
        // A scenario's pause takes no ticks, so its mail is in the frame after it.
        if session.phase() != Phase::Paused {
            let mut frame = session.take_frame(me.number).unwrap();
            frame.state.frame_id = None;
            if frames.len() % 40 == 0 {
                let mut json = Vec::new();
                session.write_frame(me.number, &poll, &mut json).unwrap();
                polled.push(serde_json::from_slice(&json).unwrap());
            }
            frames.push(frame.clone());
            if session.result().is_some() {
                break;
            }
            if frame.observation.me.alive
                && let Some(actions) = bot.play(frame)
            {
                let command = Command::from_json(json!({"actions": actions})).unwrap();
                session.submit(me.number, command, NOW).unwrap();
            }
        }
        session.play_turn();
    }
    let (mut journal, mut replay) = (Vec::new(), Vec::new());
    session.take_journal(|bytes| journal.extend(bytes));
    write_replay(Recording::open_journal(&journal[..]).unwrap(), &mut replay).unwrap();
    (frames, polled, replay)
}

fn rerun_of(replay: Vec<u8>) -> Rerun {
    Rerun::new(Box::new(move || Recording::open(Cursor::new(replay.clone())))).unwrap()
}

#[test]
fn in_every_bundled_arena_a_replayed_frame_equals_the_live_one_whatever_the_order_of_seeks() {
    let with = |tiles| FrameOptions { tiles, ..FrameOptions::default() };
    let mut hits = 0;
    for (name, seed) in [bundled(false), bundled(true)].concat().into_iter().zip(1..) {
        let clock = if seed % 2 == 0 { Clock::Realtime } else { Clock::Lockstep };
        let (live, polled, replay) = play(Arena { clock, ..load(&name) }, seed);
        let (mut rerun, mut cursor) = (rerun_of(replay), RerunCursor::default());
        for (index, expected) in live.iter().enumerate() {
            let moment = rerun.seek(expected.state.tick).unwrap();
            let found = moment.frame("player-1", with(TilesMode::Delta), &mut cursor).unwrap();
            assert_eq!(found, *expected, "{name}");
            assert_eq!(moment.next_tick, live.get(index + 1).map(|next| next.state.tick), "{name}");
            hits += expected.observation.incoming_hits.len();
        }
        for Frame { state, observation, .. } in polled {
            let (moment, fresh) = (rerun.seek(state.tick).unwrap(), &mut RerunCursor::default());
            let found = moment.frame("player-1", with(TilesMode::All), fresh).unwrap();
            assert!(found.observation.visible_tiles == observation.visible_tiles, "{name}");
        }
        for percent in [90, 7, 55, 54, 100, 0] {
            let tick = live.last().unwrap().state.tick * percent / 100;
            let mut expected = live.iter().rfind(|it| it.state.tick <= tick).unwrap().clone();
            let (moment, fresh) = (rerun.seek(tick).unwrap(), &mut RerunCursor::default());
            let mut found = moment.frame("player-1", with(TilesMode::None), fresh).unwrap();
            assert!(found.arena_baseline.take().is_some());
            (expected.arena_baseline, expected.observation.visible_tiles) = (None, Vec::new());
            assert_eq!(found, expected, "{name} at tick {tick}");
        }
    }
    assert!(hits > 10, "the matches had only {hits} hits");
}

#[test]
fn the_replays_of_earlier_releases_have_frames() {
    for folder in fixtures_named("rules-") {
        for file in std::fs::read_dir(folder).unwrap() {
            let replay = std::fs::read(file.unwrap().path()).unwrap();
            let (ticks, mut rerun) = (verified(&replay)["ticks"].as_u64(), rerun_of(replay));
            let (last, cursor) = (rerun.seek(u64::MAX).unwrap(), &mut RerunCursor::default());
            let state = last.frame("player-1", FrameOptions::default(), cursor).unwrap().state;
            assert_eq!((state.phase, Some(state.tick)), (Phase::Ended, ticks));
        }
    }
}

/// Two seats shoot at each other in lockstep. Returns the match, its path, and the frames that bob polled.
async fn shoot_out(server: &Server, mut settings: Value) -> (Match, String, Vec<Value>) {
    (settings["clock"], settings["timeLimitSeconds"]) = ("lockstep".into(), 5.into());
    let (game, ada, bob) = server.duel(settings).await;
    let mut frames = vec![server.frame(&bob, "").await];
    while let Some(state) = frames.last().map(|it| &it["state"]).filter(|it| it["phase"] == "live")
    {
        for seat in [&ada, &bob] {
            server.act(seat, json!({"actions": [{"type": "project", "energyAmount": 2}]})).await;
        }
        frames.push(server.frame(&bob, &format!("afterTick={}", state["tick"])).await);
    }
    for frame in &mut frames {
        frame["state"].as_object_mut().unwrap().remove("frameId");
    }
    (game, format!("/api/matches/{}", text(&frames[0]["state"]["sessionId"])), frames)
}

#[tokio::test]
async fn a_server_and_the_command_give_the_frames_that_a_seat_polled() {
    let mut server = Server::start();
    let (game, path, live) = shoot_out(&server, json!({})).await;
    assert!(live.iter().any(|frame| frame["observation"]["incomingHits"][0].is_object()));
    server.send("DELETE", &game.path, HOST, "").await.data(200);
    server.restart();
    let get = async |rest: &str| server.get(&format!("{path}/{rest}"), ANYONE).await;
    for frame in live.iter().rev() {
        let asked = format!("frame?unit=bob&tick={}", frame["state"]["tick"]);
        assert_eq!(get(&asked).await.data(200)["frame"], *frame);
    }
    // A tick within a turn has the frame that began the turn.
    assert_eq!(get("frame?unit=player-2&tick=29").await.data(200)["frame"], live[1]);

    let (mut paged, mut tick) = (Vec::new(), json!(0));
    while !tick.is_null() {
        let page = get(&format!("frames?unit=bob&limit=7&tick={tick}")).await.data(200);
        paged.extend(page["frames"].as_array().unwrap().iter().map(|it| it["observation"].clone()));
        tick = page["nextTick"].clone();
    }
    assert_eq!(paged, Vec::from_iter(live.iter().map(|it| it["observation"].clone())));

    let own = &game.seats[1].token;
    let last = server.get(&format!("{path}/frame"), own).await.data(200)["frame"].take();
    assert_eq!(Some(&last), live.last(), "a seat's token names its unit");
    assert_eq!(server.get(&path, own).await.data(200)["ownPlayerIds"], json!(["player-2"]));

    get("frame?unit=carl").await.error(404, "not-found");
    for bad in ["frame?tick=301", "frame?tick=-1", "frame?tik=3", "frames?limit=201"] {
        get(bad).await.error(400, "invalid-request");
    }

    let file = server.data().join("shoot-out.replay");
    std::fs::write(&file, server.replay(&live[0]["state"]["sessionId"], ANYONE).await).unwrap();
    let print = |flags: &str| {
        outcome(
            tickpit().args(["replay", "frame"]).arg(&file).args(flags.split(' ')).output().unwrap(),
        )
    };
    for flags in ["--unit bob --tick 60", "--unit player-2 --at 1"] {
        assert_eq!(serde_json::from_str::<Value>(&print(flags).1).unwrap(), live[4]);
    }
    let (code, _, complaint) = print("--tick 999");
    assert!(code == 2 && complaint.contains("write 0 to 300"), "{complaint}");
}

#[tokio::test]
async fn a_private_matchs_frames_and_stage_take_one_of_its_tokens() {
    let server = Server::start();
    let (game, path, _) = shoot_out(&server, json!({"private": true})).await;
    for part in ["frame", "frames", "stage"] {
        let path = format!("{path}/{part}");
        server.get(&path, ANYONE).await.error(401, "unauthorized");
        server.get(&path, &game.seats[0].token).await.data(200);
    }
}

#[tokio::test]
async fn a_stages_pages_follow_on_from_each_other_and_a_seek_shows_the_same_world() {
    let server = Server::start();
    let (_, path, _) = shoot_out(&server, json!({})).await;
    let page = async |query: &str| {
        let mut page =
            server.get(&format!("{path}/stage?unit=ada&{query}"), ANYONE).await.data(200);
        let first = page["steps"][0].as_object_mut().unwrap();
        assert!(first.remove("setup").is_some() && first.remove("map").is_some());
        (page["steps"].as_array().unwrap().clone(), page["nextTick"].take())
    };
    let (whole, after) = page("limit=200").await;
    assert_eq!((whole.len(), after, &whole[100]["ended"]), (101, Value::Null, &json!(true)));
    assert!(whole.iter().any(|step| step["bursts"][0].is_object()));

    let (sought, _) = page("tick=274&limit=1").await;
    assert_eq!([&sought[0]["frame"], &sought[0]["shots"]], [&json!(273), &whole[91]["shots"]]);
    assert!(whole[91]["shots"][0].is_object());

    let (mut paged, mut tick) = (Vec::new(), json!(0));
    while paged.len() < 85 {
        let (steps, next) = page(&format!("limit=5&tick={tick}")).await;
        paged.extend(steps);
        tick = next;
    }
    assert_eq!(paged, whole[..85]);
}
