//! What `get_state` gives: a batch's episodes as they stood.
//!
//! In memory it is a clone of them. Pickled, it is their seeds and actions, which are played again.

use parking_lot::Mutex;
use pyo3::{prelude::*, types::PyType};
use serde::{Deserialize, Serialize};

use crate::{
    bad_value,
    episode::{Episode, History},
    setup::Setup,
};

/// The fingerprint and the histories.
type Pickled = (u64, Vec<u8>);

/// One arena of a batch.
#[derive(Clone, Serialize, Deserialize)]
pub struct Slot<E = Episode> {
    pub episode: E,
    /// The episode that the last step ended and replaced.
    pub finished: Option<Box<E>>,
}

impl<E> Slot<E> {
    pub fn of(episode: E) -> Self {
        Self { episode, finished: None }
    }

    /// The episode that the last step was in.
    pub fn latest_played(&self) -> &E {
        self.finished.as_deref().unwrap_or(&self.episode)
    }

    fn convert<T>(&self, each: impl Fn(&E) -> Result<T, String>) -> Result<Slot<T>, String> {
        let finished = self.finished.as_deref().map(&each).transpose()?.map(Box::new);
        Ok(Slot { episode: each(&self.episode)?, finished })
    }
}

enum Episodes {
    Cloned(Vec<Slot>),
    Unpickled(Vec<Slot<History>>),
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
            Episodes::Cloned(slots) => {
                let histories = slots.iter().map(|slot| slot.convert(|it| Ok(it.history())));
                postcard::to_stdvec(&histories.collect::<Result<Vec<_>, _>>().map_err(bad_value)?)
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
    pub fn of(setup: &Setup, slots: &[Slot]) -> Self {
        let episodes = Mutex::new(Episodes::Cloned(slots.to_vec()));
        Self { fingerprint: setup.fingerprint, episodes }
    }

    pub fn slots(&self, setup: &Setup) -> Result<Vec<Slot>, String> {
        if self.fingerprint != setup.fingerprint {
            return Err(
                "this state is of another environment; make this one with the same arena, \
                        overrides, bots, steps_per_action, keep_agents, rotate_seats, record and num_arenas"
                    .into(),
            );
        }
        let mut kept = self.episodes.lock();
        let slots: Vec<_> = match &*kept {
            Episodes::Cloned(slots) => return Ok(slots.clone()),
            Episodes::Unpickled(histories) => {
                let play = |history: &History| Episode::from_history(setup, history);
                histories.iter().map(|slot| slot.convert(play)).collect::<Result<_, _>>()?
            }
        };
        *kept = Episodes::Cloned(slots.clone());
        Ok(slots)
    }
}
