//! The text of a look's scripts, and how one imports another.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use rquickjs::{
    Ctx, Exception, Module, Result,
    loader::{ImportAttributes, Loader, Resolver},
    module::Declared,
};
use tickpit_text::{decode, quote, unknown};

use crate::{Files, look::beside};

pub(crate) const MAX_SCRIPT_BYTES: usize = 256 << 10;

pub(crate) fn is_script(path: &str) -> bool {
    let kind = Path::new(path).extension().unwrap_or_default();
    ["js", "mjs"].iter().any(|it| kind.eq_ignore_ascii_case(it))
}

/// By path. A file that cannot be read is a mistake only once something uses it.
#[derive(Debug, Default)]
pub(crate) struct Sources(BTreeMap<String, std::result::Result<String, String>>);

impl Sources {
    pub fn of(files: &Files) -> Self {
        let text = |bytes: &[u8]| match bytes.len() {
            ..=MAX_SCRIPT_BYTES => decode(bytes).map_err(String::from),
            _ => Err(format!("a script has at most {} KiB; split it", MAX_SCRIPT_BYTES >> 10)),
        };
        let scripts = files.iter().filter(|(path, _)| is_script(path));
        Self(scripts.map(|(path, bytes)| (path.clone(), text(bytes))).collect())
    }

    /// The error says what to do.
    pub fn text(&self, file: &str) -> std::result::Result<&str, String> {
        match self.0.get(file) {
            Some(text) => text.as_deref().map_err(|why| format!("{}: {why}", quote(file))),
            None if [".ts", ".mts"].iter().any(|kind| file.ends_with(kind)) => Err(format!(
                "{} is TypeScript; name the .js file that tsc makes of it",
                quote(file)
            )),
            None => Err(unknown("script", file, self.0.keys().map(String::as_str))),
        }
    }

    pub fn mention(&self, word: &str) -> bool {
        self.0.values().flatten().any(|text| text.contains(word))
    }

    pub(super) fn declare<'js>(&self, js: &Ctx<'js>, file: &str) -> Result<Module<'js, Declared>> {
        let text = self.text(file).map_err(|why| Exception::throw_reference(js, &why))?;
        Module::declare(js.clone(), file, text)
    }
}

pub(super) struct Imports(pub Arc<Sources>);

impl Resolver for Imports {
    fn resolve<'js>(
        &mut self,
        js: &Ctx<'js>,
        importer: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        if name.starts_with("./") || name.starts_with("../") {
            return Ok(beside(importer, name));
        }
        let why =
            format!("cannot import {}; import the look's own scripts, as ./file.js", quote(name));
        Err(Exception::throw_reference(js, &why))
    }
}

impl Loader for Imports {
    fn load<'js>(
        &mut self,
        js: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<Module<'js, Declared>> {
        self.0.declare(js, name)
    }
}
