//! A player's WebSocket.

use futures_util::{SinkExt, StreamExt};
use tickpit_protocol::{CLOSE_RESTARTING, ClientMessage, FrameOptions, Joined, ServerMessage};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{self, Message, protocol::WebSocketConfig},
};

use crate::ClientError;

const READ_BUFFER_BYTES: usize = 4 * 1024;

pub struct Stream(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Stream {
    pub async fn open(seat: &Joined, options: FrameOptions) -> Result<Self, ClientError> {
        let FrameOptions { tiles, action_debug, contact_feedback } = options;
        let url = format!(
            "{}&tiles={tiles}&actionDebug={action_debug}&contactFeedback={contact_feedback}",
            seat.stream_url
        );
        let config =
            WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES).max_frame_size(None);
        match connect_async_with_config(url, Some(config), true).await {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(tungstenite::Error::Http(response)) => {
                Err(crate::refusal(response.body().as_deref().unwrap_or_default()))
            }
            // The URL's query holds the token.
            Err(error) => Err(crate::unreachable(
                seat.stream_url.split('?').next().unwrap_or_default(),
                &error,
            )),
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
        let reason = loop {
            match self.0.next().await {
                Some(Ok(Message::Text(text))) => {
                    return serde_json::from_str(&text).map_err(ClientError::Garbled);
                }
                Some(Ok(Message::Close(Some(close)))) if close.code == CLOSE_RESTARTING.into() => {
                    break close.reason.to_string();
                }
                Some(Ok(Message::Close(Some(close)))) => {
                    return Err(ClientError::Closed(format!(
                        "{} (code {})",
                        close.reason, close.code
                    )));
                }
                Some(Ok(Message::Close(None))) | None => break "the server hung up".into(),
                Some(Err(error)) => break error.to_string(),
                Some(Ok(_)) => {}
            }
        };
        Err(ClientError::Dropped(reason))
    }
}
