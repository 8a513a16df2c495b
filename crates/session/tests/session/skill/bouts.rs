//! Series of matches between two contenders in a bundled arena, with the seats swapped in every other one.

use std::{fs, path::Path, sync::Arc, thread};

use tickpit_arena::{Arena, Template};
use tickpit_bots::{HouseBot, Mechanic};
use tickpit_protocol::{Action, BotKind, Command, Frame, MatchResult};
use tickpit_session::{
    Identity, Session,
    headless::{self, NOW, Occupant, SeatRequest},
};

use super::simple_bots::{SimpleBot, Style};

#[derive(Debug, Clone, Copy)]
pub enum Contender {
    House(BotKind),
    VeteranWithout(Mechanic),
    Simple(Style),
}

#[derive(Debug, Default)]
pub struct Tally {
    pub won: u32,
    pub lost: u32,
    pub drawn: u32,
    pub ticks: Vec<u64>,
}

type Program = Box<dyn FnMut(Frame) -> Option<Vec<Action>>>;

pub fn bundled(name: &str) -> Arc<Arena> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../arenas/{name}.toml"));
    Arc::new(headless::arena(&Template::read(&path, &fs::read(&path).unwrap()).unwrap().arena))
}

/// The first contender has one team, or with no teams one seat. The second has all the rest. Returns
/// the result, and whether the first won.
pub fn bout(
    arena: &Arc<Arena>,
    [first, second]: [Contender; 2],
    seed: u64,
    mut watch: impl FnMut(&Session),
) -> (MatchResult, bool) {
    let sides = if arena.teams.is_empty() { arena.max_players as usize } else { arena.teams.len() };
    let own_side = seed as usize % sides;
    let contender = |seat: usize| if seat % sides == own_side { first } else { second };
    let request = |seat: usize| SeatRequest {
        occupant: match contender(seat) {
            Contender::House(kind) => Occupant::Bot(kind),
            _ => Occupant::External { gaii: format!("program-{seat}") },
        },
        team: arena.teams.get(seat % sides).cloned(),
    };
    let requests = (0..arena.max_players as usize).map(request).collect();
    let (mut session, seats) =
        headless::start(Arc::clone(arena), Identity::new("bout", seed), false, requests).unwrap();
    let mut programs: Vec<(_, Program)> = Vec::new();
    for (index, seat) in seats.iter().enumerate() {
        let own_seed = seed.wrapping_mul(64) + index as u64;
        match contender(index) {
            Contender::House(_) => {}
            Contender::VeteranWithout(mechanic) => {
                let mut bot = HouseBot::veteran_without(mechanic, own_seed);
                programs.push((seat.number, Box::new(move |frame| bot.play(frame))));
            }
            Contender::Simple(style) => {
                let mut bot = SimpleBot::new(style, own_seed);
                programs.push((seat.number, Box::new(move |frame| bot.play(frame))));
            }
        }
    }
    while session.result().is_none() {
        for (number, program) in &mut programs {
            if session.is_awaiting(*number) {
                let actions = program(session.take_frame(*number).unwrap()).unwrap();
                session.submit(*number, Command::new(actions), NOW).unwrap();
            }
        }
        session.play_turn();
        watch(&session);
    }
    let result = session.result().unwrap().clone();
    let has_won = result.winners.contains(&seats[own_side].player_id);
    (result, has_won)
}

pub fn series(
    arena: &Arc<Arena>,
    contenders: [Contender; 2],
    first_seed: u64,
    count: u64,
) -> Tally {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let share = |core: usize| {
        let seeds = (first_seed..first_seed + count).skip(core).step_by(cores);
        seeds.map(|seed| bout(arena, contenders, seed, |_| {})).collect::<Vec<_>>()
    };
    let mut tally = Tally::default();
    thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|core| scope.spawn(move || share(core))).collect();
        for (result, has_won) in threads.into_iter().flat_map(|thread| thread.join().unwrap()) {
            tally.ticks.push(result.ticks);
            match (has_won, result.winners.is_empty()) {
                (true, _) => tally.won += 1,
                (false, true) => tally.drawn += 1,
                (false, false) => tally.lost += 1,
            }
        }
    });
    tally.ticks.sort_unstable();
    tally
}

impl Tally {
    pub fn win_rate(&self) -> f64 {
        f64::from(self.won) / self.ticks.len() as f64
    }

    pub fn median_seconds(&self) -> f64 {
        tickpit_protocol::seconds(self.ticks[self.ticks.len() / 2])
    }
}
