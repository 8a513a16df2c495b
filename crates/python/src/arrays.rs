//! What a step writes, and its way into NumPy arrays with a row for each agent.

use numpy::{Element, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::encoder::Layout;

pub type Rows<'py, T> = Bound<'py, PyArray2<T>>;

/// Observations and action masks.
pub type Views<'py> = (Rows<'py, f32>, Rows<'py, bool>);

pub fn in_rows<T: Element>(py: Python<'_>, values: Vec<T>, rows: usize) -> PyResult<Rows<'_, T>> {
    let columns = values.len() / rows.max(1);
    PyArray1::from_vec(py, values).reshape([rows, columns])
}

pub struct ViewRows {
    rows: usize,
    pub observations: Vec<f32>,
    pub masks: Vec<bool>,
}

/// The rows of one episode's agents.
pub struct ViewSlices<'a> {
    pub observations: &'a mut [f32],
    pub masks: &'a mut [bool],
}

impl ViewRows {
    pub fn new(layout: &Layout, rows: usize) -> Self {
        let observations = vec![0.0; rows * layout.observation_length()];
        Self { rows, observations, masks: vec![false; rows * layout.mask_length()] }
    }

    /// Splits the rows into this many equal shares.
    pub fn split(&mut self, shares: usize) -> impl Iterator<Item = ViewSlices<'_>> {
        let lengths = (self.observations.len() / shares, self.masks.len() / shares);
        let (mut observations, mut masks) = (&mut self.observations[..], &mut self.masks[..]);
        (0..shares).map(move |_| ViewSlices {
            observations: observations.split_off_mut(..lengths.0).unwrap_or_default(),
            masks: masks.split_off_mut(..lengths.1).unwrap_or_default(),
        })
    }

    pub fn into_arrays(self, py: Python<'_>) -> PyResult<Views<'_>> {
        Ok((in_rows(py, self.observations, self.rows)?, in_rows(py, self.masks, self.rows)?))
    }
}
