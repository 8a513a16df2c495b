//! How much of the server real-time matches take, and so whether another would slow them.
//!
//! Matches on other clocks are left out: they take whatever time is free, and have no pace to lose.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use tickpit_session::STEP;
use tokio::time::{Instant, sleep};

const SAMPLE_PERIOD: Duration = Duration::from_millis(250);
/// Above this load, steps that begin late count as a full server. Something else is then taking its cores.
const LOAD_OF_LATE_STEPS: f64 = 0.25;

#[derive(Default)]
pub(crate) struct Load {
    busy_nanos: AtomicU64,
    steps: AtomicU64,
    late_steps: AtomicU64,
    /// The bits of an `f64`.
    share: AtomicU64,
}

impl Load {
    /// The share of the threads' time, from 0 to about 1.
    pub fn share(&self) -> f64 {
        f64::from_bits(self.share.load(Relaxed))
    }

    /// One slow arena has a thread of its own and slows nobody, so it counts for little.
    pub fn note_work(&self, spent: Duration) {
        self.busy_nanos.fetch_add(spent.min(STEP / 4).as_nanos() as u64, Relaxed);
    }

    pub fn note_step(&self, lateness: Duration) {
        self.steps.fetch_add(1, Relaxed);
        self.late_steps.fetch_add((lateness > STEP).into(), Relaxed);
    }

    pub async fn keep_measuring(self: Arc<Self>, threads: usize) {
        let (mut samples, mut was_late) = ([0.0; 4], false);
        loop {
            let began = Instant::now();
            sleep(SAMPLE_PERIOD).await;
            let busy = Duration::from_nanos(self.busy_nanos.swap(0, Relaxed));
            samples.rotate_left(1);
            samples[3] = busy.div_duration_f64(began.elapsed()) / threads as f64;
            let (earlier, latest) =
                ((samples[0] + samples[1]) / 2.0, (samples[2] + samples[3]) / 2.0);
            // While matches keep opening, those not yet measured are taken to add as much again.
            let mut share = latest + (latest - earlier).clamp(0.0, latest / 4.0);

            let (steps, late) = (self.steps.swap(0, Relaxed), self.late_steps.swap(0, Relaxed));
            let is_late = steps >= 100 && late > steps / 2 && latest > LOAD_OF_LATE_STEPS;
            if std::mem::replace(&mut was_late, is_late) && is_late {
                share = share.max(1.0);
            }
            self.share.store(share.to_bits(), Relaxed);
        }
    }
}
