//! Frames as JSON. With `tiles=all` nearly all of a frame is tiles that the last one had too, so
//! their JSON is kept and copied.

use tickpit_protocol::{Error, ErrorCode, Tile, TilesMode};
use tickpit_sim::{TileCursor, UnitId, World};

use crate::{Channel, FrameRequest, PlayerNumber, Session, mailbox::Mailbox};

/// How an encoded frame ends: `visibleTiles` is the last field of the last field.
const FRAME_END: &[u8] = b"]}}";

/// Room for a usual frame without its tiles.
const FRAME_BYTES: usize = 3072;

/// A unit's known tiles as JSON, each followed by a comma.
#[derive(Default)]
pub(crate) struct KeptTiles {
    json: Vec<u8>,
    cursor: TileCursor,
}

impl KeptTiles {
    fn update(&mut self, world: &World, unit: UnitId) -> serde_json::Result<&[u8]> {
        let latest = world.tile_cursor(unit);
        if !latest.only_adds_to(self.cursor) {
            *self = Self::default();
        }
        if latest != self.cursor {
            let added: Vec<Tile> =
                world.tiles_since(unit, std::mem::replace(&mut self.cursor, latest));
            for tile in &added {
                serde_json::to_writer(&mut self.json, tile)?;
                self.json.push(b',');
            }
        }
        Ok(self.json.strip_suffix(b",").unwrap_or_default())
    }
}

impl Session {
    /// Appends the seat's next frame to `out`, as JSON.
    pub fn write_frame(
        &mut self,
        player: PlayerNumber,
        request: &FrameRequest,
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let unit = self.unit_of(player)?;
        let frame = self.next_frame(unit, request);
        let delivery = &mut self.seats[unit].play.delivery;
        let unencodable =
            |cause| ErrorCode::Internal.because(format!("a frame could not be encoded: {cause}"));
        let tiles = match request.options.tiles {
            TilesMode::All => delivery.kept_tiles.update(&self.world, unit).map_err(unencodable)?,
            _ => &[],
        };
        out.reserve(FRAME_BYTES + tiles.len());
        serde_json::to_writer(&mut *out, &frame).map_err(unencodable)?;
        debug_assert!(out.ends_with(FRAME_END));
        out.truncate(out.len() - FRAME_END.len());
        out.extend_from_slice(tiles);
        out.extend_from_slice(FRAME_END);
        if request.channel == Channel::Stream {
            delivery.stream_mail = Mailbox::salvaged_from(frame.observation);
        }
        Ok(())
    }
}
