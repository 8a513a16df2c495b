//! A request's body. It has a time limit, and is read to its end if a route leaves it unread, as a
//! refusal does.
//!
//! Else the connection would be closed under a client that is still sending, which would get a
//! reset in place of the refusal.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use axum::{BoxError, body::Body};
use bytes::Bytes;
use futures_util::StreamExt;
use hyper::body::{Body as HttpBody, Frame, Incoming, SizeHint};
use tokio::{
    runtime::Handle,
    time::{Sleep, sleep, timeout},
};

/// Past any of these, the connection is closed after all.
const MAX_BYTES: usize = 32 << 20;
const MAX_SILENCE: Duration = Duration::from_secs(2);
const MAX_TIME: Duration = Duration::from_secs(30);

pub(crate) struct RequestBody {
    /// `None` once the body has ended.
    body: Option<Incoming>,
    time_limit: Duration,
    /// Set when the body is first waited for.
    deadline: Option<Pin<Box<Sleep>>>,
}

impl RequestBody {
    pub fn new(body: Incoming, time_limit: Duration) -> Self {
        Self { body: Some(body), time_limit, deadline: None }
    }
}

impl HttpBody for RequestBody {
    type Data = Bytes;
    /// Past the time limit, it is an [`io::Error`].
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let Self { body: Some(body), time_limit, deadline } = &mut *self else {
            return Poll::Ready(None);
        };
        let frame = match Pin::new(body).poll_frame(context) {
            Poll::Ready(frame) => frame.map(|frame| Ok(frame?)),
            Poll::Pending => {
                ready!(
                    deadline
                        .get_or_insert_with(|| Box::pin(sleep(*time_limit)))
                        .as_mut()
                        .poll(context)
                );
                Some(Err(io::Error::from(io::ErrorKind::TimedOut).into()))
            }
        };
        if !matches!(frame, Some(Ok(_))) {
            self.body = None;
        }
        Poll::Ready(frame)
    }

    fn is_end_stream(&self) -> bool {
        self.body.as_ref().is_none_or(Incoming::is_end_stream)
    }

    fn size_hint(&self) -> SizeHint {
        self.body.as_ref().map_or(SizeHint::with_exact(0), Incoming::size_hint)
    }
}

impl Drop for RequestBody {
    fn drop(&mut self) {
        if let Some(body) = self.body.take().filter(|body| !body.is_end_stream())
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
