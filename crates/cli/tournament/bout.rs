//! One match between two entrants, and the list of all that a tournament has.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use tickpit_arena::Arena;
use tickpit_protocol::{JoinRequest, MatchResult, ModeName};
use tickpit_session::{Identity, Session};

use super::Competitor;
use crate::{
    failure::{Failure, Outcome},
    run::{Entrant, Guest, Manners, NOW, Program, Stderr, headless, play_out},
};

/// Short, as a program that never exits spends it in each of its matches.
const FAREWELL: Duration = Duration::from_millis(500);

const MAX_BOUTS: usize = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bout {
    /// From 1.
    pub round: u16,
    /// Their places in the list of entrants, in the order of their seats.
    pub sides: [usize; 2],
    pub seed: u64,
}

/// One line of `results.jsonl`. These names are a stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub round: u16,
    pub seed: u64,
    pub sides: [Side; 2],
    pub ticks: u64,
    pub state_hash: String,
    /// From the tournament's folder.
    pub replay: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Side {
    pub name: String,
    pub player: String,
    pub outcome: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
}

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
}

pub struct Played {
    pub result: MatchResult,
    pub journal: Vec<u8>,
    pub sides: [Side; 2],
    pub stderr: [Vec<u8>; 2],
    pub fell_silent: [bool; 2],
}

/// Ordered so that the matches which run together are of different entrants.
pub fn round_robin(entrants: usize, rounds: u16, first_seed: u64) -> Outcome<Vec<Bout>> {
    let count = entrants * (entrants - 1) * usize::from(rounds);
    if count > MAX_BOUTS {
        return Err(Failure::input(format!(
            "that makes {count} matches; keep to {MAX_BOUTS}, with fewer --rounds"
        )));
    }
    let of_round = |round: u16| {
        let seed = first_seed.wrapping_add(u64::from(round) - 1);
        (1..entrants).flat_map(move |gap| {
            (0..entrants).map(move |first| Bout {
                round,
                sides: [first, (first + gap) % entrants],
                seed,
            })
        })
    };
    Ok((1..=rounds).flat_map(of_round).collect())
}

/// Those that an earlier run has played, with the same names and players; and the rest.
pub fn sort_out(
    bouts: Vec<Bout>,
    earlier: Vec<Record>,
    field: &[Competitor],
) -> (Vec<(Bout, Record)>, Vec<Bout>) {
    let key = |record: &Record| (record.round, record.sides.each_ref().map(|it| it.name.clone()));
    let mut latest: BTreeMap<_, _> =
        earlier.into_iter().map(|record| (key(&record), record)).collect();
    let (mut played, mut to_play) = (Vec::new(), Vec::new());
    for bout in bouts {
        let pair = bout.sides.map(|side| &field[side]);
        let is_current =
            |record: &Record| record.sides.iter().zip(pair).all(|(a, b)| a.player == b.player);
        match latest.remove(&(bout.round, pair.map(|it| it.name.clone()))).filter(is_current) {
            Some(record) => played.push((bout, record)),
            None => to_play.push(bout),
        }
    }
    (played, to_play)
}

/// An arena as two entrants play it.
pub struct Venue {
    arena: Arc<Arena>,
    /// With teams, each entrant has every seat of one, with a copy of itself in each.
    teams: Option<[Arc<str>; 2]>,
    seats_each: usize,
    patience: Option<Duration>,
}

impl Venue {
    pub fn new(arena: &Arena, patience: Option<Duration>) -> Outcome<Self> {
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
            return Err(Failure::input(format!(
                "`{}` {why}; choose an arena for two sides, such as `duel`",
                arena.name
            )));
        }
        Ok(Self {
            arena: Arc::new(Arena { fill_with_bots: None, ..headless(arena) }),
            seats_each: (arena.max_players as usize)
                .checked_div(teams.len())
                .map_or(1, |each| each.max(1)),
            teams: teams.first_chunk().cloned(),
            patience,
        })
    }

    pub fn play(&self, bout: Bout, field: &[Competitor]) -> Outcome<Played> {
        let session_id =
            format!("round-{}-{}-{}", bout.round, bout.sides[0] + 1, bout.sides[1] + 1).into();
        let mut session = Session::recorded(
            Arc::clone(&self.arena),
            Identity { session_id, seed: bout.seed },
            NOW,
        );
        let (mut guests, mut ids, stderr) =
            (Vec::new(), [Vec::new(), Vec::new()], [Stderr::default(), Stderr::default()]);
        for (copy, side) in (1..=self.seats_each).flat_map(|copy| [(copy, 0), (copy, 1)]) {
            let Competitor { name, entrant, .. } = &field[bout.sides[side]];
            let request = JoinRequest {
                gaii: if self.seats_each == 1 { name.clone() } else { format!("{name} #{copy}") },
                team: self.teams.as_ref().map(|teams| teams[side].to_string()),
                join_code: None,
            };
            let seat = match entrant {
                Entrant::Bot(kind) => session.join_as_bot(&request, *kind, NOW),
                Entrant::Program(_) => session.join(&request, NOW),
            };
            let seat = seat.map_err(|error| {
                Failure::input(format!("the two sides cannot be seated evenly: {error}"))
            })?;
            ids[side].push(Arc::clone(&seat.player_id));
            if let Entrant::Program(command) = entrant {
                guests.push(Guest::new(seat, Program::start(command, Some(&stderr[side]))?));
            }
        }
        session.start(NOW).map_err(Failure::work)?;
        let manners =
            Manners { patience: self.patience, farewell: FAREWELL, ends_at_a_forfeit: true };
        let (result, journal) = play_out(&mut session, &mut guests, manners);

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
            name: field[bout.sides[side]].name.clone(),
            player: field[bout.sides[side]].player.clone(),
            outcome: match (&forfeits[side], &forfeits[1 - side]) {
                (Some(_), _) => Verdict::Loss,
                (None, Some(_)) => Verdict::Win,
                _ if rank(side) == rank(1 - side) || result.winners.is_empty() => Verdict::Draw,
                _ if rank(side) < rank(1 - side) => Verdict::Win,
                _ => Verdict::Loss,
            },
            forfeit: forfeits[side].clone(),
        });
        let fell_silent = ids.map(|ids| {
            guests.iter().any(|it| it.has_fallen_silent && ids.contains(&it.seat.player_id))
        });
        Ok(Played { result, journal, sides, stderr: stderr.map(Stderr::take), fell_silent })
    }
}
