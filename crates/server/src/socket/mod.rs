//! WebSockets: the handshake, and a writer that a runner can use without waiting.

mod handshake;
mod in_flight;
mod writer;

pub(crate) use handshake::{Handshake, WebSocket};
pub(crate) use writer::{Closing, SocketWriter};
