//! The encoder and the known map, for a player whose frames come from a server.

use pyo3::{exceptions::PyRuntimeError, prelude::*};
use tickpit_geometry::{DVec2, IVec2, tile_at};
use tickpit_player::{KnownTile, Owner, PathOptions, find_path, turning_points};
use tickpit_protocol::{Frame, Ground};

use crate::{
    arrays::{ViewRows, Views},
    bad_value,
    encoder::{self, Encoding, Layout, Perception},
};

/// Encodes the frames of one match.
#[pyclass(module = "tickpit._native")]
pub struct Encoder {
    layout: Layout,
    /// With the frame that it took last.
    perception: Option<(Perception, Frame)>,
}

#[pymethods]
impl Encoder {
    #[new]
    fn new(encoding: Encoding) -> PyResult<Self> {
        Ok(Self { layout: Layout::new(encoding).map_err(bad_value)?, perception: None })
    }

    fn take(&mut self, frame_json: &[u8]) -> PyResult<()> {
        let frame: Frame = serde_json::from_slice(frame_json).map_err(|cause| {
            bad_value(format!(
                "cannot read the frame ({cause}); use the server's version of tickpit"
            ))
        })?;
        match &mut self.perception {
            Some((perception, last)) => {
                frame.lend(|frame| perception.take(frame));
                *last = frame;
            }
            None => {
                self.perception = Some((frame.lend(Perception::new).map_err(bad_value)?, frame))
            }
        }
        Ok(())
    }

    /// The observation and the action mask, as one row each.
    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Views<'py>> {
        let (perception, frame) = begun(&mut self.perception)?;
        let (seen, mut views) = (frame.observation.selection(), ViewRows::new(&self.layout, 1));
        perception.observe(&seen, &self.layout, &mut views.observations);
        perception.write_mask(&seen, &self.layout, &mut views.masks);
        views.into_arrays(py)
    }

    fn actions_json(&mut self, action: Vec<f64>, seconds: f64) -> PyResult<String> {
        if action.len() != self.layout.action_length() {
            return Err(bad_value(format!(
                "an action has {} numbers",
                self.layout.action_length()
            )));
        }
        let choice =
            self.layout.choice(&action).map_err(|why| bad_value(format!("the action: {why}")))?;
        let actions = begun(&mut self.perception)?.0.command(choice, seconds);
        serde_json::to_string(&actions).map_err(bad_value)
    }
}

fn begun<T>(perception: &mut Option<T>) -> PyResult<&mut T> {
    let missing = || PyRuntimeError::new_err("no frame has come; call observe() before act()");
    perception.as_mut().ok_or_else(missing)
}

#[pyclass(module = "tickpit._native")]
pub struct KnownMap(tickpit_player::KnownMap);

#[pymethods]
impl KnownMap {
    #[new]
    fn new(width: u32, height: u32) -> PyResult<Self> {
        encoder::empty_map(width, height).map(Self).map_err(bad_value)
    }

    /// A terrain that this version has not heard of leaves its tile unseen.
    fn learn(&mut self, x: i32, y: i32, terrain: &str, elevation_meters: f64) {
        if let Ok(terrain) = terrain.parse() {
            let ground = Ground { terrain, elevation_meters };
            self.0.set(IVec2::new(x, y), KnownTile { ground, owner: Owner::Nobody });
        }
    }

    /// Returns the first tile to go to, each tile at which the path turns, and the goal.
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
        let (start, goal) = (tile_at(start), tile_at(goal));
        if !self.0.is_interior(start) {
            return Ok(None);
        }
        let options = PathOptions { crosses_unseen, ..PathOptions::default() };
        Ok(find_path(&self.0, start, goal, &options).map(|path| {
            // The unit is seldom on its tile's centre, so a long first leg could clip a corner.
            let first = path.get(1).copied();
            let mut waypoints: Vec<_> =
                first.into_iter().chain(turning_points(&path)).chain([goal]).collect();
            waypoints.dedup();
            waypoints.into_iter().map(Into::into).collect()
        }))
    }
}
