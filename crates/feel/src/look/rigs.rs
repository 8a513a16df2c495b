//! A look's rigs: their keys, and reading and checking their models.

use std::{collections::BTreeMap, sync::Arc};

use serde::Deserialize;
use tickpit_animator::{AnimatorSpec, Forward, Graph, Rig, RigError, normalize_path};
use tickpit_protocol::input::{Key, Mistake};
use tickpit_text::{quote, unknown};
use utoipa::ToSchema;

use super::{beside, check::Checker, file::ScriptValue};

#[derive(Debug, Clone, Deserialize, ToSchema)]
pub(crate) struct RigEntry {
    pub model: String,
    /// The factor that converts the file's units to metres.
    #[schema(minimum = 0.00001, maximum = 10000)]
    pub scale: Option<f64>,
    /// The axis that the model faces along in its file. Default: `+Z`.
    pub forward: Option<Forward>,
    #[serde(default)]
    pub animator: AnimatorSpec,
    /// The script that runs for each entity with this rig.
    pub behavior: Option<String>,
    /// What that script gets as `ctx.props`.
    #[serde(default)]
    pub props: BTreeMap<String, ScriptValue>,
}

impl Checker<'_> {
    pub(super) fn rigs(&mut self) {
        let file = self.file;
        for (name, entry) in &file.rigs {
            let at = |key: &str| ["rigs", name, key].map(Key::from);
            let Some(rig) = self.model(&entry.model, &at("model")) else { continue };
            let rig = rig.facing(entry.forward.unwrap_or_default());
            let placed = |it: &Mistake| {
                Mistake::at(at("animator").into_iter().chain(it.path.clone()), &it.message)
            };
            match Graph::new(rig, &entry.animator, entry.scale.unwrap_or(1.0)) {
                Ok(graph) => {
                    self.made.warnings.extend(graph.warnings().iter().map(placed));
                    self.made.warnings.extend(graph.wrong_facing().map(|wrong| {
                        let message = format!("{wrong}; set `forward = \"{}\"`", wrong.forward);
                        Mistake::at(at("forward"), message)
                    }));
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

    fn model(&mut self, model: &str, path: &[Key]) -> Option<Rig> {
        let files = self.files;
        let Some(bytes) = files.get(&normalize_path(model)) else {
            let models = files.keys().filter(|it| it.ends_with(".glb") || it.ends_with(".gltf"));
            self.report(path, unknown("file", model, models.map(String::as_str)));
            return None;
        };
        let placed =
            |error: &RigError| Mistake::at(path.to_vec(), format!("{} {error}", quote(model)));
        Rig::read(bytes, &|other| files.get(&beside(model, other)).cloned())
            .inspect(|rig| self.made.defects.extend(rig.defects().iter().map(placed)))
            .inspect_err(|error| self.mistakes.push(placed(error)))
            .ok()
    }
}
