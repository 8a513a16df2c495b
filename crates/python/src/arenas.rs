//! Finding an arena, bundled or in a file, and laying a caller's overrides over it.

use std::{fs, io, path::Path};

use include_dir::{Dir, File, include_dir};
use pyo3::PyResult;
use tickpit_arena::{Arena, Document, Format, Template};
use tickpit_text::unknown;

use crate::bad_value;

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../arenas");

/// As on the command line: a file if there is one at that path, else the bundled arena of that name.
pub fn find(name: &Path, overrides_json: Option<&str>) -> PyResult<Arena> {
    let is_file = name.is_file() || Format::of(name).is_some() || name.components().count() > 1;
    let template = if is_file { read(name) } else { bundled(&name.to_string_lossy()) }?;
    let Some(overrides) = overrides_json else { return Ok((*template.arena).clone()) };
    Document::parse(overrides.as_bytes(), Some(Format::Json))
        .and_then(|overrides| overrides.over(&template.document).arena(&template.arena.name))
        .map_err(|problems| {
            let lines = problems.0.iter().map(|problem| format!("overrides: {}", problem.mistake));
            bad_value(lines.collect::<Vec<_>>().join("\n"))
        })
}

fn bundled(name: &str) -> PyResult<Template> {
    let files = BUNDLED.files().filter(|file| Format::of(file.path()).is_some());
    let named: Vec<(&str, &File<'_>)> =
        files.filter_map(|file| Some((file.path().file_stem()?.to_str()?, file))).collect();
    let (_, file) = named.iter().find(|(stem, _)| *stem == name).ok_or_else(|| {
        bad_value(unknown("file or bundled arena", name, named.iter().map(|(stem, _)| *stem)))
    })?;
    parse(file.path(), file.contents())
}

fn read(path: &Path) -> PyResult<Template> {
    let contents = fs::read(path).map_err(|cause| {
        let message = format!("{}: cannot be read ({cause}); check the path", path.display());
        io::Error::new(cause.kind(), message)
    })?;
    parse(path, &contents)
}

fn parse(path: &Path, contents: &[u8]) -> PyResult<Template> {
    Template::read(path, contents)
        .map_err(|problems| bad_value(problems.in_file(&path.display().to_string())))
}
