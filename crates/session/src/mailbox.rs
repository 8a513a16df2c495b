//! What gathers for a player between two frames. Each item leaves in exactly one frame.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use tickpit_protocol::{
    ActionResult, IncomingHit, MailList, Notice, NoticeKind, Selection, Signal,
};
use tickpit_sim::Mail;

/// A list that drops its oldest items when it is full, and counts them.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct BoundedList<T> {
    items: VecDeque<T>,
    dropped: usize,
}

impl<T> Default for BoundedList<T> {
    fn default() -> Self {
        Self { items: VecDeque::new(), dropped: 0 }
    }
}

impl<T> BoundedList<T> {
    fn push(&mut self, item: T, capacity: usize) {
        while self.items.len() >= capacity {
            self.items.pop_front();
            self.dropped += 1;
        }
        self.items.push_back(item);
    }

    fn into_list(self, list: MailList, losses: &mut Vec<Notice>) -> Vec<T> {
        if self.dropped > 0 {
            losses.push(mail_lost(list, self.dropped as u64));
        }
        self.items.into()
    }
}

fn mail_lost(list: MailList, count: u64) -> Notice {
    let items = match list {
        MailList::EarlierActionResults => "action results",
        MailList::IncomingHits => "hits",
        MailList::TeamSignals => "team signals",
        MailList::InterceptedSignals => "intercepted signals",
        MailList::Events => "events",
    };
    NoticeKind::MailLost { list, count }.saying(format!(
        "Mailbox full: the {count} oldest {items} were dropped. Read frames more often."
    ))
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Mailbox {
    results: Vec<ActionResult>,
    earlier_results: BoundedList<ActionResult>,
    events: BoundedList<String>,
    /// Its losses are not reported apart: each notice that it drops has had its line dropped from
    /// `events`, which reports that.
    notices: BoundedList<Notice>,
    hits: BoundedList<IncomingHit>,
    team_signals: BoundedList<Signal>,
    intercepted_signals: BoundedList<Signal>,
}

/// How many items each list holds in an arena of this many players.
pub(crate) fn capacity(players: usize) -> usize {
    (4 * players).max(256)
}

impl Mailbox {
    pub fn put(&mut self, mail: Mail, capacity: usize) {
        match mail {
            Mail::Notice(notice) => {
                self.events.push(notice.text.clone(), capacity);
                self.notices.push(notice, capacity);
            }
            Mail::Line(line) => self.events.push(line, capacity),
            Mail::Hit(hit) => self.hits.push(hit, capacity),
            Mail::TeamSignal(signal) => self.team_signals.push(signal, capacity),
            Mail::InterceptedSignal(signal) => self.intercepted_signals.push(signal, capacity),
            Mail::Results(results) => {
                for earlier in std::mem::replace(&mut self.results, results) {
                    self.earlier_results.push(earlier, capacity);
                }
            }
        }
    }

    pub fn count_dropped(&mut self, list: MailList, count: usize) {
        *match list {
            MailList::EarlierActionResults => &mut self.earlier_results.dropped,
            MailList::IncomingHits => &mut self.hits.dropped,
            MailList::TeamSignals => &mut self.team_signals.dropped,
            MailList::InterceptedSignals => &mut self.intercepted_signals.dropped,
            MailList::Events => &mut self.events.dropped,
        } += count;
    }

    pub fn has_dropped(&self) -> bool {
        self.earlier_results.dropped
            + self.hits.dropped
            + self.team_signals.dropped
            + self.intercepted_signals.dropped
            + self.events.dropped
            > 0
    }

    pub fn is_empty(&self) -> bool {
        let Self {
            results,
            earlier_results,
            events,
            notices,
            hits,
            team_signals,
            intercepted_signals,
        } = self;
        results.is_empty()
            && earlier_results.items.is_empty()
            && events.items.is_empty()
            && notices.items.is_empty()
            && hits.items.is_empty()
            && team_signals.items.is_empty()
            && intercepted_signals.items.is_empty()
    }

    pub fn into_lists(self) -> MailLists {
        let mut losses = Vec::new();
        let mut lists = MailLists {
            results: self.results,
            earlier_results: self
                .earlier_results
                .into_list(MailList::EarlierActionResults, &mut losses),
            hits: self.hits.into_list(MailList::IncomingHits, &mut losses),
            team_signals: self.team_signals.into_list(MailList::TeamSignals, &mut losses),
            intercepted_signals: self
                .intercepted_signals
                .into_list(MailList::InterceptedSignals, &mut losses),
            events: self.events.into_list(MailList::Events, &mut losses),
            notices: self.notices.items.into(),
        };
        lists.events.extend(losses.iter().map(|loss| loss.text.clone()));
        lists.notices.append(&mut losses);
        lists
    }
}

/// The mail of one frame.
#[derive(Clone, Default)]
pub(crate) struct MailLists {
    results: Vec<ActionResult>,
    earlier_results: Vec<ActionResult>,
    events: Vec<String>,
    notices: Vec<Notice>,
    hits: Vec<IncomingHit>,
    team_signals: Vec<Signal>,
    intercepted_signals: Vec<Signal>,
}

impl MailLists {
    #[inline]
    pub fn lend_to<'a>(&'a self, seen: &mut Selection<'a>) {
        seen.action_results = &self.results;
        seen.earlier_action_results = &self.earlier_results;
        seen.events = &self.events;
        seen.notices = &self.notices;
        seen.incoming_hits = &self.hits;
        seen.team_signals = &self.team_signals;
        if !self.intercepted_signals.is_empty() {
            seen.intercepted_signals = Some(&self.intercepted_signals);
        }
    }
}
