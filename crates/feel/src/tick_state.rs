//! Turns a recording into a sequence of world states: one for each tick, and one for each change
//! between ticks.

use std::collections::VecDeque;

use glam::{DVec2, DVec3};
use tickpit_arena::Map;
use tickpit_journal::{JournalError, Playback, Recording};
use tickpit_protocol::{MatchEvent, Ring, TICKS_PER_STEP, Zone};
use tickpit_sim::{Flash, Gauges, Motion, ObjectState, ProjectileState, UnitState, World};

/// Everything that the stage needs to know about the world at one tick.
#[derive(Debug, Clone, Default)]
pub(crate) struct TickState {
    pub tick: u64,
    pub has_ended: bool,
    /// The map, only when it is new or has changed.
    pub map: Option<Map>,
    pub unit_states: Vec<UnitState>,
    pub object_states: Vec<ObjectState>,
    pub drones: Vec<ProjectileState>,
    pub shots: Vec<ProjectileState>,
    pub zones: Vec<Zone>,
    pub ring: Option<Ring>,
    pub events: Vec<MatchEvent>,
    pub flashes: Vec<Flash>,
    /// The spectated unit's gauges.
    pub gauges: Option<Gauges>,
}

impl TickState {
    /// The tick after a match's last, in which nothing moves and nothing happens.
    pub fn next_at_rest(&self) -> Self {
        let mut next = self.clone();
        next.unit_states.iter_mut().for_each(|unit_state| unit_state.wanted_velocity = DVec2::ZERO);
        let unit_states = next.unit_states.iter_mut().map(|unit_state| &mut unit_state.motion);
        let object_states = next.object_states.iter_mut().map(|object| &mut object.motion);
        unit_states.chain(object_states).for_each(|motion| motion.velocity = DVec2::ZERO);
        Self {
            tick: self.tick + 1,
            shots: Vec::new(),
            events: Vec::new(),
            flashes: Vec::new(),
            ..next
        }
    }
}

pub(crate) fn y_up(at: DVec2, z: f64) -> DVec3 {
    DVec3::new(at.x, z, at.y)
}

pub(crate) fn velocity_of(motion: &Motion) -> DVec3 {
    y_up(motion.velocity, -motion.falling_speed.unwrap_or(0.0))
}

pub(crate) struct TickStates<'a> {
    recording: Recording<'a>,
    playback: Playback,
    collector: Collector,
}

/// Copies a `TickState` out of the world whenever the playback shows it.
#[derive(Default)]
struct Collector {
    unit: String,
    states: VecDeque<TickState>,
    map_revision: Option<u64>,
    /// How many of the latest change's events and flashes are in earlier states.
    taken: (usize, usize),
}

impl<'a> TickStates<'a> {
    pub fn new(playback: Playback, recording: Recording<'a>, unit: &str) -> Self {
        let mut collector = Collector { unit: unit.into(), ..Collector::default() };
        collector.note(playback.world());
        Self { recording, playback, collector }
    }

    /// The next state, unless it is after `last_tick` or the recording has no more for now.
    pub fn next(&mut self, last_tick: u64) -> Result<Option<TickState>, JournalError> {
        let collector = &mut self.collector;
        while collector.states.is_empty() {
            let Some(entry) = self.recording.next_input()? else { return Ok(None) };
            collector.taken = (0, 0);
            // A step's last tick is collected below, after the mode has judged the step.
            let observer = |world: &World| {
                if !world.tick().is_multiple_of(TICKS_PER_STEP) {
                    collector.note(world);
                }
            };
            if self.playback.apply_observed(&entry, observer)? {
                collector.note(self.playback.world());
            }
        }
        Ok(collector.states.pop_front_if(|state| state.tick <= last_tick))
    }
}

impl Collector {
    fn note(&mut self, world: &World) {
        let is_new_map =
            self.map_revision.replace(world.map_revision()) != Some(world.map_revision());
        let events: Vec<_> = world.events_after(self.taken.0).collect();
        let flashes = world.flashes()[self.taken.1..].to_vec();
        self.taken = (self.taken.0 + events.len(), world.flashes().len());
        self.states.push_back(TickState {
            tick: world.tick(),
            has_ended: world.has_ended(),
            map: is_new_map.then(|| world.map().clone()),
            unit_states: world.unit_states().collect(),
            object_states: world.object_states().collect(),
            drones: world.flying_drones().collect(),
            shots: world.flying_shots().collect(),
            zones: world.zones().to_vec(),
            ring: world.reported_ring(),
            events,
            flashes,
            gauges: world.gauges(&self.unit),
        });
    }
}
