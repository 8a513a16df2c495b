//! An arena, bundled, in a file or given as JSON, with a caller's overrides laid over it.

use std::{io, path::PathBuf};

use pyo3::{prelude::*, types::PyType};
use tickpit_arena::{Arena, Document, Format, Problems, Template};
use tickpit_catalog::ArenaText;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::bad_value;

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
        let text = ArenaText { path, contents };
        let template = text.check().map_err(bad_value)?;
        let arena = match &overrides_json {
            None => Arena::clone(&template.arena),
            Some(overrides) => Document::parse(overrides.as_bytes(), Some(Format::Json))
                .and_then(|overrides| {
                    overrides.over(&template.document).arena(&template.arena.name)
                })
                .map_err(|problems| mistakes_in("overrides", &problems))?,
        };
        Ok(Self { parts: (text.path, text.contents, overrides_json), arena })
    }

    /// As on the command line: a file if there is one at that path, else the bundled arena of that name.
    #[staticmethod]
    fn find(name: PathBuf, overrides_json: Option<String>) -> PyResult<Self> {
        let text = ArenaText::find(&name).map_err(|cause| match cause.kind() {
            io::ErrorKind::InvalidInput => bad_value(cause),
            _ => cause.into(),
        })?;
        Self::new(text.path, text.contents, overrides_json)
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
        let texts = ArenaText::all_bundled().into_iter();
        texts.map(|text| Self::new(text.path, text.contents, None)).collect()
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

fn mistakes_in(argument: &str, problems: &Problems) -> PyErr {
    let lines = problems.0.iter().map(|problem| format!("{argument}: {}", problem.mistake));
    bad_value(lines.collect::<Vec<_>>().join("\n"))
}
