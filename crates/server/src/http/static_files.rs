//! Replies for files that do not change while the server runs: compressed once, and tagged by their contents, so that
//! a browser's copy holds through a restart and on every node.

use std::{
    collections::BTreeMap,
    io::Write,
    sync::{Arc, OnceLock},
};

use axum::{
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use parking_lot::Mutex;
use tickpit_protocol::ErrorCode;
use tokio::task::spawn_blocking;
use xxhash_rust::xxh3::xxh3_128;

use super::Refused;

/// Only files that are edited while the server runs can come to this many.
const MAX_KEPT_FILES: usize = 4096;

/// By the hash of a file, its gzip, unless that saves little.
static GZIPS: Mutex<BTreeMap<u128, Arc<OnceLock<Option<Bytes>>>>> = Mutex::new(BTreeMap::new());

/// By where a lasting file is in memory, its hash. The file is held, so that no other can take that place.
static HASHES: Mutex<BTreeMap<(usize, usize), (Bytes, u128)>> = Mutex::new(BTreeMap::new());

pub(crate) enum Contents {
    /// The same bytes in memory at each request, so they are hashed once.
    Lasting(Bytes),
    Fresh(Bytes),
}

impl Contents {
    fn hashed(self) -> (Bytes, u128) {
        let bytes = match self {
            Self::Fresh(bytes) => return (bytes.clone(), xxh3_128(&bytes)),
            Self::Lasting(bytes) => bytes,
        };
        let place = (bytes.as_ptr().addr(), bytes.len());
        HASHES.lock().entry(place).or_insert_with(|| Self::Fresh(bytes).hashed()).clone()
    }
}

pub(crate) async fn file_reply(
    request: &HeaderMap,
    path: &str,
    contents: Contents,
    caching: &'static str,
) -> Response {
    let takes_gzip = values_of(request, header::ACCEPT_ENCODING).any(accepts_gzip);
    let preparing = spawn_blocking(move || {
        let (contents, hash) = contents.hashed();
        (hash, takes_gzip.then(|| gzip(hash, &contents)).flatten(), contents)
    });
    let Ok((hash, gzip, contents)) = preparing.await else {
        return Refused::from(ErrorCode::Internal.because("a fault in the server lost the file"))
            .into_response();
    };
    let tag = format!("\"{hash:032x}{}\"", if gzip.is_some() { "-gzip" } else { "" });
    let headers =
        [(header::CACHE_CONTROL, caching), (header::ETAG, &tag), (header::VARY, "accept-encoding")];
    // A proxy may have marked the tag as weak.
    if values_of(request, header::IF_NONE_MATCH).any(|held| held.trim_start_matches("W/") == tag) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    let media_type = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
    let encoding = gzip.is_some().then_some([(header::CONTENT_ENCODING, "gzip")]);
    (headers, [(header::CONTENT_TYPE, media_type)], encoding, gzip.unwrap_or(contents))
        .into_response()
}

fn values_of(request: &HeaderMap, name: header::HeaderName) -> impl Iterator<Item = &str> {
    let lines = request.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

fn accepts_gzip(coding: &str) -> bool {
    let (name, weight) = coding.split_once(';').unwrap_or((coding, ""));
    name.trim().eq_ignore_ascii_case("gzip")
        && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
}

fn gzip(hash: u128, contents: &[u8]) -> Option<Bytes> {
    let mut kept = GZIPS.lock();
    if kept.len() >= MAX_KEPT_FILES {
        kept.clear();
    }
    let slot = Arc::clone(kept.entry(hash).or_default());
    drop(kept);
    let compress = || {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let gzip = encoder.write_all(contents).and_then(|()| encoder.finish()).ok()?;
        (gzip.len() < contents.len() / 10 * 9).then(|| gzip.into())
    };
    slot.get_or_init(compress).clone()
}
