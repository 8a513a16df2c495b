//! What each client address holds and has used, so that one address cannot take what the others need.
//!
//! It is kept in memory alone: no address is ever stored, and each node of a cluster counts for itself.

use std::{
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use dashmap::DashMap;
use parking_lot::Mutex;
use tickpit_protocol::{Error, ErrorCode};
use tickpit_session::Allowance;
use tokio::{
    sync::Semaphore,
    task::yield_now,
    time::{Instant, sleep},
};

use crate::{limits::Limits, rate_limit::RateLimit};

const DAY: Duration = Duration::from_secs(86_400);
/// A page's worth of requests for each pupil of a class may come at once.
const REQUEST_BURST: Duration = Duration::from_secs(5);
/// Requests of every kind are served at up to this many times the rate of those that can be refused.
const TURNS_PER_REQUEST: u64 = 25;
const TURN_BURST: Duration = Duration::from_millis(100);
/// Well under a client's usual time limit.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// How many of an address's requests may begin each time that the scheduler goes round its tasks.
const TURNS_PER_ROUND: usize = 4;
const SWEEP_PERIOD: Duration = Duration::from_secs(60);

pub(crate) struct Addresses {
    rates: Rates,
    all: DashMap<IpAddr, Arc<Usage>>,
}

#[derive(Clone, Copy)]
struct Rates {
    time_zero: Instant,
    stored_bytes_per_day: u64,
    requests_per_second: u64,
}

struct Usage {
    rates: Rates,
    held: [AtomicUsize; 4],
    spent: Mutex<Spent>,
    turns: Semaphore,
}

#[derive(Default)]
struct Spent {
    stored_bytes: RateLimit,
    requests: RateLimit,
    turns: RateLimit,
}

/// What an address may hold a limited number of.
#[derive(Clone, Copy)]
pub(crate) enum Held {
    Arenas,
    Spectators,
    Downloads,
    Reruns,
}

/// Whom a request counts against. The default is a caller with no limits: the host, or this machine.
#[derive(Clone, Default)]
pub(crate) struct Client(Option<Arc<Usage>>);

/// Counts as held until it is dropped.
pub(crate) struct Claim(Client, Held);

impl Addresses {
    pub fn new(limits: &Limits, stored_bytes_per_day: u64) -> Self {
        let requests_per_second = limits.requests_per_second.get().into();
        let rates = Rates { time_zero: Instant::now(), stored_bytes_per_day, requests_per_second };
        Self { rates, all: DashMap::new() }
    }

    pub fn client(&self, address: Option<IpAddr>) -> Client {
        let new = || {
            let ((held, spent), turns) = (Default::default(), Semaphore::new(TURNS_PER_ROUND));
            Arc::new(Usage { rates: self.rates, held, spent, turns })
        };
        Client(address.map(|address| Arc::clone(&self.all.entry(address).or_insert_with(new))))
    }

    pub async fn forget_quiet_ones(self: Arc<Self>) {
        loop {
            sleep(SWEEP_PERIOD).await;
            self.all.retain(|_, usage| {
                let (spent, now) = (usage.spent.lock(), usage.now());
                let limits = [spent.stored_bytes, spent.requests, spent.turns];
                Arc::strong_count(usage) > 1 || limits.iter().any(|it| !it.debt(now).is_zero())
            });
            self.all.shrink_to_fit();
        }
    }
}

impl Usage {
    fn now(&self) -> Duration {
        self.rates.time_zero.elapsed()
    }

    /// Returns how long it is until that turn.
    fn take_turn(&self) -> Duration {
        let (turns, now) = (&mut self.spent.lock().turns, self.now());
        let wait = turns.debt(now).saturating_sub(TURN_BURST);
        if wait < LONGEST_WAIT {
            turns.spend(1, TURNS_PER_REQUEST * self.rates.requests_per_second, now);
        }
        wait
    }

    /// Refuses once this share of a day's bytes is spent.
    fn check_stored(&self, share: f64, what: &str) -> Result<(), Error> {
        if self.spent.lock().stored_bytes.debt(self.now()) < DAY.mul_f64(share) {
            return Ok(());
        }
        Err(ErrorCode::RateLimited.because(format!(
            "one address's matches may store {} bytes a day, and yours has too little left for {what}; \
             wait, or ask the host for reserved seats",
            self.rates.stored_bytes_per_day
        )))
    }
}

impl Client {
    pub fn is(&self, other: &Self) -> bool {
        self.0.as_ref().zip(other.0.as_ref()).is_some_and(|(one, other)| Arc::ptr_eq(one, other))
    }

    pub fn holds(&self, what: Held) -> usize {
        self.0.as_ref().map_or(0, |usage| usage.held[what as usize].load(Relaxed))
    }

    pub fn claim(&self, what: Held) -> Claim {
        self.0.iter().for_each(|usage| _ = usage.held[what as usize].fetch_add(1, Relaxed));
        Claim(self.clone(), what)
    }

    pub fn claim_within(&self, what: Held, limit: usize) -> Result<Claim, Error> {
        let claim = self.claim(what);
        if self.holds(what) <= limit {
            return Ok(claim);
        }
        let what = match what {
            Held::Arenas => "arenas in play; finish or leave one",
            Held::Spectators => "spectators' streams; close one",
            Held::Downloads => "replays being prepared; wait for one",
            Held::Reruns => "requests waiting for a finished match's frames; wait for one",
        };
        Err(ErrorCode::RateLimited.because(format!("one address may have {limit} {what}")))
    }

    pub async fn wait_for_turn(&self) {
        let Some(usage) = &self.0 else { return };
        let wait = usage.take_turn();
        if !wait.is_zero() {
            sleep(wait).await;
        }
        // A busy server may not even reach the rate. All other work that is ready then comes first.
        let _turn = usage.turns.acquire().await;
        yield_now().await;
    }

    /// Counts this many requests, unless the address has run ahead of its rate.
    pub fn count_requests(&self, count: u64) -> Result<(), Error> {
        let Some(usage) = &self.0 else { return Ok(()) };
        let (requests, rate) = (&mut usage.spent.lock().requests, usage.rates.requests_per_second);
        if requests.debt(usage.now()) > REQUEST_BURST {
            return Err(ErrorCode::RateLimited.because(format!(
                "one address may send {rate} requests a second besides its seats' own; send fewer"
            )));
        }
        requests.spend(count, rate, usage.now());
        Ok(())
    }

    pub fn count_stored(&self, bytes: u64) {
        if let Some(usage) = &self.0 {
            let per_second = usage.rates.stored_bytes_per_day / DAY.as_secs();
            usage.spent.lock().stored_bytes.spend(bytes, per_second, usage.now());
        }
    }

    /// As an address spends its bytes, it first loses its drawings, then new seats, and only then commands.
    pub fn allowance(&self) -> Allowance {
        let Some(usage) = &self.0 else { return Allowance::Everything };
        match (usage.check_stored(0.5, "drawings"), usage.check_stored(1.0, "commands")) {
            (_, Err(refusal)) => Allowance::Nothing(refusal),
            (Err(_), _) => Allowance::NoDrawings,
            _ => Allowance::Everything,
        }
    }

    pub fn check_room_for_a_seat(&self) -> Result<(), Error> {
        self.0.as_ref().map_or(Ok(()), |usage| usage.check_stored(0.75, "a new seat"))
    }
}

impl Claim {
    pub fn client(&self) -> &Client {
        &self.0
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let Self(Client(usage), what) = self;
        usage.iter().for_each(|usage| _ = usage.held[*what as usize].fetch_sub(1, Relaxed));
    }
}
