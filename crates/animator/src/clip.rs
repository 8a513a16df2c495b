//! A glTF animation, and sampling it.

use glam::{DQuat, DVec4};

use crate::Pose;

#[derive(Debug, Clone)]
pub(crate) struct Clip {
    pub name: String,
    pub seconds: f64,
    pub channels: Vec<Channel>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

#[derive(Debug, Clone)]
pub(crate) struct Channel {
    pub bone: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// The key times. There is at least one, and they never decrease.
    pub times: Vec<f64>,
    /// One value per key time. A cubic channel has three: in-tangent, value and out-tangent.
    pub values: Vec<DVec4>,
}

impl Clip {
    /// Writes the properties that the clip animates, and leaves the rest of the pose unchanged.
    /// Before its first key and after its last, a channel keeps that key's value.
    pub fn sample(&self, seconds: f64, pose: &mut Pose) {
        for channel in &self.channels {
            let (value, bone) = (channel.sample(seconds), &mut pose.0[channel.bone]);
            match channel.property {
                Property::Translation => bone.translation = value.truncate(),
                Property::Scale => bone.scale = value.truncate(),
                Property::Rotation => {
                    bone.rotation = DQuat::from_vec4(value.normalize_or(DVec4::W))
                }
            }
        }
    }
}

impl Channel {
    fn sample(&self, seconds: f64) -> DVec4 {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        let value = |key: usize| self.values[if is_cubic { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|&time| time <= seconds);
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let (from, to) = (value(next - 1), value(next));
        let span = self.times[next] - self.times[next - 1];
        let share = (seconds - self.times[next - 1]) / span;
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if from == to => from,
            Interpolation::Linear if self.property == Property::Rotation => {
                DQuat::from_vec4(from).slerp(DQuat::from_vec4(to), share).into()
            }
            Interpolation::Linear => from.lerp(to, share),
            Interpolation::Cubic => {
                let (leaving, arriving) = (self.values[3 * next - 1], self.values[3 * next]);
                let rest = 1.0 - share;
                from.lerp(to, crate::pose::eased(share))
                    + (leaving * rest - arriving * share) * (span * share * rest)
            }
        }
    }
}
