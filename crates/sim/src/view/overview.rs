//! What all of one moment's frames need, worked out for the first of them. They borrow it from here.

use std::{
    cell::{Cell, OnceCell},
    sync::Arc,
};

use tickpit_protocol::{
    ActionType, ArenaObject, Corpse, ModeParams, Player, Point, Position, Teammate,
};

use crate::{
    UnitId, World,
    modes::{SideId, Tables},
    spatial_index::SpatialIndex,
};

#[derive(Default)]
pub(crate) struct Overview {
    current: OnceCell<Box<TickOverview>>,
    /// That of an earlier moment, whose memory the next one reuses.
    spare: Cell<Option<Box<TickOverview>>>,
}

#[derive(Default)]
pub(super) struct TickOverview {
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
    // How each thing looks, by its place in the world's list, once a frame has shown it.
    pub players: Vec<Roped<Player>>,
    pub teammates: Vec<OnceCell<Teammate>>,
    pub corpses: Vec<Roped<Corpse>>,
    pub objects: Vec<Roped<ArenaObject>>,
    pub drone_flights: Vec<OnceCell<(Position, Point)>>,
    pub shot_flights: Vec<OnceCell<(Position, Point)>>,
    /// For each unit whose scoreboard has something for it alone.
    pub own_scoreboards: Vec<OnceCell<Box<ModeParams>>>,
}

/// A body that may be on a rope. It looks one way to those who can tell what is on the other end, and another to
/// the rest.
pub(super) struct Roped<T> {
    alone: OnceCell<T>,
    with_other_end: OnceCell<Box<T>>,
}

impl<T> Default for Roped<T> {
    fn default() -> Self {
        Self { alone: OnceCell::new(), with_other_end: OnceCell::new() }
    }
}

impl<T> Roped<T> {
    #[inline]
    pub fn get(
        &self,
        other_end: Option<Arc<str>>,
        describe: impl FnOnce(Option<Arc<str>>) -> T,
    ) -> &T {
        match other_end {
            None => self.alone.get_or_init(|| describe(None)),
            Some(_) => self.with_other_end.get_or_init(|| Box::new(describe(other_end))),
        }
    }
}

/// A copy works all of it out again.
impl Clone for Overview {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Overview {
    #[inline]
    pub fn expire(&mut self) {
        if let Some(old) = self.current.take() {
            self.spare.set(Some(old));
        }
    }
}

impl TickOverview {
    pub fn members_of(&self, side: SideId) -> impl Iterator<Item = UnitId> + '_ {
        let from = &self.roster[self.roster.partition_point(|member| member.0 < side)..];
        from.iter().take_while(move |member| member.0 == side).map(|member| member.1)
    }
}

fn blank<T: Default>(list: &mut Vec<T>, length: usize) {
    list.clear();
    list.resize_with(length, T::default);
}

impl World {
    /// Never for the rules: in the middle of a change it may be of the moment before.
    #[inline]
    pub(super) fn tick_overview(&self) -> &TickOverview {
        self.overview.current.get_or_init(|| self.survey())
    }

    fn survey(&self) -> Box<TickOverview> {
        let mut overview = self.overview.spare.take().unwrap_or_default();
        let up = || self.units.iter().zip(0..).filter(|(unit, _)| unit.is_up());
        let in_play = self.props.iter().zip(0..).filter(|(prop, _)| prop.body.is_in_play());
        overview.units.fill(up().map(|(unit, id)| (unit.body.position, id)));
        overview.props.fill(in_play.map(|(prop, id)| (prop.body.position, id)));
        self.index_shots(&mut overview.shots);
        overview.roster.clear();
        overview.roster.extend(up().map(|(unit, id)| (unit.side, id)));
        overview.roster.sort_unstable();
        overview.scoreboard = self.public_scoreboard(&mut overview.tables);
        overview.allowed_actions.clear();
        let actions = ActionType::ALL.iter().copied();
        overview.allowed_actions.extend(actions.filter(|&it| self.ban(true, it).is_none()));
        blank(&mut overview.players, self.units.len());
        blank(&mut overview.teammates, self.units.len());
        blank(&mut overview.own_scoreboards, self.units.len());
        blank(&mut overview.corpses, self.props.len());
        blank(&mut overview.objects, self.props.len());
        blank(&mut overview.drone_flights, self.drones.len());
        blank(&mut overview.shot_flights, self.shots.len());
        overview
    }
}
