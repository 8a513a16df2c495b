//! One WebSocket, of a player or a spectator: the only place that waits on that client.

use std::{sync::Arc, time::Duration};

use futures_util::{SinkExt, StreamExt};
use tickpit_protocol::{
    CLOSE_GONE, CLOSE_RESTARTING, ClientMessage, Command, Error, ErrorCode, RequestId,
    ServerMessage,
};
use tokio::{
    sync::oneshot::{self, error::TryRecvError},
    time::{Instant, sleep, timeout},
};
use tokio_tungstenite::tungstenite::{
    Message,
    protocol::{CloseFrame, frame::coding::CloseCode},
};

use crate::{
    app::App,
    connections::Peer,
    extract::{MAX_COMMAND_BYTES, too_large},
    handshake::WebSocket,
    pace::Pace,
    reply::to_json,
    runner::{Handle, Letter, Viewer},
    wire::{Closing, Wire},
};

/// A whole second's messages may come at once.
const MESSAGE_BURST: Duration = Duration::from_millis(999);

/// After a message that is over the rate the socket is not read for this long, so that a flood
/// costs little and backs up to its sender.
const FLOOD_PAUSE: Duration = Duration::from_millis(1);

/// How long to wait for the client's own close, so that a reset does not wipe what it has not read.
const CLOSE_PATIENCE: Duration = Duration::from_secs(2);

const UNREADABLE: &str = "a message was too long, or not valid WebSocket";

/// For a close that the client began.
pub(super) const NO_REASON: Closing = (1000, "");

/// How a stream ends: with a close, or with the connection already lost.
pub(super) type Ending = Option<Closing>;

/// The connection counts as open while its peer is held.
pub(super) async fn serve(
    mut socket: WebSocket,
    wire: Arc<Wire>,
    app: Arc<App>,
    arena: Handle,
    viewer: Viewer,
    _peer: Peer,
) {
    let outlet = Arc::clone(&wire);
    let ending = match arena.call(move |runner| runner.connect(viewer, outlet)).await {
        Err(error) if error.code == ErrorCode::Unavailable => {
            Some((CLOSE_RESTARTING, "the server cannot serve this now; connect again"))
        }
        Err(_) => Some((CLOSE_GONE, "the arena or the seat is gone")),
        Ok(id) => {
            app.metrics.streams.inc();
            let mut stream = Stream {
                socket: &mut socket,
                wire: &wire,
                app: &app,
                arena: &arena,
                viewer,
                id,
                opened: Instant::now(),
                messages: Pace::default(),
                with_the_runner: None,
            };
            let Err(ending) = stream.run().await;
            wire.close(ending.unwrap_or(NO_REASON));
            arena.tell(move |runner| runner.disconnect(id)).await;
            app.metrics.streams.dec();
            ending
        }
    };
    Box::pin(part(socket, &wire, ending)).await;
}

/// Sends the close, if the connection is still there.
pub(super) async fn part(mut socket: WebSocket, wire: &Wire, ending: Ending) {
    if let Some((code, reason)) = ending {
        let farewell = async {
            _ = socket.close(Some(CloseFrame { code: code.into(), reason: reason.into() })).await;
            _ = wire.flush().await;
            while let Some(Ok(_)) = socket.next().await
                && !wire.has_backlog()
            {}
        };
        _ = timeout(CLOSE_PATIENCE, farewell).await;
    }
}

struct Stream<'a> {
    socket: &'a mut WebSocket,
    wire: &'a Arc<Wire>,
    app: &'a App,
    arena: &'a Handle,
    viewer: Viewer,
    id: u64,
    opened: Instant,
    messages: Pace,
    /// The last command, which the runner answers itself: whether it is free of the rate. It is not
    /// waited for until the next message comes, and by then it has nearly always been done.
    with_the_runner: Option<oneshot::Receiver<bool>>,
}

impl Stream<'_> {
    async fn run(&mut self) -> Result<std::convert::Infallible, Ending> {
        loop {
            // No message is read behind a backlog, so a client that never reads piles up no replies.
            if self.wire.has_backlog() {
                Box::pin(self.flush()).await?;
            }
            if let Some(closing) = self.wire.closing() {
                return Err(Some(closing));
            }
            tokio::select! {
                () = self.wire.work() => {}
                incoming = self.socket.next() => match incoming {
                    Some(Ok(message)) => self.take(message).await?,
                    Some(Err(_)) => return Err(Some((CloseCode::Policy.into(), UNREADABLE))),
                    None => return Err(None),
                },
            }
        }
    }

    async fn flush(&mut self) -> Result<(), Ending> {
        let flushing = timeout(self.app.limits.client_patience, self.wire.flush());
        if flushing.await.or(Err(None))?.or(Err(None))? {
            let id = self.id;
            self.arena.tell(move |runner| runner.offer_frame(id)).await;
        }
        Ok(())
    }

    fn rate(&self) -> u64 {
        self.app.limits.messages_per_second.get().into()
    }

    /// Counts a message against the rate, unless it is over that. A long one counts as several.
    fn admit(&mut self, weight: u32) -> Result<(), Error> {
        let now = self.opened.elapsed();
        if self.messages.held_until(MESSAGE_BURST, now).is_none() {
            self.messages.spend(weight.into(), self.rate(), now);
            return Ok(());
        }
        Err(ErrorCode::RateLimited
            .because(format!("a socket takes {} messages a second; send fewer", self.rate())))
    }

    async fn take(&mut self, message: Message) -> Result<(), Ending> {
        self.finish_last_command().await;
        let weight = message.len().div_ceil(MAX_COMMAND_BYTES).max(1) as u32;
        let admission = self.admit(weight);
        let is_flood = admission.is_err();
        let refused = match message {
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
            // The library has the pong ready.
            Message::Ping(_) => self.socket.flush().await.map(|()| None).or(Err(None))?,
            Message::Close(_) => return Err(Some(NO_REASON)),
            Message::Pong(_) | Message::Frame(_) => None,
        };
        if let Some(refusal @ ServerMessage::Error { error, .. }) = &refused {
            self.app.metrics.count_refusal(error.code);
            self.wire.send(&[&to_json(refusal)]);
        }
        if is_flood {
            Box::pin(sleep(FLOOD_PAUSE * weight)).await;
        }
        Ok(())
    }

    /// Gives a refusal, unless the runner will answer.
    async fn obey(&mut self, message: ClientMessage) -> Option<ServerMessage> {
        let id = self.id;
        let ClientMessage::Command { actions, request_id, turn, debug } = message else {
            let resyncing = Box::pin(self.arena.call(move |runner| runner.resync(id)));
            return resyncing.await.err().map(|error| refusal(error, None));
        };
        let Viewer::Player(player, _) = self.viewer else {
            let error = ErrorCode::Forbidden
                .because("a spectator has no unit; send commands on a player's stream");
            return Some(refusal(error, request_id));
        };
        let (command, (done, outcome)) =
            (Command { actions, request_id, turn, debug }, oneshot::channel());
        self.with_the_runner = Some(outcome);
        let wire = Arc::clone(self.wire);
        self.arena.post(Letter { player, command, outlet: id, wire, done }).await;
        None
    }

    /// Waits until the last command has its answer, so that answers keep their order.
    async fn finish_last_command(&mut self) {
        let Some(mut outcome) = self.with_the_runner.take() else { return };
        let is_free = match outcome.try_recv() {
            Err(TryRecvError::Empty) => {
                // Any job has the runner take the commands that wait for a step.
                Box::pin(self.arena.tell(|_| {})).await;
                outcome.await.ok()
            }
            done => done.ok(),
        };
        self.messages.refund((is_free == Some(true)).into(), self.rate());
    }
}

fn refusal(error: Error, request_id: Option<RequestId>) -> ServerMessage {
    ServerMessage::Error { error, request_id }
}
