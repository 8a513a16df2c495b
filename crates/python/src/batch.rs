//! Episodes of one arena, stepped together with the GIL released. Every environment is one of these.

use numpy::{PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray2};
use parking_lot::Mutex;
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::{
    arrays::{Rows, ViewRows, ViewSlices, Views, in_rows},
    bad_value,
    encoder::{Choice, OUTCOME_SLOTS},
    episode::{Episode, StepResult},
    global_state,
    picture::Picture,
    reward::TERMS,
    saved_state::{Slot, State},
    seeds::Draw,
    setup::{Settings, Setup},
    workers::Workers,
};

/// What the package's `Step` is made from. Each array has a row for each seat that the caller plays.
type Step<'py> = (
    Views<'py>,
    // The reward, and then its terms.
    Rows<'py, f64>,
    // Who has terminated, was truncated, and took the step.
    Rows<'py, bool>,
    // For each slot, 0 or 1 more than the outcome's index.
    Rows<'py, u8>,
    Vec<Ending<'py>>,
);

/// A row whose episode has ended: whether it won, why, the seed, and its last observation if the next
/// episode has taken that one's place.
type Ending<'py> = (usize, bool, &'static str, u64, Option<Bound<'py, PyArray1<f32>>>);

#[pyclass(module = "tickpit._native")]
pub struct Batch {
    setup: Setup,
    /// A session is not `Sync`, and a Python class must be. It is never locked.
    slots: Mutex<Vec<Slot>>,
    workers: Workers,
    resets_in_same_step: bool,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        settings: Settings,
        arenas: usize,
        threads: usize,
        resets_in_same_step: bool,
    ) -> PyResult<Self> {
        let setup = Setup::new(settings, arenas).map_err(bad_value)?;
        let workers = Workers::new(threads);
        Ok(Self { setup, slots: Mutex::default(), workers, resets_in_same_step })
    }

    /// The seats that the caller plays, its opponents' included.
    #[getter]
    fn seats(&self) -> Vec<&str> {
        self.setup.caller_seats.iter().map(|seat| &*seat.name).collect()
    }

    #[getter]
    fn steps_per_action(&self) -> u64 {
        self.setup.steps_per_action
    }

    #[getter]
    fn state_parts(&self) -> Vec<(&'static str, usize, &'static [&'static str])> {
        global_state::parts(&self.setup.arena).to_vec()
    }

    /// Begins an episode in each arena. With no seed they follow the last ones, or else the arena's own
    /// seed, or else `random_seed`.
    fn reset(&mut self, py: Python<'_>, seed: Option<u64>, random_seed: u64) -> PyResult<()> {
        let (setup, slots) = (&self.setup, self.slots.get_mut());
        let draws = match seed {
            None if !slots.is_empty() => {
                slots.iter().map(|slot| setup.seeds.after(slot.episode.draw)).collect()
            }
            seed => setup.seeds.first(seed.or(setup.arena_seed).unwrap_or(random_seed)),
        };
        let mut jobs: Vec<(Draw, _)> = draws.into_iter().map(|draw| (draw, None)).collect();
        let begin = |(draw, out): &mut (Draw, Option<Episode>)| {
            Episode::begin(setup, *draw).map(|episode| *out = Some(episode))
        };
        py.detach(|| self.workers.run(&mut jobs, begin)).map_err(bad_value)?;
        *slots = jobs.into_iter().filter_map(|(_, episode)| episode).map(Slot::of).collect();
        Ok(())
    }

    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Views<'py>> {
        let (layout, slots) = (&self.setup.layout, begun(&mut self.slots)?);
        let mut views = ViewRows::new(layout, slots.len() * self.setup.caller_seats.len());
        for (mut out, slot) in views.split(slots.len()).zip(slots) {
            slot.episode.observe(&mut out);
        }
        views.into_arrays(py)
    }

    /// For each row, whether its episode goes on, and whether its unit can act.
    fn standing<'py>(&mut self, py: Python<'py>) -> PyResult<Rows<'py, bool>> {
        let rows = Vec::from_iter(self.slots.get_mut().iter().flat_map(|it| it.episode.standing()));
        PyArray1::from_slice(py, rows.as_flattened()).reshape([rows.len(), 2])
    }

    /// Takes a row of actions for each seat of each episode. Unless it resets in the same step, an episode
    /// that is over is followed by the next, and its agents take no step.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray2<'py, f64>,
    ) -> PyResult<Step<'py>> {
        let (setup, width) = (&self.setup, self.setup.caller_seats.len());
        let slots = begun(&mut self.slots)?;
        let choices = choices(setup, actions.as_slice()?, slots.len()).map_err(bad_value)?;
        let mut views = ViewRows::new(&setup.layout, choices.len());
        let mut results = vec![StepResult::default(); choices.len()];
        let outputs = results.chunks_mut(width).zip(views.split(slots.len()));
        let mut jobs: Vec<Job<'_>> =
            slots.iter_mut().zip(choices.chunks(width)).zip(outputs).collect();
        let resets_in_same_step = self.resets_in_same_step;
        let play = |((slot, choices), (results, out)): &mut Job<'_>| {
            let (was_over, episode) = (slot.episode.is_over(), &mut slot.episode);
            slot.finished = None;
            if !was_over {
                episode.step(setup, choices, results)?;
            }
            if was_over || resets_in_same_step && episode.is_over() {
                let next = Episode::begin(setup, setup.seeds.after(episode.draw))?;
                let ended = std::mem::replace(episode, next);
                slot.finished = (!was_over).then(|| Box::new(ended));
            }
            slot.episode.observe(out);
            Ok(())
        };
        py.detach(|| self.workers.run(&mut jobs, play)).map_err(PyRuntimeError::new_err)?;
        let endings = results.iter().enumerate().filter_map(|(row, result)| {
            let (ending, finished) = (result.ending?, slots[row / width].finished.as_deref());
            let last = finished.map(|it| PyArray1::from_slice(py, it.observation(row % width)));
            Some((row, ending.fate.has_won, ending.reason, ending.seed, last))
        });
        let (rewards, flags, outcomes) = numbers(&results);
        let rows = results.len();
        Ok((
            views.into_arrays(py)?,
            in_rows(py, rewards, rows)?,
            in_rows(py, flags, rows)?,
            in_rows(py, outcomes, rows)?,
            endings.collect(),
        ))
    }

    fn get_state(&mut self) -> State {
        State::of(&self.setup, self.slots.get_mut())
    }

    fn set_state(&mut self, py: Python<'_>, state: &State) -> PyResult<()> {
        *self.slots.get_mut() = py.detach(|| state.slots(&self.setup)).map_err(bad_value)?;
        Ok(())
    }

    /// A row for each arena.
    fn global_state<'py>(&mut self, py: Python<'py>) -> PyResult<Rows<'py, f32>> {
        let (slots, length) = (begun(&mut self.slots)?, global_state::length(&self.setup.arena));
        let mut rows = vec![0.0; slots.len() * length];
        for (slot, row) in slots.iter().zip(rows.chunks_mut(length)) {
            let session = &slot.episode.played.session;
            let mut world = session.spectate(&mut Some(session.map_version()));
            self.setup.undo_rotation(session.seed(), &mut world.units);
            global_state::write(session.arena(), &world, row);
        }
        in_rows(py, rows, slots.len())
    }

    fn result_json(&mut self, index: usize) -> PyResult<Option<String>> {
        self.slot(index)?.latest_played().played.result_json()
    }

    fn replay(&mut self, py: Python<'_>, index: usize) -> PyResult<Vec<u8>> {
        let slot = self.slot(index)?;
        py.detach(move || Slot::latest_played(&*{ slot }).played.replay())
    }

    fn render<'py>(&mut self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let picture = Picture::of(&self.slot(index)?.episode.played.session.spectate(&mut None));
        PyArray1::from_vec(py, picture.pixels.into_flattened()).reshape([
            picture.height,
            picture.width,
            3,
        ])
    }
}

/// An arena, its seats' choices, and where their results and observations go.
type Job<'a> = ((&'a mut Slot, &'a [Choice]), (&'a mut [StepResult], ViewSlices<'a>));

impl Batch {
    fn slot(&mut self, index: usize) -> PyResult<&mut Slot> {
        let slots = begun(&mut self.slots)?;
        let last = slots.len() - 1;
        (slots.get_mut(index))
            .ok_or_else(|| bad_value(format!("there is no arena {index}; give 0 to {last}")))
    }
}

fn begun(slots: &mut Mutex<Vec<Slot>>) -> PyResult<&mut [Slot]> {
    match &mut slots.get_mut()[..] {
        [] => Err(PyRuntimeError::new_err("no episode has begun; call reset() first")),
        slots => Ok(slots),
    }
}

fn choices(setup: &Setup, actions: &[f64], arenas: usize) -> Result<Vec<Choice>, String> {
    let (seats, length) = (&setup.caller_seats, setup.layout.action_length());
    if actions.len() != arenas * seats.len() * length {
        return Err(format!("give {} actions of {length} numbers", arenas * seats.len()));
    }
    let read = |(row, numbers): (usize, &[f64])| {
        setup.layout.choice(numbers).map_err(|why| {
            let place =
                if arenas > 1 { format!(" in arena {}", row / seats.len()) } else { String::new() };
            format!("the action of {}{place}: {why}", seats[row % seats.len()].name)
        })
    };
    actions.chunks_exact(length).enumerate().map(read).collect()
}

/// The rewards, the flags and the outcomes of a [`Step`].
fn numbers(results: &[StepResult]) -> (Vec<f64>, Vec<bool>, Vec<u8>) {
    let mut rewards = Vec::with_capacity(results.len() * (1 + TERMS.len()));
    let mut flags = Vec::with_capacity(results.len() * 3);
    let mut outcomes = Vec::with_capacity(results.len() * OUTCOME_SLOTS.len());
    for result in results {
        rewards.push(result.terms.iter().sum());
        rewards.extend(result.terms);
        let is_cut_short = result.ending.map(|ending| ending.fate.is_cut_short);
        flags.extend([is_cut_short == Some(false), is_cut_short == Some(true), result.is_active]);
        outcomes.extend(result.outcomes.map(|it| it.map_or(0, |outcome| outcome as u8 + 1)));
    }
    (rewards, flags, outcomes)
}
