//! What all of one moment's frames need, worked out for the first of them.

use std::cell::{OnceCell, Ref, RefCell};

use tickpit_protocol::{ActionType, ModeParams, Point, Position};

use super::entities::Pose;
use crate::{
    UnitId, World,
    modes::{SideId, Tables},
    spatial_index::SpatialIndex,
};

#[derive(Default)]
pub(crate) struct Overview(RefCell<TickOverview>);

#[derive(Default)]
pub(crate) struct TickOverview {
    is_current: bool,
    /// These have only what is up, or in play.
    pub units: SpatialIndex,
    pub props: SpatialIndex,
    pub shots: SpatialIndex,
    /// The units that are up, by side and then by joining.
    roster: Vec<(SideId, UnitId)>,
    /// As everyone sees it.
    pub scoreboard: ModeParams,
    tables: Tables,
    /// What a unit that is up may do. A unit that is down may do nothing.
    pub allowed_actions: Vec<ActionType>,
    /// Each unit's and each drone's numbers as frames give them, once a frame has.
    poses: Vec<OnceCell<Pose>>,
    flights: Vec<OnceCell<(Position, Point)>>,
}

/// A copy works all of it out again.
impl Clone for Overview {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Overview {
    pub fn expire(&mut self) {
        self.0.get_mut().is_current = false;
    }
}

impl TickOverview {
    #[inline]
    pub(super) fn pose(&self, world: &World, unit: UnitId) -> &Pose {
        self.poses[unit].get_or_init(|| Pose::of(&world.units[unit]))
    }

    #[inline]
    pub(super) fn flight(&self, world: &World, drone: usize) -> (Position, Point) {
        *self.flights[drone].get_or_init(|| world.flight_of(&world.drones[drone]))
    }

    pub fn members_of(&self, side: SideId) -> impl Iterator<Item = UnitId> + '_ {
        let from = &self.roster[self.roster.partition_point(|member| member.0 < side)..];
        from.iter().take_while(move |member| member.0 == side).map(|member| member.1)
    }
}

impl World {
    /// Never for the rules: in the middle of a change it may be of the moment before.
    pub(crate) fn tick_overview(&self) -> Ref<'_, TickOverview> {
        if !self.overview.0.borrow().is_current {
            let tick_overview = &mut *self.overview.0.borrow_mut();
            let up = || self.units.iter().zip(0..).filter(|(unit, _)| unit.is_up());
            let in_play = self.props.iter().zip(0..).filter(|(prop, _)| prop.body.is_in_play());
            tick_overview.units.fill(up().map(|(unit, id)| (unit.body.position, id)));
            tick_overview.props.fill(in_play.map(|(prop, id)| (prop.body.position, id)));
            self.index_shots(&mut tick_overview.shots);
            tick_overview.roster.clear();
            tick_overview.roster.extend(up().map(|(unit, id)| (unit.side, id)));
            tick_overview.roster.sort_unstable();
            tick_overview.scoreboard = self.public_scoreboard(&mut tick_overview.tables);
            tick_overview.allowed_actions.clear();
            let actions = ActionType::ALL.iter().copied();
            tick_overview
                .allowed_actions
                .extend(actions.filter(|&it| self.ban(true, it).is_none()));
            tick_overview.poses.clear();
            tick_overview.poses.resize_with(self.units.len(), OnceCell::new);
            tick_overview.flights.clear();
            tick_overview.flights.resize_with(self.drones.len(), OnceCell::new);
            tick_overview.is_current = true;
        }
        self.overview.0.borrow()
    }
}
