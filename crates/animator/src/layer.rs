//! A layer is one playback of one state: its playheads, and how far it has faded in.

use glam::{DVec2, DVec3};

use crate::{Graph, Pose, blend, graph::State, pose::eased};

#[derive(Debug, Clone)]
pub(crate) struct Layer {
    pub state: usize,
    /// Even a state that loops stops at its end when it is played once.
    pub is_once: bool,
    /// For each of the state's points: how long it has played, and its weight.
    played: Vec<f64>,
    weights: Vec<f64>,
    /// The playback rate of the point with the most weight, without the animator's own speed.
    pub rate: f64,
    fade_progress: f64,
    /// The change in `fade_progress` per second.
    fade_per_second: f64,
}

impl Layer {
    pub fn new(
        graph: &Graph,
        state: usize,
        is_once: bool,
        fade_seconds: f64,
        parameters: &[f64],
    ) -> Self {
        let played = vec![0.0; graph.states[state].points.len()];
        let (fade_progress, fade_per_second) =
            if fade_seconds > 0.0 { (0.0, 1.0 / fade_seconds) } else { (1.0, 0.0) };
        let mut layer = Self {
            state,
            is_once,
            played,
            weights: Vec::new(),
            rate: 0.0,
            fade_progress,
            fade_per_second,
        };
        layer.advance(graph, 0.0, parameters);
        layer
    }

    /// A state that holds the last frame of the clip that a one-shot has just played goes on from
    /// the one-shot's playhead. From the start, a door would swing twice.
    pub fn continue_from(&mut self, graph: &Graph, one_shot: &Self) {
        let (state, before) = (&graph.states[self.state], &graph.states[one_shot.state]);
        if let ([own], [other]) = (&state.points[..], &before.points[..])
            && own.sequence.clips == other.sequence.clips
            && one_shot.is_once
            && !(self.is_once || state.loops)
            && self.rate > 0.0
        {
            self.played.clone_from(&one_shot.played);
        }
    }

    pub fn fade_out(&mut self, seconds: f64) {
        match seconds > 0.0 {
            true => self.fade_per_second = -self.fade_progress / seconds,
            false => (self.fade_progress, self.fade_per_second) = (0.0, 0.0),
        }
    }

    pub fn share(&self) -> f64 {
        eased(self.fade_progress)
    }

    pub fn has_faded_out(&self) -> bool {
        self.fade_progress == 0.0 && self.fade_per_second <= 0.0
    }

    fn heaviest(&self) -> usize {
        let weights = self.weights.iter().enumerate().rev();
        weights.max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(point, _)| point)
    }

    fn loops(&self, state: &State) -> bool {
        state.loops && !self.is_once
    }

    /// The clip of the point with the most weight, and the time within that clip.
    pub fn playhead(&self, graph: &Graph) -> (usize, f64) {
        let (state, point) = (&graph.states[self.state], self.heaviest());
        state.points[point].sequence.playhead(graph, self.played[point], self.loops(state))
    }

    /// Whether the layer reaches its last frame within `seconds`, at its current rate.
    pub fn ends_within(&self, graph: &Graph, seconds: f64) -> bool {
        const ROUNDING_SECONDS: f64 = 1e-6;
        let point = self.heaviest();
        let left = graph.states[self.state].points[point].sequence.seconds - self.played[point];
        left <= seconds * self.rate + ROUNDING_SECONDS
    }

    /// Advances the playheads and the fade. Returns how far the root moved, in the file's units.
    pub fn advance(&mut self, graph: &Graph, seconds: f64, parameters: &[f64]) -> DVec3 {
        // Sums of sixtieths fall just short of 1.
        const ROUNDING: f64 = 1e-9;
        self.fade_progress = match self.fade_progress + self.fade_per_second * seconds {
            fade_progress if fade_progress > 1.0 - ROUNDING => 1.0,
            fade_progress if fade_progress < ROUNDING => 0.0,
            fade_progress => fade_progress,
        };
        let state = &graph.states[self.state];
        let at = DVec2::from(state.axes.map(|axis| axis.map_or(0.0, |it| parameters[it])));
        blend::weigh(state.points.iter().map(|point| point.at), at, &mut self.weights);
        let speed = state.speed * state.speed_param.map_or(1.0, |it| parameters[it].max(0.0));
        let (cycles, heaviest, loops) =
            (self.cycles_per_second(state, at), self.heaviest(), self.loops(state));
        let mut travel = DVec3::ZERO;
        for (index, (point, played)) in state.points.iter().zip(&mut self.played).enumerate() {
            let is_in_step = state.points.len() > 1 && !state.is_stride_matched || point.pace > 0.0;
            let rate =
                speed * if is_in_step { cycles * point.sequence.cycle_seconds() } else { 1.0 };
            let before = std::mem::replace(played, *played + rate * seconds);
            if state.has_root_motion {
                let [from, to] =
                    [before, *played].map(|it| point.sequence.travel(graph, it, loops));
                travel += (to - from) * self.weights[index];
            }
            if index == heaviest {
                self.rate = rate;
            }
        }
        travel
    }

    /// All points of a blend tree share one cycle rate. Out of phase, blended legs would cancel
    /// out.
    fn cycles_per_second(&self, state: &State, at: DVec2) -> f64 {
        let points = state.points.iter().zip(&self.weights);
        let (ahead, cycle): (f64, f64) = match state.is_stride_matched {
            true => (
                at.length(),
                points.map(|(it, weight)| weight * it.pace * it.sequence.cycle_seconds()).sum(),
            ),
            false => {
                (1.0, points.map(|(point, weight)| weight * point.sequence.cycle_seconds()).sum())
            }
        };
        if cycle > 1e-9 { ahead / cycle } else { 0.0 }
    }

    pub fn sample(&self, graph: &Graph, pose: &mut Pose, spare: &mut Pose) {
        let (state, mut so_far) = (&graph.states[self.state], 0.0);
        let points = state.points.iter().zip(&self.played).zip(&self.weights);
        for ((point, &played), &weight) in points.filter(|(_, weight)| **weight > 0.0) {
            let out = if so_far == 0.0 { &mut *pose } else { &mut *spare };
            let (clip, seconds) = point.sequence.playhead(graph, played, self.loops(state));
            out.0.clone_from(&graph.rig.bind.0);
            graph.rig.clips[clip].sample(seconds, out);
            if state.has_root_motion {
                let tops =
                    out.0.iter_mut().zip(&graph.rig.bones).filter(|it| it.1.parent.is_none());
                let travel =
                    graph.rig.file_rotation().inverse() * graph.root_paths[clip].at(seconds);
                tops.for_each(|(top, _)| top.translation -= travel);
            }
            if so_far > 0.0 {
                pose.move_toward(spare, weight / (so_far + weight));
            }
            so_far += weight;
        }
    }
}
