//! Playing one match to its end, for a caller that is not async.

use std::{ops::ControlFlow, time::Duration};

use futures_util::FutureExt;
use tickpit_protocol::{
    ClientMessage, Error, ErrorCode, FrameOptions, JoinRequest, Joined, MatchResult, PlayRequest,
    ServerMessage, TilesMode,
};

use crate::{Client, ClientError, Reconnect, Stream};

/// Long enough for a restart of the server.
const RECONNECT_LIMIT: Duration = Duration::from_secs(60);

/// A handler is asked to answer after at most this many messages, however fast they come.
const MAX_MESSAGES_PER_ANSWER: usize = 64;

/// How to get a seat.
pub enum SeatSource {
    /// In this arena.
    Join { arena_id: String, request: JoinRequest },
    /// In an open lobby of a template, or in a new one.
    Play(PlayRequest),
    /// The one that has this token.
    Token(String),
    /// One that a league has given. An outage of any length is waited out.
    Seat(Joined),
}

/// What [`play_match`] calls as the match goes on.
pub trait MatchHandler {
    /// A frame's tiles are a delta.
    fn on_message(&mut self, message: ServerMessage);

    /// Called once all that has come has been read. Returns what to send, or breaks to stop playing.
    fn answer(&mut self) -> ControlFlow<(), Vec<ClientMessage>>;

    /// While this holds, [`Self::answer`] is called again without waiting for a message.
    fn is_thinking(&self) -> bool {
        false
    }
}

/// Takes a seat and blocks until its match ends. If the connection drops, it reconnects, and sends a
/// turn's command again if that was lost. There is no result if the handler stops first.
pub fn play_match(
    client: &Client,
    source: &SeatSource,
    handler: &mut dyn MatchHandler,
    on_seated: &dyn Fn(&Joined),
    on_refused_command: &dyn Fn(&Error),
) -> Result<Option<MatchResult>, ClientError> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(ClientError::Runtime)?.block_on(async {
        let seat = match source {
            SeatSource::Join { arena_id, request } => client.join(arena_id, request).await?,
            SeatSource::Play(request) => client.play(request).await?,
            SeatSource::Token(token) => client.seat_with(token).await?,
            SeatSource::Seat(seat) => seat.clone(),
        };
        on_seated(&seat);
        let mut reconnect = match source {
            SeatSource::Seat(_) => Reconnect::without_limit(),
            _ => Reconnect::within(RECONNECT_LIMIT),
        };
        let mut progress = Progress::default();
        loop {
            let played = play_on_one_stream(
                &seat,
                handler,
                on_refused_command,
                &mut reconnect,
                &mut progress,
            );
            match played.await {
                Ok(result) => return Ok(result),
                Err(error) => reconnect.wait_after(error).await?,
            }
        }
    })
}

/// What one stream leaves to the next.
#[derive(Default)]
struct Progress {
    last_frame_id: u64,
    /// With its turn, on the lockstep clock.
    last_command: Option<(u64, ClientMessage)>,
}

async fn play_on_one_stream(
    seat: &Joined,
    handler: &mut dyn MatchHandler,
    on_refused_command: &dyn Fn(&Error),
    reconnect: &mut Reconnect,
    Progress { last_frame_id, last_command }: &mut Progress,
) -> Result<Option<MatchResult>, ClientError> {
    let options = FrameOptions { tiles: TilesMode::Delta, ..FrameOptions::default() };
    let mut stream = Stream::open(seat, options, *last_frame_id).await?;
    reconnect.connected();
    loop {
        let mut next = if handler.is_thinking() {
            // This lets the runtime see what has come.
            tokio::task::yield_now().await;
            stream.receive().now_or_never().transpose()?
        } else {
            Some(stream.receive_unless_silent().await?)
        };
        let (mut room, mut awaited_turn) = (MAX_MESSAGES_PER_ANSWER, None);
        while let Some(message) = next.take() {
            match &message {
                ServerMessage::PlayerFrame { frame } => {
                    *last_frame_id = frame.state.frame_id.unwrap_or(*last_frame_id);
                    awaited_turn =
                        frame.state.turn.filter(|_| frame.state.awaiting_you == Some(true));
                }
                ServerMessage::MatchEnded { result } => {
                    let result = MatchResult::clone(result);
                    handler.on_message(message);
                    return Ok(Some(result));
                }
                // A turn can always end while its command is on the way, so that is not reported.
                ServerMessage::Error { error, .. } if error.code != ErrorCode::StaleTurn => {
                    on_refused_command(error)
                }
                _ => {}
            }
            handler.on_message(message);
            room -= 1;
            if room > 0 {
                next = stream.receive().now_or_never().transpose()?;
            }
        }
        // If the command is only still on its way, the server refuses the second.
        if let Some((_, lost)) = last_command.as_ref().filter(|it| Some(it.0) == awaited_turn) {
            stream.send(lost).await?;
        }
        let ControlFlow::Continue(messages) = handler.answer() else { return Ok(None) };
        for message in &messages {
            if let ClientMessage::Command { turn: Some(turn), .. } = message {
                *last_command = Some((*turn, message.clone()));
            }
            stream.send(message).await?;
        }
    }
}
