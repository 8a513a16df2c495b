//! One test from end to end: the checks before it, the ramp, the measuring, and the clearing up.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering},
    },
    time::Duration,
};

use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tickpit_client::Client;
use tickpit_text::unknown;
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{Instant, sleep, sleep_until, timeout},
};

use crate::{
    LoadError, Plan, Report, Second, ServerReading, Target,
    player_group::PlayerGroup,
    probe::own_cpu_time,
    report::Measured,
    samples::{ErrorLog, Meter, Total},
};

const SEATING: Duration = Duration::from_secs(10);
const CONNECTING: Duration = Duration::from_millis(100);

/// After the test, how long the players wait for the results of their last commands.
const SETTLING: Duration = Duration::from_secs(5);
const CLEARING_UP: Duration = Duration::from_secs(20);
const REMOVALS_AT_ONCE: usize = 16;

/// What all of a test's players share.
pub(crate) struct SharedState {
    pub client: Client,
    pub plan: Plan,
    /// The arenas that have yet to be removed.
    pub arenas: Mutex<BTreeSet<Arc<str>>>,
    /// The groups of players that have yet to start their first match.
    pub groups_waiting: AtomicU32,
    is_over: AtomicBool,
}

impl SharedState {
    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }

    /// Waits for the last arenas of the ramp to open, and for their players to connect.
    async fn all_seated(&self) {
        let patience_ends = Instant::now() + SEATING;
        while self.groups_waiting.load(Ordering::Relaxed) > 0 && Instant::now() < patience_ends {
            sleep(CONNECTING).await;
        }
        sleep(CONNECTING).await;
    }
}

/// A test's progress, which is reported once per second.
pub struct Progress<'a> {
    pub plan: &'a Plan,
    pub latest: &'a Second,
}

pub(crate) struct Tester<'a> {
    pub target: &'a Target,
    /// The most files that this process, and a server that it has started, may open.
    pub open_files: Option<u64>,
    /// Once this is true, the test ends early and reports on what it has.
    pub interruption: watch::Receiver<bool>,
    pub progress: &'a dyn Fn(Progress<'_>),
}

impl Tester<'_> {
    pub async fn run(&self, plan: &Plan) -> Result<Report, LoadError> {
        let shared = Arc::new(SharedState {
            client: Client::new(&self.target.url)?.with_token(&self.target.host_token),
            plan: plan.clone(),
            arenas: Mutex::default(),
            groups_waiting: AtomicU32::new(0),
            is_over: AtomicBool::new(false),
        });
        let seats = seats_in_an_arena(&shared).await?;
        let groups = plan.players.div_ceil(seats);
        self.check_open_files(plan, groups)?;
        // A trial arena makes a wrong token or arena name fail at once, and not as a run full of
        // errors.
        let (trial, ..) = shared.create_arena().await?;
        shared.remove_arena(&trial).await?;
        let idle = ServerReading::take(&shared.client).await;

        shared.groups_waiting.store(groups, Ordering::Relaxed);
        let (began, mut playing) = (Instant::now(), JoinSet::new());
        let meters: Vec<_> = (0..groups).map(|_| Meter::default()).collect();
        for (index, meter) in (0..groups).zip(meters.clone()) {
            let players = index * seats..plan.players.min((index + 1) * seats);
            let group = PlayerGroup { shared: Arc::clone(&shared), players, meter };
            let opens = began + plan.ramp.mul_f64(f64::from(index) / f64::from(groups));
            playing.spawn(async move {
                sleep_until(opens).await;
                group.play().await;
            });
        }
        let mut error_log = ErrorLog::default();
        let measured = self.measure(&shared, &meters, began, &mut error_log).await;

        shared.is_over.store(true, Ordering::Relaxed);
        _ = timeout(SETTLING, async { while playing.join_next().await.is_some() {} }).await;
        playing.shutdown().await;
        Total::of(&meters, &mut error_log);
        remove_arenas(&shared, &mut error_log).await;
        Ok(Report::new(plan, groups, idle, measured, error_log))
    }

    async fn measure(
        &self,
        shared: &SharedState,
        meters: &[Meter],
        began: Instant,
        error_log: &mut ErrorLog,
    ) -> Measured {
        let (plan, mut interruption) = (&shared.plan, self.interruption.clone());
        let mut measured = Measured::default();
        let (mut elapsed, mut emptied, mut own_cpu) = (Duration::ZERO, began, own_cpu_time());
        let mut earlier_reading = ServerReading::take(&shared.client).await;
        let (mut is_ramp, mut phase_began) = (true, began);
        while (is_ramp || elapsed < plan.duration) && !measured.is_interrupted {
            let phase = if is_ramp { plan.ramp } else { plan.duration };
            elapsed = phase.min(elapsed + Duration::from_secs(1));
            let ends_ramp = is_ramp && elapsed == phase;
            let waiting = async {
                sleep_until(phase_began + elapsed).await;
                if ends_ramp {
                    shared.all_seated().await;
                }
            };
            tokio::select! {
                () = waiting => {}
                Ok(_) = interruption.wait_for(|&is_asked| is_asked) => measured.is_interrupted = true,
            }
            let (total, now) = (Total::of(meters, error_log), Instant::now());
            let length = now - std::mem::replace(&mut emptied, now);
            let own_time =
                own_cpu_time().saturating_sub(std::mem::replace(&mut own_cpu, own_cpu_time()));
            let reading = ServerReading::take(&shared.client).await;
            let second = Second {
                at_seconds: ((now - began).as_secs_f64() * 10.0).round() / 10.0,
                is_ramp,
                frames_per_second: (total.counts.frames as f64 / length.as_secs_f64()).round(),
                frame_gap_ms: total.frame_gaps.percentiles(),
                command_latency_ms: total.latencies.percentiles(),
                generator_cores: own_time.div_duration_f64(length),
                server_cores: reading
                    .zip(earlier_reading)
                    .and_then(|(now, then)| now.cores_since(&then)),
                server_memory_bytes: reading.and_then(|reading| reading.memory_bytes),
                errors: error_log.errors.values().sum(),
                violations: error_log.violations.values().sum(),
            };
            (self.progress)(Progress { plan, latest: &second });
            if !is_ramp {
                measured.total.add(&total);
                measured.length += length;
                measured.own_cpu_time += own_time;
                measured.first_reading = measured.first_reading.or(earlier_reading);
                measured.last_reading = reading.or(measured.last_reading);
            }
            measured.timeline.push(second);
            earlier_reading = reading.or(earlier_reading);
            if ends_ramp {
                (is_ramp, phase_began, elapsed) = (false, now, Duration::ZERO);
            }
        }
        measured
    }

    fn check_open_files(&self, plan: &Plan, arenas: u32) -> Result<(), LoadError> {
        // A server keeps a quarter of its files for arenas. Each arena of the test also needs a
        // connection to create it.
        let needed = (plan.connections() + u64::from(arenas)) * 4 / 3 + 128;
        match self.open_files.filter(|&limit| limit < needed) {
            Some(limit) => Err(LoadError::TooFewFiles { players: plan.players, needed, limit }),
            None => Ok(()),
        }
    }
}

async fn seats_in_an_arena(
    SharedState { client, plan, .. }: &SharedState,
) -> Result<u32, LoadError> {
    let templates = client.templates().await?;
    let Some(template) = templates.iter().find(|template| template.name == plan.arena) else {
        let names = templates.iter().map(|template| template.name.as_str());
        return Err(LoadError::Arena(unknown("arena", &plan.arena, names)));
    };
    let seatless = || format!("`{}` has no seats for players; choose another --arena", plan.arena);
    Some(template.max_players)
        .filter(|&seats| seats > 0)
        .ok_or_else(|| LoadError::Arena(seatless()))
}

async fn remove_arenas(shared: &SharedState, error_log: &mut ErrorLog) {
    let open = || shared.arenas.lock().clone();
    let removing = stream::iter(open()).for_each_concurrent(REMOVALS_AT_ONCE, async |arena_id| {
        _ = shared.remove_arena(&arena_id).await;
    });
    _ = timeout(CLEARING_UP, removing).await;
    for arena_id in open() {
        let what = format!("arena {arena_id} could not be removed; it closes when its match ends");
        error_log.note_error("arena-left-open", what);
    }
}
