//! Building a player's frame, and keeping track of what each client has been sent.
//!
//! Nothing here runs until a driver asks, so a frame that nobody takes costs nothing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickpit_protocol::{Error, Frame, FrameOptions, State, TilesMode};
use tickpit_sim::{TileCursor, UnitId};

use crate::{PlayerNumber, Session, encode::KeptTiles, mailbox::Mailbox};

/// The way by which a frame goes to its player.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Channel {
    /// The seat's one open stream, which owns the mailbox.
    Stream,
    /// A single request, from a client that holds this revision of the baseline.
    Poll { baseline_revision: Option<String> },
}

#[derive(Debug, Clone, PartialEq)]
pub struct FrameRequest {
    pub channel: Channel,
    pub options: FrameOptions,
}

/// What a seat's clients have been sent.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Delivery {
    stream_tiles: TileCursor,
    stream_baseline: Option<Arc<str>>,
    /// The lists of the stream's latest frame, for polls to repeat.
    #[serde(skip)]
    pub stream_mail: Mailbox,
    poll_tiles: TileCursor,
    #[serde(skip)]
    pub kept_tiles: KeptTiles,
}

impl Delivery {
    /// A new match has a new map to learn, and the same baseline unless its revision says
    /// otherwise.
    pub fn for_rematch(&self) -> Self {
        Self { stream_baseline: self.stream_baseline.clone(), ..Self::default() }
    }
}

impl Session {
    /// A stream opens for the seat, or asks to resync: its next frame has the baseline and all
    /// tiles.
    pub fn open_stream(&mut self, player: PlayerNumber) -> Result<(), Error> {
        let unit = self.unit_of(player)?;
        let seat = &mut self.seats[unit];
        seat.has_stream = true;
        seat.play.missed_turns = 0;
        seat.play.delivery.stream_tiles = TileCursor::default();
        seat.play.delivery.stream_baseline = None;
        Ok(())
    }

    pub fn close_stream(&mut self, player: PlayerNumber) {
        if let Ok(unit) = self.unit_of(player) {
            self.seats[unit].has_stream = false;
            self.seats[unit].play.delivery.stream_mail = Mailbox::default();
        }
    }

    /// What the seat sees now, with its known map as text. It leaves the mailbox and the tile
    /// cursors alone, so an onlooker takes nothing from the player.
    pub fn peek(&self, player: PlayerNumber) -> Result<Frame, Error> {
        let unit = self.unit_of(player)?;
        let options = FrameOptions { tiles: TilesMode::Ascii, ..FrameOptions::default() };
        Ok(self.bare_frame(unit, options))
    }

    /// The seat's next frame as its stream would carry it with `tiles=delta`, for a driver in the
    /// same process, which has no use for JSON.
    pub fn take_frame(&mut self, player: PlayerNumber) -> Result<Frame, Error> {
        Ok(self.frame_in_process(self.unit_of(player)?))
    }

    /// As [`Session::take_frame`], over an earlier frame. A frame is large, and this moves it less.
    pub fn take_frame_into(
        &mut self,
        player: PlayerNumber,
        frame: &mut Frame,
    ) -> Result<(), Error> {
        *frame = self.frame_in_process(self.unit_of(player)?);
        Ok(())
    }

    fn frame_in_process(&mut self, unit: UnitId) -> Frame {
        let options = FrameOptions { tiles: TilesMode::Delta, ..FrameOptions::default() };
        self.next_frame(unit, &FrameRequest { channel: Channel::Stream, options })
    }

    /// Leaves the results of the seat's commands, and their event lines, out of this match's frames.
    /// A driver that reads neither then does not pay for wording them.
    pub fn stop_answering(&mut self, player: PlayerNumber) -> Result<(), Error> {
        self.unanswered.insert(self.unit_of(player)?);
        Ok(())
    }

    pub(crate) fn frame_for_bot(&mut self, unit: UnitId) -> Frame {
        let mut frame = self.frame_in_process(unit);
        // A host's pause holds the clock and not the bots: they play the steps that it runs by
        // hand.
        frame.state.phase = tickpit_protocol::Phase::Live;
        frame
    }

    /// The seat's next frame. With `tiles=all` the tiles are left to the encoder, which keeps them.
    pub(crate) fn next_frame(&mut self, unit: UnitId, request: &FrameRequest) -> Frame {
        let mut frame = self.bare_frame(unit, request.options);
        let (seat, revision) = (&mut self.seats[unit], &self.baseline_revision);
        let delivery = &mut seat.play.delivery;
        let (has_baseline, cursor) = match &request.channel {
            Channel::Stream => {
                let has_baseline = delivery.stream_baseline.as_ref() == Some(revision);
                if !has_baseline {
                    delivery.stream_baseline = Some(Arc::clone(revision));
                }
                (has_baseline, &mut delivery.stream_tiles)
            }
            Channel::Poll { baseline_revision } => {
                (baseline_revision.as_deref() == Some(&**revision), &mut delivery.poll_tiles)
            }
        };
        if request.options.tiles == TilesMode::Delta {
            frame.observation.visible_tiles = self.world.tiles_since(unit, *cursor);
        }
        if matches!(request.options.tiles, TilesMode::Delta | TilesMode::All) {
            *cursor = self.world.tile_cursor(unit);
        }
        let repeats = seat.has_stream && request.channel != Channel::Stream;
        if repeats {
            delivery.stream_mail.clone().empty_into(&mut frame.observation);
        } else if !seat.play.mailbox.is_empty() {
            std::mem::take(&mut seat.play.mailbox).empty_into(&mut frame.observation);
        }
        frame.arena_baseline = (!has_baseline).then(|| Box::new(self.baseline()));
        frame
    }

    #[inline]
    pub(crate) fn bare_frame(&self, unit: UnitId, options: FrameOptions) -> Frame {
        let mut observation = self.world.observe(unit, options);
        observation.map = (options.tiles == TilesMode::Ascii).then(|| self.world.known_rows(unit));
        Frame {
            gaii: Arc::clone(&observation.me.gaii),
            player_id: Arc::clone(&observation.me.id),
            arena_baseline: None,
            arena_baseline_revision: Arc::clone(&self.baseline_revision),
            state: State { awaiting_you: self.is_waiting_for(unit), ..self.state() },
            observation,
        }
    }
}
