//! Encoding messages.

use serde::Serialize;

/// The wire types have only text keys and no fallible parts, so encoding them cannot fail.
pub(crate) fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("a wire type encodes")
}
