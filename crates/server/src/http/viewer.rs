//! Serving the web app's files. A server does, and so does `tickpit replay view`.

use std::{path::PathBuf, sync::Arc};

use axum::{
    Router,
    extract::State,
    http::{HeaderMap, Method, Uri, header},
    response::{IntoResponse, Response},
    routing::get,
};
use bytes::Bytes;
use tickpit_protocol::ErrorCode;
use tickpit_text::quote;

use super::{Contents, Refused, file_reply};

const PAGE: &str = "index.html";

/// Names and signals are the players' own, so the page may run no script but ours and call nobody else.
/// A replay's checksum is worked out in WebAssembly.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob: data:; \
    connect-src 'self' blob: data:; worker-src 'self' blob:; style-src 'self' 'unsafe-inline'; \
    frame-ancestors 'none'";

/// Where the app's files come from.
#[derive(Debug, Clone)]
pub enum WebApp {
    Embedded(fn(&str) -> Option<&'static [u8]>),
    /// Read at each request, so that a new build shows at once.
    Folder(PathBuf),
}

impl WebApp {
    fn read(&self, path: &str) -> Option<Bytes> {
        let is_plain =
            |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
        match self {
            Self::Embedded(find) => find(path).map(Bytes::from_static),
            Self::Folder(_) if !path.split('/').all(is_plain) => None,
            Self::Folder(folder) => std::fs::read(folder.join(path)).ok().map(Bytes::from),
        }
    }

    async fn file(&self, request: &HeaderMap, path: &str, prefix: &str) -> Response {
        let Some(mut contents) = self.read(path) else {
            let message = format!("the viewer has no file {}; reload the page", quote(path));
            return Refused::from(ErrorCode::NotFound.because(message)).into_response();
        };
        // The page is served at several depths. The app finds the API by where its script came from.
        if path == PAGE {
            let assets = format!("\"{prefix}/assets/");
            contents = String::from_utf8_lossy(&contents)
                .replace("\"./assets/", &assets)
                .into_bytes()
                .into();
        }
        let contents = match self {
            Self::Embedded(_) if path != PAGE => Contents::Lasting(contents),
            _ => Contents::Fresh(contents),
        };
        // Every name but the page's has a hash of its contents in it.
        let caching = if path == PAGE { "no-cache" } else { "public, max-age=31536000, immutable" };
        let headers =
            [(header::CONTENT_SECURITY_POLICY, POLICY), (header::REFERRER_POLICY, "no-referrer")];
        (headers, file_reply(request, path, contents, caching).await).into_response()
    }

    /// `prefix` is the path under which clients reach the server.
    pub(crate) async fn page(&self, request: &HeaderMap, prefix: &str) -> Response {
        self.file(request, PAGE, prefix).await
    }

    pub(crate) fn routes<S>(self, prefix: &str) -> Router<S> {
        let prefix: Arc<str> = prefix.into();
        Router::new()
            .route(
                "/docs",
                get(async move |State(app): State<Self>, request: HeaderMap| {
                    app.page(&request, &prefix).await
                }),
            )
            .route(
                "/assets/{*path}",
                get(async |State(app): State<Self>, uri: Uri, request: HeaderMap| {
                    app.file(&request, &uri.path()[1..], "").await
                }),
            )
            .with_state(self)
    }
}

pub(crate) fn wants_a_page(method: &Method, headers: &HeaderMap) -> bool {
    let accepted = headers.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    method == Method::GET && accepted.is_some_and(|it| it.contains("text/html"))
}
