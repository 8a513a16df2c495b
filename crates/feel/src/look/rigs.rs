//! A look's rigs: their keys, and reading and checking their models.

use std::{collections::BTreeMap, sync::Arc};

use serde::Deserialize;
use tickpit_animator::{AnimatorSpec, Graph, Rig};
use tickpit_protocol::input::{Key, Mistake};
use tickpit_text::{quote, unknown};
use utoipa::ToSchema;

use super::{check::Checker, file::ScriptValue};

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub(crate) struct RigEntry {
    pub model: String,
    /// The factor that converts the file's units to metres.
    #[schema(minimum = 0.00001, maximum = 10000)]
    pub scale: Option<f64>,
    #[serde(default)]
    pub animator: AnimatorSpec,
    /// The script that runs for each entity with this rig.
    pub behavior: Option<String>,
    /// What that script gets as `ctx.props`.
    #[serde(default)]
    pub props: BTreeMap<String, ScriptValue>,
}

/// Resolves the path `other`, which is relative to `file`.
fn beside(file: &str, other: &str) -> String {
    file.rsplit_once('/').map_or_else(|| other.into(), |(folder, _)| format!("{folder}/{other}"))
}

impl Checker<'_> {
    pub(super) fn rigs(&mut self) {
        let (file, files) = (self.file, self.files);
        for (name, entry) in &file.rigs {
            let at = |key: &str| ["rigs", name, key].map(Key::from);
            let Some(model) = files.get(&entry.model) else {
                let models =
                    files.keys().filter(|it| it.ends_with(".glb") || it.ends_with(".gltf"));
                self.report(
                    &at("model"),
                    unknown("file", &entry.model, models.map(String::as_str)),
                );
                continue;
            };
            let rig =
                match Rig::read(model, &|other| files.get(&beside(&entry.model, other)).cloned()) {
                    Ok(rig) => rig,
                    Err(error) => {
                        self.report(&at("model"), format!("{} {error}", quote(&entry.model)));
                        continue;
                    }
                };
            let placed = |it: &Mistake| {
                Mistake::at(at("animator").into_iter().chain(it.path.clone()), &it.message)
            };
            match Graph::new(rig, &entry.animator, entry.scale.unwrap_or(1.0)) {
                Ok(graph) => {
                    self.made.warnings.extend(graph.warnings().iter().map(placed));
                    self.made.rigs.insert(name.clone(), Arc::new(graph));
                }
                Err(mistakes) => self.mistakes.extend(mistakes.iter().map(placed)),
            }
        }
        let Some(name) = &file.units.rig else { return };
        self.require(&["units", "rig"].map(Key::from), "rig", name, file.rigs.keys());
        let states = file.rigs.get(name).into_iter().flat_map(|rig| &rig.animator.states);
        for (state, _) in states.filter(|(_, state)| state.root_motion == Some(true)) {
            self.report(
                &["rigs", name, "animator", "states", state, "rootMotion"].map(Key::from),
                "the simulation moves a unit, so its rig can have no root motion; remove it",
            );
        }
    }
}
