//! The OpenAPI document can be read by someone who has never seen the server's code.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{openapi::Contract, server::*};

const WHO: &str = "**Who may call it:** ";
const JSON: &str = "application/json";

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Each operation, with its method and path.
fn operations(document: &Value) -> impl Iterator<Item = (String, &Value)> {
    members(&document["paths"]).flat_map(|(path, item)| {
        members(item).map(move |(method, it)| (format!("{} {path}", method.to_uppercase()), it))
    })
}

#[tokio::test]
async fn every_operation_has_a_title_a_group_and_a_description_that_says_who_may_call_it() {
    let Contract { document, .. } = Contract::of(&Server::start()).await;
    let (mut ids, mut groups) = (BTreeSet::new(), BTreeSet::new());
    for (route, operation) in operations(&document) {
        let summary = operation["summary"].as_str();
        let summary = summary.unwrap_or_else(|| panic!("add {route} to openapi/reference.toml"));
        assert!(summary.len() <= 30 && !summary.contains('.'), "{route}: {summary}");
        assert!(ids.insert(text(&operation["operationId"])), "{route} repeats an id");
        groups.insert(text(&operation["tags"][0]));

        let (comment, who) = text(&operation["description"]).split_once(WHO).unwrap();
        assert!(!comment.is_empty(), "the handler of {route} has no doc comment");
        let who = who.lines().next().unwrap();
        // tests/auth.rs holds `security` to what the server does.
        let needs_token = items(&operation["security"]).next().is_some_and(|way| *way != json!({}));
        let says_anyone = who.to_lowercase().contains("anyone") || who.starts_with("Whoever");
        assert_eq!(says_anyone, !needs_token, "{route}: {who}");

        for parameter in items(&operation["parameters"]) {
            assert!(parameter["description"].is_string(), "{route} does not describe {parameter}");
        }
    }
    let described = items(&document["tags"]).filter(|tag| !text(&tag["description"]).is_empty());
    assert_eq!(BTreeSet::from_iter(described.map(|tag| text(&tag["name"]))), groups);
}

/// Finds what only a reader of the Rust source would understand.
struct RustNames<'a> {
    schemas: &'a Value,
    found: BTreeSet<String>,
}

impl RustNames<'_> {
    const WORDS: &'static str = "Arc BTreeMap BTreeSet Box Cow HashMap HashSet Option Rust Self Vec \
        bool f32 f64 i8 i16 i32 i64 isize serde str struct u8 u16 u32 u64 usize utoipa";
    /// Names in CamelCase that are neither Rust's nor a schema's.
    const PROPER_NAMES: &'static str = "LimitError OpenAPI WebSocket WebSockets KiB MiB";

    fn in_document(document: &Value) -> BTreeSet<String> {
        let schemas = &document["components"]["schemas"];
        let mut names = RustNames { schemas, found: BTreeSet::new() };
        members(schemas).for_each(|(name, _)| names.check_name(name));
        names.visit("", document);
        names.found
    }

    fn visit(&mut self, key: &str, value: &Value) {
        match (key, value) {
            ("description" | "summary" | "title", Value::String(prose)) => self.check_prose(prose),
            ("operationId" | "$ref", Value::String(name)) => self.check_name(name),
            ("tags", Value::String(tag)) if tag.starts_with(char::is_lowercase) => {
                self.found.insert(tag.clone());
            }
            _ => {}
        }
        items(value).for_each(|item| self.visit(key, item));
        members(value).for_each(|(key, member)| self.visit(key, member));
    }

    fn check_name(&mut self, name: &str) {
        let last = name.rsplit('/').next().unwrap();
        let is_generic = Self::WORDS.split(' ').any(|word| word == last);
        if is_generic || !last.chars().all(char::is_alphanumeric) {
            self.found.insert(last.into());
        }
    }

    fn check_prose(&mut self, prose: &str) {
        let marks = ["::", "[`", "`None`", "Some(", ".rs"];
        self.found.extend(marks.into_iter().filter(|mark| prose.contains(mark)).map(String::from));
        for word in prose.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            let is_in = |list: &str| list.split(' ').any(|it| it == word);
            let is_capitalised = word.starts_with(char::is_uppercase);
            let is_camel_case = is_capitalised
                && word.contains(char::is_lowercase)
                && word.matches(char::is_uppercase).count() > 1;
            let is_known = self.schemas.get(word).is_some() || is_in(Self::PROPER_NAMES);
            if is_in(Self::WORDS) || (is_camel_case && !is_known) {
                self.found.insert(word.into());
            }
        }
    }
}

#[tokio::test]
async fn no_rust_name_shows() {
    let Contract { document, .. } = Contract::of(&Server::start()).await;
    assert_eq!(RustNames::in_document(&document), BTreeSet::new());

    let leaky = json!({
        "paths": {"/": {"get": {
            "operationId": "arenas_show", "tags": ["arena_list"],
            "description": "An `Option` of u32 from [`ArenaHandle::call`], as in a `MapView`.",
        }}},
        "components": {"schemas": {"Reply_Vec_League": {}, "BTreeMap": {}, "MapView": {}}},
    });
    assert_eq!(
        Vec::from_iter(RustNames::in_document(&leaky)).join(" "),
        ":: ArenaHandle BTreeMap Option Reply_Vec_League [` arena_list arenas_show u32"
    );
}

#[tokio::test]
async fn every_example_conforms_to_its_schema() {
    let contract = Contract::of(&Server::start()).await;
    let (mut faults, mut checked) = (Vec::new(), BTreeSet::new());
    for (route, operation) in operations(&contract.document) {
        let replies = members(&operation["responses"]).map(|(_, response)| response);
        for body in replies.chain([&operation["requestBody"]]) {
            let content = &body["content"][JSON];
            let examples = members(&content["examples"]).map(|(_, example)| &example["value"]);
            // Many routes share a reply, and a validator is slow to build.
            let is_new = checked.insert(content.to_string());
            for example in examples.filter(|_| is_new) {
                let complaints = contract.complaints(&content["schema"], example);
                faults.extend(complaints.into_iter().map(|it| format!("{route}: {it}")));
            }
        }
        for block in text(&operation["description"]).split("```json\n").skip(1) {
            let message = serde_json::from_str(block.split("```").next().unwrap()).unwrap();
            let fits = |name| contract.complaints_as(name, &message).is_empty();
            assert!(fits("ClientMessage") || fits("ServerMessage"), "{route}: {message}");
        }
    }
    assert_eq!(faults, [""; 0], "mend openapi/examples.json");
    let with_examples = checked.iter().filter(|content| content.contains("\"examples\""));
    assert!(with_examples.count() >= 30);
}

#[tokio::test]
async fn every_request_has_examples_and_the_server_accepts_each() {
    let server = Server::start();
    let Contract { document, .. } = Contract::of(&server).await;
    let (game, ada, _) = server.duel(json!({})).await;
    let lobby = server.lobby(room(json!({})), &[]).await;
    let account = server.post("/api/accounts", HOST, json!({"name": "owner"})).await.data(201);
    let key = text(&account["key"]);
    // The league is the one that its example makes.
    let mut calls = vec![
        ("POST /api/play", ANYONE),
        ("POST /api/arenas", HOST),
        ("POST /api/arenas/{arenaId}/players", ANYONE),
        ("POST /api/arenas/{arenaId}/players/{gaii}/actions", ada.token.as_str()),
        ("PATCH /api/arenas/{arenaId}", HOST),
        ("POST /api/arenas/{arenaId}/step", HOST),
        ("PUT /api/arenas/{arenaId}/spectate", HOST),
        ("POST /api/invites", HOST),
        ("POST /api/accounts", HOST),
        ("POST /api/leagues", HOST),
        ("PATCH /api/leagues/{name}", HOST),
        ("POST /api/leagues/{name}/challenges", key),
        ("POST /api/leagues/{name}/queue", key),
        ("POST /api/leagues/{name}/close", HOST),
        ("POST /api/leagues/{name}/seasons", HOST),
    ];
    for (route, token) in &calls {
        let (method, template) = route.split_once(' ').unwrap();
        let arena = if template.ends_with("/players") { &lobby.path } else { &game.path };
        let path = (template.replace("/api/arenas/{arenaId}", arena))
            .replace("{gaii}", "ada")
            .replace("{name}", "ladder");
        let request = &document["paths"][template][method.to_lowercase()]["requestBody"];
        for (media_type, content) in members(&request["content"]) {
            assert!(members(&content["examples"]).count() > 0, "{route} has none in {media_type}");
            for (_, example) in members(&content["examples"]) {
                let value = &example["value"];
                let body = value.as_str().map_or_else(|| value.to_string(), String::from);
                let reply = server.send(method, &path, token, body).await;
                assert!(reply.status < 300, "{route} refused {value}: {}", reply.body);
            }
        }
    }
    let with_bodies = operations(&document).filter(|(_, it)| it["requestBody"].is_object());
    calls.sort_unstable();
    assert_eq!(
        Vec::from_iter(BTreeSet::from_iter(with_bodies.map(|(route, _)| route))),
        Vec::from_iter(calls.iter().map(|(route, _)| *route))
    );
}
