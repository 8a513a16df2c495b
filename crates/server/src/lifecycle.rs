//! Whether a server is serving, draining or stopping.

use tokio::sync::watch;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ServerState {
    #[default]
    Serving,
    /// No arena opens, and those that are open go on.
    Draining,
    Stopping,
}

/// All clones share one state.
#[derive(Clone, Default)]
pub(crate) struct Lifecycle(watch::Sender<ServerState>);

impl Lifecycle {
    pub fn move_to(&self, state: ServerState) {
        self.0.send_replace(state);
    }

    pub fn is_serving(&self) -> bool {
        *self.0.borrow() == ServerState::Serving
    }

    pub fn is_stopping(&self) -> bool {
        *self.0.borrow() == ServerState::Stopping
    }

    pub async fn until_stopping(&self) {
        _ = self.0.subscribe().wait_for(|state| *state == ServerState::Stopping).await;
    }
}
