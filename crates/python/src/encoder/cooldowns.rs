//! The `cooldowns` part of an observation. No frame has them, so they are counted from the results of
//! the unit's own commands.

use tickpit_protocol::{
    ActionType, AgentStats, KICK_COOLDOWN_SECONDS, SIPHON_COOLDOWN_SECONDS, Selection, ticks,
};

pub const COLUMNS: [&str; 3] = ["project", "siphon", "kick"];
const ACTIONS: [ActionType; 3] = [ActionType::Project, ActionType::Siphon, ActionType::Kick];

/// For each of [`ACTIONS`], the tick at which it is ready and the length of its cooldown.
#[derive(Clone, Default)]
pub struct Cooldowns([(u64, u64); 3]);

impl Cooldowns {
    /// A command runs at the tick of the frame before the one that has its results.
    pub fn note(&mut self, seen: &Selection<'_>, stats: &AgentStats, earlier_tick: u64) {
        let seconds =
            [stats.project_cooldown_seconds, SIPHON_COOLDOWN_SECONDS, KICK_COOLDOWN_SECONDS];
        for result in seen.earlier_action_results.iter().chain(seen.action_results) {
            if let Some(index) = index_of(result.action_type).filter(|_| result.success) {
                let length = ticks(seconds[index]);
                self.0[index] = (earlier_tick + length, length);
            }
        }
        // A unit comes back with a new weapon.
        if !seen.me.alive {
            self.0[..2].fill((0, 0));
        }
    }

    pub fn is_ready(&self, action: ActionType, tick: u64) -> bool {
        index_of(action).is_none_or(|index| self.0[index].0 <= tick)
    }

    /// The share of each cooldown that is left.
    pub fn row(&self, tick: u64) -> [f64; COLUMNS.len()] {
        self.0.map(|(ready, length)| ready.saturating_sub(tick) as f64 / length.max(1) as f64)
    }
}

fn index_of(action: ActionType) -> Option<usize> {
    ACTIONS.iter().position(|&each| each == action)
}
