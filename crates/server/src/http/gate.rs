//! What every request passes first: the checks against other sites' pages, and working out who is
//! really calling.

use std::{
    net::{IpAddr, SocketAddr},
    num::NonZeroU32,
    sync::Arc,
    time::Duration,
};

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, header, request::Parts, uri::Authority},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use ipnet::{IpNet, Ipv6Net};
use tickpit_protocol::{Error, ErrorCode};
use tickpit_text::quote;
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};

use super::{Peer, Refused};
use crate::metrics::Metrics;

const FORWARDED_FOR: &str = "x-forwarded-for";
const SIGNS_OF_A_PROXY: [&str; 4] = [FORWARDED_FOR, "forwarded", "x-real-ip", "via"];

/// The origins, host names and proxies that a server trusts.
#[derive(Debug, Clone, Default)]
pub struct Trust {
    /// Web origins, other than the server's own, whose pages may call it. `*` is any.
    pub origins: Vec<String>,
    /// Names that a server on loopback answers to, other than the local ones.
    pub hosts: Vec<String>,
    /// Peers whose `X-Forwarded-*` headers count.
    pub proxies: Vec<IpNet>,
}

pub(crate) struct Gate {
    trust: Trust,
    /// Where the server listens.
    address: SocketAddr,
    metrics: Arc<Metrics>,
    joins_per_minute: NonZeroU32,
    joins: DefaultKeyedRateLimiter<IpAddr>,
}

impl Gate {
    pub fn new(
        trust: Trust,
        address: SocketAddr,
        joins_per_minute: NonZeroU32,
        metrics: Arc<Metrics>,
    ) -> Self {
        let joins = RateLimiter::keyed(Quota::per_minute(joins_per_minute));
        Self { trust, address, metrics, joins_per_minute, joins }
    }

    /// Puts the checks before all of a router's routes. Pages of the allowed origins may read the
    /// `exposed` headers of a reply.
    pub fn protect(self: &Arc<Self>, router: Router, exposed: &[HeaderName]) -> Router {
        let router =
            if self.trust.origins.is_empty() { router } else { router.layer(cors(exposed)) };
        router.layer(from_fn_with_state(Arc::clone(self), guard))
    }

    /// How the client reached the server. Another node of a cluster may have said.
    pub fn address_of(&self, parts: &Parts) -> Address {
        if let Some(relayed) = parts.extensions.get::<Address>() {
            return relayed.clone();
        }
        let is_proxied = peer_of(parts).is_some_and(|peer| self.trust.is_proxy(peer));
        let first = |name: &str| parts.headers.get(name)?.to_str().ok()?.split(',').next();
        let forwarded = |name: &str| first(name).filter(|_| is_proxied);
        let named = forwarded("x-forwarded-host").or_else(|| first("host"));
        let authority = named.and_then(|host| Authority::try_from(host.trim()).ok());
        Address {
            host: authority.map_or_else(|| self.address.to_string(), |it| it.to_string()),
            is_secure: forwarded("x-forwarded-proto")
                .is_some_and(|it| it.eq_ignore_ascii_case("https")),
        }
    }

    /// Counts a try for a seat against the client's address, so that join codes cannot be guessed at
    /// speed. A client on this machine has no limit.
    pub fn count_join(&self, parts: &Parts) -> Result<(), Refused> {
        let Some(peer) = peer_of(parts) else { return Ok(()) };
        let is_forwarded = self.trust.is_proxy(peer)
            || SIGNS_OF_A_PROXY.iter().any(|&name| parts.headers.contains_key(name));
        if peer.is_loopback() && !is_forwarded {
            return Ok(());
        }
        // One subscriber has a whole /64.
        let client = match self.trust.client_behind(peer, &parts.headers) {
            IpAddr::V6(address) => Ipv6Net::new_assert(address, 64).network().into(),
            address => address,
        };
        let Err(refusal) = self.joins.check_key(&client) else { return Ok(()) };
        let error = ErrorCode::RateLimited.because(format!(
            "one address may try {} joins a minute; wait, or ask the host for reserved seats",
            self.joins_per_minute
        ));
        Err(Refused::from(error).retry_after(refusal.wait_time_from(self.joins.clock().now())))
    }

    pub async fn forget_quiet_addresses(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(60)).await;
            self.joins.retain_recent();
            self.joins.shrink_to_fit();
        }
    }
}

async fn guard(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let mut response = match check_host(&gate, &parts).and_then(|()| check_origin(&gate, &parts)) {
        Ok(()) => next.run(Request::from_parts(parts, body)).await,
        Err(error) => Refused::from(error).into_response(),
    };
    if let Some(&code) = response.extensions().get::<ErrorCode>() {
        gate.metrics.count_refusal(code);
    }
    // Names are the players' own, and no browser may take them for markup.
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// Lets pages of the allowed origins read the replies. [`guard`] has refused all others.
fn cors(exposed: &[HeaderName]) -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([&[header::RETRY_AFTER][..], exposed].concat())
        .max_age(Duration::from_secs(600))
}

/// A page can point a name of its own at 127.0.0.1, and so pass for the server's own origin.
fn check_host(gate: &Gate, parts: &Parts) -> Result<(), Error> {
    let Some(host) = parts.headers.get(header::HOST) else { return Ok(()) };
    let is_known = |authority: Authority| {
        let name = bare_name(&authority);
        let is_allowed = |allowed: &String| {
            [name.as_str(), authority.as_str(), "*"]
                .iter()
                .any(|is| allowed.eq_ignore_ascii_case(is))
        };
        is_local(&name) || gate.trust.hosts.iter().any(is_allowed)
    };
    if !gate.address.ip().is_loopback() || Authority::try_from(host.as_bytes()).is_ok_and(is_known)
    {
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
pub(super) async fn local_names_only(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).map(HeaderValue::as_bytes);
    if Authority::try_from(host.unwrap_or_default()).is_ok_and(|it| is_local(&bare_name(&it))) {
        return next.run(request).await;
    }
    Refused::from(ErrorCode::Forbidden.because("this is not a local name; use 127.0.0.1"))
        .into_response()
}

fn check_origin(gate: &Gate, parts: &Parts) -> Result<(), Error> {
    let Some(origin) = parts.headers.get(header::ORIGIN) else { return Ok(()) };
    let origin = String::from_utf8_lossy(origin.as_bytes());
    // Either scheme will do, since a proxy in front may end TLS and not say so.
    let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
    let is_own = authority.is_some_and(|it| it.eq_ignore_ascii_case(&gate.address_of(parts).host));
    let is_allowed = |allowed: &String| allowed == "*" || allowed.eq_ignore_ascii_case(&origin);
    if is_own || gate.trust.origins.iter().any(is_allowed) {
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
    /// Reads what [`Self::http`] gives.
    pub fn parse(url: &str) -> Option<Self> {
        let (scheme, host) = url.split_once("://")?;
        Some(Self { host: host.into(), is_secure: scheme == "https" })
    }

    pub fn http(&self) -> String {
        format!("{}://{}", if self.is_secure { "https" } else { "http" }, self.host)
    }
}
