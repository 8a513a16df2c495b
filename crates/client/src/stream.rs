//! A player's WebSocket.

use std::{io, time::Duration};

use futures_util::{SinkExt, StreamExt, future::BoxFuture};
use tickpit_protocol::{CLOSE_RESTARTING, ClientMessage, FrameOptions, Joined, ServerMessage};
use tokio::{
    net::{TcpSocket, TcpStream},
    time::timeout,
};
use tokio_tungstenite::{
    Connector, MaybeTlsStream, WebSocketStream, client_async_tls_with_config,
    tungstenite::{self, Message, Utf8Bytes, protocol::WebSocketConfig},
};

use url::Url;

use crate::{ClientError, tls};

/// A server pings every 15 s.
const LONGEST_SILENCE: Duration = Duration::from_secs(35);

#[derive(Debug, Clone, Copy)]
pub struct Buffers {
    /// The most that one read takes. Each read costs this much, however little has come.
    pub read_bytes: usize,
    /// The size of the socket's receive buffer, in place of the system's default.
    pub socket_bytes: Option<u32>,
}

impl Default for Buffers {
    fn default() -> Self {
        Self { read_bytes: 4 * 1024, socket_bytes: None }
    }
}

pub struct Stream(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Stream {
    /// Its first frame has all mail after `last_frame_id`, which is 0 for a seat that has read none.
    pub async fn open(
        seat: &Joined,
        options: FrameOptions,
        last_frame_id: u64,
    ) -> Result<Self, ClientError> {
        Self::open_with(seat, options, last_frame_id, Buffers::default()).await
    }

    /// Boxed, so that the handshake is compiled here and not in every caller's crate.
    pub fn open_with(
        seat: &Joined,
        options: FrameOptions,
        last_frame_id: u64,
        buffers: Buffers,
    ) -> BoxFuture<'_, Result<Self, ClientError>> {
        Box::pin(Self::handshake(seat, options, last_frame_id, buffers))
    }

    async fn handshake(
        seat: &Joined,
        options: FrameOptions,
        last_frame_id: u64,
        buffers: Buffers,
    ) -> Result<Self, ClientError> {
        let FrameOptions { tiles, action_debug, contact_feedback } = options;
        let url = format!(
            "{}&tiles={tiles}&actionDebug={action_debug}&contactFeedback={contact_feedback}\
             &lastFrameId={last_frame_id}",
            seat.stream_url
        );
        // The URL's query holds the token.
        let shown = seat.stream_url.split('?').next().unwrap_or_default();
        let address = Url::parse(shown).ok().filter(|url| ["ws", "wss"].contains(&url.scheme()));
        let address = address.ok_or_else(|| ClientError::BadUrl(shown.into()))?;
        let socket = connect(&address, buffers.socket_bytes).await;
        let socket = socket.map_err(|error| crate::unreachable(shown, &error))?;
        let config =
            WebSocketConfig::default().read_buffer_size(buffers.read_bytes).max_frame_size(None);
        let connector = if address.scheme() == "wss" {
            Connector::Rustls(tls::config()?)
        } else {
            Connector::Plain
        };
        let opening = client_async_tls_with_config(url, socket, Some(config), Some(connector));
        let opening = timeout(crate::REQUEST_TIMEOUT, opening);
        match opening.await.map_err(|error| crate::unreachable(shown, &error))? {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(tungstenite::Error::Http(response)) => Err(crate::refusal(
                response.status(),
                response.body().as_deref().unwrap_or_default(),
            )),
            Err(error) => Err(crate::unreachable(shown, &error)),
        }
    }

    pub async fn send(&mut self, message: &ClientMessage) -> Result<(), ClientError> {
        let text = serde_json::to_string(message).map_err(ClientError::Garbled)?;
        self.0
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
                Some(patience) => timeout(patience, self.0.next()).await,
                None => Ok(self.0.next().await),
            };
            let Ok(next) = next else { break "the server has gone silent".into() };
            match next {
                Some(Ok(Message::Text(text))) => return Ok(text),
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

/// Connects to the first of the host's addresses that answers.
async fn connect(url: &Url, socket_bytes: Option<u32>) -> io::Result<TcpStream> {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let mut failure = io::Error::other("the host has no address");
    for address in
        tokio::net::lookup_host((host, url.port_or_known_default().unwrap_or(80))).await?
    {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_nodelay(true)?;
        socket_bytes.map_or(Ok(()), |bytes| socket.set_recv_buffer_size(bytes))?;
        match socket.connect(address).await {
            Ok(stream) => return Ok(stream),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}
