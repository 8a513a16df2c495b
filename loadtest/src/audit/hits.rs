//! Each shot that strikes a unit is reported to it once. A shooter that sees its shot hit tells the
//! target's audit so, by a way that the server has no part in.

use std::{collections::VecDeque, ops::RangeInclusive, sync::Arc};

use parking_lot::{Mutex, MutexGuard};
use tickpit_protocol::{IncomingHit, NoticeKind};

use super::{Finding, Violation};
use crate::frames::Mail;

const REMEMBERED_HITS: usize = 256;

/// Hits that one shooter dealt to one target, at some time in these ticks.
struct Dealt {
    count: usize,
    ticks: RangeInclusive<u64>,
}

/// For each seat of a match, its player id and the hits that it should be told of.
pub(crate) struct DealtHits(Vec<(Arc<str>, Mutex<Vec<Dealt>>)>);

impl DealtHits {
    pub fn new(player_ids: impl Iterator<Item = Arc<str>>) -> Arc<Self> {
        Arc::new(Self(player_ids.map(|id| (id, Mutex::default())).collect()))
    }

    pub fn audit_for(self: &Arc<Self>, seat: usize) -> HitAudit {
        HitAudit { dealt: Arc::clone(self), seat, received: VecDeque::new() }
    }

    fn owed_to(&self, seat: usize) -> MutexGuard<'_, Vec<Dealt>> {
        self.0[seat].1.lock()
    }
}

pub(crate) struct HitAudit {
    dealt: Arc<DealtHits>,
    seat: usize,
    received: VecDeque<IncomingHit>,
}

impl HitAudit {
    pub(super) fn read(&mut self, mail: &Mail, earlier_tick: u64, found: &mut Vec<Finding>) {
        let tick = mail.tick;
        for (seat, (id, _)) in self.dealt.0.iter().enumerate().filter(|_| !mail.notices.is_empty())
        {
            let is_on_it = |it: &&NoticeKind| matches!(it, NoticeKind::ShotHit { target_id } if target_id == id);
            let count = mail.notices.iter().filter(is_on_it).count();
            if count > 0 {
                self.dealt.owed_to(seat).push(Dealt { count, ticks: earlier_tick..=tick });
            }
        }
        found.extend(mail.hits.iter().map(|hit| match self.received.contains(hit) {
            false => Finding::HitArrived,
            true => Finding::Broken(
                Violation::HitRepeated,
                format!("the hit of tick {} came again at tick {tick}", hit.tick),
            ),
        }));
        self.received.extend(mail.hits.iter().cloned());

        let oldest_known = self
            .received
            .front()
            .filter(|_| self.received.len() >= REMEMBERED_HITS)
            .map(|hit| hit.tick);
        for Dealt { count, ticks } in
            self.dealt.owed_to(self.seat).extract_if(.., |it| *it.ticks.end() <= tick)
        {
            let came = self.received.iter().filter(|hit| ticks.contains(&hit.tick)).count();
            if came < count && oldest_known < Some(*ticks.start()) {
                let what = format!("a shot hit it by tick {}, and it was never told", ticks.end());
                found.push(Finding::Broken(Violation::HitMissing, what));
            }
        }
        self.received.drain(..self.received.len().saturating_sub(REMEMBERED_HITS));
    }
}
