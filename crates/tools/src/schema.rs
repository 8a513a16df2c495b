//! A tool as a model is shown it. One type gives both the schema of its arguments and the check of
//! what is sent.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tickpit_protocol::input::{Shape, Strictness};
use utoipa::ToSchema;

/// What calling a tool does to the match.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Reads,
    Plays,
    /// It ends the model's part, for good.
    GivesUp,
}

pub struct Definition {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    pub input_schema: Map<String, Value>,
    pub output_schema: Option<Map<String, Value>>,
}

impl Definition {
    pub fn new<Arguments: ToSchema>(
        name: &'static str,
        title: &'static str,
        description: &'static str,
        effect: Effect,
    ) -> Self {
        let input_schema = schema_of::<Arguments>();
        Self { name, title, description, effect, input_schema, output_schema: None }
    }

    #[must_use]
    pub fn giving<Data: ToSchema>(self) -> Self {
        Self { output_schema: Some(schema_of::<Data>()), ..self }
    }
}

/// It is written out in full and plainly, since some clients follow no `$ref` and drop a `oneOf`.
fn schema_of<T: ToSchema>() -> Map<String, Value> {
    let mut named = Vec::new();
    T::schemas(&mut named);
    let named = named.into_iter().map(|(name, schema)| (name, json!(schema))).collect();
    let mut schema = json!(T::schema());
    write_out(&mut schema, &named);
    let mut schema = schema.as_object().cloned().unwrap_or_default();
    schema.entry("properties").or_insert(json!({}));
    schema
}

fn write_out(schema: &mut Value, named: &BTreeMap<String, Value>) {
    // A field that may be left out need not also say that it may be null.
    if let Some(Value::Array(options)) = schema.get_mut("oneOf") {
        options.retain(|option| option["type"] != "null");
        if options.len() == 1 {
            let only = options.remove(0);
            replace_keeping_description(schema, only);
        }
    }
    if let Some(found) = schema["$ref"].as_str().and_then(|it| named.get(it.rsplit('/').next()?)) {
        replace_keeping_description(schema, found.clone());
    }
    match schema {
        Value::Object(members) => {
            if let Some(Value::Array(types)) = members.get("type") {
                members.insert("type".into(), types[0].clone());
            }
            if let Some(options) = members.remove("oneOf") {
                members.insert("anyOf".into(), options);
            }
            members.remove("format");
            members.values_mut().for_each(|part| write_out(part, named));
        }
        Value::Array(parts) => parts.iter_mut().for_each(|part| write_out(part, named)),
        _ => {}
    }
}

fn replace_keeping_description(schema: &mut Value, by: Value) {
    if let Some(description) = std::mem::replace(schema, by).get("description") {
        schema["description"] = description.clone();
    }
}

pub fn read<T: ToSchema + DeserializeOwned>(mut arguments: Value) -> Result<T, String> {
    const MOST_SHOWN: usize = 5;
    let mistakes = Shape::of::<T>().conform(&mut arguments, Strictness::Coercing);
    let lines: Vec<_> = mistakes.iter().take(MOST_SHOWN).map(ToString::to_string).collect();
    let read = if lines.is_empty() {
        T::deserialize(arguments).map_err(|it| it.to_string())
    } else {
        Err(lines.join("\n"))
    };
    read.map_err(|why| format!("{why}\nNothing was sent. Fix the arguments and call again."))
}
