//! What each mode wants of a veteran.

mod ball;
mod capture;
mod control;
mod football;
mod hunt;
mod race;
mod salvage;
mod territory;
mod towing;

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, nearest};
use tickpit_protocol::ModeName;

use super::{
    contacts::Contacts,
    pilot::{Goal, Pilot},
};
use crate::{
    SeededRng,
    orders::Orders,
    sense::Sense,
    skills::{FlagWatch, Patrol, stays_in_ring},
};

pub(super) struct Task {
    pub goal: Goal,
    /// The unit leaves the goal to fight an enemy this near. It fires at any, on its way.
    pub engage_meters: f64,
    /// Whether it drives right past enemies.
    pub is_bold: bool,
    /// It rests from when its charge is below the first until it has reached the second.
    pub rest: (f64, f64),
    /// The charge that it never spends on its weapons, since the task needs it.
    pub kept_charge: f64,
    /// What to look at.
    pub interest: Option<DVec2>,
    /// Whether that comes before aiming at enemies.
    pub needs_eyes: bool,
    /// Where drones would be of use.
    pub posts: Vec<DVec2>,
}

impl Task {
    fn to(goal: Goal) -> Self {
        Self {
            goal,
            engage_meters: 0.0,
            is_bold: false,
            rest: (0.12, 0.3),
            kept_charge: 0.0,
            interest: None,
            needs_eyes: false,
            posts: Vec::new(),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Planner {
    pub flags: FlagWatch,
    patrol: Patrol,
    football: football::Football,
    towing: towing::Towing,
}

/// All that a plan works with.
struct Situation<'a> {
    sense: &'a Sense<'a>,
    contacts: &'a Contacts,
    pilot: &'a mut Pilot,
    patrol: &'a mut Patrol,
    rng: &'a mut SeededRng,
    orders: &'a mut Orders,
}

impl Planner {
    /// Call it at every decision.
    pub fn look(&mut self, sense: &Sense<'_>) {
        self.flags.look(sense);
    }

    pub fn plan(
        &mut self,
        sense: &Sense<'_>,
        contacts: &Contacts,
        pilot: &mut Pilot,
        rng: &mut SeededRng,
        orders: &mut Orders,
    ) -> Task {
        let now = &mut Situation { sense, contacts, pilot, patrol: &mut self.patrol, rng, orders };
        let task = match sense.params().mode {
            ModeName::Sandbox | ModeName::LastStanding => Some(hunt::plan(now)),
            ModeName::Control => control::plan(now),
            ModeName::Territory => territory::plan(now),
            ModeName::Salvage => salvage::plan(now, &mut self.towing),
            ModeName::Race => race::plan(now),
            ModeName::Football => self.football.plan(now),
            ModeName::Capture => capture::plan(now, &self.flags, &mut self.towing),
        };
        let mut task = task.unwrap_or_else(|| Task::to(now.search()));
        if let Some(ring) =
            sense.params().ring.filter(|_| !stays_in_ring(sense, sense.position(), 3.0))
        {
            task.goal = Goal::within(ring.position.xy(), 0.5 * ring.end_radius_meters);
        }
        task
    }
}

impl Situation<'_> {
    /// Somewhere that has gone unseen for long.
    fn search(&mut self) -> Goal {
        let Self { sense, pilot, .. } = self;
        self.patrol.look(sense);
        let lookout = self.patrol.next_lookout(sense, self.rng, |at| {
            stays_in_ring(sense, at, 4.0) && pilot.has_way_to(sense, at)
        });
        let centre = sense.params().ring.map(|ring| ring.position.xy());
        lookout.map_or(Goal::within(centre.unwrap_or(sense.position()), 1.0), |at| {
            Goal::through(at, 0.5)
        })
    }

    /// How many living teammates are nearer to a point than the unit is.
    fn rank_toward(&self, at: DVec2) -> usize {
        let own = self.sense.position().distance(at);
        self.sense
            .observation
            .teammates
            .iter()
            .filter(|mate| mate.position.xy().distance(at) < own)
            .count()
    }
}
