//! The world with no fog, for spectators. No player's route may call this.

use std::collections::BTreeMap;

use tickpit_geometry::{round_degrees, round3};
use tickpit_protocol::{
    Drone, EnergyLedger, FrameOptions, Point, Position, ProjectileView, State, UnitView, WorldView,
};

use super::aliases::{drone_name, shot_name};
use crate::{World, prop::Prop, unit::Unit};

impl World {
    /// Rises whenever a tile changes.
    pub fn map_revision(&self) -> u64 {
        self.map_revision
    }

    /// Everything but the map, under the session's `state`.
    pub fn spectate(&self, state: State) -> WorldView {
        let props = |corpses: bool| {
            self.props
                .iter()
                .filter(move |prop| prop.body.is_in_play() && prop.is_corpse() == corpses)
        };
        let tower = |prop: &Prop| prop.towed_by.map(|unit| self.units[unit].id.clone());
        let projectiles = self.shots.iter().map(|shot| ProjectileView {
            id: shot_name(shot.serial),
            owner_id: self.units[shot.owner].id.clone(),
            position: Position::rounded(shot.position, shot.z),
            velocity: Point::rounded(shot.velocity),
            damage: round3(shot.damage),
        });
        let mut owned_tiles: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (tile, unit) in self.owners.held() {
            let owner = &self.sides[self.units[unit].side].name;
            owned_tiles.entry(owner.clone()).or_default().push(self.map.tile(tile).to_array());
        }
        WorldView {
            state,
            spectated_player_id: None,
            map: None,
            agent_stats: None,
            mode_params: self.tick_overview().scoreboard.clone(),
            units: self
                .units
                .iter()
                .filter(|unit| unit.has_played())
                .map(|unit| self.unit_view(unit))
                .collect(),
            corpses: props(true).map(|prop| prop.as_corpse(tower(prop))).collect(),
            projectiles: projectiles.collect(),
            drones: self
                .drones
                .iter()
                .map(|drone| {
                    let (position, velocity) = self.flight_of(drone);
                    let owner_id = self.units[drone.owner].id.clone();
                    Drone { id: drone_name(drone.serial), owner_id, position, velocity }
                })
                .collect(),
            objects: props(false)
                .map(|prop| prop.as_object(tower(prop), &self.arena.tow_params))
                .collect(),
            zones: self.zones.clone(),
            owned_tiles,
            events: Vec::new(),
        }
    }

    fn unit_view(&self, unit: &Unit) -> UnitView {
        let all_detail =
            FrameOptions { action_debug: true, contact_feedback: true, ..Default::default() };
        let EnergyLedger { initial, gained, actions, running, damage, drained } =
            unit.energy.ledger();
        let [initial, gained, actions, running, damage, drained] =
            [initial, gained, actions, running, damage, drained].map(round3);
        UnitView {
            me: self.own_view(unit, all_detail),
            motor_heat: round3(unit.motor.heat.level),
            aim_heat: round3(unit.torso.heat.level),
            vision_heading_degrees: round_degrees(self.cone(unit).heading_degrees),
            body_radius_meters: round3(unit.body.radius_meters),
            own_stats: (self.arena.own_stats(unit.team.as_deref(), unit.class().map(|it| &**it)))
                .map(Box::new),
            energy_ledger: EnergyLedger { initial, gained, actions, running, damage, drained },
            down_reason: unit.down.map(|down| down.reason),
        }
    }
}
