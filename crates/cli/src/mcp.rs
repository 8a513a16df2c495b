//! `tickpit mcp`

use tickpit_client::Client;

use crate::{
    failure::{Failure, Outcome},
    signals::StopRequests,
    values::DEFAULT_URL,
};

#[derive(clap::Args)]
pub struct Args {
    /// The server to play on.
    #[arg(long, env = "TICKPIT_URL", default_value = DEFAULT_URL)]
    url: String,
    /// A spectator's or the host's token, for the `feel` tool. It lets the model see through fog.
    #[arg(long, env = "TICKPIT_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

pub fn serve(args: &Args) -> Outcome {
    let client = Client::new(&args.url).map_err(Failure::input)?;
    let client = args.token.iter().fold(client, |client, token| client.with_token(token));
    let stop = async {
        match StopRequests::listen() {
            Ok(mut requests) => requests.next().await,
            Err(_) => std::future::pending().await,
        }
    };
    tickpit_mcp::serve(client, Box::pin(stop)).map_err(Failure::work)
}
