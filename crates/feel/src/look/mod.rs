//! A look: how a match is presented. A [`Look`] exists only for files without mistakes.

mod behaviors;
mod bundled;
mod check;
pub(crate) mod file;
mod folder;
mod installed;
mod rigs;
pub(crate) mod sounds;

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{Hash, Hasher},
    sync::{Arc, LazyLock},
};

pub use bundled::{BUNDLED_LOOKS, bundled_files};
use file::{LookFile, Preset};
pub use folder::{LookFolder, read_asset};
pub use installed::Looks;
use parking_lot::Mutex;
use sounds::Sound;
use tickpit_animator::{Graph, normalize_path};
use tickpit_arena::{Document, Format, Problem, Problems};
use tickpit_protocol::input::{Mistake, Shape};
use tickpit_text::counted;
use xxhash_rust::xxh3::Xxh3;

use crate::script::{Sources, is_script};

/// The names that a look's own file may have.
pub const LOOK_FILES: [&str; 2] = ["look.toml", "look.json"];

/// A look's folder: each file's contents by its path, written with `/`.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Resolves the path `other`, which is relative to `file`.
pub(crate) fn beside(file: &str, other: &str) -> String {
    let folder = file.rfind('/').map_or("", |slash| &file[..=slash]);
    normalize_path(&format!("{folder}{other}"))
}

#[derive(Debug)]
pub struct Look {
    name: String,
    files: Files,
    /// A hash of the files.
    pub(crate) revision: u64,
    /// The mistakes for which a server has refused a later version of this look.
    pub(crate) refused_edit: Mutex<Vec<String>>,
    warnings: Vec<Problem>,
    defects: Vec<Problem>,
    pub(crate) file: LookFile,
    pub(crate) rigs: BTreeMap<String, Arc<Graph>>,
    /// The sounds that cues name and that exist. A look with a script has all that it can read.
    pub(crate) sounds: BTreeMap<Arc<str>, Sound>,
    pub(crate) buses: Vec<Bus>,
    pub(crate) scripts: Arc<Sources>,
}

#[derive(Debug, Clone)]
pub(crate) struct Bus {
    pub name: String,
    /// The index of the parent bus, which is always earlier in the list.
    pub parent: Option<usize>,
    pub volume: f64,
    pub is_muted: bool,
}

impl Look {
    pub fn new(name: &str, files: Files) -> Result<Self, Problems> {
        static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<LookFile>);
        let own = LOOK_FILES.iter().find_map(|&name| Some((name, files.get(name)?)));
        let own = own.filter(|(_, text)| !text.trim_ascii().is_empty());
        let (own_name, text) = own.ok_or_else(|| {
            let why = "is missing or empty; `tickpit look new DIR` writes one to start from";
            let mistake = Mistake::at([], why);
            Problems(vec![Problem { line: None, mistake }])
        })?;
        let document = Document::parse(text, Format::of(own_name.as_ref()))?;
        let (file, checked) = document.read(&SHAPE, |file: LookFile, mistakes| {
            let checked = check::check(&file, &files, mistakes);
            Some((file, checked))
        })?;
        let check::Checked { rigs, sounds, buses, scripts, warnings, defects } = checked;
        let [warnings, defects] = [warnings, defects].map(|it| document.locate(it).0);
        let mut hasher = Xxh3::new();
        files.hash(&mut hasher);
        let (name, revision, refused_edit) = (name.into(), hasher.finish(), Mutex::default());
        Ok(Self {
            name,
            files,
            revision,
            refused_edit,
            warnings,
            defects,
            file,
            rigs,
            sounds,
            buses,
            scripts,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// A file that a renderer may need. Scripts run on the server, and a page must not load them.
    pub fn asset(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).filter(|_| !is_script(path)).map(Vec::as_slice)
    }

    pub fn has_behaviors(&self) -> bool {
        self.file.behaviors().next().is_some()
    }

    /// What will show on `GET /feel` as a miss, an unplayable sound, a seam or an odd stride.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// What is broken, though the rest of the look plays, such as a missing image.
    pub fn defects(&self) -> &[Problem] {
        &self.defects
    }

    /// A one-line summary of the look's contents.
    pub fn summary(&self) -> String {
        let LookFile { particles, props, cues, .. } = &self.file;
        let counts = [
            (self.rigs.len(), "rig"),
            (self.sounds.len(), "sound"),
            (particles.len(), "particle preset"),
            (props.len(), "prop"),
            (cues.len(), "cue"),
        ];
        let scripts: BTreeSet<_> = self.file.behaviors().map(|(_, file)| file).collect();
        let scripts = Some((scripts.len(), "behaviour")).filter(|(count, _)| *count > 0);
        let counts = counts.into_iter().chain(scripts).map(|(count, what)| counted(count, what));
        counts.collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn preset(&self, name: &str) -> Option<&Preset> {
        self.file.particles.get(name)
    }

    pub(crate) fn unit_height(&self) -> f64 {
        self.file.units.height.unwrap_or(1.45)
    }

    pub(crate) fn chest_height(&self) -> f64 {
        self.file.units.chest_height.unwrap_or(0.7 * self.unit_height())
    }
}
