//! Seating two sides in an arena, and deciding who won.

use std::sync::Arc;

use tickpit_arena::Arena;
use tickpit_protocol::{MatchResult, ModeName, Standing, Verdict};
use tickpit_session::{
    Identity, SeatInfo, Session,
    headless::{self, Occupant, SeatRequest, StartError},
};

/// The teams that an arena lists, or else those of its spawns and seats.
pub fn teams_of(arena: &Arena) -> Vec<Arc<str>> {
    let spawns = arena.plan.listed_spawns().iter().filter_map(|spawn| spawn.team.clone());
    let seats = arena.seats.iter().filter_map(|seat| seat.team.clone());
    let mut teams = arena.teams.clone();
    for team in spawns.chain(seats).filter(|_| arena.teams.is_empty()) {
        teams.extend(Some(team).filter(|team| !teams.contains(team)));
    }
    teams
}

/// How many seats each of so many teams has.
pub fn seats_each(arena: &Arena, teams: usize) -> usize {
    (arena.max_players as usize).checked_div(teams).map_or(1, |each| each.max(1))
}

/// An arena as two sides play it.
pub struct TwoSides {
    /// It is in lockstep, and its other seats stay empty.
    pub arena: Arc<Arena>,
    pub seats_each: usize,
    /// In a team arena, each side plays every seat of one team.
    teams: Option<[Arc<str>; 2]>,
}

pub struct SideSeat {
    /// 0 or 1.
    pub side: usize,
    pub gaii: String,
    pub team: Option<Arc<str>>,
}

impl TwoSides {
    /// The error says why two sides cannot play this arena.
    pub fn of(arena: &Arena) -> Result<Self, String> {
        let teams = teams_of(arena);
        let why_not = match arena.mode {
            _ if arena.is_scenario() => "is a scenario",
            ModeName::Sandbox => "is a sandbox, which nobody wins",
            _ if arena.max_players < 2 => "has one seat",
            _ if teams.len() == 1 => "has one team",
            _ => {
                return Ok(Self {
                    arena: Arc::new(Arena { fill_with_bots: None, ..headless::arena(arena) }),
                    seats_each: seats_each(arena, teams.len()),
                    teams: teams.first_chunk().cloned(),
                });
            }
        };
        Err(format!("`{}` {why_not}; choose an arena for two sides, such as `duel`", arena.name))
    }

    /// The seats go to the two sides in turn. A side with several has `NAME #1`, `NAME #2` and so on.
    pub fn seats(&self, names: [&str; 2]) -> Vec<SideSeat> {
        let seat = |copy: usize, side: usize| SideSeat {
            side,
            gaii: match self.seats_each {
                1 => names[side].into(),
                _ => format!("{} #{copy}", names[side]),
            },
            team: self.teams.as_ref().map(|teams| teams[side].clone()),
        };
        (1..=self.seats_each).flat_map(|copy| [seat(copy, 0), seat(copy, 1)]).collect()
    }

    /// Starts a match with no server. `occupant` is given a side and the name of one of its seats.
    pub fn start(
        &self,
        identity: Identity,
        is_recorded: bool,
        names: [&str; 2],
        occupant: &dyn Fn(usize, String) -> Occupant,
    ) -> Result<(Session, Vec<SeatInfo>), String> {
        let request =
            |SideSeat { side, gaii, team }| SeatRequest { occupant: occupant(side, gaii), team };
        let requests = self.seats(names).into_iter().map(request).collect();
        headless::start(Arc::clone(&self.arena), identity, is_recorded, requests).map_err(
            |(StartError::Join(error) | StartError::Start(error))| {
                format!("the two sides cannot be seated evenly: {error}")
            },
        )
    }
}

pub struct SideOutcome {
    pub verdict: Verdict,
    pub forfeit: Option<String>,
}

/// A side loses if any of its seats has forfeited. Otherwise the better rank wins.
pub fn outcomes(
    result: &MatchResult,
    is_of_side: &dyn Fn(&Standing, usize) -> bool,
) -> [SideOutcome; 2] {
    let standings = |side: usize| result.ranking.iter().filter(move |it| is_of_side(it, side));
    let forfeits = [0, 1].map(|side| standings(side).find_map(|it| it.forfeit.clone()));
    let rank = |side: usize| standings(side).next().map(|it| it.rank);
    [0, 1].map(|side| SideOutcome {
        verdict: match (&forfeits[side], &forfeits[1 - side]) {
            (Some(_), _) => Verdict::Loss,
            (None, Some(_)) => Verdict::Win,
            _ if rank(side) == rank(1 - side) || result.winners.is_empty() => Verdict::Draw,
            _ if rank(side) < rank(1 - side) => Verdict::Win,
            _ => Verdict::Loss,
        },
        forfeit: forfeits[side].clone(),
    })
}
