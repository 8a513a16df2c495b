//! Turning a request into a WebSocket, whose sending side is a [`SocketWriter`].

use std::{convert::Infallible, io::ErrorKind, mem::MaybeUninit, sync::Arc};

use axum::{
    body::Body,
    extract::FromRequestParts,
    http::{HeaderValue, Request, header::SEC_WEBSOCKET_EXTENSIONS, request::Parts},
    response::Response,
};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use socket2::SockRef;
use tickpit_protocol::{Error, ErrorCode};
use tickpit_websocket::{Agreement, DeflateAsBinary};
use tokio::{
    io::{Join, join},
    net::{TcpStream, tcp::OwnedReadHalf},
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        handshake::server::create_response_with_body,
        protocol::{Role, WebSocketConfig},
    },
};

use super::writer::{Controls, SocketWriter};

/// Each read clears this much first, and each connection holds it. A command is far smaller.
const READ_BUFFER_BYTES: usize = 1024;

/// A longer message closes its socket. One between this and the command limit only gets an error.
const MAX_MESSAGE_BYTES: usize = 1024 * 1024;

pub(crate) type WebSocket = WebSocketStream<Join<DeflateAsBinary<OwnedReadHalf>, Controls>>;

pub(crate) struct Handshake {
    /// Its refusal is held back, so that a wrong token is reported first.
    opening: Result<(OnUpgrade, Response), String>,
    /// How the client can take compressed messages, if it can.
    compression: Option<Agreement>,
}

impl<S: Sync> FromRequestParts<S> for Handshake {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let mut request = Request::new(());
        (*request.method_mut(), *request.version_mut()) = (parts.method.clone(), parts.version);
        request.headers_mut().clone_from(&parts.headers);
        let response = create_response_with_body(&request, Body::empty);
        let mut offers = request.headers().get_all(SEC_WEBSOCKET_EXTENSIONS).iter();
        let compression = offers.find_map(|offers| Agreement::with(offers.to_str().ok()?));
        let opening = response.map_err(|cause| cause.to_string()).and_then(|response| {
            Ok((parts.extensions.remove().ok_or("this connection cannot be upgraded")?, response))
        });
        Ok(Self { opening, compression })
    }
}

impl Handshake {
    /// Returns the reply to send, and serves the socket once that is out. Most clients offer compression unasked,
    /// and it costs the server time, so it also takes `wants_compact`.
    pub fn accept<F: Future<Output = ()> + Send>(
        self,
        wants_compact: bool,
        serve: impl FnOnce(WebSocket, Arc<SocketWriter>) -> F + Send + 'static,
    ) -> Result<Response, Error> {
        let (upgrade, mut response) = self.opening.map_err(|cause| {
            ErrorCode::InvalidRequest.because(format!(
                "this route is a WebSocket ({cause}); open it with a WebSocket client"
            ))
        })?;
        let compression = self.compression.filter(|_| wants_compact);
        let agreed = compression.and_then(|it| HeaderValue::try_from(it.reply()).ok());
        response.headers_mut().extend(agreed.map(|agreed| (SEC_WEBSOCKET_EXTENSIONS, agreed)));
        tokio::spawn(async move {
            if let Some((socket, writer)) = open(upgrade, compression).await {
                serve(socket, writer).await;
            }
        });
        Ok(response)
    }
}

async fn open(
    upgrade: OnUpgrade,
    compression: Option<Agreement>,
) -> Option<(WebSocket, Arc<SocketWriter>)> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    let connection = parts.io.into_inner();
    // A client that tired of waiting for this server may have connected again since. Serving the
    // handshake that it left behind would empty its mailbox, and take the seat from its live socket.
    if parts.read_buf.is_empty() && has_hung_up(&connection) {
        return None;
    }
    let (reading, writing) = connection.into_split();
    let writer = SocketWriter::new(writing, compression.map(Agreement::deflater));
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(0)
        .max_frame_size(Some(MAX_MESSAGE_BYTES))
        .max_message_size(Some(MAX_MESSAGE_BYTES));
    let mut early = parts.read_buf.to_vec();
    let reading = DeflateAsBinary::after_handshake(reading, compression.is_some(), &mut early);
    let both = join(reading, Controls(Arc::clone(&writer)));
    Some((
        WebSocketStream::from_partially_read(both, early, Role::Server, Some(config)).await,
        writer,
    ))
}

fn has_hung_up(connection: &TcpStream) -> bool {
    let peeked = SockRef::from(connection).peek(&mut [MaybeUninit::uninit()]);
    peeked.map_or_else(|error| error.kind() != ErrorKind::WouldBlock, |count| count == 0)
}
