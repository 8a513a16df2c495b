//! The flags that make a server a node of a cluster.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use tickpit_client::Url;
use tickpit_journal::Rules;
use tickpit_server::Membership;
use tickpit_store::{ConnectError, Postgres};

use crate::{
    failure::{Failure, Outcome},
    values::number_between,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterFlags {
    /// Keeps everything in PostgreSQL, and shares it with every other server that does.
    #[arg(long, env = "TICKPIT_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
    /// Where the other nodes reach this one [default: the listening address]
    #[arg(long, env = "TICKPIT_ADVERTISE_URL", value_name = "URL", value_parser = node_url)]
    advertise_url: Option<String>,
    /// Takes other nodes' requests only on this port, so that a firewall can keep all others from it.
    #[arg(long, env = "TICKPIT_CLUSTER_PORT", value_name = "PORT")]
    cluster_port: Option<u16>,
    /// How long this node may be silent before the others take its arenas.
    #[arg(long, env = "TICKPIT_LEASE_SECONDS", default_value = "2", value_name = "SECONDS", value_parser = lease)]
    lease_seconds: Duration,
}

impl ClusterFlags {
    /// Connects to the cluster's database. Returns `None` for a server on its own.
    pub async fn database(&self) -> Outcome<Option<Arc<Postgres>>> {
        match self.database_url.as_deref().map(str::trim) {
            // An unset secret gives an empty URL. Such a server would keep matches where no other node has them.
            Some("") => Err(Failure::input("--database-url is empty; give one, or leave it out")),
            Some(url) => Ok(Some(Arc::new(connect(url).await?))),
            None if self.advertise_url.is_some() || self.cluster_port.is_some() => {
                Err(Failure::input(
                    "--advertise-url and --cluster-port are for a cluster's nodes; add --database-url",
                ))
            }
            None => Ok(None),
        }
    }

    pub async fn membership(
        &self,
        database: Arc<Postgres>,
        mut address: SocketAddr,
    ) -> Outcome<Membership> {
        let mut listener = None;
        if let Some(port) = self.cluster_port {
            let own = super::listen(&address.ip().to_string(), port, "--cluster-port").await?;
            address = listener.insert(own).local_addr().map_err(Failure::work)?;
        }
        if address.ip().is_unspecified() && self.advertise_url.is_none() {
            let seen = database.own_address().await.map_err(Failure::work)?;
            let seen = seen.and_then(|it| it.parse::<IpAddr>().ok());
            let is_heard = |seen: &IpAddr| seen.is_ipv4() || address.is_ipv6();
            address.set_ip(seen.filter(is_heard).unwrap_or(Ipv4Addr::LOCALHOST.into()));
        }
        let advertise_url = self.advertise_url.clone().unwrap_or(format!("http://{address}"));
        Ok(Membership { database, advertise_url, listener, lease: self.lease_seconds })
    }
}

pub async fn connect(url: &str) -> Outcome<Postgres> {
    Postgres::open(url, Rules::LATEST.version).await.map_err(|error| match error {
        ConnectError::BadUrl(_) | ConnectError::BadParameter(_) => Failure::input(error),
        _ => Failure::work(error),
    })
}

fn lease(text: &str) -> Result<Duration, String> {
    number_between(text, 1.0, 600.0).map(Duration::from_secs_f64)
}

/// Returns the URL without a trailing slash.
fn node_url(text: &str) -> Result<String, String> {
    let is_bare = |url: &Url| url.query().or(url.fragment()).is_none() && url.username().is_empty();
    let url = Url::parse(text)
        .ok()
        .filter(|url| is_bare(url) && url.scheme() == "http" && url.path() == "/");
    url.map(|url| url.as_str().trim_end_matches('/').into())
        .ok_or_else(|| "write one like http://10.0.0.5:7700, with no TLS and no path".into())
}
