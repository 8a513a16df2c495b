//! Episodes of one arena, stepped together with the GIL released. Every environment is one of these.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray2};
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use tickpit_arena::Arena;
use tickpit_protocol::{BotKind, STEP_SECONDS, TICKS_PER_STEP, seconds, ticks};
use tickpit_session::{
    PlayerNumber,
    headless::{self, Occupant, SeatRequest},
};
use tickpit_text::quote;

use crate::{
    arenas, bad_value,
    encoder::{self, Choice},
    episode::{Episode, Setup},
    picture::Picture,
    reward::{Rewards, StepResult},
};

type Flags<'py> = Bound<'py, PyArray1<bool>>;
type Observations<'py> = Bound<'py, PyArray2<f32>>;

/// Observations, rewards, and who has terminated, was truncated, and took the step.
type Step<'py> = (Observations<'py>, Bound<'py, PyArray1<f64>>, Flags<'py>, Flags<'py>, Flags<'py>);

/// Read from the attributes of the package's `Settings`, which has checked the numbers.
#[derive(FromPyObject)]
pub struct Settings {
    arena: PathBuf,
    overrides_json: Option<String>,
    bots: BTreeMap<String, String>,
    /// If given, every other seat is a house bot's.
    only_agent: Option<String>,
    steps_per_action: Option<u64>,
    rewards: Rewards,
    record: bool,
}

#[pyclass(module = "tickpit._native")]
pub struct Batch {
    setup: Setup,
    /// A session is not `Sync`, and a Python class must be. It is never locked.
    episodes: Mutex<Vec<Episode>>,
    pool: Option<ThreadPool>,
    #[pyo3(get)]
    agents: Vec<String>,
    /// The seed that the arena's file sets.
    #[pyo3(get)]
    arena_seed: Option<u64>,
    #[pyo3(get)]
    steps_per_action: u64,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(settings: Settings, threads: usize) -> PyResult<Self> {
        let arena = arenas::find(&settings.arena, settings.overrides_json.as_deref())?;
        let bots = house_bots(&arena, &settings).map_err(bad_value)?;
        let agents = (1..).zip(&bots).filter(|(_, bot)| bot.is_none());
        let agents = agents.map(|(number, _)| seat_name(number)).collect();
        let seat = |(index, bot): (usize, Option<BotKind>)| SeatRequest {
            occupant: match bot {
                Some(kind) => Occupant::Bot(kind),
                None => Occupant::External { gaii: format!("agent-{}", index + 1) },
            },
            team: arena.seats.get(index).and_then(|seat| seat.team.clone()),
        };
        let seats = bots.into_iter().enumerate().map(seat).collect();
        let steps_per_action =
            settings.steps_per_action.unwrap_or(ticks(arena.turn_seconds) / TICKS_PER_STEP);
        let arena_seed = arena.seed;
        let arena = Arc::new(Arena {
            turn_seconds: seconds(steps_per_action.saturating_mul(TICKS_PER_STEP))
                .max(STEP_SECONDS),
            ..headless::arena(&arena)
        });
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build());
        let pool = pool.transpose().map_err(|cause| {
            PyRuntimeError::new_err(format!("cannot start {threads} threads ({cause}); use fewer"))
        })?;
        let setup = Setup { arena, seats, rewards: settings.rewards, is_recorded: settings.record };
        Ok(Self { setup, episodes: Mutex::default(), pool, agents, arena_seed, steps_per_action })
    }

    /// Begins an episode for each seed.
    fn reset<'py>(&mut self, py: Python<'py>, seeds: Vec<u64>) -> PyResult<Observations<'py>> {
        let length = self.agents.len() * encoder::LENGTH;
        let mut observations = vec![0.0; seeds.len() * length];
        let begin = |(&seed, out): (&u64, &mut [f32])| {
            let mut episode = Episode::begin(&self.setup, seed)?;
            episode.observe(out);
            Ok::<_, String>(episode)
        };
        let episodes: Result<Vec<_>, _> =
            py.detach(|| seeds.iter().zip(observations.chunks_mut(length)).map(begin).collect());
        self.episodes = Mutex::new(episodes.map_err(bad_value)?);
        by_agent(py, observations)
    }

    /// Takes a row of actions for each agent of each episode. An episode that is over is followed
    /// by the next, and its agents take no step.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray2<'py, i64>,
    ) -> PyResult<Step<'py>> {
        let (setup, width) = (&self.setup, self.agents.len());
        let episodes = begun(&mut self.episodes)?;
        let choices = choices(&actions, &self.agents, episodes.len()).map_err(bad_value)?;
        let length = width * encoder::LENGTH;
        let mut observations = vec![0.0; episodes.len() * length];
        let mut results = vec![StepResult::default(); choices.len()];
        let work = (episodes.iter_mut().zip(choices.chunks(width)))
            .zip(results.chunks_mut(width).zip(observations.chunks_mut(length)));
        let mut work: Vec<_> = work.collect();
        let play = |((episode, choices), (results, out)): &mut Work<'_>| {
            if episode.is_over() {
                **episode = Episode::begin(setup, episode.next_seed())?;
            } else {
                episode.step(setup, choices, results)?;
            }
            episode.observe(out);
            Ok::<_, String>(())
        };
        let pool = &self.pool;
        let played = py.detach(|| match pool {
            Some(pool) => pool.install(|| work.par_iter_mut().try_for_each(play)),
            None => work.iter_mut().try_for_each(play),
        });
        played.map_err(PyRuntimeError::new_err)?;
        let flags =
            |flag: fn(&StepResult) -> bool| PyArray1::from_iter(py, results.iter().map(flag));
        Ok((
            by_agent(py, observations)?,
            PyArray1::from_iter(py, results.iter().map(|result| result.reward)),
            flags(|result| result.is_terminated),
            flags(|result| result.is_truncated),
            flags(|result| result.is_active),
        ))
    }

    /// For each episode, the seed of the one that follows it. Empty before the first reset.
    fn next_seeds(&mut self) -> Vec<u64> {
        let episodes = self.episodes.get_mut().unwrap_or_else(PoisonError::into_inner);
        episodes.iter().map(Episode::next_seed).collect()
    }

    fn result_json(&mut self, index: usize) -> PyResult<Option<String>> {
        let result = self.episode(index)?.session().result();
        result.map(serde_json::to_string).transpose().map_err(bad_value)
    }

    fn replay(&mut self, py: Python<'_>, index: usize) -> PyResult<Vec<u8>> {
        if !self.setup.is_recorded {
            let message = "this episode was not recorded; make the environment with record=True";
            return Err(PyRuntimeError::new_err(message));
        }
        let episode = self.episode(index)?;
        py.detach(move || Episode::replay(&*{ episode }))
            .map_err(|error| PyRuntimeError::new_err(format!("the episode's journal {error}")))
    }

    fn render<'py>(&mut self, py: Python<'py>, index: usize) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let picture = Picture::of(&self.episode(index)?.session().spectate(&mut None));
        PyArray1::from_vec(py, picture.pixels.into_flattened()).reshape([
            picture.height,
            picture.width,
            3,
        ])
    }
}

/// An episode, its agents' choices, and where their results and observations go.
type Work<'a> = ((&'a mut Episode, &'a [Choice]), (&'a mut [StepResult], &'a mut [f32]));

impl Batch {
    fn episode(&mut self, index: usize) -> PyResult<&mut Episode> {
        let episodes = begun(&mut self.episodes)?;
        let last = episodes.len() - 1;
        (episodes.get_mut(index))
            .ok_or_else(|| bad_value(format!("there is no arena {index}; give 0 to {last}")))
    }
}

fn begun(episodes: &mut Mutex<Vec<Episode>>) -> PyResult<&mut [Episode]> {
    match &mut episodes.get_mut().unwrap_or_else(PoisonError::into_inner)[..] {
        [] => Err(PyRuntimeError::new_err("no episode has begun; call reset() first")),
        episodes => Ok(episodes),
    }
}

fn by_agent(py: Python<'_>, observations: Vec<f32>) -> PyResult<Observations<'_>> {
    let rows = observations.len() / encoder::LENGTH;
    PyArray1::from_vec(py, observations).reshape([rows, encoder::LENGTH])
}

fn choices(
    actions: &PyReadonlyArray2<'_, i64>,
    agents: &[String],
    episodes: usize,
) -> Result<Vec<Choice>, String> {
    let (actions, rows) = (actions.as_array(), episodes * agents.len());
    if actions.dim() != (rows, 4) {
        return Err(format!("the actions have shape {:?}; give ({rows}, 4)", actions.dim()));
    }
    let read = |row: usize| {
        Choice::new(std::array::from_fn(|column| actions[[row, column]])).map_err(|why| {
            let place = if episodes > 1 { format!(" in row {row}") } else { String::new() };
            format!("the action of {}{place}: {why}", agents[row % agents.len()])
        })
    };
    (0..rows).map(read).collect()
}

fn seat_name(number: u32) -> String {
    PlayerNumber(number).player_id().to_string()
}

/// For each seat, its house bot unless it is an agent's.
fn house_bots(arena: &Arena, settings: &Settings) -> Result<Vec<Option<BotKind>>, String> {
    let names: Vec<_> = (1..=arena.max_players).map(seat_name).collect();
    let Some(last) = names.last() else {
        return Err(format!("`{}` has no seats; raise its `maxPlayers`", arena.name));
    };
    let mut named = settings.bots.keys().chain(&settings.only_agent);
    if let Some(name) = named.find(|name| !names.contains(name)) {
        let (arena, name) = (&arena.name, quote(name));
        return Err(format!("`{arena}` has no seat {name}; its seats are player-1 to {last}"));
    }
    let filler = arena.filler();
    let bot = |name: &String| match (settings.bots.get(name), &settings.only_agent) {
        (Some(_), Some(agent)) if agent == name => {
            Err(format!("{name} is the agent's seat; take it out of `bots`"))
        }
        (Some(kind), _) => kind.parse().map(Some).map_err(|why| format!("bots: {name}: {why}")),
        (None, agent) => Ok(agent.as_ref().filter(|agent| *agent != name).map(|_| filler)),
    };
    let mut bots = names.iter().map(bot).collect::<Result<Vec<_>, _>>()?;
    if arena.is_scenario() && settings.only_agent.is_some() {
        // The session fills the seats after the last one named, and sees that no bot earns the pass.
        let is_named = |name: &String| {
            settings.bots.contains_key(name) || settings.only_agent.as_ref() == Some(name)
        };
        bots.truncate(names.iter().rposition(is_named).map_or(0, |last| last + 1));
    }
    if bots.iter().all(Option::is_some) {
        return Err("every seat has a house bot; leave one out of `bots` for an agent".into());
    }
    Ok(bots)
}
