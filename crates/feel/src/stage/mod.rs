//! One match as it is presented to a spectator of one unit. The whole tick is in
//! [`Stage::play_tick`].

mod api;
mod behaviors;
mod cues;
mod entity;
mod entity_set;
mod events;
mod overrides;
mod readings;
mod report;
mod scene;
mod stream;

use std::{cell::RefCell, rc::Rc, sync::Arc};

use behaviors::Behaviors;
pub(crate) use entity::{EntityKey, Label};
pub(crate) use events::EVENTS;
pub(crate) use readings::Readings;
use scene::Scene;
use tickpit_journal::{JournalError, Playback, Recording};
use tickpit_sim::World;

use crate::{
    EntityView, FeelView, Look, Page, Query, StageCursor, StageStep, Summary,
    tick_state::{TickState, TickStates},
};

pub struct Stage<'a> {
    states: TickStates<'a>,
    /// It is shared with the scripts, whose calls borrow it while they run.
    scene: Rc<RefCell<Scene>>,
    behaviors: Behaviors,
}

impl<'a> Stage<'a> {
    /// A stage before the match's first entry. `unit` is a player's id.
    pub fn new(
        recording: Recording<'a>,
        look: Arc<Look>,
        unit: &str,
    ) -> Result<Self, JournalError> {
        Ok(Self::playing(Playback::new(&recording)?, recording, look, unit))
    }

    /// A stage that begins in the middle of its match, with the `rest` of the recording. It knows
    /// nothing of what came before, so its numbers are not those of a stage that has played it all.
    pub fn midway(world: World, rest: Recording<'a>, look: Arc<Look>, unit: &str) -> Self {
        Self::playing(Playback::midway(world, &rest), rest, look, unit)
    }

    fn playing(playback: Playback, recording: Recording<'a>, look: Arc<Look>, unit: &str) -> Self {
        let (session_id, world) = (Arc::clone(&recording.header.session_id), playback.world());
        let mut scene = Scene::new(look, session_id, unit, world.map().clone());
        scene.now.tick = world.tick();
        let scene = Rc::new(RefCell::new(scene));
        let states = TickStates::new(playback, recording, unit);
        Self { states, behaviors: Behaviors::new(&scene), scene }
    }

    /// The tick that the stage has reached.
    pub fn frame(&self) -> u64 {
        self.scene.borrow().now.tick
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
        while self.scene.borrow().now.has_ended && self.frame() < frame {
            let next = self.scene.borrow().now.next_at_rest();
            self.play_tick(next);
        }
    }

    fn play_tick(&mut self, state: TickState) {
        self.scene.borrow_mut().follow(state);
        self.behaviors.update();
        self.scene.borrow_mut().animate();
        self.behaviors.deliver_events();
        self.scene.borrow_mut().film_and_mix();
    }

    /// The view with all of its sections and fields, limited to the query's entities and page.
    pub fn feel(&self, query: &Query) -> Page<FeelView> {
        self.scene.borrow().feel(query)
    }

    pub fn entities(&self, query: &Query) -> Page<Vec<EntityView>> {
        self.scene.borrow().entities(query)
    }

    /// The stage as it is now, with what has happened since this reader's last step.
    pub fn step(&self, cursor: &mut StageCursor) -> StageStep {
        self.scene.borrow().step(cursor)
    }

    pub(crate) fn read_faults(&self, readings: &mut Readings, summary: &mut Summary) {
        readings.take(&self.scene.borrow(), summary);
    }
}
