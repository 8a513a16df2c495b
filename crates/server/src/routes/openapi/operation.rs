//! What a handler's annotation leaves out: its names, who may call it, and its path's parameters.

use serde_json::{Value, json};

use super::reference::Reference;
use crate::routes::{access::Access, dispatch::Policy};

pub(super) fn complete(
    operation: &mut Value,
    method: &str,
    path: &str,
    policy: Policy,
    reference: &Reference,
) {
    // utoipa makes the first paragraph of a doc comment the summary, however long it is.
    let comment = ["summary", "description"].map(|key| operation[key].take());
    let mut paragraphs = Vec::from_iter(comment.iter().filter_map(Value::as_str));
    let who = who_may_call(policy);
    paragraphs.push(&who);
    if let Some((group, entry)) = reference.find(method, path) {
        operation["tags"] = json!([group.name]);
        operation["operationId"] = entry.id.as_str().into();
        operation["summary"] = entry.summary.as_str().into();
        paragraphs.push(&entry.details);
    }
    operation["description"] = paragraphs.join("\n\n").trim_end().into();
    if let Some(security) = security(policy) {
        operation["security"] = security;
    }

    let mut parameters = path_parameters(path, reference);
    parameters.extend(operation["parameters"].as_array().into_iter().flatten().cloned());
    operation["parameters"] = parameters.into();
}

fn who_may_call(policy: Policy) -> String {
    let in_query = if policy.takes_query_token { " A token may be sent as `?token=`." } else { "" };
    format!("**Who may call it:** {}{in_query}", policy.access.in_words())
}

pub(super) fn security_schemes() -> Value {
    json!({
        "token": {
            "type": "http", "scheme": "bearer",
            "description": "The host's token, a seat's, a spectator's, or an account's key.",
        },
        "queryToken": {
            "type": "apiKey", "in": "query", "name": "token",
            "description": "The same, for a client that cannot set a header. Only some routes take it.",
        },
    })
}

fn security(policy: Policy) -> Option<Value> {
    let no_token = match policy.access {
        Access::Anyone => return None,
        Access::Joiner(_) | Access::ByToken(_) | Access::Spectator => Some(json!({})),
        Access::Player
        | Access::PlayerOrHost
        | Access::Account
        | Access::AccountOrHost
        | Access::Host => None,
    };
    let in_query = policy.takes_query_token.then(|| json!({"queryToken": []}));
    Some([no_token, Some(json!({"token": []})), in_query].into_iter().flatten().collect())
}

fn path_parameters(path: &str, reference: &Reference) -> Vec<Value> {
    let pairs = path.split('/').zip(path.split('/').skip(1));
    let parameters = pairs.filter_map(|(before, segment)| {
        let name = segment.strip_prefix('{')?.strip_suffix('}')?;
        Some(json!({
            "name": name, "in": "path", "required": true, "schema": {"type": "string"},
            "description": reference.path_parameters.get(&format!("{before}/{segment}")),
        }))
    });
    parameters.collect()
}
