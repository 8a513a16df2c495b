//! The encoder and the chart, for a player whose frames come from a server.

use numpy::PyArray1;
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use tickpit_geometry::{DVec2, IVec2, tile_at};
use tickpit_protocol::{Frame, Ground};

use crate::{
    bad_value,
    chart::{self, Known},
    encoder::{self, Choice, Perception},
    path::Search,
};

/// It follows one match.
#[pyclass(module = "tickpit._native")]
#[derive(Default)]
pub struct Encoder(Option<Perception>);

#[pymethods]
impl Encoder {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn take(&mut self, frame_json: &[u8]) -> PyResult<()> {
        let frame: Frame = serde_json::from_slice(frame_json).map_err(|cause| {
            bad_value(format!(
                "cannot read the frame ({cause}); use the server's version of tickpit"
            ))
        })?;
        match &mut self.0 {
            Some(perception) => perception.take(|last| *last = frame),
            None => self.0 = Some(Perception::new(frame).map_err(bad_value)?),
        }
        Ok(())
    }

    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let mut observation = vec![0.0; encoder::LENGTH];
        self.perception()?.observe(&mut observation);
        Ok(PyArray1::from_vec(py, observation))
    }

    fn actions_json(&mut self, action: [i64; 4], seconds: f64) -> PyResult<String> {
        let choice = Choice::new(action).map_err(|why| bad_value(format!("the action: {why}")))?;
        serde_json::to_string(&self.perception()?.command(choice, seconds)).map_err(bad_value)
    }
}

impl Encoder {
    fn perception(&mut self) -> PyResult<&mut Perception> {
        let missing = || PyRuntimeError::new_err("no frame has come; call observe() before act()");
        self.0.as_mut().ok_or_else(missing)
    }
}

#[pyclass(module = "tickpit._native")]
pub struct Chart(chart::Chart);

#[pymethods]
impl Chart {
    #[new]
    fn new(width: u32, height: u32) -> PyResult<Self> {
        chart::Chart::new(width, height).map(Self).map_err(bad_value)
    }

    /// A terrain that this version has not heard of leaves its tile unseen.
    fn learn(&mut self, x: i32, y: i32, terrain: &str, elevation_meters: f64) {
        if let Ok(terrain) = terrain.parse() {
            let ground = Ground { terrain, elevation_meters };
            self.0.learn(IVec2::new(x, y), Known { ground, owner: 0.0 });
        }
    }

    fn find_path(
        &self,
        start: [f64; 2],
        goal: [f64; 2],
        crosses_unseen: bool,
    ) -> PyResult<Option<Vec<(i32, i32)>>> {
        let (start, goal) = (DVec2::from(start), DVec2::from(goal));
        if !start.is_finite() || !goal.is_finite() {
            return Err(bad_value(format!(
                "no path leads from {start} to {goal}; give finite points"
            )));
        }
        let corners =
            Search { chart: &self.0, crosses_unseen }.corners(tile_at(start), tile_at(goal));
        Ok(corners.map(|corners| corners.into_iter().map(Into::into).collect()))
    }
}
