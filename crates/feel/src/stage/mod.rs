//! One match as it is presented to a spectator of one unit. The whole tick is in
//! [`Stage::play_tick`].

mod cues;
mod entity;
mod entity_set;
mod events;
mod report;
mod stream;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use entity::{EntityKey, Label};
use entity_set::EntitySet;
pub(crate) use events::EVENTS;
use tickpit_animator::AnimatorMiss;
use tickpit_journal::{JournalError, Recording};
use tickpit_protocol::seconds;

use crate::{
    CameraKind, Look,
    camera::{Camera, Subject},
    haptics::Haptics,
    mixer::Mixer,
    particles::Bursts,
    solids::Columns,
    tick_state::{TickState, TickStates},
};

pub struct Stage<'a> {
    look: Arc<Look>,
    session_id: Arc<str>,
    /// The spectated unit's id.
    unit: String,
    states: TickStates<'a>,
    now: TickState,
    columns: Columns,
    /// How many maps there have been.
    maps: u64,
    entities: EntitySet,
    camera: Camera,
    mixer: Mixer,
    bursts: Bursts,
    haptics: Haptics,
    /// The misses of animators that no longer exist, by entity, call and name.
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
        let states = TickStates::new(recording, unit)?;
        let columns = Columns::of(states.world().map().clone());
        let mut stage = Self {
            session_id,
            unit: unit.into(),
            states,
            now: TickState::default(),
            maps: 0,
            entities: EntitySet::new(Arc::clone(&look), &columns),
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

    /// The tick that the stage has reached.
    pub fn frame(&self) -> u64 {
        self.now.tick
    }

    /// Plays up to and including the tick `frame`, or as far as the recording goes for now. A stage
    /// never goes back.
    pub fn advance_to(&mut self, frame: u64) -> Result<(), JournalError> {
        while let Some(state) = self.states.next(frame)? {
            self.play_tick(state);
        }
        Ok(())
    }

    /// Once the match has ended, plays on to a later frame with the world at a standstill, so that
    /// the last unit to go down is seen to fall.
    pub fn linger_to(&mut self, frame: u64) {
        while self.now.has_ended && self.now.tick < frame {
            self.play_tick(self.now.next_at_rest());
        }
    }

    fn play_tick(&mut self, mut state: TickState) {
        let elapsed = seconds(state.tick.saturating_sub(self.now.tick));
        state.tick = state.tick.max(self.now.tick);
        if let Some(map) = state.map.take() {
            (self.columns, self.maps) = (Columns::of(map), self.maps + 1);
        }
        self.now = state;
        self.mixer.advance(elapsed);

        let changes = self.entities.follow(&self.now, elapsed);
        changes.replaced.into_iter().for_each(|entity| self.retire(entity));
        changes.events.iter().for_each(|event| self.raise(event));
        changes
            .conditions
            .into_iter()
            .for_each(|(key, earlier)| self.follow_conditions(key, earlier));
        events::of(&self.now, &self.entities).iter().for_each(|event| self.raise(event));
        self.entities.take_departed().into_iter().for_each(|entity| self.retire(entity));

        let player = self.subject();
        let raised = self.entities.animate(self.now.tick, elapsed, player.map(|it| it.chest));
        raised.iter().for_each(|event| self.raise(event));

        if self.now.has_ended {
            self.mixer.stop_loops();
        }
        let spec = &self.look.file.camera;
        let mount = spec.entity.as_deref().filter(|_| spec.kind == CameraKind::Scene);
        let mount = mount.and_then(|id| self.entities.prop(id)).map(|prop| prop.placement);
        self.camera.advance(elapsed, player, mount, &self.columns);
        self.mixer
            .mix(self.camera.listener(), |key| self.entities.get(key).map(entity::Entity::middle));
    }

    fn player(&self) -> Option<&entity::Entity> {
        self.entities.unit(&self.unit)
    }

    fn subject(&self) -> Option<Subject> {
        self.player().map(|player| Subject {
            feet: player.placement.position,
            chest: player.middle(),
            torso_degrees: player.torso_degrees,
        })
    }

    /// Stops the voices of an entity that is gone, and keeps its animator's misses.
    fn retire(&mut self, entity: entity::Entity) {
        entity.running.iter().filter_map(|it| it.voice).for_each(|voice| self.mixer.stop(voice));
        report::add_misses(&mut self.old_misses, &entity);
    }
}
