//! What is kept for those who watch, and only while they do. None of it is part of the match.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use tickpit_protocol::{Error, Frame, FrameOptions, RanCommand, TilesMode, TimedEvent};
use tickpit_sim::{Execute, Mail, TileCursor, UnitId, World};

use crate::{PlayerNumber, Session, frames::NewParts, mailbox::Mailbox};

/// A long run of steps leaves only its latest events and commands.
const MAX_KEPT: usize = 256;

#[derive(Clone, Default)]
pub(crate) struct Audience {
    /// None while there is no spectator.
    events: Option<VecDeque<TimedEvent>>,
    onlookers: BTreeMap<u64, Onlooker>,
}

/// Someone who sees what one seat does, with a mailbox of their own.
#[derive(Clone, Default)]
struct Onlooker {
    /// The unit that it follows. `None` between a rematch and the onlooker's next frame.
    unit: Option<UnitId>,
    mailbox: Mailbox,
    commands: VecDeque<RanCommand>,
    tiles: TileCursor,
    baseline: Option<Arc<str>>,
}

fn keep_latest<T>(kept: &mut VecDeque<T>, more: impl Iterator<Item = T>) {
    kept.extend(more);
    kept.drain(..kept.len().saturating_sub(MAX_KEPT));
}

impl Audience {
    pub fn note_events(&mut self, world: &World) {
        if let Some(events) = &mut self.events {
            keep_latest(
                events,
                world.events().map(|event| TimedEvent { tick: world.tick(), event }),
            );
        }
    }

    pub fn copy_to_onlookers(&mut self, unit: UnitId, mail: &Mail, capacity: usize) {
        for onlooker in self.onlookers.values_mut().filter(|it| it.unit == Some(unit)) {
            onlooker.mailbox.put(mail.clone(), capacity);
        }
    }

    pub fn note_commands(&mut self, inputs: &[Execute], tick: u64) {
        for Onlooker { unit, commands, .. } in self.onlookers.values_mut() {
            let own = inputs.iter().filter(|input| Some(input.unit) == *unit).cloned();
            let ran = |Execute { command_id, actions, debug, .. }| RanCommand {
                tick,
                command_id,
                actions,
                debug,
            };
            keep_latest(commands, own.map(ran));
        }
    }

    /// A rematch has a new map, and may seat its players in another order.
    pub fn reset(&mut self) {
        self.onlookers.values_mut().for_each(|onlooker| *onlooker = Onlooker::default());
    }
}

impl Session {
    /// Forgets the events so far, and says whether to keep those to come.
    pub fn keep_events(&mut self, is_wanted: bool) {
        self.audience.events = is_wanted.then(VecDeque::new);
        self.public_mut().audience.events = is_wanted.then(VecDeque::new);
    }

    pub fn kept_events(&self) -> Vec<TimedEvent> {
        self.audience.events.iter().flatten().cloned().collect()
    }

    /// What a seat sees now, and its mail and commands since this onlooker last asked. It leaves the
    /// seat's own mailbox and tile cursors alone.
    pub fn onlooker_frame(
        &mut self,
        onlooker: u64,
        player: PlayerNumber,
    ) -> Result<(Frame, Vec<RanCommand>), Error> {
        let unit = self.unit_of(player)?;
        let options =
            FrameOptions { tiles: TilesMode::Delta, action_debug: true, contact_feedback: true };
        let revision = Arc::clone(self.baseline_revision_of(unit));
        let onlooker = self.audience.onlookers.entry(onlooker).or_default();
        onlooker.unit = Some(unit);
        let seen = std::mem::replace(&mut onlooker.tiles, self.world.tile_cursor(unit));
        let has_baseline = onlooker.baseline.replace(revision) == onlooker.baseline;
        let commands = std::mem::take(&mut onlooker.commands).into();
        let parts = NewParts {
            frame_id: None,
            mail: std::mem::take(&mut onlooker.mailbox).into_lists(),
            tiles: self.world.tiles_since(unit, seen),
            baseline: (!has_baseline).then(|| Box::new(self.baseline_of(unit))),
        };
        Ok((self.lend_frame(unit, options, &parts, |frame| frame.to_frame()), commands))
    }

    /// If that onlooker asks again, it gets all that a first frame has.
    pub fn forget_onlooker(&mut self, onlooker: u64) {
        self.audience.onlookers.remove(&onlooker);
        self.public_mut().audience.onlookers.remove(&onlooker);
    }
}
