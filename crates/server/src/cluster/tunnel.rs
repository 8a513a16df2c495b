//! A client's WebSocket, passed on to its arena's owner byte for byte.

use std::{io, time::Duration};

use axum::http::Extensions;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use prometheus_client::metrics::gauge::Gauge;
use tickpit_protocol::CLOSE_RESTARTING;
use tickpit_websocket::FramePosition;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader, copy_buf, split},
    time::timeout,
};
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, frame::Frame};

/// A frame usually fits in the first, and a command in the second.
const DOWNWARD_BYTES: usize = 8 << 10;
const UPWARD_BYTES: usize = 1 << 10;

const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Tunnel {
    /// The extensions of the client's request. They keep its connection counted as open.
    pub client: Extensions,
    pub owner: OnUpgrade,
    pub open_tunnels: Gauge,
}

impl Tunnel {
    /// Ends when either side closes. If `cut_off` comes first, the client is told to connect again.
    pub async fn run(self, cut_off: impl Future<Output = ()>) {
        let Self { client: mut extensions, owner, open_tunnels } = self;
        let Some(client) = extensions.remove::<OnUpgrade>() else { return };
        let (Ok(client), Ok(owner)) = tokio::join!(client, owner) else { return };
        let (from_client, mut to_client) = split(TokioIo::new(client));
        let (from_owner, mut to_owner) = split(TokioIo::new(owner));
        let mut from_client = BufReader::with_capacity(UPWARD_BYTES, from_client);
        let mut position = FramePosition::default();
        open_tunnels.inc();
        let is_cut = tokio::select! {
            _ = pass_down(from_owner, &mut to_client, &mut position) => false,
            _ = copy_buf(&mut from_client, &mut to_owner) => false,
            () = cut_off => true,
        };
        open_tunnels.dec();
        drop(to_owner);
        let closing = async {
            if is_cut && position.is_between_frames() {
                to_client.write_all(&restarting()).await?;
            }
            to_client.shutdown().await?;
            // A close with unread bytes would wipe what the client has not read.
            copy_buf(&mut from_client, &mut tokio::io::sink()).await
        };
        _ = timeout(CLOSE_TIMEOUT, closing).await;
    }
}

async fn pass_down(
    mut owner: impl AsyncRead + Unpin,
    client: &mut (impl AsyncWrite + Unpin),
    position: &mut FramePosition,
) -> io::Result<()> {
    let mut buffer = vec![0; DOWNWARD_BYTES];
    loop {
        let count = owner.read(&mut buffer).await?;
        if count == 0 {
            return Ok(());
        }
        let mut rest = &buffer[..count];
        while !rest.is_empty() {
            let (written, unwritten) = rest.split_at(client.write(rest).await?);
            position.pass(written);
            rest = unwritten;
        }
    }
}

fn restarting() -> Vec<u8> {
    let reason = "a node is leaving; connect again".into();
    let close = Frame::close(Some(CloseFrame { code: CLOSE_RESTARTING.into(), reason }));
    let mut bytes = Vec::new();
    _ = close.format(&mut bytes);
    bytes
}
