//! Which script runs for which entity, and the checks that need no match.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::json;
use tickpit_animator::normalize_path;
use tickpit_protocol::input::{Key, Mistake};

use super::{check::Checker, file::LookFile, rigs::RigEntry};
use crate::script::{Budget, Script, Sources};

impl LookFile {
    /// Each script that is named, with the key that names it.
    pub fn behaviors(&self) -> impl Iterator<Item = ([Key; 3], &str)> {
        let rigs = self.rigs.iter().map(|(name, it)| ("rigs", name.as_str().into(), &it.behavior));
        let props = self.props.iter().enumerate();
        let props = props.map(|(index, it)| ("props", index.into(), &it.behavior));
        rigs.chain(props).filter_map(|(table, entry, file)| {
            Some(([table.into(), entry, "behavior".into()], file.as_deref()?))
        })
    }

    /// The rig of the prop with this index, or else that of units.
    fn rig_of(&self, prop: Option<usize>) -> Option<&RigEntry> {
        self.rigs.get(prop.map_or(&self.units.rig, |index| &self.props[index].rig).as_ref()?)
    }

    /// The script of the prop with this index, or else that of units.
    pub fn behavior(&self, prop: Option<usize>) -> Option<&str> {
        let own = prop.and_then(|index| self.props[index].behavior.as_deref());
        own.or_else(|| self.rig_of(prop)?.behavior.as_deref())
    }

    /// That script's `ctx.props`, as JSON.
    pub fn script_props(&self, prop: Option<usize>) -> String {
        let mut props = self.rig_of(prop).map(|rig| rig.props.clone()).unwrap_or_default();
        props.extend(prop.into_iter().flat_map(|index| self.props[index].props.clone()));
        json!(props).to_string()
    }
}

impl Checker<'_> {
    pub(super) fn behaviors(&mut self) {
        let file = self.file;
        self.unread_props();
        if file.behaviors().next().is_none() {
            return;
        }
        let sources = Arc::new(Sources::of(self.files));
        let mut seen = BTreeSet::new();
        for (path, script) in file.behaviors().filter(|(_, script)| seen.insert(*script)) {
            if let Err(why) = sources.text(&normalize_path(script)) {
                self.report(&path, why);
            } else if let Err(error) =
                Script::load(&sources, script, 0, Budget::for_loading(), Box::new(drop))
            {
                self.made.defects.push(Mistake::at(path, error.to_string()));
            }
        }
        self.made.scripts = sources;
    }

    fn unread_props(&mut self) {
        const WHY: &str = "no script reads these; add a `behavior`";
        let file = self.file;
        for (index, prop) in file.props.iter().enumerate() {
            if !prop.props.is_empty() && file.behavior(Some(index)).is_none() {
                let path = ["props".into(), index.into(), "props".into()];
                self.made.warnings.push(Mistake::at(path, WHY));
            }
        }
        for (name, rig) in file.rigs.iter().filter(|(_, rig)| !rig.props.is_empty()) {
            let mut users = file.props.iter().filter(|prop| prop.rig.as_ref() == Some(name));
            if rig.behavior.is_none() && users.all(|prop| prop.behavior.is_none()) {
                self.made.warnings.push(Mistake::at(["rigs", name, "props"].map(Key::from), WHY));
            }
        }
    }

    /// A script may play any sound. One that cannot be read is a fault only if a script names it.
    pub(super) fn sounds_of_scripts(&mut self) {
        let (Some(audio), Some((path, _))) = (&self.file.audio, self.file.behaviors().next())
        else {
            return;
        };
        let is_sound = |asset: &&String| {
            asset.to_ascii_lowercase().ends_with(".wav") || audio.streamed.contains_key(*asset)
        };
        for asset in self.files.keys().filter(is_sound) {
            if !self.made.sounds.contains_key(asset.as_str()) {
                let before = (self.made.warnings.len(), self.made.defects.len());
                self.sound(asset, path.clone());
                if !self.made.scripts.mention(asset) {
                    self.made.warnings.truncate(before.0);
                    self.made.defects.truncate(before.1);
                }
            }
        }
    }
}
