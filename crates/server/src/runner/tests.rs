//! What no request can bring about: a panic, and time on a virtual clock.

use tickpit_arena::{Catalog, Document};
use tickpit_protocol::{ErrorCode, FrameOptions, JoinRequest, ServerMessage};

use super::*;
use crate::Config;

fn app() -> Arc<App> {
    let config = Config {
        host_token: "host".into(),
        catalog: Catalog::default(),
        demo: false,
        manual: String::new(),
    };
    Arc::new(App::new(config, ([127, 0, 0, 1], 1).into()))
}

/// A real-time arena whose one player has a stream open.
async fn running(app: &Arc<App>, id: &str, seconds: u32) -> (Handle, Inlet) {
    let file =
        format!("maxPlayers = 1\ntimeLimitSeconds = {seconds}\nmap.rows = ['###', '#.#', '###']");
    let arena = Document::parse(file.as_bytes(), None).unwrap().arena(id).unwrap();
    let handle = app.open_arena(id.into(), arena.into(), Purpose::Match).unwrap();
    let inlet = handle.call(|runner| {
        let (player, _) =
            runner.join(&JoinRequest { gaii: "solo".into(), ..Default::default() }, "here")?;
        runner.connect(Viewer::Player(player, FrameOptions::default()))
    });
    let inlet = inlet.await.unwrap();
    (handle, inlet)
}

async fn next(inlet: &mut Inlet) -> ServerMessage {
    match inlet.outbox.recv().await.unwrap() {
        Outgoing::Frame(text) | Outgoing::Note(text) => serde_json::from_slice(&text).unwrap(),
        Outgoing::Close(code, _) => panic!("closed with {code}"),
    }
}

async fn reach_tick(handle: &Handle, tick: u64) {
    handle.pulse.clone().wait_for(|pulse| pulse.tick >= tick).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_panic_aborts_its_own_match_tells_its_clients_and_spares_the_rest() {
    let app = app();
    let ((faulty, mut inlet), (sound, _stream)) =
        (running(&app, "faulty", 60).await, running(&app, "sound", 60).await);
    let error = faulty.call(|_| -> Result<(), Error> { panic!("a fault") }).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::Internal);

    let messages = [next(&mut inlet).await, next(&mut inlet).await, next(&mut inlet).await];
    let ServerMessage::MatchEnded { result } = &messages[2] else { panic!("{messages:?}") };
    assert_eq!(result.reason, tickpit_protocol::EndReason::Aborted);
    reach_tick(&sound, 60).await;
}

#[tokio::test(start_paused = true)]
async fn no_frame_is_built_for_a_socket_that_has_not_written_the_last_one() {
    let app = app();
    let (handle, mut inlet) = running(&app, "slow", 60).await;
    reach_tick(&handle, 300).await;
    assert_eq!(app.metrics.frames.get(), 1);

    next(&mut inlet).await;
    assert!(inlet.frame_written(), "it is owed a frame");
    let id = inlet.id;
    handle.tell(move |runner| runner.offer_frame(id, false)).await;
    let ServerMessage::PlayerFrame { frame } = next(&mut inlet).await else { panic!() };
    assert_eq!(frame.state.tick, 300);
}

#[tokio::test(start_paused = true)]
async fn a_finished_arena_leaves_memory_ten_minutes_after_its_last_request() {
    let app = app();
    let (handle, _stream) = running(&app, "brief", 1).await;
    reach_tick(&handle, 60).await;
    let ended = Instant::now();
    assert!(handle.pulse.clone().wait_for(|_| false).await.is_err());
    assert_eq!(ended.elapsed().as_secs(), 600);
    assert_eq!(app.arena("brief").err().map(|error| error.code), Some(ErrorCode::NotFound));
}
