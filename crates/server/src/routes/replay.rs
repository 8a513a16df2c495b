//! A finished match's replay, with only those drawings in it that the caller may see.

use std::{
    collections::BTreeSet,
    io::{self, BufWriter, Read, Write},
    sync::Arc,
    time::Duration,
};

use axum::{
    Extension,
    body::Body,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use dashmap::DashMap;
use futures_util::stream;
use tickpit_journal::{JournalError, copy_without_drawings, seats_with_drawings};
use tickpit_protocol::{Error, ErrorCode};
use tickpit_store::{ReplayState, StoredMatch};
use tokio::{
    sync::{Semaphore, mpsc, oneshot},
    task::spawn_blocking,
    time::timeout,
};

use super::{
    App,
    matches::{self, no_replay, unreadable_record},
};
use crate::{
    addresses::{Client, Held},
    auth::Caller,
    background,
    http::{Answer, Segments},
    unreadable,
};

/// How long a request waits for a replay that is still being made, or for a thread.
const TIMEOUT: Duration = Duration::from_secs(25);
const POLL: Duration = Duration::from_secs(1);
const CHUNK_BYTES: usize = 64 * 1024;
/// Unpacking a replay takes a thread and some megabytes, for as long as its client takes to read it.
const MAX_THREADS: usize = 32;
const MAX_THREADS_PER_ADDRESS: usize = 8;
const NICENESS: i32 = 15;
/// The cache of who has drawings is emptied at this size.
const MAX_KNOWN_MATCHES: usize = 10_000;

type Replay = Box<dyn Read + Send>;

pub(crate) struct ReplayFilter {
    threads: Arc<Semaphore>,
    seats_with_drawings: DashMap<Arc<str>, BTreeSet<u32>>,
}

impl Default for ReplayFilter {
    fn default() -> Self {
        Self { threads: Arc::new(Semaphore::new(MAX_THREADS)), seats_with_drawings: DashMap::new() }
    }
}

/// The replay file. Just after the match, the request waits for it to be made. A bot's drawings are in it
/// only for that seat's tokens, its account's key and the host's token.
#[utoipa::path(
    get, path = "/api/matches/{sessionId}/replay",
    responses((status = OK, content_type = "application/octet-stream", description = "For `tickpit replay`")),
)]
pub async fn replay(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    client: Client,
    Segments(id): Segments<String>,
) -> Answer {
    let (found, seats) = find_replay(&app, &caller, &id).await?;
    let id = &found.result.session_id;
    let is_whole = caller.is_host() || drawers(&app, &client, id).await?.is_subset(&seats);
    let body =
        if is_whole { whole(&app, id).await? } else { filtered(&app, &client, id, seats).await? };
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{id}.replay\"")),
        // It depends on the token, so no proxy may keep it for others.
        (header::CACHE_CONTROL, "private".into()),
    ];
    Ok((headers, body).into_response())
}

/// As [`matches::find`], for a match whose replay is there and is the caller's to read.
pub(super) async fn find_replay(
    app: &App,
    caller: &Caller,
    id: &str,
) -> Result<(StoredMatch, BTreeSet<u32>), Error> {
    let unfinished =
        |_| ErrorCode::Unavailable.because("the replay is still being made; try again");
    let (found, seats) =
        timeout(TIMEOUT, find_when_made(app, caller, id)).await.map_err(unfinished)??;
    matches::check_secrets(app, caller, &found).await?;
    Ok((found, seats))
}

async fn find_when_made(
    app: &App,
    caller: &Caller,
    id: &str,
) -> Result<(StoredMatch, BTreeSet<u32>), Error> {
    let mut progress = app.replays.progress();
    loop {
        let (found, seats) = matches::find(app, caller, id).await?;
        match found.replay {
            ReplayState::Ready => return Ok((found, seats)),
            ReplayState::Impossible => return Err(no_replay()),
            ReplayState::Pending if app.unreadable.get(id).is_some() => {
                return Err(unreadable::refusal());
            }
            ReplayState::Pending => app.replays.hurry(&found.result.session_id),
        }
        // Another node may be the one to make it.
        _ = timeout(POLL, progress.changed()).await;
    }
}

async fn open(app: &App, id: &Arc<str>) -> Result<(Replay, u64), Error> {
    let (store, id) = (Arc::clone(&app.store), Arc::clone(id));
    let opening = spawn_blocking(move || store.read_replay(&id).map_err(io::Error::from)).await;
    opening
        .unwrap_or_else(|cause| Err(cause.into()))
        .map_err(|cause| unreadable_record(cause.into()))
}

async fn whole(app: &App, id: &Arc<str>) -> Result<Response, Error> {
    let (file, length) = open(app, id).await?;
    let chunks = stream::try_unfold(file, async |mut file| {
        let reading = spawn_blocking(move || {
            let mut chunk = Vec::new();
            let count = (&mut file).take(CHUNK_BYTES as u64).read_to_end(&mut chunk)?;
            Ok::<_, io::Error>((count > 0).then_some((chunk, file)))
        });
        reading.await?
    });
    Ok(([(header::CONTENT_LENGTH, length)], Body::from_stream(chunks)).into_response())
}

/// The seats that have drawings in the replay.
async fn drawers(app: &App, client: &Client, id: &Arc<str>) -> Result<BTreeSet<u32>, Error> {
    let known = &app.replay_filter.seats_with_drawings;
    if let Some(seats) = known.get(id) {
        return Ok(seats.clone());
    }
    let (done, outcome) = oneshot::channel();
    in_background(app, client, id, |file| _ = done.send(seats_with_drawings(file))).await?;
    let seats = outcome.await.map_err(|_| no_replay())?.map_err(unreadable_record)?;
    if known.len() >= MAX_KNOWN_MATCHES {
        known.clear();
    }
    known.insert(Arc::clone(id), seats.clone());
    Ok(seats)
}

async fn filtered(
    app: &App,
    client: &Client,
    id: &Arc<str>,
    seats: BTreeSet<u32>,
) -> Result<Response, Error> {
    let (sender, mut chunks) = mpsc::channel(1);
    let copy = move |file| {
        let out = BufWriter::with_capacity(CHUNK_BYTES, ChunkWriter(sender.clone()));
        // An error cuts the reply short, so that no client takes a part for the whole.
        if let Err(cause) = copy_without_drawings(file, &seats, out) {
            _ = sender.blocking_send(Err(cause));
        }
    };
    in_background(app, client, id, copy).await?;
    Ok(Body::from_stream(stream::poll_fn(move |context| chunks.poll_recv(context))).into_response())
}

/// Begins work on a replay, on a thread that no match waits for.
async fn in_background(
    app: &App,
    client: &Client,
    id: &Arc<str>,
    work: impl FnOnce(Replay) + Send + 'static,
) -> Result<(), Error> {
    let claim = client.claim_within(Held::Downloads, MAX_THREADS_PER_ADDRESS)?;
    let busy = || ErrorCode::ServerFull.because("too many replays are being prepared; try again");
    let turn = timeout(TIMEOUT, Arc::clone(&app.replay_filter.threads).acquire_owned());
    let (turn, (file, _)) = (turn.await.map_err(|_| busy())?, open(app, id).await?);
    let running = background::spawn("download", NICENESS, move || {
        work(file);
        drop((claim, turn));
    });
    running.map_err(|_| busy())
}

/// It waits for the client, and fails once that has gone.
struct ChunkWriter(mpsc::Sender<Result<Vec<u8>, JournalError>>);

impl Write for ChunkWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.blocking_send(Ok(bytes.into())).or(Err(io::ErrorKind::BrokenPipe))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
