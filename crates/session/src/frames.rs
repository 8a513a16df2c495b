//! Building a player's frame, and keeping track of what each client has been sent.
//!
//! Nothing here runs until a driver asks, so a frame that nobody takes costs nothing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_geometry::round3;
use tickpit_protocol::{
    Baseline, Error, Frame, FrameOptions, SelectedFrame, State, Tile, TilesMode,
};
use tickpit_sim::{TileCursor, UnitId};

use crate::{
    PlayerNumber, Session,
    encode::KeptTiles,
    mailbox::{MailLists, Mailbox},
    seat::Seat,
};

/// The way by which a frame goes to its player.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Channel {
    /// The seat's one open stream, which owns the mailbox.
    Stream,
    /// A single request, from a client that holds this revision of the baseline, and read this frame last.
    Poll { baseline_revision: Option<String>, last_frame_id: Option<u64> },
}

#[derive(Debug, Clone, PartialEq)]
pub struct FrameRequest {
    pub channel: Channel,
    pub options: FrameOptions,
}

/// What a seat's clients have been sent.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Delivery {
    stream_tiles: TileCursor,
    stream_baseline: Option<Arc<str>>,
    /// The lists of the stream's latest frame, for polls to repeat.
    #[serde(skip)]
    pub stream_mail: MailLists,
    /// The id of the stream's latest frame.
    stream_frame_id: Option<u64>,
    /// The frame that the stream's client read last before it connected, until it has another.
    stream_resumes_after: Option<u64>,
    poll_tiles: TileCursor,
    /// The id of the frame that moved `poll_tiles`.
    poll_frame_id: u64,
    #[serde(skip)]
    pub kept_tiles: KeptTiles,
}

/// The parts of a frame that depend on what its reader has had before.
#[derive(Default)]
pub(crate) struct NewParts {
    pub frame_id: Option<u64>,
    pub baseline: Option<Box<Baseline>>,
    pub mail: MailLists,
    pub tiles: Vec<Tile>,
}

impl Delivery {
    /// A new match has a new map to learn, and the same baseline unless its revision says
    /// otherwise.
    pub fn for_rematch(&self) -> Self {
        Self { stream_baseline: self.stream_baseline.clone(), ..Self::default() }
    }
}

impl Session {
    /// A stream opens for the seat. Its first frame has the mail after `last_frame_id`, or else what is
    /// in the mailbox.
    pub fn open_stream(
        &mut self,
        player: PlayerNumber,
        last_frame_id: Option<u64>,
    ) -> Result<(), Error> {
        let unit = self.unit_of(player)?;
        let seat = &mut self.seats[unit];
        seat.has_stream = true;
        seat.play.delivery.stream_frame_id = None;
        seat.play.delivery.stream_resumes_after = last_frame_id;
        self.resync(player)
    }

    /// Gives the stream's next frame the baseline and all tiles.
    pub fn resync(&mut self, player: PlayerNumber) -> Result<(), Error> {
        let unit = self.unit_of(player)?;
        let play = &mut self.seats[unit].play;
        play.missed_turns = 0;
        play.delivery.stream_tiles = TileCursor::default();
        play.delivery.stream_baseline = None;
        self.keep_ids_in_range(unit);
        Ok(())
    }

    pub fn close_stream(&mut self, player: PlayerNumber) {
        if let Ok(unit) = self.unit_of(player) {
            self.seats[unit].has_stream = false;
            self.seats[unit].play.delivery.stream_mail = MailLists::default();
        }
    }

    /// What the seat sees now, with its known map as text. It leaves the mailbox and the tile
    /// cursors alone, so an onlooker takes nothing from the player.
    pub fn peek(&self, player: PlayerNumber) -> Result<Frame, Error> {
        let unit = self.unit_of(player)?;
        let options = FrameOptions { tiles: TilesMode::Ascii, ..FrameOptions::default() };
        Ok(self.lend_frame(unit, options, &NewParts::default(), |frame| frame.to_frame()))
    }

    /// Lends the seat's next frame, as its stream would carry it with `tiles=delta`, to a driver in the
    /// same process.
    pub fn read_frame<T>(
        &mut self,
        player: PlayerNumber,
        read: impl FnOnce(&SelectedFrame<'_, '_>) -> T,
    ) -> Result<T, Error> {
        Ok(self.read_frame_of(self.unit_of(player)?, read))
    }

    /// As [`Session::read_frame`], for a driver that keeps the frame.
    pub fn take_frame(&mut self, player: PlayerNumber) -> Result<Frame, Error> {
        self.read_frame(player, |frame| frame.to_frame())
    }

    fn read_frame_of<T>(
        &mut self,
        unit: UnitId,
        read: impl FnOnce(&SelectedFrame<'_, '_>) -> T,
    ) -> T {
        let options = FrameOptions { tiles: TilesMode::Delta, ..FrameOptions::default() };
        let parts = self.take_new_parts(unit, &FrameRequest { channel: Channel::Stream, options });
        self.lend_frame(unit, options, &parts, read)
    }

    /// Leaves the event lines and notices about the seat's commands out of this match's frames, and
    /// keeps their results. A driver that reads no text then does not pay for wording it.
    pub fn answer_tersely(&mut self, player: PlayerNumber) -> Result<(), Error> {
        self.terse_seats.insert(self.unit_of(player)?);
        Ok(())
    }

    pub(crate) fn frame_for_bot(&mut self, unit: UnitId) -> Frame {
        let mut frame = self.read_frame_of(unit, |frame| frame.to_frame());
        // A host's pause holds the clock and not the bots: they play the steps that it runs by
        // hand.
        frame.state.phase = tickpit_protocol::Phase::Live;
        frame
    }

    /// Notes that the seat gets its next frame. With `tiles=all` the tiles are left to the encoder, which keeps them.
    pub(crate) fn take_new_parts(&mut self, unit: UnitId, request: &FrameRequest) -> NewParts {
        let seat = &mut self.seats[unit];
        let revision = seat.own_baseline_revision.as_ref().unwrap_or(&self.baseline_revision);
        let delivery = &mut seat.play.delivery;
        let (has_baseline, cursor) = match &request.channel {
            Channel::Stream => {
                let has_baseline = delivery.stream_baseline.as_ref() == Some(revision);
                if !has_baseline {
                    delivery.stream_baseline = Some(Arc::clone(revision));
                }
                (has_baseline, &mut delivery.stream_tiles)
            }
            Channel::Poll { baseline_revision, last_frame_id } => {
                // A frame that the client never read took its tiles with it.
                if last_frame_id.is_some_and(|read| read < delivery.poll_frame_id) {
                    delivery.poll_tiles = TileCursor::default();
                }
                (baseline_revision.as_deref() == Some(&**revision), &mut delivery.poll_tiles)
            }
        };
        let mut parts = NewParts::default();
        if request.options.tiles == TilesMode::Delta {
            parts.tiles = self.world.tiles_since(unit, *cursor);
        }
        if matches!(request.options.tiles, TilesMode::Delta | TilesMode::All) {
            *cursor = self.world.tile_cursor(unit);
        }
        parts.frame_id = Some(self.take_mail(unit, &request.channel, &mut parts.mail));
        parts.baseline = (!has_baseline).then(|| Box::new(self.baseline_of(unit)));
        parts
    }

    /// Returns the frame's id.
    #[inline]
    fn take_mail(&mut self, unit: UnitId, channel: &Channel, lists: &mut MailLists) -> u64 {
        let ranges = self.id_ranges();
        let Seat { has_stream, mail_log, play, .. } = &mut self.seats[unit];
        let (id, delivery) = (play.ids.next(ranges), &mut play.delivery);
        let read_last = match *channel {
            Channel::Stream => {
                let earlier = delivery.stream_frame_id.replace(id);
                // The log holds more than a mailbox, so a stream that was held back loses nothing.
                delivery
                    .stream_resumes_after
                    .take()
                    .or(earlier.filter(|_| play.mailbox.has_dropped()))
            }
            Channel::Poll { last_frame_id, .. } => {
                delivery.poll_frame_id = id;
                last_frame_id
            }
        };
        // After a power cut a client may have read a frame that this server knows nothing of.
        let read_last = read_last.filter(|&read| self.logs_mail && read < id);
        let takes_mailbox = !*has_stream || *channel == Channel::Stream;
        let mail = match read_last {
            Some(read) => {
                if takes_mailbox {
                    play.mailbox = Mailbox::default();
                }
                Some(mail_log.after(read))
            }
            None if takes_mailbox => {
                (!play.mailbox.is_empty()).then(|| std::mem::take(&mut play.mailbox))
            }
            None => {
                lists.clone_from(&delivery.stream_mail);
                return delivery.stream_frame_id.unwrap_or(play.ids.last);
            }
        };
        if let Some(mail) = mail {
            *lists = mail.into_lists();
        }
        play.ids.last = id;
        mail_log.note_frame(id);
        id
    }

    #[inline]
    pub(crate) fn lend_frame<T>(
        &self,
        unit: UnitId,
        options: FrameOptions,
        parts: &NewParts,
        read: impl FnOnce(&SelectedFrame<'_, '_>) -> T,
    ) -> T {
        let rows = (options.tiles == TilesMode::Ascii).then(|| self.world.known_rows(unit));
        let mut seen = self.world.select(unit, options);
        parts.mail.lend_to(&mut seen);
        (seen.map, seen.visible_tiles) = (rows.as_deref(), &parts.tiles);
        read(&SelectedFrame {
            gaii: &seen.me.gaii,
            player_id: &seen.me.id,
            arena_baseline: parts.baseline.as_deref(),
            arena_baseline_revision: self.baseline_revision_of(unit),
            state: &State {
                awaiting_you: self.is_waiting_for(unit),
                time_bank_seconds: self.bank_of(unit).map(|left| round3(left.as_secs_f64())),
                frame_id: parts.frame_id,
                ..self.state()
            },
            observation: &seen,
        })
    }
}
