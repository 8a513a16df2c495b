//! The ways in which a runner ends.

use std::time::Duration;

use tickpit_protocol::{ErrorCode, Phase};
use tickpit_store::Change;
use tokio::time::{Instant, sleep};

use super::{FaultyStore, Running, run};
use crate::{auth::Caller, runner::HostAction};

fn is_closed_in_the_store(running: &Running) -> bool {
    running.store.has(|change| matches!(change, Change::CloseArena { .. }))
}

#[tokio::test(start_paused = true)]
async fn a_finished_arena_closes_ten_minutes_after_its_last_request_and_its_tokens_go_with_it() {
    let mut running = run("maxPlayers = 1", FaultyStore::default()).await;
    let token = running.try_to_join("solo").await.unwrap().token;
    running.arena.call(|runner| runner.apply(HostAction::Abort)).await.unwrap();
    sleep(Duration::from_secs(500)).await;
    running.arena.call(|_| Ok(())).await.unwrap();
    let last_request = Instant::now();
    sleep(Duration::from_secs(500)).await;
    // A listing does not count as a request.
    running.arena.summary(Caller::Anonymous).await.unwrap();
    assert!(matches!(running.context.tokens.identify(Some(&token)), Caller::Holder(_)));

    while running.arena.progress.changed().await.is_ok() {}
    assert_eq!(last_request.elapsed().as_secs(), 600);
    assert!(is_closed_in_the_store(&running));
    assert!(matches!(running.context.tokens.identify(Some(&token)), Caller::Unknown(_)));
}

#[tokio::test(start_paused = true)]
async fn a_suspended_match_stands_still_refuses_requests_and_stays_in_the_store() {
    let running = run("maxPlayers = 1", FaultyStore::default()).await;
    running.join("solo").await;
    running.reach_tick(30).await;
    running.arena.suspend().await;
    sleep(Duration::from_secs(3600)).await;
    assert_eq!(running.arena.call(|_| Ok(())).await.unwrap_err().code, ErrorCode::Unavailable);
    let kept = running.store.after_a_crash();
    assert_eq!((kept.phase(), kept.tick()), (Phase::Live, 30));
    assert!(!is_closed_in_the_store(&running));
}

#[tokio::test(start_paused = true)]
async fn an_evicted_runner_drops_its_pending_writes_and_says_that_the_arena_is_moving() {
    let running = run("maxPlayers = 2", FaultyStore::default()).await;
    running.store.state().fault_percent = 100;
    let evict = async {
        sleep(Duration::from_secs(1)).await;
        running.arena.evict().await;
        running.store.state().fault_percent = 0;
    };
    let (seat, ()) = tokio::join!(running.try_to_join("solo"), evict);
    assert_eq!(seat.err().unwrap().code, ErrorCode::Unavailable);
    sleep(Duration::from_secs(60)).await;
    assert_eq!(running.store.after_a_crash().players().count(), 0);
    assert!(running.arena.call(|_| Ok(())).await.unwrap_err().message.contains("moving"));
}

#[tokio::test(start_paused = true)]
async fn two_requests_for_a_rematch_of_one_match_give_one_rematch() {
    let running = run("maxPlayers = 1", FaultyStore::default()).await;
    running.join("solo").await;
    for _ in 0..2 {
        let rematch = HostAction::Rematch { after_generation: 1 };
        let arena = running.arena.call(|runner| runner.apply(rematch)).await.unwrap();
        assert_eq!(arena.state.generation, 2);
    }
    assert!(running.store.has(|change| matches!(change, Change::EndMatch(_))));
}

#[tokio::test(start_paused = true)]
async fn an_outage_stops_the_time_in_which_a_player_must_show_up() {
    let settings = "clock = 'lockstep'\ntimeBankSeconds = 1\nrefereed = true\nlobbySeconds = 5\n\
                    seats = [{gaii = 'ada'}, {gaii = 'bob'}]";
    let running = run(settings, FaultyStore::default()).await;
    for _ in 0..100 {
        sleep(Duration::from_secs(3)).await;
        running.context.outages.note();
    }
    let has_ended = || running.store.has(|change| matches!(change, Change::EndMatch(_)));
    sleep(Duration::from_secs(61)).await;
    assert!(!has_ended());
    sleep(Duration::from_secs(2)).await;
    assert!(has_ended());
}
