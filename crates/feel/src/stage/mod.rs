//! One match as a spectator of one unit gets it. The whole tick is in [`Stage::perform`].

mod cast;
mod cues;
mod entity;
mod events;
mod report;
mod stream;

use std::{collections::BTreeMap, sync::Arc};

use cast::Cast;
pub(crate) use entity::{EntityKey, Label};
pub(crate) use events::EVENTS;
use tickpit_animator::AnimatorMiss;
use tickpit_journal::{JournalError, Recording};
use tickpit_protocol::space::seconds;

use crate::{
    CameraKind, Look,
    camera::{Camera, Subject},
    haptics::Haptics,
    mixer::Mixer,
    moment::{Moment, Moments},
    particles::Bursts,
    solids::Columns,
};

pub struct Stage<'a> {
    look: Arc<Look>,
    session_id: Arc<str>,
    /// The spectated unit's id.
    unit: String,
    moments: Moments<'a>,
    now: Moment,
    columns: Columns,
    /// How many maps there have been.
    maps: u64,
    cast: Cast,
    camera: Camera,
    mixer: Mixer,
    bursts: Bursts,
    haptics: Haptics,
    /// Those of animators that are no more, by entity, call and name.
    old_misses: BTreeMap<(String, String, String), (Label, AnimatorMiss)>,
}

impl<'a> Stage<'a> {
    /// A stage before the match's first entry. `unit` is a player's id.
    pub fn new(
        recording: Recording<'a>,
        look: Arc<Look>,
        unit: &str,
    ) -> Result<Self, JournalError> {
        let session_id = Arc::clone(&recording.header.session_id);
        let moments = Moments::new(recording, unit)?;
        let columns = Columns::of(moments.world().map().clone());
        let mut stage = Self {
            session_id,
            unit: unit.into(),
            moments,
            now: Moment::default(),
            maps: 0,
            cast: Cast::new(Arc::clone(&look), &columns),
            columns,
            camera: Camera::new(Arc::clone(&look)),
            mixer: Mixer::new(Arc::clone(&look)),
            bursts: Bursts::default(),
            haptics: Haptics::default(),
            old_misses: BTreeMap::new(),
            look,
        };
        stage.raise(&events::Event::of_the_match("load"));
        Ok(stage)
    }

    /// The tick that it has come to.
    pub fn frame(&self) -> u64 {
        self.now.tick
    }

    /// Plays on through a tick, or as far as the recording goes for now. It never goes back.
    pub fn advance_to(&mut self, frame: u64) -> Result<(), JournalError> {
        while let Some(moment) = self.moments.next(frame)? {
            self.perform(moment);
        }
        Ok(())
    }

    /// Once the match has ended, plays on through a later frame with the world at a standstill, so
    /// that the last to go down is seen to fall.
    pub fn linger_to(&mut self, frame: u64) {
        while self.now.has_ended && self.now.tick < frame {
            self.perform(self.now.stilled());
        }
    }

    fn perform(&mut self, mut moment: Moment) {
        let elapsed = seconds(moment.tick.saturating_sub(self.now.tick));
        moment.tick = moment.tick.max(self.now.tick);
        if let Some(map) = moment.map.take() {
            (self.columns, self.maps) = (Columns::of(map), self.maps + 1);
        }
        self.now = moment;
        self.mixer.advance(elapsed);

        let changes = self.cast.follow(&self.now, elapsed);
        changes.replaced.into_iter().for_each(|entity| self.retire(entity));
        changes.events.iter().for_each(|event| self.raise(event));
        changes
            .conditions
            .into_iter()
            .for_each(|(key, earlier)| self.follow_conditions(key, earlier));
        events::of(&self.now, &self.cast).iter().for_each(|event| self.raise(event));
        self.cast.take_departed().into_iter().for_each(|entity| self.retire(entity));

        let player = self.subject();
        let raised = self.cast.animate(self.now.tick, elapsed, player.map(|it| it.chest));
        raised.iter().for_each(|event| self.raise(event));

        if self.now.has_ended {
            self.mixer.stop_loops();
        }
        let spec = &self.look.file.camera;
        let mount = spec.entity.as_deref().filter(|_| spec.kind == CameraKind::Scene);
        let mount = mount.and_then(|id| self.cast.prop(id)).map(|prop| prop.placement);
        self.camera.advance(elapsed, player, mount, &self.columns);
        self.mixer
            .mix(self.camera.listener(), |key| self.cast.get(key).map(entity::Entity::middle));
    }

    fn player(&self) -> Option<&entity::Entity> {
        self.cast.unit(&self.unit)
    }

    fn subject(&self) -> Option<Subject> {
        self.player().map(|player| Subject {
            feet: player.placement.position,
            chest: player.middle(),
            torso_degrees: player.torso_degrees,
        })
    }

    /// Ends what an entity has running, and keeps its misses.
    fn retire(&mut self, entity: entity::Entity) {
        entity.running.iter().filter_map(|it| it.voice).for_each(|voice| self.mixer.stop(voice));
        report::add_misses(&mut self.old_misses, &entity);
    }
}
