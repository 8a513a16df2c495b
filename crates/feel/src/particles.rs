//! Bursts and emitters, as counts. Where each particle flies is the viewer's business.

use std::collections::VecDeque;

use glam::DVec3;
use tickpit_animator::rounded;
use tickpit_protocol::{TICK_SECONDS, ticks};

use crate::{FeelEmit, Preset, look::file::EmitterCall, recent::Recent, stage::EntityKey};

#[derive(Debug, Default)]
pub(crate) struct Bursts {
    recent: Recent<Burst, 64>,
    pub particles: u64,
}

#[derive(Debug)]
pub(crate) struct Burst {
    pub frame: u64,
    pub entity: Option<EntityKey>,
    pub preset: String,
    pub count: u32,
    pub position: DVec3,
}

impl Bursts {
    pub fn add(&mut self, burst: Burst) {
        self.particles += u64::from(burst.count);
        self.recent.push(burst);
    }

    pub fn total(&self) -> u64 {
        self.recent.total()
    }

    /// `id_of` returns `None` for an entity that is gone.
    pub fn recent(
        &self,
        id_of: impl Fn(EntityKey) -> Option<String>,
    ) -> impl Iterator<Item = FeelEmit> {
        self.recent.numbered().map(move |(seq, burst)| FeelEmit {
            seq,
            frame: burst.frame,
            entity: burst.entity.and_then(&id_of),
            preset: burst.preset.clone(),
            count: burst.count,
            position: rounded(burst.position),
        })
    }
}

#[derive(Debug)]
pub(crate) struct Emitter {
    pub preset: String,
    pub emitted: u64,
    pub live: u32,
    per_tick: f64,
    pool: u32,
    life_ticks: u64,
    /// The fraction of a particle that is carried over to the next tick.
    owed: f64,
    /// When each tick's particles die, and how many they are.
    deaths: VecDeque<(u64, u32)>,
}

impl Emitter {
    pub fn new(call: &EmitterCall, preset: &Preset) -> Self {
        Self {
            preset: call.preset.clone(),
            emitted: 0,
            live: 0,
            per_tick: call.per_second * TICK_SECONDS,
            pool: preset.pool,
            life_ticks: ticks(preset.seconds),
            owed: 0.0,
            deaths: VecDeque::new(),
        }
    }

    pub fn tick(&mut self, frame: u64) {
        const ROUNDING: f64 = 1e-9;
        while let Some((_, count)) = self.deaths.pop_front_if(|(death, _)| *death <= frame) {
            self.live -= count;
        }
        let due = (self.owed + self.per_tick + ROUNDING).floor();
        self.owed += self.per_tick - due;
        let count = (due as u32).min(self.pool - self.live);
        if count > 0 {
            self.deaths.push_back((frame + self.life_ticks, count));
            (self.live, self.emitted) = (self.live + count, self.emitted + u64::from(count));
        }
    }
}
