//! A column of the scoreboard.

use std::{
    collections::BTreeMap,
    ops::Deref,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::encode::{Encode, Patch, patch_by_serde};

/// A number for each player or team. All of a match's frames share one table, and its JSON, until a number
/// changes: else a frame's cost would grow with the count of players.
#[derive(Debug, Clone)]
pub struct Table<V>(Arc<Shared<V>>);

#[derive(Debug)]
struct Shared<V> {
    entries: BTreeMap<Arc<str>, V>,
    json: OnceLock<Vec<u8>>,
}

impl<V> From<BTreeMap<Arc<str>, V>> for Table<V> {
    fn from(entries: BTreeMap<Arc<str>, V>) -> Self {
        Self(Arc::new(Shared { entries, json: OnceLock::new() }))
    }
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        BTreeMap::new().into()
    }
}

impl<V> Deref for Table<V> {
    type Target = BTreeMap<Arc<str>, V>;

    fn deref(&self) -> &Self::Target {
        &self.0.entries
    }
}

impl<V: PartialEq> PartialEq for Table<V> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl<V: Serialize> Serialize for Table<V> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.entries.serialize(out)
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Table<V> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(source).map(Self::from)
    }
}

impl<V: Serialize> Encode for Table<V> {
    fn encode(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.0.json.get_or_init(|| {
            let mut json = Vec::new();
            crate::encode::by_serde(self, &mut json);
            json
        }));
    }
}

impl<V: Serialize + PartialEq> Patch for Table<V> {
    fn patch(&self, old: &Self, out: &mut Vec<u8>) {
        patch_by_serde(self, old, out);
    }
}
