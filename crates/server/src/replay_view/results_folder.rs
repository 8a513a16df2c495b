//! A tournament's folder under `tickpit replay view`: its page, with links that open the viewer.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use axum::{
    Router,
    extract::State,
    http::{HeaderMap, Method, Uri, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tickpit_protocol::ErrorCode;

use super::rerun;
use crate::{
    http::{Query, Refused, wants_a_page},
    reruns::{Part, Reruns},
};
use xxhash_rust::xxh3::xxh3_128;

/// Where the folder's page is served.
pub const RESULTS_PATH: &str = "/results/";

/// The folder may be a stranger's, so its page runs no script.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

pub(super) fn routes(folder: PathBuf, reruns: Arc<Reruns>) -> Router {
    let router = Router::new().route(RESULTS_PATH, get(file)).route("/results/{*path}", get(file));
    router.with_state((Arc::new(folder), reruns))
}

async fn file(
    State((folder, reruns)): State<(Arc<PathBuf>, Arc<Reruns>)>,
    uri: Uri,
    query: Query,
    headers: HeaderMap,
) -> Response {
    let path = percent_decode_str(&uri.path()[RESULTS_PATH.len()..]).decode_utf8_lossy();
    for (name, part) in Part::NAMED {
        if let Some(stem) = path.strip_suffix(&format!(".replay/{name}")) {
            let Some(replay) = read(&folder, &format!("{stem}.replay")) else { return not_found() };
            // A tournament may play a match again, under the same name.
            let key = xxh3_128(&replay).to_string();
            return rerun(&reruns, &key, replay.into(), part, &query).await.into_response();
        }
    }
    // `tournament.json` is left out, since it gives away the seeds of rounds to come.
    let (path, media_type) = match path.rsplit_once('.').map(|(_, kind)| kind) {
        _ if path.is_empty() || path == "index.html" => ("index.html", "text/html; charset=utf-8"),
        Some("replay") if wants_a_page(&Method::GET, &headers) => {
            let source = utf8_percent_encode(uri.path(), NON_ALPHANUMERIC);
            return Redirect::to(&format!("/#/replay?src={source}")).into_response();
        }
        Some("replay") => (&*path, "application/octet-stream"),
        Some("log" | "csv") => (&*path, "text/plain; charset=utf-8"),
        _ => return not_found(),
    };
    let Some(contents) = read(&folder, path) else { return not_found() };
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, contents).into_response()
}

fn read(folder: &Path, path: &str) -> Option<Vec<u8>> {
    let is_inside = |file: &PathBuf| folder.canonicalize().is_ok_and(|it| file.starts_with(it));
    let file = folder.join(path).canonicalize().ok().filter(|it| is_inside(it) && it.is_file());
    std::fs::read(file?).ok()
}

fn not_found() -> Response {
    let message = "the results folder has no such page, replay or log; reload its page";
    Refused::from(ErrorCode::NotFound.because(message)).into_response()
}
