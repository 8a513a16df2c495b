//! The JSON Schema of an arena file, for editors.

use serde_json::{Map, Value, json};
use utoipa::{PartialSchema, ToSchema};

use crate::ArenaFile;

/// The schema describes only the canonical spelling. The reader accepts other spellings too.
pub fn json_schema() -> Value {
    let mut named = Vec::new();
    ArenaFile::schemas(&mut named);
    let definitions: Map<_, _> =
        named.into_iter().map(|(name, schema)| (name, json!(schema))).collect();
    let mut schema = json!(ArenaFile::schema());
    schema["$defs"] = definitions.clone().into();
    tighten(&mut schema, &definitions);
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    schema["title"] = "tickpit arena".into();
    schema
}

/// Turns OpenAPI's references into this document's, and closes each record to unknown keys.
fn tighten(schema: &mut Value, definitions: &Map<String, Value>) {
    let name_in = |reference: &str| reference.rsplit('/').next().unwrap_or_default().to_owned();
    if let Some(Value::Array(parts)) =
        schema.as_object_mut().and_then(|members| members.remove("allOf"))
    {
        // No value can match two records that both forbid unknown keys, so they are merged.
        let resolved = parts
            .iter()
            .map(|part| part["$ref"].as_str().map_or(part, |name| &definitions[&name_in(name)]));
        let required = resolved.clone().filter_map(|part| part["required"].as_array()).flatten();
        let required: Vec<_> = required.cloned().collect();
        let properties = resolved.filter_map(|part| part["properties"].as_object()).flatten();
        schema["properties"] =
            properties.map(|(name, field)| (name.clone(), field.clone())).collect();
        schema["type"] = "object".into();
        if !required.is_empty() {
            schema["required"] = required.into();
        }
    }
    match schema {
        Value::Array(items) => items.iter_mut().for_each(|item| tighten(item, definitions)),
        Value::Object(members) => {
            members.values_mut().for_each(|member| tighten(member, definitions));
            if let Some(Value::String(reference)) = members.get_mut("$ref") {
                *reference = format!("#/$defs/{}", name_in(reference));
            }
            if members.get("type").is_some_and(|kind| kind == "object") {
                members.entry("additionalProperties").or_insert(false.into());
            }
        }
        _ => {}
    }
}
