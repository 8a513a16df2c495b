//! Corpses and objects: bodies with no will of their own.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_arena::ObjectEntry;
use tickpit_geometry::{DVec2, tile_at};
use tickpit_protocol::{FlagState, ObjectKind, Obstacle, TICK_SECONDS, TowParams};

use crate::{
    UnitId, World,
    body::{Body, BodyId},
};

const CELL_ENERGY: f64 = 50.0;
const BALL_BOUNCE: f64 = 0.8;

// In m/s². With the default motor, a unit can just push a crate and can tow the heaviest load.
const SLIDING_FRICTION: f64 = 2.5;
const ROLLING_FRICTION: f64 = 1.0;

pub(crate) type PropId = usize;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Prop {
    pub id: Arc<str>,
    pub kind: ObjectKind,
    pub team: Option<Arc<str>>,
    pub body: Body,
    pub energy: f64,
    pub towed_by: Option<UnitId>,
    /// The unit that last towed, pushed or kicked it.
    pub handler: Option<UnitId>,
    /// Where it first stood, and where it goes back to.
    pub origin: DVec2,
    /// Whether a depot has taken it out of play.
    pub is_delivered: bool,
    /// For a flag in `capture`, while it is off its stand.
    pub away: Option<FlagAway>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum FlagAway {
    Taken,
    Dropped { tick: u64 },
}

impl Prop {
    pub fn new(id: Arc<str>, kind: ObjectKind, team: Option<Arc<str>>, body: Body) -> Self {
        let origin = body.position;
        Self {
            id,
            kind,
            team,
            body,
            energy: 0.0,
            towed_by: None,
            handler: None,
            origin,
            is_delivered: false,
            away: None,
        }
    }

    pub fn flag_state(&self) -> FlagState {
        match self.away {
            None => FlagState::Home,
            Some(FlagAway::Taken) => FlagState::Taken,
            Some(FlagAway::Dropped { .. }) => FlagState::Dropped,
        }
    }

    pub fn bounce(&self) -> f64 {
        if self.kind == ObjectKind::Ball { BALL_BOUNCE } else { 0.0 }
    }

    pub fn is_corpse(&self) -> bool {
        self.kind == ObjectKind::Corpse
    }

    pub fn is_towable(&self, tow: &TowParams) -> bool {
        !matches!(self.kind, ObjectKind::Crate | ObjectKind::Ball)
            && self.body.mass_kg <= tow.max_mass_kg
    }

    pub fn obstacle(&self) -> Obstacle {
        if self.is_corpse() { Obstacle::Corpse } else { Obstacle::Object }
    }
}

impl World {
    pub(crate) fn place_object(&mut self, entry: &ObjectEntry) {
        let stats = &self.arena.agent_stats;
        let mass_kg = match entry.kind {
            ObjectKind::Crate => 250.0,
            ObjectKind::TowTarget => 60.0,
            ObjectKind::EnergyCell | ObjectKind::Flag => 20.0,
            ObjectKind::Ball => 5.0,
            ObjectKind::Corpse => stats.mass_kg,
        };
        let body = Body::at_rest(
            entry.position(),
            self.map.ground(tile_at(entry.position())).elevation_meters,
            entry.radius_meters(stats),
            entry.mass_kg.unwrap_or(mass_kg),
        );
        let mut prop = Prop::new(entry.id(), entry.kind, entry.team.clone(), body);
        if entry.kind == ObjectKind::EnergyCell {
            prop.energy = entry.energy.unwrap_or(CELL_ENERGY);
        }
        let bounce = prop.bounce();
        self.physics.add(BodyId::Prop(self.props.len()), &mut prop.body, bounce);
        self.props.push(prop);
    }

    /// Takes a prop out of play, ending any tow or hack on it.
    pub(crate) fn remove_prop(&mut self, prop: PropId) {
        self.cut_tethers_to(prop);
        self.physics.remove(&mut self.props[prop].body);
    }

    pub(crate) fn slow_props(&mut self) {
        for prop in &mut self.props {
            let body = &mut prop.body;
            if body.is_in_play() && body.is_grounded() {
                let rolls = prop.kind == ObjectKind::Ball;
                let friction = if rolls { ROLLING_FRICTION } else { SLIDING_FRICTION };
                let grip = self.map.ground(tile_at(body.position)).terrain.grip();
                body.velocity -= body.velocity.clamp_length_max(friction * grip * TICK_SECONDS);
            }
        }
    }
}
