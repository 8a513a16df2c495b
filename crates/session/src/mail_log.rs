//! A seat's recent mail, sent or not, for a client that says which frame it read last.
//!
//! Each item is stamped with the lowest id that a frame which holds it can have. Those ids follow from
//! the journal (see `frame_ids.rs`), so after a restart the same mail has the same stamps, and nothing
//! need be stored when a frame is sent.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use tickpit_protocol::MailList;
use tickpit_sim::Mail;

use crate::mailbox::Mailbox;

/// Mail that has been sent is kept for at least this many more frames.
const KEPT_FRAMES: usize = 128;
const FRAMES_PER_MILESTONE: usize = 16;
/// The log holds this many times as many items as one list of a mailbox.
const MAILBOXES: usize = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct MailLog {
    items: VecDeque<(u64, Mail)>,
    losses: Vec<Loss>,
    /// The ids of evenly spaced frames, oldest first. The last was sent `frames_since` frames ago.
    milestones: [u64; KEPT_FRAMES / FRAMES_PER_MILESTONE],
    frames_since: usize,
}

/// What has been dropped of one list.
#[derive(Clone, Serialize, Deserialize)]
struct Loss {
    list: MailList,
    last_stamp: u64,
    /// How many have been dropped since the last frame.
    count: usize,
}

impl MailLog {
    pub fn put(&mut self, stamp: u64, mail: Mail, list_capacity: usize) {
        while self.items.len() >= MAILBOXES * list_capacity {
            self.drop_oldest();
        }
        self.items.push_back((stamp, mail));
    }

    /// All that came after this frame. It counts what is past keeping as dropped.
    pub fn after(&self, frame_id: u64) -> Mailbox {
        let mut mailbox = Mailbox::default();
        let first = self.items.partition_point(|(stamp, _)| *stamp <= frame_id);
        self.items.range(first..).for_each(|(_, mail)| mailbox.put(mail.clone(), usize::MAX));
        for loss in self.losses.iter().filter(|loss| loss.last_stamp > frame_id) {
            mailbox.count_dropped(loss.list, loss.count.max(1));
        }
        mailbox
    }

    pub fn note_frame(&mut self, frame_id: u64) {
        self.frames_since += 1;
        if self.frames_since == FRAMES_PER_MILESTONE {
            while self.items.front().is_some_and(|(stamp, _)| *stamp <= self.milestones[0]) {
                self.drop_oldest();
            }
            (self.milestones[0], self.frames_since) = (frame_id, 0);
            self.milestones.rotate_left(1);
            // A burst may have grown it.
            self.items.shrink_to(4 * self.items.len().max(16));
        }
        self.losses.iter_mut().for_each(|loss| loss.count = 0);
    }

    /// For mail up to this stamp that this log never had.
    pub fn note_gap(&mut self, last_stamp: u64) {
        self.note_loss(MailList::Events, last_stamp, 1);
    }

    fn drop_oldest(&mut self) {
        let Some((stamp, mail)) = self.items.pop_front() else { return };
        let (list, count) = match mail {
            Mail::Notice(_) | Mail::Line(_) => (MailList::Events, 1),
            Mail::Results(results) => (MailList::EarlierActionResults, results.len()),
            Mail::Hit(_) => (MailList::IncomingHits, 1),
            Mail::TeamSignal(_) => (MailList::TeamSignals, 1),
            Mail::InterceptedSignal(_) => (MailList::InterceptedSignals, 1),
        };
        self.note_loss(list, stamp, count);
    }

    fn note_loss(&mut self, list: MailList, last_stamp: u64, count: usize) {
        match self.losses.iter_mut().find(|loss| loss.list == list) {
            Some(loss) => (loss.last_stamp, loss.count) = (last_stamp, loss.count + count),
            None => self.losses.push(Loss { list, last_stamp, count }),
        }
    }
}
