//! Reading frames cheaply. With `tiles=all` nearly all of one is the tiles of the one before, and
//! parsing those again would cost the players far more than they cost the server.

use memchr::memmem;
use serde::de::DeserializeOwned;
use tickpit_protocol::{Frame, Tile};
use xxhash_rust::xxh3::xxh3_64;

const TILES_KEY: &[u8] = br#""visibleTiles":["#;

#[derive(Default)]
pub(crate) struct FrameReader {
    /// The length and the hash of the last frame's tiles, as text.
    known_tiles: (usize, u64),
}

impl FrameReader {
    /// Reads a text that has a frame in it, which `open` takes out. Tiles that only repeat the last
    /// frame's are left out.
    pub fn read<T: DeserializeOwned>(
        &mut self,
        text: &[u8],
        open: impl FnOnce(T) -> Frame,
    ) -> serde_json::Result<Frame> {
        let Some((head, tiles, tail)) = split(text) else {
            return serde_json::from_slice(text).map(open);
        };
        let (length, hash) = self.known_tiles;
        let repeats = tiles.get(..length).is_some_and(|old| length > 0 && xxh3_64(old) == hash);
        if !repeats || tiles.len() > length {
            self.known_tiles = (tiles.len(), xxh3_64(tiles));
        }
        if !repeats {
            return serde_json::from_slice(text).map(open);
        }
        let mut frame = open(serde_json::from_slice(&[head, tail].concat())?);
        if let Some(added) = tiles[length..].strip_prefix(b",") {
            frame.observation.visible_tiles =
                serde_json::from_slice::<Vec<Tile>>(&[b"[", added, b"]"].concat())?;
        }
        Ok(frame)
    }
}

/// What is before, inside and after the list of tiles, if it is the last list. A quote in a string
/// is escaped, so no name or signal can pass for the key.
fn split(text: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (head, rest) = text.split_at(memmem::find(text, TILES_KEY)? + TILES_KEY.len());
    let (tiles, tail) = rest.split_at(memchr::memchr(b']', rest)?);
    tail[1..].iter().all(|&byte| byte == b'}').then_some((head, tiles, tail))
}
