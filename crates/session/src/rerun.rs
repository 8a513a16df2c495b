//! A finished match simulated again, to give any seat's frame at any tick.
//!
//! One pass goes through the recording once, checks it, and keeps copies of the session along the way.
//! A seek starts a second pass from the nearest copy.

use std::sync::Arc;

use tickpit_arena::Arena;
use tickpit_journal::{Entry, JournalError, Playback, Recording};
use tickpit_protocol::{Error, ErrorCode, Frame, FrameOptions, TICKS_PER_SECOND, TilesMode};
use tickpit_sim::{TileCursor, World};

use crate::{Session, frames::NewParts, mailbox::Mailbox};

const CHECKPOINT_TICKS: u64 = 10 * TICKS_PER_SECOND;
const MAX_CHECKPOINTS: usize = 64;
/// A large match keeps fewer checkpoints, so that they come to about this much.
const CHECKPOINTS_BYTES: usize = 64 << 20;
const BYTES_PER_UNIT: usize = 4096;
const BYTES_PER_KNOWN_TILE: usize = 6;

/// Opens the same bytes each time.
pub type OpenRecording = Box<dyn Fn() -> Result<Recording<'static>, JournalError> + Send>;

pub struct Rerun {
    open: OpenRecording,
    loader: Pass,
    /// A stranger's entries reach a session only after this has taken them.
    checker: Option<Playback>,
    /// The tick of each frame that the loader has reached.
    frame_ticks: Vec<u64>,
    checkpoints: Vec<Checkpoint>,
    checkpoint_ticks: u64,
    reader: Option<Pass>,
}

/// A match at a moment at which its seats got frames: between two steps, or in lockstep two turns.
#[derive(Clone)]
struct Checkpoint {
    session: Session,
    /// How many frames came before this one.
    frame: usize,
    /// The recording's position after the last entry that the session has carried out.
    position: u64,
}

struct Pass {
    at: Checkpoint,
    recording: Recording<'static>,
    /// The step that leads on from this frame. `None` at the end.
    next_step: Option<Entry>,
}

/// What one reader of a seat's frames has been given.
#[derive(Default)]
pub struct RerunCursor {
    tiles: TileCursor,
    baseline: Option<Arc<str>>,
}

impl Rerun {
    pub fn new(open: OpenRecording) -> Result<Self, JournalError> {
        let recording = open()?;
        let mut checker =
            (!recording.is_trusted()).then(|| Playback::new(&recording)).transpose()?;
        let session = Session::from_header(&recording.header, recording.header.arena()?)?;
        let at = Checkpoint { session, frame: 0, position: recording.position() };
        let loader = Pass::begin(at, recording, checker.as_mut())?;
        Ok(Self {
            open,
            checker,
            frame_ticks: vec![loader.at.session.tick()],
            checkpoints: vec![loader.at.clone()],
            checkpoint_ticks: CHECKPOINT_TICKS,
            loader,
            reader: None,
        })
    }

    pub fn arena(&self) -> &Arena {
        self.loader.at.session.arena()
    }

    /// Whether a seek to this tick would be quick. A recording has a hash each second, so the
    /// loader must be that much further for the frame to be known as right.
    pub fn has_loaded(&self, tick: u64) -> bool {
        self.loader.next_step.is_none()
            || self.loader.at.session.tick() > tick.saturating_add(TICKS_PER_SECOND)
    }

    /// Loads one more frame. After an error the rerun is of no more use.
    pub fn load_more(&mut self) -> Result<(), JournalError> {
        if !self.loader.next_frame(self.checker.as_mut())? {
            return Ok(());
        }
        let Checkpoint { session, .. } = &self.loader.at;
        self.frame_ticks.push(session.tick());
        let latest = self.checkpoints.last().map_or(0, |it| it.session.tick());
        if session.tick() >= latest + self.checkpoint_ticks {
            let map = session.world.map();
            let tiles = map.width() as usize * map.height() as usize;
            let bytes =
                session.seats.len().max(1) * (BYTES_PER_UNIT + tiles * BYTES_PER_KNOWN_TILE);
            self.checkpoints.push(self.loader.at.clone());
            if self.checkpoints.len() > MAX_CHECKPOINTS.min(CHECKPOINTS_BYTES / bytes) {
                self.checkpoints = self.checkpoints.drain(..).step_by(2).collect();
                self.checkpoint_ticks *= 2;
            }
        }
        Ok(())
    }

    /// Goes to the latest frame at or before the tick.
    pub fn seek(&mut self, tick: u64) -> Result<Moment<'_>, JournalError> {
        while !self.has_loaded(tick) {
            self.load_more()?;
        }
        let frame = self.frame_ticks.partition_point(|&each| each <= tick).saturating_sub(1);
        let nearest =
            &self.checkpoints[self.checkpoints.partition_point(|it| it.frame <= frame) - 1];
        let mut reader = match self.reader.take() {
            Some(reader) if (nearest.frame..=frame).contains(&reader.at.frame) => reader,
            _ => Pass::begin(nearest.clone(), open_at(&self.open, nearest.position)?, None)?,
        };
        while reader.at.frame < frame && reader.next_frame(None)? {}
        let next_tick = self.frame_ticks.get(frame + 1).copied();
        Ok(Moment { at: &self.reader.insert(reader).at, open: &self.open, next_tick })
    }
}

fn open_at(open: &OpenRecording, position: u64) -> Result<Recording<'static>, JournalError> {
    let mut recording = open()?;
    recording.skip_to(position)?;
    Ok(recording)
}

impl Pass {
    fn begin(
        at: Checkpoint,
        recording: Recording<'static>,
        checker: Option<&mut Playback>,
    ) -> Result<Self, JournalError> {
        let mut pass = Self { at, recording, next_step: None };
        pass.play_to_frame(None, checker)?;
        Ok(pass)
    }

    /// Returns false at the end.
    fn next_frame(&mut self, checker: Option<&mut Playback>) -> Result<bool, JournalError> {
        let Some(step) = self.next_step.take() else { return Ok(false) };
        self.at.frame += 1;
        self.at.session.seats.iter_mut().for_each(|seat| seat.play.mailbox = Mailbox::default());
        self.play_to_frame(Some(step), checker).map(|()| true)
    }

    /// Carries out `first`, and then all entries before the next step that takes commands.
    fn play_to_frame(
        &mut self,
        mut first: Option<Entry>,
        mut checker: Option<&mut Playback>,
    ) -> Result<(), JournalError> {
        let Checkpoint { session, position, .. } = &mut self.at;
        loop {
            let entry = match first.take() {
                Some(entry) => entry,
                None => match self.recording.next_input()? {
                    Some(step @ Entry::Step(_)) if session.takes_commands() => {
                        self.next_step = Some(step);
                        return Ok(());
                    }
                    Some(entry) => entry,
                    None => return Ok(()),
                },
            };
            checker.iter_mut().try_for_each(|checker| checker.apply(&entry).map(drop))?;
            session.check_hash(&entry, &self.recording.header)?;
            session.redo_without_bots(&entry);
            *position = self.recording.position();
        }
    }
}

/// A match at one of its frames.
pub struct Moment<'a> {
    at: &'a Checkpoint,
    open: &'a OpenRecording,
    /// The tick of the frame after this one, unless this is the last.
    pub next_tick: Option<u64>,
}

impl Moment<'_> {
    /// The world, and the recording from there on.
    pub fn world_and_rest(&self) -> Result<(World, Recording<'static>), JournalError> {
        Ok((self.at.session.world.clone(), open_at(self.open, self.at.position)?))
    }

    /// A player's frame, with all of its mail since the frame before.
    pub fn frame(
        &self,
        player_id: &str,
        options: FrameOptions,
        cursor: &mut RerunCursor,
    ) -> Result<Frame, Error> {
        let session = &self.at.session;
        let unit = session.seats().position(|seat| &*seat.player_id == player_id);
        let unit = unit.ok_or_else(|| {
            let message = format!("{player_id} had not joined by then; give a later tick");
            ErrorCode::NotFound.because(message).in_field("tick")
        })?;
        let (seat, revision) = (&session.seats[unit], session.baseline_revision_of(unit));
        let is_new = cursor.baseline.replace(Arc::clone(revision)).as_ref() != Some(revision);
        let seen = std::mem::replace(&mut cursor.tiles, session.world.tile_cursor(unit));
        let parts = NewParts {
            frame_id: None,
            baseline: is_new.then(|| Box::new(session.baseline_of(unit))),
            mail: seat.play.mailbox.clone().into_lists(),
            tiles: match options.tiles {
                TilesMode::All => session.world.tiles_discovered_since(unit, TileCursor::default()),
                TilesMode::Delta => session.world.tiles_since(unit, seen),
                TilesMode::None | TilesMode::Ascii => Vec::new(),
            },
        };
        let mut frame = session.lend_frame(unit, options, &parts, |frame| frame.to_frame());
        // No turn waited for a house bot, and a replay does not keep real time.
        frame.state.awaiting_you.iter_mut().for_each(|it| *it &= seat.info.bot.is_none());
        frame.state.time_bank_seconds = None;
        Ok(frame)
    }
}
