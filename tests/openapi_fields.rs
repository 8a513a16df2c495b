//! The OpenAPI document has every field that the server sends, and describes every field of a frame.
//!
//! Validating a message does not show this, because a schema allows the fields that it does not name.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tickpit_protocol::ModeName;

use crate::server::*;

/// The document's `components.schemas`.
struct Schemas(Value);

impl Schemas {
    async fn of(server: &Server) -> Self {
        let mut document: Value =
            serde_json::from_str(&server.page("/openapi.json").await).unwrap();
        Self(document["components"]["schemas"].take())
    }

    /// A schema, and all that it is made of through `$ref`, `allOf` and `oneOf`. Given a `tag`, it
    /// leaves out the variants that have another `type`.
    fn parts<'a>(&'a self, schema: &'a Value, tag: Option<&Value>) -> Vec<&'a Value> {
        let own_tag = schema["properties"]["type"]["enum"].get(0);
        if own_tag.zip(tag).is_some_and(|(own, wanted)| own != wanted) {
            return Vec::new();
        }
        let inner = ["allOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array());
        let inner = inner.flatten().chain(referred_name(schema).map(|name| &self.0[name]));
        inner.flat_map(|part| self.parts(part, tag)).chain([schema]).collect()
    }

    /// The paths of a message's fields that the named schema lacks.
    fn unknown_fields(&self, name: &str, message: &Value) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        self.find_unknown(&self.0[name], message, name, &mut found);
        found
    }

    fn find_unknown(
        &self,
        schema: &Value,
        value: &Value,
        path: &str,
        found: &mut BTreeSet<String>,
    ) {
        let parts = self.parts(schema, value.get("type"));
        for item in value.as_array().into_iter().flatten() {
            let schema = parts.iter().find_map(|part| part.get("items")).unwrap_or(&Value::Null);
            self.find_unknown(schema, item, &format!("{path}[]"), found);
        }
        for (key, field) in value.as_object().into_iter().flatten() {
            let path = format!("{path}.{key}");
            let schema = parts.iter().find_map(|part| {
                part["properties"].get(key).or_else(|| part.get("additionalProperties"))
            });
            // The viewer's generated types rely on this: an optional field is left out, not null.
            let is_required = |part: &&Value| {
                part["required"].as_array().is_some_and(|keys| keys.iter().any(|it| it == key))
            };
            match schema {
                None => _ = found.insert(path),
                Some(_) if field.is_null() && !parts.iter().any(is_required) => {
                    found.insert(format!("{path} as null"));
                }
                Some(schema) => self.find_unknown(schema, field, &path, found),
            }
        }
    }

    /// The fields with no description, in the named schema and in all that it refers to.
    fn undescribed_fields(&self, name: &str) -> BTreeSet<String> {
        let (mut found, mut visited) = (BTreeSet::new(), BTreeSet::from([name]));
        let mut pending = vec![(name, &self.0[name])];
        while let Some((name, schema)) = pending.pop() {
            for (key, field) in schema["properties"].as_object().into_iter().flatten() {
                // A variant's tag is described on the variant, and an optional reference inside its
                // `oneOf`.
                let variant = field.get("enum").map(|_| schema);
                let options = field["oneOf"].as_array().into_iter().flatten();
                if !options.chain([field]).chain(variant).any(|it| it["description"].is_string()) {
                    found.insert(format!("{name}.{key}"));
                }
                pending.push((name, field));
            }
            let lists = ["allOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array());
            let single = ["items", "additionalProperties"].map(|key| schema.get(key));
            pending
                .extend(lists.flatten().chain(single.into_iter().flatten()).map(|it| (name, it)));
            if let Some(name) = referred_name(schema).filter(|name| visited.insert(name)) {
                pending.push((name, &self.0[name]));
            }
        }
        found
    }

    fn remove(&mut self, parent: &str, key: &str) {
        self.0.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(key).unwrap();
    }
}

fn referred_name(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/components/schemas/")
}

/// Plays a bundled arena to its end, and returns what each kind of stream sent, with its schema's name.
async fn messages_of(server: &Server, arena: &str) -> Vec<(&'static str, Value)> {
    let path = format!("{}/arenas/{arena}.toml", env!("CARGO_MANIFEST_DIR"));
    let mut file: Value = toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    (file["clock"], file["timeLimitSeconds"], file["seed"]) = (json!("manual"), json!(8), json!(1));
    let game = server.lobby(file, &["ada"]).await;
    let ada = &game.seats[0];
    let watch = async |route: &str| {
        server.connect(&format!("{}/{route}token={HOST}", game.path)).await.ok().unwrap()
    };
    let mut streams = [
        server.stream(ada, "tiles=delta&actionDebug=1&contactFeedback=1").await,
        watch("spectate?").await,
        watch("onlook?unit=ada&").await,
    ];
    let mut messages = Vec::new();
    let mut summary = server.host_action(&game, "start").await;
    let place = json!({"x": 2, "y": 2});
    let command = json!({
        "actions": [
            {"type": "move", "headingDegrees": 200},
            {"type": "scan", "rangeMeters": 8, "durationSeconds": 0.5},
            {"type": "project", "energyAmount": 2},
            {"type": "drone", "target": place},
            {"type": "signal", "message": "here", "position": place},
            {"type": "tow", "targetId": "nothing"},
        ],
        "debug": {"text": "hi", "lines": [{"from": place, "to": place, "color": "#ff8800"}]},
    });
    for tiles in ["all", "ascii", "none", "delta"].into_iter().cycle() {
        if summary["state"]["phase"] == "ended" {
            break;
        }
        server.act(ada, &command).await.data(202);
        summary = server.step(&game, 40).await;
        messages.push(("Frame", server.frame(ada, &format!("tiles={tiles}")).await));
    }
    for stream in &mut streams {
        let mut has_ended = false;
        while !has_ended {
            let message = stream.next().await;
            has_ended = message["type"] == "match-ended";
            messages.push(("ServerMessage", message));
        }
    }
    messages.push(("StageMessage", watch("stage?").await.next().await));
    messages.push(("ArenaSummary", summary));
    messages
}

#[tokio::test]
async fn no_message_in_any_mode_has_a_field_that_the_document_lacks() {
    let server = Server::start();
    let schemas = Schemas::of(&server).await;
    let (mut unknown, mut modes, mut types) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for arena in "playground skirmish hilltop turf scrapyard circuit pitch heist wiretap".split(' ')
    {
        for (name, message) in messages_of(&server, arena).await {
            unknown.extend(schemas.unknown_fields(name, &message));
            modes.extend(message["result"]["mode"].as_str().map(String::from));
            types.extend(message["type"].as_str().map(String::from));
        }
    }
    assert_eq!(unknown, BTreeSet::new());
    assert_eq!(modes.len(), ModeName::ALL.len(), "{modes:?}");
    assert_eq!(Vec::from_iter(types), ["match-ended", "onlook", "player-frame", "stage", "world"]);
}

#[tokio::test]
async fn a_missing_field_a_bare_object_and_a_list_of_anything_each_fail_that_check() {
    let server = Server::start();
    let mut schemas = Schemas::of(&server).await;
    schemas.remove("/NoticeKind/oneOf/0/properties", "playerCount");
    schemas.0["WorldView"]["properties"]["objects"]["items"] = json!({"type": "object"});
    schemas.0["WorldView"]["properties"]["events"]["items"] = json!({});
    let messages = messages_of(&server, "pitch").await;
    let unknown: BTreeSet<_> =
        messages.iter().flat_map(|(name, message)| schemas.unknown_fields(name, message)).collect();
    for path in
        ["frame.observation.notices[].playerCount", "world.objects[].kind", "world.events[].tick"]
    {
        assert!(unknown.contains(&format!("ServerMessage.{path}")), "{path} in {unknown:?}");
    }
}

#[tokio::test]
async fn every_field_of_a_frame_is_described() {
    let mut schemas = Schemas::of(&Server::start()).await;
    assert_eq!(schemas.undescribed_fields("Frame"), BTreeSet::new(), "add doc comments to these");

    schemas.remove("/ArenaObject/properties/massKg", "description");
    assert_eq!(Vec::from_iter(schemas.undescribed_fields("Frame")), ["ArenaObject.massKg"]);
}

#[tokio::test]
async fn the_manual_has_a_row_for_every_notice_type_with_its_fields() {
    let server = Server::start();
    let (schemas, manual) = (Schemas::of(&server).await, server.page("/llms.txt").await);
    let section = manual.split("\n## ").find(|it| it.starts_with("Notices\n")).unwrap();
    let rows: Vec<_> = section.lines().filter(|line| line.starts_with("| `")).skip(1).collect();
    let variants = schemas.0["NoticeKind"]["oneOf"].as_array().unwrap();
    assert_eq!(rows.len(), variants.len());
    for variant in variants {
        let name = text(&variant["properties"]["type"]["enum"][0]);
        let row = rows.iter().find(|row| row.starts_with(&format!("| `{name}` |"))).expect(name);
        for field in variant["properties"].as_object().unwrap().keys().filter(|it| *it != "type") {
            assert!(row.replace('?', "").contains(&format!("`{field}`")), "{name} lacks {field}");
        }
    }
}
