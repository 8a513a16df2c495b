//! All of a stage's entities, kept in step with the match.

mod animate;

use std::{collections::BTreeMap, sync::Arc};

use glam::{DVec2, DVec3};
use tickpit_animator::{Animator, Controller};
use tickpit_geometry::{direction, heading, tile_at};
use tickpit_protocol::Obstacle;
use tickpit_sim::{Motion, ObjectState, ProjectileState, UnitState};

use super::{
    entity::{AnimatedModel, CORPSE, Conditions, Entity, EntityKey, Kind, Legs, facing},
    events::Event,
    overrides::Overrides,
};
use crate::{
    Look,
    solids::Columns,
    tick_state::{TickState, velocity_of, y_up},
};

/// A corpse's height, as a share of a unit's.
const WRECK_HEIGHT: f64 = 0.5;

// What counts as an event of full force.
const HARDEST_FALL_METERS: f64 = 3.0;
const HARDEST_IMPACT_METERS_PER_SECOND: f64 = 5.0;

pub(super) struct EntitySet {
    look: Arc<Look>,
    entities: BTreeMap<EntityKey, Entity>,
    /// The index of every unit that has joined, by player id. `player_ids` is the reverse.
    units: BTreeMap<Arc<str>, usize>,
    player_ids: BTreeMap<usize, Arc<str>>,
}

/// How one tick's state has changed the entities.
#[derive(Default)]
pub(super) struct Changes {
    /// Corpses whose units have come back.
    pub replaced: Vec<Entity>,
    pub events: Vec<Event>,
    /// The entities whose conditions have changed, each with its earlier conditions.
    pub conditions: Vec<(EntityKey, Conditions)>,
}

fn rigging(look: &Look, rig: Option<&String>) -> Option<AnimatedModel> {
    let graph = look.rigs.get(rig?)?;
    let bounds = graph.rig().bounds().map(|corners| corners.map(|it| it * graph.scale()));
    let animator = Animator::new(Arc::clone(graph));
    Some(AnimatedModel {
        model: look.file.rigs[rig?].model.clone(),
        animator,
        is_posed: false,
        feet: Vec::new(),
        bounds,
        overrides: Overrides::default(),
        is_gaze_scripted: false,
    })
}

impl Entity {
    fn move_to(&mut self, motion: &Motion) {
        self.placement.position = y_up(motion.position, motion.z);
        let is_grounded = motion.falling_speed.is_none();
        self.controller =
            Controller { velocity: velocity_of(motion), input: DVec3::ZERO, is_grounded };
        (self.radius, self.is_present) = (motion.radius_meters, true);
    }
}

impl EntitySet {
    /// Creates a set that holds only the look's props.
    pub fn new(look: Arc<Look>, columns: &Columns) -> Self {
        let size = columns.map.size().as_dvec2();
        let props = look.file.props.iter().enumerate().map(|(index, entry)| {
            let mut prop =
                Entity::new(EntityKey::Prop(index), Kind::Prop, &entry.id.as_str().into(), None);
            let at = DVec2::new(entry.x, entry.y);
            let at = DVec2::select(at.cmplt(DVec2::ZERO), at + size, at);
            let height = columns.top(tile_at(at)).unwrap_or(0.0) + entry.height.unwrap_or(0.0);
            prop.placement.position = y_up(at, height);
            prop.turn_to(entry.facing_degrees.unwrap_or(0.0));
            prop.is_solid = entry.solid != Some(false);
            prop.label.tags.extend(entry.tags.iter().map(|tag| tag.as_str().into()));
            prop.rigging = rigging(&look, entry.rig.as_ref());
            (prop.key, prop)
        });
        Self {
            entities: props.collect(),
            look,
            units: BTreeMap::new(),
            player_ids: BTreeMap::new(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Entity> + Clone {
        self.entities.values()
    }

    pub fn props(&self) -> impl Iterator<Item = &Entity> {
        self.entities.range(EntityKey::Prop(0)..).map(|(_, prop)| prop)
    }

    pub fn get(&self, key: EntityKey) -> Option<&Entity> {
        self.entities.get(&key)
    }

    pub fn get_mut(&mut self, key: EntityKey) -> Option<&mut Entity> {
        self.entities.get_mut(&key)
    }

    /// A player's unit or its corpse.
    pub fn unit(&self, id: &str) -> Option<&Entity> {
        self.get(EntityKey::Unit(*self.units.get(id)?))
    }

    pub fn prop(&self, id: &str) -> Option<&Entity> {
        self.get(EntityKey::Prop(self.look.file.props.iter().position(|prop| prop.id == id)?))
    }

    /// A shot's height above the floor that it was fired from.
    pub fn shot_height(&self) -> f64 {
        self.look.chest_height()
    }

    pub fn player_id(&self, unit: usize) -> Arc<str> {
        self.player_ids.get(&unit).cloned().unwrap_or_default()
    }

    /// Updates the entities from a tick's state. Entities that the state lacks stay until they are
    /// [taken](Self::take_departed), because the tick's events may refer to them.
    pub fn follow(&mut self, state: &TickState, seconds: f64) -> Changes {
        let mut changes = Changes::default();
        self.entities.values_mut().for_each(|entity| entity.is_present = entity.kind == Kind::Prop);
        state
            .unit_states
            .iter()
            .for_each(|unit_state| self.follow_unit(unit_state, seconds, &mut changes));
        state.object_states.iter().for_each(|object| self.follow_object(object));
        state.drones.iter().for_each(|drone| self.follow_drone(drone));
        for entity in self.entities.values_mut().filter(|entity| entity.is_present) {
            let now = entity.conditions_now();
            let earlier = std::mem::replace(&mut entity.conditions, now);
            if earlier == Conditions::default() {
                changes.events.push(Event::of("spawn", entity));
            }
            if earlier != now {
                changes.conditions.push((entity.key, earlier));
            }
        }
        changes
    }

    pub fn take_departed(&mut self) -> Vec<Entity> {
        self.entities.extract_if(.., |_, entity| !entity.is_present).map(|(_, it)| it).collect()
    }

    fn follow_unit(&mut self, unit_state: &UnitState, seconds: f64, changes: &mut Changes) {
        let (look, key) = (&*self.look, EntityKey::Unit(unit_state.unit));
        if self.entities.get(&key).is_some_and(|entity| entity.kind == CORPSE) {
            changes.replaced.extend(self.entities.remove(&key));
        }
        let unit = self.entities.entry(key).or_insert_with(|| {
            self.units.insert(Arc::clone(&unit_state.id), unit_state.unit);
            self.player_ids.insert(unit_state.unit, Arc::clone(&unit_state.id));
            let mut unit = Entity::new(key, Kind::Unit, &unit_state.id, unit_state.team.clone());
            (unit.label.name, unit.legs) =
                (Arc::clone(&unit_state.gaii), Legs::facing(unit_state.legs_degrees));
            (unit.height, unit.middle_height) = (look.unit_height(), look.chest_height());
            unit.rigging = rigging(look, look.file.units.rig.as_ref());
            unit
        });
        let was_grounded = unit.controller.is_grounded;
        if was_grounded {
            unit.fell_from = unit.placement.position.y;
        }
        unit.move_to(&unit_state.motion);
        unit.controller.input = y_up(unit_state.wanted_velocity, 0.0);
        unit.legs.turn_toward(
            unit_state.legs_degrees,
            seconds,
            look.file.units.turn_seconds.unwrap_or(0.3),
        );
        (unit.placement.rotation, unit.torso_degrees) =
            (facing(unit.legs.degrees), unit_state.torso_degrees);

        let drop = unit.fell_from - unit.placement.position.y;
        // A unit that is put back on its spawn in mid-fall has not landed.
        if unit.controller.is_grounded && !was_grounded && drop > 0.0 {
            let force = drop / HARDEST_FALL_METERS;
            changes
                .events
                .push(Event::of("landing", unit).at(unit.placement.position).with_force(force));
        }
        let earlier = unit.unit_state.replace(unit_state.clone()).map(|earlier| earlier.contact);
        if let Some(contact) =
            unit_state.contact.filter(|_| earlier.is_some_and(|it| it != unit_state.contact))
        {
            let is_terrain =
                matches!(contact.kind, Obstacle::Wall | Obstacle::RiftWall | Obstacle::Ledge);
            let place = unit.middle() - y_up(direction(contact.normal_degrees), 0.0) * unit.radius;
            let force = contact.impact_speed_meters_per_second / HARDEST_IMPACT_METERS_PER_SECOND;
            let name = if is_terrain { "wall-impact" } else { "bump" };
            changes.events.push(Event::of(name, unit).at(place).with_force(force));
        }
    }

    fn follow_object(&mut self, object: &ObjectState) {
        let (look, kind) = (&*self.look, Kind::Object(object.kind));
        let player = self.units.get(&object.id).filter(|_| kind == CORPSE);
        let key = player.map_or(EntityKey::Object(object.index), |&unit| EntityKey::Unit(unit));
        let entity = self.entities.entry(key).or_insert_with(|| {
            let mut entity = Entity::new(key, kind, &object.id, object.team.clone());
            entity.rigging = rigging(look, look.file.units.rig.as_ref().filter(|_| kind == CORPSE));
            entity
        });
        if entity.kind != kind {
            entity.set_kind(kind);
            (entity.unit_state, entity.owner) = (None, Some(Arc::clone(&object.id)));
        }
        entity.move_to(&object.motion);
        entity.height =
            if kind == CORPSE { look.unit_height() * WRECK_HEIGHT } else { 2.0 * entity.radius };
        entity.middle_height = entity.height / 2.0;
    }

    fn follow_drone(&mut self, drone: &ProjectileState) {
        let key = EntityKey::Drone(drone.serial);
        if !self.entities.contains_key(&key) {
            let team = self.get(EntityKey::Unit(drone.owner)).and_then(|owner| owner.team.clone());
            let owner = Some(self.player_id(drone.owner));
            self.entities.insert(
                key,
                Entity { owner, ..Entity::new(key, Kind::Drone, &drone.drone_id(), team) },
            );
        }
        let Some(entity) = self.entities.get_mut(&key) else { return };
        entity.move_to(&drone.motion);
        if drone.motion.velocity != DVec2::ZERO {
            entity.turn_to(heading(drone.motion.velocity));
        }
    }
}
