//! Collecting what the players and the server have measured, once each second of a test.

use std::{
    sync::atomic::Ordering,
    time::{Duration, UNIX_EPOCH},
};

use tokio::{
    runtime::Handle,
    time::{Instant, sleep, sleep_until},
};

use crate::{
    Progress, Second, ServerReading,
    probe::own_cpu_time,
    report::Findings,
    run::Tester,
    samples::{Meter, Total},
    shared::SharedState,
};

const SEATING: Duration = Duration::from_secs(10);
const CONNECTING: Duration = Duration::from_millis(100);

const CLUSTER_READINGS: usize = 10;

/// Past either of these limits, the figures say more about the players' machine than about the
/// server.
const BUSY_GENERATOR_SHARE: f64 = 0.9;
const LATE_GENERATOR_MS: f64 = 25.0;

impl Tester<'_> {
    /// Returns the server's readings from each end of the time after the ramp.
    pub async fn measure(
        &self,
        shared: &SharedState,
        meters: &[Meter],
        began: Instant,
        Findings { measured, error_log, timeline, is_interrupted }: &mut Findings,
    ) -> Option<[ServerReading; 2]> {
        let plan = &shared.plan;
        let (mut elapsed, mut emptied, mut own_cpu) = (Duration::ZERO, began, own_cpu_time());
        let mut earlier_reading = ServerReading::take(&shared.client).await;
        let (mut is_ramp, mut phase_began) = (true, began);
        let (mut first_reading, mut last_reading, mut own_seconds) = (None, None, 0.0);
        let mut backlogs = Vec::new();
        while (is_ramp || elapsed < plan.duration) && !*is_interrupted {
            let phase = if is_ramp { plan.ramp } else { plan.duration };
            elapsed = phase.min(elapsed + Duration::from_secs(1));
            let ends_ramp = is_ramp && elapsed == phase;
            let waiting = async {
                sleep_until(phase_began + elapsed).await;
                if ends_ramp {
                    until_all_are_seated(shared).await;
                }
            };
            tokio::select! {
                () = waiting => {}
                () = self.until_interrupted() => *is_interrupted = true,
            }
            let (total, now) = (Total::of(meters, error_log), Instant::now());
            let length = now - std::mem::replace(&mut emptied, now);
            let own_time =
                own_cpu_time().saturating_sub(std::mem::replace(&mut own_cpu, own_cpu_time()));
            let reading = ServerReading::take(&shared.client).await;
            let backlog = reading.filter(|_| plan.keep).and_then(|it| it.replay_backlog_seconds);
            // Each reading of a cluster is of any one node, so the worst of the last few stands for all.
            backlogs.truncate(if reading.is_some_and(|it| it.is_one_of_several) {
                CLUSTER_READINGS - 1
            } else {
                0
            });
            backlogs.insert(0, backlog);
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
                server_memory_bytes: reading
                    .filter(|it| !it.is_one_of_several)
                    .and_then(|it| it.memory_bytes),
                replay_backlog_seconds: backlogs.iter().flatten().copied().reduce(f64::max),
                errors: error_log.errors.values().sum(),
                violations: error_log.violations.values().sum(),
            };
            (self.progress)(Progress { plan, latest: &second });
            measured.count(&total);
            if !is_ramp {
                measured.after_ramp.add(&total);
                measured.seconds += length.as_secs_f64();
                own_seconds += own_time.as_secs_f64();
                (first_reading, last_reading) =
                    (first_reading.or(earlier_reading), reading.or(last_reading));
            }
            timeline.push(second);
            earlier_reading = reading.or(earlier_reading);
            if ends_ramp {
                (is_ramp, phase_began, elapsed) = (false, now, Duration::ZERO);
                measured.began_at_seconds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
            }
        }
        measured.generator_cores = own_seconds / measured.seconds.max(f64::EPSILON);
        measured.generator_threads = Handle::current().metrics().num_workers();
        measured.is_bottleneck = measured.generator_cores
            > BUSY_GENERATOR_SHARE * measured.generator_threads as f64
            || measured.after_ramp.send_delays.percentiles().p99 > LATE_GENERATOR_MS;
        Some([first_reading?, last_reading?])
    }
}

/// Waits for the last arenas of the ramp to open, and for their players to connect.
async fn until_all_are_seated(shared: &SharedState) {
    let patience_ends = Instant::now() + SEATING;
    while shared.players_waiting.load(Ordering::Relaxed) > 0 && Instant::now() < patience_ends {
        sleep(CONNECTING).await;
    }
    sleep(CONNECTING + 4 * shared.plan.delay().longest()).await;
}
