//! What an arena's author wants to know of many seeds: whether a scenario can be won on each and cannot
//! be memorised, and whether a contest is even and varied.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::Range,
    sync::Arc,
};

use rayon::prelude::*;
use tickpit_arena::Arena;
use tickpit_journal::{Entry, Recording};
use tickpit_protocol::{Action, BotKind, Command, MatchResult};
use tickpit_session::{
    Identity, SeatInfo, Session,
    headless::{self, NOW, Occupant, SeatRequest, StartError},
};

use crate::{Error, Result, fingerprint::fingerprint};

/// Seeds are played in batches of this many, so that few tapes are held at a time.
const BATCH_SEEDS: usize = 64;

/// For each seat, the commands that it sent, in order.
type Tape = Vec<VecDeque<Vec<Action>>>;

pub struct ScenarioSurvey {
    /// The seeds that the solution failed on, each with the reason. `None` if there is no solution.
    pub unsolved: Option<Vec<(u64, String)>>,
    /// The seeds that `idle` passed on.
    pub passed_by_idle: Vec<u64>,
    /// The seeds on which the solution's commands from the seed before passed.
    pub passed_by_tape: Vec<u64>,
}

pub struct ContestSurvey {
    /// The wins of each team, or with no teams of each seat.
    pub wins: BTreeMap<Arc<str>, u32>,
    pub draws: u32,
    /// The length of each match, shortest first.
    pub ticks: Vec<u64>,
    /// How many different matches there were between bots that drew the same dice in each.
    pub different: usize,
}

/// `on_seed` is called from any thread as each seed is done.
pub fn of_scenario(
    arena: &Arena,
    solution: Option<BotKind>,
    seeds: Range<u64>,
    on_seed: &(dyn Fn() + Sync),
) -> Result<ScenarioSurvey> {
    let arena = &headless::arena(arena);
    let mut survey = ScenarioSurvey {
        unsolved: solution.map(|_| Vec::new()),
        passed_by_idle: Vec::new(),
        passed_by_tape: Vec::new(),
    };
    let solve = |seed: u64| solution.map(|kind| solve(arena, kind, seed)).transpose();
    let mut earlier = solve(seeds.start.wrapping_sub(1))?;
    for batch in Vec::from_iter(seeds).chunks(BATCH_SEEDS) {
        let mut solved = vec![earlier];
        solved.extend(batch.par_iter().map(|&seed| solve(seed)).collect::<Result<Vec<_>>>()?);
        let try_blind = |(&seed, before): (&u64, &Option<(MatchResult, Tape)>)| {
            let idle = play_bots(arena, BotKind::Idle, seed, None)?.0;
            let blind = before.as_ref().map(|(_, tape)| play_tape(arena, tape.clone(), seed));
            on_seed();
            Ok([Some(idle), blind.transpose()?]
                .map(|it| it.is_some_and(|it| failure(&it).is_none())))
        };
        let passes = batch.par_iter().zip(&solved).map(try_blind).collect::<Result<Vec<_>>>()?;
        for ((&seed, [idle, blind]), solved) in batch.iter().zip(passes).zip(&solved[1..]) {
            survey.passed_by_idle.extend(idle.then_some(seed));
            survey.passed_by_tape.extend(blind.then_some(seed));
            let failed = solved.as_ref().and_then(|(result, _)| Some((seed, failure(result)?)));
            survey.unsolved.iter_mut().for_each(|unsolved| unsolved.extend(failed.clone()));
        }
        earlier = solved.pop().flatten();
    }
    Ok(survey)
}

/// Plays each seed twice, with one kind of bot in every seat: as `tickpit run` would, and with fixed dice.
pub fn of_contest(
    arena: &Arena,
    bot: BotKind,
    seeds: Range<u64>,
    on_seed: &(dyn Fn() + Sync),
) -> Result<ContestSurvey> {
    let arena = &headless::arena(arena);
    let play = |seed: u64| {
        let (result, _) = play_bots(arena, bot, seed, None)?;
        let (_, fixed) = play_bots(arena, bot, seed, Some(0))?;
        on_seed();
        Ok((result, fixed))
    };
    let (mut wins, mut draws, mut ticks, mut seen) =
        (BTreeMap::new(), 0, Vec::new(), BTreeSet::new());
    for batch in Vec::from_iter(seeds).chunks(BATCH_SEEDS) {
        for (result, fixed) in
            batch.par_iter().map(|&seed| play(seed)).collect::<Result<Vec<_>>>()?
        {
            let sides = result.ranking.iter().map(|it| {
                (it.team.as_ref().unwrap_or(&it.player_id), result.winners.contains(&it.player_id))
            });
            for (side, has_won) in BTreeMap::from_iter(sides) {
                *wins.entry(Arc::clone(side)).or_default() += u32::from(has_won);
            }
            draws += u32::from(result.winners.is_empty());
            ticks.push(result.ticks);
            seen.insert(fixed);
        }
    }
    ticks.sort_unstable();
    Ok(ContestSurvey { wins, draws, ticks, different: seen.len() })
}

fn failure(result: &MatchResult) -> Option<String> {
    result.scenario.as_ref()?.failure()
}

fn start(
    arena: &Arena,
    seed: u64,
    is_recorded: bool,
    occupant: impl Fn(u32) -> Occupant,
) -> Result<(Session, Vec<SeatInfo>)> {
    let request = |seat| SeatRequest { occupant: occupant(seat), team: None };
    let requests = (0..arena.max_players).map(request).collect();
    let started = headless::start(
        Arc::new(arena.clone()),
        Identity::new("check", seed),
        is_recorded,
        requests,
    );
    started.map_err(|(StartError::Join(error) | StartError::Start(error))| Error::input(error))
}

fn finish(session: &mut Session, mut before_turn: impl FnMut(&mut Session)) -> MatchResult {
    loop {
        before_turn(session);
        if let Some(result) = session.result() {
            return result.clone();
        }
        session.play_turn();
    }
}

/// Returns the result and the match's fingerprint.
fn play_bots(
    arena: &Arena,
    kind: BotKind,
    seed: u64,
    dice: Option<u64>,
) -> Result<(MatchResult, u64)> {
    let (mut session, _) = start(arena, seed, false, |_| Occupant::Bot(kind))?;
    dice.into_iter().for_each(|dice| session.reseed_bots(dice));
    Ok((finish(&mut session, |_| {}), fingerprint(&session)))
}

fn solve(arena: &Arena, kind: BotKind, seed: u64) -> Result<(MatchResult, Tape)> {
    let (mut session, seats) = start(arena, seed, true, |_| Occupant::Bot(kind))?;
    let mut journal = Vec::new();
    let result =
        finish(&mut session, |it| it.take_journal(|bytes| journal.extend_from_slice(bytes)));
    let mut recording = Recording::open_journal(&journal[..]).map_err(Error::work)?;
    let mut tape = vec![VecDeque::new(); seats.len()];
    while let Some(entry) = recording.next_entry().map_err(Error::work)? {
        let Entry::Step(inputs) = entry else { continue };
        for input in inputs.into_iter().filter(|input| input.unit < seats.len()) {
            tape[input.unit].push_back(input.actions);
        }
    }
    Ok((result, tape))
}

fn play_tape(arena: &Arena, mut tape: Tape, seed: u64) -> Result<MatchResult> {
    let occupant = |seat| Occupant::External { gaii: format!("tape-{seat}") };
    let (mut session, seats) = start(arena, seed, false, occupant)?;
    Ok(finish(&mut session, |session| {
        for (seat, commands) in seats.iter().zip(&mut tape) {
            if session.is_awaiting(seat.number) {
                let actions = commands.pop_front().unwrap_or_else(|| vec![Action::Wait]);
                // A command that is refused leaves the turn empty, as it would for a real tape.
                _ = session.submit(seat.number, Command::new(actions), NOW);
            }
        }
    }))
}
