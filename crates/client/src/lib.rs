//! A typed client for a tickpit server. It uses the public protocol and nothing else.

mod http;
mod league;
mod play;
mod reconnect;
mod stream;
mod tls;

use std::{error::Error, io, sync::Arc};

use futures_util::future::BoxFuture;
use http::{Http, HttpRequest};
use hyper::{Method, StatusCode};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
pub use play::{MatchHandler, SeatSource, play_match};
pub use reconnect::Reconnect;
use serde::de::DeserializeOwned;
pub use stream::{Connection, Stream, StreamOptions};
use tickpit_protocol::{
    ArenaSummary, Command, CommandId, Created, ErrorCode, Frame, FrameReply, Identified,
    JoinRequest, Joined, PlayRequest, Queued, Refusal, Reply, ServerMessage, TemplateSummary,
    TokenRole,
};
pub use url::Url;

/// A poll may take 30 s by design.
const REQUEST_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(40);

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("`{0}` is not a server's address; write one like http://127.0.0.1:7700")]
    BadUrl(String),
    #[error("the key or token has characters that none has; copy it again")]
    BadToken,
    #[error("cannot reach {url} ({cause}); check the address, and that `tickpit serve` is running")]
    Unreachable { url: String, cause: String },
    #[error(
        "cannot trust {url} ({cause}); check the address, or name its certificate in SSL_CERT_FILE"
    )]
    Untrusted { url: String, cause: String },
    #[error(
        "cannot read any root certificate ({0}); install the system's, or name one in SSL_CERT_FILE"
    )]
    NoRoots(String),
    #[error(
        "the address redirects ({0}); give the one that it leads to, which may begin with https://"
    )]
    Redirected(StatusCode),
    #[error("the server refused: {0}")]
    Refused(tickpit_protocol::Error),
    #[error("the server's answer is not tickpit's ({0}); check the address")]
    Garbled(serde_json::Error),
    #[error("the server closed the stream: {1} (code {0})")]
    Closed(u16, String),
    #[error("the connection dropped: {0}")]
    Dropped(String),
    #[error("cannot start the client: {0}")]
    Runtime(std::io::Error),
}

impl ClientError {
    /// Whether the same call may work a little later, as after a restart of the server.
    pub fn is_temporary(&self) -> bool {
        match self {
            Self::Unreachable { .. } | Self::Dropped(_) => true,
            Self::Refused(error) => matches!(error.code.http_status(), 429 | 503),
            _ => false,
        }
    }

    /// The code of a refusal.
    pub fn code(&self) -> Option<ErrorCode> {
        if let Self::Refused(error) = self { Some(error.code) } else { None }
    }

    /// A short label, for counting errors by kind.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::BadUrl(_) | Self::Unreachable { .. } | Self::Redirected(_) => "unreachable",
            Self::BadToken => "bad-token",
            Self::Untrusted { .. } | Self::NoRoots(_) => "untrusted",
            Self::Refused(error) => error.code.name(),
            Self::Garbled(_) => "garbled",
            Self::Closed(..) => "closed",
            Self::Dropped(_) => "dropped",
            Self::Runtime(_) => "runtime",
        }
    }
}

/// A request on its way. It is boxed, so that its code is compiled here and not in every caller's crate.
pub type Call<'a, T> = BoxFuture<'a, Result<T, ClientError>>;

/// Clones of a client share its connections.
#[derive(Clone)]
pub struct Client {
    http: Http,
    base: Arc<Url>,
    token: Option<Arc<str>>,
}

impl Client {
    /// A client of the server at an `http://` or `https://` address. With no scheme it is `http://`. The
    /// link of one of the viewer's pages will do.
    pub fn new(address: &str) -> Result<Self, ClientError> {
        let address = address.split('#').next().unwrap_or_default();
        let scheme = if address.contains("://") { "" } else { "http://" };
        let base = Url::parse(&format!("{scheme}{}/", address.trim_end_matches('/'))).ok();
        let base = base
            .filter(|base| ["http", "https"].contains(&base.scheme()))
            .ok_or_else(|| ClientError::BadUrl(address.into()))?;
        Ok(Self { http: Http::new(), base: Arc::new(base), token: None })
    }

    /// Sends this token with all but a seat's own requests.
    #[must_use]
    pub fn with_token(self, token: &str) -> Self {
        Self { token: Some(token.trim().into()), ..self }
    }

    /// The server's address, with no slash at its end.
    pub fn url(&self) -> &str {
        self.base.as_str().trim_end_matches('/')
    }

    /// Whether the server is on this machine.
    pub fn is_local(&self) -> bool {
        is_local(&self.base)
    }

    pub fn templates(&self) -> Call<'_, Vec<TemplateSummary>> {
        self.data(self.request(Method::GET, "api/templates"))
    }

    /// The Prometheus page.
    pub async fn metrics(&self) -> Result<String, ClientError> {
        self.page("metrics").await
    }

    /// The rules and the protocol, in Markdown.
    pub async fn manual(&self) -> Result<String, ClientError> {
        self.page("llms.txt").await
    }

    /// The reply of `GET /feel` to these parameters, not yet parsed.
    pub async fn feel(&self, query: &[(&str, String)]) -> Result<String, ClientError> {
        let pair = |(name, value): &(&str, String)| {
            format!("{name}={}", utf8_percent_encode(value, NON_ALPHANUMERIC))
        };
        self.page(&format!("feel?{}", Vec::from_iter(query.iter().map(pair)).join("&"))).await
    }

    async fn page(&self, path: &str) -> Result<String, ClientError> {
        let page = self.body(self.request(Method::GET, path)).await?;
        Ok(String::from_utf8_lossy(&page).into_owned())
    }

    /// Takes an arena, or `template` and the keys to override.
    pub fn create_arena(&self, arena: &serde_json::Value) -> Call<'_, Created> {
        self.data(self.request(Method::POST, "api/arenas").json(arena))
    }

    /// The open arenas that have this name, up to 1,000.
    pub fn arenas_named(&self, name: &str) -> Call<'_, Vec<ArenaSummary>> {
        let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
        self.data(self.request(Method::GET, &format!("api/arenas?limit=1000&name={name}")))
    }

    /// The spectator's stream of an arena.
    pub fn spectate<'a>(&self, arena_id: &str, options: &'a StreamOptions) -> Call<'a, Stream> {
        let [arena_id, token] = [arena_id, self.token.as_deref().unwrap_or_default()]
            .map(|text| utf8_percent_encode(text, NON_ALPHANUMERIC));
        let url = format!("{}/api/arenas/{arena_id}/spectate?token={token}", self.url());
        Box::pin(Stream::handshake(url.replacen("http", "ws", 1), options))
    }

    pub fn start_arena(&self, arena_id: &str) -> Call<'_, ArenaSummary> {
        self.data(self.to_arena(Method::POST, arena_id, "/start"))
    }

    pub fn step(&self, arena_id: &str, steps: u32) -> Call<'_, ArenaSummary> {
        let body = serde_json::json!({"steps": steps});
        self.data(self.to_arena(Method::POST, arena_id, "/step").json(&body))
    }

    pub fn delete_arena(&self, arena_id: &str) -> Call<'_, ArenaSummary> {
        self.data(self.to_arena(Method::DELETE, arena_id, ""))
    }

    pub fn play(&self, request: &PlayRequest) -> Call<'_, Joined> {
        self.data(self.request(Method::POST, "api/play").json(request))
    }

    pub fn join(&self, arena_id: &str, request: &JoinRequest) -> Call<'_, Joined> {
        self.data(self.to_arena(Method::POST, arena_id, "/players").json(request))
    }

    /// The seat that a player's token opens.
    pub async fn seat_with(&self, token: &str) -> Result<Joined, ClientError> {
        let holder = self.clone().with_token(token);
        let no_seat = || {
            let message = "that is no seat's token; give the `token` of one of the arena's `seats`";
            ClientError::Refused(ErrorCode::Forbidden.because(message))
        };
        let who: Identified = holder.data(holder.request(Method::GET, "api/whoami")).await?;
        let ids = who.arena_id.zip(who.player_id).filter(|_| who.role == TokenRole::Player);
        let (arena_id, player_id) = ids.ok_or_else(no_seat)?;
        let arena: ArenaSummary = holder.data(holder.to_arena(Method::GET, &arena_id, "")).await?;
        let player =
            arena.players.into_iter().find(|it| it.player_id == player_id).ok_or_else(no_seat)?;
        Ok(Joined::on_server(
            self.url(),
            arena_id,
            player_id,
            player.gaii,
            player.team,
            token.into(),
        ))
    }

    pub async fn act(&self, seat: &Joined, command: &Command) -> Result<CommandId, ClientError> {
        let request =
            HttpRequest::new(Method::POST, &seat.actions_url, Some(&seat.token)).json(command);
        self.data(request).await.map(|queued: Queued| queued.command_id)
    }

    /// The whole reply to a poll with this query, not yet parsed.
    pub async fn frame_text(&self, seat: &Joined, query: &str) -> Result<Vec<u8>, ClientError> {
        self.body(HttpRequest::new(
            Method::GET,
            format!("{}?{query}", seat.frame_url),
            Some(&seat.token),
        ))
        .await
    }

    pub async fn frame(&self, seat: &Joined, query: &str) -> Result<Frame, ClientError> {
        parse_frame_reply(&self.frame_text(seat, query).await?)
    }

    /// The seat's arena, with its result once the match is over.
    pub fn arena_of(&self, seat: &Joined) -> Call<'_, ArenaSummary> {
        self.data(self.clone().with_token(&seat.token).to_arena(Method::GET, &seat.arena_id, ""))
    }

    pub fn leave(&self, seat: &Joined) -> Call<'_, ArenaSummary> {
        let url = seat.frame_url.trim_end_matches("frame").trim_end_matches('/');
        self.data(HttpRequest::new(Method::DELETE, url, Some(&seat.token)))
    }

    fn to_arena(&self, method: Method, arena_id: &str, rest: &str) -> HttpRequest {
        self.to_one_of("arenas", method, arena_id, rest)
    }

    fn to_one_of(&self, group: &str, method: Method, name: &str, rest: &str) -> HttpRequest {
        let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
        self.request(method, &format!("api/{group}/{name}{rest}"))
    }

    fn request(&self, method: Method, path: &str) -> HttpRequest {
        HttpRequest::new(method, format!("{}{path}", self.base), self.token.as_deref())
    }

    fn data<T: DeserializeOwned>(&self, request: HttpRequest) -> Call<'_, T> {
        Box::pin(async move {
            serde_json::from_slice(&self.body(request).await?)
                .map(|reply: Reply<T>| reply.data)
                .map_err(ClientError::Garbled)
        })
    }

    fn body(&self, request: HttpRequest) -> Call<'_, Vec<u8>> {
        Box::pin(async move {
            let (status, body) = self.http.send(request, self.base.as_str()).await?;
            if status.is_success() { Ok(body.into()) } else { Err(refusal(status, &body)) }
        })
    }
}

fn host_of(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_matches(['[', ']'])
}

fn is_local(url: &Url) -> bool {
    tickpit_protocol::is_local_host(host_of(url))
}

/// Parses the text of [`Stream::receive_text`].
pub fn parse_message(text: &[u8]) -> Result<ServerMessage, ClientError> {
    serde_json::from_slice(text).map_err(ClientError::Garbled)
}

/// Parses the text of [`Client::frame_text`].
pub fn parse_frame_reply(text: &[u8]) -> Result<Frame, ClientError> {
    let reply: Reply<FrameReply> = serde_json::from_slice(text).map_err(ClientError::Garbled)?;
    Ok(reply.data.frame)
}

/// Writes a message again with no spaces, and with its fields in a server's order.
pub fn compact_text(message: &ServerMessage) -> Result<Vec<u8>, ClientError> {
    serde_json::to_vec(message).map_err(ClientError::Garbled)
}

fn refusal(status: StatusCode, body: &[u8]) -> ClientError {
    match serde_json::from_slice::<Refusal>(body) {
        Ok(refusal) => ClientError::Refused(refusal.error),
        // A proxy answers with its own page while the server behind it is down.
        Err(_) if status.is_server_error() || matches!(status.as_u16(), 408 | 429) => {
            ClientError::Dropped(format!("a proxy on the way says {status}"))
        }
        Err(_) if status.is_redirection() => ClientError::Redirected(status),
        Err(cause) => ClientError::Garbled(cause),
    }
}

/// Names the deepest cause, which is the one that says what to fix.
fn unreachable(url: &str, error: &(dyn Error + 'static)) -> ClientError {
    let causes = std::iter::successors(Some(error), |&error| {
        // An `io::Error` leaves what it wraps out of its sources.
        let wrapped = error.downcast_ref().and_then(io::Error::get_ref);
        wrapped.map(|wrapped| wrapped as _).or(error.source())
    });
    let deepest = causes.last().unwrap_or(error);
    let Some(rustls::Error::InvalidCertificate(flaw)) = deepest.downcast_ref() else {
        return ClientError::Unreachable { url: url.into(), cause: deepest.to_string() };
    };
    ClientError::Untrusted { url: url.into(), cause: tls::in_words(flaw) }
}
