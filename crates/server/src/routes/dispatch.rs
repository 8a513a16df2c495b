//! What happens between finding a route and running its handler: the request goes to the node that
//! serves it, and there its access is checked.

use std::{borrow::Cow, sync::Arc, time::Duration};

use axum::{
    body::Body,
    extract::{Request, State},
    http::{HeaderValue, header, request::Parts},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tickpit_league::is_key;
use tickpit_protocol::Error;
use tickpit_store::TokenHash;

use super::{
    App,
    access::{Access, PathNames},
};
use crate::{
    auth::{Caller, Grant},
    cluster::{Cluster, Repeatable, WholeRequest},
    errors::cannot_read,
    http::{
        Answer, MAX_ARENA_BYTES, MAX_COMMAND_BYTES, Query, Refused, Segments, bearer_token,
        read_bytes, wants_a_page,
    },
};

/// A request past its address's rate is refused only after this long, so that a flood slows itself.
const FLOOD_PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub(super) struct Policy {
    pub access: Access,
    pub served_by: ServedBy,
    pub takes_query_token: bool,
    /// A browser gets the viewer in place of the handler's reply.
    pub is_a_viewer_page: bool,
    /// It does not count against its address's rate.
    pub is_unlimited: bool,
}

/// Which node of a cluster answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ServedBy {
    AnyNode,
    /// The handler asks other nodes itself.
    Handler,
    /// The node with the most room for a new arena.
    NodeWithRoom,
    /// The owner of the arena in the path.
    ArenaOwner,
    /// The owner of the arena that the caller's token is for.
    TokenOwner,
    /// The owner of `?arena=`, else of the token's arena, else of the oldest arena.
    WatchedArenaOwner,
    /// The node that has the leagues' queues and their latest tables.
    Leader,
}

/// One request on its way to a handler.
struct Call {
    app: Arc<App>,
    policy: Policy,
    path: PathNames,
    next: Next,
}

pub(super) async fn dispatch(
    State((app, policy)): State<(Arc<App>, Policy)>,
    Segments(path): Segments<PathNames>,
    request: Request,
    next: Next,
) -> Response {
    let mut response =
        if policy.is_a_viewer_page && wants_a_page(request.method(), request.headers()) {
            app.web_app.page(&request.into_parts().0.headers, app.gate.prefix()).await
        } else {
            Call { app, policy, path, next }.answer(request).await.into_response()
        };
    if policy.is_a_viewer_page {
        response.headers_mut().append(header::VARY, HeaderValue::from_static("accept"));
    }
    response
}

/// `arena_id` is empty if the request names none.
async fn account_of(app: &App, key: TokenHash, arena_id: &str) -> Result<Option<Grant>, Error> {
    let Some(name) = app.accounts.identify(key).await? else { return Ok(None) };
    let seats = if arena_id.is_empty() {
        Vec::new()
    } else {
        app.accounts.seats_in(arena_id, &name).await?
    };
    let seats = (!seats.is_empty()).then(|| (arena_id.into(), seats));
    Ok(Some(Grant::Account { name: name.into(), key, seats }))
}

impl Call {
    fn token<'a>(&self, request: &'a Parts) -> Option<Cow<'a, str>> {
        match bearer_token(request) {
            None if self.policy.takes_query_token => {
                Query::of(request).get("token").map(|it| it.to_owned().into())
            }
            token => token.map(Cow::from),
        }
    }

    /// A key is `Unknown` here.
    fn caller(&self, request: &Parts) -> Caller {
        self.app.tokens.identify(self.token(request).as_deref())
    }

    async fn answer(self, request: Request) -> Answer {
        let (mut parts, body) = request.into_parts();
        let cluster = self.app.cluster.clone();
        let is_relayed =
            cluster.as_ref().is_some_and(|cluster| cluster.mark_if_relayed(&mut parts));
        // Only the node that the client reached knows the client's address.
        if matches!(self.policy.access, Access::Joiner(_))
            && !is_relayed
            && !self.caller(&parts).is_host()
        {
            self.app.gate.count_join(&parts)?;
        }
        match cluster {
            Some(cluster) => Box::pin(self.answer_in(&cluster, parts, body, is_relayed)).await,
            None => {
                self.app.arenas.until_resumed(&self.path.arena_id).await;
                Ok(self.run_handler(parts, body).await)
            }
        }
    }

    /// A seat's own routes have limits of their own, and so have joins.
    fn count_request(&self, caller: &Caller, request: &Parts) -> Result<(), Error> {
        let is_exempt = match self.policy.access {
            Access::Joiner(_) => true,
            Access::Player | Access::PlayerOrHost => {
                matches!(caller, Caller::Holder(Grant::Player { .. }))
            }
            _ => self.policy.is_unlimited,
        };
        if is_exempt || caller.is_host() {
            return Ok(());
        }
        self.app.addresses.client(self.app.gate.client_of(request)).count_requests(1)
    }

    /// Looks a key up, which takes a query, and adds to the request what the handler may rely on.
    async fn check_access(&self, mut caller: Caller, parts: &mut Parts) -> Result<(), Error> {
        if let Caller::Unknown(hash) = caller
            && self.policy.access != Access::Anyone
            && self.token(parts).is_some_and(|token| is_key(&token))
        {
            let grant = Box::pin(account_of(&self.app, hash, &self.path.arena_id)).await?;
            caller = grant.map_or(caller, Caller::Holder);
        }
        self.policy.access.check(&self.app, caller, &self.path, parts)
    }

    async fn run_handler(self, mut parts: Parts, body: Body) -> Response {
        let caller = self.caller(&parts);
        if let Err(error) = self.count_request(&caller, &parts) {
            tokio::time::sleep(FLOOD_PAUSE).await;
            return Refused::from(error).into_response();
        }
        match self.check_access(caller, &mut parts).await {
            Ok(()) => self.next.run(Request::from_parts(parts, body)).await,
            Err(error) => Refused::from(error).into_response(),
        }
    }

    async fn answer_in(
        self,
        cluster: &Cluster,
        mut parts: Parts,
        mut body: Body,
        is_relayed: bool,
    ) -> Answer {
        let arena_id = self.arena_id(cluster, &parts).await?;
        if is_relayed {
            if let Some(refusal) =
                cluster.refuse_if_misdelivered(&parts, arena_id.as_deref()).await?
            {
                return Ok(refusal);
            }
            return Ok(cluster.answer_here(self.run_handler(parts, body)).await);
        }
        let elsewhere = arena_id.filter(|id| !cluster.runs(id));
        let needs_room = self.policy.served_by == ServedBy::NodeWithRoom;
        if needs_room {
            // Before a large body is read for a caller who may not send one.
            self.check_access(self.caller(&parts), &mut parts).await?;
        }
        let is_for_leader = self.policy.served_by == ServedBy::Leader && !cluster.is_leader();
        if self.policy.access == Access::Account {
            parts.extensions.insert(Repeatable);
        }
        if needs_room || is_for_leader || elsewhere.is_some() {
            let limit = if needs_room { MAX_ARENA_BYTES } else { MAX_COMMAND_BYTES };
            let address = self.app.gate.address_of(&parts);
            let request = WholeRequest { body: read_bytes(body, limit).await?, parts, address };
            let forwarded = match needs_room {
                true => cluster.forward_for_room(&request, None).await?,
                false => cluster.forward_to_owner(&request, elsewhere.as_deref()).await?,
            };
            if let Some(response) = forwarded {
                return Ok(response);
            }
            (parts, body) = (request.parts, request.body.into());
        }
        Ok(cluster.answer_here(self.run_handler(parts, body)).await)
    }

    /// The arena whose owner must answer, if that may be another node.
    async fn arena_id(&self, cluster: &Cluster, request: &Parts) -> Result<Option<String>, Error> {
        let of_the_token = async |caller: Caller| {
            let Caller::Unknown(hash) = caller else { return Ok(None) };
            Ok(self
                .app
                .store
                .find_token(&hash)
                .await
                .map_err(cannot_read)?
                .map(|(id, _)| id.to_string()))
        };
        match self.policy.served_by {
            ServedBy::AnyNode | ServedBy::Handler | ServedBy::NodeWithRoom | ServedBy::Leader => {
                Ok(None)
            }
            ServedBy::ArenaOwner => Ok(Some(self.path.arena_id.clone())),
            ServedBy::TokenOwner => of_the_token(self.caller(request)).await,
            ServedBy::WatchedArenaOwner => {
                let (query, caller) = (Query::of(request), self.caller(request));
                match (query.get("match"), query.get("arena")) {
                    (Some(_), _) => Ok(None),
                    (_, Some(id)) => Ok(Some(id.into())),
                    _ if caller.is_host() || matches!(caller, Caller::Anonymous) => {
                        cluster.oldest_arena().await.map_err(cannot_read)
                    }
                    _ => of_the_token(caller).await,
                }
            }
        }
    }
}
