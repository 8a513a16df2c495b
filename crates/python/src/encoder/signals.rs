//! The `signals` part of an observation: a row for each symbol, after one for any other text.

use std::sync::Arc;

use tickpit_geometry::DVec2;
use tickpit_protocol::Selection;

use super::{Scene, flag, put};

pub const MAX_SYMBOLS: usize = 8;
pub const COLUMNS: [&str; 6] =
    ["heard", "overheard", "placed", "direction_x", "direction_y", "distance"];

/// A symbol goes out as its number, so that any other kind of player can send and read it.
pub fn message_of(symbol: usize) -> Arc<str> {
    symbol.to_string().into()
}

#[derive(Clone, Copy, Default)]
struct Latest {
    /// Since the unit's last action: from its team, and through a hack.
    is_heard: [bool; 2],
    place: Option<DVec2>,
}

#[derive(Clone, Default)]
pub struct Signals([Latest; MAX_SYMBOLS + 1]);

impl Signals {
    pub fn listen(&mut self, seen: &Selection<'_>) {
        let overheard = seen.intercepted_signals.unwrap_or_default();
        for (channel, signals) in [seen.team_signals, overheard].into_iter().enumerate() {
            for signal in signals {
                let symbol = signal.message.parse().ok().filter(|&symbol| symbol <= MAX_SYMBOLS);
                let latest = &mut self.0[symbol.unwrap_or(0)];
                latest.is_heard[channel] = true;
                latest.place = signal.position.map(|at| at.xy()).or(latest.place);
            }
        }
    }

    pub fn mark_old(&mut self) {
        self.0.iter_mut().for_each(|latest| latest.is_heard = [false; 2]);
    }

    pub(super) fn write(&self, scene: &Scene<'_, '_>, out: &mut [f32]) {
        for (row, latest) in out.chunks_exact_mut(COLUMNS.len()).zip(&self.0) {
            put(row, latest.is_heard.map(flag));
            put(&mut row[2..], latest.place.map_or([0.0; 4], |at| scene.toward(at)));
        }
    }
}
