//! A look: how a match is presented. A [`Look`] exists only for files without mistakes.

mod check;
pub(crate) mod file;
mod rigs;
pub(crate) mod sounds;

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, OnceLock},
};

use file::{LookFile, Preset};
use sounds::Sound;
use tickpit_animator::Graph;
use tickpit_arena::{DEFAULT_LOOK, Document, Format, Problem, Problems};
use tickpit_protocol::{
    Error, ErrorCode,
    input::{Mistake, Shape},
};
use tickpit_text::{counted, unknown};

/// The names that a look's own file may have.
pub const LOOK_FILES: [&str; 2] = ["look.toml", "look.json"];

/// A look's folder: each file's contents by its path, written with `/`.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Debug)]
pub struct Look {
    name: String,
    files: Files,
    warnings: Vec<Problem>,
    defects: Vec<Problem>,
    pub(crate) file: LookFile,
    pub(crate) rigs: BTreeMap<String, Arc<Graph>>,
    /// The sounds that cues name and that exist.
    pub(crate) sounds: BTreeMap<Arc<str>, Sound>,
    pub(crate) buses: Vec<Bus>,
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
        let (own_name, text) = own.ok_or_else(|| {
            let mistake =
                Mistake::at([], "is missing; `tickpit look new DIR` writes one to start from");
            Problems(vec![Problem { line: None, mistake }])
        })?;
        let document = Document::parse(text, Format::of(own_name.as_ref()))?;
        let (file, checked) = document.read(&SHAPE, |file: LookFile, mistakes| {
            let checked = check::check(&file, &files, mistakes);
            Some((file, checked))
        })?;
        let check::Checked { rigs, sounds, buses, warnings, defects } = checked;
        let [warnings, defects] = [warnings, defects].map(|it| document.locate(it).0);
        Ok(Self { name: name.into(), files, warnings, defects, file, rigs, sounds, buses })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn asset(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(Vec::as_slice)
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
        counts.map(|(count, what)| counted(count, what)).join(", ")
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

/// The looks that a server has, by name. The bundled look is built on first use.
#[derive(Debug, Clone)]
pub struct Looks {
    installed: BTreeMap<String, Arc<Look>>,
    bundled_files: fn() -> Files,
    bundled: OnceLock<Result<Arc<Look>, Problems>>,
}

impl Looks {
    pub fn new(bundled_files: fn() -> Files) -> Self {
        Self { installed: BTreeMap::new(), bundled_files, bundled: OnceLock::new() }
    }

    /// A look that is named `default` replaces the bundled look.
    pub fn install(&mut self, look: Look) {
        self.installed.insert(look.name.clone(), Arc::new(look));
    }

    /// Refuses the same names as [`Looks::get`], without the cost of building a look.
    pub fn check_name(&self, name: &str) -> Result<(), Error> {
        let names = self.installed.keys().map(String::as_str).filter(|&it| it != DEFAULT_LOOK);
        let names = [DEFAULT_LOOK].into_iter().chain(names);
        if names.clone().any(|known| known == name) {
            return Ok(());
        }
        let message =
            format!("{} The host installs looks with --looks.", unknown("look", name, names));
        Err(ErrorCode::NotFound.because(message).in_field("look"))
    }

    /// This may be slow, so do not call it on a thread that has deadlines to meet.
    pub fn get(&self, name: &str) -> Result<Arc<Look>, Error> {
        self.check_name(name)?;
        if let Some(look) = self.installed.get(name) {
            return Ok(Arc::clone(look));
        }
        let bundled =
            self.bundled.get_or_init(|| Look::new(name, (self.bundled_files)()).map(Arc::new));
        bundled
            .clone()
            .map_err(|why| ErrorCode::Internal.because(format!("in the bundled look, {why}")))
    }
}
