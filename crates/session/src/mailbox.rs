//! What gathers for a player between two frames. Each item leaves in exactly one frame.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use tickpit_protocol::{ActionResult, IncomingHit, Observation, Signal};
use tickpit_sim::Notice;

/// A list that drops its oldest items when it is full, and counts them.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Bounded<T> {
    items: VecDeque<T>,
    dropped: usize,
}

impl<T> Default for Bounded<T> {
    fn default() -> Self {
        Self { items: VecDeque::new(), dropped: 0 }
    }
}

impl<T> Bounded<T> {
    fn push(&mut self, item: T, capacity: usize) {
        while self.items.len() >= capacity {
            self.items.pop_front();
            self.dropped += 1;
        }
        self.items.push_back(item);
    }

    fn into_list(self, name: &str, losses: &mut Vec<String>) -> Vec<T> {
        if self.dropped > 0 {
            let count = self.dropped;
            losses.push(format!(
                "Mailbox full: the {count} oldest {name} were dropped. Read frames more often."
            ));
        }
        self.items.into()
    }
}

impl<T> From<Vec<T>> for Bounded<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items: items.into(), dropped: 0 }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Mailbox {
    results: Vec<ActionResult>,
    earlier_results: Bounded<ActionResult>,
    events: Bounded<String>,
    hits: Bounded<IncomingHit>,
    team_signals: Bounded<Signal>,
    intercepted_signals: Bounded<Signal>,
}

/// How many items each list holds in an arena of this many players.
pub(crate) fn capacity(players: usize) -> usize {
    (4 * players).max(256)
}

impl Mailbox {
    pub fn put(&mut self, notice: Notice, capacity: usize) {
        match notice {
            Notice::Event(line) => self.events.push(line, capacity),
            Notice::Hit(hit) => self.hits.push(hit, capacity),
            Notice::TeamSignal(signal) => self.team_signals.push(signal, capacity),
            Notice::InterceptedSignal(signal) => self.intercepted_signals.push(signal, capacity),
            Notice::Results(results) => {
                for earlier in std::mem::replace(&mut self.results, results) {
                    self.earlier_results.push(earlier, capacity);
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        let Self { results, earlier_results, events, hits, team_signals, intercepted_signals } =
            self;
        results.is_empty()
            && earlier_results.items.is_empty()
            && events.items.is_empty()
            && hits.items.is_empty()
            && team_signals.items.is_empty()
            && intercepted_signals.items.is_empty()
    }

    pub fn empty_into(self, observation: &mut Observation) {
        let mut losses = Vec::new();
        observation.action_results = self.results;
        observation.earlier_action_results =
            self.earlier_results.into_list("action results", &mut losses);
        observation.incoming_hits = self.hits.into_list("hits", &mut losses);
        observation.team_signals = self.team_signals.into_list("team signals", &mut losses);
        let intercepted = self.intercepted_signals.into_list("intercepted signals", &mut losses);
        if !intercepted.is_empty() {
            observation.intercepted_signals = Some(intercepted);
        }
        observation.events = self.events.into_list("events", &mut losses);
        observation.events.append(&mut losses);
    }

    /// Takes the lists back out of a frame that has been encoded.
    pub fn salvaged_from(observation: Observation) -> Self {
        Self {
            results: observation.action_results,
            earlier_results: observation.earlier_action_results.into(),
            events: observation.events.into(),
            hits: observation.incoming_hits.into(),
            team_signals: observation.team_signals.into(),
            intercepted_signals: observation.intercepted_signals.unwrap_or_default().into(),
        }
    }
}
