//! Arenas known by name: the bundled ones, and a host's own.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use tickpit_protocol::{Error, ErrorCode};
use tickpit_text::unknown;

use crate::{Arena, Document, Format, Problems};

/// A checked arena, with its document, to which overrides are applied.
#[derive(Debug, Clone)]
pub struct Template {
    pub document: Document,
    pub arena: Arc<Arena>,
}

impl Template {
    /// Reads a file's contents. Its path gives the format and the default name.
    pub fn read(path: &Path, contents: &[u8]) -> Result<Self, Problems> {
        let document = Document::parse(contents, Format::of(path))?;
        let arena = document.arena(&path.file_stem().unwrap_or_default().to_string_lossy())?;
        Ok(Self { document, arena: Arc::new(arena) })
    }
}

#[derive(Debug, Clone, Default)]
pub struct Catalog(BTreeMap<String, Template>);

impl Catalog {
    /// Adds a template, in place of any with the same name.
    pub fn add(&mut self, template: Template) {
        self.0.insert(template.arena.name.clone(), template);
    }

    pub fn get(&self, name: &str) -> Result<&Template, Error> {
        self.0.get(name).ok_or_else(|| {
            let message = unknown("template", name, self.0.keys().map(String::as_str));
            ErrorCode::InvalidRequest.because(message).in_field("template")
        })
    }

    /// The arenas, sorted by name.
    pub fn arenas(&self) -> impl Iterator<Item = &Arc<Arena>> {
        self.0.values().map(|template| &template.arena)
    }
}
