//! Who may call a route.

use std::sync::Arc;

use axum::http::request::Parts;
use serde::Deserialize;
use tickpit_arena::Spectators;
use tickpit_protocol::Error;
use tickpit_session::PlayerNumber;

use super::App;
use crate::{
    auth::Caller,
    runner::{ArenaHandle, Sight},
};

/// On every route, the handler can take the request's [`Caller`] as an extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Anyone,
    /// The handler decides, as the text says, and each try counts against the limit on joins.
    Joiner(&'static str),
    /// The handler decides what the caller's token may see, as the text says.
    ByToken(&'static str),
    /// Whoever may watch the path's arena without fog.
    Spectator,
    /// The player that the path names. The handler gets its [`Seat`] as an extension.
    Player,
    /// As `Player`, or the host, who has no `Seat`.
    PlayerOrHost,
    /// Any account's key. Such a request must do no harm if it runs twice.
    Account,
    /// The handler checks that it is the right account.
    AccountOrHost,
    Host,
}

/// The names in a route's path. Those that the route lacks are empty.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PathNames {
    pub arena_id: String,
    pub gaii: String,
}

#[derive(Clone)]
pub(super) struct Seat {
    pub arena: ArenaHandle,
    pub player: PlayerNumber,
}

impl Access {
    /// Who gets past `check` and the handler, for the API reference.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Anyone => "Anyone, with no token.",
            Self::Joiner(who) | Self::ByToken(who) => who,
            Self::Spectator => {
                "The host, or a holder of the arena's spectator token. Anyone, if the arena's \
                 `spectators` is `public`."
            }
            Self::Player => {
                "That player, with the seat's token or the key of the account that owns the seat. \
                 Not the host."
            }
            Self::PlayerOrHost => {
                "The host, or that player, with the seat's token or the key of the account that \
                 owns the seat."
            }
            Self::Account => "An account, with its key.",
            Self::AccountOrHost => "The host, or that account, with its key.",
            Self::Host => "Only the host.",
        }
    }

    /// Refuses the request, or adds to it what the handler may rely on.
    pub fn check(
        self,
        app: &Arc<App>,
        caller: Caller,
        path: &PathNames,
        request: &mut Parts,
    ) -> Result<(), Error> {
        match self {
            Self::Anyone | Self::Joiner(_) | Self::ByToken(_) => {}
            Self::Spectator => may_spectate(&app.arenas.get(&path.arena_id)?, &caller)?,
            Self::PlayerOrHost | Self::AccountOrHost if caller.is_host() => {}
            Self::Account | Self::AccountOrHost => _ = caller.require_account()?,
            Self::Player | Self::PlayerOrHost => {
                _ = request.extensions.insert(seat(app, &caller, path)?)
            }
            Self::Host => caller.require_host()?,
        }
        request.extensions.insert(caller);
        Ok(())
    }
}

pub(super) fn may_spectate(arena: &ArenaHandle, caller: &Caller) -> Result<(), Error> {
    match arena.spectators {
        Spectators::Public => Ok(()),
        Spectators::Token => caller.require_spectator(&arena.id),
    }
}

/// How much a caller who may spectate is shown.
pub(super) fn sight_of(arena: &ArenaHandle, caller: &Caller) -> Sight {
    match caller.require_spectator(&arena.id) {
        _ if caller.is_host() => Sight::Everything,
        Ok(()) => Sight::Live,
        Err(_) => Sight::Public,
    }
}

fn seat(
    app: &App,
    caller: &Caller,
    PathNames { arena_id, gaii }: &PathNames,
) -> Result<Seat, Error> {
    // A closed arena takes its tokens with it, and "gone" tells its players more than "unknown".
    if matches!(caller, Caller::Unknown(_)) || caller.account().is_some() {
        app.arenas.get(arena_id)?;
    }
    let player = caller.require_player(arena_id, gaii)?;
    Ok(Seat { arena: app.arenas.get(arena_id)?, player })
}
