//! A WebSocket, of a player or a spectator.

use std::{io, sync::Arc, time::Duration};

use futures_util::{SinkExt, StreamExt};
use hyper::header::{HeaderValue, SEC_WEBSOCKET_EXTENSIONS};
use rustls::pki_types::ServerName;
use tickpit_protocol::{CLOSE_RESTARTING, ClientMessage, FrameOptions, Joined, ServerMessage};
use tickpit_websocket::{DeflateAsBinary, EXTENSION, Inflater};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    time::timeout,
};
use tokio_rustls::TlsConnector;
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{self, Message, Utf8Bytes, client::IntoClientRequest, protocol::WebSocketConfig},
};
use url::Url;

use crate::{Call, ClientError, host_of, is_local, tls};

/// A server pings every 15 s.
const LONGEST_SILENCE: Duration = Duration::from_secs(35);
const MAX_MESSAGE_BYTES: usize = 64 << 20;

pub trait Connection: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Connection for T {}

#[derive(Clone)]
pub struct StreamOptions {
    /// By default a stream is compact unless its server is on this machine, where bytes cost less than time.
    pub is_compact: Option<bool>,
    /// For a player's stream.
    pub frames_per_second: Option<f64>,
    /// The most that one read takes. Each read costs this much, however little has come.
    pub read_bytes: usize,
    /// Puts something between the stream and its socket.
    pub wrap: Arc<dyn Fn(TcpStream) -> Box<dyn Connection> + Send + Sync>,
}

impl Default for StreamOptions {
    fn default() -> Self {
        let wrap = Arc::new(|socket| Box::new(socket) as _);
        Self { is_compact: None, frames_per_second: None, read_bytes: 4 * 1024, wrap }
    }
}

pub struct Stream {
    socket: WebSocketStream<DeflateAsBinary<Box<dyn Connection>>>,
    /// If the server has agreed to compress.
    inflater: Option<Inflater>,
}

impl Stream {
    /// Its first frame has all mail after `last_frame_id`, which is 0 for a seat that has read none.
    pub async fn open(
        seat: &Joined,
        frames: FrameOptions,
        last_frame_id: u64,
    ) -> Result<Self, ClientError> {
        Self::open_with(seat, frames, last_frame_id, &StreamOptions::default()).await
    }

    pub fn open_with<'a>(
        seat: &Joined,
        FrameOptions { tiles, action_debug, contact_feedback }: FrameOptions,
        last_frame_id: u64,
        options: &'a StreamOptions,
    ) -> Call<'a, Self> {
        let rate = options.frames_per_second.map(|rate| format!("&framesPerSecond={rate}"));
        let url = format!(
            "{}&tiles={tiles}&actionDebug={action_debug}&contactFeedback={contact_feedback}\
             &lastFrameId={last_frame_id}{}",
            seat.stream_url,
            rate.unwrap_or_default()
        );
        Box::pin(Self::handshake(url, options))
    }

    /// The URL has a query, which holds the token.
    pub(crate) async fn handshake(
        url: String,
        options: &StreamOptions,
    ) -> Result<Self, ClientError> {
        let shown = url.split('?').next().unwrap_or_default();
        let bad_url = || ClientError::BadUrl(shown.into());
        let address = Url::parse(shown).ok().filter(|url| ["ws", "wss"].contains(&url.scheme()));
        let address = address.ok_or_else(bad_url)?;
        let is_compact = options.is_compact.unwrap_or(!is_local(&address));
        let request =
            format!("{url}{}", if is_compact { "&compact=1" } else { "" }).into_client_request();
        let mut request = request.map_err(|_| bad_url())?;
        let offer = (SEC_WEBSOCKET_EXTENSIONS, HeaderValue::from_static(EXTENSION));
        request.headers_mut().extend(is_compact.then_some(offer));
        let tls = (address.scheme() == "wss").then(tls::config).transpose()?;
        let config = WebSocketConfig::default()
            .read_buffer_size(options.read_bytes)
            .max_frame_size(None)
            .max_message_size(Some(MAX_MESSAGE_BYTES));
        let opening = async {
            let connection = connect(&address, tls.map(TlsConnector::from), options).await?;
            let connection = DeflateAsBinary::before_handshake(connection, is_compact);
            client_async_with_config(request, connection, Some(config)).await
        };
        let opening = timeout(crate::REQUEST_TIMEOUT, opening);
        match opening.await.map_err(|error| crate::unreachable(shown, &error))? {
            Ok((socket, reply)) => {
                let inflater =
                    reply.headers().contains_key(SEC_WEBSOCKET_EXTENSIONS).then(Inflater::default);
                Ok(Self { socket, inflater })
            }
            Err(tungstenite::Error::Http(response)) => Err(crate::refusal(
                response.status(),
                response.body().as_deref().unwrap_or_default(),
            )),
            Err(error) => Err(crate::unreachable(shown, &error)),
        }
    }

    /// The bytes that have come since the last call, as they were on the wire but for TLS.
    pub fn take_bytes_read(&mut self) -> u64 {
        self.socket.get_mut().take_bytes_read()
    }

    pub async fn send(&mut self, message: &ClientMessage) -> Result<(), ClientError> {
        let text = serde_json::to_string(message).map_err(ClientError::Garbled)?;
        self.socket
            .send(Message::text(text))
            .await
            .map_err(|error| ClientError::Dropped(error.to_string()))
    }

    pub async fn receive(&mut self) -> Result<ServerMessage, ClientError> {
        crate::parse_message(self.receive_text().await?.as_bytes())
    }

    /// As `receive`, and it gives up on a connection that has died without a word, as when a router restarts.
    pub async fn receive_unless_silent(&mut self) -> Result<ServerMessage, ClientError> {
        crate::parse_message(self.next_text(Some(LONGEST_SILENCE)).await?.as_bytes())
    }

    /// The next message, not yet parsed.
    pub async fn receive_text(&mut self) -> Result<Utf8Bytes, ClientError> {
        self.next_text(None).await
    }

    async fn next_text(&mut self, patience: Option<Duration>) -> Result<Utf8Bytes, ClientError> {
        let reason = loop {
            let next = match patience {
                Some(patience) => timeout(patience, self.socket.next()).await,
                None => Ok(self.socket.next().await),
            };
            let Ok(next) = next else { break "the server has gone silent".into() };
            match next {
                Some(Ok(Message::Text(text))) => return Ok(text),
                Some(Ok(Message::Binary(payload))) => {
                    let text = self
                        .inflater
                        .as_mut()
                        .and_then(|it| it.inflate(&payload, MAX_MESSAGE_BYTES).ok());
                    match text.and_then(|text| text.try_into().ok()) {
                        Some(text) => return Ok(text),
                        None => break "a message was neither text nor compressed text".into(),
                    }
                }
                Some(Ok(Message::Close(Some(close)))) if close.code == CLOSE_RESTARTING.into() => {
                    break close.reason.to_string();
                }
                Some(Ok(Message::Close(Some(close)))) => {
                    return Err(ClientError::Closed(close.code.into(), close.reason.to_string()));
                }
                Some(Ok(Message::Close(None))) | None => break "the server hung up".into(),
                Some(Err(error)) => break error.to_string(),
                Some(Ok(_)) => {}
            }
        };
        Err(ClientError::Dropped(reason))
    }
}

async fn connect(
    url: &Url,
    tls: Option<TlsConnector>,
    options: &StreamOptions,
) -> io::Result<Box<dyn Connection>> {
    let host = host_of(url);
    let socket = TcpStream::connect((host, url.port_or_known_default().unwrap_or(80))).await?;
    socket.set_nodelay(true)?;
    let connection = (options.wrap)(socket);
    let Some(tls) = tls else { return Ok(connection) };
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    Ok(Box::new(tls.connect(name, connection).await?))
}
