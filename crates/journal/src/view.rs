//! A replay's view track: what a spectator saw, to be watched under any rules.
//!
//! The state is the `world` of `GET A/world`, with each list of things made an object by id and
//! `ownedTiles` an object from `"x,y"` to the owner. Then a JSON merge patch (RFC 7386) can say
//! what a step changed. This file reads a track, and `view_track.rs` writes one.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const LISTS: [&str; 6] = ["units", "corpses", "projectiles", "drones", "objects", "zones"];
const OWNED_TILES: &str = "ownedTiles";

type Object = Map<String, Value>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub tick: u64,
    /// All of the state, in place of a patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Object>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub patch: Object,
    /// Each is a `MatchEvent`, of this release or of any other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Value>,
}

impl View {
    /// Applies this view to the state that the previous view left.
    pub fn update(&self, state: &mut Object) {
        if let Some(whole) = &self.state {
            state.clone_from(whole);
        }
        merge(state, &self.patch);
    }
}

fn merge(state: &mut Object, patch: &Object) {
    for (key, change) in patch {
        match (state.get_mut(key), change) {
            (_, Value::Null) => _ = state.remove(key),
            (Some(Value::Object(part)), Value::Object(change)) => merge(part, change),
            (Some(value), _) => value.clone_from(change),
            (None, _) => _ = state.insert(key.clone(), change.clone()),
        }
    }
}

/// The path of the first part of a recorded state that disagrees with the simulated state, if any.
/// The recorded state may lack fields, since a later release may have added them. It may not lack
/// entities or owned tiles.
pub(crate) fn first_state_mismatch(recorded: &Object, truth: &Object) -> Option<String> {
    let count = |state: &Object, key| state.get(key).and_then(Value::as_object).map(Map::len);
    let mut lists = LISTS.into_iter().chain([OWNED_TILES]);
    (lists.find(|key| count(recorded, *key) != count(truth, *key)).map(String::from))
        .or_else(|| first_field_mismatch(recorded, truth))
}

fn first_field_mismatch(recorded: &Object, truth: &Object) -> Option<String> {
    recorded.iter().find_map(|(key, value)| {
        let below = first_mismatch(value, truth.get(key).unwrap_or(&Value::Null))?;
        Some(if below.is_empty() { key.clone() } else { format!("{key}.{below}") })
    })
}

/// The path to the first part of a recorded value that differs from the simulated value.
pub(crate) fn first_mismatch(recorded: &Value, truth: &Value) -> Option<String> {
    match (recorded, truth) {
        (Value::Object(recorded), Value::Object(truth)) => first_field_mismatch(recorded, truth),
        (Value::Array(recorded), Value::Array(truth)) if recorded.len() == truth.len() => {
            recorded.iter().zip(truth).find_map(|(recorded, truth)| first_mismatch(recorded, truth))
        }
        _ => (recorded != truth).then(String::new),
    }
}
