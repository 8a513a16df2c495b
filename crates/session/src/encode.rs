//! Frames as JSON. With `tiles=all` nearly all of a frame is tiles that the last one had too, so
//! their JSON is kept.

use tickpit_protocol::{
    Error, TilesMode,
    encode::{Encode, FRAME_END},
};
use tickpit_sim::{TileCursor, UnitId, World};

use crate::{Channel, FrameRequest, PlayerNumber, Session};

/// Room for a usual frame without its tiles.
const FRAME_BYTES: usize = 3072;

/// A unit's known tiles as JSON, each followed by a comma.
#[derive(Clone, Default)]
pub(crate) struct KeptTiles {
    json: Vec<u8>,
    cursor: TileCursor,
}

impl KeptTiles {
    fn update(&mut self, world: &World, unit: UnitId) -> &[u8] {
        let latest = world.tile_cursor(unit);
        if !latest.only_adds_to(self.cursor) {
            *self = Self::default();
        }
        if latest != self.cursor {
            let earlier = std::mem::replace(&mut self.cursor, latest);
            for tile in world.tiles_discovered_since(unit, earlier) {
                tile.encode(&mut self.json);
                self.json.push(b',');
            }
        }
        self.json.strip_suffix(b",").unwrap_or_default()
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
        let rest = self.begin_frame(player, request, out)?;
        rest.iter().for_each(|part| out.extend_from_slice(part));
        Ok(())
    }

    /// Appends the start of the seat's next frame to `out`, and returns the rest. That can be most of
    /// it, and a socket can take it from where it is.
    pub fn begin_frame(
        &mut self,
        player: PlayerNumber,
        request: &FrameRequest,
        out: &mut Vec<u8>,
    ) -> Result<[&[u8]; 2], Error> {
        let unit = self.unit_of(player)?;
        let parts = self.take_new_parts(unit, request);
        out.reserve(FRAME_BYTES);
        self.lend_frame(unit, request.options, &parts, |frame| {
            frame.encode(out);
            debug_assert!(
                serde_json::to_vec(&frame.to_frame()).is_ok_and(|text| out.ends_with(&text))
            );
        });
        debug_assert!(out.ends_with(FRAME_END));
        out.truncate(out.len() - FRAME_END.len());
        let delivery = &mut self.seats[unit].play.delivery;
        if request.channel == Channel::Stream {
            delivery.stream_mail = parts.mail;
        }
        let tiles = match request.options.tiles {
            TilesMode::All => delivery.kept_tiles.update(&self.world, unit),
            _ => &[],
        };
        Ok([tiles, FRAME_END])
    }
}
