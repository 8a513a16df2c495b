//! The ids of new arenas and matches.

use std::sync::Arc;

use tickpit_random::{new_seed, random_hex};
use tickpit_session::Identity;

pub(crate) fn new_arena_id() -> Arc<str> {
    random_hex::<6>().into()
}

pub(crate) fn new_identity() -> Identity {
    Identity::new(random_hex::<12>(), new_seed())
}
