//! `tickpit import`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use tickpit_store::{Embedded, Imported, Store};

use crate::{
    failure::{Failure, Outcome},
    runtime::runtime,
    serve::{cannot_open, cluster, host_token, require_data_folder},
    values::DEFAULT_DATA,
};

#[derive(clap::Args)]
pub struct Args {
    /// The data folder of a server that has stopped. It stays as it is.
    #[arg(long, env = "TICKPIT_DATA", default_value = DEFAULT_DATA, value_name = "DIR")]
    data: PathBuf,
    /// The database. Its nodes may be running.
    #[arg(long, env = "TICKPIT_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: String,
}

pub fn import(args: &Args) -> Outcome {
    require_data_folder(&args.data)?;
    runtime()?.block_on(copy(args))
}

async fn copy(args: &Args) -> Outcome {
    let folder = Embedded::open_to_read(&args.data).await.map_err(cannot_open)?;
    let database = cluster::connect(args.database_url.trim()).await?;
    let imported = database.import(&folder).await;
    _ = folder.close().await;
    let Imported { arenas, matches, replays } =
        imported.map_err(|error| Failure::work(format!("{error}; nothing was copied")))?;
    let out = &mut io::stdout().lock();
    writeln!(out, "Copied {arenas} open arenas, {matches} results and {replays} replays.")?;
    if let Some(token) = host_token::kept_in(&args.data)
        && host_token::share(&database, &token).await? != token
    {
        writeln!(out, "The database has a host token already, and keeps it.")?;
    }
    Ok(writeln!(
        out,
        "Serve them with --database-url. The folder is now a backup: do not serve it too."
    )?)
}
