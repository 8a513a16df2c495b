//! What a stage says, as it goes on the wire. These names are a contract.

mod audio;
mod feel;
mod stream;

pub use audio::*;
pub use feel::*;
pub use stream::*;

pub use crate::look::file::{CameraKind, Preset};
