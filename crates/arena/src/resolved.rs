//! An arena written back as data, with its defaults filled in, for journals and stores to keep.
//!
//! The form is that of an arena file, but it is not checked as one: it was accepted once, and a later
//! release may be stricter about new files. A setting that is off must be left out, so that earlier
//! releases can still read the arena.

use std::{
    collections::BTreeMap,
    mem::discriminant,
    sync::{Arc, LazyLock},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tickpit_protocol::{
    Ground,
    input::{Mistake, Shape, lost_key},
};
use utoipa::ToSchema;

use crate::{
    Arena, ArenaFile, Layout, Map, ObjectEntry, RingEntry, Spawn, Stage, ZoneEntry,
    check::{self, MAX_NAME_CHARACTERS},
    document::SHAPE,
    draw::MapSource,
    file::{MapEntry, Rows},
    generate::Symmetry,
    rows,
};

/// What the seed drew for one match.
#[derive(Serialize, Deserialize, ToSchema)]
struct LayoutFile {
    rows: Rows,
    legend: BTreeMap<String, Ground>,
    #[schema(max_items = 1024)]
    spawns: Vec<Spawn>,
    #[schema(max_items = 1024)]
    zones: Vec<ZoneEntry>,
    #[schema(max_items = 4608)]
    objects: Vec<ObjectEntry>,
    ring: Option<RingEntry>,
    /// Left out when they are the arena's own.
    #[schema(max_items = 256)]
    stages: Option<Vec<Stage>>,
}

impl Arena {
    /// The arena as a file that leaves nothing to a default. It includes any `joinCode`.
    pub fn to_resolved(&self) -> Value {
        let plan = &*self.plan;
        let (flip, legend) = (plan.flip.clone(), BTreeMap::new());
        let bare = MapEntry { rows: None, generate: None, legend, symmetry: None, flip };
        let map = match &plan.source {
            MapSource::Written(map) => {
                let (rows, legend) = written(map);
                let symmetry = Some(plan.symmetry).filter(|&it| it != Symmetry::None);
                MapEntry { rows: Some(rows), legend, symmetry, ..bare }
            }
            MapSource::Generated(recipe) => MapEntry { generate: Some(recipe.clone()), ..bare },
        };
        // A name that came from the file's name has not been checked against the length limit.
        let name: String = self.name.chars().take(MAX_NAME_CHARACTERS).collect();
        without_nulls(json!(ArenaFile {
            name: Some(name).filter(|name| !name.is_empty()),
            description: Some(self.description.clone()),
            mode: Some(self.mode),
            seed: self.seed,
            clock: Some(self.clock),
            turn_seconds: Some(self.turn_seconds),
            turn_timeout_seconds: Some(self.turn_timeout_seconds),
            time_bank_seconds: self.time_bank_seconds,
            time_increment_seconds: self.time_bank_seconds.map(|_| self.time_increment_seconds),
            paced: self.paced.then_some(true),
            refereed: self.refereed.then_some(true),
            time_limit_seconds: Some(self.time_limit_seconds),
            combat: Some(self.combat),
            friendly_fire: Some(self.friendly_fire),
            spectators: Some(self.spectators),
            spectator_delay_seconds: Some(self.spectator_delay_seconds).filter(|&it| it > 0.0),
            private: self.private,
            teams: self.teams.clone(),
            min_players: Some(self.min_players),
            max_players: Some(self.max_players),
            lobby_seconds: Some(self.lobby_seconds),
            auto_start: (!self.auto_start).then_some(false),
            fill_with_bots: self.fill_with_bots,
            hide_objectives: Some(self.hide_objectives),
            keep: Some(self.keep),
            look: Some(self.look.clone()),
            join_code: self.join_code.clone(),
            seats: self.seats.clone(),
            map,
            places: plan.places.clone(),
            spawns: plan.spawns.clone(),
            zones: plan.zones.clone(),
            objects: plan.objects.clone(),
            bots: self.bots.clone(),
            agent_stats: self.agent_stats.into(),
            team_stats: self.team_stats.clone(),
            classes: self.classes.clone(),
            respawn: self.respawn,
            ring: plan.ring.clone(),
            tow_params: self.tow_params.into(),
            mode_params: self.mode_settings,
            stages: self.stages.to_vec(),
            solution: self.solution,
            schema: None,
        }))
    }

    /// Reads what [`Arena::to_resolved`] wrote. Keys that this release does not know are passed over.
    pub fn from_resolved(resolved: &Value) -> Result<Self, Mistake> {
        let file: ArenaFile = read(resolved)?;
        let mut mistakes = Vec::new();
        let plan = file.plan(&mut mistakes);
        check::check_played(&file, plan.as_ref(), &mut mistakes);
        ok_or_first_mistake(plan.map(|plan| Self::new(file, plan, "arena")), mistakes)
    }

    /// The first key that [`Arena::from_resolved`] would pass over.
    pub fn unknown_key(resolved: &Value) -> Option<String> {
        unknown_key::<ArenaFile>(resolved)
    }

    /// For a stranger's file: refuses numbers and counts that the simulation could not run.
    pub fn check_ranges(resolved: &Value) -> Result<(), Mistake> {
        SHAPE.check_stored(resolved)
    }
}

impl Layout {
    pub fn to_resolved(&self, arena: &Arena) -> Value {
        let (rows, legend) = written(&self.map);
        let Self { spawns, zones, objects, ring, stages, map: _ } = self.clone();
        let stages = (stages != arena.stages).then(|| stages.to_vec());
        without_nulls(json!(LayoutFile { rows, legend, spawns, zones, objects, ring, stages }))
    }

    pub fn from_resolved(resolved: &Value, arena: &Arena) -> Result<Arc<Self>, Mistake> {
        let LayoutFile { rows, legend, spawns, zones, objects, ring, stages } = read(resolved)?;
        let stages = stages.map_or_else(|| Arc::clone(&arena.stages), Arc::from);
        let mut mistakes = Vec::new();
        // The limits on what stages bring in have been checked on the arena's.
        let effects = |stage: &Stage| stage.on_start.iter().map(discriminant).collect::<Vec<_>>();
        if !stages.iter().map(effects).eq(arena.stages.iter().map(effects)) {
            mistakes.push(Mistake::at(["stages".into()], "are not the arena's"));
        }
        let map = rows::build(&rows, &legend, &mut mistakes);
        let layout = map.map(|map| Arc::new(Self { map, spawns, zones, objects, ring, stages }));
        ok_or_first_mistake(layout, mistakes)
    }

    /// As [`Arena::unknown_key`].
    pub fn unknown_key(resolved: &Value) -> Option<String> {
        unknown_key::<LayoutFile>(resolved)
    }

    /// As [`Arena::check_ranges`].
    pub fn check_ranges(resolved: &Value) -> Result<(), Mistake> {
        static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<LayoutFile>);
        SHAPE.check_stored(resolved)
    }
}

/// The rows, and the meaning of each character that is not a standard one.
fn written(map: &Map) -> (Rows, BTreeMap<String, Ground>) {
    let mut view = map.view();
    view.legend.retain(|glyph, _| glyph.parse().ok().and_then(Ground::from_glyph).is_none());
    (Rows::List(view.rows), view.legend)
}

fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Mistake> {
    T::deserialize(value.clone()).map_err(|cause| Mistake::at([], cause.to_string()))
}

fn unknown_key<T: Serialize + DeserializeOwned>(stored: &Value) -> Option<String> {
    lost_key(stored, &json!(read::<T>(stored).ok()?))
}

fn ok_or_first_mistake<T>(read: Option<T>, mistakes: Vec<Mistake>) -> Result<T, Mistake> {
    match (mistakes.into_iter().next(), read) {
        (None, Some(read)) => Ok(read),
        (mistake, _) => Err(mistake.unwrap_or_else(|| Mistake::at([], "has no map"))),
    }
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        Value::Object(members) => (members.into_iter().filter(|(_, value)| !value.is_null()))
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        other => other,
    }
}
