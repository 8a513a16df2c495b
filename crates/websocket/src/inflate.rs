//! Reading a compressed message.

use flate2::{Decompress, FlushDecompress, Status};

/// The sender leaves this off the end of each message.
const TAIL: [u8; 4] = [0, 0, 0xff, 0xff];
const LEAST_ROOM_BYTES: usize = 4096;

#[derive(Debug, PartialEq, Eq)]
pub enum InflateError {
    TooLong,
    Invalid,
}

pub struct Inflater(Decompress);

impl Default for Inflater {
    fn default() -> Self {
        Self(Decompress::new(false))
    }
}

impl Inflater {
    /// Call it before a message that does not follow the last one, and after an error.
    pub fn reset(&mut self) {
        self.0.reset(false);
    }

    /// Returns the message, unless that is longer than `max_bytes`.
    pub fn inflate(&mut self, payload: &[u8], max_bytes: usize) -> Result<Vec<u8>, InflateError> {
        let mut message = Vec::new();
        for mut input in [payload, &TAIL] {
            while !input.is_empty() || message.len() == message.capacity() {
                if message.len() == message.capacity() {
                    message.reserve_exact(message.len().max(LEAST_ROOM_BYTES));
                }
                let read_before = self.0.total_in();
                let status = self.0.decompress_vec(input, &mut message, FlushDecompress::Sync);
                input = &input[(self.0.total_in() - read_before) as usize..];
                match status.or(Err(InflateError::Invalid))? {
                    _ if message.len() > max_bytes => return Err(InflateError::TooLong),
                    // A sender may end a message with a last block.
                    Status::StreamEnd => {
                        self.reset();
                        return Ok(message);
                    }
                    Status::Ok | Status::BufError => {}
                }
            }
        }
        Ok(message)
    }
}
