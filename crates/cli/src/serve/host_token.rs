//! The host's token, made at the first start and kept in the data folder or the database, and
//! `tickpit host-token`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tickpit_store::Postgres;

use crate::{
    failure::{Failure, Outcome},
    runtime::runtime,
    values::DEFAULT_DATA,
};

const FILE_NAME: &str = "host-token";

#[derive(clap::Args)]
pub struct Args {
    /// The server's data folder.
    #[arg(long, env = "TICKPIT_DATA", default_value = DEFAULT_DATA, value_name = "DIR")]
    data: PathBuf,
    /// A cluster's database, in place of a data folder.
    #[arg(long, env = "TICKPIT_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
}

pub fn print(Args { data, database_url }: &Args) -> Outcome {
    let token = match database_url {
        // A server that is given its token keeps none, and would refuse one that was kept earlier.
        _ if std::env::var("TICKPIT_HOST_TOKEN").is_ok_and(|given| !given.trim().is_empty()) => {
            return Err(Failure::input("TICKPIT_HOST_TOKEN is set, and a server takes that as its token; read it there"));
        }
        Some(url) => {
            let asking = async { share(&super::cluster::connect(url).await?, &tickpit_random::new_token()).await };
            runtime()?.block_on(asking)?
        }
        None => kept_in(data).ok_or_else(|| {
            Failure::input(format!(
                "cannot read {}; give --data the folder of a server that was started with no --host-token, as its owner",
                path_in(data).display()
            ))
        })?,
    };
    Ok(writeln!(io::stdout(), "{token}")?)
}

pub fn path_in(data_folder: &Path) -> PathBuf {
    data_folder.join(FILE_NAME)
}

/// Returns the cluster's token. If the cluster has none yet, `token` becomes its token.
pub async fn share(database: &Postgres, token: &str) -> Outcome<String> {
    database.secret(FILE_NAME, token).await.map_err(|cause| {
        Failure::work(format!("cannot keep the host token in the database ({cause}); check it"))
    })
}

pub fn kept_in(data_folder: &Path) -> Option<String> {
    let text = fs::read_to_string(path_in(data_folder)).ok()?;
    Some(text.trim().to_owned()).filter(|token| !token.is_empty())
}

pub fn load_or_create(data_folder: &Path) -> Outcome<String> {
    let path = path_in(data_folder);
    let token = match fs::read_to_string(&path) {
        Ok(text) if !text.trim().is_empty() => Ok(text.trim().to_owned()),
        Ok(_) => fs::remove_file(&path).and_then(|()| create(&path)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => create(&path),
        Err(error) => Err(error),
    };
    token.map_err(|cause| {
        let path = path.display();
        Failure::input(format!(
            "cannot keep the host token in {path} ({cause}); give --data a folder you can write to"
        ))
    })
}

fn create(path: &Path) -> io::Result<String> {
    let (token, mut file) = (tickpit_random::new_token(), tickpit_store::new_private_file(path)?);
    writeln!(file, "{token}")?;
    file.sync_all()?;
    path.parent().map_or(Ok(()), tickpit_store::sync_folder)?;
    Ok(token)
}
