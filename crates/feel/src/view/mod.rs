//! The wire types of a stage's replies and messages. Clients depend on these names.

mod audio;
mod feel;
mod stream;

pub use audio::*;
pub use feel::*;
pub use stream::*;

pub use crate::look::file::{CameraKind, Preset};
