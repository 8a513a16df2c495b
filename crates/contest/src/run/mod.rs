//! A run: many matches of one arena, on every core. A [`Suite`] is a run of each of several scenarios.

mod fork;
mod junit;
mod plan;
mod play;
mod suite;
mod summary;

pub use junit::JunitFile;
pub use plan::{Options, Plan};
pub(crate) use play::play;
use rayon::prelude::*;
pub use suite::Suite;
pub use summary::{Summary, percent};
use tickpit_protocol::MatchResult;

use crate::Result;

/// Results are handed over in order, a batch at a time, so that a long run holds few of them.
const BATCH_MATCHES_PER_THREAD: u32 = 16;

/// A run in progress. Call [`play_batch`](Self::play_batch) until it returns `None`.
pub struct Run<'a> {
    pub summary: Summary<'a>,
}

impl<'a> Run<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { summary: Summary::new(plan) }
    }

    /// Plays the next few matches in parallel, and returns their results in order. `on_match` is
    /// called from any thread as each match ends.
    pub fn play_batch(
        &mut self,
        junit: &mut Option<JunitFile>,
        on_match: &(dyn Fn() + Sync),
    ) -> Result<Option<Vec<MatchResult>>> {
        let (plan, first) = (self.summary.plan, self.summary.matches);
        if first == plan.matches {
            return Ok(None);
        }
        let size = BATCH_MATCHES_PER_THREAD * rayon::current_num_threads() as u32;
        let indexes = first..first.saturating_add(size).min(plan.matches);
        let batch = indexes.into_par_iter().map(|index| play(plan, index));
        let batch: Vec<_> = batch.inspect(|_| on_match()).collect::<Result<_>>()?;
        for played in &batch {
            junit.iter_mut().for_each(|junit| junit.add(plan, played));
            self.summary.add(played);
        }
        Ok(Some(batch.into_iter().map(|played| played.result).collect()))
    }
}
