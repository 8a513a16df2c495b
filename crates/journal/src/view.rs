//! A replay's view track: what a spectator saw, to be watched under any rules.
//!
//! The state is the `world` of `GET A/world`, with each list of things made an object by id and
//! `ownedTiles` an object from `"x,y"` to the owner. Then a JSON merge patch (RFC 7386) can say
//! what a step changed.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tickpit_protocol::{Phase, State, TICKS_PER_SECOND};
use tickpit_sim::World;

const LISTS: [&str; 6] = ["units", "corpses", "projectiles", "drones", "objects", "zones"];
const OWNED_TILES: &str = "ownedTiles";

/// The whole state is recorded this often, so that a seek applies few patches.
const KEYFRAME_TICKS: u64 = 60 * TICKS_PER_SECOND;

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

/// Makes the views of a world as it changes.
#[derive(Default)]
pub(crate) struct ViewTrack {
    pub state: Object,
    map_revision: Option<u64>,
    owned_tiles: BTreeMap<Arc<str>, Vec<[i32; 2]>>,
    next_keyframe_tick: u64,
}

impl ViewTrack {
    /// The view of the world's latest change, unless that was in the lobby or shows nothing.
    pub fn follow(&mut self, world: &World) -> Option<View> {
        if !world.has_started() {
            return None;
        }
        let (tick, patch) = (world.tick(), self.changes(world));
        merge(&mut self.state, &patch);
        let events: Vec<_> = world.events().map(|event| json!(event)).collect();
        if tick >= self.next_keyframe_tick {
            self.next_keyframe_tick = tick + KEYFRAME_TICKS;
            let state = Some(self.state.clone());
            return Some(View { tick, state, patch: Object::new(), events });
        }
        (!patch.is_empty() || !events.is_empty()).then_some(View {
            tick,
            state: None,
            patch,
            events,
        })
    }

    fn changes(&mut self, world: &World) -> Object {
        let mut view = world.spectate(State {
            phase: Phase::Live,
            generation: 0,
            session_id: Arc::default(),
            tick: 0,
            time_seconds: 0.0,
            turn: None,
            awaiting_you: None,
            time_bank_seconds: None,
            frame_id: None,
        });
        // The map and its owners are large and change little, so they are not compared as JSON.
        let taken = self.newly_taken(std::mem::take(&mut view.owned_tiles));
        if self.map_revision.replace(world.map_revision()) != Some(world.map_revision()) {
            view.map = Some(world.map().view());
        }
        let Value::Object(mut parts) = json!(view) else { return Object::new() };
        parts.remove("state");
        let mut patch = Object::new();
        for (key, mut part) in parts {
            if let (true, Value::Array(things)) = (LISTS.contains(&&*key), &mut part) {
                let id = |thing: &Value| thing["id"].as_str().unwrap_or_default().to_owned();
                part = things.drain(..).map(|thing| (id(&thing), thing)).collect();
            }
            patch.extend(difference(self.state.get(&key), part).map(|change| (key, change)));
        }
        if !taken.is_empty() {
            patch.insert(OWNED_TILES.into(), taken.into());
        }
        patch
    }

    /// The tiles that have a new owner. An owned tile never becomes unowned, so nothing is removed.
    fn newly_taken(&mut self, owned_tiles: BTreeMap<Arc<str>, Vec<[i32; 2]>>) -> Object {
        let mut taken = Object::new();
        for (owner, tiles) in &owned_tiles {
            let held = self.owned_tiles.get(owner).map_or(&[][..], Vec::as_slice);
            let was_held =
                |&[x, y]: &[i32; 2]| held.binary_search_by_key(&[y, x], |&[x, y]| [y, x]);
            if tiles != held {
                let new = tiles.iter().filter(|tile| was_held(tile).is_err());
                taken.extend(new.map(|[x, y]| (format!("{x},{y}"), json!(owner))));
            }
        }
        self.owned_tiles = owned_tiles;
        taken
    }
}

/// The patch that turns one value into another, if they differ.
fn difference(old: Option<&Value>, new: Value) -> Option<Value> {
    match (old, new) {
        (Some(Value::Object(old)), Value::Object(new)) => {
            let gone = old.keys().filter(|key| !new.contains_key(*key));
            let mut patch: Object = gone.map(|key| (key.clone(), Value::Null)).collect();
            for (key, value) in new {
                patch.extend(difference(old.get(&key), value).map(|change| (key, change)));
            }
            (!patch.is_empty()).then(|| patch.into())
        }
        (old, new) => (old != Some(&new)).then_some(new),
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
