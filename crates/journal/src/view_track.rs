//! Writing a replay's view track, by comparing each spectator's view with the one before as typed values.

use std::{cmp::Ordering, collections::BTreeMap, sync::Arc};

use tickpit_protocol::{
    MapView, Phase, State, TICKS_PER_SECOND, WorldView,
    encode::{Encode, Patch},
};
use tickpit_sim::World;

/// The whole state is recorded this often, so that a seek applies few patches.
const KEYFRAME_TICKS: u64 = 60 * TICKS_PER_SECOND;

type OwnedTiles = BTreeMap<Arc<str>, Vec<[i32; 2]>>;

#[derive(Default)]
pub(crate) struct ViewTrack {
    last: Option<WorldView>,
    /// With its revision. It is large and changes little, so it is not made again for each view.
    map: Option<(u64, MapView)>,
    next_keyframe_tick: u64,
    line: Vec<u8>,
}

impl ViewTrack {
    /// The line for the world's latest change, unless that was in the lobby or shows nothing.
    pub fn follow(&mut self, world: &World) -> Option<&[u8]> {
        if !world.has_started() {
            return None;
        }
        let (tick, view, out) = (world.tick(), sorted_view(world), &mut self.line);
        let old = self.last.take().filter(|_| tick < self.next_keyframe_tick);
        if old.is_none() {
            self.next_keyframe_tick = tick + KEYFRAME_TICKS;
        }
        out.clear();
        out.extend_from_slice(br#"{"view":{"tick":"#);
        tick.encode(out);
        let bare_length = out.len();
        write_object(if old.is_some() { "patch" } else { "state" }, false, out, |out| {
            write_changes(&view, old.as_ref(), out);
            let revision = world.map_revision();
            if old.is_none() || self.map.as_ref().is_none_or(|(known, _)| *known != revision) {
                let (map, old_map) =
                    (world.map().view(), self.map.take().filter(|_| old.is_some()));
                write_change("map", &map, old_map.as_ref().map(|(_, map)| map), out);
                self.map = Some((revision, map));
            }
        });
        self.last = Some(view);
        let events: Vec<_> = world.events().collect();
        if !events.is_empty() {
            write_change("events", &events, None, out);
        }
        let shows_something = out.len() > bare_length;
        out.extend_from_slice(b"}}\n");
        shows_something.then_some(out)
    }
}

/// Applies a macro to each list of things, with its key.
macro_rules! for_each_list {
    ($apply:ident) => {
        $apply!(units, me.id);
        $apply!(corpses, id);
        $apply!(projectiles, id);
        $apply!(drones, id);
        $apply!(objects, id);
        $apply!(zones, id);
    };
}

/// The length comes first so that `shot-9` is before `shot-10`, and most lists are in order already.
fn by_id(one: &str, other: &str) -> Ordering {
    (one.len(), one).cmp(&(other.len(), other))
}

fn sorted_view(world: &World) -> WorldView {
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
    macro_rules! sort {
        ($list:ident, $($id:ident).+) => {
            view.$list.sort_by(|a, b| by_id(&a.$($id).+, &b.$($id).+));
            // Of two with one id the later counts, as in any JSON object.
            view.$list.dedup_by(|later, earlier| {
                let is_twin = later.$($id).+ == earlier.$($id).+;
                is_twin.then(|| std::mem::swap(later, earlier)).is_some()
            });
        };
    }
    for_each_list!(sort);
    view
}

/// With no earlier view, it writes everything.
fn write_changes(new: &WorldView, old: Option<&WorldView>, out: &mut Vec<u8>) {
    // A new field does not compile until it is written here, or is left out here.
    let WorldView {
        mode_params,
        owned_tiles,
        units: _,
        corpses: _,
        projectiles: _,
        drones: _,
        objects: _,
        zones: _,
        state: _,
        spectated_player_id: _,
        map: _,
        agent_stats: _,
        events: _,
    } = new;
    write_change("modeParams", mode_params, old.map(|old| &old.mode_params), out);
    macro_rules! write_list {
        ($list:ident, $($id:ident).+) => {
            write_object(stringify!($list), old.is_none(), out, |out| {
                write_things(&new.$list, old.map_or(&[], |old| &old.$list), |it| &it.$($id).+, out)
            });
        };
    }
    for_each_list!(write_list);
    write_object("ownedTiles", false, out, |out| {
        write_taken_tiles(owned_tiles, old.map(|old| &old.owned_tiles), out)
    });
}

/// Both lists are sorted by id.
fn write_things<T: Patch>(new: &[T], old: &[T], id: fn(&T) -> &Arc<str>, out: &mut Vec<u8>) {
    let mut old = old.iter().peekable();
    let write_gone = |gone: &T, out: &mut Vec<u8>| write_change(id(gone), &None::<bool>, None, out);
    for thing in new {
        while let Some(gone) = old.next_if(|old| by_id(id(old), id(thing)).is_lt()) {
            write_gone(gone, out);
        }
        write_change(id(thing), thing, old.next_if(|old| id(old) == id(thing)), out);
    }
    old.for_each(|gone| write_gone(gone, out));
}

/// The tiles that have a new owner. An owned tile never becomes unowned, so nothing is removed.
fn write_taken_tiles(new: &OwnedTiles, old: Option<&OwnedTiles>, out: &mut Vec<u8>) {
    for (owner, tiles) in new {
        let held = old.and_then(|old| old.get(owner)).map_or(&[][..], Vec::as_slice);
        let was_held =
            |&[x, y]: &[i32; 2]| held.binary_search_by_key(&[y, x], |&[x, y]| [y, x]).is_ok();
        if tiles != held {
            for [x, y] in tiles.iter().filter(|tile| !was_held(tile)) {
                write_change(&format!("{x},{y}"), owner, None, out);
            }
        }
    }
}

/// Every member that is written here begins with a comma.
#[inline]
fn write_key(key: &str, out: &mut Vec<u8>) {
    out.push(b',');
    key.encode(out);
    out.push(b':');
}

#[inline]
fn write_change<T: Patch>(key: &str, new: &T, old: Option<&T>, out: &mut Vec<u8>) {
    if old != Some(new) {
        write_key(key, out);
        match old {
            Some(old) => new.patch(old, out),
            None => new.encode(out),
        }
    }
}

#[inline]
fn write_object(
    key: &str,
    keeps_empty: bool,
    out: &mut Vec<u8>,
    write_members: impl FnOnce(&mut Vec<u8>),
) {
    let before = out.len();
    write_key(key, out);
    let start = out.len();
    write_members(out);
    match out.get_mut(start) {
        Some(comma) => *comma = b'{',
        None if keeps_empty => out.push(b'{'),
        None => return out.truncate(before),
    }
    out.push(b'}');
}
