//! The bodies of an operation's request and replies: their envelope, and their examples.

use serde::Deserialize;
use serde_json::{Value, json};

use super::members;

/// utoipa names `Reply<Vec<League>>` `Reply_Vec_League`, and copies `League` into it.
pub(super) const ENVELOPE_PREFIX: &str = "Reply_";
const LIST_PREFIX: &str = "Vec_";

const SCHEMAS: &str = "#/components/schemas/";
const JSON: &str = "application/json";

/// `examples.json`. `tests/openapi_reference.rs` holds each to its schema, and sends each request.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Examples {
    /// By operation id, then media type. Each is a list of OpenAPI's `{summary, value}`.
    requests: Value,
    /// By the name of the schema, with no envelope.
    replies: Value,
}

impl Examples {
    pub fn bundled() -> Self {
        serde_json::from_str(include_str!("examples.json")).expect("examples.json is well formed")
    }
}

pub(super) fn complete(operation: &mut Value, examples: &Examples) {
    let requests = &examples.requests[operation["operationId"].as_str().unwrap_or_default()];
    if let Some(body) = operation.get_mut("requestBody") {
        for (media_type, content) in members(&mut body["content"]) {
            allow_a_template(&mut content["schema"]);
            let listed = requests[media_type].as_array().into_iter().flatten().zip(1..);
            content["examples"] = listed
                .map(|(example, number)| (format!("example{number}"), example.clone()))
                .collect();
        }
    }
    operation["responses"]["default"] = json!({
        "description": "A refusal, whose message names the cause and the fix",
        "content": {JSON: {"schema": reference_to("Refusal")}},
    });
    for (_, response) in members(&mut operation["responses"]) {
        if let Some(content) = response.get_mut("content").and_then(|all| all.get_mut(JSON)) {
            complete_reply(content, &examples.replies);
        }
    }
}

/// An arena may name a template in place of a map. That key is gone before the file's type is read.
fn allow_a_template(schema: &mut Value) {
    if name_of(schema) != Some("ArenaFile") {
        return;
    }
    let from_template = json!({
        "type": "object",
        "description": "A template, and any keys of an `ArenaFile` to put in place of its own.",
        "required": ["template"],
        "properties": {"template": {"type": "string", "description": "A template's name."}},
    });
    *schema = json!({"anyOf": [from_template, schema]});
}

fn complete_reply(content: &mut Value, examples: &Value) {
    let Some(name) = name_of(&content["schema"]) else { return };
    let (schema, example) = match name.strip_prefix(ENVELOPE_PREFIX) {
        None => (reference_to(name), examples.get(name).cloned()),
        Some(inner) => {
            let (data, example) = data_of(inner, examples);
            (envelope(&data), example.map(|data| json!({"ok": true, "data": data})))
        }
    };
    content["schema"] = schema;
    if let Some(example) = example {
        content["examples"] = json!({"example1": {"value": example}});
    }
}

/// The schema of what an envelope holds, and its example.
fn data_of(name: &str, examples: &Value) -> (Value, Option<Value>) {
    match name.strip_prefix(LIST_PREFIX) {
        None => (reference_to(name), examples.get(name).cloned()),
        Some(item) => (
            json!({"type": "array", "items": reference_to(item)}),
            examples.get(item).map(|example| json!([example])),
        ),
    }
}

fn envelope(data: &Value) -> Value {
    json!({
        "type": "object",
        "required": ["ok", "data"],
        "properties": {
            "ok": {"type": "boolean", "description": "Always true.", "examples": [true]},
            "data": data,
        },
    })
}

fn name_of(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(SCHEMAS)
}

fn reference_to(name: &str) -> Value {
    json!({"$ref": format!("{SCHEMAS}{name}")})
}
