//! The stage: what a spectator of one unit sees, hears and feels, in numbers.
//!
//! A [`Look`] says how a match is presented. A [`Stage`] plays a recording in a world of its own,
//! and turns each tick into poses, a camera, voices, particles and rumbles. So it cannot change the
//! match, and its answers do not depend on when it was built. The viewer only draws what it says.
//!
//! Space here has Y up: the arena's `(x, y, z)` is `[x, z, y]`.

mod camera;
mod haptics;
mod look;
mod mixer;
mod particles;
mod query;
mod recent;
mod script;
mod solids;
mod stage;
mod summary;
mod tick_state;
mod view;
mod watched;

pub use look::{
    BUNDLED_LOOKS, Files, LOOK_FILES, Look, LookFolder, Looks, bundled_files, read_asset,
};
pub use query::{ANIMATOR_FIELDS, ENTITY_FIELDS, Page, Query, SECTIONS};
pub use stage::Stage;
pub use summary::{MEASURES, Measure, Summary, Worst};
pub use view::*;
pub use watched::{tick_to_watch, unit_to_watch};
