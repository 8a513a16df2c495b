//! Playing one match to its end, for a caller that is not async.

use std::time::Duration;

use tickpit_protocol::{
    Action, Command, Error, ErrorCode, Frame, FrameOptions, JoinRequest, Joined, MatchResult,
    PlayRequest, ServerMessage, TilesMode,
};

use crate::{Client, ClientError, Reconnect, Stream};

/// Long enough for a restart of the server.
const RECONNECT_LIMIT: Duration = Duration::from_secs(60);

/// How to get a seat.
pub enum SeatSource {
    /// In this arena.
    Join { arena_id: String, request: JoinRequest },
    /// In an open lobby of a template, or in a new one.
    Play(PlayRequest),
}

/// What [`play_match`] calls as the match goes on.
pub trait MatchHandler {
    fn on_seated(&mut self, seat: &Joined);

    /// Takes a frame, whose tiles are a delta, and returns the actions to send, if any.
    fn on_frame(&mut self, frame: Frame) -> Option<Vec<Action>>;

    fn on_refused_command(&mut self, error: &Error);
}

/// Takes a seat and blocks until its match ends. Reconnects if the connection drops.
pub fn play_match(
    client: &Client,
    request: &SeatSource,
    handler: &mut dyn MatchHandler,
) -> Result<MatchResult, ClientError> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(ClientError::Runtime)?.block_on(async {
        let seat = match request {
            SeatSource::Join { arena_id, request } => client.join(arena_id, request).await?,
            SeatSource::Play(request) => client.play(request).await?,
        };
        handler.on_seated(&seat);
        let (mut reconnect, mut last_frame_id) = (Reconnect::within(RECONNECT_LIMIT), 0);
        loop {
            match play_on_one_stream(&seat, handler, &mut reconnect, &mut last_frame_id).await {
                Ok(result) => return Ok(result),
                Err(error) => reconnect.wait_after(error).await?,
            }
        }
    })
}

async fn play_on_one_stream(
    seat: &Joined,
    handler: &mut dyn MatchHandler,
    reconnect: &mut Reconnect,
    last_frame_id: &mut u64,
) -> Result<MatchResult, ClientError> {
    let options = FrameOptions { tiles: TilesMode::Delta, ..FrameOptions::default() };
    let mut stream = Stream::open(seat, options, *last_frame_id).await?;
    reconnect.connected();
    loop {
        match stream.receive().await? {
            ServerMessage::PlayerFrame { frame } => {
                let turn = frame.state.turn;
                *last_frame_id = frame.state.frame_id.unwrap_or(*last_frame_id);
                if let Some(actions) = handler.on_frame(*frame) {
                    stream.send(&Command { turn, ..Command::new(actions) }.into()).await?;
                }
            }
            ServerMessage::MatchEnded { result } => return Ok(*result),
            // A turn can always end while its command is on the way, so that is not reported.
            ServerMessage::Error { error, .. } if error.code != ErrorCode::StaleTurn => {
                handler.on_refused_command(&error);
            }
            _ => {}
        }
    }
}
