//! What every request passes first: the checks against other sites' pages, and working out who is
//! really calling.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::{
    extract::{FromRequestParts, Request, State},
    http::{HeaderMap, HeaderValue, header, request::Parts, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use governor::clock::Clock;
use ipnet::Ipv6Net;
use tickpit_protocol::{Error, ErrorCode};
use tickpit_text::quote;
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};

use crate::{
    Trust, app::App, auth::Caller, cluster::Relayed, connections::Peer, reply::Refused,
    routes::feel,
};

const FORWARDED_FOR: &str = "x-forwarded-for";
const SIGNS_OF_A_PROXY: [&str; 4] = [FORWARDED_FOR, "forwarded", "x-real-ip", "via"];

pub(crate) async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let mut response = match check_host(&app, &parts).and_then(|()| check_origin(&app, &parts)) {
        Ok(()) => next.run(Request::from_parts(parts, body)).await,
        Err(error) => Refused::from(error).into_response(),
    };
    if let Some(&code) = response.extensions().get::<ErrorCode>() {
        app.metrics.count_refusal(code);
    }
    // Names are the players' own, and no browser may take them for markup.
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// Lets pages of the allowed origins read the replies. [`guard`] has refused all others.
pub(crate) fn cors() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([&[header::RETRY_AFTER][..], &feel::HEADERS].concat())
        .max_age(Duration::from_secs(600))
}

/// A page can point a name of its own at 127.0.0.1, and so pass for the server's own origin.
fn check_host(app: &App, parts: &Parts) -> Result<(), Error> {
    let Some(host) = parts.headers.get(header::HOST) else { return Ok(()) };
    let is_known = |authority: Authority| {
        let name = bare_name(&authority);
        let is_allowed = |allowed: &String| {
            [name.as_str(), authority.as_str(), "*"]
                .iter()
                .any(|is| allowed.eq_ignore_ascii_case(is))
        };
        is_local(&name) || app.trust.hosts.iter().any(is_allowed)
    };
    if !app.address.ip().is_loopback() || Authority::try_from(host.as_bytes()).is_ok_and(is_known) {
        return Ok(());
    }
    Err(ErrorCode::Forbidden.because(format!(
        "this server is on loopback, and {} is not a local name; start it with --allow-host for that name",
        quote(&String::from_utf8_lossy(host.as_bytes()))
    )))
}

fn bare_name(authority: &Authority) -> String {
    authority.host().trim_end_matches('.').to_ascii_lowercase()
}

fn is_local(name: &str) -> bool {
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name == "localhost"
        || name.ends_with(".localhost")
        || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

/// As [`check_host`], for a server that has no other names.
pub(crate) async fn local_names_only(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).map(HeaderValue::as_bytes);
    if Authority::try_from(host.unwrap_or_default()).is_ok_and(|it| is_local(&bare_name(&it))) {
        return next.run(request).await;
    }
    Refused::from(ErrorCode::Forbidden.because("this is not a local name; use 127.0.0.1"))
        .into_response()
}

fn check_origin(app: &App, parts: &Parts) -> Result<(), Error> {
    let Some(origin) = parts.headers.get(header::ORIGIN) else { return Ok(()) };
    let origin = String::from_utf8_lossy(origin.as_bytes());
    // Either scheme will do, since a proxy in front may end TLS and not say so.
    let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
    let is_own = authority.is_some_and(|it| it.eq_ignore_ascii_case(&Address::of(app, parts).host));
    let is_allowed = |allowed: &String| allowed == "*" || allowed.eq_ignore_ascii_case(&origin);
    if is_own || app.trust.origins.iter().any(is_allowed) {
        return Ok(());
    }
    Err(ErrorCode::Forbidden.because(format!(
        "pages from {} may not call this server; start it with --allow-origin for that origin",
        quote(&origin)
    )))
}

impl Trust {
    fn is_proxy(&self, address: IpAddr) -> bool {
        self.proxies.iter().any(|proxies| proxies.contains(&address))
    }

    /// The nearest address on a request's way that is no proxy of ours. Its client could have
    /// written any that come before that.
    fn client_behind(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all(FORWARDED_FOR).into_iter().rev();
        let mut hops = lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(','));
        let mut client = peer;
        while self.is_proxy(client)
            && let Some(hop) = hops.next().map(str::trim)
            && let Ok(address) = hop.parse().or_else(|_| hop.parse().map(|at: SocketAddr| at.ip()))
        {
            client = IpAddr::to_canonical(&address);
        }
        client
    }
}

fn peer_of(parts: &Parts) -> Option<IpAddr> {
    parts.extensions.get::<Peer>().map(|peer| peer.address)
}

/// How the client reached the server, for the URLs that it is given.
#[derive(Debug, Clone)]
pub(crate) struct Address {
    host: String,
    is_secure: bool,
}

impl Address {
    fn of(app: &App, parts: &Parts) -> Self {
        if let Some(relayed) = parts.extensions.get::<Relayed>() {
            return relayed.address.clone();
        }
        let is_proxied = peer_of(parts).is_some_and(|peer| app.trust.is_proxy(peer));
        let first = |name: &str| parts.headers.get(name)?.to_str().ok()?.split(',').next();
        let forwarded = |name: &str| first(name).filter(|_| is_proxied);
        let named = forwarded("x-forwarded-host").or_else(|| first("host"));
        let authority = named.and_then(|host| Authority::try_from(host.trim()).ok());
        Self {
            host: authority.map_or_else(|| app.address.to_string(), |it| it.to_string()),
            is_secure: forwarded("x-forwarded-proto")
                .is_some_and(|it| it.eq_ignore_ascii_case("https")),
        }
    }

    /// Reads what [`Self::http`] gives.
    pub fn parse(url: &str) -> Option<Self> {
        let (scheme, host) = url.split_once("://")?;
        Some(Self { host: host.into(), is_secure: scheme == "https" })
    }

    pub fn http(&self) -> String {
        format!("{}://{}", if self.is_secure { "https" } else { "http" }, self.host)
    }
}

impl FromRequestParts<Arc<App>> for Address {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Refused> {
        Ok(Self::of(app, parts))
    }
}

/// Leave to try for a seat. Each try counts against its address, so join codes cannot be guessed at
/// speed either.
pub(crate) struct JoinPermit;

impl FromRequestParts<Arc<App>> for JoinPermit {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Refused> {
        let is_host = Caller::from_request_parts(parts, app).await?.is_host();
        let is_counted = parts.extensions.get::<Relayed>().is_some();
        let Some(peer) = peer_of(parts).filter(|_| !is_host && !is_counted) else {
            return Ok(Self);
        };
        let is_forwarded = app.trust.is_proxy(peer)
            || SIGNS_OF_A_PROXY.iter().any(|&name| parts.headers.contains_key(name));
        if peer.is_loopback() && !is_forwarded {
            return Ok(Self);
        }
        // One subscriber has a whole /64.
        let client = match app.trust.client_behind(peer, &parts.headers) {
            IpAddr::V6(address) => Ipv6Net::new_assert(address, 64).network().into(),
            address => address,
        };
        let Err(refusal) = app.joins.check_key(&client) else { return Ok(Self) };
        let error = ErrorCode::RateLimited.because(format!(
            "one address may try {} joins a minute; wait, or ask the host for reserved seats",
            app.limits.joins_per_minute
        ));
        Err(Refused::from(error).retry_after(refusal.wait_time_from(app.joins.clock().now())))
    }
}

pub(crate) async fn forget_quiet_addresses(app: Arc<App>) {
    loop {
        tokio::time::sleep(Duration::from_secs(60)).await;
        app.joins.retain_recent();
        app.joins.shrink_to_fit();
    }
}
