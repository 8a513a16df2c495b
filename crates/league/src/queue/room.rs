//! The requests that wait for a match. One whose client hangs up is no longer paired.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use tickpit_protocol::{Error, ErrorCode, SeasonPhase};
use tokio::{
    sync::{Notify, watch},
    time::Instant,
};

use crate::order::{Side, Slot};

/// An account that waits.
#[derive(Debug)]
pub(crate) struct Waiter {
    pub name: String,
    pub version: String,
    /// It tells two runs of one version apart.
    pub instance: Option<String>,
    /// Whom it challenges.
    pub opponent: Option<String>,
    pub since: Instant,
    /// The season's, when it came.
    pub phase: SeasonPhase,
    /// Its backoff is over, and it may be challenged.
    pub rested_at_ms: u64,
    /// The league's daily limit lets it have another match too.
    pub ready_at_ms: u64,
    /// The opponents of its latest rated matches, the latest first.
    pub recent_opponents: Vec<String>,
    pub was_just_challenged: bool,
}

impl Waiter {
    pub fn slot(&self) -> Slot {
        if self.opponent.is_some() { Slot::Challenge } else { Slot::Queue }
    }

    pub fn side(&self) -> Side {
        Side::Account { name: self.name.clone(), version: self.version.clone(), slot: self.slot() }
    }
}

/// Why a wait has ended: to look for a match, and else to give this error if there is one.
pub(super) type Ending = Option<Result<(), Error>>;

struct Place {
    waiter: Arc<Waiter>,
    ending: watch::Sender<Ending>,
    /// Its arena is being opened.
    is_paired: bool,
}

/// By account.
type Places = BTreeMap<(String, Slot), Place>;

#[derive(Default)]
pub(crate) struct Room {
    leagues: Mutex<BTreeMap<String, Places>>,
    pub(super) has_arrival: Notify,
}

impl Room {
    /// The same wish shares a place with the earlier request. Another takes the place from it.
    pub(super) fn enter(&self, league: &str, waiter: Waiter) -> watch::Receiver<Ending> {
        self.has_arrival.notify_one();
        let mut leagues = self.leagues.lock();
        let (places, key) =
            (leagues.entry(league.into()).or_default(), (waiter.name.clone(), waiter.slot()));
        if let Some(Place { waiter: earlier, ending, is_paired }) = places.get(&key) {
            let is_same = (&earlier.version, &earlier.instance, &earlier.opponent)
                == (&waiter.version, &waiter.instance, &waiter.opponent);
            if *is_paired || (is_same && !ending.is_closed()) {
                return ending.subscribe();
            }
            ending.send_replace(Some(Err(ErrorCode::Replaced.because(
                "another program with this key has taken your place in the queue; run one at a time",
            ))));
        }
        let (ending, receiver) = watch::channel(None);
        places.insert(key, Place { waiter: Arc::new(waiter), ending, is_paired: false });
        receiver
    }

    /// Those who can be paired, by league.
    pub(super) fn waiting(&self) -> Vec<(String, Vec<Arc<Waiter>>)> {
        let mut leagues = self.leagues.lock();
        leagues.retain(|_, places| {
            places.retain(|_, place| place.is_paired || !place.ending.is_closed());
            !places.is_empty()
        });
        let free = |places: &Places| {
            places.values().filter(|it| !it.is_paired).map(|it| Arc::clone(&it.waiter)).collect()
        };
        leagues.iter().map(|(league, places)| (league.clone(), free(places))).collect()
    }

    pub fn waiter(&self, league: &str, name: &str, slot: Slot) -> Option<Arc<Waiter>> {
        let leagues = self.leagues.lock();
        let place = leagues.get(league)?.get(&(name.into(), slot))?;
        (!place.is_paired && !place.ending.is_closed()).then(|| Arc::clone(&place.waiter))
    }

    pub fn mark_paired(&self, league: &str, sides: &[Side]) {
        let mut leagues = self.leagues.lock();
        for key in keys(sides) {
            let place = leagues.get_mut(league).and_then(|places| places.get_mut(&key));
            place.into_iter().for_each(|place| place.is_paired = true);
        }
    }

    /// Ends these sides' wait. They look for a match, and without one give the error or wait again.
    pub(super) fn release(&self, league: &str, sides: &[Side], outcome: &Result<(), Error>) {
        let mut leagues = self.leagues.lock();
        for place in keys(sides).filter_map(|key| leagues.get_mut(league)?.remove(&key)) {
            place.ending.send_replace(Some(outcome.clone()));
        }
    }

    /// Has all who wait in a league ask again, under its new settings.
    pub fn readmit(&self, league: &str) {
        let mut leagues = self.leagues.lock();
        let Some(places) = leagues.get_mut(league) else { return };
        for (_, place) in places.extract_if(.., |_, place| !place.is_paired) {
            place.ending.send_replace(Some(Ok(())));
        }
    }

    /// Ends an account's waits in every league.
    pub(super) fn refuse(&self, name: &str, error: &Error) {
        for places in self.leagues.lock().values_mut() {
            for slot in [Slot::Queue, Slot::Challenge] {
                let place = places.remove(&(name.into(), slot));
                place
                    .into_iter()
                    .for_each(|it| _ = it.ending.send_replace(Some(Err(error.clone()))));
            }
        }
    }
}

fn keys(sides: &[Side]) -> impl Iterator<Item = (String, Slot)> {
    sides.iter().filter_map(|side| match side {
        Side::Account { name, slot, .. } => Some((name.clone(), *slot)),
        Side::HouseBot(_) => None,
    })
}
