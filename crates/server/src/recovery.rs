//! Bringing back the arenas that the last server, or another node, left open.
//!
//! No arena can keep the server from starting. A count is stored before each is touched and cleared
//! after, so one that takes the whole process down is given up at the fourth start.

use std::{
    io,
    num::NonZero,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use futures_util::{StreamExt, stream};
use tickpit_arena::Arena;
use tickpit_journal::{JournalError, Recording};
use tickpit_protocol::Phase;
use tickpit_session::{Identity, PlayerNumber, Resumed, SeatInfo, Session};
use tickpit_store::{Change, Claimed, Holder, Store, StoredArena};
use tokio::time::Instant;

use crate::{
    app::App,
    random::new_seed,
    runner::{Revival, Runner},
};

const MAX_CRASHED_RESUMES: u32 = 3;

pub(crate) async fn resume_arenas(app: &Arc<App>) -> io::Result<()> {
    let began = Instant::now();
    let runners = revive_all(app, app.store.arenas().await?).await?;
    let count = runners.iter().flatten().count();
    runners.into_iter().flatten().for_each(Runner::spawn);
    if count > 0 {
        tracing::info!(arenas = count, seconds = began.elapsed().as_secs_f32(), "resumed");
    }
    Ok(())
}

/// Resumes all of the arenas that a node has claimed under this epoch, or none.
pub(crate) async fn resume_claimed(
    app: &Arc<App>,
    claimed: &[Claimed],
    epoch: i64,
) -> io::Result<()> {
    let runners = revive_all(app, claimed.iter().map(|it| it.arena.clone()).collect()).await?;
    for (runner, Claimed { arena, was_cut_off }) in runners.into_iter().zip(claimed) {
        let Some(mut runner) = runner else { continue };
        if *was_cut_off {
            runner.session.allow_for_rewind(epoch as u32);
        }
        let (arena, tick) = (&*arena.record.id, runner.session.tick());
        tracing::info!(arena, tick, was_cut_off, "took over an arena");
        runner.spawn();
    }
    Ok(())
}

/// Gives an item for each arena, in order.
async fn revive_all(app: &Arc<App>, arenas: Vec<StoredArena>) -> io::Result<Vec<Option<Runner>>> {
    let (suspects, others): (Vec<_>, Vec<_>) =
        arenas.into_iter().enumerate().partition(|(_, arena)| arena.resumes > 0);
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let mut revived = Vec::new();
    // A suspect is resumed alone, so that no other shares the blame twice.
    for (arenas, at_once) in [(suspects, 1), (others, cores)] {
        let revive = async |(order, arena)| (order, revive(app, arena).await);
        revived
            .extend(stream::iter(arenas).map(revive).buffered(at_once).collect::<Vec<_>>().await);
    }
    revived.sort_by_key(|(order, _)| *order);
    let revived: Vec<_> = revived.into_iter().map(|(_, arena)| arena).collect::<io::Result<_>>()?;

    let mut runners = Vec::new();
    for arena in revived {
        if let Some((StoredArena { record, .. }, _)) = &arena
            && let Some(template) = &record.template
        {
            app.open_lobbies.lock().await.insert(template.clone(), Arc::clone(&record.id));
        }
        runners
            .push(arena.map(|(stored, revival)| Runner::revive(Arc::clone(app), stored, revival)));
    }
    Ok(runners)
}

/// Gives none for an arena that has nothing left to show.
async fn revive(app: &App, stored: StoredArena) -> io::Result<Option<(StoredArena, Revival)>> {
    let (stored, store) = (Arc::new(stored), &app.store);
    let (arena_id, session) = (&stored.record.id, &*stored.record.session_id);
    let has_result = store.find_match(session).await?.is_some();
    // A full disk must not keep the server from starting either.
    let count = async |resumes| {
        _ = store.commit(&[Change::SetResumes { arena_id: Arc::clone(arena_id), resumes }]).await;
    };
    let outcome = if stored.resumes >= MAX_CRASHED_RESUMES {
        Ok(Err(format!("the server crashed {MAX_CRASHED_RESUMES} times in resuming it")))
    } else {
        count(stored.resumes + 1).await;
        let (store, stored) = (Arc::clone(store), Arc::clone(&stored));
        let resuming = tokio::task::spawn_blocking(move || resume(&*store, &stored));
        resuming
            .await
            .unwrap_or_else(|_| Ok(Err("a fault in the server kept it from resuming".into())))
    };
    count(0).await;

    let revival = match outcome? {
        Ok(Resumed { session, damage: None }) if !has_result || session.result().is_some() => {
            Some(Revival::Whole { session, has_result })
        }
        // The result stands, whatever has become of the journal.
        _ if has_result => None,
        Ok(Resumed { session, damage }) => {
            let cause = damage.map(|damage| format!("its journal {damage}")).unwrap_or_default();
            Some(Revival::Damaged { session, cause })
        }
        Err(cause) => stand_in(&stored).map(|session| Revival::Lost { session, cause }),
    };
    if let Some(Revival::Damaged { cause, .. } | Revival::Lost { cause, .. }) = &revival {
        app.metrics.matches_lost.inc();
        tracing::error!(
            arena = &**arena_id,
            session,
            cause,
            "a match is aborted; its journal is kept"
        );
    }
    if revival.is_none() {
        tracing::warn!(arena = &**arena_id, session, "an arena cannot be resumed, and is closed");
        _ = store.commit(&[Change::CloseArena { arena_id: Arc::clone(arena_id) }]).await;
    }
    Ok(revival.map(|revival| (Arc::unwrap_or_clone(stored), revival)))
}

/// The outer error is a database's, which may pass. The inner says why the match is lost.
fn resume(store: &dyn Store, stored: &StoredArena) -> io::Result<Result<Resumed, String>> {
    let record = &stored.record;
    let open = || Recording::open_journal(store.read_journal_to_resume(&record.session_id)?);
    let join_code = record.definition["joinCode"].as_str().map(String::from);
    let resumed = match Session::recover(open, join_code) {
        Ok(resumed) => resumed,
        // The system gives no file's error this kind.
        Err(JournalError::Io(cause)) if cause.kind() == io::ErrorKind::Other => return Err(cause),
        Err(error) => return Ok(Err(format!("its journal {error}"))),
    };
    if *resumed.session.session_id() != record.session_id {
        return Ok(Err("its journal is of another match".into()));
    }
    // If the last server died of this match's next turn, this one dies of it here, where that is
    // counted. A mere panic is left for the runner to catch.
    if matches!(resumed.session.phase(), Phase::Live | Phase::Paused) {
        let rehearse = || resumed.session.duplicate().map(|mut copy| copy.play_turn());
        _ = catch_unwind(AssertUnwindSafe(rehearse));
    }
    Ok(Ok(resumed))
}

/// A session with the stored seats, which needs no journal.
fn stand_in(stored: &StoredArena) -> Option<Session> {
    let arena = Arena::from_resolved(&stored.record.definition).ok()?;
    let mut seats: Vec<SeatInfo> = Vec::new();
    // The latest, since those who left have tokens too.
    for token in stored.tokens.iter().rev() {
        if let Holder::Player { number, gaii, team } = token.holder.clone()
            && seats.len() < arena.max_players as usize
            && seats.iter().all(|seat| seat.gaii != gaii)
        {
            let player_id = PlayerNumber(number).player_id();
            seats.push(SeatInfo { number: PlayerNumber(number), player_id, gaii, team, bot: None });
        }
    }
    seats.sort_by_key(|seat| seat.number);
    let identity = Identity { session_id: Arc::clone(&stored.record.session_id), seed: new_seed() };
    Some(Session::salvage(Arc::new(arena), identity, stored.record.generation, seats))
}
