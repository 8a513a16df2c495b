//! `tickpit backup`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use tickpit_store::{Backup, BackupError, back_up};
use tickpit_text::counted;

use crate::{
    failure::{Failure, Outcome},
    runtime::runtime,
    serve::require_data_folder,
    values::DEFAULT_DATA,
};

#[derive(clap::Args)]
pub struct Args {
    /// The data folder. Its server may be running.
    #[arg(long, env = "TICKPIT_DATA", default_value = DEFAULT_DATA, value_name = "DIR")]
    data: PathBuf,
    /// A new or an empty folder, which becomes a data folder.
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
}

pub fn backup(Args { data, to }: &Args) -> Outcome {
    require_data_folder(data)?;
    // It holds every journal open at once.
    tickpit_server::raise_open_file_limit();
    let copying = runtime()?.block_on(back_up(data, to));
    let Backup { arenas, matches, replays, missing } = copying.map_err(|error| match error {
        BackupError::NotEmpty(_) | BackupError::Unfinished(_) | BackupError::Unusable(..) => {
            Failure::input(error)
        }
        _ => Failure::work(error),
    })?;
    for path in missing {
        writeln!(
            io::stderr(),
            "warning: {} is missing, so the copy lacks it too",
            data.join(path).display()
        )?;
    }
    let [arenas, matches, replays] =
        [(arenas, "open arena"), (matches, "result"), (replays, "replay")]
            .map(|(count, noun)| counted(count as usize, noun));
    let (out, to) = (&mut io::stdout().lock(), to.display());
    writeln!(out, "Copied {arenas}, {matches} and {replays} to {to}.")?;
    Ok(writeln!(out, "To restore it, serve it with --data.")?)
}
