//! The viewer's flag, and `tickpit replay view`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tickpit_server::{RESULTS_PATH, Shown, WebApp};

use crate::{
    failure::{Failure, Outcome},
    looks::LooksFlag,
    runtime::runtime,
    signals::StopRequests,
};

#[derive(clap::Args)]
pub struct ViewerFlag {
    /// A build of the web app to serve, in place of the embedded one.
    #[arg(long, env = "TICKPIT_VIEWER", value_name = "DIR")]
    viewer: Option<PathBuf>,
}

impl ViewerFlag {
    pub fn web_app(&self) -> Outcome<WebApp> {
        match &self.viewer {
            None => Ok(WebApp::Embedded(tickpit_viewer::file)),
            Some(folder) if folder.join("index.html").is_file() => {
                Ok(WebApp::Folder(folder.clone()))
            }
            Some(folder) => Err(Failure::input(format!(
                "{} has no index.html; give --viewer the folder that `npm run build` wrote",
                folder.display()
            ))),
        }
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// A replay, the journal of a finished match, or the folder of a tournament's results.
    file: PathBuf,
    /// The port, on 127.0.0.1. 0 picks a free port.
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Only prints the link.
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    viewer: ViewerFlag,
    #[command(flatten)]
    looks: LooksFlag,
}

/// What to serve, and the path of its page.
fn open_file(file: &Path) -> Outcome<(Shown, &'static str)> {
    if file.is_dir() {
        if !file.join("index.html").is_file() {
            return Err(Failure::input(format!(
                "{} has no index.html; give a replay, or the --out folder of a finished tournament",
                file.display()
            )));
        }
        return Ok((Shown::Results(file.into()), RESULTS_PATH));
    }
    let replay = tickpit_contest::read_recording(file, |recording| {
        if recording.is_replay() {
            return Ok(fs::read(file)?);
        }
        let mut replay = Vec::new();
        tickpit_journal::write_replay(recording, &mut replay).map(|()| replay)
    })?;
    Ok((Shown::Replay(replay), "/#/replay?src=/replay"))
}

pub fn view(args: &Args) -> Outcome {
    let (web_app, (shown, page)) = (args.viewer.web_app()?, open_file(&args.file)?);
    let (looks, _) = args.looks.looks()?;
    runtime()?.block_on(async {
        let mut stop_requests = StopRequests::listen().map_err(Failure::work)?;
        let listener = tickpit_server::listen("127.0.0.1", args.port).await.map_err(|cause| {
            Failure::work(format!(
                "cannot listen on port {} ({cause}); choose another --port",
                args.port
            ))
        })?;
        let address = listener.local_addr().map_err(Failure::work)?;
        let url = format!("http://{address}{page}");
        writeln!(io::stdout(), "viewing on {url}")?;
        eprintln!("Press Ctrl-C to stop.");
        if !args.no_open && open::that_detached(&url).is_err() {
            eprintln!("No browser could be opened; open the link in one.");
        }
        tokio::select! {
            () = stop_requests.next() => Ok(()),
            cause = tickpit_server::show(listener, web_app, shown, looks) => {
                Err(Failure::work(format!("cannot take a connection ({cause}); start it again")))
            }
        }
    })
}
