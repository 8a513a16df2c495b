//! Seating two players in an arena, playing their match, and deciding who won.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use tickpit_arena::Arena;
use tickpit_protocol::{MatchResult, ModeName};
use tickpit_session::{
    Identity, SeatInfo, Session,
    headless::{self, SeatRequest, StartError},
};

use crate::{
    Error, Player, Result, TimeLimits,
    fingerprint::side_fingerprint,
    play::{ProgramRules, ProgramSeat, play_to_end},
    program::{Program, StderrLog},
};

/// This is short, because a program that never exits costs this much in each of its matches.
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);

/// These names are a stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Win,
    Draw,
    Loss,
}

impl Verdict {
    pub fn points(self) -> f64 {
        match self {
            Self::Win => 1.0,
            Self::Draw => 0.5,
            Self::Loss => 0.0,
        }
    }

    /// As evidence of which side is the stronger. If both have forfeited, that is a draw.
    pub fn score_against(self, other: Self) -> f64 {
        (1.0 + self.points() - other.points()) / 2.0
    }
}

pub struct PlayedMatch {
    pub result: MatchResult,
    /// Empty unless the match is kept.
    pub journal: Vec<u8>,
    pub sides: [PlayedSide; 2],
}

pub struct PlayedSide {
    pub outcome: Verdict,
    pub forfeit: Option<String>,
    pub has_hung: bool,
    /// Of the match as this side played it. With a forfeit it is of the match's start, since the turn in
    /// which a program's time runs out varies by chance.
    pub fingerprint: u64,
    /// Empty unless the match is kept.
    pub stderr: Vec<u8>,
}

/// An arena as two sides play it.
pub struct HeadToHead {
    arena: Arc<Arena>,
    /// In a team arena, each side plays every seat of one team, with a copy of itself in each.
    teams: Option<[Arc<str>; 2]>,
    seats_each: usize,
    limits: TimeLimits,
    /// Whether a match's journal and its programs' stderr are kept.
    keeps_matches: bool,
}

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

impl HeadToHead {
    /// Fails for an arena that two sides cannot play.
    pub fn new(arena: &Arena, limits: TimeLimits, keeps_matches: bool) -> Result<Self> {
        let teams = teams_of(arena);
        let why_not = match arena.mode {
            _ if arena.is_scenario() => Some("is a scenario"),
            ModeName::Sandbox => Some("is a sandbox, which nobody wins"),
            _ if arena.max_players < 2 => Some("has one seat"),
            _ if teams.len() == 1 => Some("has one team"),
            _ => None,
        };
        if let Some(why) = why_not {
            return Err(Error::input(format!(
                "`{}` {why}; choose an arena for two sides, such as `duel`",
                arena.name
            )));
        }
        Ok(Self {
            arena: Arc::new(Arena { fill_with_bots: None, ..headless::arena(arena) }),
            seats_each: seats_each(arena, teams.len()),
            teams: teams.first_chunk().cloned(),
            limits,
            keeps_matches,
        })
    }

    /// Starts a match. The seats go to the two sides in turn.
    fn start(
        &self,
        identity: Identity,
        sides: [(&str, &Player); 2],
    ) -> Result<(Session, Vec<SeatInfo>)> {
        let request = |copy: usize, side: usize| {
            let (name, player) = sides[side];
            let gaii = if self.seats_each == 1 { name.into() } else { format!("{name} #{copy}") };
            let team = self.teams.as_ref().map(|teams| teams[side].clone());
            SeatRequest { occupant: player.seated_as(gaii), team }
        };
        let requests = (1..=self.seats_each).flat_map(|copy| [request(copy, 0), request(copy, 1)]);
        let started = headless::start(
            Arc::clone(&self.arena),
            identity,
            self.keeps_matches,
            requests.collect(),
        );
        started.map_err(|error| match error {
            StartError::Join(error) => {
                Error::input(format!("the two sides cannot be seated evenly: {error}"))
            }
            StartError::Start(error) => Error::work(error),
        })
    }

    /// The ids of each side's players in a match of this arena.
    pub fn ids_in(&self, session: &Session) -> [Vec<Arc<str>>; 2] {
        let seats = || session.seats().take(2 * self.seats_each);
        [0, 1]
            .map(|side| seats().skip(side).step_by(2).map(|it| Arc::clone(&it.player_id)).collect())
    }

    /// Each side is a name and its player, in the order of their seats.
    pub fn play(&self, identity: Identity, sides: [(&str, &Player); 2]) -> Result<PlayedMatch> {
        let (mut session, seats) = self.start(identity, sides)?;
        let (mut programs, mut ids) = (Vec::new(), [Vec::new(), Vec::new()]);
        let stderr = [(); 2].map(|()| self.keeps_matches.then(StderrLog::default));
        for (seat, side) in seats.into_iter().zip([0, 1].into_iter().cycle()) {
            ids[side].push(Arc::clone(&seat.player_id));
            if let Player::Program(launch) = sides[side].1 {
                programs
                    .push(ProgramSeat::new(seat, Program::start(launch, stderr[side].as_ref())?));
            }
        }
        let at_start = ids.each_ref().map(|ids| side_fingerprint(&session, ids));
        let rules = ProgramRules {
            limits: self.limits,
            exit_timeout: EXIT_TIMEOUT,
            ends_at_a_forfeit: true,
        };
        let (result, journal) = play_to_end(&mut session, &mut programs, rules)?;

        let standings = |side: usize| {
            let ids = &ids[side];
            result.ranking.iter().filter(|it| ids.contains(&it.player_id))
        };
        let forfeits = [0, 1].map(|side| standings(side).find_map(|it| it.forfeit.clone()));
        let rank = |side: usize| standings(side).next().map(|it| it.rank);
        let sides = [0, 1].map(|side| PlayedSide {
            outcome: match (&forfeits[side], &forfeits[1 - side]) {
                (Some(_), _) => Verdict::Loss,
                (None, Some(_)) => Verdict::Win,
                _ if rank(side) == rank(1 - side) || result.winners.is_empty() => Verdict::Draw,
                _ if rank(side) < rank(1 - side) => Verdict::Win,
                _ => Verdict::Loss,
            },
            forfeit: forfeits[side].clone(),
            has_hung: programs
                .iter()
                .any(|it| it.has_hung && ids[side].contains(&it.info.player_id)),
            fingerprint: if forfeits == [None, None] {
                side_fingerprint(&session, &ids[side])
            } else {
                at_start[side]
            },
            stderr: stderr[side].clone().map(StderrLog::take).unwrap_or_default(),
        });
        Ok(PlayedMatch { result, journal, sides })
    }
}
