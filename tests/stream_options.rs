//! Streams that take fewer bytes: `compact=1` and `framesPerSecond`.

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tickpit_client::{Client, Stream, StreamOptions};
use tickpit_protocol::{FrameOptions, Joined, TilesMode};
use tickpit_websocket::{DeflateAsBinary, Deflater, Inflater};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    client_async, connect_async,
    tungstenite::{
        Message,
        client::IntoClientRequest,
        handshake::client::Request,
        protocol::frame::{
            Frame,
            coding::{Data, OpCode},
        },
    },
};

use crate::server::*;

const EXTENSIONS: &str = "sec-websocket-extensions";

fn compact(is_compact: bool) -> StreamOptions {
    StreamOptions { is_compact: Some(is_compact), ..StreamOptions::default() }
}

pub async fn compact_stream(joined: &Value) -> Stream {
    let seat: Joined = serde_json::from_value(joined.clone()).unwrap();
    let frames = FrameOptions { tiles: TilesMode::Delta, ..FrameOptions::default() };
    Stream::open_with(&seat, frames, 0, &compact(true)).await.unwrap()
}

fn offering(server: &Server, path: &str) -> Request {
    let mut request =
        format!("{}{path}", server.url.replacen("http", "ws", 1)).into_client_request().unwrap();
    request.headers_mut().insert(EXTENSIONS, "permessage-deflate".parse().unwrap());
    request
}

#[tokio::test]
async fn a_compact_stream_has_the_same_messages_in_an_eighth_of_the_bytes() {
    let server = Server::start();
    let arena =
        json!({"template": "loadtest", "clock": "manual", "seed": 1, "timeLimitSeconds": 5});
    let game = server.lobby(arena, &["ada"]).await;
    server.host_action(&game, "start").await;
    let (host, id) =
        (Client::new(&server.url).unwrap().with_token(HOST), game.path.rsplit('/').next().unwrap());
    let mut plain = host.spectate(id, &compact(false)).await.unwrap();
    let mut watching = host.spectate(id, &compact(true)).await.unwrap();
    let (mut playing, mut frame_bytes) = (compact_stream(&game.seats[0].joined).await, 0);
    for step in 0..=100 {
        assert_eq!(watching.receive_text().await.unwrap(), plain.receive_text().await.unwrap());
        let frame = playing.receive_text().await.unwrap();
        assert_eq!(
            serde_json::from_str::<Value>(&frame).unwrap()["frame"]["state"]["tick"],
            3 * step
        );
        frame_bytes += frame.len() as u64;
        if step < 100 {
            server.step(&game, 1).await;
        }
    }
    let ending = plain.receive_text().await.unwrap();
    assert!(ending.contains("match-ended"));
    assert_eq!(
        [watching.receive_text().await.unwrap(), playing.receive_text().await.unwrap()],
        [ending.clone(), ending]
    );
    assert!(8 * playing.take_bytes_read() < frame_bytes);
    assert!(6 * watching.take_bytes_read() < plain.take_bytes_read());
}

#[tokio::test]
async fn every_stream_is_compressed_only_if_its_client_both_asks_and_offers() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    let watching = ["spectate?", "onlook?unit=ada&", "stage?"]
        .map(|route| format!("{}/{route}token={HOST}", game.path));
    for path in watching.into_iter().chain([format!("{}/stream?token={}", ada.path, ada.token)]) {
        for (query, agreed) in [
            ("", None),
            ("&compact=0", None),
            ("&compact=1", Some("permessage-deflate; client_no_context_takeover")),
        ] {
            let (_, reply) =
                connect_async(offering(&server, &format!("{path}{query}"))).await.unwrap();
            assert_eq!(
                reply.headers().get(EXTENSIONS).map(|it| it.to_str().unwrap()),
                agreed,
                "{path}{query}"
            );
        }
        let mut unoffered = server.connect(&format!("{path}&compact=1")).await.ok().unwrap();
        assert!(unoffered.next().await["type"].is_string());
        let refusal = server.connect(&format!("{path}&compact=yes")).await.err().unwrap();
        assert_eq!(refusal.error(400, "invalid-request")["field"], "compact");
    }
}

#[tokio::test]
async fn a_compressed_command_is_read_within_the_usual_limit() {
    let server = Server::start();
    let (_, ada, _) = server.duel(json!({})).await;
    let connection = TcpStream::connect(&server.url["http://".len()..]).await.unwrap();
    let request = offering(&server, &format!("{}/stream?token={}&compact=1", ada.path, ada.token));
    let mut socket =
        client_async(request, DeflateAsBinary::before_handshake(connection, true)).await.unwrap().0;
    let compressed = |text: String| {
        let mut payload = Vec::new();
        Deflater::new(15, false).compress(&[text.as_bytes()], &mut payload);
        payload
    };
    let command = json!({"type": "command", "actions": [{"type": "wait"}]}).to_string();
    let (mut inflater, mut answers) = (Inflater::default(), Vec::new());
    for payload in
        [compressed(command.clone() + &" ".repeat(500_000)), vec![0xff; 9], compressed(command)]
    {
        let mut frame = Frame::message(payload, OpCode::Data(Data::Text), true);
        frame.header_mut().rsv1 = true;
        socket.send(Message::Frame(frame)).await.unwrap();
    }
    while answers.len() < 3 {
        let Message::Binary(payload) = socket.next().await.unwrap().unwrap() else { continue };
        let message: Value =
            serde_json::from_slice(&inflater.inflate(&payload, 1 << 20).unwrap()).unwrap();
        if message["type"] != "player-frame" {
            answers.push(message["error"].get("code").unwrap_or(&message["type"]).clone());
        }
    }
    assert_eq!(answers, ["too-large", "invalid-request", "ack"]);
}

#[tokio::test]
async fn fewer_frames_come_one_in_each_period_with_all_the_mail_and_every_change_of_phase() {
    let server = Server::start();
    let game =
        server.lobby(room(json!({"clock": "realtime", "timeLimitSeconds": 3.1})), &["ada"]).await;
    let mut stream = server.stream(&game.seats[0], "tiles=none&framesPerSecond=4").await;
    assert_eq!(stream.frame().await["state"]["phase"], "lobby");
    server.host_action(&game, "start").await;
    let (mut ticks, mut acked, mut answered) = (Vec::new(), Vec::new(), Vec::new());
    loop {
        let mut message = stream.next().await;
        let frame = &mut message["frame"].take();
        match text(&message["type"]) {
            "ack" => acked.push(message["commandId"].take()),
            "player-frame" => {
                let lists = ["earlierActionResults", "actionResults"]
                    .map(|key| frame["observation"][key].as_array());
                answered.extend(
                    lists.into_iter().flatten().flatten().map(|it| it["commandId"].clone()),
                );
                ticks.push(frame["state"]["tick"].as_u64().unwrap());
                for _ in 0..if ticks.len() <= 2 { 3 } else { 0 } {
                    stream.command(wait()).await;
                }
            }
            _ => break,
        }
    }
    assert_eq!((acked.len(), &acked), (6, &answered));
    assert_eq!((ticks[0], ticks.pop()), (0, Some(186)), "the first and the last come at once");
    // On a busy machine a frame may be held back, and come later in its period.
    assert!(ticks.is_sorted_by(|a, b| a / 15 < b / 15), "{ticks:?}");
    assert!(ticks.iter().filter(|&tick| tick % 15 == 0).count() > 1, "{ticks:?}");
}

#[tokio::test]
async fn a_rate_of_frames_has_limits_and_leaves_the_other_clocks_alone() {
    let server = Server::start();
    let (game, ada, _) = server.duel(json!({})).await;
    for rate in ["0", "0.1", "21", "NaN", "four"] {
        let path = format!("{}/stream?token={}&framesPerSecond={rate}", ada.path, ada.token);
        let error = server.connect(&path).await.err().unwrap().error(400, "invalid-request");
        assert!(text(&error["message"]).contains("write 0.2 to 20"), "{error}");
    }
    let mut stream = server.stream(&ada, "framesPerSecond=0.2").await;
    for step in 0..3 {
        assert_eq!(stream.frame().await["state"]["tick"], 3 * step);
        server.step(&game, 1).await;
    }
}
