//! Taking connections: how many, how they are tuned, and how long a silent one lasts.

use std::{io, net::IpAddr, sync::Arc, time::Duration};

use axum::Router;
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use socket2::{SockRef, TcpKeepalive};
use tickpit_protocol::{ErrorCode, Refusal};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpSocket, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{sleep, timeout},
};
use tower_service::Service;

use crate::{
    app::{App, Stage},
    reply::to_json,
    routes,
    unread::DrainOnDrop,
};

/// After a restart, every client comes back at once.
const BACKLOG: u32 = 4096;

const MAX_HEAD_BYTES: usize = 64 * 1024;

/// How many connections past the limit are told why, at one time. Any more are only closed.
const MAX_TURNING_AWAY: usize = 24;
const TURNING_AWAY_PATIENCE: Duration = Duration::from_secs(1);

/// When a connection cannot be taken, as when no file is left, trying again at once would spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// The other end of a connection, which counts as open until the last of these is dropped.
#[derive(Clone)]
pub(crate) struct Peer {
    pub address: IpAddr,
    _place: Arc<OwnedSemaphorePermit>,
}

/// Lets this process open as many files as it may ask for. Gives that number, if there is a limit.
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

pub(crate) async fn accept(listener: TcpListener, app: Arc<App>) {
    let router = routes::router(Arc::clone(&app));
    let turning_away = Arc::new(Semaphore::new(MAX_TURNING_AWAY));
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = app.reaches(Stage::Stopping) => return,
        };
        let (socket, address) = match accepted {
            Ok(accepted) => accepted,
            Err(cause) => {
                tracing::warn!(%cause, "cannot take a connection");
                sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        if let Ok(place) = Arc::clone(&app.connections).try_acquire_owned() {
            let peer = Peer { address: address.ip().to_canonical(), _place: Arc::new(place) };
            tokio::spawn(serve(socket, peer, router.clone(), Arc::clone(&app)));
            continue;
        }
        app.metrics.count_refusal(ErrorCode::ServerFull);
        if let Ok(turn) = Arc::clone(&turning_away).try_acquire_owned() {
            let limit = app.limits.connections;
            tokio::spawn(timeout(TURNING_AWAY_PATIENCE, turn_away(socket, limit, turn)));
        }
    }
}

async fn serve(socket: TcpStream, peer: Peer, router: Router, app: Arc<App>) {
    if let Err(cause) = tune(&socket, app.limits.client_patience) {
        tracing::debug!(%cause, "a socket option was refused");
    }
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer.clone());
        router.clone().call(request.map(DrainOnDrop::new))
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(app.limits.client_patience)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(socket), service)
        .with_upgrades();
    tokio::pin!(connection);
    tokio::select! {
        _ = &mut connection => return,
        () = app.reaches(Stage::Stopping) => connection.as_mut().graceful_shutdown(),
    }
    _ = connection.await;
}

fn tune(socket: &TcpStream, patience: Duration) -> io::Result<()> {
    let socket = SockRef::from(socket);
    socket.set_tcp_nodelay(true)?;
    socket
        .set_tcp_keepalive(&TcpKeepalive::new().with_time(patience.max(Duration::from_secs(1))))?;
    #[cfg(target_os = "linux")]
    {
        // Else the kernel would queue megabytes for a slow reader, which would get stale frames.
        socket.set_tcp_notsent_lowat(16 * 1024)?;
        // Ends a reply that its client does not read.
        socket.set_tcp_user_timeout(Some(patience))?;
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
