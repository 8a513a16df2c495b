//! One headless match, from its lobby to its result.

use std::{
    path::PathBuf,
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
    Error, NamedPlayer, Player, Result,
    fingerprint::fingerprint,
    play::{ProgramRules, ProgramSeat, play_to_end},
    program::{EXIT_TIMEOUT, Program},
};

pub struct PlayedMatch {
    pub result: MatchResult,
    /// For each player, whether it won. A team's player wins if any of its units does.
    pub has_won: Vec<bool>,
    pub replay: Option<PathBuf>,
    pub wall_time: Duration,
    pub fingerprint: u64,
}

impl PlayedMatch {
    /// Why the match did not pass: a stage failed or, outside a scenario, the first player did not
    /// win.
    pub fn failure(&self) -> Option<String> {
        match &self.result.scenario {
            Some(scenario) => scenario.failure(),
            None if self.has_won.first() == Some(&true) => None,
            None => Some("the first player did not win".into()),
        }
    }

    /// A draw is no loss.
    fn is_lost(&self) -> bool {
        self.failure().is_some()
            && (self.result.scenario.is_some() || !self.result.winners.is_empty())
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
    for (player, seat) in &seats {
        if let Player::Program(launch) = &plan.players[*player].player {
            programs.push(ProgramSeat::new(seat.clone(), Program::start(launch, None)?));
        }
    }
    let rules =
        ProgramRules { limits: plan.limits, exit_timeout: EXIT_TIMEOUT, ends_at_a_forfeit: false };
    let (result, journal) = play_to_end(&mut session, &mut programs, rules)?;
    let wall_time = began.elapsed();
    let mut has_won = vec![false; plan.players.len()];
    seats
        .iter()
        .for_each(|(player, seat)| has_won[*player] |= result.winners.contains(&seat.player_id));
    let mut played = PlayedMatch {
        result,
        has_won,
        replay: None,
        wall_time,
        fingerprint: fingerprint(&session),
    };
    if let Some(files) =
        plan.replays.as_ref().filter(|_| !plan.keeps_only_losses || played.is_lost())
    {
        played.replay = Some(files.write(index, &journal)?);
    }
    Ok(played)
}

/// Each seat that a player has, with that player's index.
type Seats = Vec<(usize, SeatInfo)>;

/// Starts a match, with the players rotated by its index.
fn start_from_lobby(plan: &Plan, identity: Identity, index: u32) -> Result<(Session, Seats)> {
    let count = plan.players.len();
    let player_in = |seat: usize| (seat + index as usize) % count;
    let request = |seat: usize| {
        let NamedPlayer { player, name } = &plan.players[player_in(seat)];
        let copy =
            if plan.seats_each == 1 { String::new() } else { format!(" #{}", seat / count + 1) };
        let occupant = match (player, name) {
            (_, Some(name)) => player.seated_as(format!("{name}{copy}")),
            (Player::Bot(kind), None) => Occupant::Bot(*kind),
            (Player::Program(_), None) => {
                player.seated_as(format!("exec-{}{copy}", player_in(seat) + 1))
            }
        };
        SeatRequest { occupant, team: plan.seat_teams.get(seat).cloned().flatten() }
    };
    let (arena, requests) =
        (Arc::clone(&plan.arena), (0..count * plan.seats_each).map(request).collect());
    let started = headless::start(arena, identity, plan.replays.is_some(), requests);
    let (session, seats) = started.map_err(|error| match error {
        StartError::Join(error) => Error::input(error),
        StartError::Start(error) => Error::work(error),
    })?;
    Ok((session, (0..).map(player_in).zip(seats).collect()))
}

/// The seed goes only to the house bots. The world keeps the seed that it was recorded with.
fn start_from_fork(
    plan: &Plan,
    fork: &Fork,
    identity: Identity,
    index: u32,
) -> Result<(Session, Seats)> {
    let mut session = fork.open(identity.session_id, plan.replays.is_some())?;
    for (player, (seat, changes_hands)) in plan.players.iter().zip(&fork.seats) {
        let bot = if let Player::Bot(kind) = player.player { Some(kind) } else { None };
        if *changes_hands {
            session.hand_over(seat.number, bot).map_err(Error::work)?;
        }
    }
    if fork.is_reseeded || index > 0 {
        session.reseed_bots(identity.seed);
    }
    Ok((session, fork.seats.iter().map(|(seat, _)| seat.clone()).enumerate().collect()))
}
