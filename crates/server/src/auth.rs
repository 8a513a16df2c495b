//! Tokens, and who may do what. A token is kept only as its hash, and a failed attempt changes
//! nothing.

use std::sync::Arc;

use dashmap::DashMap;
use tickpit_league::OwnedSeat;
use tickpit_protocol::{Error, ErrorCode};
use tickpit_session::PlayerNumber;
pub(crate) use tickpit_store::hash_of;
use tickpit_store::{Holder, TokenHash};

/// What a token is good for.
#[derive(Debug, Clone)]
pub(crate) enum Grant {
    Host,
    Player {
        arena_id: Arc<str>,
        number: PlayerNumber,
        gaii: Arc<str>,
    },
    Spectator {
        arena_id: Arc<str>,
    },
    /// A spectator of one seat, under that seat's fog.
    Onlooker {
        arena_id: Arc<str>,
        number: PlayerNumber,
    },
    /// A key. It is looked up for each request, so that revoking it takes effect on every node at once.
    Account {
        name: Arc<str>,
        key: TokenHash,
        /// The arena that the request names, and its seats there, if it has any.
        seats: Option<(Arc<str>, Vec<OwnedSeat>)>,
    },
}

impl Grant {
    pub fn of(holder: &Holder, arena_id: Arc<str>) -> Option<Self> {
        Some(match *holder {
            Holder::Player { number, ref gaii, .. } => {
                Self::Player { arena_id, number: PlayerNumber(number), gaii: Arc::clone(gaii) }
            }
            Holder::Spectator => Self::Spectator { arena_id },
            Holder::Onlooker { number } => {
                Self::Onlooker { arena_id, number: PlayerNumber(number) }
            }
            Holder::Unknown { .. } => return None,
        })
    }

    /// The arena that the token was made for, if it was made for one. This says nothing of its rights.
    pub fn arena_id(&self) -> Option<&Arc<str>> {
        match self {
            Self::Host => None,
            Self::Account { seats, .. } => seats.as_ref().map(|(arena_id, _)| arena_id),
            Self::Player { arena_id, .. }
            | Self::Spectator { arena_id }
            | Self::Onlooker { arena_id, .. } => Some(arena_id),
        }
    }
}

#[derive(Default)]
pub(crate) struct Tokens(DashMap<TokenHash, Grant>);

impl Tokens {
    pub fn admit(&self, hash: TokenHash, grant: Grant) {
        self.0.insert(hash, grant);
    }

    pub fn revoke(&self, hash: &TokenHash) {
        self.0.remove(hash);
    }

    pub fn identify(&self, token: Option<&str>) -> Caller {
        let Some(token) = token else { return Caller::Anonymous };
        let hash = hash_of(token);
        self.0.get(&hash).map_or(Caller::Unknown(hash), |grant| Caller::Holder(grant.clone()))
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Caller {
    Anonymous,
    /// The token is of no open arena.
    Unknown(TokenHash),
    Holder(Grant),
}

impl Caller {
    pub const HOST: Self = Self::Holder(Grant::Host);

    pub fn is_host(&self) -> bool {
        matches!(self, Self::Holder(Grant::Host))
    }

    /// The account whose key the caller has.
    pub fn account(&self) -> Option<&Arc<str>> {
        if let Self::Holder(Grant::Account { name, .. }) = self { Some(name) } else { None }
    }

    /// The seats of this arena whose view and drawings the caller may watch.
    pub fn watched_seats(&self, arena: &str) -> Vec<PlayerNumber> {
        match self {
            Self::Holder(Grant::Onlooker { arena_id, number }) if &**arena_id == arena => {
                vec![*number]
            }
            _ => self.owned_seats(arena).iter().map(|seat| seat.number).collect(),
        }
    }

    fn owned_seats(&self, arena: &str) -> &[OwnedSeat] {
        match self {
            Self::Holder(Grant::Account { seats: Some((id, seats)), .. }) if &**id == arena => {
                seats
            }
            _ => &[],
        }
    }

    /// The open arena that the caller's token was made for.
    pub fn arena_id(&self) -> Option<&Arc<str>> {
        if let Self::Holder(grant) = self { grant.arena_id() } else { None }
    }

    /// Whether the token is the host's, or any of those made for this arena.
    pub fn belongs_to(&self, arena: &str) -> bool {
        self.is_host() || self.arena_id().is_some_and(|id| &**id == arena)
    }

    pub fn require_host(&self) -> Result<(), Error> {
        if self.is_host() {
            Ok(())
        } else {
            Err(self.refusal("the host's token, which `tickpit host-token` prints"))
        }
    }

    pub fn require_account(&self) -> Result<(&str, TokenHash), Error> {
        match self {
            Self::Holder(Grant::Account { name, key, .. }) => Ok((name, *key)),
            _ => Err(self.refusal("an account's key, which the host gives out")),
        }
    }

    pub fn require_player(&self, arena: &str, name: &str) -> Result<PlayerNumber, Error> {
        match self {
            Self::Holder(Grant::Player { arena_id, number, gaii })
                if &**arena_id == arena && &**gaii == name =>
            {
                Ok(*number)
            }
            _ => (self.owned_seats(arena).iter().rfind(|seat| &*seat.gaii == name))
                .map(|seat| seat.number)
                .ok_or_else(|| {
                    self.refusal("the token that this seat got on joining, or its account's key")
                }),
        }
    }

    pub fn require_spectator(&self, arena: &str) -> Result<(), Error> {
        match self {
            Self::Holder(Grant::Host) => Ok(()),
            Self::Holder(Grant::Spectator { arena_id }) if &**arena_id == arena => Ok(()),
            _ => {
                Err(self
                    .refusal("this arena's spectator token or the host's, as it sees through fog"))
            }
        }
    }

    pub fn refusal(&self, needed: &str) -> Error {
        let (code, cause) = match self {
            Self::Anonymous => (
                ErrorCode::Unauthorized,
                "there is no `Authorization: Bearer TOKEN`, nor `?token=` on a WebSocket",
            ),
            Self::Unknown(_) => {
                (ErrorCode::Unauthorized, "the token is unknown, or has been revoked")
            }
            Self::Holder(_) => (ErrorCode::Forbidden, "the token is for something else"),
        };
        code.because(format!("{cause}; this needs {needed}"))
    }
}
