//! All that is on a stage, and the parts of its tick that need no script.

use std::sync::Arc;

use tickpit_arena::Map;
use tickpit_protocol::seconds;

use super::{
    entity::{Entity, EntityKey, Label},
    entity_set::EntitySet,
    events::{self, Event},
    report::{self, Misses},
};
use crate::{
    BehaviorError, BehaviorLog, Look, camera::Camera, haptics::Haptics, mixer::Mixer,
    particles::Bursts, recent::Recent, solids::Columns, tick_state::TickState,
};

pub(super) struct Scene {
    pub look: Arc<Look>,
    pub session_id: Arc<str>,
    /// The spectated unit's id.
    pub unit: String,
    pub now: TickState,
    /// The seconds that this tick lasts. A change between two ticks takes none.
    pub elapsed: f64,
    pub columns: Columns,
    /// How many maps there have been.
    pub maps: u64,
    pub entities: EntitySet,
    /// The entities that have gone in this tick. Its events may still be about them.
    pub departed: Vec<Entity>,
    /// The events that the scripts have not yet been told of.
    pub events: Vec<Event>,
    pub camera: Camera,
    pub mixer: Mixer,
    pub bursts: Bursts,
    pub haptics: Haptics,
    /// The misses of animators that no longer exist.
    pub old_misses: Misses,
    pub behavior_errors: Vec<(Label, BehaviorError)>,
    pub logs: Recent<(Label, BehaviorLog), 64>,
}

impl Scene {
    pub fn new(look: Arc<Look>, session_id: Arc<str>, unit: &str, map: Map) -> Self {
        let columns = Columns::of(map);
        let mut scene = Self {
            session_id,
            unit: unit.into(),
            now: TickState::default(),
            elapsed: 0.0,
            maps: 0,
            entities: EntitySet::new(Arc::clone(&look), &columns),
            departed: Vec::new(),
            events: Vec::new(),
            columns,
            camera: Camera::new(Arc::clone(&look)),
            mixer: Mixer::new(Arc::clone(&look)),
            bursts: Bursts::default(),
            haptics: Haptics::default(),
            old_misses: Misses::new(),
            behavior_errors: Vec::new(),
            logs: Recent::default(),
            look,
        };
        scene.raise(Event::of_the_match("load"));
        scene
    }

    /// Moves the entities to a tick's state, and makes the calls of the cues that this sets off.
    pub fn follow(&mut self, mut state: TickState) {
        self.elapsed = seconds(state.tick.saturating_sub(self.now.tick));
        state.tick = state.tick.max(self.now.tick);
        if let Some(map) = state.map.take() {
            (self.columns, self.maps) = (Columns::of(map), self.maps + 1);
        }
        self.now = state;
        self.mixer.advance(self.elapsed);
        self.departed.clear();

        let changes = self.entities.follow(&self.now, self.elapsed);
        changes.replaced.into_iter().for_each(|entity| self.retire(entity));
        changes.events.into_iter().for_each(|event| self.raise(event));
        changes
            .conditions
            .into_iter()
            .for_each(|(key, earlier)| self.follow_conditions(key, earlier));
        events::of(&self.now, &self.entities).into_iter().for_each(|event| self.raise(event));
        self.entities.take_departed().into_iter().for_each(|entity| self.retire(entity));
    }

    pub fn animate(&mut self) {
        let player = self.player().map(Entity::middle);
        let raised = self.entities.animate(self.now.tick, self.elapsed, player);
        raised.into_iter().for_each(|event| self.raise(event));
    }

    pub fn film_and_mix(&mut self) {
        if self.now.has_ended {
            self.mixer.stop_loops();
        }
        self.camera.followed.take_if(|key| self.entities.get(*key).is_none());
        let (subject, followed) = self.followed().map(|it| (it.subject(), it.key)).unzip();
        let mount = self.mount().map(|prop| prop.placement);
        let props = self.entities.props().filter(|prop| Some(prop.key) != followed);
        let props = props.filter_map(Entity::body);
        self.camera.advance(self.elapsed, subject, mount, &self.columns, props);
        self.mixer.mix(self.camera.listener(), |key| self.entities.get(key).map(Entity::middle));
    }

    pub fn player(&self) -> Option<&Entity> {
        self.entities.unit(&self.unit)
    }

    /// What the camera's rig follows.
    pub fn followed(&self) -> Option<&Entity> {
        self.camera.followed.and_then(|key| self.entities.get(key)).or_else(|| self.player())
    }

    /// The prop that a scene camera rides on.
    pub fn mount(&self) -> Option<&Entity> {
        self.entities.prop(self.camera.mount()?)
    }

    /// An entity that is there, or that has gone only in this tick.
    pub fn known(&self, key: EntityKey) -> Option<&Entity> {
        self.entities.get(key).or_else(|| self.departed.iter().find(|entity| entity.key == key))
    }

    /// Stops the voices of an entity that is gone, and keeps its animator's misses.
    fn retire(&mut self, entity: Entity) {
        entity.running.iter().filter_map(|it| it.voice).for_each(|voice| self.mixer.stop(voice));
        report::add_misses(&mut self.old_misses, &entity);
        self.departed.push(entity);
    }
}
