//! One WebSocket, of a player or a spectator: the only place that waits on that client.

use std::{sync::Arc, time::Duration};

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use bytes::Bytes;
use tickpit_protocol::{
    CLOSE_GONE, ClientMessage, Command, Error, ErrorCode, RequestId, ServerMessage,
};
use tokio::time::timeout;

use crate::{
    app::App,
    extract::{MAX_COMMAND_BYTES, too_large},
    reply::to_json,
    runner::{Handle, Inlet, Outgoing, Viewer},
};

/// A client that takes nothing for this long is dropped.
const WRITE_PATIENCE: Duration = Duration::from_secs(30);

/// How long to wait for the client's own close, so that a reset does not wipe what it has not read.
const CLOSE_PATIENCE: Duration = Duration::from_secs(2);

const UNREADABLE: &str = "a message was too long, or not valid WebSocket";

/// How a stream ends: with a close code and a reason, or with the connection already lost.
type Ending = Option<(u16, &'static str)>;

pub(super) async fn serve(mut socket: WebSocket, app: Arc<App>, arena: Handle, viewer: Viewer) {
    let ending = match arena.call(move |runner| runner.connect(viewer)).await {
        Err(_) => Some((CLOSE_GONE, "the arena or the seat is gone")),
        Ok(inlet) => {
            app.metrics.streams.inc();
            let id = inlet.id;
            let Err(ending) =
                Stream { socket: &mut socket, arena: &arena, viewer, inlet }.run().await;
            arena.tell(move |runner| runner.disconnect(id)).await;
            app.metrics.streams.dec();
            ending
        }
    };
    if let Some((code, reason)) = ending {
        let farewell = async {
            _ = socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await;
            while let Some(Ok(_)) = socket.recv().await {}
        };
        _ = timeout(CLOSE_PATIENCE, farewell).await;
    }
}

struct Stream<'a> {
    socket: &'a mut WebSocket,
    arena: &'a Handle,
    viewer: Viewer,
    inlet: Inlet,
}

impl Stream<'_> {
    async fn run(&mut self) -> Result<std::convert::Infallible, Ending> {
        loop {
            tokio::select! {
                outgoing = self.inlet.outbox.recv() => self.pass_on(outgoing).await?,
                incoming = self.socket.recv() => match incoming {
                    Some(Ok(message)) => self.take(message).await?,
                    Some(Err(_)) => return Err(Some((close_code::POLICY, UNREADABLE))),
                    None => return Err(None),
                },
            }
        }
    }

    async fn pass_on(&mut self, outgoing: Option<Outgoing>) -> Result<(), Ending> {
        match outgoing {
            None => Err(Some((close_code::POLICY, "this socket fell too far behind"))),
            Some(Outgoing::Close(code, reason)) => Err(Some((code, reason))),
            Some(Outgoing::Note(text)) => self.write(text).await,
            Some(Outgoing::Frame(text)) => {
                self.write(text).await?;
                if self.inlet.frame_written() {
                    let id = self.inlet.id;
                    self.arena.tell(move |runner| runner.offer_frame(id, false)).await;
                }
                Ok(())
            }
        }
    }

    async fn write(&mut self, json: Vec<u8>) -> Result<(), Ending> {
        let text = Bytes::from(json)
            .try_into()
            .map_err(|_| Some((close_code::ERROR, "a fault in the server")))?;
        match timeout(WRITE_PATIENCE, self.socket.send(Message::Text(text))).await {
            Ok(Ok(())) => Ok(()),
            Ok(Err(_)) | Err(_) => Err(None),
        }
    }

    async fn take(&mut self, message: Message) -> Result<(), Ending> {
        let reply = match message {
            Message::Text(text) if text.len() > MAX_COMMAND_BYTES => {
                Some(refusal(too_large(MAX_COMMAND_BYTES), None))
            }
            Message::Text(text) => match ClientMessage::read(text.as_bytes()) {
                Ok(message) => self.obey(message).await,
                Err(refusal) => Some(refusal),
            },
            Message::Binary(_) => Some(refusal(
                ErrorCode::InvalidRequest.because("this is a binary message; send JSON as text"),
                None,
            )),
            Message::Ping(_) | Message::Pong(_) | Message::Close(_) => None,
        };
        match reply {
            Some(reply) => self.write(to_json(&reply)).await,
            None => Ok(()),
        }
    }

    async fn obey(&mut self, message: ClientMessage) -> Option<ServerMessage> {
        let id = self.inlet.id;
        let ClientMessage::Command { actions, request_id, turn } = message else {
            return self
                .arena
                .call(move |runner| runner.resync(id))
                .await
                .err()
                .map(|error| refusal(error, None));
        };
        let Viewer::Player(player, _) = self.viewer else {
            let error = ErrorCode::Forbidden
                .because("a spectator has no unit; send commands on a player's stream");
            return Some(refusal(error, request_id));
        };
        let command = Command { actions, request_id: request_id.clone(), turn };
        let queued =
            self.arena.call(move |runner| match runner.is_connected(id) {
                true => runner.submit(player, command),
                false => Err(ErrorCode::Forbidden
                    .because("a newer socket has this seat; send commands there")),
            });
        Some(match queued.await {
            Ok(command_id) => ServerMessage::Ack { command_id, request_id },
            Err(error) => refusal(error, request_id),
        })
    }
}

fn refusal(error: Error, request_id: Option<RequestId>) -> ServerMessage {
    ServerMessage::Error { error, request_id }
}
