//! Serving a look's files. A server does, and so does `tickpit replay view`.

use std::sync::Arc;

use axum::http::HeaderMap;
use bytes::Bytes;
use tickpit_feel::{Look, Looks};
use tickpit_protocol::ErrorCode;
use tickpit_text::quote;
use tokio::task::spawn_blocking;

use crate::http::{Answer, Contents, file_reply};

pub(crate) async fn look_file(
    looks: Arc<Looks>,
    name: String,
    path: String,
    request: &HeaderMap,
) -> Answer {
    let fault =
        |_| ErrorCode::Internal.because("a fault in the server kept the look from being made");
    let look = spawn_blocking(move || looks.get(&name)).await.map_err(fault)??;
    if look.asset(&path).is_none() {
        let message = format!("the look has no file {}; its look.toml names them", quote(&path));
        return Err(ErrorCode::NotFound.because(message).into());
    }
    let contents = Contents::Lasting(Bytes::from_owner(Asset(look, path.clone())));
    Ok(file_reply(request, &path, contents, "no-cache").await)
}

/// Lends a reply its look's bytes, so that a slow reader holds no copy.
struct Asset(Arc<Look>, String);

impl AsRef<[u8]> for Asset {
    fn as_ref(&self) -> &[u8] {
        self.0.asset(&self.1).unwrap_or_default()
    }
}
