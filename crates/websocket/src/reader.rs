//! Getting compressed messages past tungstenite, which refuses the bit that marks them.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use crate::FramePosition;

/// In a frame's first byte.
const IS_COMPRESSED: u8 = 0x40;
const OPCODE: u8 = 0x0f;
const TEXT: u8 = 1;
const BINARY: u8 = 2;

const END_OF_HEAD: &[u8] = b"\r\n\r\n";

/// A connection on which each compressed message that comes in looks like a binary one. The library then
/// unmasks, joins and limits it as usual, and its reader inflates it. The protocol has no other use for binary.
pub struct DeflateAsBinary<T> {
    connection: T,
    /// `None` if the two sides have agreed on no compression.
    position: Option<FramePosition>,
    /// How much of the blank line that ends the HTTP head has been read.
    head_end_read: usize,
    bytes_read: u64,
}

impl<T> DeflateAsBinary<T> {
    /// For a client, which has yet to read the reply to its handshake.
    pub fn before_handshake(connection: T, is_compact: bool) -> Self {
        let position = is_compact.then(FramePosition::default);
        Self { connection, position, head_end_read: 0, bytes_read: 0 }
    }

    /// For a server, which has read `early` behind the handshake.
    pub fn after_handshake(connection: T, is_compact: bool, early: &mut [u8]) -> Self {
        let mut reader = Self::before_handshake(connection, is_compact);
        reader.head_end_read = END_OF_HEAD.len();
        reader.relabel(early);
        reader
    }

    /// The bytes that have been read since the last call.
    pub fn take_bytes_read(&mut self) -> u64 {
        std::mem::take(&mut self.bytes_read)
    }

    fn relabel(&mut self, bytes: &mut [u8]) {
        self.bytes_read += bytes.len() as u64;
        if let Some(position) = &mut self.position {
            relabel(position, &mut self.head_end_read, bytes);
        }
    }
}

fn relabel(position: &mut FramePosition, head_end_read: &mut usize, mut bytes: &mut [u8]) {
    while let Some(first) = bytes.first_mut() {
        let count = if let Some(expected) = END_OF_HEAD.get(*head_end_read) {
            *head_end_read = if first == expected { *head_end_read + 1 } else { 0 };
            1
        } else {
            let begins_a_message =
                position.is_between_frames() && [TEXT, BINARY].contains(&(*first & OPCODE));
            if begins_a_message && *first & IS_COMPRESSED != 0 {
                *first = *first & !(IS_COMPRESSED | OPCODE) | BINARY;
            }
            position.pass_within_a_frame(bytes)
        };
        bytes = &mut bytes[count..];
    }
}

impl<T: AsyncRead + Unpin> AsyncRead for DeflateAsBinary<T> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let start = buffer.filled().len();
        ready!(Pin::new(&mut self.connection).poll_read(context, buffer))?;
        self.relabel(&mut buffer.filled_mut()[start..]);
        Poll::Ready(Ok(()))
    }
}

impl<T: AsyncWrite + Unpin> AsyncWrite for DeflateAsBinary<T> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.connection).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.connection).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.connection).poll_shutdown(context)
    }
}
