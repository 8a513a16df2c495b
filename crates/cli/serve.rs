//! `tickpit serve`

use std::{
    io::{self, Write},
    net::SocketAddr,
    num::NonZeroU8,
    path::PathBuf,
};

use clap::builder::FalseyValueParser;
use tickpit_server::{Config, DEMO_ARENA_ID};
use tokio::net::TcpListener;

use crate::{
    catalog,
    failure::{Failure, Outcome},
    host_token,
};

const MANUAL: [&str; 2] =
    [include_str!("../../docs/rules.md"), include_str!("../../docs/protocol.md")];

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on.
    #[arg(long, env = "TICKPIT_HOST", default_value = "127.0.0.1")]
    host: String,
    /// 0 picks a free port.
    #[arg(long, env = "TICKPIT_PORT", default_value_t = 7700)]
    port: u16,
    /// The folder where the server keeps its files.
    #[arg(long, env = "TICKPIT_DATA", default_value = "tickpit-data", value_name = "DIR")]
    data: PathBuf,
    /// A folder of arena files to offer as templates, beside the bundled ones.
    #[arg(long, env = "TICKPIT_ARENAS", value_name = "DIR")]
    arenas: Option<PathBuf>,
    /// Runs no public bot match.
    #[arg(long, env = "TICKPIT_NO_DEMO", value_parser = FalseyValueParser::new())]
    no_demo: bool,
    /// Worker threads [default: one for each core]
    #[arg(long, env = "TICKPIT_THREADS", value_name = "N")]
    threads: Option<NonZeroU8>,
    /// The host's token [default: made at the first start, and kept in the data folder]
    #[arg(long, env = "TICKPIT_HOST_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    host_token: Option<String>,
}

pub fn serve(args: Args) -> Outcome {
    tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();
    let mut catalog = catalog::bundled()?;
    if let Some(folder) = &args.arenas {
        catalog::add_folder(&mut catalog, folder)?;
    }
    let given_token = args.host_token.as_deref().map(str::trim).filter(|token| !token.is_empty());
    let host_token = given_token
        .map_or_else(|| host_token::load_or_create(&args.data), |token| Ok(token.into()))?;

    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    if let Some(threads) = args.threads {
        runtime.worker_threads(threads.get().into());
    }
    runtime.enable_all().build().map_err(Failure::work)?.block_on(async {
        let listener =
            TcpListener::bind((args.host.as_str(), args.port)).await.map_err(|cause| {
                Failure::work(format!(
                    "cannot listen on {}:{} ({cause}); choose another --port or --host",
                    args.host, args.port
                ))
            })?;
        let address = listener.local_addr().map_err(Failure::work)?;
        // A script may read the first line and close the pipe; the server goes on all the same.
        _ = greet(address, !args.no_demo, given_token.is_none().then_some(&host_token));
        let config = Config { host_token, catalog, demo: !args.no_demo, manual: MANUAL.join("\n") };
        tickpit_server::serve(listener, config).await.map_err(Failure::work)
    })
}

/// A token that the host supplied is not repeated: it would end up in their logs.
fn greet(mut address: SocketAddr, has_demo: bool, made_token: Option<&String>) -> io::Result<()> {
    let out = &mut io::stdout().lock();
    writeln!(out, "listening on http://{address}\n")?;
    if address.ip().is_unspecified() {
        address.set_ip(std::net::Ipv4Addr::LOCALHOST.into());
    }
    if has_demo {
        writeln!(out, "  Watch the demo   http://{address}/watch/{DEMO_ARENA_ID}")?;
    }
    writeln!(out, "  Play a duel      curl http://{address}/api/play -d '{{\"gaii\": \"me\"}}'")?;
    writeln!(out, "  Send in a bot    tickpit bot hunter --url http://{address}")?;
    writeln!(out, "  Read the rules   http://{address}/llms.txt")?;
    writeln!(
        out,
        "  Host token       {}",
        made_token.map_or("the one that you gave", String::as_str)
    )
}
