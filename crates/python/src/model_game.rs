//! A match in this process whose seats a language model plays, through the tools that MCP has.

use std::{
    future::{poll_fn, ready},
    ops::RangeInclusive,
    sync::Arc,
    task::Poll,
};

use futures_util::{FutureExt, future::BoxFuture};
use parking_lot::Mutex;
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use serde_json::{Value, json};
use tickpit_arena::Arena;
use tickpit_protocol::{BotKind, Command, CommandId, Error, Frame, MatchResult};
use tickpit_session::{
    PlayerNumber,
    headless::{self, NOW, Occupant, SeatRequest},
};
use tickpit_tools::{Answer, Call, HOW_TO_PLAY, Link, LinkError, Seat, rules_tool, seat_tools};

use crate::{arenas::ArenaSource, bad_value, local_match::LocalMatch};

const RULES: &str = include_str!("../../../docs/rules.md");

/// As MCP's `join` takes.
const TURN_SECONDS: RangeInclusive<f64> = 0.05..=5.0;

struct Table {
    played: LocalMatch,
    models: Vec<PlayerNumber>,
}

impl Table {
    /// Plays a turn, unless the match is over or waits for a model.
    fn play_turn_if_due(&mut self) -> bool {
        let session = &self.played.session;
        let is_due =
            session.result().is_none() && !self.models.iter().any(|&it| session.is_awaiting(it));
        if is_due {
            self.played.play_turn();
        }
        is_due
    }
}

struct LocalLink {
    table: Arc<Mutex<Table>>,
    number: PlayerNumber,
}

fn answer<T: Send + 'static>(outcome: Result<T, Error>) -> Call<'static, T> {
    let refusal = |error: Error| LinkError {
        code: Some(error.code),
        advice: format!("{error}\nNothing was sent. Fix the arguments and call again."),
    };
    ready(outcome.map_err(refusal)).boxed()
}

impl Link for LocalLink {
    fn frame_after(&mut self, _: u64) -> Call<'_, Frame> {
        answer(self.table.lock().played.session.take_frame(self.number))
    }

    fn send(&mut self, command: Command) -> Call<'_, CommandId> {
        answer(self.table.lock().played.session.submit(self.number, command, NOW))
    }

    fn result(&mut self) -> Call<'_, Option<MatchResult>> {
        answer(Ok(self.table.lock().played.session.result().cloned()))
    }

    /// While another model thinks, this is pending once. [`Game::poll`] is then called again.
    fn pause(&mut self, _: u32) -> BoxFuture<'_, ()> {
        let mut is_ready = self.table.lock().play_turn_if_due();
        poll_fn(move |_| {
            if std::mem::replace(&mut is_ready, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .boxed()
    }
}

enum Occupied {
    Idle(Box<Seat>),
    InCall(BoxFuture<'static, (Box<Seat>, Answer)>),
    Left,
}

#[pyclass(module = "tickpit._native", frozen)]
pub struct Game {
    table: Arc<Mutex<Table>>,
    seats: Vec<Mutex<Occupied>>,
}

#[pymethods]
impl Game {
    /// The model has every seat of a scenario. In any other arena it has one, which the seed picks, and
    /// house bots have the rest.
    #[new]
    fn new(
        source: &ArenaSource,
        seed: u64,
        opponent: Option<&str>,
        turn_seconds: Option<f64>,
    ) -> PyResult<Self> {
        if turn_seconds.is_some_and(|seconds| !TURN_SECONDS.contains(&seconds)) {
            let (least, most) = TURN_SECONDS.into_inner();
            return Err(bad_value(format!("turn_seconds is out of range; give {least} to {most}")));
        }
        let arena = source.arena.clone().for_slow_players(turn_seconds);
        let arena = arena.map_err(|why| bad_value(format!("turn_seconds: {why}")))?;
        let opponent = opponent.map(str::parse).transpose().map_err(bad_value)?;
        let requests = seat_requests(&arena, seed, opponent.unwrap_or(arena.filler()));
        let (played, models) =
            LocalMatch::start(Arc::new(headless::arena(&arena)), seed, true, requests)
                .map_err(bad_value)?;
        let table = Arc::new(Mutex::new(Table { played, models: models.clone() }));
        let seat = |number| {
            let link = Box::new(LocalLink { table: Arc::clone(&table), number });
            let welcome = format!("You have a seat in {}.", arena.name);
            let taken = Seat::take(link, welcome).now_or_never().ok_or("no frame came")??;
            Ok(Mutex::new(Occupied::Idle(Box::new(taken))))
        };
        let seats = models.into_iter().map(seat).collect::<Result<_, String>>();
        Ok(Self { seats: seats.map_err(bad_value)?, table })
    }

    #[classattr]
    const HOW_TO_PLAY: &'static str = HOW_TO_PLAY;

    /// Each tool's name, description, and the schema of its arguments as JSON.
    #[staticmethod]
    fn tools() -> Vec<(&'static str, &'static str, String)> {
        let tools = [rules_tool()].into_iter().chain(seat_tools());
        tools.map(|it| (it.name, it.description, json!(it.input_schema).to_string())).collect()
    }

    /// The player id of each of the model's seats.
    #[getter]
    fn player_ids(&self) -> Vec<String> {
        self.table.lock().models.iter().map(|number| number.player_id().to_string()).collect()
    }

    #[getter]
    fn tick(&self) -> u64 {
        self.table.lock().played.session.tick()
    }

    fn is_down(&self, seat: usize) -> PyResult<bool> {
        let occupied = self.seat(seat)?.lock();
        Ok(matches!(&*occupied, Occupied::Idle(seat) if !seat.frame().observation.me.alive))
    }

    /// Begins a tool call, which `poll` then carries on.
    fn begin(&self, seat: usize, tool: String, arguments_json: &str) -> PyResult<()> {
        // Python writes `NaN`, which is no JSON. As text, it gets the refusal of any unreadable call.
        let arguments = serde_json::from_str(arguments_json).unwrap_or(Value::from(arguments_json));
        let mut occupied = self.seat(seat)?.lock();
        let Occupied::Idle(mut seat) = std::mem::replace(&mut *occupied, Occupied::Left) else {
            return Err(PyRuntimeError::new_err("the seat is in a call, or has been left"));
        };
        let call = async move {
            let answer = match &*tool {
                "rules" => tickpit_tools::rules(RULES, arguments),
                _ => seat.call(&tool, arguments).await,
            };
            (seat, answer)
        };
        *occupied = Occupied::InCall(call.boxed());
        Ok(())
    }

    /// Whether the call went well, and its text. `None` while it waits for another seat.
    fn poll(&self, seat: usize) -> PyResult<Option<(bool, String)>> {
        let mut occupied = self.seat(seat)?.lock();
        let Occupied::InCall(call) = &mut *occupied else {
            return Err(PyRuntimeError::new_err("the seat is in no call"));
        };
        Ok(call.now_or_never().map(|(seat, answer)| {
            *occupied = Occupied::Idle(seat);
            answer.map_or_else(|text| (false, text), |output| (true, output.text))
        }))
    }

    /// Gives a seat up. Once no model is left, the house bots finish the match.
    fn leave(&self, seat: usize) -> PyResult<()> {
        *self.seat(seat)?.lock() = Occupied::Left;
        let mut table = self.table.lock();
        let number = table.models[seat];
        if table.played.session.result().is_none() {
            table.played.session.leave(number, NOW).map_err(bad_value)?;
        }
        let is_deserted = self.seats.iter().all(|it| matches!(*it.lock(), Occupied::Left));
        while is_deserted && table.play_turn_if_due() {}
        Ok(())
    }

    fn result_json(&self) -> PyResult<Option<String>> {
        self.table.lock().played.result_json()
    }

    fn replay(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| self.table.lock().played.replay())
    }
}

impl Game {
    fn seat(&self, index: usize) -> PyResult<&Mutex<Occupied>> {
        self.seats.get(index).ok_or_else(|| bad_value(format!("there is no seat {index}")))
    }
}

fn seat_requests(arena: &Arena, seed: u64, opponent: BotKind) -> Vec<SeatRequest> {
    let seats = u64::from(arena.max_players);
    let request = |index: u64| SeatRequest {
        occupant: match arena.is_scenario() || seed % seats == index {
            true => Occupant::External { gaii: format!("model-{}", index + 1) },
            false => Occupant::Bot(opponent),
        },
        team: arena.seats.get(index as usize).and_then(|seat| seat.team.clone()),
    };
    (0..seats).map(request).collect()
}
