//! Requests from one node to another.
//!
//! The node that a client reached has checked its origin and counted its joins. It vouches for that
//! with a key from the database, and says how the client addressed it.

use std::{io, sync::Arc, time::Duration};

use axum::{
    body::Body,
    http::{HeaderMap, HeaderName, HeaderValue, Request, Response, Uri, header},
};
use hyper::body::Incoming;
use hyper_util::{
    client::legacy::{Client, connect::HttpConnector},
    rt::{TokioExecutor, TokioTimer},
};
use tickpit_store::{Node, TokenHash};
use tokio::{net::TcpStream, time::timeout};

use super::{Cluster, WholeRequest};
use crate::{auth::hash_of, http::Address};

const KEY: HeaderName = HeaderName::from_static("x-tickpit-node-key");
const ADDRESS: HeaderName = HeaderName::from_static("x-tickpit-address");
const CLIENT: HeaderName = HeaderName::from_static("x-tickpit-client");
const LOBBY: HeaderName = HeaderName::from_static("x-tickpit-lobby");
const EPOCH: HeaderName = HeaderName::from_static("x-tickpit-epoch");

/// On a refusal: the node is not the one meant, or does not run that arena now. It has done nothing.
pub(super) const NOT_HERE: HeaderName = HeaderName::from_static("x-tickpit-not-here");

/// On the answer to another node's `/readyz`: the epochs on the roster, as JSON.
pub(super) const ROSTER: HeaderName = HeaderName::from_static("x-tickpit-roster");

const NEW_LOBBY: &str = "new";

const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
const PROBE_TIMEOUT: Duration = Duration::from_millis(100);

/// Well under the time after which the other end drops an idle connection.
const IDLE_TIME: Duration = Duration::from_secs(10);

/// All that a route reads. The rest are of the client's own connection.
const PASSED_ON: [HeaderName; 3] = [header::AUTHORIZATION, header::CONTENT_TYPE, header::ACCEPT];
const OF_A_HANDSHAKE: [HeaderName; 5] = [
    header::CONNECTION,
    header::UPGRADE,
    header::SEC_WEBSOCKET_KEY,
    header::SEC_WEBSOCKET_EXTENSIONS,
    header::SEC_WEBSOCKET_VERSION,
];

/// On a request that a node has sent here to be answered, and not passed on.
#[derive(Clone)]
pub(crate) struct Relayed {
    pub lobby: Option<Lobby>,
}

/// Where `POST /api/play` is to seat a player who has named a template.
#[derive(Clone)]
pub(crate) enum Lobby {
    Open(Arc<str>),
    New,
}

pub(super) struct Link {
    client: Client<HttpConnector, Body>,
    key: HeaderValue,
    key_hash: TokenHash,
}

/// Why a request got no reply.
pub(super) enum Miss {
    /// It may be sent again.
    NothingDone,
    OutcomeUnknown,
}

impl Link {
    pub fn new(key: &str) -> io::Result<Self> {
        let mut connector = HttpConnector::new();
        connector.set_nodelay(true);
        connector.set_connect_timeout(Some(CONNECT_TIMEOUT));
        let client = Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .pool_idle_timeout(IDLE_TIME)
            .build(connector);
        Ok(Self { client, key: key.parse().map_err(io::Error::other)?, key_hash: hash_of(key) })
    }

    /// Returns `None` unless the request has the key.
    pub fn read_relayed(&self, headers: &HeaderMap) -> Option<(Address, Relayed)> {
        let text = |name: HeaderName| headers.get(name)?.to_str().ok();
        text(KEY).filter(|key| hash_of(key) == self.key_hash)?;
        let lobby = |id: &str| if id == NEW_LOBBY { Lobby::New } else { Lobby::Open(id.into()) };
        let client = text(CLIENT).and_then(|address| address.parse().ok());
        Some((
            Address { url: text(ADDRESS)?.into(), client },
            Relayed { lobby: text(LOBBY).map(lobby) },
        ))
    }

    /// The epochs on a node's roster, if that node is ready and its roster therefore fresh.
    pub async fn roster_of(&self, node: &Node) -> Option<Vec<i64>> {
        let request = Request::get(format!("{}/readyz", node.url)).header(KEY, &self.key);
        let request = request.header(ADDRESS, &node.url).body(Body::empty()).ok()?;
        let response =
            self.client.request(request).await.ok().filter(|it| it.status().is_success())?;
        serde_json::from_slice(response.headers().get(ROSTER)?.as_bytes()).ok()
    }

    /// Whether the node's machine answers that nothing listens at its address.
    pub async fn is_refused_by(node: &Node) -> bool {
        let Ok(url) = node.url.parse::<Uri>() else { return false };
        let address =
            format!("{}:{}", url.host().unwrap_or_default(), url.port_u16().unwrap_or(80));
        let outcome = timeout(PROBE_TIMEOUT, TcpStream::connect(address)).await;
        matches!(outcome, Ok(Err(cause)) if cause.kind() == io::ErrorKind::ConnectionRefused)
    }

    fn request(
        &self,
        node: &Node,
        WholeRequest { parts, body, address }: &WholeRequest,
        lobby: Option<&Lobby>,
    ) -> Option<Request<Body>> {
        let mut request = Request::builder()
            .method(&parts.method)
            .uri(format!("{}{}", node.url, parts.uri.path_and_query()?))
            .header(KEY, &self.key)
            .header(EPOCH, node.epoch)
            .header(ADDRESS, &address.url);
        if let Some(client) = address.client {
            request = request.header(CLIENT, client.to_string());
        }
        request = match lobby {
            Some(Lobby::Open(id)) => request.header(LOBBY, &**id),
            Some(Lobby::New) => request.header(LOBBY, NEW_LOBBY),
            None => request,
        };
        let is_handshake = parts.headers.contains_key(header::SEC_WEBSOCKET_KEY);
        for (name, value) in &parts.headers {
            if PASSED_ON.contains(name) || (is_handshake && OF_A_HANDSHAKE.contains(name)) {
                request = request.header(name, value);
            }
        }
        request.body(Body::from(body.clone())).ok()
    }
}

impl Cluster {
    /// False for a request that was sent to an earlier node at this address. Its sender gives it up on
    /// learning that that node has gone, and may send it again, so it must not run here.
    pub(super) fn is_for_this_epoch(&self, headers: &HeaderMap) -> bool {
        headers.get(EPOCH).is_none_or(|epoch| epoch == HeaderValue::from(self.database.epoch()))
    }

    /// Waits for the answer's head, or until that node has lost its lease.
    pub(super) async fn send(
        &self,
        node: &Node,
        request: &WholeRequest,
        lobby: Option<&Lobby>,
    ) -> Result<Response<Incoming>, Miss> {
        let lost = if request.may_be_repeated() { Miss::NothingDone } else { Miss::OutcomeUnknown };
        let request = self.link.request(node, request, lobby).ok_or(Miss::NothingDone)?;
        let outcome = tokio::select! {
            biased;
            outcome = self.link.client.request(request) => outcome,
            () = self.departure_of(node.epoch) => return Err(lost),
        };
        match outcome {
            Ok(response) if response.headers().contains_key(NOT_HERE) => {
                self.wants_roster.notify_one();
                Err(Miss::NothingDone)
            }
            Ok(response) => Ok(response),
            Err(error) => {
                tracing::debug!(url = node.url, cause = ?error, "cannot reach a node");
                self.wants_roster.notify_one();
                Err(if error.is_connect() { Miss::NothingDone } else { lost })
            }
        }
    }
}
