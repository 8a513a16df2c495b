//! Whether the store has room for more than the matches in play need.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use tickpit_protocol::{Error, ErrorCode};
use tickpit_store::{Disk, Health, Store};

use crate::{limits::Limits, outages::Outages};

const CHECK_PERIOD: Duration = Duration::from_millis(250);
/// Unless the host says otherwise, this much is kept free, or a quarter of a smaller disk.
const USUAL_FREE_BYTES: u64 = 1 << 30;
const FIX: &str = "or delete matches with DELETE /api/matches/{sessionId} or --keep-days";

/// Refuses, with the cause, if a new arena would pass a limit.
pub(crate) fn check_room(health: &Health, limits: &Limits) -> Result<(), Error> {
    let reserve =
        |disk: Disk| limits.free_bytes.unwrap_or(USUAL_FREE_BYTES.min(disk.total_bytes / 4));
    let why = if let Some(limit) = limits.data_bytes.filter(|&limit| health.stored_bytes >= limit) {
        format!(
            "the stored matches have reached {limit} bytes; the host can raise --max-data-bytes, {FIX}"
        )
    } else if let Some(disk) = health.disk.filter(|&disk| disk.free_bytes < reserve(disk)) {
        format!(
            "the disk has under {} bytes free, which are kept for the matches in play; the host can \
             lower --min-free-bytes, {FIX}",
            reserve(disk)
        )
    } else {
        return Ok(());
    };
    Err(ErrorCode::StorageFull.because(why))
}

/// What one address may store in a day. It must not be able to fill a small store by itself.
pub(crate) fn budget_of_an_address(health: &Health, limits: &Limits) -> u64 {
    let shares =
        [limits.data_bytes.map(|bytes| bytes / 2), health.disk.map(|disk| disk.total_bytes / 4)];
    shares.into_iter().flatten().fold(limits.address_stored_bytes, u64::min)
}

/// The latest answer of [`check_room`], for runners, which cannot wait for a disk.
#[derive(Default)]
pub(crate) struct StorageWatch {
    is_short: AtomicBool,
}

impl StorageWatch {
    pub fn is_short(&self) -> bool {
        self.is_short.load(Relaxed)
    }

    pub async fn keep_checking(
        self: Arc<Self>,
        store: Arc<dyn Store>,
        limits: Limits,
        outages: Arc<Outages>,
    ) {
        loop {
            let health = store.health();
            if health.error.is_some() {
                outages.note();
            }
            let refusal = check_room(&health, &limits).err();
            if !self.is_short.swap(refusal.is_some(), Relaxed)
                && let Some(Error { message: cause, .. }) = refusal
            {
                tracing::warn!(cause, "no arena is opened and no drawing is stored");
            }
            tokio::time::sleep(CHECK_PERIOD).await;
        }
    }
}
