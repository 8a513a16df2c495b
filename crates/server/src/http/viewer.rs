//! Serving the web app's files. A server does, and so does `tickpit replay view`.

use std::{borrow::Cow, io, path::PathBuf, sync::Arc};

use axum::{
    Router,
    extract::State,
    http::{Method, Uri, header},
    response::{IntoResponse, Response},
    routing::get,
};
use bytes::Bytes;
use futures_util::future::BoxFuture;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use tickpit_protocol::ErrorCode;
use tickpit_text::quote;
use tokio::net::TcpListener;
use tower_service::Service;

use super::{Refused, gate, results_folder};

const PAGE: &str = "index.html";

/// Names and signals are the players' own, so the page may run no script but ours and call nobody else.
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; \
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
    fn read(&self, path: &str) -> Option<Cow<'static, [u8]>> {
        let is_plain =
            |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
        match self {
            Self::Embedded(find) => find(path).map(Cow::Borrowed),
            Self::Folder(_) if !path.split('/').all(is_plain) => None,
            Self::Folder(folder) => std::fs::read(folder.join(path)).ok().map(Cow::Owned),
        }
    }

    fn file(&self, path: &str, prefix: &str) -> Response {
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
        // Every name but the page's has a hash of its contents in it.
        let caching = if path == PAGE { "no-cache" } else { "public, max-age=31536000, immutable" };
        let headers = [
            (header::CONTENT_TYPE, media_type(path)),
            (header::CACHE_CONTROL, caching),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::REFERRER_POLICY, "no-referrer"),
        ];
        (headers, contents).into_response()
    }

    /// `prefix` is the path under which clients reach the server.
    pub(crate) fn page(&self, prefix: &str) -> Response {
        self.file(PAGE, prefix)
    }

    pub(crate) fn routes<S>(self, prefix: &str) -> Router<S> {
        let prefix: Arc<str> = prefix.into();
        Router::new()
            .route("/docs", get(async move |State(app): State<Self>| app.page(&prefix)))
            .route(
                "/assets/{*path}",
                get(async |State(app): State<Self>, uri: Uri| app.file(&uri.path()[1..], "")),
            )
            .with_state(self)
    }
}

pub(crate) fn media_type(path: &str) -> &'static str {
    mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream")
}

pub(crate) fn wants_a_page(method: &Method, headers: &axum::http::HeaderMap) -> bool {
    let accepted = headers.get(header::ACCEPT).and_then(|value| value.to_str().ok());
    method == Method::GET && accepted.is_some_and(|it| it.contains("text/html"))
}

pub enum Shown {
    /// It is served as `/replay`.
    Replay(Vec<u8>),
    /// A tournament's folder.
    Results(PathBuf),
}

/// Serves the app and what it is to show, to this machine's browsers. It ends only in an error.
pub fn show(listener: TcpListener, app: WebApp, shown: Shown) -> BoxFuture<'static, io::Error> {
    Box::pin(async move {
        let page = Arc::new(app.clone());
        let shown = match shown {
            Shown::Replay(replay) => {
                let replay = Bytes::from(replay);
                Router::new().route("/replay", get(async move || replay.clone()))
            }
            Shown::Results(folder) => results_folder::routes(folder),
        };
        let router: Router = app
            .routes("")
            .route("/", get(async move || page.page("")))
            .merge(shown)
            .layer(axum::middleware::from_fn(gate::local_names_only));
        loop {
            let socket = match listener.accept().await {
                Ok((socket, _)) => TokioIo::new(socket),
                Err(cause) => return cause,
            };
            let router = router.clone();
            let service = hyper::service::service_fn(move |request| router.clone().call(request));
            tokio::spawn(http1::Builder::new().serve_connection(socket, service));
        }
    })
}
