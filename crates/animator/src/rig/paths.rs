//! The paths of the files that a model names.

use percent_encoding::percent_decode_str;

/// Removes each `.` from a path that is written with `/`, and each `..` that follows a folder, as a
/// browser does. So the result starts with `..` if the path leaves its folder.
pub fn normalize_path(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|last| !["..", ""].contains(last)) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The file that the viewer asks for. A browser takes `\` for `/`, and `?` or `#` ends the path.
pub(super) fn requested_path(uri: &str) -> String {
    literal_path(&uri.split(['?', '#']).next().unwrap_or(uri).replace('\\', "/"))
}

/// The file that is meant by a tool that does not escape those characters.
pub(super) fn literal_path(uri: &str) -> String {
    normalize_path(&percent_decode_str(uri).decode_utf8_lossy())
}
