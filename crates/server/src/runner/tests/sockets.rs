//! What a runner sends on a socket, when it panics and when the client reads slowly.

use std::sync::Arc;

use tickpit_protocol::{EndReason, Error, ErrorCode, FrameOptions, ServerMessage};
use tickpit_store::Change;
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::tungstenite::{WebSocket, protocol::Role};

use super::{FaultyStore, Running, run};
use crate::{runner::StreamKind, socket::SocketWriter};

/// Both ends of a socket that has no task, so that its backlog waits for the test.
struct Stream {
    id: u64,
    writer: Arc<SocketWriter>,
    client: WebSocket<std::net::TcpStream>,
}

impl Stream {
    fn next(&mut self) -> ServerMessage {
        let mut messages = std::iter::repeat_with(|| self.client.read().unwrap());
        serde_json::from_slice(&messages.find(|it| !it.is_ping()).unwrap().into_data()).unwrap()
    }
}

/// A real-time match whose one player has a stream open.
async fn streaming() -> (Running, Stream) {
    let running = run("maxPlayers = 1", FaultyStore::default()).await;
    let kind = StreamKind::Player {
        player: running.join("solo").await,
        options: FrameOptions::default(),
        last_frame_id: None,
        frames_per_second: None,
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let writer =
        SocketWriter::new(TcpStream::into_split(listener.accept().await.unwrap().0).1, None);
    let shared = Arc::clone(&writer);
    let id = running.arena.call(move |runner| runner.connect(kind, shared)).await.unwrap();
    (running, Stream { id, writer, client: WebSocket::from_raw_socket(client, Role::Client, None) })
}

#[tokio::test]
async fn a_panic_aborts_its_own_match_tells_its_clients_and_spares_the_rest() {
    let ((faulty, mut stream), (sound, _stream)) = (streaming().await, streaming().await);
    let error =
        faulty.arena.call(|_| -> Result<(), Error> { panic!("a fault") }).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::Internal);

    faulty.arena.call(|_| Ok(())).await.unwrap();
    stream.writer.flush().await.unwrap();
    let result = loop {
        if let ServerMessage::MatchEnded { result } = stream.next() {
            break result;
        }
    };
    assert_eq!(result.reason, EndReason::Aborted);
    assert!(result.abort_cause.as_ref().unwrap().contains("fault"));
    assert!(
        faulty.store.has(|it| matches!(it, Change::EndMatch(stored) if stored.result == *result))
    );

    tokio::time::pause();
    sound.reach_tick(sound.tick() + 60).await;
}

#[tokio::test]
async fn no_frame_is_built_for_a_socket_that_has_not_written_the_last_one() {
    let (running, mut stream) = streaming().await;
    stream.writer.send_later("unread".into());
    let built = running.context.metrics.frames.get();
    tokio::time::pause();
    let tick = running.tick() + 300;
    running.reach_tick(tick).await;
    assert_eq!(running.context.metrics.frames.get(), built);

    tokio::time::resume();
    assert!(stream.writer.flush().await.unwrap(), "it is owed a frame");
    let id = stream.id;
    let offering = running.arena.call(move |runner| {
        runner.offer_frame(id);
        Ok(())
    });
    offering.await.unwrap();
    while stream.client.read().unwrap().into_data() != "unread" {}
    let ServerMessage::PlayerFrame { frame } = stream.next() else { panic!() };
    assert!(frame.state.tick >= tick, "it is current");
}
