//! Which server a `league` command goes to, and with which token.

use std::path::PathBuf;

use tickpit_client::Client;

use crate::{
    failure::{Failure, Outcome},
    serve::host_token,
    values::{DEFAULT_DATA, DEFAULT_URL},
};

#[derive(clap::Args)]
#[command(next_help_heading = "The server")]
pub struct Connection {
    /// The server's address, as the players reach it.
    #[arg(long, global = true, env = "TICKPIT_URL", default_value = DEFAULT_URL)]
    url: String,
    /// The host's token [default: the one in --data]
    #[arg(
        long,
        global = true,
        env = "TICKPIT_HOST_TOKEN",
        hide_env_values = true,
        value_name = "TOKEN"
    )]
    host_token: Option<String>,
    /// The server's data folder, which has the host's token [default: tickpit-data, for a server on this machine]
    #[arg(long, global = true, env = "TICKPIT_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Connection {
    pub fn as_anyone(&self) -> Outcome<Client> {
        Ok(Client::new(&self.url)?)
    }

    pub fn as_host(&self) -> Outcome<Client> {
        let client = self.as_anyone()?;
        // A token that merely lies in the current folder must not go to another's server.
        let folder = self.data.clone().or(client.is_local().then(|| DEFAULT_DATA.into()));
        let given = self.host_token.as_deref().map(str::trim).filter(|token| !token.is_empty());
        let token = given.map(String::from).or_else(|| host_token::kept_in(&folder?)).ok_or_else(|| {
            Failure::input(
                "this needs the host's token; set TICKPIT_HOST_TOKEN to what `tickpit host-token` prints, \
                 or give --data the server's folder",
            )
        })?;
        Ok(client.with_token(&token))
    }
}
