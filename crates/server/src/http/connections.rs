//! Taking connections: how many, how they are tuned, and how long a silent one lasts.

use std::{
    convert::Infallible,
    io,
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::Router;
use futures_util::FutureExt;
use hyper::{Request, StatusCode, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use socket2::{SockRef, TcpKeepalive};
use tickpit_protocol::{ErrorCode, Refusal};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpSocket, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore},
    task::coop::unconstrained,
    time::{sleep, timeout},
};
use tower_service::Service;

use super::{
    eviction::{Evictions, Place, Standing},
    request_body::RequestBody,
};
use crate::{json::to_json, lifecycle::Lifecycle, limits::Limits, metrics::Metrics};

/// After a restart, every client comes back at once.
const BACKLOG: u32 = 4096;

/// Longer than the 60 s for which a load balancer keeps an idle connection, so that it closes first.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// How many new connections may wait at one time for evicted ones to close, and for how long.
const MAX_REPLACING: usize = 16;
const EVICTION_TIMEOUT: Duration = Duration::from_secs(5);
const EVICT_AGAIN_AFTER: Duration = Duration::from_millis(250);
const MAX_HEAD_BYTES: usize = 64 * 1024;

/// How many connections past the limit are told why, at one time. Any more are only closed.
const MAX_TURNING_AWAY: usize = 24;
const TURNING_AWAY_TIMEOUT: Duration = Duration::from_secs(1);

/// When a connection cannot be taken, as when no file is left, trying again at once would spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// The other end of a connection, which counts as open until the last of these is dropped.
#[derive(Clone)]
pub(crate) struct Peer {
    pub address: IpAddr,
    /// Whether it came to the port that takes other nodes' requests.
    pub may_be_a_node: bool,
    _permit: Arc<OwnedSemaphorePermit>,
}

pub(crate) struct Connections {
    /// One for each connection that may still be opened.
    permits: Arc<Semaphore>,
    evictions: Arc<Evictions>,
    limit: usize,
    client_timeout: Duration,
    lifecycle: Lifecycle,
    metrics: Arc<Metrics>,
}

/// Lets this process open as many files as it may ask for. Returns that number, if there is a limit.
pub fn raise_open_file_limit() -> Option<u64> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};
        let Rlimit { current, maximum } = getrlimit(Nofile);
        // macOS calls its hard limit unlimited, and refuses a soft one that is.
        let wanted = maximum.or(current.map(|current| current.max(10_240)));
        _ = setrlimit(Nofile, Rlimit { current: wanted, maximum });
        getrlimit(Nofile).current
    }
    #[cfg(not(unix))]
    None
}

/// Listens on the first address of a host that can be bound.
pub async fn listen(host: &str, port: u16) -> io::Result<TcpListener> {
    let mut outcome = Err(io::Error::other("the host has no address"));
    for address in tokio::net::lookup_host((host, port)).await? {
        outcome = outcome.or_else(|_| {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            socket.listen(BACKLOG)
        });
    }
    outcome
}

impl Connections {
    pub fn new(limits: &Limits, lifecycle: Lifecycle, metrics: Arc<Metrics>) -> Self {
        let (limit, client_timeout) = (limits.connections, limits.client_timeout);
        Self {
            permits: Arc::new(Semaphore::new(limit)),
            evictions: Arc::default(),
            limit,
            client_timeout,
            lifecycle,
            metrics,
        }
    }

    pub fn count(&self) -> usize {
        self.limit - self.permits.available_permits()
    }

    pub async fn until_all_closed(&self) {
        _ = self.permits.acquire_many(self.limit as u32).await;
    }

    /// Serves connections until the server stops.
    pub async fn accept(self: Arc<Self>, listener: TcpListener, router: Router, takes_nodes: bool) {
        let [turning_away, replacing] =
            [MAX_TURNING_AWAY, MAX_REPLACING].map(|most| Arc::new(Semaphore::new(most)));
        loop {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                () = self.lifecycle.until_stopping() => return,
            };
            let (socket, address) = match accepted {
                Ok(accepted) => accepted,
                Err(cause) => {
                    tracing::warn!(%cause, "cannot take a connection");
                    sleep(ACCEPT_PAUSE).await;
                    continue;
                }
            };
            let (address, router) = (address.ip().to_canonical(), router.clone());
            let peer = move |permit| Peer {
                address,
                may_be_a_node: takes_nodes,
                _permit: Arc::new(permit),
            };
            let turn = Arc::clone(&replacing).acquire_owned().await;
            // The first poll puts it in line, so that no later connection takes the place that is freed for it.
            let mut permit = Box::pin(unconstrained(Arc::clone(&self.permits).acquire_owned()));
            if let Some(Ok(permit)) = permit.as_mut().now_or_never() {
                tokio::spawn(Arc::clone(&self).serve(
                    socket,
                    peer(permit),
                    self.evictions.add(),
                    router,
                ));
                continue;
            }
            if self.evict_one() {
                let connections = Arc::clone(&self);
                tokio::spawn(async move {
                    let permit = timeout(EVICTION_TIMEOUT, connections.evict_until(permit)).await;
                    drop(turn);
                    if let Ok(Ok(permit)) = permit {
                        let place = connections.evictions.add();
                        connections.serve(socket, peer(permit), place, router).await;
                    }
                });
                continue;
            }
            self.metrics.count_refusal(ErrorCode::ServerFull);
            if let Ok(turn) = Arc::clone(&turning_away).try_acquire_owned() {
                tokio::spawn(timeout(TURNING_AWAY_TIMEOUT, turn_away(socket, self.limit, turn)));
            }
        }
    }

    fn evict_one(&self) -> bool {
        let has_evicted = self.evictions.evict_one();
        self.metrics.evictions.inc_by(has_evicted.into());
        has_evicted
    }

    /// One that is evicted just as it becomes a WebSocket keeps its place, so another has to go.
    async fn evict_until<T>(&self, mut permit: impl Future<Output = T> + Unpin) -> T {
        loop {
            if let Ok(permit) = timeout(EVICT_AGAIN_AFTER, &mut permit).await {
                return permit;
            }
            self.evict_one();
        }
    }

    async fn serve(self: Arc<Self>, socket: TcpStream, peer: Peer, place: Place, router: Router) {
        let has_asked = AtomicBool::new(false);
        let stays_silent = async {
            sleep(self.client_timeout).await;
            if has_asked.load(Relaxed) {
                std::future::pending::<()>().await;
            }
        };
        let serving = async {
            // Until its first byte a connection has no buffers, so a crowd of silent ones costs little.
            let mut first_byte = [0];
            tokio::select! {
                biased;
                _ = socket.peek(&mut first_byte) => {}
                () = self.lifecycle.until_stopping() => return,
            }
            Box::pin(self.serve_requests(socket, &peer, &place, &has_asked, router)).await;
        };
        tokio::select! {
            () = serving => {}
            () = stays_silent => {}
            () = place.until_evicted() => {}
        }
    }

    async fn serve_requests(
        &self,
        socket: TcpStream,
        peer: &Peer,
        place: &Place,
        has_asked: &AtomicBool,
        router: Router,
    ) {
        let client_timeout = self.client_timeout;
        if let Err(cause) = tune(&socket, client_timeout) {
            tracing::debug!(%cause, "a socket option was refused");
        }
        let service = service_fn(|mut request: Request<Incoming>| {
            has_asked.store(true, Relaxed);
            request.extensions_mut().insert(peer.clone());
            let was_unproven = place.move_to(Some(Standing::Waiting)) == Some(Standing::Unproven);
            let answer =
                router.clone().call(request.map(|body| RequestBody::new(body, client_timeout)));
            async move {
                let response = answer.await?;
                place.move_to(match response.status() {
                    StatusCode::SWITCHING_PROTOCOLS => None,
                    status if status.is_client_error() && was_unproven => Some(Standing::Unproven),
                    _ => Some(Standing::Idle),
                });
                Ok::<_, Infallible>(response)
            }
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(KEEP_ALIVE.max(client_timeout))
            .max_buf_size(MAX_HEAD_BYTES)
            .serve_connection(TokioIo::new(socket), service)
            .with_upgrades();
        tokio::pin!(connection);
        tokio::select! {
            _ = &mut connection => return,
            () = self.lifecycle.until_stopping() => connection.as_mut().graceful_shutdown(),
        }
        _ = connection.await;
    }
}

fn tune(socket: &TcpStream, time_limit: Duration) -> io::Result<()> {
    let socket = SockRef::from(socket);
    socket.set_tcp_nodelay(true)?;
    socket.set_tcp_keepalive(
        &TcpKeepalive::new().with_time(time_limit.max(Duration::from_secs(1))),
    )?;
    #[cfg(target_os = "linux")]
    {
        // Else the kernel would queue megabytes for a slow reader, which would get stale frames.
        socket.set_tcp_notsent_lowat(16 * 1024)?;
        // Ends a reply that its client does not read.
        socket.set_tcp_user_timeout(Some(time_limit))?;
    }
    Ok(())
}

async fn turn_away(mut socket: TcpStream, limit: usize, _: OwnedSemaphorePermit) -> io::Result<()> {
    let message =
        format!("this server has {limit} connections open; try again when one has closed");
    let body = to_json(&Refusal { ok: false, error: ErrorCode::ServerFull.because(message) });
    let head = format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\nretry-after: 10\r\n\
         connection: close\r\ncontent-length: {}\r\n\r\n",
        body.len()
    );
    // A client drops a reply that comes before its request, and a close with unread bytes wipes one.
    let mut unread = [0; 1024];
    _ = socket.read(&mut unread).await?;
    socket.write_all(&[head.as_bytes(), &body].concat()).await?;
    socket.shutdown().await?;
    while socket.read(&mut unread).await? > 0 {}
    Ok(())
}
