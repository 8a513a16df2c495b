//! Nothing is sent before it is stored, wherever the store fails.

use std::time::Duration;

use tickpit_protocol::{
    Command, ErrorCode, Frame, FrameOptions, FrameReply, Phase, Reply, input::Input,
};
use tickpit_session::{Channel, FrameRequest, PlayerNumber};
use tickpit_store::Change;
use tokio::time::sleep;

use super::{FaultyStore, Running, run};
use crate::{
    auth::{Caller, hash_of},
    runner::{HostAction, Polled},
};

async fn poll(running: &Running, player: PlayerNumber) -> Option<Frame> {
    let channel = Channel::Poll { baseline_revision: None, last_frame_id: None };
    let request = FrameRequest { channel, options: FrameOptions::default() };
    let polled = running.arena.call(move |runner| runner.poll(player, &request, None)).await;
    let Ok(Polled::Frame(body)) = polled else { return None };
    Some(serde_json::from_slice::<Reply<FrameReply>>(&body).unwrap().data.frame)
}

/// Checks that a crash now would keep what a client has just been shown.
fn check_stored(running: &Running, (phase, tick): (Phase, u64)) {
    let kept = running.store.after_a_crash();
    assert!(tick <= kept.tick(), "tick {tick} was shown, and {} stored", kept.tick());
    assert!(phase == Phase::Lobby || kept.phase() != Phase::Lobby, "the start is not stored");
    if phase == Phase::Ended {
        assert!(kept.result().is_some());
        assert!(running.store.has(|change| matches!(change, Change::EndMatch(_))));
    }
}

/// Plays a match to its end with seeded requests, and returns how many writes failed.
async fn play(seed: u64, clock: &str, store: FaultyStore) -> u32 {
    let settings =
        format!("clock = '{clock}'\nmaxPlayers = 2\nmode = 'sandbox'\ntimeLimitSeconds = 3");
    let running = run(&settings, store.clone()).await;
    let (mut rng, mut players) = (fastrand::Rng::with_seed(seed), Vec::new());
    store.state().rng.seed(seed);
    store.state().fault_percent = 25;

    for _ in 0..5000 {
        let player = rng.choice(players.iter().copied());
        match (rng.u32(0..10), player) {
            (0, _) | (_, None) => {
                if let Ok(seat) = running.try_to_join(&format!("p{}", rng.u32(..))).await {
                    assert!(
                        running.store.after_a_crash().has_seat(seat.info.number),
                        "the seat is not stored"
                    );
                    let hash = hash_of(&seat.token);
                    assert!(store.has(
                        |it| matches!(it, Change::AddToken { token, .. } if token.hash == hash)
                    ));
                    players.push(seat.info.number);
                }
            }
            (1, _) => {
                let action = rng
                    .choice([
                        HostAction::Start,
                        HostAction::Pause,
                        HostAction::Resume,
                        HostAction::Resume,
                    ])
                    .unwrap();
                if let Ok(arena) = running.arena.control(move |runner| runner.apply(action)).await {
                    check_stored(&running, (arena.state.phase, arena.state.tick));
                }
            }
            (2..=4, Some(player)) => {
                let text = format!(
                    r#"{{"actions": [{{"type": "aim", "headingDegrees": {}}}]}}"#,
                    rng.u32(0..360)
                );
                let command = Command::from_text(text.as_bytes()).unwrap();
                let submit = running.arena.call(move |runner| {
                    runner.submit(player, command).map(|_| runner.session().journal_bytes())
                });
                if let Ok(journal_bytes) = submit.await {
                    assert!(
                        store.state().journal.len() as u64 >= journal_bytes,
                        "the command is not stored"
                    );
                }
            }
            (5 | 6, Some(player)) => {
                if let Some(frame) = poll(&running, player).await {
                    check_stored(&running, (frame.state.phase, frame.state.tick));
                }
            }
            _ => sleep(Duration::from_millis(rng.u64(0..400))).await,
        }
        let progress = *running.arena.progress.borrow();
        check_stored(&running, (progress.phase, progress.tick));
        if progress.phase == Phase::Ended {
            let shown = running.arena.summary(Caller::HOST).await.unwrap();
            assert_eq!(shown.state_hash, Some(store.after_a_crash().state_hash()));
            return store.state().faults;
        }
    }
    panic!("the match of seed {seed} did not end");
}

#[tokio::test(start_paused = true)]
async fn a_crash_at_any_moment_keeps_all_that_was_shown_and_the_match_ends_despite_faults() {
    for (clock, is_buffered) in
        [("realtime", false), ("realtime", true), ("lockstep", false), ("lockstep", true)]
    {
        for seed in 0..6 {
            let store = FaultyStore::default();
            store.state().is_buffered = is_buffered;
            store.state().latency = Duration::from_millis(seed * 20);
            assert!(play(seed, clock, store).await > 0, "no write failed");
        }
    }
}

#[tokio::test(start_paused = true)]
#[should_panic(expected = "was shown")]
async fn the_check_fails_on_a_store_that_loses_appends() {
    let running = run("maxPlayers = 1", FaultyStore::default()).await;
    running.join("solo").await;
    running.store.state().loses_appends = true;
    running.reach_tick(3).await;
    check_stored(&running, (Phase::Live, running.tick()));
}

#[tokio::test(start_paused = true)]
async fn while_writes_fail_the_match_stands_still_and_afterwards_its_players_are_told() {
    let running = run("maxPlayers = 1", FaultyStore::default()).await;
    let player = running.join("solo").await;
    running.reach_tick(30).await;
    running.store.state().fault_percent = 100;
    sleep(Duration::from_secs(60)).await;
    assert_eq!(running.tick(), 30);
    assert_eq!(running.arena.summary(Caller::HOST).await.unwrap().state.phase, Phase::Paused);
    assert_eq!(running.try_to_join("late").await.err().unwrap().code, ErrorCode::Unavailable);

    running.store.state().fault_percent = 0;
    running.reach_tick(36).await;
    assert_eq!(running.tick(), 36, "it does not rush to catch up");
    let events = poll(&running, player).await.unwrap().observation.events;
    assert!(
        events.iter().any(|line| line.starts_with("The match stood still for 60.")),
        "{events:?}"
    );
}

fn slow_database(latency_ms: u64) -> FaultyStore {
    let store = FaultyStore::default();
    store.state().is_buffered = true;
    store.state().latency = Duration::from_millis(latency_ms);
    store
}

#[tokio::test(start_paused = true)]
async fn a_commit_that_takes_longer_than_a_step_costs_frames_and_no_game_time() {
    let running = run("maxPlayers = 1", slow_database(120)).await;
    running.join("solo").await;
    let (began, saves) = (running.tick(), running.store.state().saves);
    sleep(Duration::from_secs(10)).await;
    assert!((585..=615).contains(&(running.tick() - began)), "{}", running.tick() - began);
    assert!(running.store.state().saves - saves <= 10_000 / 120 + 1);
    check_stored(&running, (Phase::Live, running.tick()));
}

#[tokio::test(start_paused = true)]
async fn the_commands_of_a_lockstep_turn_and_the_turn_itself_share_a_commit() {
    let running =
        run("clock = 'lockstep'\nmaxPlayers = 8\nmode = 'sandbox'", slow_database(10)).await;
    let mut players = Vec::new();
    for number in 0..8 {
        players.push(running.join(&format!("p{number}")).await);
    }
    let (tick, saves) = (running.tick(), running.store.state().saves);
    let send = |player| {
        let command = Command::from_text(br#"{"actions": [{"type": "wait"}]}"#).unwrap();
        running.arena.call(move |runner| runner.submit(player, command))
    };
    futures_util::future::try_join_all(players.into_iter().map(send)).await.unwrap();
    assert_eq!((running.tick() - tick, running.store.state().saves - saves), (15, 1));
}

#[tokio::test(start_paused = true)]
async fn a_rematch_that_waits_behind_a_commit_does_not_hide_the_result() {
    let running = run("maxPlayers = 1", slow_database(10)).await;
    running.join("solo").await;
    let (mut progress, arena) = (running.arena.progress.clone(), &running.arena);
    let seeing = tokio::time::timeout(Duration::from_secs(5), async {
        progress.wait_for(|progress| progress.phase == Phase::Ended).await.map(drop)
    });
    let (seen, aborted, rematched) = tokio::join!(
        seeing,
        arena.call(|runner| runner.apply(HostAction::Abort)),
        arena.call(|runner| runner.apply(HostAction::Rematch { after_generation: 1 })),
    );
    assert!(seen.is_ok() && aborted.is_ok() && rematched.is_ok());
}
