//! Who may call each route whose handler decides that, in the words of the API reference.

pub const PLAYS: &str = "Anyone. A name that an account owns needs that account's key.";

pub const JOINS: &str = "Anyone, with the arena's `joinCode` if it has one. \
    A name that an account owns needs that account's key.";

pub const REGISTERS: &str =
    "The host, or anyone who has an invite. Anyone at all, if the server has open registration.";

pub const READS_TEMPLATE: &str =
    "Anyone. Only the host, if the template has `joinCode` or `seats`.";

pub const READS_ARENA: &str = "Anyone. Only the host gets an arena's `seed` and `stateHash`. \
    A private arena's `result` needs the host's token or one of that arena's.";

pub const LISTS_MATCHES: &str = "Anyone. A private match is listed only for the host's token, \
    one of its arena's tokens, or the key of an account that played in it.";

pub const READS_MATCH: &str = "Anyone. A private match needs the host's token, \
    one of its arena's tokens, or the key of an account that played in it.";

pub const READS_REPLAY: &str = "Anyone. A private match needs the host's token, \
    one of its arena's tokens, or the key of an account that played in it. \
    Only the host, if the match would give away a secret that its scenario uses again.";

pub const READS_LEAGUE: &str = "Anyone. Only the host gets `members`.";

pub const READS_WORLD: &str = "The host, or a holder of the arena's spectator token. \
    Anyone, if the arena's `spectators` is `public`. \
    Once the match is over, anyone; or for a private arena, a holder of any of its tokens.";

pub const LOOKS_ON: &str = "The host, or a holder of the arena's spectator token. \
    Anyone, if the arena's `spectators` is `public` and no scenario is keeping a secret. \
    The token in a `watchUrl`, or an account's key, opens its own seat.";

pub const READS_STAGE: &str = "For an open arena: the host, or a holder of its spectator token; \
    or anyone, if its `spectators` is `public` and no scenario is keeping a secret. \
    For a finished match: whoever may download its replay. \
    A seat's token, and the one in a `watchUrl`, are always refused.";

pub const WATCHES_TEXT: &str = "Whoever may read the arena's world. \
    The token in a `watchUrl`, or an account's key, shows only what its own seat sees.";

pub const ASKS_ROLE: &str = "Anyone. A token that is unknown, or whose arena has closed, gets 401.";
