//! The looks that a server has, by name. One whose files change is read again on its next use.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use parking_lot::Mutex;
use tickpit_arena::check_look_name;
use tickpit_protocol::{Error, ErrorCode};
use tickpit_text::unknown;

use super::{
    BUNDLED_LOOKS, Look, LookFolder, bundled_files,
    folder::{Stamps, own_file},
};

/// Clones share their looks. A host's look replaces a bundled one of the same name.
#[derive(Debug, Clone, Default)]
pub struct Looks {
    /// Where a look may turn up after the start.
    folder: Option<PathBuf>,
    installed: Arc<Mutex<BTreeMap<String, Arc<Mutex<Installed>>>>>,
}

#[derive(Debug)]
struct Installed {
    folder: LookFolder,
    /// The files as they were at the last reading.
    stamps: Stamps,
    /// The last good version, or the mistakes of a look that has had none.
    look: Result<Arc<Look>, String>,
}

impl Looks {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    /// Reads a look at once, so that its mistakes can be shown to the host.
    pub fn install(&self, folder: &LookFolder) -> Result<Arc<Look>, String> {
        let (stamps, look) = (folder.stamps(), Arc::new(folder.read()?));
        let folder = folder.clone().shown_by_name();
        let installed = Installed { folder, stamps, look: Ok(Arc::clone(&look)) };
        self.installed.lock().insert(look.name.clone(), Arc::new(Mutex::new(installed)));
        Ok(look)
    }

    fn find(&self, name: &str) -> Option<Arc<Mutex<Installed>>> {
        if let Some(installed) = self.installed.lock().get(name) {
            return Some(Arc::clone(installed));
        }
        check_look_name(name).ok()?;
        let path = Some(self.folder.as_ref()?.join(name)).filter(|it| own_file(it).is_some())?;
        let folder = LookFolder::at(&path).ok()?.shown_by_name();
        let unread = Installed { folder, stamps: Stamps::new(), look: Err("it is gone".into()) };
        let mut all = self.installed.lock();
        Some(Arc::clone(all.entry(name.into()).or_insert_with(|| Arc::new(Mutex::new(unread)))))
    }

    /// Refuses the names that there is no look of, without the cost of building one.
    pub fn check_name(&self, name: &str) -> Result<(), Error> {
        if BUNDLED_LOOKS.contains(&name) || self.find(name).is_some() {
            return Ok(());
        }
        let installed = self.installed.lock();
        let names: BTreeSet<_> =
            installed.keys().map(String::as_str).chain(BUNDLED_LOOKS).collect();
        let hint = unknown("look", name, names.iter().copied());
        let message = format!("{hint} The host installs looks with --looks.");
        Err(ErrorCode::NotFound.because(message).in_field("look"))
    }

    /// Returns the same `Arc` until the look changes. This may be slow, so do not call it on a
    /// thread that has deadlines to meet.
    pub fn get(&self, name: &str) -> Result<Arc<Look>, Error> {
        self.check_name(name)?;
        let look = self.find(name).map_or_else(|| bundled(name), |it| it.lock().latest());
        look.map_err(|why| ErrorCode::NotFound.because(format!("the look cannot play: {why}")))
    }
}

fn bundled(name: &str) -> Result<Arc<Look>, String> {
    static BUILT: [OnceLock<Result<Arc<Look>, String>>; 2] = [const { OnceLock::new() }; 2];
    let build = || Look::new(name, bundled_files(name)).map(Arc::new).map_err(|it| it.to_string());
    BUILT[usize::from(name != BUNDLED_LOOKS[0])].get_or_init(build).clone()
}

impl Installed {
    fn latest(&mut self) -> Result<Arc<Look>, String> {
        // The stamps come first, so that a change during the reading is found next time.
        let stamps = self.folder.stamps();
        if stamps != self.stamps {
            self.stamps = stamps;
            self.reload();
        }
        self.look.clone()
    }

    fn reload(&mut self) {
        let name = self.folder.name();
        match (self.folder.read(), &self.look) {
            (Ok(new), Ok(old)) if new.revision == old.revision => old.refused_edit.lock().clear(),
            (Ok(new), _) => {
                tracing::info!("read the look {name} again: {}", new.summary());
                for line in self.folder.lines(&[new.defects(), new.warnings()].concat()) {
                    tracing::warn!("{line}");
                }
                self.look = Ok(Arc::new(new));
            }
            (Err(mistakes), old) => {
                mistakes.lines().for_each(|line| tracing::warn!("{line}"));
                match old {
                    Ok(old) => {
                        *old.refused_edit.lock() = mistakes.lines().map(Into::into).collect()
                    }
                    Err(_) => self.look = Err(mistakes),
                }
            }
        }
    }
}
