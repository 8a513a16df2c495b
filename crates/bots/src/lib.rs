//! House bots: frames in, commands out.
//!
//! This crate cannot name the simulation, so a bot knows just what any player knows. Given the same
//! seed and frames, a bot gives the same commands on every machine.

mod brains;
mod memory;
mod mirror;
mod orders;
mod sense;
mod skills;
mod veteran;

use std::sync::Arc;

pub use brains::describe;
use brains::{AnyBrain, Brain};
use memory::Memory;
use mirror::Mirror;
use orders::Orders;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sense::Sense;
use serde::{Deserialize, Serialize};
use tickpit_protocol::{
    Action, Baseline, BotKind, Frame, IncomingHit, Phase, Signal, seconds, ticks,
};
pub use veteran::Mechanic;

/// Off the lockstep clock a bot acts this often, so that it plays alike on every clock.
const REACTION_SECONDS: f64 = 0.25;

type SeededRng = ChaCha8Rng;

#[derive(Clone, Serialize, Deserialize)]
pub struct HouseBot {
    kind: BotKind,
    brain: AnyBrain,
    rng: SeededRng,
    /// The match that its memory is of.
    session_id: Option<Arc<str>>,
    baseline: Option<Box<Baseline>>,
    mirror: Mirror,
    memory: Memory,
    /// What has arrived since its last decision.
    hits: Vec<IncomingHit>,
    signals: Vec<Signal>,
    next_decision_tick: u64,
    turn_answered: Option<u64>,
    lacks: Option<Mechanic>,
}

impl HouseBot {
    pub fn new(kind: BotKind, seed: u64) -> Self {
        Self {
            kind,
            brain: brains::of_kind(kind),
            rng: SeededRng::seed_from_u64(seed),
            session_id: None,
            baseline: None,
            mirror: Mirror::default(),
            memory: Memory::default(),
            hits: Vec::new(),
            signals: Vec::new(),
            next_decision_tick: 0,
            turn_answered: None,
            lacks: None,
        }
    }

    /// A `veteran` that does without one mechanic, to measure what that mechanic is worth in an arena.
    pub fn veteran_without(mechanic: Mechanic, seed: u64) -> Self {
        Self { lacks: Some(mechanic), ..Self::new(BotKind::Veteran, seed) }
    }

    /// Reseeds its random draws. It keeps all that it has learnt.
    pub fn reseed(&mut self, seed: u64) {
        self.rng = SeededRng::seed_from_u64(seed);
    }

    /// Whether a frame of this tick and lockstep turn could get a command. A host that builds the
    /// frames itself need build no others.
    pub fn is_due(&self, tick: u64, turn: Option<u64>) -> bool {
        if turn.is_some() { turn != self.turn_answered } else { tick >= self.next_decision_tick }
    }

    /// Takes in a frame, with `tiles` as `delta` or `all`, and returns a command if one is due.
    pub fn play(&mut self, mut frame: Frame) -> Option<Vec<Action>> {
        self.remember(&mut frame);
        if !self.is_due(frame.state.tick, frame.state.turn) {
            return None;
        }
        let turn_seconds = self.baseline.as_ref()?.turn_seconds;
        self.decide(&frame, turn_seconds.unwrap_or(REACTION_SECONDS))
    }

    /// Returns a command for the frame that it [remembered](Self::remember) last, due or not, unless
    /// its unit cannot act. The next will be asked for after this interval.
    pub fn decide(&mut self, frame: &Frame, interval_seconds: f64) -> Option<Vec<Action>> {
        let baseline = self.baseline.as_ref()?;
        let (state, observation) = (&frame.state, &frame.observation);
        if state.phase != Phase::Live || !observation.me.alive {
            return None;
        }
        self.next_decision_tick = state.tick + ticks(interval_seconds);
        self.turn_answered = state.turn;
        let sense = Sense {
            observation,
            stats: &baseline.agent_stats,
            tow: &baseline.tow_params,
            map: self.memory.map(),
            memory: &self.memory,
            hits: &self.hits,
            signals: &self.signals,
            now_seconds: seconds(state.tick),
            interval_seconds,
            baseline,
            keep_out: &[],
            pace: None,
            mirror: self.mirror,
            lacks: self.lacks,
        };
        let mut orders = Orders::default();
        self.brain.decide(&sense, &mut self.rng, &mut orders);
        self.hits.clear();
        self.signals.clear();
        let mut actions = orders.into_command(&observation.arena.allowed_actions);
        actions.iter_mut().for_each(|action| self.mirror.restore(action));
        Some(actions)
    }

    /// Takes in a frame, and leaves it as the bot sees it, which may be flipped.
    pub fn remember(&mut self, frame: &mut Frame) {
        self.baseline = frame.arena_baseline.take().or(self.baseline.take());
        let Some(baseline) = &self.baseline else { return };
        if self.session_id.as_ref() != Some(&frame.state.session_id) {
            self.session_id = Some(frame.state.session_id.clone());
            self.brain = brains::of_kind(self.kind);
            self.memory = Memory::new(baseline);
            self.mirror = Mirror {
                flips_x: self.rng.random(),
                flips_y: self.rng.random(),
                map_size: self.memory.map().size(),
            };
            (self.next_decision_tick, self.turn_answered) = (0, None);
        }
        self.mirror.reflect(&mut frame.observation);
        self.memory.learn(&frame.observation);
        self.hits.extend_from_slice(&frame.observation.incoming_hits);
        let overheard = frame.observation.intercepted_signals.iter().flatten();
        self.signals.extend(frame.observation.team_signals.iter().chain(overheard).cloned());
    }
}
