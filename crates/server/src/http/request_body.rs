//! Reading to its end a body that a route left unread, as a refusal does.
//!
//! Else the connection would be closed under a client that is still sending, which would get a
//! reset in place of the refusal.

use std::{
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use axum::body::Body;
use bytes::Bytes;
use futures_util::StreamExt;
use hyper::body::{Body as HttpBody, Frame, Incoming, SizeHint};
use tokio::{runtime::Handle, time::timeout};

/// Past any of these, the connection is closed after all.
const MAX_BYTES: usize = 32 << 20;
const MAX_SILENCE: Duration = Duration::from_secs(2);
const MAX_TIME: Duration = Duration::from_secs(30);

/// Holds nothing once the body has ended.
pub(crate) struct DrainOnDrop(Option<Incoming>);

impl DrainOnDrop {
    pub fn new(body: Incoming) -> Self {
        Self(Some(body))
    }
}

impl HttpBody for DrainOnDrop {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        let Some(body) = &mut self.0 else { return Poll::Ready(None) };
        let frame = ready!(Pin::new(body).poll_frame(context));
        if !matches!(frame, Some(Ok(_))) {
            self.0 = None;
        }
        Poll::Ready(frame)
    }

    fn is_end_stream(&self) -> bool {
        self.0.as_ref().is_none_or(Incoming::is_end_stream)
    }

    fn size_hint(&self) -> SizeHint {
        self.0.as_ref().map_or(SizeHint::with_exact(0), Incoming::size_hint)
    }
}

impl Drop for DrainOnDrop {
    fn drop(&mut self) {
        if let Some(body) = self.0.take().filter(|body| !body.is_end_stream())
            && let Ok(runtime) = Handle::try_current()
        {
            runtime.spawn(timeout(MAX_TIME, drain(body)));
        }
    }
}

async fn drain(body: Incoming) {
    let (mut pieces, mut bytes) = (Body::new(body).into_data_stream(), 0);
    while bytes < MAX_BYTES
        && let Ok(Some(Ok(piece))) = timeout(MAX_SILENCE, pieces.next()).await
    {
        bytes += piece.len();
    }
}
