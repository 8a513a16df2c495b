//! Finding where WebSocket frames begin and end, in bytes that come in any pieces.

use std::io::Cursor;

use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;

/// How far a stream of WebSocket frames has got.
#[derive(Default)]
pub struct FramePosition {
    header: Vec<u8>,
    payload_left: u64,
}

impl FramePosition {
    pub fn pass(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            bytes = &bytes[self.pass_within_a_frame(bytes)..];
        }
    }

    /// Passes at least one of these bytes, and none past the end of a frame. Returns how many.
    pub(crate) fn pass_within_a_frame(&mut self, bytes: &[u8]) -> usize {
        if self.payload_left > 0 {
            let count = self.payload_left.min(bytes.len() as u64);
            self.payload_left -= count;
            return count as usize;
        }
        self.header.push(bytes[0]);
        self.payload_left = match FrameHeader::parse(&mut Cursor::new(&self.header)) {
            Ok(None) => return 1,
            Ok(Some((_, length))) => length,
            Err(_) => u64::MAX,
        };
        self.header.clear();
        1
    }

    pub fn is_between_frames(&self) -> bool {
        self.header.is_empty() && self.payload_left == 0
    }
}
