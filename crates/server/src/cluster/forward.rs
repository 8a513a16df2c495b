//! Passing a request on to the node that can answer it, and taking one from another node.
//!
//! Each `forward_*` method returns that node's reply, or `None` if this node is to answer.

use std::time::Duration;

use axum::{
    body::{Body, Bytes},
    http::{HeaderName, HeaderValue, Method, Request, StatusCode, Uri, header, request::Parts},
    response::{IntoResponse, Response},
};
use tickpit_protocol::{Error, ErrorCode};
use tickpit_store::Node;
use tokio::time::{Instant, sleep};

use super::{
    Cluster, Lobby, STALE_LEASE,
    directory::Owner,
    link::{Miss, NOT_HERE, ROSTER},
    tunnel::Tunnel,
};
use crate::{
    errors::{cannot_read, moving, stopping},
    http::{Address, Peer, Refused},
    json::to_json,
    unreadable,
};

/// A request for an arena that is changing owner is held this long. That is longer than a takeover
/// takes, and shorter than a WebSocket client waits.
const HOLD: Duration = Duration::from_secs(8);
const HOLD_PAUSE: Duration = Duration::from_millis(100);

/// A client's request with all of its body, so that it can be sent more than once.
pub(crate) struct WholeRequest {
    pub parts: Parts,
    pub body: Bytes,
    pub address: Address,
}

/// On a request that is no `GET`, and yet does no harm if it runs twice.
#[derive(Clone)]
pub(crate) struct Repeatable;

impl WholeRequest {
    pub(super) fn may_be_repeated(&self) -> bool {
        self.parts.method == Method::GET || self.parts.extensions.get::<Repeatable>().is_some()
    }
}

impl Cluster {
    /// If another node sent the request, marks it as [`Relayed`](super::Relayed) and returns true.
    pub fn mark_if_relayed(&self, parts: &mut Parts) -> bool {
        let may_be_a_node = parts.extensions.get::<Peer>().is_some_and(|peer| peer.may_be_a_node);
        let relayed = self.link.read_relayed(&parts.headers).filter(|_| may_be_a_node);
        let Some((address, relayed)) = relayed else { return false };
        parts.extensions.insert(address);
        parts.extensions.insert(relayed);
        true
    }

    /// The refusal of a relayed request that was meant for an earlier node at this address, or for an
    /// arena that is not here. A request is never passed on twice, so its sender must look again.
    pub async fn refuse_if_misdelivered(
        &self,
        parts: &Parts,
        arena_id: Option<&str>,
    ) -> Result<Option<Response>, Error> {
        let is_for_here = self.is_for_this_epoch(&parts.headers)
            && match arena_id {
                Some(id) => matches!(self.owner_of(id).await.map_err(cannot_read)?, Owner::Here),
                None => true,
            };
        Ok((!is_for_here).then(|| ([(NOT_HERE, "1")], Refused::from(moving())).into_response()))
    }

    /// What another node's `/readyz` gets, to learn whether it is still on the roster.
    pub fn roster_header(&self) -> Option<(HeaderName, HeaderValue)> {
        let epochs = Vec::from_iter(self.roster.borrow().nodes.iter().map(|node| node.epoch));
        Some((ROSTER, HeaderValue::try_from(to_json(&epochs)).ok()?))
    }

    /// Answers on this node. An arena that is lost to another node meanwhile must not seem closed.
    pub async fn answer_here(&self, answer: impl Future<Output = Response>) -> Response {
        let epoch = self.database.epoch();
        let response = answer.await;
        let seems_gone =
            [StatusCode::NOT_FOUND, StatusCode::UNAUTHORIZED].contains(&response.status());
        if seems_gone && self.database.epoch() != epoch {
            return Refused::from(moving()).into_response();
        }
        response
    }

    /// Waits while the arena changes owner. With no arena, it is for the leader.
    pub async fn forward_to_owner(
        &self,
        request: &WholeRequest,
        arena_id: Option<&str>,
    ) -> Result<Option<Response>, Error> {
        let deadline = Instant::now() + HOLD;
        loop {
            let owner = match arena_id {
                Some(id) => self.owner_of(id).await.map_err(cannot_read)?,
                None => self.leader(),
            };
            match owner {
                Owner::Here => return Ok(None),
                Owner::There(node) => {
                    if let Some(response) = self.forward(request, &node, None).await? {
                        return Ok(Some(response));
                    }
                }
                Owner::Changing => {}
            }
            if self.local.lifecycle.is_stopping() {
                return Err(stopping());
            }
            if Instant::now() > deadline {
                return Err(match arena_id {
                    Some(id) if self.local.unreadable.has_arena(id) => unreadable::refusal(),
                    Some(_) => moving(),
                    None => ErrorCode::Unavailable
                        .because("the leagues are moving to another node; try again"),
                });
            }
            sleep(HOLD_PAUSE).await;
        }
    }

    /// For a request that opens an arena, or that takes a seat in the given open lobby.
    pub async fn forward_for_room(
        &self,
        request: &WholeRequest,
        lobby: Option<&Lobby>,
    ) -> Result<Option<Response>, Error> {
        if let Some(Lobby::Open(id)) = lobby {
            return match self.owner_of(id).await.map_err(cannot_read)? {
                Owner::There(node) if node.lease_spent < STALE_LEASE => {
                    self.forward(request, &node, lobby).await
                }
                Owner::Here => Ok(None),
                _ => Err(ErrorCode::NotFound.because("no node runs that lobby at present")),
            };
        }
        let Some(node) = self.pick_node() else { return Ok(None) };
        let response = self.forward(request, &node, lobby).await?;
        Ok(response.filter(|response| response.status() != StatusCode::SERVICE_UNAVAILABLE))
    }

    /// Has the node with the most room open an arena of this node's own accord. Returns false if this
    /// node is to open it.
    pub async fn open_elsewhere(&self, path: &'static str, body: Vec<u8>) -> Result<bool, Error> {
        let (mut parts, ()) = Request::new(()).into_parts();
        (parts.method, parts.uri) = (Method::POST, Uri::from_static(path));
        let address = Address { url: self.url.clone(), client: None };
        let response = self
            .forward_for_room(&WholeRequest { parts, body: body.into(), address }, None)
            .await?;
        Ok(response.is_some_and(|response| response.status().is_success()))
    }

    /// Returns `None` if that node has done nothing with the request.
    async fn forward(
        &self,
        request: &WholeRequest,
        node: &Node,
        lobby: Option<&Lobby>,
    ) -> Result<Option<Response>, Error> {
        let outcome = tokio::select! {
            outcome = self.send(node, request, lobby) => outcome,
            // A long poll must not hold up this node's leaving.
            () = self.local.lifecycle.until_stopping(), if request.may_be_repeated() => {
                return Err(stopping());
            }
        };
        let mut response = match outcome {
            Ok(response) => response,
            Err(Miss::NothingDone) => return Ok(None),
            Err(Miss::OutcomeUnknown) => {
                return Err(ErrorCode::Unavailable.because(
                    "the arena's node has gone silent, and this request may have taken effect; try again",
                ));
            }
        };
        self.local.metrics.forwarded_requests.inc();
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            let tunnel = Tunnel {
                client: request.parts.extensions.clone(),
                owner: hyper::upgrade::on(&mut response),
                open_tunnels: self.local.metrics.forwarded_streams.clone(),
            };
            let (departure, lifecycle) =
                (self.departure_of(node.epoch), self.local.lifecycle.clone());
            tokio::spawn(tunnel.run(async move {
                tokio::select! {
                    () = departure => {}
                    () = lifecycle.until_stopping() => {}
                }
            }));
        } else {
            response.headers_mut().remove(header::CONNECTION);
        }
        Ok(Some(response.map(Body::new)))
    }
}
