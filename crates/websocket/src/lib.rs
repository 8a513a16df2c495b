//! The WebSocket extension permessage-deflate (RFC 7692), which tungstenite lacks.

mod deflate;
mod fixed_codes;
mod frame_position;
mod inflate;
mod offer;
mod reader;

pub use deflate::Deflater;
pub use frame_position::FramePosition;
pub use inflate::{InflateError, Inflater};
pub use offer::{Agreement, EXTENSION};
pub use reader::DeflateAsBinary;
