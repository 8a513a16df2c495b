//! The host's token, made at the first start and kept in the data folder or the database.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use tickpit_store::Postgres;

use crate::failure::{Failure, Outcome};

const FILE_NAME: &str = "host-token";

/// Returns the cluster's token. If the cluster has none yet, `token` becomes its token.
pub async fn share(database: &Postgres, token: &str) -> Outcome<String> {
    database.secret(FILE_NAME, token).await.map_err(|cause| {
        Failure::work(format!("cannot keep the host token in the database ({cause}); check it"))
    })
}

pub fn kept_in(data_folder: &Path) -> Option<String> {
    let text = fs::read_to_string(data_folder.join(FILE_NAME)).ok()?;
    Some(text.trim().to_owned()).filter(|token| !token.is_empty())
}

pub fn load_or_create(data_folder: &Path) -> Outcome<String> {
    let path = data_folder.join(FILE_NAME);
    let token = match fs::read_to_string(&path) {
        Ok(text) if !text.trim().is_empty() => Ok(text.trim().to_owned()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => create(&path),
    };
    token.map_err(|cause| {
        let path = path.display();
        Failure::input(format!(
            "cannot keep the host token in {path} ({cause}); give --data a folder you can write to"
        ))
    })
}

fn create(path: &Path) -> io::Result<String> {
    let mut options = fs::OpenOptions::new();
    options.write(true).create(true).truncate(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let token = tickpit_random::new_token();
    let mut file = options.open(path)?;
    writeln!(file, "{token}")?;
    file.sync_all()?;
    path.parent().map_or(Ok(()), tickpit_store::sync_folder)?;
    Ok(token)
}
