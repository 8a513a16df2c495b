//! `tickpit serve`

pub mod cluster;
pub mod host_token;
mod limits;
mod templates;

use std::{
    io::{self, IsTerminal, Write},
    net::SocketAddr,
    num::{NonZeroU8, NonZeroUsize},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use clap::builder::FalseyValueParser;
use cluster::ClusterFlags;
use limits::{LimitFlags, TrustFlags};
use templates::TemplateFolder;
use tickpit_server::{Config, DEMO_ARENA_ID, PublicUrl, Reload, Server};
use tickpit_store::{Embedded, OpenError, Store};
use tokio::net::TcpListener;
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::{
    catalog,
    failure::{Failure, Outcome},
    looks::LooksFlag,
    signals::StopRequests,
    values::DEFAULT_DATA,
    values::seconds,
    viewer::ViewerFlag,
};

const MANUAL: [&str; 2] =
    [include_str!("../../../../docs/rules.md"), include_str!("../../../../docs/protocol.md")];

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on.
    #[arg(long, env = "TICKPIT_HOST", default_value = "127.0.0.1")]
    host: String,
    /// 0 picks a free port.
    #[arg(long, env = "TICKPIT_PORT", default_value_t = 7700)]
    port: u16,
    /// Where clients reach this server through a proxy, such as https://example.com/arena. Seats and the viewer point there.
    #[arg(long, env = "TICKPIT_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// The folder where the server keeps its matches.
    #[arg(long, env = "TICKPIT_DATA", default_value = DEFAULT_DATA, value_name = "DIR")]
    data: PathBuf,
    /// A folder of arena files to offer as templates, beside the bundled ones. Changes to it need no restart.
    #[arg(long, env = "TICKPIT_ARENAS", value_name = "DIR")]
    arenas: Option<PathBuf>,
    #[command(flatten)]
    looks: LooksFlag,
    /// Lets anyone make an account. Otherwise that takes the host's token or an invite.
    #[arg(long, env = "TICKPIT_OPEN_REGISTRATION", value_parser = FalseyValueParser::new())]
    open_registration: bool,
    /// Runs no public bot match.
    #[arg(long, env = "TICKPIT_NO_DEMO", value_parser = FalseyValueParser::new())]
    no_demo: bool,
    /// Worker threads [default: one for each core]
    #[arg(long, env = "TICKPIT_THREADS", value_name = "N")]
    threads: Option<NonZeroU8>,
    /// The host's token [default: made at the first start, and kept in the data folder or the database]
    #[arg(long, env = "TICKPIT_HOST_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    host_token: Option<String>,
    /// On SIGTERM or Ctrl-C, first waits this long for the matches in play to finish.
    #[arg(long, env = "TICKPIT_DRAIN_SECONDS", default_value = "0", value_name = "SECONDS", value_parser = seconds)]
    drain_seconds: Duration,
    /// How the log on stderr is written.
    #[arg(long, env = "TICKPIT_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    log_format: LogFormat,
    /// error, warn, info or debug.
    #[arg(long, env = "TICKPIT_LOG_LEVEL", default_value = "info", value_name = "LEVEL")]
    log_level: Level,
    /// Stops when stdin closes, so that it cannot outlive the program that started it.
    #[arg(long)]
    stop_with_stdin: bool,
    #[command(flatten)]
    viewer: ViewerFlag,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    trust: TrustFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub fn serve(args: Args) -> Outcome {
    start_log(args.log_format, args.log_level);
    let threads =
        args.threads.map(NonZeroUsize::from).or(std::thread::available_parallelism().ok());
    let threads = threads.map_or(1, NonZeroUsize::get);
    let mut outcome = Ok(());
    let hosting = Box::pin(async { outcome = host(args).await });
    tickpit_server::run_on_threads(threads, hosting).map_err(Failure::work)?;
    outcome
}

async fn host(args: Args) -> Outcome {
    let mut stop_requests = StopRequests::listen().map_err(Failure::work)?;
    let (looks, warnings) = args.looks.looks()?;
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let (catalog, reload_catalog): (_, Option<Reload>) = match &args.arenas {
        Some(folder) => {
            let (mut folder, catalog) = TemplateFolder::open(folder, looks.clone())?;
            (catalog, Some(Box::new(move || folder.reload())))
        }
        None => (catalog::bundled()?, None),
    };
    let database = args.cluster.database().await?;
    let store: Arc<dyn Store> = match database.clone() {
        Some(database) => database,
        None => Arc::new(Embedded::open(&args.data).await.map_err(cannot_open)?),
    };
    let given_token = args.host_token.as_deref().map(str::trim).filter(|token| !token.is_empty());
    let host_token = match (given_token, &database) {
        (Some(token), _) => token.into(),
        (None, Some(database)) => host_token::share(database, &tickpit_random::new_token()).await?,
        (None, None) => host_token::load_or_create(&args.data)?,
    };
    let listener = listen(&args.host, args.port, "--port or --host").await?;
    let address = listener.local_addr().map_err(Failure::work)?;
    let is_node = database.is_some();
    let membership = match database {
        Some(database) => Some(args.cluster.membership(database, address).await?),
        None => None,
    };
    let config = Config {
        host_token: host_token.clone(),
        catalog,
        reload_catalog,
        open_registration: args.open_registration,
        demo: !args.no_demo,
        manual: MANUAL.join("\n"),
        looks,
        web_app: args.viewer.web_app()?,
        store,
        membership,
        limits: args.limits.limits(),
        trust: args.trust.trust(),
        public_url: args.public_url.clone(),
    };
    let server = Server::start(listener, config).await.map_err(|cause| {
        if is_node {
            return Failure::work(format!("cannot join the cluster ({cause}); check the database"));
        }
        let folder = args.data.display();
        Failure::work(format!(
            "cannot read the database in {folder} ({cause}); restore it from a backup"
        ))
    })?;
    // A script may read the first line and close the pipe; the server goes on all the same.
    let token = match given_token {
        Some(_) => TokenHint::Elsewhere("the one that you gave".into()),
        None if io::stdout().is_terminal() => TokenHint::Shown(&host_token),
        None if is_node => {
            TokenHint::Elsewhere("in the database; `tickpit host-token` prints it".into())
        }
        None => TokenHint::Elsewhere(format!(
            "in {}; `tickpit host-token` prints it",
            host_token::path_in(&args.data).display()
        )),
    };
    _ = greet(address, args.public_url.filter(|_| !is_node), !args.no_demo, token);

    tokio::select! {
        () = stop_requests.next() => {}
        _ = async { tokio::task::spawn_blocking(read_all_input).await }, if args.stop_with_stdin => {}
    }
    if !args.drain_seconds.is_zero() {
        tracing::info!(
            seconds = args.drain_seconds.as_secs(),
            "draining; ask again to stop at once"
        );
        tokio::select! {
            _ = tokio::time::timeout(args.drain_seconds, server.drain()) => {}
            () = stop_requests.next() => {}
        }
    }
    server.stop().await.map_err(|cause| {
        Failure::work(match is_node {
            true => format!(
                "cannot hand the arenas over ({cause}); other nodes take them once the lease lapses"
            ),
            false => format!("the last writes may not have reached the disk ({cause}); check it"),
        })
    })?;
    tracing::info!(
        "stopped; open matches go on {}",
        if is_node { "with another node" } else { "at the next start" }
    );
    Ok(())
}

async fn listen(host: &str, port: u16, flag: &str) -> Outcome<TcpListener> {
    tickpit_server::listen(host, port).await.map_err(|cause| {
        Failure::work(format!("cannot listen on {host}:{port} ({cause}); choose another {flag}"))
    })
}

pub fn cannot_open(error: OpenError) -> Failure {
    match error {
        OpenError::Unusable(..) | OpenError::UnfinishedBackup(_) => Failure::input(error),
        _ => Failure::work(error),
    }
}

pub fn require_data_folder(path: &Path) -> Outcome {
    if Embedded::exists_in(path) {
        return Ok(());
    }
    Err(Failure::input(format!(
        "{} is not a data folder; give --data the one that `tickpit serve` used",
        path.display()
    )))
}

fn read_all_input() -> io::Result<u64> {
    io::copy(&mut io::stdin(), &mut io::sink())
}

/// Only our own crates are logged: a library might log a request, and with it a token.
fn start_log(format: LogFormat, level: Level) {
    // A log on the disk that has filled up must not bring the server down.
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).log_internal_errors(false);
    let lines = match format {
        LogFormat::Text => lines.with_target(false).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_target(false).boxed(),
    };
    tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_target("tickpit", level))
        .init();
}

/// The host's token is shown only on a terminal. Anything else may be a log that others read.
enum TokenHint<'a> {
    Shown(&'a str),
    Elsewhere(String),
}

fn greet(
    mut address: SocketAddr,
    public_url: Option<PublicUrl>,
    has_demo: bool,
    token: TokenHint,
) -> io::Result<()> {
    let out = &mut io::stdout().lock();
    writeln!(out, "listening on http://{address}\n")?;
    if address.ip().is_unspecified() {
        address.set_ip(std::net::Ipv4Addr::LOCALHOST.into());
    }
    let url = public_url.map_or_else(|| format!("http://{address}"), |url| url.text());
    let (sign_in, hint) = match &token {
        // A browser keeps what follows `#` to itself, so no proxy or log sees the token.
        TokenHint::Shown(token) => (format!("#token={token}"), *token),
        TokenHint::Elsewhere(place) => (String::new(), &**place),
    };
    writeln!(out, "  Open the viewer  {url}/{sign_in}")?;
    if has_demo {
        writeln!(out, "  Watch the demo   {url}/watch/{DEMO_ARENA_ID}")?;
    }
    writeln!(out, "  Play a duel      curl {url}/api/play -d '{{\"gaii\": \"me\"}}'")?;
    writeln!(out, "  Send in a bot    tickpit bot hunter --url {url}")?;
    writeln!(out, "  Read the rules   {url}/llms.txt")?;
    writeln!(out, "  Host token       {hint}")
}
