//! One WebSocket, of a player or a spectator: the only place that waits on that client.

use std::{sync::Arc, time::Duration};

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use bytes::Bytes;
use futures_util::SinkExt;
use tickpit_protocol::{
    CLOSE_GONE, CLOSE_RESTARTING, ClientMessage, Command, Error, ErrorCode, RequestId,
    ServerMessage,
};
use tokio::time::{Instant, sleep_until, timeout};

use crate::{
    app::App,
    connections::Peer,
    extract::{MAX_COMMAND_BYTES, too_large},
    pace::Pace,
    reply::to_json,
    runner::{Handle, Inlet, Outgoing, Viewer},
};

/// A whole second's messages may come at once.
const MESSAGE_BURST: Duration = Duration::from_millis(999);

/// After a message that is over the rate the socket is not read for this long, so that a flood
/// costs little and backs up to its sender.
const FLOOD_PAUSE: Duration = Duration::from_millis(1);

/// How long to wait for the client's own close, so that a reset does not wipe what it has not read.
const CLOSE_PATIENCE: Duration = Duration::from_secs(2);

const UNREADABLE: &str = "a message was too long, or not valid WebSocket";

/// How a stream ends: with a close code and a reason, or with the connection already lost.
type Ending = Option<(u16, &'static str)>;

/// The connection counts as open while its peer is held.
pub(super) async fn serve(
    mut socket: WebSocket,
    app: Arc<App>,
    arena: Handle,
    viewer: Viewer,
    _peer: Peer,
) {
    let ending = match arena.call(move |runner| runner.connect(viewer)).await {
        Err(error) if error.code == ErrorCode::Unavailable => {
            Some((CLOSE_RESTARTING, "the server cannot serve this now; connect again"))
        }
        Err(_) => Some((CLOSE_GONE, "the arena or the seat is gone")),
        Ok(inlet) => {
            app.metrics.streams.inc();
            let id = inlet.id;
            let mut stream = Stream {
                socket: &mut socket,
                app: &app,
                arena: &arena,
                viewer,
                inlet,
                opened: Instant::now(),
                messages: Pace::default(),
                unread_until: None,
            };
            let Err(ending) = stream.run().await;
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
    app: &'a App,
    arena: &'a Handle,
    viewer: Viewer,
    inlet: Inlet,
    opened: Instant,
    messages: Pace,
    unread_until: Option<Instant>,
}

impl Stream<'_> {
    async fn run(&mut self) -> Result<std::convert::Infallible, Ending> {
        loop {
            let pause = async |until: Option<Instant>| {
                sleep_until(until.unwrap_or_else(Instant::now)).await
            };
            tokio::select! {
                () = pause(self.unread_until), if self.unread_until.is_some() => self.unread_until = None,
                outgoing = self.inlet.outbox.recv() => self.pass_on(outgoing).await?,
                incoming = self.socket.recv(), if self.unread_until.is_none() => match incoming {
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
                    self.arena.tell(move |runner| runner.offer_frame(id)).await;
                }
                Ok(())
            }
        }
    }

    async fn write(&mut self, json: Bytes) -> Result<(), Ending> {
        let text =
            json.try_into().map_err(|_| Some((close_code::ERROR, "a fault in the server")))?;
        let writing = self.socket.send(Message::Text(text));
        timeout(self.app.limits.client_patience, writing).await.or(Err(None))?.or(Err(None))
    }

    fn rate(&self) -> u64 {
        self.app.limits.messages_per_second.get().into()
    }

    /// Counts a message against the rate, unless it is over that. A long one counts as several.
    fn admit(&mut self, bytes: usize) -> Result<(), Error> {
        let (now, weight) = (self.opened.elapsed(), bytes.div_ceil(MAX_COMMAND_BYTES).max(1));
        if self.messages.held_until(MESSAGE_BURST, now).is_none() {
            self.messages.spend(weight as u64, self.rate(), now);
            return Ok(());
        }
        self.unread_until = Some(Instant::now() + FLOOD_PAUSE * weight as u32);
        Err(ErrorCode::RateLimited
            .because(format!("a socket takes {} messages a second; send fewer", self.rate())))
    }

    async fn take(&mut self, message: Message) -> Result<(), Ending> {
        let admission = self.admit(match &message {
            Message::Text(text) => text.len(),
            Message::Binary(bytes) => bytes.len(),
            _ => 0,
        });
        let reply = match message {
            Message::Text(text) if text.len() > MAX_COMMAND_BYTES => {
                Some(refusal(too_large(MAX_COMMAND_BYTES), None))
            }
            Message::Text(text) => match (admission, ClientMessage::read(text.as_bytes())) {
                (Ok(()), Ok(message)) => self.obey(message).await,
                (Ok(()), Err(refusal)) => Some(refusal),
                (
                    Err(error),
                    Ok(ClientMessage::Command { request_id, .. })
                    | Err(ServerMessage::Error { request_id, .. }),
                ) => Some(refusal(error, request_id)),
                (Err(error), _) => Some(refusal(error, None)),
            },
            Message::Binary(_) => Some(refusal(
                ErrorCode::InvalidRequest.because("this is a binary message; send JSON as text"),
                None,
            )),
            // Else the pongs for a client that never reads would pile up.
            Message::Ping(_) => {
                let flushing = timeout(self.app.limits.client_patience, self.socket.flush());
                return flushing.await.or(Err(None))?.or(Err(None));
            }
            Message::Pong(_) | Message::Close(_) => None,
        };
        if let Some(ServerMessage::Error { error, .. }) = &reply {
            self.app.metrics.count_refusal(error.code);
        }
        match reply {
            Some(reply) => self.write(to_json(&reply).into()).await,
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
                true => runner.submit_unpaced(player, command),
                false => Err(ErrorCode::Forbidden
                    .because("a newer socket has this seat; send commands there")),
            });
        Some(match queued.await {
            Ok((command_id, is_unpaced)) => {
                self.messages.refund(is_unpaced.into(), self.rate());
                ServerMessage::Ack { command_id, request_id }
            }
            Err(error) => refusal(error, request_id),
        })
    }
}

fn refusal(error: Error, request_id: Option<RequestId>) -> ServerMessage {
    ServerMessage::Error { error, request_id }
}
