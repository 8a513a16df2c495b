//! The time that a program takes over one answer: its CPU time, and the time that it sleeps.
//!
//! Waiting for a core is neither, so a busy machine costs a program nothing. Nor does any stretch in
//! which the host itself was stopped.

use std::time::{Duration, Instant};

use tickpit_sandbox::Activity;

/// A program is looked at no more often than the first of these, and no less often than the second.
const INTERVALS: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(50)];

/// A host that looks this much later than it meant to was stopped or starved.
const MAX_LATENESS: Duration = Duration::from_millis(250);

/// A program is charged at least this share of the time that passes. Otherwise one that hides its CPU
/// time in short-lived processes could hold a match up for ever.
const LEAST_SHARE: u32 = 50;

pub struct Stopwatch {
    /// Whether CPU time on several cores at once adds up. Only then does it not depend on free cores.
    counts_every_core: bool,
    finest_interval: Duration,
    last_look: Instant,
    /// The program's CPU time at the last look.
    last_cpu: Option<Duration>,
    /// The part of its CPU time that is not charged.
    free_cpu: Duration,
    asleep: Duration,
    /// The time that has passed with the host running.
    elapsed: Duration,
}

impl Stopwatch {
    /// Looking costs time, so `start` is for when every millisecond counts. Without it, all before the
    /// first look is free, and that look comes after a hundredth of the allowance.
    pub fn new(
        now: Instant,
        allowance: Duration,
        start: Option<Activity>,
        counts_every_core: bool,
    ) -> Self {
        let finest = if start.is_some() { Duration::ZERO } else { allowance / 100 };
        Self {
            counts_every_core,
            finest_interval: finest.clamp(INTERVALS[0], INTERVALS[1]),
            last_look: now,
            last_cpu: start.map(|it| it.cpu),
            free_cpu: start.map_or(Duration::ZERO, |it| it.cpu),
            asleep: Duration::ZERO,
            elapsed: Duration::ZERO,
        }
    }

    pub fn next_look(&self) -> Instant {
        self.last_look + (self.elapsed / 20).clamp(self.finest_interval, INTERVALS[1])
    }

    /// Whether it has a CPU time to count from.
    pub fn has_begun(&self) -> bool {
        self.last_cpu.is_some()
    }

    /// The program counts as having been in its present state since the last look.
    pub fn look(&mut self, now: Instant, Activity { cpu, is_runnable }: Activity) {
        let is_late = now > self.next_look() + MAX_LATENESS;
        let passed = now - std::mem::replace(&mut self.last_look, now);
        let earlier = self.last_cpu.replace(cpu);
        if is_late || earlier.is_none() {
            self.free_cpu += cpu.saturating_sub(earlier.unwrap_or_default());
        }
        if !is_late {
            self.elapsed += passed;
            self.asleep += if is_runnable { Duration::ZERO } else { passed };
        }
    }

    pub fn charged(&self) -> Duration {
        let used = (self.cpu() + self.asleep).max(self.elapsed / LEAST_SHARE);
        if self.counts_every_core { used } else { used.min(self.elapsed) }
    }

    pub fn asleep(&self) -> Duration {
        self.asleep
    }

    pub fn was_mostly_asleep(&self) -> bool {
        self.asleep > self.cpu()
    }

    fn cpu(&self) -> Duration {
        self.last_cpu.unwrap_or_default().saturating_sub(self.free_cpu)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each stretch is its length in ms, the cores that the program got, whether it wanted one, and whether
    /// the host ran. Returns the charge in tenths of a second.
    fn charged(stretches: &[(u64, f64, bool, bool)], counts_every_core: bool) -> u128 {
        let (mut now, mut activity) = (Instant::now(), Activity::default());
        let mut stopwatch =
            Stopwatch::new(now, Duration::from_secs(10), Some(activity), counts_every_core);
        for &(millis, cores, is_runnable, is_host_running) in stretches {
            for _ in 0..millis {
                now += Duration::from_millis(1);
                activity.cpu += Duration::from_secs_f64(cores / 1000.0);
                activity.is_runnable = is_runnable;
                if is_host_running && now >= stopwatch.next_look() {
                    stopwatch.look(now, activity);
                }
            }
        }
        stopwatch.look(now, activity);
        (stopwatch.charged().as_millis() + 50) / 100
    }

    #[test]
    fn computing_and_sleeping_are_charged_and_waiting_for_a_core_is_not() {
        assert_eq!(charged(&[(1000, 1.0, true, true), (2000, 0.0, false, true)], true), 30);
        assert_eq!(charged(&[(10_000, 0.1, true, true), (2000, 0.0, false, true)], true), 30);
    }

    #[test]
    fn nothing_is_charged_while_the_host_is_stopped() {
        for (cores, is_runnable) in [(0.0, false), (1.0, true)] {
            let [before, stop] =
                [(500, true), (60_000, false)].map(|(ms, runs)| (ms, cores, is_runnable, runs));
            assert_eq!(charged(&[before, stop, before], true), 10);
        }
    }

    #[test]
    fn several_cores_at_once_add_up_only_if_asked_and_a_program_that_shows_no_time_runs_out_in_the_end()
     {
        assert_eq!([true, false].map(|every| charged(&[(1000, 4.0, true, true)], every)), [40, 10]);
        assert_eq!(charged(&[(50_000, 0.0, true, true)], true), 10);
    }
}
