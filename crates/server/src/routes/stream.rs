//! One WebSocket, of a player or a spectator: the only place that waits on that client.

use std::{cell::RefCell, sync::Arc, time::Duration};

use futures_util::{SinkExt, StreamExt};
use tickpit_protocol::{
    CLOSE_GONE, CLOSE_RESTARTING, ClientMessage, Command, Error, ErrorCode, RequestId,
    ServerMessage,
};
use tickpit_websocket::{InflateError, Inflater};
use tokio::{
    sync::oneshot::{self, error::TryRecvError},
    time::{Instant, Interval, interval_at, sleep, timeout},
};
use tokio_tungstenite::tungstenite::{
    Message,
    protocol::{CloseFrame, frame::coding::CloseCode},
};

use super::App;
use crate::{
    http::{MAX_COMMAND_BYTES, too_large},
    json::to_json,
    rate_limit::RateLimit,
    runner::{ArenaHandle, SocketCommand, StreamKind},
    socket::{Closing, SocketWriter, WebSocket},
};

/// A whole second's messages may come at once.
const MESSAGE_BURST: Duration = Duration::from_millis(999);

/// After a message that is over the rate the socket is not read for this long, so that a flood
/// costs little and backs up to its sender.
const FLOOD_PAUSE: Duration = Duration::from_millis(1);

/// Past the rate, a compressed message is inflated only if it is this short, to find its `requestId`.
const FLOOD_BYTES: usize = 1024;

/// How long to wait for the client's own close, so that a reset does not wipe what it has not read.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// Well under the 60 s after which a proxy drops an idle socket.
const PING_PERIOD: Duration = Duration::from_secs(15);
const UNREADABLE: &str = "a message was too long, or not valid WebSocket";

/// For a close that the client began.
pub(super) const NO_REASON: Closing = (1000, "");

/// How a stream ends: with a close, or with the connection already lost.
pub(super) type Ending = Option<Closing>;

/// `_held` counts the connection as open, and against its address, until the stream has ended.
pub(super) async fn serve(
    mut socket: WebSocket,
    writer: Arc<SocketWriter>,
    app: Arc<App>,
    arena: ArenaHandle,
    kind: StreamKind,
    _held: impl Send,
) {
    let shared = Arc::clone(&writer);
    let ending = match arena.call(move |runner| runner.connect(kind, shared)).await {
        Err(error) if error.code == ErrorCode::Unavailable => {
            Some((CLOSE_RESTARTING, "the server cannot serve this now; connect again"))
        }
        Err(_) => Some((CLOSE_GONE, "the arena or the seat is gone")),
        Ok(id) => {
            app.metrics.streams.inc();
            let mut stream = Stream {
                socket: &mut socket,
                writer: &writer,
                app: &app,
                arena: &arena,
                kind,
                id,
                opened: Instant::now(),
                messages: RateLimit::default(),
                last_command: None,
            };
            let Err(ending) = stream.run().await;
            writer.close(ending.unwrap_or(NO_REASON));
            arena.tell(move |runner| runner.disconnect(id)).await;
            app.metrics.streams.dec();
            ending
        }
    };
    Box::pin(close(socket, &writer, ending)).await;
}

/// When to ping a stream, and to look whether its client still reads.
pub(super) fn ping_timer(app: &App) -> Interval {
    let period = PING_PERIOD.min(app.limits.client_timeout.max(Duration::from_secs(2)) / 2);
    interval_at(Instant::now() + period, period)
}

/// Sends the close, if the connection is still there.
pub(super) async fn close(mut socket: WebSocket, writer: &SocketWriter, ending: Ending) {
    if let Some((code, reason)) = ending {
        let closing = async {
            _ = socket.close(Some(CloseFrame { code: code.into(), reason: reason.into() })).await;
            _ = writer.flush().await;
            while let Some(Ok(_)) = socket.next().await
                && !writer.has_backlog()
            {}
        };
        _ = timeout(CLOSE_TIMEOUT, closing).await;
    }
}

struct Stream<'a> {
    socket: &'a mut WebSocket,
    writer: &'a Arc<SocketWriter>,
    app: &'a App,
    arena: &'a ArenaHandle,
    kind: StreamKind,
    id: u64,
    opened: Instant,
    messages: RateLimit,
    /// Says whether the last command, which the runner answers itself, is exempt from the rate. It is
    /// not waited for until the next message comes, and by then it is nearly always ready.
    last_command: Option<oneshot::Receiver<bool>>,
}

impl Stream<'_> {
    async fn run(&mut self) -> Result<std::convert::Infallible, Ending> {
        let mut pings = ping_timer(self.app);
        loop {
            // No message is read behind a backlog, so a client that never reads piles up no replies.
            if self.writer.has_backlog() {
                Box::pin(self.flush()).await?;
            }
            if let Some(closing) = self.writer.closing() {
                return Err(Some(closing));
            }
            tokio::select! {
                () = self.writer.work() => {}
                _ = pings.tick() => match self.writer.unread_for() > self.app.limits.client_timeout {
                    true => return Err(None),
                    false => self.writer.keep_alive(),
                },
                incoming = self.socket.next() => match incoming {
                    Some(Ok(message)) => self.take(message).await?,
                    Some(Err(_)) => return Err(Some((CloseCode::Policy.into(), UNREADABLE))),
                    None => return Err(None),
                },
            }
        }
    }

    async fn flush(&mut self) -> Result<(), Ending> {
        let flushing = timeout(self.app.limits.client_timeout, self.writer.flush());
        if flushing.await.or(Err(None))?.or(Err(None))? {
            self.ask_for_a_frame().await;
        }
        Ok(())
    }

    async fn ask_for_a_frame(&mut self) {
        let id = self.id;
        Box::pin(self.arena.tell(move |runner| runner.offer_frame(id))).await;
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
        // The server has asked for this pong, so it counts against no rate.
        if let Message::Pong(payload) = &message
            && let Some(is_owed) = self.writer.note_pong(payload)
        {
            if is_owed {
                self.ask_for_a_frame().await;
            }
            return Ok(());
        }
        self.finish_last_command().await;
        let weight = message.len().div_ceil(MAX_COMMAND_BYTES).max(1) as u32;
        let admission = self.admit(weight);
        let is_flood = admission.is_err();
        let refused = match message {
            Message::Text(_) | Message::Binary(_) if message.len() > MAX_COMMAND_BYTES => {
                Some(refusal(too_large(MAX_COMMAND_BYTES), None))
            }
            Message::Text(text) => self.take_text(text.as_bytes(), admission).await,
            Message::Binary(payload) => match self
                .inflate(&payload, if is_flood { FLOOD_BYTES } else { MAX_COMMAND_BYTES })
            {
                Ok(text) => Box::pin(self.take_text(&text, admission)).await,
                Err(error) => Some(refusal(admission.err().unwrap_or(error), None)),
            },
            // The library has the pong ready.
            Message::Ping(_) => self.socket.flush().await.map(|()| None).or(Err(None))?,
            Message::Close(_) => return Err(Some(NO_REASON)),
            Message::Pong(_) | Message::Frame(_) => None,
        };
        if let Some(refusal @ ServerMessage::Error { error, .. }) = &refused {
            self.app.metrics.count_refusal(error.code);
            self.writer.send(&[&to_json(refusal)]);
        }
        if is_flood {
            Box::pin(sleep(FLOOD_PAUSE * weight)).await;
        }
        Ok(())
    }

    /// On a compact stream, a compressed message comes as a binary one.
    fn inflate(&self, payload: &[u8], max_bytes: usize) -> Result<Vec<u8>, Error> {
        thread_local! {
            static INFLATER: RefCell<Inflater> = RefCell::default();
        }
        let inflate = |inflater: &mut Inflater| {
            inflater.reset();
            if payload.len() > max_bytes {
                Err(InflateError::TooLong)
            } else {
                inflater.inflate(payload, max_bytes)
            }
        };
        match self.writer.is_compact().then(|| INFLATER.with_borrow_mut(inflate)) {
            Some(Ok(text)) => Ok(text),
            Some(Err(InflateError::TooLong)) => Err(too_large(MAX_COMMAND_BYTES)),
            Some(Err(InflateError::Invalid)) => Err(ErrorCode::InvalidRequest.because(
                "this is a binary message, or is wrongly compressed; send JSON as text, with no context takeover",
            )),
            None => Err(ErrorCode::InvalidRequest.because("this is a binary message; send JSON as text")),
        }
    }

    /// Returns a refusal, unless the runner will answer.
    async fn take_text(
        &mut self,
        text: &[u8],
        admission: Result<(), Error>,
    ) -> Option<ServerMessage> {
        match (admission, ClientMessage::read(text)) {
            (Ok(()), Ok(message)) => self.carry_out(message).await,
            (Ok(()), Err(refusal)) => Some(refusal),
            (
                Err(error),
                Ok(ClientMessage::Command { request_id, .. })
                | Err(ServerMessage::Error { request_id, .. }),
            ) => Some(refusal(error, request_id)),
            (Err(error), _) => Some(refusal(error, None)),
        }
    }

    async fn carry_out(&mut self, message: ClientMessage) -> Option<ServerMessage> {
        let id = self.id;
        let ClientMessage::Command { actions, request_id, turn, debug } = message else {
            let resyncing = Box::pin(self.arena.call(move |runner| runner.resync(id)));
            return resyncing.await.err().map(|error| refusal(error, None));
        };
        let StreamKind::Player { player, .. } = self.kind else {
            let error = ErrorCode::Forbidden
                .because("a spectator has no unit; send commands on a player's stream");
            return Some(refusal(error, request_id));
        };
        let (command, (done, outcome)) =
            (Command { actions, request_id, turn, debug }, oneshot::channel());
        self.last_command = Some(outcome);
        let writer = Arc::clone(self.writer);
        self.arena.submit(SocketCommand { player, command, stream_id: id, writer, done }).await;
        None
    }

    /// Waits until the last command has its answer, so that answers keep their order.
    async fn finish_last_command(&mut self) {
        let Some(mut outcome) = self.last_command.take() else { return };
        let is_exempt = match outcome.try_recv() {
            Err(TryRecvError::Empty) => {
                // Any job has the runner take the commands that wait for a step.
                Box::pin(self.arena.tell(|_| {})).await;
                outcome.await.ok()
            }
            done => done.ok(),
        };
        self.messages.refund((is_exempt == Some(true)).into(), self.rate());
    }
}

fn refusal(error: Error, request_id: Option<RequestId>) -> ServerMessage {
    ServerMessage::Error { error, request_id }
}
