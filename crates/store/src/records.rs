//! What a store holds, and the changes that can be made to it.

use std::{sync::Arc, time::SystemTime};

use sha2::{Digest, Sha256};
use tickpit_protocol::MatchResult;

use crate::Statement;

pub type TokenHash = [u8; 32];

pub fn hash_of(token: &str) -> TokenHash {
    Sha256::digest(token).into()
}

/// The time as a store has it: milliseconds since 1970 began, in UTC.
pub fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    OpenArena(ArenaRecord),
    /// Also removes the last match's journal, unless its replay is still to be made.
    Rematch {
        arena_id: Arc<str>,
        session_id: Arc<str>,
        generation: u32,
    },
    /// Also removes the match's journal, unless its replay is still to be made.
    CloseArena {
        arena_id: Arc<str>,
    },
    SetResumes {
        arena_id: Arc<str>,
        resumes: u32,
    },
    AddToken {
        arena_id: Arc<str>,
        token: StoredToken,
    },
    RemoveToken(TokenHash),
    /// Lets an account's key open the seat of a token that has been added.
    OwnSeat {
        token: TokenHash,
        account: Arc<str>,
    },
    /// Rows that must come into being with a new arena. A required one that changes nothing fails
    /// the commit. This change alone cannot be made twice.
    Statements(Vec<Statement>),
    /// Ignored if the match already has a result.
    EndMatch(Box<StoredMatch>),
    /// Ignored unless the match's replay is pending.
    SetReplay {
        session_id: Arc<str>,
        replay: ReplayState,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct ArenaRecord {
    pub id: Arc<str>,
    /// The arena file as JSON, with its defaults filled in.
    pub definition: String,
    /// Whether a stranger opened it, and not the host.
    pub is_anonymous: bool,
    /// The template whose public lobby it is.
    pub template: Option<String>,
    /// The id of its current match.
    pub session_id: Arc<str>,
    pub generation: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredArena {
    pub record: ArenaRecord,
    /// How often in a row a server has begun to resume it, and not finished.
    pub resumes: u32,
    /// In the order in which they were made.
    pub tokens: Vec<StoredToken>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredToken {
    pub hash: TokenHash,
    pub holder: Holder,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Holder {
    Player {
        number: u32,
        gaii: Arc<str>,
        team: Option<Arc<str>>,
    },
    Spectator,
    /// A spectator of one seat, under that seat's fog.
    Onlooker {
        number: u32,
    },
    /// The token's row cannot be read, as when a later release has added this kind.
    Unknown {
        kind: String,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredMatch {
    pub arena_id: Arc<str>,
    pub is_private: bool,
    pub ended_at_ms: u64,
    pub replay: ReplayState,
    pub result: MatchResult,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplayState {
    Pending,
    Ready,
    /// No replay can be made from the journal, so the journal is kept.
    Impossible,
}

/// Which private matches a reader may see.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum PrivateAccess {
    All,
    OfArena(Arc<str>),
    /// Those of the arenas in which it has a seat.
    OfAccount(Arc<str>),
    #[default]
    None,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MatchQuery {
    pub private: PrivateAccess,
    /// Lists only this arena's matches.
    pub arena_id: Option<String>,
    /// Lists only the matches of a player, or of a league's side, with this name.
    pub gaii: Option<String>,
    pub league: Option<String>,
    /// Text that a player's name must contain. The case of ASCII letters is ignored.
    pub player_search: Option<String>,
    /// As `player_search`, for the arena's name or id.
    pub arena_search: Option<String>,
    /// The `next` of the page before.
    pub before: Option<i64>,
    pub limit: u32,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MatchList {
    /// The latest first. Fewer than the limit if they are large.
    pub matches: Vec<StoredMatch>,
    /// The ids of this page's matches whose results this release cannot read.
    pub unreadable: Vec<String>,
    pub next: Option<i64>,
}
