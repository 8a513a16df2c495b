//! Following the folder of `--arenas` while the server runs.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use tickpit_arena::{Catalog, Format, Template};
use tickpit_feel::Looks;

use crate::{
    catalog,
    failure::{Failure, Outcome},
};

/// A file's time and size.
type Stamp = Option<(SystemTime, u64)>;

pub struct TemplateFolder {
    folder: PathBuf,
    bundled: Catalog,
    looks: Looks,
    /// Each file, with the last sound template that it held.
    files: BTreeMap<PathBuf, (Stamp, Option<Template>)>,
}

impl TemplateFolder {
    /// Returns the bundled templates with the folder's own. One with a bundled arena's name replaces it.
    /// Here any mistake is an error, since the host is there to see it.
    pub fn open(folder: &Path, looks: Looks) -> Outcome<(Self, Catalog)> {
        let (bundled, files) = (catalog::bundled()?, BTreeMap::new());
        let mut this = Self { folder: folder.into(), bundled, looks, files };
        let (catalog, complaints) = this.read(this.list()?);
        if complaints.is_empty() {
            Ok((this, catalog))
        } else {
            Err(Failure::input(complaints.join("\n")))
        }
    }

    /// Returns all templates if a file has come, changed or gone. A file with a mistake keeps the
    /// template that it had, and a folder that cannot be listed keeps all.
    pub fn reload(&mut self) -> Option<Catalog> {
        let stamps = self.list().ok()?;
        if stamps.iter().eq(self.files.iter().map(|(path, (stamp, _))| (path, stamp))) {
            return None;
        }
        let (catalog, complaints) = self.read(stamps);
        for cause in complaints {
            tracing::error!(cause, "an arena file is passed over until it is mended");
        }
        tracing::info!(folder = %self.folder.display(), "loaded the templates again");
        Some(catalog)
    }

    fn list(&self) -> Outcome<BTreeMap<PathBuf, Stamp>> {
        let stamp =
            |path: &Path| fs::metadata(path).and_then(|it| Ok((it.modified()?, it.len()))).ok();
        let paths = catalog::visible_entries(&self.folder, "--arenas")?.into_iter();
        Ok(paths
            .filter(|path| Format::of(path).is_some())
            .map(|path| (path.clone(), stamp(&path)))
            .collect())
    }

    fn read(&mut self, stamps: BTreeMap<PathBuf, Stamp>) -> (Catalog, Vec<String>) {
        let (mut earlier, mut complaints) = (std::mem::take(&mut self.files), Vec::new());
        for (path, stamp) in stamps {
            let (old_stamp, mut template) = earlier.remove(&path).unwrap_or_default();
            if stamp.is_none() || stamp != old_stamp {
                match self.read_file(&path) {
                    Ok(new) => template = Some(new),
                    Err(Failure::Input(why) | Failure::Work(why)) => complaints.push(why),
                    Err(Failure::OutputClosed) => {}
                }
            }
            self.files.insert(path, (stamp, template));
        }
        let (mut catalog, mut named) = (self.bundled.clone(), BTreeMap::new());
        for (path, template) in
            self.files.iter().filter_map(|(path, (_, it))| Some((path, it.as_ref()?)))
        {
            let name = &template.arena.name;
            match *named.entry(name).or_insert(path) {
                first if first == path => catalog.add(template.clone()),
                first => complaints.push(format!(
                    "{} and {} are both named `{name}`; rename one",
                    first.display(),
                    path.display()
                )),
            }
        }
        (catalog, complaints)
    }

    fn read_file(&self, path: &Path) -> Outcome<Template> {
        let template = catalog::read_file(path)?;
        let name = &template.arena.name;
        let has_look = self.looks.check_name(&template.arena.look);
        has_look
            .map_err(|error| Failure::input(format!("the arena `{name}`: {}", error.message)))?;
        Ok(template)
    }
}
