//! The changes that cues make to an animator's speed and parameters for a while, and undoing them.

use tickpit_animator::{Animator, AnimatorError};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Setting {
    Speed,
    Param(String),
}

/// Oldest first. Of those of one setting, the newest holds.
#[derive(Debug, Default)]
pub(super) struct Overrides(Vec<Override>);

#[derive(Debug)]
struct Override {
    setting: Setting,
    value: f64,
    /// What the setting goes back to, once it has no override.
    lasting: f64,
    cue: usize,
    seconds_left: Option<f64>,
}

impl Setting {
    fn read(&self, animator: &Animator) -> Option<f64> {
        match self {
            Self::Speed => Some(animator.speed()),
            Self::Param(name) => animator.written_param(name),
        }
    }

    fn write(&self, animator: &mut Animator, value: f64) -> Result<(), AnimatorError> {
        match self {
            Self::Speed => animator.set_speed(value),
            Self::Param(name) => animator.param(name, value),
        }
    }
}

impl Overrides {
    /// Changes a setting for good, so nothing is left to undo.
    pub fn write(
        &mut self,
        animator: &mut Animator,
        setting: &Setting,
        value: f64,
    ) -> Result<(), AnimatorError> {
        setting.write(animator, value)?;
        self.0.retain(|it| it.setting != *setting);
        Ok(())
    }

    /// Changes a setting until its cue ends, or for `seconds` if that comes first. A cue that is
    /// called again starts its time again.
    pub fn begin(
        &mut self,
        animator: &mut Animator,
        setting: Setting,
        value: f64,
        cue: usize,
        seconds: Option<f64>,
    ) {
        let earlier = self.0.iter().find(|it| it.setting == setting);
        let lasting = earlier.map(|it| it.lasting).or_else(|| setting.read(animator));
        // The cue may be meant for another rig, which has this parameter.
        _ = setting.write(animator, value);
        self.0.retain(|it| it.cue != cue || it.setting != setting);
        if let Some(lasting) = lasting {
            self.0.push(Override { setting, value, lasting, cue, seconds_left: seconds });
        }
    }

    pub fn end_cue(&mut self, animator: &mut Animator, cue: usize) {
        self.end(animator, |it| it.cue == cue);
    }

    /// Counts a tick that the animator has played.
    pub fn age(&mut self, animator: &mut Animator, seconds: f64) {
        // Sums of sixtieths are not exact.
        const ROUNDING: f64 = 1e-9;
        self.0.iter_mut().flat_map(|it| &mut it.seconds_left).for_each(|left| *left -= seconds);
        self.end(animator, |it| it.seconds_left.is_some_and(|left| left < ROUNDING));
    }

    fn end(&mut self, animator: &mut Animator, is_over: impl Fn(&Override) -> bool) {
        while let Some(index) = self.0.iter().position(&is_over) {
            let Override { setting, lasting, .. } = self.0.remove(index);
            let newest = self.0.iter().rfind(|it| it.setting == setting);
            // The animator has taken each of these values before.
            _ = setting.write(animator, newest.map_or(lasting, |it| it.value));
        }
    }
}
