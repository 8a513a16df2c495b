//! Text from people and for people: decoding the files that they save, and wording what is shown to
//! them.

mod decode;
mod wording;

pub use decode::decode;
pub use wording::*;
