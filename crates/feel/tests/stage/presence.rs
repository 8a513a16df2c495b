//! Checks that each optional field is seen both present and absent. The list comes from the schema.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tickpit_feel::FeelView;
use utoipa::{PartialSchema, ToSchema};

use crate::show::*;

struct FieldCoverage {
    schemas: BTreeMap<String, Value>,
    seen: BTreeSet<(String, bool)>,
}

impl FieldCoverage {
    fn optional_fields(schema: &Value) -> impl Iterator<Item = &String> {
        let is_required =
            |key: &String| schema["required"].as_array().is_some_and(|it| it.contains(&json!(key)));
        schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(|it| it.keys())
            .filter(move |key| !is_required(key))
    }

    fn count(&mut self, name: &str, value: &Value) {
        if let Value::Array(items) = value {
            return items.iter().for_each(|item| self.count(name, item));
        }
        let schema = self.schemas[name].clone();
        self.seen.extend(
            Self::optional_fields(&schema)
                .map(|key| (format!("{name}.{key}"), value.get(key).is_some())),
        );
        for (key, part) in value.as_object().into_iter().flatten() {
            let text = schema["properties"][key].to_string();
            if let Some((_, rest)) = text.split_once("#/components/schemas/") {
                self.count(rest.split('"').next().unwrap(), part);
            }
        }
    }
}

fn answers() -> Vec<Value> {
    let rows = ["##########", "#........#", "#....#...#", "#......._#", "##########"];
    let spawns = json!([{"x": 6, "y": 2}, {"x": 1, "y": 1}, {"x": 1, "y": 3}]);
    let mut show = hall(
        json!({"map": {"rows": rows}, "spawns": spawns, "objects": [{"id": "wreck", "kind": "corpse", "x": 7, "y": 2}]}),
    );
    show.act(1, json!({"type": "hack", "targetId": "wreck"}))
        .act(1, json!({"type": "tow", "targetId": "wreck"}))
        .step(5)
        .shoot(1, 2.0)
        .step(2);
    show.act(1, json!({"type": "withdraw"}));
    let odd = edited(&[
        ("distance = 3.8", "distance = 1\ncollide = false"),
        (
            "clip = \"hack\", fade = 0.3",
            "clip = \"hack\", fade = 0, loopStart = 0.1, loopEnd = 0.2",
        ),
        ("loop = false, ", ""),
        ("clip = \"run\", at = 4.5", "clip = \"run\", at = 4.5, refSpeed = 4, loopEnd = 0.5"),
        ("rolloff = 1.5", "streamed.\"sounds/start.wav\" = 1"),
    ]) + "\n[[cues]]\non = 'spawn'\nsound = { asset = 'sounds/tow.wav', loop = true, spatial = false }\nshake = { meters = 0.01, seconds = 0.1 }";
    let still = "props = [{ id = 'p', rig = 'still', x = 1, y = 1 }, { id = 'q', rig = 'bare', x = 1, y = 1 }]\ncamera = { kind = 'scene', entity = 'p' }\n\
        rigs.bare.model = 'bare.gltf'\nrigs.still = { model = 'still.gltf', animator.states.s = { clip = 'animation_0', loopEnd = 0.5 } }";
    let bare = json!({"asset": {"version": "2.0"}, "nodes": [{}], "skins": [{"joints": [0]}]});
    let mut with_a_clip = bare.clone();
    with_a_clip["animations"] = json!([{"channels": [], "samplers": []}]);
    let models = [
        ("bare.gltf".into(), bare.to_string().into()),
        ("still.gltf".into(), with_a_clip.to_string().into()),
    ];
    let still = read_look(still, models.into()).unwrap().into();
    let script = ("a.js".into(), "export default { init() { console.log(1) } }".into());
    let scripted =
        read_look("props = [{ id = 'p', x = 1, y = 1, behavior = 'a.js' }]", [script].into());
    let looks = [
        scripted.unwrap().into(),
        default_look(),
        look(&odd),
        look("camera = { kind = 'fixed', position = [1, 9, 1] }"),
        still,
    ];

    let mut answers: Vec<_> =
        looks.iter().flat_map(|look| show.film(look, |stage| feel(stage, ""))).collect();
    let mut of_nobody = show.stage_of(&default_look(), "player-9");
    of_nobody.advance_to(3).unwrap();
    answers.extend([feel(&of_nobody, ""), feel(&of_nobody, "fields=position")]);
    answers
}

#[test]
fn each_is_shown_present_and_absent() {
    let mut schemas = vec![("FeelView".into(), FeelView::schema())];
    FeelView::schemas(&mut schemas);
    let mut coverage = FieldCoverage {
        schemas: schemas.into_iter().map(|(name, it)| (name, json!(it))).collect(),
        seen: BTreeSet::new(),
    };
    answers().iter().for_each(|answer| coverage.count("FeelView", answer));

    let fields = coverage.schemas.iter().flat_map(|(name, it)| {
        FieldCoverage::optional_fields(it).map(move |key| format!("{name}.{key}"))
    });
    let cases: BTreeSet<_> =
        fields.flat_map(|field| [(field.clone(), true), (field, false)]).collect();
    assert!(cases.contains(&("CameraArmView.blocker".into(), true)));
    let unseen: Vec<_> = cases
        .difference(&coverage.seen)
        .map(|(field, is_there)| (field.as_str(), *is_there))
        .collect();
    // A server has no sound device, every camera has a pitch, and no rig locks on. The tests of a
    // server's reloading have `look_errors`.
    assert_eq!(
        unseen,
        [
            ("FeelAudio.output_note", true),
            ("FeelCamera.pitch", false),
            ("FeelCamera.target", true),
            ("FeelView.look_errors", true)
        ]
    );
}
