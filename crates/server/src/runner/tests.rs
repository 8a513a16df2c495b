//! What no request can bring about: a panic, and time on a virtual clock.

use tempfile::TempDir;
use tickpit_arena::{Catalog, Document};
use tickpit_protocol::{EndReason, ErrorCode, FrameOptions, JoinRequest, ServerMessage};
use tickpit_store::Embedded;
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::{WebSocket, protocol::Role};

use super::*;
use crate::{Config, Limits, Trust, gate::Address, wire::Wire};

/// Both ends of a socket that has no task, so that its backlog waits for the test.
struct Inlet {
    id: u64,
    wire: Arc<Wire>,
    client: WebSocket<std::net::TcpStream>,
}

async fn app() -> (Arc<App>, TempDir) {
    let folder = TempDir::new().unwrap();
    let config = Config {
        host_token: "host".into(),
        catalog: Catalog::default(),
        demo: false,
        manual: String::new(),
        looks: tickpit_feel::Looks::new(Default::default),
        web_app: crate::WebApp::Embedded(|_| None),
        store: Arc::new(Embedded::open(folder.path()).await.unwrap()),
        membership: None,
        limits: Limits::default(),
        trust: Trust::default(),
    };
    (Arc::new(App::new(config, None, ([127, 0, 0, 1], 1).into())), folder)
}

/// A real-time arena whose one player has a stream open.
async fn running(app: &Arc<App>, id: &str, seconds: u32) -> (Handle, Inlet) {
    let file =
        format!("maxPlayers = 1\ntimeLimitSeconds = {seconds}\nmap.rows = ['###', '#.#', '###']");
    let arena = Document::parse(file.as_bytes(), None).unwrap().arena(id).unwrap();
    let place = (id.into(), Purpose::Hosted, app.berth(&Purpose::Hosted));
    let seating = app.open_arena(
        place,
        |_| Ok(arena),
        |runner| {
            let request = JoinRequest { gaii: "solo".into(), ..Default::default() };
            runner.join(&request, &Address::parse("http://here").unwrap())
        },
    );
    let (player, _) = seating.await.unwrap();
    let handle = app.arena(id).unwrap();
    let viewer = Viewer::Player(player, FrameOptions::default());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let wire = Wire::new(TcpStream::into_split(listener.accept().await.unwrap().0).1);
    let outlet = Arc::clone(&wire);
    let id = handle.call(move |runner| runner.connect(viewer, outlet)).await.unwrap();
    (handle, Inlet { id, wire, client: WebSocket::from_raw_socket(client, Role::Client, None) })
}

fn next(inlet: &mut Inlet) -> ServerMessage {
    serde_json::from_slice(&inlet.client.read().unwrap().into_data()).unwrap()
}

async fn reach_tick(handle: &Handle, tick: u64) {
    handle.pulse.clone().wait_for(|pulse| pulse.tick >= tick).await.unwrap();
}

#[tokio::test]
async fn a_panic_aborts_its_own_match_tells_its_clients_and_spares_the_rest() {
    let (app, _folder) = app().await;
    let ((faulty, mut inlet), (sound, _stream)) =
        (running(&app, "faulty", 600).await, running(&app, "sound", 600).await);
    let error = faulty.call(|_| -> Result<(), Error> { panic!("a fault") }).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::Internal);

    faulty.call(|_| Ok(())).await.unwrap();
    inlet.wire.flush().await.unwrap();
    let result = loop {
        if let ServerMessage::MatchEnded { result } = next(&mut inlet) {
            break result;
        }
    };
    assert_eq!(result.reason, EndReason::Aborted);
    assert!(result.abort_cause.as_ref().unwrap().contains("fault"));
    let stored = app.store.find_match(&result.session_id).await.unwrap().unwrap();
    assert_eq!(stored.result, *result);

    tokio::time::pause();
    let tick = sound.pulse.borrow().tick;
    reach_tick(&sound, tick + 60).await;
}

#[tokio::test]
async fn no_frame_is_built_for_a_socket_that_has_not_written_the_last_one() {
    let (app, _folder) = app().await;
    let (handle, mut inlet) = running(&app, "slow", 600).await;
    inlet.wire.send_later("unread".into());
    let built = app.metrics.frames.get();
    tokio::time::pause();
    let tick = handle.pulse.borrow().tick + 300;
    reach_tick(&handle, tick).await;
    assert_eq!(app.metrics.frames.get(), built);

    tokio::time::resume();
    assert!(inlet.wire.flush().await.unwrap(), "it is owed a frame");
    let id = inlet.id;
    let offering = handle.call(move |runner| {
        runner.offer_frame(id);
        Ok(())
    });
    offering.await.unwrap();
    while inlet.client.read().unwrap().into_data() != "unread" {}
    let ServerMessage::PlayerFrame { frame } = next(&mut inlet) else { panic!() };
    assert!(frame.state.tick >= tick, "it is current");
}

#[tokio::test]
async fn a_finished_arena_is_due_to_close_ten_minutes_after_its_last_request() {
    let (app, _folder) = app().await;
    let (handle, _stream) = running(&app, "brief", 600).await;
    let ending = handle.call(|runner| Ok(runner.end_for_rematch()));
    ending.await.unwrap();
    tokio::time::pause();
    let time_left = || handle.glance(|runner| Ok(runner.expiry().unwrap() - runner.now()));
    tokio::time::advance(Duration::from_secs(100)).await;
    assert!(time_left().await.unwrap() <= Duration::from_secs(500), "a glance does not count");
    handle.call(|_| Ok(())).await.unwrap();
    assert_eq!(time_left().await.unwrap(), Duration::from_secs(600));
}
