//! A seat's connection, over either transport. Waiting on one may be given up at any moment, and
//! loses nothing.

use std::{collections::VecDeque, sync::Arc};

use futures_util::future::BoxFuture;
use serde::Deserialize;
use tickpit_client::{Buffers, Client, ClientError, Stream};
use tickpit_protocol::{
    Command, CommandId, ErrorCode, Frame, FrameOptions, FrameReply, Joined, Reply, RequestId,
    ServerMessage, TilesMode,
};

use crate::{Plan, Transport, frames::FrameReader, plan::Habits};

/// Small enough that the server soon feels a slow reader.
const SLOW_READERS_SOCKET_BYTES: u32 = 8 * 1024;
const LARGE_FRAMES_READ_BYTES: usize = 128 * 1024;

const FRAME_OPENING: &str = r#"{"type":"player-frame","#;

pub(crate) enum Incoming {
    /// With its length in bytes.
    Frame(Box<Frame>, usize),
    Ack {
        request: u64,
        command_id: CommandId,
    },
    Refusal {
        request: Option<u64>,
        code: ErrorCode,
    },
    Other,
}

pub(crate) struct Link {
    way: Way,
    /// Only where frames repeat their tiles.
    reader: Option<FrameReader>,
}

enum Way {
    Socket(Box<Stream>),
    Requests(Requests),
}

type Call<T> = BoxFuture<'static, Result<T, ClientError>>;

/// One poll and one command at a time, so that commands keep their order.
struct Requests {
    client: Client,
    seat: Arc<Joined>,
    query: String,
    tiles: TilesMode,
    poll: Option<Call<Vec<u8>>>,
    post: Option<(Option<u64>, Call<CommandId>)>,
    unsent: VecDeque<Command>,
}

impl Link {
    pub async fn open(
        client: &Client,
        seat: &Arc<Joined>,
        plan: &Plan,
        habits: Habits,
    ) -> Result<Self, ClientError> {
        let tiles = plan.tiles;
        let way = match plan.transport {
            Transport::Ws => {
                let mut buffers = Buffers::default();
                buffers.socket_bytes = habits.reads_slowly.then_some(SLOW_READERS_SOCKET_BYTES);
                if tiles == TilesMode::All && !habits.reads_slowly {
                    buffers.read_bytes = LARGE_FRAMES_READ_BYTES;
                }
                let options = FrameOptions { tiles, ..FrameOptions::default() };
                Way::Socket(Box::new(Stream::open_with(seat, options, buffers).await?))
            }
            Transport::Http => Way::Requests(Requests {
                client: client.clone(),
                seat: Arc::clone(seat),
                // A frame that was on its way when the last link dropped took its tiles with it.
                query: format!(
                    "tiles={}",
                    if tiles == TilesMode::Delta { TilesMode::All } else { tiles }
                ),
                tiles,
                poll: None,
                post: None,
                unsent: VecDeque::new(),
            }),
        };
        Ok(Self { way, reader: (tiles == TilesMode::All).then(FrameReader::default) })
    }

    pub async fn send(&mut self, command: Command) -> Result<(), ClientError> {
        match &mut self.way {
            Way::Socket(stream) => stream.send(&command.into()).await,
            Way::Requests(requests) => {
                requests.unsent.push_back(command);
                Ok(())
            }
        }
    }

    pub async fn next(&mut self) -> Result<Incoming, ClientError> {
        #[derive(Deserialize)]
        struct Message {
            frame: Frame,
        }
        let reader = &mut self.reader;
        let requests = match &mut self.way {
            Way::Requests(requests) => requests,
            Way::Socket(stream) => {
                let text = stream.receive_text().await?;
                if !text.starts_with(FRAME_OPENING) {
                    let message = serde_json::from_str(&text).map_err(ClientError::Garbled)?;
                    return Ok(Incoming::of(message, text.len()));
                }
                let frame = read(reader, &text, |message: Message| message.frame)?;
                return Ok(Incoming::Frame(frame, text.len()));
            }
        };
        requests.begin_calls();
        let (Some(poll), post) = (&mut requests.poll, &mut requests.post) else {
            return Ok(Incoming::Other);
        };
        let is_posting = post.is_some();
        tokio::select! {
            Some((request, outcome)) = async {
                let (request, call) = post.as_mut()?;
                Some((*request, call.await))
            }, if is_posting => {
                requests.post = None;
                Incoming::of_reply(request, outcome)
            }
            body = poll => {
                requests.poll = None;
                let text = String::from_utf8(body?).unwrap_or_default();
                let frame = read(reader, &text, |reply: Reply<FrameReply>| reply.data.frame)?;
                requests.query = format!(
                    "tiles={}&afterTick={}&baselineRevision={}",
                    requests.tiles, frame.state.tick, frame.arena_baseline_revision
                );
                Ok(Incoming::Frame(frame, text.len()))
            }
        }
    }
}

fn read<T: serde::de::DeserializeOwned>(
    reader: &mut Option<FrameReader>,
    text: &str,
    open: impl FnOnce(T) -> Frame,
) -> Result<Box<Frame>, ClientError> {
    let frame = match reader {
        Some(reader) => reader.read(text.as_bytes(), open),
        None => serde_json::from_str(text).map(open),
    };
    frame.map(Box::new).map_err(ClientError::Garbled)
}

impl Requests {
    fn begin_calls(&mut self) {
        if self.poll.is_none() {
            let (client, seat, query) =
                (self.client.clone(), self.seat.clone(), self.query.clone());
            self.poll = Some(Box::pin(async move { client.frame_text(&seat, &query).await }));
        }
        if self.post.is_none()
            && let Some(command) = self.unsent.pop_front()
        {
            let (client, seat) = (self.client.clone(), self.seat.clone());
            let request = number_of(command.request_id.as_ref());
            self.post = Some((request, Box::pin(async move { client.act(&seat, &command).await })));
        }
    }
}

impl Incoming {
    fn of(message: ServerMessage, bytes: usize) -> Self {
        match message {
            ServerMessage::PlayerFrame { frame } => Self::Frame(frame, bytes),
            ServerMessage::Ack { command_id, request_id } => number_of(request_id.as_ref())
                .map_or(Self::Other, |request| Self::Ack { request, command_id }),
            ServerMessage::Error { error, request_id } => {
                Self::Refusal { request: number_of(request_id.as_ref()), code: error.code }
            }
            _ => Self::Other,
        }
    }

    fn of_reply(
        request: Option<u64>,
        outcome: Result<CommandId, ClientError>,
    ) -> Result<Self, ClientError> {
        match outcome {
            Ok(command_id) => {
                Ok(request.map_or(Self::Other, |request| Self::Ack { request, command_id }))
            }
            // Such a command may still take effect, so it is resent on a new link.
            Err(error) if error.code() == Some(ErrorCode::Unavailable) => Err(error),
            Err(error) => error.code().map(|code| Self::Refusal { request, code }).ok_or(error),
        }
    }
}

fn number_of(request: Option<&RequestId>) -> Option<u64> {
    match request? {
        RequestId::Number(number) => Some(*number),
        RequestId::Text(_) => None,
    }
}
