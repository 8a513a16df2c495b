//! The small server behind `tickpit replay view`: the web app, and one replay or a tournament's folder.

mod results_folder;

use std::{
    io::{self, Cursor},
    path::PathBuf,
    sync::Arc,
};

use axum::{Router, http::HeaderMap, routing::get};
use bytes::Bytes;
use futures_util::future::BoxFuture;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
pub use results_folder::RESULTS_PATH;
use tickpit_feel::Looks;
use tickpit_journal::Recording;
use tokio::net::TcpListener;
use tower_service::Service;

use crate::{
    http::{Answer, Query, Segments, WebApp, local_names_only},
    reruns::{Part, Request, Reruns},
    stages::look_file,
};

pub enum Shown {
    /// It is served as `/replay`, beside its `/frame`, `/frames` and `/stage`.
    Replay(Vec<u8>),
    /// A tournament's folder.
    Results(PathBuf),
}

async fn rerun(reruns: &Reruns, key: &str, replay: Bytes, part: Part, query: &Query) -> Answer {
    let open = Box::new(move || Recording::open(Cursor::new(replay.clone())));
    reruns.answer(key, open, Request::read(part, query)?).await
}

fn replay_routes(replay: Bytes, reruns: &Arc<Reruns>) -> Router {
    let mut router = Router::new();
    for (name, part) in Part::NAMED {
        let (replay, reruns) = (replay.clone(), Arc::clone(reruns));
        let answer = async move |query: Query| rerun(&reruns, "", replay, part, &query).await;
        router = router.route(&format!("/{name}"), get(answer));
    }
    router.route("/replay", get(async move || replay))
}

/// Serves the app and what it is to show, to this machine's browsers. It ends only in an error.
pub fn show(
    listener: TcpListener,
    app: WebApp,
    shown: Shown,
    looks: Looks,
) -> BoxFuture<'static, io::Error> {
    Box::pin(async move {
        let (page, looks) = (Arc::new(app.clone()), Arc::new(looks));
        let reruns = Arc::new(Reruns::new(Arc::clone(&looks)));
        let shown = match shown {
            Shown::Replay(replay) => replay_routes(replay.into(), &reruns),
            Shown::Results(folder) => results_folder::routes(folder, reruns),
        };
        let look = async move |Segments((name, path)), request: HeaderMap| {
            look_file(looks, name, path, &request).await
        };
        let router: Router = app
            .routes("")
            .route("/", get(async move |request: HeaderMap| page.page(&request, "").await))
            .route("/api/looks/{name}/{*path}", get(look))
            .merge(shown)
            .layer(axum::middleware::from_fn(local_names_only));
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
