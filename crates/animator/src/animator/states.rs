//! Going from state to state: `set`, `play`, and the hand-over at a one-shot's end.

use super::{AnimationEnd, Animator};
use crate::{AnimatorError, PlayOptions, layer::Layer};

const FADE_SECONDS: f64 = 0.2;
const ONE_SHOT_FADE_SECONDS: f64 = 0.1;
const END_EVENT: &str = "animation-end";

/// Under this many fades at once, the oldest is too faint to miss.
const MAX_LAYERS: usize = 16;

#[derive(Debug, Clone)]
pub(super) struct OneShot {
    options: PlayOptions,
    then: Option<usize>,
    /// The state to go back to, if there is no `then`.
    back: Option<usize>,
}

impl OneShot {
    fn lets_in(&self, name: &str) -> bool {
        self.options.interrupt.as_ref().is_none_or(|names| names.iter().any(|it| it == name))
    }

    fn blend_out(&self) -> f64 {
        self.options.blend_out.unwrap_or(ONE_SHOT_FADE_SECONDS)
    }
}

impl Animator {
    /// Cross-fades to a state, unless that is playing. If a one-shot does not let it cut in, it takes
    /// the place of the state that the one-shot would hand over to.
    pub fn set(&mut self, name: &str) -> Result<(), AnimatorError> {
        let state = self.graph.state_named(name).inspect_err(|_| self.miss("set", name))?;
        match &mut self.shot {
            _ if self.state == Some(state) => {}
            Some(shot) if !shot.lets_in(name) => (shot.then, shot.back) = (None, Some(state)),
            _ => {
                let back = self.cut_short();
                self.enter(state, None, back);
            }
        }
        Ok(())
    }

    /// Plays a state or a clip once, from its start. Gives false, and changes nothing, if the one-shot
    /// that is playing does not let it cut in.
    pub fn play(&mut self, name: &str, options: &PlayOptions) -> Result<bool, AnimatorError> {
        let state = self.graph.playable_named(name).inspect_err(|_| self.miss("play", name))?;
        let options = options.or(self.graph.states[state].once.as_ref().unwrap_or(options));
        let then = self.graph.check_options(&options).inspect_err(|error| {
            if let (AnimatorError::PlayUnknown(_), Some(then)) = (error, &options.then) {
                self.miss("play", then);
            }
        })?;
        if self.state != Some(state) && self.shot.as_ref().is_some_and(|shot| !shot.lets_in(name)) {
            return Ok(false);
        }
        let back = self.cut_short();
        self.begin_one_shot(state, OneShot { options, then, back });
        Ok(true)
    }

    fn miss(&mut self, call: &'static str, name: &str) {
        *self.misses.entry((call, name.into())).or_default() += 1;
    }

    /// Ends any one-shot, and gives the state that the next should go back to.
    fn cut_short(&mut self) -> Option<usize> {
        match self.end_one_shot(true) {
            Some(shot) => shot.then.or(shot.back),
            None => self.state.filter(|_| self.playing_layer().is_some_and(|layer| !layer.is_once)),
        }
    }

    fn end_one_shot(&mut self, interrupted: bool) -> Option<OneShot> {
        let (shot, state) = (self.shot.take()?, &self.graph.states[self.state?]);
        let event = shot.options.event.as_deref().unwrap_or(END_EVENT).into();
        self.endings.push(AnimationEnd { event, name: state.name.clone(), interrupted });
        if let Some(overlay) = self.overlays.last_mut().filter(|_| state.mask.is_some()) {
            overlay.fade_out(shot.blend_out());
        }
        Some(shot)
    }

    /// Hands over, if a one-shot has come to where it should. With no state to go to, it holds its end.
    pub(super) fn hand_over_if_due(&mut self) {
        let (Some(shot), Some(layer)) = (&self.shot, self.playing_layer()) else { return };
        if layer.ends_within(&self.graph, shot.blend_out())
            && let Some(shot) = self.end_one_shot(false)
            && let Some(next) = shot.then.or(shot.back)
        {
            self.enter(next, Some(shot.blend_out()), shot.back.filter(|&back| back != next));
        }
    }

    /// Starts a state as it is declared. `back` is where it goes afterwards, if it is a one-shot.
    pub(super) fn enter(&mut self, state: usize, fade: Option<f64>, back: Option<usize>) {
        let declared = &self.graph.states[state];
        if let Some(options) = declared.once.clone() {
            let then = self.graph.check_options(&options).unwrap_or_default();
            return self.begin_one_shot(state, OneShot { options, then, back });
        }
        // It may have gone on playing under a masked one-shot.
        if self.layers.last().is_none_or(|layer| layer.state != state || layer.is_once) {
            self.push(state, fade.or(declared.fade).unwrap_or(FADE_SECONDS), false);
        }
        self.state = Some(state);
    }

    fn begin_one_shot(&mut self, state: usize, shot: OneShot) {
        let declared = &self.graph.states[state];
        let fade = shot.options.blend_in.or(declared.fade).unwrap_or(ONE_SHOT_FADE_SECONDS);
        // A masked one moves a part only, so the rest must not be left in a one-shot that was cut short.
        let is_stranded =
            declared.mask.is_some() && self.layers.last().is_some_and(|it| it.is_once);
        let is_steady = |next: &usize| self.graph.states[*next].once.is_none();
        if let Some(next) = shot.back.filter(|next| is_stranded && is_steady(next)) {
            self.enter(next, None, None);
        }
        self.push(state, fade, true);
        (self.state, self.shot) = (Some(state), Some(shot));
    }

    fn push(&mut self, state: usize, fade: f64, is_once: bool) {
        // Nobody has seen it yet, so there is nothing to fade from.
        let fade = if self.has_advanced { fade } else { 0.0 };
        let is_masked = self.graph.states[state].mask.is_some();
        let layers = if is_masked { &mut self.overlays } else { &mut self.layers };
        if layers.len() == MAX_LAYERS {
            layers.remove(1);
        }
        layers.push(Layer::new(&self.graph, state, is_once, fade, &self.parameters));
    }
}
