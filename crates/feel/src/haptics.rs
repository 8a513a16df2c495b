//! The rumbles that a gamepad would be asked to play.

use tickpit_animator::round4;

use crate::{FeelRumble, look::file::RumbleCall, recent::Recent, stage::EntityKey};

const LONGEST_SECONDS: f64 = 10.0;

#[derive(Debug, Default)]
pub(crate) struct Haptics(Recent<(Option<EntityKey>, FeelRumble), 64>);

impl Haptics {
    pub fn rumble(&mut self, frame: u64, source: Option<EntityKey>, call: &RumbleCall, share: f64) {
        let [strength, high] =
            [call.strength, call.high].map(|it| round4(it.clamp(0.0, 1.0) * share));
        let (seq, seconds) = (self.0.total() + 1, call.seconds.clamp(0.0, LONGEST_SECONDS));
        self.0.push((source, FeelRumble { seq, frame, source: None, strength, high, seconds }));
    }

    pub fn total(&self) -> u64 {
        self.0.total()
    }

    /// `id_of` returns `None` for an entity that is gone.
    pub fn recent(
        &self,
        id_of: impl Fn(EntityKey) -> Option<String>,
    ) -> impl Iterator<Item = FeelRumble> {
        (self.0.numbered()).map(move |(_, (source, rumble))| FeelRumble {
            source: source.and_then(&id_of),
            ..rumble.clone()
        })
    }
}
