//! An arena, bundled, in a file or given as JSON, with a caller's overrides laid over it.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use include_dir::{Dir, include_dir};
use pyo3::{prelude::*, types::PyType};
use tickpit_arena::{Arena, Document, Format, Problems, Template};
use tickpit_text::unknown;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::bad_value;

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../arenas");

/// The path, the contents and the overrides as JSON.
type Parts = (PathBuf, Vec<u8>, Option<String>);

/// A checked arena. It keeps its text, so that a pickled copy needs no file.
#[pyclass(module = "tickpit._native", frozen)]
pub struct ArenaSource {
    parts: Parts,
    pub arena: Arena,
}

#[pymethods]
impl ArenaSource {
    /// The path gives only the format and the default name.
    #[new]
    fn new(path: PathBuf, contents: Vec<u8>, overrides_json: Option<String>) -> PyResult<Self> {
        let template = Template::read(&path, &contents)
            .map_err(|problems| bad_value(problems.in_file(&path.display().to_string())))?;
        let arena = match &overrides_json {
            None => Arena::clone(&template.arena),
            Some(overrides) => Document::parse(overrides.as_bytes(), Some(Format::Json))
                .and_then(|overrides| {
                    overrides.over(&template.document).arena(&template.arena.name)
                })
                .map_err(|problems| mistakes_in("overrides", &problems))?,
        };
        Ok(Self { parts: (path, contents, overrides_json), arena })
    }

    /// As on the command line: a file if there is one at that path, else the bundled arena of that name.
    #[staticmethod]
    fn find(name: PathBuf, overrides_json: Option<String>) -> PyResult<Self> {
        if name.is_file() || Format::of(&name).is_some() || name.components().count() > 1 {
            let contents = fs::read(&name).map_err(|cause| {
                let message =
                    format!("{}: cannot be read ({cause}); check the path", name.display());
                io::Error::new(cause.kind(), message)
            })?;
            return Self::new(name, contents, overrides_json);
        }
        let name = name.to_string_lossy();
        let (_, path, contents) = bundled().find(|(stem, ..)| *stem == name).ok_or_else(|| {
            bad_value(unknown("file or bundled arena", &name, bundled().map(|(stem, ..)| stem)))
        })?;
        Self::new(path.into(), contents.into(), overrides_json)
    }

    /// A mistake is named by its keys, since the caller wrote no lines.
    #[staticmethod]
    fn from_json(json: String, overrides_json: Option<String>) -> PyResult<Self> {
        let path = PathBuf::from("custom.json");
        Template::read(&path, json.as_bytes()).map_err(|it| mistakes_in("arena", &it))?;
        Self::new(path, json.into(), overrides_json)
    }

    #[staticmethod]
    fn bundled() -> PyResult<Vec<Self>> {
        bundled().map(|(_, path, contents)| Self::new(path.into(), contents.into(), None)).collect()
    }

    #[getter]
    fn name(&self) -> &str {
        &self.arena.name
    }

    #[getter]
    fn description(&self) -> &str {
        &self.arena.description
    }

    #[getter]
    fn is_scenario(&self) -> bool {
        self.arena.is_scenario()
    }

    #[getter]
    fn tier(&self) -> Option<u8> {
        self.arena.tier()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> (Bound<'py, PyType>, Parts) {
        (this.get_type(), this.get().parts.clone())
    }
}

impl ArenaSource {
    pub fn hash(&self) -> u64 {
        let (_, contents, overrides) = &self.parts;
        let overrides = overrides.as_deref().unwrap_or_default().as_bytes();
        xxh3_64_with_seed(overrides, xxh3_64_with_seed(contents, 0))
    }
}

/// Each bundled arena's name, path and contents.
fn bundled() -> impl Iterator<Item = (&'static str, &'static Path, &'static [u8])> + Clone {
    let files = BUNDLED.files().filter(|file| Format::of(file.path()).is_some());
    let named = files.filter_map(|file| {
        Some((file.path().file_stem()?.to_str()?, file.path(), file.contents()))
    });
    named.collect::<Vec<_>>().into_iter()
}

fn mistakes_in(argument: &str, problems: &Problems) -> PyErr {
    let lines = problems.0.iter().map(|problem| format!("{argument}: {}", problem.mistake));
    bad_value(lines.collect::<Vec<_>>().join("\n"))
}
