//! The OpenAPI document, made from the routes' annotations and the wire types.

use tickpit_feel::StageMessage;
use tickpit_protocol::{ClientMessage, Refusal, ServerMessage, TilesMode};
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Object, Ref, Required, ResponseBuilder, Type,
        path::{Operation, ParameterBuilder, ParameterIn},
        security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityScheme},
    },
};

use crate::routes::{arenas, feel, matches, play, players, service, spectate, watch};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "tickpit",
        description = "An authoritative, deterministic arena server. `/llms.txt` has the rules."
    ),
    paths(
        play::play,
        arenas::templates,
        arenas::template,
        arenas::list,
        arenas::create,
        arenas::show,
        arenas::reconfigure,
        arenas::start,
        arenas::pause,
        arenas::resume,
        arenas::reset,
        arenas::step,
        arenas::remove,
        players::join,
        players::leave,
        players::act,
        players::frame,
        players::stream,
        matches::list,
        matches::show,
        matches::map,
        matches::replay,
        spectate::world,
        spectate::stream,
        spectate::onlook,
        spectate::follow,
        feel::feel,
        feel::entities,
        feel::stream::stage,
        feel::asset,
        watch::page,
        service::welcome,
        service::whoami,
        service::health,
        service::readiness,
        service::metrics,
        service::openapi,
        service::manual,
        service::arena_schema,
    ),
    components(schemas(Refusal, ServerMessage, ClientMessage, StageMessage, TilesMode))
)]
struct Routes;

pub(crate) fn document() -> openapi::OpenApi {
    let mut document = Routes::openapi();
    document.info.license = None;
    let components = document.components.get_or_insert_default();
    components
        .add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    components.add_security_scheme(
        "queryToken",
        SecurityScheme::ApiKey(ApiKey::Query(ApiKeyValue::new("token"))),
    );
    for (path, item) in &mut document.paths.paths {
        let operations =
            [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
        operations.into_iter().flatten().for_each(|operation| complete(path, operation));
    }
    document
}

/// Adds what is the same for every route: the path's parameters, and the refusal.
fn complete(path: &str, operation: &mut Operation) {
    for name in path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}')) {
        let parameter = ParameterBuilder::new()
            .name(name)
            .parameter_in(ParameterIn::Path)
            .required(Required::True)
            .schema(Some(Object::with_type(Type::String)));
        operation.parameters.get_or_insert_default().push(parameter.build().into());
    }
    let refusal = ResponseBuilder::new()
        .description("A refusal, whose message names the cause and the mend")
        .content("application/json", Content::new(Some(Ref::from_schema_name("Refusal"))));
    operation.responses.responses.insert("default".into(), refusal.into());
    // Two groups may each have a handler of one name.
    let group = operation.tags.as_ref().and_then(|tags| tags.first()).cloned().unwrap_or_default();
    operation.operation_id = operation.operation_id.take().map(|name| format!("{group}_{name}"));
}
