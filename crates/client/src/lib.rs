//! A typed client for a tickpit server. It uses the public protocol and nothing else.

mod stream;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Url;
use serde::{Serialize, de::DeserializeOwned};
pub use stream::Stream;
use tickpit_protocol::{JoinRequest, Joined, PlayRequest, Refusal, Reply};

const PATIENCE: std::time::Duration = std::time::Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("`{0}` is not a server's address; write one like http://127.0.0.1:7700")]
    BadUrl(String),
    #[error("cannot reach {url} ({cause}); check the address, and that `tickpit serve` is running")]
    Unreachable { url: String, cause: String },
    #[error("the server refused: {0}")]
    Refused(tickpit_protocol::Error),
    #[error("the server's answer is not tickpit's ({0}); check the address")]
    Garbled(serde_json::Error),
    #[error("the server closed the stream: {0}")]
    Closed(String),
    #[error("the connection dropped: {0}")]
    Dropped(String),
}

impl ClientError {
    /// Whether the same call may work a little later, as after a restart of the server.
    pub fn may_pass(&self) -> bool {
        match self {
            Self::Unreachable { .. } | Self::Dropped(_) => true,
            Self::Refused(error) => matches!(error.code.http_status(), 429 | 503),
            Self::BadUrl(_) | Self::Garbled(_) | Self::Closed(_) => false,
        }
    }
}

pub struct Client {
    http: reqwest::Client,
    base: Url,
}

impl Client {
    /// A client of the server at an `http://` address. The scheme may be left out.
    pub fn new(address: &str) -> Result<Self, ClientError> {
        let scheme = if address.contains("://") { "" } else { "http://" };
        let base = Url::parse(&format!("{scheme}{}/", address.trim_end_matches('/'))).ok();
        let base = base
            .filter(|base| base.scheme() == "http")
            .ok_or_else(|| ClientError::BadUrl(address.into()))?;
        Ok(Self { http: reqwest::Client::new(), base })
    }

    pub async fn play(&self, request: &PlayRequest) -> Result<Joined, ClientError> {
        self.post("api/play", request).await
    }

    pub async fn join(&self, arena_id: &str, request: &JoinRequest) -> Result<Joined, ClientError> {
        self.post(
            &format!("api/arenas/{}/players", utf8_percent_encode(arena_id, NON_ALPHANUMERIC)),
            request,
        )
        .await
    }

    async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T, ClientError> {
        let unreachable = |error: reqwest::Error| unreachable(self.base.as_str(), &error);
        let request = self.http.post(format!("{}{path}", self.base)).json(body).timeout(PATIENCE);
        let response = request.send().await.map_err(unreachable)?;
        let succeeded = response.status().is_success();
        let body = response.bytes().await.map_err(unreachable)?;
        if !succeeded {
            return Err(refusal(&body));
        }
        serde_json::from_slice(&body)
            .map(|reply: Reply<T>| reply.data)
            .map_err(ClientError::Garbled)
    }
}

fn refusal(body: &[u8]) -> ClientError {
    serde_json::from_slice(body)
        .map_or_else(ClientError::Garbled, |refusal: Refusal| ClientError::Refused(refusal.error))
}

/// Names the deepest cause, which is the one that says what to mend.
fn unreachable(url: &str, error: &dyn std::error::Error) -> ClientError {
    let deepest = std::iter::successors(Some(error), |error| error.source()).last();
    ClientError::Unreachable { url: url.into(), cause: deepest.unwrap_or(error).to_string() }
}
