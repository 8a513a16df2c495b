//! One test from end to end: the checks before it, the ramp, the measuring, and the clearing up.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use futures_util::{StreamExt, stream};
use tickpit_client::{Client, Reconnect};
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{Instant, sleep, sleep_until, timeout},
};

use crate::{
    LoadError, Plan, Report, Second, ServerReading, Target, Transport,
    groups::{Group, find_template},
    league::League,
    measured::{Measured, ServerSample},
    meeting::{PATIENCE, meet},
    player_group::PlayerGroup,
    report::Findings,
    samples::{ErrorLog, Meter, Total},
    shared::SharedState,
};

/// After the test, how long the players wait for the results of their last commands.
const SETTLING: Duration = Duration::from_secs(5);
const CLEARING_UP: Duration = Duration::from_secs(20);
const REMOVALS_AT_ONCE: usize = 16;

/// The last replays get this long, and as long again as the test took.
const DRAINING: Duration = Duration::from_secs(60);
const DRAIN_POLL: Duration = Duration::from_millis(100);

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
        plan.check()?;
        let client = Client::new(&self.target.url)?.with_token(&self.target.host_token);
        let shared = Arc::new(SharedState::new(client, plan.clone()));
        let (mut league, mut findings) = (None, Findings::default());
        let prepared = tokio::select! {
            prepared = self.prepare(&shared, &mut league) => prepared,
            () = self.until_interrupted() => Err(LoadError::Interrupted),
        };
        let league = league.map(Arc::new);
        if prepared.is_err() {
            clear_up(&shared, league.as_deref(), &mut findings.error_log).await;
        }
        let groups = prepared?;
        let idle = ServerReading::take(&shared.client).await;

        let styles = || groups.iter().flat_map(|group| &group.styles);
        findings.measured = Measured {
            players: styles().count() as u32,
            steady_players: styles().filter(|style| style.is_timed).count() as u32,
            arenas: groups.len() as u32,
            spectators: groups.iter().map(|group| group.spectators).sum(),
            timed_spectators: groups
                .iter()
                .filter(|it| it.keeps_pace)
                .map(|it| it.spectators)
                .sum(),
            ..Measured::default()
        };
        let began = Instant::now();
        let (mut playing, meters) = start_playing(&shared, groups, league.as_ref(), began);
        let readings = self.measure(&shared, &meters, began, &mut findings).await;

        findings.measured.unseated_players = shared.players_waiting.load(Ordering::Relaxed);
        shared.end();
        _ = timeout(SETTLING, async { while playing.join_next().await.is_some() {} }).await;
        playing.shutdown().await;
        findings.measured.count(&Total::of(&meters, &mut findings.error_log));
        clear_up(&shared, league.as_deref(), &mut findings.error_log).await;
        let mut drained = None;
        if plan.keep && idle.is_some() {
            tokio::select! {
                biased;
                () = self.until_interrupted() => {}
                reading = wait_for_replays(&shared) => {
                    (drained, findings.measured.has_left_replays) = (reading, reading.is_none());
                }
            }
        }
        findings.measured.server =
            readings.and_then(|ends| ServerSample::between(idle, ends, drained));
        Ok(Report::new(plan.clone(), findings))
    }

    pub async fn until_interrupted(&self) {
        if self.interruption.clone().wait_for(|&is_asked| is_asked).await.is_err() {
            std::future::pending().await
        }
    }

    /// Does all that comes before the ramp. A wrong token or arena fails here, and not as a run full of errors.
    async fn prepare(
        &self,
        shared: &SharedState,
        league: &mut Option<League>,
    ) -> Result<Vec<Group>, LoadError> {
        let plan = &shared.plan;
        let templates = match plan.part {
            // A generator may be started together with its server.
            Some(_) => Reconnect::within(PATIENCE).retry(|| shared.client.templates()).await?,
            None => shared.client.templates().await?,
        };
        let groups = plan.groups(&templates)?;
        let league_seats = match plan.league_accounts {
            0 => 0,
            accounts => {
                accounts.div_ceil(plan.generators())
                    * (find_template(&templates, &plan.league_arena)?.max_players / 2 + 1)
            }
        };
        self.check_open_files(plan, &groups, league_seats)?;
        let mut trials: Vec<_> = groups.iter().collect();
        trials.sort_by_key(|group| &group.template);
        trials.dedup_by_key(|group| &group.template);
        for group in trials {
            let mut arena = plan.arena_of(group, true);
            arena["keep"] = false.into();
            let (trial, ..) = shared.create_arena(arena).await?;
            shared.remove_arena(&trial).await?;
        }
        *league = League::create(shared).await?;
        if let Some(league) = league {
            league.add_accounts(shared).await?;
        }
        if let Some(part) = &plan.part {
            meet(shared, part).await?;
        }
        Ok(groups)
    }

    fn check_open_files(
        &self,
        plan: &Plan,
        groups: &[Group],
        league_seats: u32,
    ) -> Result<(), LoadError> {
        let per_player = if plan.transport == Transport::Http { 2 } else { 1 };
        // Each arena also needs a connection to create it, and a server keeps a quarter of its files for arenas.
        let of_group = |group: &Group| {
            per_player * group.players.len() as u64 + u64::from(group.spectators) + 1
        };
        let needed =
            (groups.iter().map(of_group).sum::<u64>() + per_player * u64::from(league_seats)) * 4
                / 3
                + 128;
        match self.open_files.filter(|&limit| limit < needed) {
            Some(limit) => Err(LoadError::TooFewFiles { players: plan.players, needed, limit }),
            None => Ok(()),
        }
    }
}

/// Starts each group and each account at its moment of the ramp.
fn start_playing(
    shared: &Arc<SharedState>,
    groups: Vec<Group>,
    league: Option<&Arc<League>>,
    began: Instant,
) -> (JoinSet<()>, Vec<Meter>) {
    let (mut playing, mut meters) = (JoinSet::new(), Vec::new());
    let in_ramp = |share: f64| sleep_until(began + shared.plan.ramp.mul_f64(share));
    shared
        .players_waiting
        .store(groups.iter().map(|it| it.styles.len() as u32).sum(), Ordering::Relaxed);
    for group in groups {
        let (opening, meter) = (in_ramp(group.opens_at), Meter::default());
        meters.push(meter.clone());
        let group = PlayerGroup { shared: Arc::clone(shared), group, meter };
        playing.spawn(async move {
            opening.await;
            group.play().await;
        });
    }
    let Some(league) = league else { return (playing, meters) };
    for account in 0..league.accounts.len() {
        let (opening, meter) =
            (in_ramp(account as f64 / league.accounts.len() as f64), Meter::default());
        meters.push(meter.clone());
        let play = Arc::clone(league).play(account, Arc::clone(shared), meter);
        playing.spawn(async move {
            opening.await;
            play.await;
        });
    }
    (playing, meters)
}

async fn clear_up(shared: &SharedState, league: Option<&League>, error_log: &mut ErrorLog) {
    if let Some(league) = league
        && let Err(error) = league.close(&shared.client).await
    {
        error_log.note_error(error.kind(), format_args!("the league could not be closed: {error}"));
    }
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

/// Returns a reading from when every match of the test has its replay, so that their cost can be told.
async fn wait_for_replays(shared: &SharedState) -> Option<ServerReading> {
    let removed_at = Instant::now();
    while removed_at.elapsed() < DRAINING + shared.plan.duration {
        sleep(DRAIN_POLL).await;
        let since = removed_at.elapsed();
        let Some(reading) = ServerReading::take(&shared.client).await else { continue };
        // Whatever still waits has ended later, and is someone else's.
        if reading.is_one_of_several || reading.replay_backlog_seconds < Some(since.as_secs_f64()) {
            return Some(reading);
        }
    }
    None
}
