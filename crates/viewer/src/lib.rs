//! The web app in `web/`, as the build script left it. Without Node, that is one page that says so.

use include_dir::{Dir, include_dir};

static FILES: Dir<'_> = include_dir!("$OUT_DIR/dist");

/// A file by its path, such as `index.html`.
pub fn file(path: &str) -> Option<&'static [u8]> {
    FILES.get_file(path).map(include_dir::File::contents)
}
