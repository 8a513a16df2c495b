//! The looks in the binary.

use tickpit_arena::DEFAULT_LOOK;

use super::{Files, LOOK_FILES};

/// The second is the first with its example script turned on.
pub const BUNDLED_LOOKS: [&str; 2] = [DEFAULT_LOOK, "scripted"];

const DEFAULT: &str = include_str!("../../../../arenas/looks/default.toml");
const SCRIPT: &str = include_str!("../../../../arenas/looks/behaviors/mech.js");

/// The files of one of the [`BUNDLED_LOOKS`].
pub fn bundled_files(name: &str) -> Files {
    let own = match name {
        DEFAULT_LOOK => DEFAULT.into(),
        _ => DEFAULT.replace("\n# behavior = ", "\nbehavior = "),
    };
    let texts = [(LOOK_FILES[0].into(), own.into()), ("behaviors/mech.js".into(), SCRIPT.into())];
    tickpit_mech::files().into_iter().chain(texts).collect()
}
