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
use tickpit_random::new_seed;
use tickpit_session::{Identity, PlayerNumber, Resumed, SeatInfo, Session};
use tickpit_store::{Change, Claimed, Holder, Store, StoreError, StoreResult, StoredArena};
use tokio::time::Instant;

use super::Registry;
use crate::runner::{Opener, Recovered, Runner};

const MAX_CRASHED_RESUMES: u32 = 3;

impl Registry {
    /// Resumes all the arenas that the store holds.
    pub async fn resume_all(self: &Arc<Self>) -> StoreResult {
        let (began, arenas) = (Instant::now(), self.store.arenas().await?);
        let recovered = recover_all(self, &arenas).await?;
        for (stored, recovered) in arenas.into_iter().zip(recovered) {
            recovered.into_iter().for_each(|recovered| self.resume(&stored, recovered, None));
        }
        if self.count() > 0 {
            tracing::info!(
                arenas = self.count(),
                seconds = began.elapsed().as_secs_f32(),
                "resumed"
            );
        }
        Ok(())
    }

    /// Resumes all of the arenas that a node has claimed under this epoch, or none.
    pub async fn resume_claimed(self: &Arc<Self>, claimed: &[Claimed], epoch: i64) -> StoreResult {
        let arenas: Vec<_> = claimed.iter().map(|claim| claim.arena.clone()).collect();
        for (claim, recovered) in claimed.iter().zip(recover_all(self, &arenas).await?) {
            let (Claimed { arena, was_cut_off }, Some(recovered)) = (claim, recovered) else {
                continue;
            };
            let tick = recovered.session().tick();
            tracing::info!(arena = &*arena.record.id, tick, was_cut_off, "took over an arena");
            self.resume(arena, recovered, was_cut_off.then_some(epoch));
        }
        Ok(())
    }

    /// `rewind_epoch` is set if the last node may have shown more of the match than it stored.
    fn resume(
        self: &Arc<Self>,
        stored: &StoredArena,
        recovered: Recovered,
        rewind_epoch: Option<i64>,
    ) {
        let mut runner = Runner::resume(Arc::clone(&self.context), stored.clone(), recovered);
        rewind_epoch.into_iter().for_each(|epoch| runner.allow_for_rewind(epoch));
        self.launch(runner, self.permits.take(&Opener::of(&stored.record)));
    }
}

/// Returns an item for each arena, in order.
async fn recover_all(
    registry: &Registry,
    arenas: &[StoredArena],
) -> StoreResult<Vec<Option<Recovered>>> {
    let (suspects, others): (Vec<_>, Vec<_>) =
        (0..arenas.len()).partition(|&index| arenas[index].resumes > 0);
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let mut all = Vec::new();
    // An arena that was being resumed during a crash is resumed alone, so that another crash counts
    // only against that arena.
    for (indices, at_once) in [(suspects, 1), (others, cores)] {
        let recover = async |index: usize| (index, recover(registry, arenas[index].clone()).await);
        all.extend(stream::iter(indices).map(recover).buffered(at_once).collect::<Vec<_>>().await);
    }
    all.sort_by_key(|(index, _)| *index);
    all.into_iter().map(|(_, recovered)| recovered).collect()
}

/// Returns `None` for an arena that has nothing left to show.
async fn recover(registry: &Registry, stored: StoredArena) -> StoreResult<Option<Recovered>> {
    let (stored, store) = (Arc::new(stored), &registry.store);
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
        let resuming = tokio::task::spawn_blocking(move || read_session(&*store, &stored));
        resuming
            .await
            .unwrap_or_else(|_| Ok(Err("a fault in the server kept it from resuming".into())))
    };
    count(0).await;

    let recovered = match outcome? {
        Ok(Resumed { session, damage: None }) if !has_result || session.result().is_some() => {
            Some(Recovered::Whole { session, has_result })
        }
        // The result stands, whatever has become of the journal.
        _ if has_result => None,
        Ok(Resumed { session, damage }) => {
            let cause = damage.map(|damage| format!("its journal {damage}")).unwrap_or_default();
            Some(Recovered::Damaged { session, cause })
        }
        Err(cause) => stand_in(&stored).map(|session| Recovered::Lost { session, cause }),
    };
    if let Some(Recovered::Damaged { cause, .. } | Recovered::Lost { cause, .. }) = &recovered {
        registry.context.metrics.matches_lost.inc();
        tracing::error!(
            arena = &**arena_id,
            session,
            cause,
            "a match is aborted; its journal is kept"
        );
    }
    if recovered.is_none() {
        tracing::warn!(arena = &**arena_id, session, "an arena cannot be resumed, and is closed");
        _ = store.commit(&[Change::CloseArena { arena_id: Arc::clone(arena_id) }]).await;
    }
    Ok(recovered)
}

/// The outer error is a database's, which may pass. The inner says why the match is lost.
fn read_session(store: &dyn Store, stored: &StoredArena) -> StoreResult<Result<Resumed, String>> {
    let record = &stored.record;
    let open = || {
        Recording::open_journal(
            store.read_journal_to_resume(&record.session_id).map_err(io::Error::from)?,
        )
    };
    let join_code = record.definition["joinCode"].as_str().map(String::from);
    let resumed = match Session::recover(open, join_code) {
        Ok(resumed) => resumed,
        Err(JournalError::Io(cause)) => {
            return match cause.into() {
                cause @ (StoreError::Database(_)
                | StoreError::LeaseLapsed
                | StoreError::LeaseLost) => Err(cause),
                cause => Ok(Err(format!("its journal {}", JournalError::Io(cause.into())))),
            };
        }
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
