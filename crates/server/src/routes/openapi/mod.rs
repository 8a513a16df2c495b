//! The OpenAPI document. It is made from the table of routes, the handlers' annotations, the wire
//! types, and the prose and the examples in this folder.

mod bodies;
mod operation;
mod reference;

use bytes::Bytes;
use serde::Serialize;
use serde_json::{Value, json};
use tickpit_feel::StageMessage;
use tickpit_protocol::{ClientMessage, Refusal, ServerMessage, TilesMode};
use utoipa::OpenApi;

use self::{bodies::Examples, reference::Reference};
use super::table::{self, Route};
use crate::json::to_json;

/// The schemas that no handler's annotation brings in.
#[derive(OpenApi)]
#[openapi(components(schemas(Refusal, ServerMessage, ClientMessage, StageMessage, TilesMode)))]
struct Base;

pub(super) fn document() -> Bytes {
    let (reference, examples) = (Reference::bundled(), Examples::bundled());
    let (mut base, mut paths) = (Base::openapi(), json!({}));
    let all_schemas = &mut base.components.get_or_insert_default().schemas;
    for Route { handler: (schemas, annotated, _), policy } in table::routes() {
        all_schemas.extend(schemas);
        for (path, item) in annotated.paths {
            // The router's `{*rest}` takes several segments. OpenAPI has no way to say that.
            let path = path.replace("{*", "{");
            for (method, operation) in members(&mut to_value(&item)) {
                operation::complete(operation, method, &path, policy, &reference);
                bodies::complete(operation, &examples);
                paths[&path][method] = operation.take();
            }
        }
    }
    all_schemas.retain(|name, _| !name.starts_with(bodies::ENVELOPE_PREFIX));

    let mut document = to_value(&base);
    let version = env!("CARGO_PKG_VERSION");
    document["info"] =
        json!({"title": "tickpit", "version": version, "description": reference.introduction});
    document["tags"] = (reference.groups.iter())
        .map(|group| json!({"name": group.name, "description": group.description}))
        .collect();
    document["paths"] = paths;
    document["components"]["securitySchemes"] = operation::security_schemes();
    to_json(&document).into()
}

/// It goes by way of text, since a second serialiser for all of utoipa's types is slow to compile.
fn to_value(part: &impl Serialize) -> Value {
    serde_json::from_slice(&to_json(part)).expect("what was just written is JSON")
}

/// An object's members. Anything else has none.
fn members(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}
