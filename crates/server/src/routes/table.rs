//! Every route, with who may call it and which node of a cluster serves it.
//!
//! The method and the path are in the handler's `#[utoipa::path]`. The router, the access checks, the
//! forwarding and the OpenAPI document all come from here. A new route also needs its title in
//! `openapi/reference.toml`.

use std::sync::Arc;

use utoipa_axum::{router::UtoipaMethodRouter, routes};

use super::{
    App,
    access::Access,
    accounts, arena_list, arenas,
    dispatch::{Policy, ServedBy},
    feel, leagues, matches, play, players, replay, reruns, service, spectate, unreadable, watch,
    who,
};

pub(super) struct Route {
    pub handler: UtoipaMethodRouter<Arc<App>>,
    pub policy: Policy,
}

impl Route {
    /// For clients that cannot set a header, such as a browser's WebSocket.
    fn token_in_query(self) -> Self {
        Self { policy: Policy { takes_query_token: true, ..self.policy }, ..self }
    }

    /// For probes, which must get through, and for the many small files of a look.
    fn unlimited(self) -> Self {
        Self { policy: Policy { is_unlimited: true, ..self.policy }, ..self }
    }

    fn viewer_for_browsers(self) -> Self {
        Self { policy: Policy { is_a_viewer_page: true, ..self.policy }, ..self }
    }
}

macro_rules! route {
    ($module:ident $(:: $name:ident)+, $access:ident $(($who:ident))?, $served_by:ident) => {
        Route {
            handler: routes!($module $(:: $name)+),
            policy: Policy {
                access: Access::$access $((who::$who))?,
                served_by: ServedBy::$served_by,
                takes_query_token: false,
                is_a_viewer_page: false,
                is_unlimited: false,
            },
        }
    };
}

pub(super) fn routes() -> Vec<Route> {
    vec![
        route!(play::play, Joiner(PLAYS), Handler),
        route!(arenas::templates, Anyone, AnyNode),
        route!(arenas::template, ByToken(READS_TEMPLATE), AnyNode),
        route!(arena_list::list, ByToken(READS_ARENA), Handler),
        route!(arenas::create, Host, NodeWithRoom),
        route!(arenas::show, ByToken(READS_ARENA), ArenaOwner),
        route!(arenas::reconfigure, Host, ArenaOwner),
        route!(arenas::start, Host, ArenaOwner),
        route!(arenas::pause, Host, ArenaOwner),
        route!(arenas::resume, Host, ArenaOwner),
        route!(arenas::reset, Host, ArenaOwner),
        route!(arenas::step, Host, ArenaOwner),
        route!(arenas::remove, Host, ArenaOwner),
        route!(players::join, Joiner(JOINS), ArenaOwner),
        route!(players::leave, PlayerOrHost, ArenaOwner),
        route!(players::act, Player, ArenaOwner),
        route!(players::frame, Player, ArenaOwner),
        route!(players::stream, Player, ArenaOwner).token_in_query(),
        route!(matches::list, ByToken(LISTS_MATCHES), AnyNode).token_in_query(),
        route!(matches::show, ByToken(READS_MATCH), AnyNode),
        route!(matches::map, ByToken(READS_MATCH), AnyNode),
        route!(replay::replay, ByToken(READS_REPLAY), AnyNode),
        route!(reruns::frame, ByToken(READS_REPLAY), AnyNode),
        route!(reruns::frames, ByToken(READS_REPLAY), AnyNode),
        route!(reruns::stage, ByToken(READS_REPLAY), AnyNode),
        route!(matches::remove, Host, AnyNode),
        route!(accounts::create, Joiner(REGISTERS), AnyNode),
        route!(accounts::list, Host, AnyNode),
        route!(accounts::replace_key, AccountOrHost, Leader),
        route!(accounts::revoke_key, AccountOrHost, Leader),
        route!(accounts::invite, Host, AnyNode),
        route!(accounts::withdraw_invite, Host, AnyNode),
        route!(leagues::create, Host, AnyNode),
        route!(leagues::list, Anyone, AnyNode),
        route!(leagues::show, ByToken(READS_LEAGUE), AnyNode),
        route!(leagues::update, Host, Leader),
        route!(leagues::close, Host, Leader),
        route!(leagues::open_season, Host, AnyNode),
        route!(leagues::queue::queue, Account, Leader),
        route!(leagues::queue::challenge, Account, Leader),
        route!(leagues::standings, Anyone, Leader),
        route!(leagues::player, Anyone, Leader),
        route!(leagues::matches, Anyone, AnyNode),
        route!(leagues::bracket, Anyone, Leader),
        route!(unreadable::list, Host, AnyNode),
        route!(unreadable::abandon, Host, AnyNode),
        route!(spectate::world, ByToken(READS_WORLD), ArenaOwner),
        route!(spectate::stream, Spectator, ArenaOwner).token_in_query(),
        route!(spectate::onlook, ByToken(LOOKS_ON), ArenaOwner).token_in_query(),
        route!(spectate::follow, Spectator, ArenaOwner),
        route!(feel::feel, ByToken(READS_STAGE), WatchedArenaOwner).token_in_query(),
        route!(feel::entities, ByToken(READS_STAGE), WatchedArenaOwner).token_in_query(),
        route!(feel::stream::stage, Spectator, ArenaOwner).token_in_query(),
        route!(feel::asset, Anyone, AnyNode).unlimited(),
        route!(watch::page, ByToken(WATCHES_TEXT), ArenaOwner)
            .token_in_query()
            .viewer_for_browsers(),
        route!(service::welcome, Anyone, AnyNode).viewer_for_browsers(),
        route!(service::whoami, ByToken(ASKS_ROLE), TokenOwner),
        route!(service::health, Anyone, AnyNode).unlimited(),
        route!(service::readiness, Anyone, AnyNode).unlimited(),
        route!(service::metrics, Anyone, AnyNode),
        route!(service::openapi, Anyone, AnyNode),
        route!(service::manual, Anyone, AnyNode),
        route!(service::arena_schema, Anyone, AnyNode),
    ]
}
