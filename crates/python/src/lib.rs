//! `tickpit._native`: what the Python package does in Rust. It is private to that package.
//!
//! An episode drives a `Session`, and a policy sees only what the encoder makes of a player's frames.

mod agent;
mod arenas;
mod arrays;
mod batch;
mod encoder;
mod episode;
mod global_state;
mod local_match;
mod model_game;
mod picture;
mod reward;
mod saved_state;
mod seeds;
mod served;
mod setup;
mod workers;

use std::ffi::OsString;

use pyo3::{exceptions::PyValueError, prelude::*};
use tickpit_cli::Launcher;
use tickpit_protocol::Outcome;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<arenas::ArenaSource>()?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<model_game::Game>()?;
    module.add_class::<saved_state::State>()?;
    module.add_class::<served::Encoder>()?;
    module.add_class::<served::KnownMap>()?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("OBSERVATION_PARTS", encoder::parts())?;
    module.add("ACTION_SIZES", encoder::ACTION_SIZES.to_vec())?;
    module.add("CONTINUOUS_NAMES", encoder::CONTINUOUS_NAMES.to_vec())?;
    module.add("MAX_SYMBOLS", encoder::MAX_SYMBOLS)?;
    module.add("OUTCOME_SLOTS", encoder::OUTCOME_SLOTS.to_vec())?;
    module.add("OUTCOMES", Vec::from_iter(Outcome::ALL.iter().map(|outcome| outcome.name())))?;
    module.add("REWARD_TERMS", reward::TERMS.to_vec())?;
    module.add("DEEDS", encoder::DEEDS.map(|(name, _)| name).to_vec())
}

/// Runs the `tickpit` command, and ends the process. Python with `start_again` runs it once more.
#[pyfunction]
fn run_command(arguments: Vec<OsString>, python: OsString, start_again: Vec<OsString>) {
    let launcher = Launcher { program: python, arguments: start_again };
    std::process::exit(tickpit_cli::main(arguments, Some(launcher)).into())
}

fn bad_value(why: impl ToString) -> PyErr {
    PyValueError::new_err(why.to_string())
}
