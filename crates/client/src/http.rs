//! Sending one request. Streams never use a proxy, so requests do not either, and both reach the same server.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use http_body_util::{BodyExt, Full};
use hyper::{Method, Request, StatusCode, body::Bytes, header};
use hyper_rustls::HttpsConnector;
use hyper_util::{
    client::legacy::{
        Client,
        connect::{Connect, HttpConnector},
    },
    rt::{TokioExecutor, TokioTimer},
};
use serde::Serialize;
use tokio::time::timeout;

use crate::{ClientError, REQUEST_TIMEOUT, tls};

/// Under the time after which a proxy or a server drops an idle connection.
const IDLE_TIME: Duration = Duration::from_secs(25);

type Pool<C> = Client<C, Full<Bytes>>;

/// Clones share their connections.
#[derive(Clone)]
pub(crate) struct Http {
    plain: Pool<HttpConnector>,
    secure: Arc<OnceLock<Pool<HttpsConnector<HttpConnector>>>>,
}

pub(crate) struct HttpRequest {
    method: Method,
    url: String,
    token: Option<Arc<str>>,
    body: Vec<u8>,
}

impl HttpRequest {
    pub fn new(method: Method, url: impl Into<String>, token: Option<&str>) -> Self {
        Self { method, url: url.into(), token: token.map(Arc::from), body: Vec::new() }
    }

    pub fn json(self, body: &impl Serialize) -> Self {
        Self { body: serde_json::to_vec(body).expect("a wire type encodes"), ..self }
    }
}

fn connector() -> HttpConnector {
    let mut connector = HttpConnector::new();
    connector.set_nodelay(true);
    connector
}

fn pool<C: Connect + Clone>(connector: C) -> Pool<C> {
    Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_TIME)
        .build(connector)
}

impl Http {
    pub fn new() -> Self {
        Self { plain: pool(connector()), secure: Arc::default() }
    }

    /// `server` is the address to name in an error.
    pub async fn send(
        &self,
        request: HttpRequest,
        server: &str,
    ) -> Result<(StatusCode, Bytes), ClientError> {
        let HttpRequest { method, url, token, body } = request;
        let mut request = Request::builder()
            .method(method)
            .uri(&url)
            .header(header::CONTENT_TYPE, "application/json");
        if let Some(token) = token {
            let bearer = header::HeaderValue::try_from(format!("Bearer {token}"));
            request =
                request.header(header::AUTHORIZATION, bearer.map_err(|_| ClientError::BadToken)?);
        }
        let request =
            request.body(Full::from(body)).map_err(|error| crate::unreachable(server, &error))?;
        let response = if url.starts_with("https:") {
            let (config, mut connector) = (tls::config()?, connector());
            connector.enforce_http(false);
            self.secure.get_or_init(|| pool((connector, config).into())).request(request)
        } else {
            self.plain.request(request)
        };
        let exchange = async {
            let (head, body) =
                response.await.map_err(|error| crate::unreachable(server, &error))?.into_parts();
            let body = body.collect().await.map_err(|error| crate::unreachable(server, &error))?;
            Ok((head.status, body.to_bytes()))
        };
        timeout(REQUEST_TIMEOUT, exchange)
            .await
            .map_err(|error| crate::unreachable(server, &error))?
    }
}
