//! What each observer calls a shot or a drone.
//!
//! One number for all observers would reveal the launches that fog hides. So each observer numbers
//! them in the order that it first saw them.

use std::{cell::OnceCell, sync::Arc};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use tickpit_geometry::DVec2;

use crate::{UnitId, digest::Digest, spatial_index::Found};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Alias>", into = "Vec<Alias>")]
pub(crate) struct Aliases {
    given: Vec<Alias>,
    /// A bit mask of the observers in `given`. Most observers have not seen the thing, and the mask
    /// saves searching for them.
    observers: u64,
}

/// Observers whose ids differ by a multiple of 64 share a bit.
fn bit_of(observer: UnitId) -> u64 {
    1 << (observer % 64)
}

impl From<Vec<Alias>> for Aliases {
    fn from(given: Vec<Alias>) -> Self {
        Self { observers: given.iter().fold(0, |bits, alias| bits | bit_of(alias.0)), given }
    }
}

impl From<Aliases> for Vec<Alias> {
    fn from(aliases: Aliases) -> Self {
        aliases.given
    }
}

/// An observer, its number for the thing, and the name with that number once a frame has needed it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Alias(UnitId, u64, #[serde(skip)] OnceCell<Arc<str>>);

impl Alias {
    pub fn number(&self) -> u64 {
        self.1
    }

    pub fn name(&self, spell: fn(u64) -> Arc<str>) -> &Arc<str> {
        self.2.get_or_init(|| spell(self.1))
    }
}

impl Aliases {
    pub fn digest(&self, digest: &mut Digest) {
        // The mask and each name are caches.
        let Self { given, observers: _ } = self;
        digest.list(given, |digest, &Alias(observer, number, _)| {
            digest.counts(&[observer as u64, number])
        });
    }

    #[inline]
    pub fn of(&self, observer: UnitId) -> Option<&Alias> {
        if self.observers & bit_of(observer) == 0 {
            return None;
        }
        self.given.iter().find(|alias| alias.0 == observer)
    }

    /// Assigns the thing the observer's next number. `seen` counts the numbers given so far.
    pub fn give(&mut self, observer: UnitId, seen: &mut u64) -> u64 {
        *seen += 1;
        self.observers |= bit_of(observer);
        self.given.push(Alias(observer, *seen, OnceCell::new()));
        *seen
    }
}

/// Numbers what the observer sees for the first time. Things that appear together are numbered by
/// position, since the order in which they were launched may have been hidden.
pub(super) fn number_newcomers<T>(
    observer: UnitId,
    seen: &mut u64,
    things: &mut [T],
    mut newcomers: Found,
    parts: impl Fn(&mut T) -> (DVec2, &mut Aliases),
) {
    if newcomers.is_empty() {
        return;
    }
    newcomers.sort_by(|&a, &b| {
        let (a, b) = (parts(&mut things[a]).0, parts(&mut things[b]).0);
        a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
    });
    for index in newcomers {
        parts(&mut things[index]).1.give(observer, seen);
    }
}

pub(crate) fn drone_name(number: u64) -> Arc<str> {
    numbered("drone-", number)
}

pub(super) fn shot_name(number: u64) -> Arc<str> {
    numbered("shot-", number)
}

/// Each spectator's view names each shot and drone, so this avoids `format!` and its allocation.
fn numbered(prefix: &str, number: u64) -> Arc<str> {
    let mut name = SmallVec::<[u8; 32]>::from_slice(prefix.as_bytes());
    name.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    str::from_utf8(&name).unwrap_or_default().into()
}
