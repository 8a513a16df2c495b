//! What every kind of player needs: the map that its frames have shown, and paths over that map.
//!
//! House bots, the Python package and the MCP server all use this crate. A match is resumed by
//! running its house bots again, so a change to the paths found here changes recorded matches.

mod known_map;
mod path;

pub use known_map::{KnownMap, KnownTile, Owner};
pub use path::{PathOptions, TileSet, find_path, find_path_toward, turning_points};
