//! The envelope that every reply comes in.

use std::time::Duration;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use tickpit_protocol::{Error, ErrorCode, Refusal, Reply};

use crate::json::to_json;

pub(crate) type Answer = Result<Response, Refused>;

pub(crate) struct Refused {
    error: Error,
    retry_seconds: Option<u64>,
}

impl<E: Into<Error>> From<E> for Refused {
    fn from(error: E) -> Self {
        let error = error.into();
        let retry_seconds = match error.code {
            ErrorCode::QueueFull | ErrorCode::RateLimited | ErrorCode::Unavailable => Some(1),
            ErrorCode::ServerFull | ErrorCode::StorageFull => Some(10),
            _ => None,
        };
        Self { error, retry_seconds }
    }
}

impl Refused {
    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_seconds: Some(wait.as_secs() + 1), ..self }
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let code = self.error.code;
        let status =
            StatusCode::from_u16(code.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = json(status, to_json(&Refusal { ok: false, error: self.error }));
        let challenge = (status == StatusCode::UNAUTHORIZED)
            .then(|| (header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")));
        let retry = self.retry_seconds.map(|seconds| (header::RETRY_AFTER, seconds.into()));
        response.headers_mut().extend(challenge.or(retry));
        response.extensions_mut().insert(code);
        response
    }
}

pub(crate) fn ok(data: impl Serialize) -> Answer {
    with_status(StatusCode::OK, data)
}

pub(crate) fn with_status(status: StatusCode, data: impl Serialize) -> Answer {
    Ok(json(status, to_json(&Reply { ok: true, data })))
}

pub(crate) fn json(status: StatusCode, body: Vec<u8>) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body).into_response()
}
