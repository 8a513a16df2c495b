//! Going from state to state: `set`, `play`, and the hand-over at a one-shot's end.

use super::{AnimationEnd, Animator};
use crate::{AnimatorError, PlayOptions, layer::Layer};

const FADE_SECONDS: f64 = 0.2;
const ONE_SHOT_FADE_SECONDS: f64 = 0.1;
const END_EVENT: &str = "animation-end";

/// With this many fades at once, the oldest is so faint that dropping it does not show.
const MAX_LAYERS: usize = 16;

/// A script can make up names without end. A look has no more cues than this.
const MAX_MISSED_NAMES: usize = 1024;

#[derive(Debug, Clone)]
pub(super) struct OneShot {
    options: PlayOptions,
    then: Option<usize>,
    /// The state to go back to, if there is no `then`.
    back: Option<usize>,
}

impl OneShot {
    fn can_be_interrupted_by(&self, name: &str) -> bool {
        self.options.interrupt.as_ref().is_none_or(|names| names.iter().any(|it| it == name))
    }

    fn blend_out(&self) -> f64 {
        self.options.blend_out.unwrap_or(ONE_SHOT_FADE_SECONDS)
    }
}

impl Animator {
    /// Cross-fades to a state, unless that state is already playing. If the current one-shot may
    /// not be interrupted by the state, the state starts when the one-shot ends, in place of the
    /// state that would have followed.
    pub fn set(&mut self, name: &str) -> Result<(), AnimatorError> {
        let state = self.graph.state_named(name).inspect_err(|_| self.miss("set", name))?;
        match &mut self.shot {
            _ if self.state == Some(state) => {}
            Some(shot) if !shot.can_be_interrupted_by(name) => {
                (shot.then, shot.back) = (None, Some(state))
            }
            _ => {
                let back = self.cut_short();
                self.enter(state, None, back);
            }
        }
        Ok(())
    }

    /// Plays a state or a clip once, from its start. Returns false, and changes nothing, if it may
    /// not interrupt the current one-shot.
    pub fn play(&mut self, name: &str, options: &PlayOptions) -> Result<bool, AnimatorError> {
        let state = self.graph.playable_named(name).inspect_err(|_| self.miss("play", name))?;
        let options = options.or(self.graph.states[state].once.as_ref().unwrap_or(options));
        let then = self.graph.check_options(&options).inspect_err(|error| {
            if let (AnimatorError::PlayUnknown(_), Some(then)) = (error, &options.then) {
                self.miss("play", then);
            }
        })?;
        if self.state != Some(state)
            && self.shot.as_ref().is_some_and(|shot| !shot.can_be_interrupted_by(name))
        {
            return Ok(false);
        }
        let back = self.cut_short();
        self.begin_one_shot(state, OneShot { options, then, back });
        Ok(true)
    }

    fn miss(&mut self, call: &'static str, name: &str) {
        let key = (call, name.into());
        if self.misses.len() < MAX_MISSED_NAMES || self.misses.contains_key(&key) {
            *self.misses.entry(key).or_default() += 1;
        }
    }

    /// Interrupts the current one-shot, if there is one. Returns the state that the next one-shot
    /// should go back to.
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

    /// Starts the next state once the one-shot is due to blend out. If there is no next state, the
    /// one-shot holds its last frame.
    pub(super) fn hand_over_if_due(&mut self) {
        let (Some(shot), Some(layer)) = (&self.shot, self.playing_layer()) else { return };
        if layer.ends_within(&self.graph, shot.blend_out())
            && let Some(shot) = self.end_one_shot(false)
            && let Some(next) = shot.then.or(shot.back)
        {
            self.enter(next, Some(shot.blend_out()), shot.back.filter(|&back| back != next));
            if let [.., one_shot, layer] = &mut self.layers[..] {
                layer.continue_from(&self.graph, one_shot);
            }
        }
    }

    /// Starts a state as it is declared. `back` is where it goes afterwards, if it is a one-shot.
    pub(super) fn enter(&mut self, state: usize, fade: Option<f64>, back: Option<usize>) {
        let declared = &self.graph.states[state];
        if let Some(options) = declared.once.clone() {
            let then = self.graph.check_options(&options).unwrap_or_default();
            return self.begin_one_shot(state, OneShot { options, then, back });
        }
        // The state may have kept playing under a masked one-shot, and then needs no new layer.
        if self.layers.last().is_none_or(|layer| layer.state != state || layer.is_once) {
            self.push(state, fade.or(declared.fade).unwrap_or(FADE_SECONDS), false);
        }
        self.state = Some(state);
    }

    fn begin_one_shot(&mut self, state: usize, shot: OneShot) {
        let declared = &self.graph.states[state];
        let fade = shot.options.blend_in.or(declared.fade).unwrap_or(ONE_SHOT_FADE_SECONDS);
        // A masked one-shot moves only some bones, so the other bones must not stay in a one-shot
        // that was interrupted.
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
        // Before the first tick no pose has been shown, so there is nothing to fade from.
        let fade = if self.has_advanced { fade } else { 0.0 };
        let is_masked = self.graph.states[state].mask.is_some();
        let layers = if is_masked { &mut self.overlays } else { &mut self.layers };
        if layers.len() == MAX_LAYERS {
            layers.remove(1);
        }
        layers.push(Layer::new(&self.graph, state, is_once, fade, &self.parameters));
    }
}
