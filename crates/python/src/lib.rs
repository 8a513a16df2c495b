//! `tickpit._native`: what the Python package does in Rust. It is private to that package.
//!
//! An episode drives a `Session`, and a policy sees only what the encoder makes of a player's frames.

mod arenas;
mod batch;
mod encoder;
mod episode;
mod picture;
mod reward;
mod served;

use pyo3::{exceptions::PyValueError, prelude::*};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<batch::Batch>()?;
    module.add_class::<served::Encoder>()?;
    module.add_class::<served::KnownMap>()?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("OBSERVATION_PARTS", encoder::parts())?;
    module.add("ACTION_SIZES", encoder::ACTION_SIZES.to_vec())?;
    module.add("DEEDS", encoder::DEEDS.map(|(name, _)| name).to_vec())
}

fn bad_value(why: impl ToString) -> PyErr {
    PyValueError::new_err(why.to_string())
}
