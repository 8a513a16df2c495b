//! The tools' arguments. One type gives both the schema that a model is shown and the check of what
//! it sends. These names are a contract.

use std::collections::BTreeMap;

use rmcp::model::Tool;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tickpit_protocol::{
    Action,
    input::{Shape, Strictness},
};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
pub(crate) struct Nothing {}

#[derive(Deserialize, ToSchema)]
pub(crate) struct Rules {
    /// One heading of the manual, such as `Actions`. Default: all of the game's rules.
    pub section: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Join {
    /// Your name.
    #[schema(min_length = 1, max_length = 128)]
    pub gaii: String,
    /// The kind of match. Default: `llm-duel`, which waits two minutes for each turn.
    pub template: Option<String>,
    /// The id of an arena that a host has opened, in place of `template`.
    pub arena: Option<String>,
    /// The code of that arena, if it is private.
    pub join_code: Option<String>,
    pub team: Option<String>,
}

#[derive(Deserialize, ToSchema)]
pub(crate) struct Act {
    /// In order, at most one of each type. `[{"type": "wait"}]` passes the turn.
    #[schema(min_items = 1, max_items = 8)]
    pub actions: Vec<Action>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Travel {
    pub x: f64,
    pub y: f64,
    /// Default: top speed.
    #[schema(minimum = 0)]
    pub speed_meters_per_second: Option<f64>,
    /// Where to turn the torso, which is where you look. Default: toward the destination.
    pub aim_degrees: Option<f64>,
}

#[derive(Deserialize, ToSchema)]
pub(crate) struct Feel {
    /// With commas: player, camera, unit, animators, clips, audio, particles, haptics,
    /// animator_misses. Default: player, camera, unit and animator_misses.
    pub section: Option<String>,
    /// Only these fields of each animator, with commas; or the groups `gait` and `rig`.
    pub fields: Option<String>,
    /// Only these entities' animators and records, such as `player-*`.
    pub id: Option<String>,
    /// An open arena's id. Default: your own match, or with none the server's choice.
    pub arena: Option<String>,
    /// A finished match's `sessionId`.
    pub r#match: Option<String>,
    /// A tick of a finished match, at 60 a second. Default: its last.
    pub frame: Option<u32>,
    /// A player's id or name.
    pub unit: Option<String>,
}

/// The schema is written out in full, since some clients follow no `$ref`.
pub(crate) fn described<T: ToSchema>(name: &'static str, description: &'static str) -> Tool {
    let mut named = Vec::new();
    T::schemas(&mut named);
    let named = named.into_iter().map(|(name, schema)| (name, json!(schema))).collect();
    let mut schema = json!(T::schema());
    write_out(&mut schema, &named);
    let mut schema = schema.as_object().cloned().unwrap_or_default();
    schema.entry("properties").or_insert(json!({}));
    Tool::new(name, description, schema)
}

fn write_out(schema: &mut Value, named: &BTreeMap<String, Value>) {
    if let Some(found) = schema["$ref"].as_str().and_then(|it| named.get(it.rsplit('/').next()?)) {
        *schema = found.clone();
    }
    match schema {
        Value::Object(members) => {
            // A field that may be left out need not also say that it may be null.
            if let Some(Value::Array(types)) = members.get("type") {
                members.insert("type".into(), types[0].clone());
            }
            members.remove("format");
            members.values_mut().for_each(|part| write_out(part, named));
        }
        Value::Array(parts) => parts.iter_mut().for_each(|part| write_out(part, named)),
        _ => {}
    }
}

pub(crate) fn read<T: ToSchema + DeserializeOwned>(mut arguments: Value) -> Result<T, String> {
    const MOST_SHOWN: usize = 5;
    let mistakes = Shape::of::<T>().conform(&mut arguments, Strictness::Loose);
    let lines: Vec<_> = mistakes.iter().take(MOST_SHOWN).map(ToString::to_string).collect();
    let read = if lines.is_empty() {
        T::deserialize(arguments).map_err(|it| it.to_string())
    } else {
        Err(lines.join("\n"))
    };
    read.map_err(|why| format!("{why}\nNothing was sent. Fix the arguments and call again."))
}
