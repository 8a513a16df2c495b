//! A seat's connection, over either transport. Waiting on one may be given up at any moment, and
//! loses nothing.

use std::{collections::VecDeque, sync::Arc};

use futures_util::future::BoxFuture;
use tickpit_client::{Client, ClientError, Stream, compact_text, parse_frame_reply, parse_message};
use tickpit_protocol::{
    Command, CommandId, ErrorCode, FrameOptions, Joined, RequestId, ServerMessage, TilesMode,
};

use crate::{
    Plan, Transport,
    delay::Delay,
    frames::{FrameReader, Mail},
};

pub(crate) enum Incoming {
    /// With its length in bytes.
    Frame(Mail, usize),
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

pub(crate) enum Link {
    Socket(Box<Stream>),
    Requests(Box<Requests>),
}

type Call<T> = BoxFuture<'static, Result<T, ClientError>>;

/// One poll and one command at a time, so that commands keep their order.
pub(crate) struct Requests {
    client: Client,
    seat: Arc<Joined>,
    query: String,
    tiles: TilesMode,
    delay: Delay,
    bytes_read: u64,
    poll: Option<Call<Vec<u8>>>,
    post: Option<(Option<u64>, Call<CommandId>)>,
    unsent: VecDeque<Command>,
}

impl Link {
    pub async fn open(
        client: &Client,
        seat: &Arc<Joined>,
        plan: &Plan,
        last_frame_id: u64,
    ) -> Result<Self, ClientError> {
        let tiles = plan.tiles;
        Ok(match plan.transport {
            Transport::Ws => {
                let options = FrameOptions { tiles, ..FrameOptions::default() };
                Self::Socket(Box::new(
                    Stream::open_with(seat, options, last_frame_id, &plan.stream_options()).await?,
                ))
            }
            Transport::Http => Self::Requests(Box::new(Requests {
                client: client.clone(),
                seat: Arc::clone(seat),
                query: format!("tiles={tiles}&lastFrameId={last_frame_id}"),
                tiles,
                delay: plan.delay(),
                bytes_read: 0,
                poll: None,
                post: None,
                unsent: VecDeque::new(),
            })),
        })
    }

    /// The bytes that have come since the last call. Over HTTP those are only the bodies with frames.
    pub fn take_bytes_read(&mut self) -> u64 {
        match self {
            Self::Socket(stream) => stream.take_bytes_read(),
            Self::Requests(requests) => std::mem::take(&mut requests.bytes_read),
        }
    }

    pub async fn send(&mut self, command: Command) -> Result<(), ClientError> {
        match self {
            Self::Socket(stream) => stream.send(&command.into()).await,
            Self::Requests(requests) => {
                requests.unsent.push_back(command);
                Ok(())
            }
        }
    }

    pub async fn next(&mut self, reader: &mut FrameReader) -> Result<Incoming, ClientError> {
        let requests = match self {
            Self::Requests(requests) => requests,
            Self::Socket(stream) => {
                let text = stream.receive_text().await?;
                return Incoming::read(text.as_bytes(), reader, parse_message);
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
                let body = body?;
                requests.bytes_read += body.len() as u64;
                let incoming = Incoming::read(&body, reader, |text| {
                    Ok(ServerMessage::PlayerFrame { frame: Box::new(parse_frame_reply(text)?) })
                })?;
                if let Incoming::Frame(Mail { tick, .. }, _) = &incoming {
                    let (tiles, revision) = (requests.tiles, reader.baseline_revision());
                    requests.query = format!(
                        "tiles={tiles}&afterTick={tick}&baselineRevision={revision}&lastFrameId={}",
                        reader.last_frame_id
                    );
                }
                Ok(incoming)
            }
        }
    }
}

impl Requests {
    fn begin_calls(&mut self) {
        if self.poll.is_none() {
            let (client, seat, query) =
                (self.client.clone(), self.seat.clone(), self.query.clone());
            self.poll = Some(Box::pin(
                self.delay.around(async move { client.frame_text(&seat, &query).await }),
            ));
        }
        if self.post.is_none()
            && let Some(command) = self.unsent.pop_front()
        {
            let (client, seat) = (self.client.clone(), self.seat.clone());
            let request = number_of(command.request_id.as_ref());
            self.post = Some((
                request,
                Box::pin(self.delay.around(async move { client.act(&seat, &command).await })),
            ));
        }
    }
}

impl Incoming {
    fn read(
        text: &[u8],
        reader: &mut FrameReader,
        parse: fn(&[u8]) -> Result<ServerMessage, ClientError>,
    ) -> Result<Self, ClientError> {
        if let Some(mail) = reader.read(text) {
            return Ok(Self::Frame(mail, text.len()));
        }
        Ok(match parse(text)? {
            // Something on the way has rewritten it, with spaces or in another order.
            message @ ServerMessage::PlayerFrame { .. } => {
                let compact = compact_text(&message)?;
                reader.read(&compact).map_or(Self::Other, |mail| Self::Frame(mail, text.len()))
            }
            ServerMessage::Ack { command_id, request_id } => number_of(request_id.as_ref())
                .map_or(Self::Other, |request| Self::Ack { request, command_id }),
            ServerMessage::Error { error, request_id } => {
                Self::Refusal { request: number_of(request_id.as_ref()), code: error.code }
            }
            _ => Self::Other,
        })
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
