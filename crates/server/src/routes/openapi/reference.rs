//! The API reference's prose, as `reference.toml` has it.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reference {
    pub introduction: String,
    /// By a parameter and the segment before it, such as `leagues/{name}`.
    pub path_parameters: BTreeMap<String, String>,
    pub groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Group {
    pub name: String,
    pub description: String,
    /// By method and path, such as `POST /api/play`.
    routes: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    /// Generated clients name their methods after it, so it must not change.
    pub id: String,
    pub summary: String,
    /// It follows the handler's doc comment.
    #[serde(default)]
    pub details: String,
}

impl Reference {
    pub fn bundled() -> Self {
        toml::from_str(include_str!("reference.toml")).expect("reference.toml is well formed")
    }

    pub fn find(&self, method: &str, path: &str) -> Option<(&Group, &Entry)> {
        let route = format!("{} {path}", method.to_uppercase());
        self.groups.iter().find_map(|group| Some((group, group.routes.get(&route)?)))
    }
}
