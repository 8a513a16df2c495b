//! The OpenAPI document, made from the routes' annotations and the wire types.

use bytes::Bytes;
use tickpit_feel::StageMessage;
use tickpit_protocol::{ClientMessage, Refusal, ServerMessage, TilesMode};
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Object, Ref, Required, ResponseBuilder, Type,
        path::{Operation, ParameterBuilder, ParameterIn, Paths},
        security::{
            ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityRequirement, SecurityScheme,
        },
    },
};

use super::{access::Access, dispatch::Policy};
use crate::json::to_json;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "tickpit",
        description = "An authoritative, deterministic arena server. `/llms.txt` has the rules."
    ),
    components(schemas(Refusal, ServerMessage, ClientMessage, StageMessage, TilesMode))
)]
struct Base;

pub(super) fn without_routes() -> openapi::OpenApi {
    let mut document = Base::openapi();
    document.info.license = None;
    let components = document.components.get_or_insert_default();
    components
        .add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    components.add_security_scheme(
        "queryToken",
        SecurityScheme::ApiKey(ApiKey::Query(ApiKeyValue::new("token"))),
    );
    document
}

pub(super) fn to_bytes(mut document: openapi::OpenApi) -> Bytes {
    // The router's `{*rest}` takes several segments. OpenAPI has no way to say that.
    let paths = std::mem::take(&mut document.paths.paths).into_iter();
    document.paths.paths = paths.map(|(path, item)| (path.replace("{*", "{"), item)).collect();
    to_json(&document).into()
}

/// Adds what a handler's annotation leaves out: its group, its tokens, the path's parameters, and the
/// refusal.
pub(super) fn complete(paths: &mut Paths, group: &str, policy: Policy) {
    for (path, item) in &mut paths.paths {
        let operations =
            [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
        for operation in operations.into_iter().flatten() {
            operation.tags = Some(vec![group.into()]);
            // Two groups may each have a handler of one name.
            operation.operation_id =
                operation.operation_id.take().map(|name| format!("{group}_{name}"));
            operation.security = security(policy);
            add_path_parameters_and_refusal(path, operation);
        }
    }
}

fn security(policy: Policy) -> Option<Vec<SecurityRequirement>> {
    let no_token = match policy.access {
        Access::Anyone => return None,
        Access::Joiner | Access::ByToken | Access::Spectator => {
            Some(SecurityRequirement::default())
        }
        Access::Player
        | Access::PlayerOrHost
        | Access::Account
        | Access::AccountOrHost
        | Access::Host => None,
    };
    let schemes = ["token"].into_iter().chain(policy.takes_query_token.then_some("queryToken"));
    Some(
        no_token
            .into_iter()
            .chain(schemes.map(|name| SecurityRequirement::new(name, [""; 0])))
            .collect(),
    )
}

fn add_path_parameters_and_refusal(path: &str, operation: &mut Operation) {
    for name in path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}')) {
        let parameter = ParameterBuilder::new()
            .name(name.trim_start_matches('*'))
            .parameter_in(ParameterIn::Path)
            .required(Required::True)
            .schema(Some(Object::with_type(Type::String)));
        operation.parameters.get_or_insert_default().push(parameter.build().into());
    }
    let refusal = ResponseBuilder::new()
        .description("A refusal, whose message names the cause and the fix")
        .content("application/json", Content::new(Some(Ref::from_schema_name("Refusal"))));
    operation.responses.responses.insert("default".into(), refusal.into());
}
