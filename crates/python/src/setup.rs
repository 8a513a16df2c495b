//! What all the episodes of an environment have in common.

use std::{collections::BTreeMap, sync::Arc};

use pyo3::prelude::*;
use tickpit_arena::Arena;
use tickpit_protocol::{BotKind, STEP_SECONDS, TICKS_PER_STEP, seconds, ticks};
use tickpit_session::{
    PlayerNumber,
    headless::{self, Occupant, SeatRequest},
};
use tickpit_text::quote;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    arenas::ArenaSource,
    encoder::{Encoding, Layout},
    local_match::LocalMatch,
    reward::Rewards,
    seeds::Seeds,
};

/// Read from the attributes of the package's `Settings`, which has checked the numbers.
#[derive(FromPyObject)]
pub struct Settings {
    arena: Py<ArenaSource>,
    house_bots: BTreeMap<String, String>,
    /// The seats that the caller's own opponents play.
    opponent_seats: Vec<String>,
    /// If given, every seat that is not named is a house bot's.
    only_agent: Option<String>,
    steps_per_action: Option<u64>,
    encoding: Encoding,
    rewards: Rewards,
    keep_agents: bool,
    rotate_seats: bool,
    seeds: Vec<u64>,
    record: bool,
}

/// A seat whose actions come from the caller.
pub struct CallerSeat {
    pub name: String,
    /// An episode does not go on for an opponent's sake.
    pub is_opponent: bool,
}

pub struct Setup {
    pub arena: Arc<Arena>,
    seats: Vec<SeatRequest>,
    rotates_seats: bool,
    /// The seats with no house bot, in order.
    pub caller_seats: Vec<CallerSeat>,
    pub layout: Layout,
    pub rewards: Rewards,
    pub seeds: Seeds,
    pub keeps_agents: bool,
    is_recorded: bool,
    pub steps_per_action: u64,
    /// The seed that the arena's file sets.
    pub arena_seed: Option<u64>,
    /// A hash of all that an episode's state depends on.
    pub fingerprint: u64,
}

impl Setup {
    pub fn new(settings: Settings, arenas: usize) -> Result<Self, String> {
        let source = settings.arena.get();
        let arena = &source.arena;
        let bots = house_bots(arena, &settings)?;
        let open = (1..).zip(&bots).filter(|(_, bot)| bot.is_none());
        let caller_seats: Vec<_> = (open.map(|(number, _)| seat_name(number)))
            .map(|name| CallerSeat { is_opponent: settings.opponent_seats.contains(&name), name })
            .collect();
        if caller_seats.iter().all(|seat| seat.is_opponent) {
            return Err("every seat has a bot; leave one out of `bots` for an agent".into());
        }
        let seat = |(index, bot): (usize, Option<BotKind>)| SeatRequest {
            occupant: match bot {
                Some(kind) => Occupant::Bot(kind),
                None => Occupant::External { gaii: format!("agent-{}", index + 1) },
            },
            team: arena.seats.get(index).and_then(|seat| seat.team.clone()),
        };
        let seats: Vec<_> = bots.into_iter().enumerate().map(seat).collect();
        let steps_per_action =
            settings.steps_per_action.unwrap_or(ticks(arena.turn_seconds) / TICKS_PER_STEP);
        let turn_seconds =
            seconds(steps_per_action.saturating_mul(TICKS_PER_STEP)).max(STEP_SECONDS);
        let Settings { opponent_seats, keep_agents, rotate_seats, record, .. } = &settings;
        let played = (
            source.hash(),
            &seats,
            opponent_seats,
            steps_per_action,
            keep_agents,
            rotate_seats,
            record,
        );
        Ok(Self {
            arena: Arc::new(Arena { turn_seconds, ..headless::arena(arena) }),
            arena_seed: arena.seed,
            fingerprint: xxh3_64(format!("{played:?} {arenas}").as_bytes()),
            seats,
            rotates_seats: settings.rotate_seats,
            caller_seats,
            layout: Layout::new(settings.encoding)?,
            rewards: settings.rewards,
            seeds: Seeds { pool: settings.seeds, arenas },
            keeps_agents: settings.keep_agents,
            is_recorded: settings.record,
            steps_per_action,
        })
    }

    /// Starts a seed's match. Also returns the unit that each of the caller's seats has in it.
    pub fn start(&self, seed: u64) -> Result<(LocalMatch, Vec<PlayerNumber>), String> {
        let (count, shift) = (self.seats.len(), self.shift(seed));
        let request = |(index, seat): (usize, &SeatRequest)| SeatRequest {
            occupant: self.seats[(index + shift) % count].occupant.clone(),
            team: seat.team.clone(),
        };
        let requests = self.seats.iter().enumerate().map(request).collect();
        let (played, mut numbers) =
            LocalMatch::start(Arc::clone(&self.arena), seed, self.is_recorded, requests)?;
        numbers.sort_by_key(|number| (number.0 as usize - 1 + shift) % count);
        Ok((played, numbers))
    }

    /// Puts a match's units in the order in which the caller named its seats.
    pub fn undo_rotation<T>(&self, seed: u64, units: &mut [T]) {
        units[..self.seats.len()].rotate_right(self.shift(seed));
    }

    fn shift(&self, seed: u64) -> usize {
        if self.rotates_seats { (seed % self.seats.len() as u64) as usize } else { 0 }
    }
}

fn seat_name(number: u32) -> String {
    PlayerNumber(number).player_id().to_string()
}

/// For each seat, its house bot unless the caller plays it.
fn house_bots(arena: &Arena, settings: &Settings) -> Result<Vec<Option<BotKind>>, String> {
    let names: Vec<_> = (1..=arena.max_players).map(seat_name).collect();
    let Some(last) = names.last() else {
        return Err(format!("`{}` has no seats; raise its `maxPlayers`", arena.name));
    };
    let given = settings.house_bots.keys().chain(&settings.opponent_seats);
    let named = given.clone().chain(&settings.only_agent);
    if let Some(name) = named.clone().find(|name| !names.contains(name)) {
        let (arena, name) = (&arena.name, quote(name));
        return Err(format!("`{arena}` has no seat {name}; its seats are player-1 to {last}"));
    }
    if let Some(name) = given.clone().find(|name| settings.only_agent.as_ref() == Some(name)) {
        return Err(format!("{name} is the agent's seat; take it out of `bots`"));
    }
    let is_named = |name: &String| named.clone().any(|it| it == name);
    let bot = |name: &String| match settings.house_bots.get(name) {
        Some(kind) => kind.parse().map(Some).map_err(|why| format!("bots: {name}: {why}")),
        None => Ok((settings.only_agent.is_some() && !is_named(name)).then(|| arena.filler())),
    };
    let mut bots = names.iter().map(bot).collect::<Result<Vec<_>, _>>()?;
    if arena.is_scenario() && settings.only_agent.is_some() {
        // The session fills the seats after the last one named, and sees that no bot earns the pass.
        bots.truncate(names.iter().rposition(is_named).map_or(0, |last| last + 1));
    }
    Ok(bots)
}
