//! One headless match, from its lobby to its result.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tickpit_protocol::MatchResult;
use tickpit_session::{
    Identity, SeatInfo, Session,
    headless::{self, Occupant, SeatRequest, StartError},
};

use super::{Plan, fork::Fork};
use crate::{
    Error, Player, Result,
    fingerprint::fingerprint,
    play::{ProgramRules, ProgramSeat, play_to_end},
    program::Program,
};

const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

pub struct PlayedMatch {
    pub result: MatchResult,
    /// For each player, the id that it played under.
    pub player_ids: Vec<Arc<str>>,
    pub wall_time: Duration,
    pub fingerprint: u64,
}

impl PlayedMatch {
    /// Why the match did not pass: a stage failed or, outside a scenario, the first player did not
    /// win.
    pub fn failure(&self) -> Option<String> {
        match &self.result.scenario {
            Some(scenario) => scenario.failure(),
            None if self.player_ids.first().is_some_and(|id| self.result.winners.contains(id)) => {
                None
            }
            None => Some("the first player did not win".into()),
        }
    }

    /// Each program that forfeited, with the reason.
    pub fn forfeits(&self) -> impl Iterator<Item = String> + '_ {
        let ranking = self.result.ranking.iter();
        ranking.filter_map(|standing| {
            Some(format!("{} forfeited: {}", standing.gaii, standing.forfeit.as_ref()?))
        })
    }
}

pub fn play(plan: &Plan, index: u32) -> Result<PlayedMatch> {
    let began = Instant::now();
    let identity =
        Identity::new(format!("run-{}", index + 1), plan.first_seed.wrapping_add(index.into()));
    let (mut session, seats) = match &plan.fork {
        None => start_from_lobby(plan, identity, index)?,
        Some(fork) => start_from_fork(plan, fork, identity, index)?,
    };
    let mut programs = Vec::new();
    for (player, seat) in plan.players.iter().zip(&seats) {
        if let Player::Program(command) = player {
            programs.push(ProgramSeat::new(seat.clone(), Program::start(command, None)?));
        }
    }
    let rules = ProgramRules {
        answer_timeout: plan.answer_timeout,
        exit_timeout: EXIT_TIMEOUT,
        ends_at_a_forfeit: false,
    };
    let (result, journal) = play_to_end(&mut session, &mut programs, rules);
    let wall_time = began.elapsed();
    plan.replays.iter().try_for_each(|files| files.write(index, &journal))?;
    let player_ids = seats.into_iter().map(|seat| seat.player_id).collect();
    Ok(PlayedMatch { result, player_ids, wall_time, fingerprint: fingerprint(&session) })
}

/// Starts a match, with the players rotated by its index. Returns each player's seat in it.
fn start_from_lobby(
    plan: &Plan,
    identity: Identity,
    index: u32,
) -> Result<(Session, Vec<SeatInfo>)> {
    let count = plan.players.len();
    let request = |seat: usize| {
        let player = (seat + index as usize) % count;
        let occupant = match plan.players[player] {
            Player::Bot(kind) => Occupant::Bot(kind),
            Player::Program(_) => Occupant::External { gaii: format!("exec-{}", player + 1) },
        };
        SeatRequest { occupant, team: plan.seat_teams.get(seat).cloned().flatten() }
    };
    let (arena, requests) = (Arc::clone(&plan.arena), (0..count).map(request).collect());
    let started = headless::start(arena, identity, plan.replays.is_some(), requests);
    let (session, mut seats) = started.map_err(|error| match error {
        StartError::Join(error) => Error::input(error),
        StartError::Start(error) => Error::work(error),
    })?;
    seats.rotate_right(index as usize % count.max(1));
    Ok((session, seats))
}

/// The seed goes only to the house bots. The world keeps the seed that it was recorded with.
fn start_from_fork(
    plan: &Plan,
    fork: &Fork,
    identity: Identity,
    index: u32,
) -> Result<(Session, Vec<SeatInfo>)> {
    let mut session = fork.open(identity.session_id, plan.replays.is_some())?;
    for (player, (seat, changes_hands)) in plan.players.iter().zip(&fork.seats) {
        let bot = if let Player::Bot(kind) = player { Some(*kind) } else { None };
        if *changes_hands {
            session.hand_over(seat.number, bot).map_err(Error::work)?;
        }
    }
    if fork.is_reseeded || index > 0 {
        session.reseed_bots(identity.seed);
    }
    Ok((session, fork.seats.iter().map(|(seat, _)| seat.clone()).collect()))
}
