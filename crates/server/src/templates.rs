//! The arenas that can be opened by name. The host's own may change while the server runs.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tickpit_arena::Catalog;
use tokio::{sync::watch, task::spawn_blocking, time::sleep};

const CHECK_PERIOD: Duration = Duration::from_secs(1);

/// Looks at the host's files, and returns all templates if any has changed. It may block.
pub type Reload = Box<dyn FnMut() -> Option<Catalog> + Send>;

pub(crate) struct Templates {
    current: watch::Sender<Arc<Catalog>>,
    reload: Option<Mutex<Reload>>,
}

impl Templates {
    pub fn new(catalog: Catalog, reload: Option<Reload>) -> Self {
        Self { current: watch::Sender::new(Arc::new(catalog)), reload: reload.map(Mutex::new) }
    }

    pub fn current(&self) -> Arc<Catalog> {
        Arc::clone(&self.current.borrow())
    }

    /// Takes in the files as they are now, for a host who has just saved one. It may block.
    pub fn refresh(&self) {
        let Some(reload) = &self.reload else { return };
        let mut reload = reload.lock();
        if let Some(catalog) = reload() {
            self.current.send_replace(Arc::new(catalog));
        }
    }

    pub async fn refresh_in_background(self: &Arc<Self>) {
        let templates = Arc::clone(self);
        _ = spawn_blocking(move || templates.refresh()).await;
    }

    pub async fn keep_refreshing(self: Arc<Self>) {
        while self.reload.is_some() {
            sleep(CHECK_PERIOD).await;
            self.refresh_in_background().await;
        }
    }
}
