//! What `get_state` gives: a batch's episodes as they stood.
//!
//! In memory it is a clone of them. Pickled, it is their seeds and actions, which are played again.

use parking_lot::Mutex;
use pyo3::{prelude::*, types::PyType};

use crate::{
    bad_value,
    episode::{Episode, History},
    setup::Setup,
};

/// The fingerprint and the histories.
type Pickled = (u64, Vec<u8>);

enum Episodes {
    Cloned(Vec<Episode>),
    Unpickled(Vec<History>),
}

#[pyclass(module = "tickpit._native", frozen)]
pub struct State {
    /// That of the environment's [`Setup`].
    fingerprint: u64,
    episodes: Mutex<Episodes>,
}

#[pymethods]
impl State {
    #[new]
    fn unpickle(fingerprint: u64, histories: &[u8]) -> PyResult<Self> {
        let histories = postcard::from_bytes(histories).map_err(|cause| {
            bad_value(format!("cannot read the state ({cause}); use the tickpit that saved it"))
        })?;
        Ok(Self { fingerprint, episodes: Mutex::new(Episodes::Unpickled(histories)) })
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyType>, Pickled)> {
        let histories = match &*this.get().episodes.lock() {
            Episodes::Cloned(episodes) => {
                postcard::to_stdvec(&Vec::from_iter(episodes.iter().map(Episode::history)))
            }
            Episodes::Unpickled(histories) => postcard::to_stdvec(histories),
        };
        Ok((this.get_type(), (this.get().fingerprint, histories.map_err(bad_value)?)))
    }

    /// It never changes, so a copy can be itself.
    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}

impl State {
    pub fn of<'a>(setup: &Setup, episodes: impl Iterator<Item = &'a Episode>) -> Self {
        let episodes = Mutex::new(Episodes::Cloned(episodes.cloned().collect()));
        Self { fingerprint: setup.fingerprint, episodes }
    }

    pub fn episodes(&self, setup: &Setup) -> Result<Vec<Episode>, String> {
        if self.fingerprint != setup.fingerprint {
            return Err(
                "this state is of another environment; make this one with the same arena, \
                        overrides, bots, steps_per_action, keep_agents, rotate_seats, record and num_arenas"
                    .into(),
            );
        }
        let mut kept = self.episodes.lock();
        let episodes: Vec<_> = match &*kept {
            Episodes::Cloned(episodes) => return Ok(episodes.clone()),
            Episodes::Unpickled(histories) => {
                let played = histories.iter().map(|it| Episode::from_history(setup, it));
                played.collect::<Result<_, _>>()?
            }
        };
        *kept = Episodes::Cloned(episodes.clone());
        Ok(episodes)
    }
}
