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
    http::{HeaderMap, HeaderName, HeaderValue, Uri, header, request::Parts, uri::Authority},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use ipnet::{IpNet, Ipv6Net};
use tickpit_protocol::{Error, ErrorCode, is_local_host};
use tickpit_text::quote;
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};

use super::{Peer, PublicUrl, Refused};
use crate::metrics::Metrics;

const FORWARDED_FOR: &str = "x-forwarded-for";
const SIGNS_OF_A_PROXY: [&str; 4] = [FORWARDED_FOR, "forwarded", "x-real-ip", "via"];

/// The origins, host names and proxies that a server trusts.
#[derive(Debug, Clone, Default)]
pub struct Trust {
    /// Web origins, other than the server's own, whose pages may call it. `*` is any.
    pub origins: Vec<String>,
    /// Names that the server answers to, other than the local ones. Beyond loopback, none means any.
    pub hosts: Vec<String>,
    /// Peers whose `X-Forwarded-*` headers count.
    pub proxies: Vec<IpNet>,
}

pub(crate) struct Gate {
    trust: Trust,
    /// Where the server listens.
    address: SocketAddr,
    checks_host: bool,
    public_url: Option<PublicUrl>,
    /// Whether `public_url` is for every URL that the server gives out, as it is on a lone server.
    is_alone: bool,
    metrics: Arc<Metrics>,
    joins_per_minute: NonZeroU32,
    joins: DefaultKeyedRateLimiter<IpAddr>,
}

impl Gate {
    /// `node_url` is where other nodes reach this server, if it is a node.
    pub fn new(
        mut trust: Trust,
        address: SocketAddr,
        public_url: Option<PublicUrl>,
        node_url: Option<&str>,
        joins_per_minute: NonZeroU32,
        metrics: Arc<Metrics>,
    ) -> Self {
        let checks_host = address.ip().is_loopback() || !trust.hosts.is_empty();
        let node = node_url.and_then(|url| url.parse::<Uri>().ok()?.into_parts().authority);
        trust.hosts.extend(public_url.iter().map(|url| &url.authority).chain(&node).map(bare_name));
        let (joins, is_alone) =
            (RateLimiter::keyed(Quota::per_minute(joins_per_minute)), node_url.is_none());
        Self { trust, address, checks_host, public_url, is_alone, metrics, joins_per_minute, joins }
    }

    /// Where the seats of this server's arenas are, if not where their players came.
    pub fn public_url(&self) -> Option<&PublicUrl> {
        self.public_url.as_ref()
    }

    fn only_url(&self) -> Option<&PublicUrl> {
        self.public_url().filter(|_| self.is_alone)
    }

    /// The path under which clients reach the server. It is empty at the root.
    pub fn prefix(&self) -> &str {
        self.only_url().map_or("", |url| &url.prefix)
    }

    /// Puts the checks before all of a router's routes. Pages of the allowed origins may read the
    /// `exposed` headers of a reply.
    pub fn protect(self: &Arc<Self>, router: Router, exposed: &[HeaderName]) -> Router {
        let router =
            if self.trust.origins.is_empty() { router } else { router.layer(cors(exposed)) };
        // A proxy may take the prefix off, or leave it on.
        let router = match self.prefix() {
            "" => router,
            prefix => router.clone().nest_service(prefix, router),
        };
        router.layer(from_fn_with_state(Arc::clone(self), guard))
    }

    /// How the client reached the server. Another node of a cluster may have said.
    pub fn address_of(&self, parts: &Parts) -> Address {
        if let Some(relayed) = parts.extensions.get::<Address>() {
            return relayed.clone();
        }
        let (client, (host, is_secure)) = (self.client_of(parts), self.host_of(parts));
        let reached = || format!("{}://{host}", if is_secure { "https" } else { "http" });
        Address { url: self.only_url().map_or_else(reached, PublicUrl::text), client }
    }

    /// The host that the client named, and whether it used TLS.
    fn host_of(&self, parts: &Parts) -> (String, bool) {
        let is_proxied = peer_of(parts).is_some_and(|peer| self.trust.is_proxy(peer));
        let first = |name: &str| parts.headers.get(name)?.to_str().ok()?.split(',').next();
        let forwarded = |name: &str| first(name).filter(|_| is_proxied);
        let named = forwarded("x-forwarded-host").or_else(|| first("host"));
        let authority = named.and_then(|host| Authority::try_from(host.trim()).ok());
        (
            authority.map_or_else(|| self.address.to_string(), |it| it.to_string()),
            forwarded("x-forwarded-proto").is_some_and(|it| it.eq_ignore_ascii_case("https")),
        )
    }

    /// The address that a request counts against. A client on this machine has none, and so no limits.
    pub fn client_of(&self, parts: &Parts) -> Option<IpAddr> {
        if let Some(relayed) = parts.extensions.get::<Address>() {
            return relayed.client;
        }
        let peer = peer_of(parts)?;
        // A proxy with its default settings adds no header.
        let may_be_forwarded = self.trust.is_proxy(peer)
            || self.only_url().is_some()
            || SIGNS_OF_A_PROXY.iter().any(|&name| parts.headers.contains_key(name));
        // One subscriber has a whole /64.
        (may_be_forwarded || !peer.is_loopback()).then(|| {
            match self.trust.client_behind(peer, &parts.headers) {
                IpAddr::V6(address) => Ipv6Net::new_assert(address, 64).network().into(),
                address => address,
            }
        })
    }

    /// Counts a try for a seat against the client's address, so that join codes cannot be guessed at speed.
    pub fn count_join(&self, parts: &Parts) -> Result<(), Refused> {
        let Some(client) = self.client_of(parts) else { return Ok(()) };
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
        // No page can point a number anywhere, and probes and other nodes name a server by its number.
        let is_number = !gate.address.ip().is_loopback() && ip_address(&name).is_some();
        is_local_host(&name) || is_number || gate.trust.hosts.iter().any(is_allowed)
    };
    if !gate.checks_host || Authority::try_from(host.as_bytes()).is_ok_and(is_known) {
        return Ok(());
    }
    Err(ErrorCode::Forbidden.because(format!(
        "{} is not a name of this server; start it with --allow-host for that name",
        quote(&String::from_utf8_lossy(host.as_bytes()))
    )))
}

fn bare_name(authority: &Authority) -> String {
    authority.host().trim_end_matches('.').to_ascii_lowercase()
}

fn ip_address(name: &str) -> Option<IpAddr> {
    name.trim_matches(['[', ']']).parse().ok()
}

/// As [`check_host`], for a server that has no other names.
pub(crate) async fn local_names_only(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).map(HeaderValue::as_bytes);
    if Authority::try_from(host.unwrap_or_default()).is_ok_and(|it| is_local_host(&bare_name(&it)))
    {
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
    let (host, _) = gate.host_of(parts);
    let mut own = gate.public_url().map(|url| url.authority.as_str()).into_iter().chain([&*host]);
    let is_own = authority.is_some_and(|it| own.any(|own| it.eq_ignore_ascii_case(own)));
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

/// How a client reached the server.
#[derive(Debug, Clone)]
pub(crate) struct Address {
    /// What the URLs that it is given begin with. It has no slash at its end.
    pub url: String,
    /// See [`Gate::client_of`].
    pub client: Option<IpAddr>,
}
