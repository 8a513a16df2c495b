//! Seating two entrants in an arena, playing their match, and deciding who won.

use std::{sync::Arc, time::Duration};

use tickpit_arena::{Arena, Layout};
use tickpit_protocol::{MatchResult, ModeName};
use tickpit_session::{
    Identity, Rules, SeatInfo, Session,
    headless::{self, Occupant, SeatRequest, StartError},
};

use super::{
    Entrant, Pairing,
    record::{Side, Verdict},
};
use crate::{
    Error, Player, Result,
    play::{ProgramRules, ProgramSeat, play_to_end},
    program::{Program, StderrLog},
};

/// This is short, because a program that never exits costs this much in each of its matches.
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);

pub struct PlayedMatch {
    pub result: MatchResult,
    pub journal: Vec<u8>,
    pub sides: [Side; 2],
    pub stderr: [Vec<u8>; 2],
    pub timed_out: [bool; 2],
}

/// An arena as two entrants play it.
pub struct Setup {
    arena: Arc<Arena>,
    /// In a team arena, each entrant plays every seat of one team, with a copy of itself in each.
    teams: Option<[Arc<str>; 2]>,
    seats_each: usize,
    answer_timeout: Option<Duration>,
}

impl Setup {
    /// Fails for an arena that two sides cannot play. `answer_timeout` is how long a program may
    /// take over one answer, and `None` waits for ever.
    pub fn new(arena: &Arena, answer_timeout: Option<Duration>) -> Result<Self> {
        let spawns = arena.plan.listed_spawns().iter().filter_map(|spawn| spawn.team.clone());
        let seats = arena.seats.iter().filter_map(|seat| seat.team.clone());
        let mut teams = arena.teams.clone();
        for team in spawns.chain(seats).filter(|_| arena.teams.is_empty()) {
            teams.extend(Some(team).filter(|team| !teams.contains(team)));
        }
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
            seats_each: (arena.max_players as usize)
                .checked_div(teams.len())
                .map_or(1, |each| each.max(1)),
            teams: teams.first_chunk().cloned(),
            answer_timeout,
        })
    }

    /// Starts a match. The seats go to the two sides in turn.
    fn start(
        &self,
        pairing: Pairing,
        rules: Rules,
        layout: Option<Arc<Layout>>,
        entrants: &[Entrant],
    ) -> Result<(Session, Vec<SeatInfo>)> {
        let Pairing { round, sides, seed } = pairing;
        let session_id = format!("round-{round}-{}-{}", sides[0] + 1, sides[1] + 1).into();
        let request = |copy: usize, side: usize| {
            let Entrant { name, player, .. } = &entrants[sides[side]];
            let gaii = if self.seats_each == 1 { name.clone() } else { format!("{name} #{copy}") };
            let occupant = match *player {
                Player::Bot(kind) => Occupant::NamedBot { gaii, kind },
                Player::Program(_) => Occupant::External { gaii },
            };
            SeatRequest { occupant, team: self.teams.as_ref().map(|teams| teams[side].clone()) }
        };
        let requests = (1..=self.seats_each).flat_map(|copy| [request(copy, 0), request(copy, 1)]);
        let identity = Identity { session_id, seed, rules, layout };
        let started = headless::start(Arc::clone(&self.arena), identity, true, requests.collect());
        started.map_err(|error| match error {
            StartError::Join(error) => {
                Error::input(format!("the two sides cannot be seated evenly: {error}"))
            }
            StartError::Start(error) => Error::work(error),
        })
    }

    /// With no `layout`, the pairing's seed draws one.
    pub(super) fn play(
        &self,
        pairing: Pairing,
        rules: Rules,
        layout: Option<Arc<Layout>>,
        entrants: &[Entrant],
    ) -> Result<PlayedMatch> {
        let (mut session, seats) = self.start(pairing, rules, layout, entrants)?;
        let (mut programs, mut ids) = (Vec::new(), [Vec::new(), Vec::new()]);
        let stderr = [StderrLog::default(), StderrLog::default()];
        for (seat, side) in seats.into_iter().zip([0, 1].into_iter().cycle()) {
            ids[side].push(Arc::clone(&seat.player_id));
            if let Player::Program(command) = &entrants[pairing.sides[side]].player {
                programs
                    .push(ProgramSeat::new(seat, Program::start(command, Some(&stderr[side]))?));
            }
        }
        let rules = ProgramRules {
            answer_timeout: self.answer_timeout,
            exit_timeout: EXIT_TIMEOUT,
            ends_at_a_forfeit: true,
        };
        let (result, journal) = play_to_end(&mut session, &mut programs, rules);

        let forfeits = ids.each_ref().map(|ids| {
            result
                .ranking
                .iter()
                .filter(|it| ids.contains(&it.player_id))
                .find_map(|it| it.forfeit.clone())
        });
        let rank = |side: usize| {
            result.ranking.iter().find(|it| ids[side].contains(&it.player_id)).map(|it| it.rank)
        };
        let sides = [0, 1].map(|side| Side {
            name: entrants[pairing.sides[side]].name.clone(),
            player: entrants[pairing.sides[side]].player_text.clone(),
            outcome: match (&forfeits[side], &forfeits[1 - side]) {
                (Some(_), _) => Verdict::Loss,
                (None, Some(_)) => Verdict::Win,
                _ if rank(side) == rank(1 - side) || result.winners.is_empty() => Verdict::Draw,
                _ if rank(side) < rank(1 - side) => Verdict::Win,
                _ => Verdict::Loss,
            },
            forfeit: forfeits[side].clone(),
        });
        let timed_out = ids.map(|ids| {
            programs.iter().any(|it| it.has_timed_out && ids.contains(&it.info.player_id))
        });
        Ok(PlayedMatch { result, journal, sides, stderr: stderr.map(StderrLog::take), timed_out })
    }
}
