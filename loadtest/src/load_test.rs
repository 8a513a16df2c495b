//! The crate's entry points. They block, so that the async code is compiled in this crate.

use futures_util::future::BoxFuture;
use tokio::{runtime::Runtime, sync::watch};

use crate::{Cores, LoadError, Plan, Progress, Report, Target, Trial, capacity, run::Tester};

pub struct LoadTest<'a> {
    pub target: &'a Target,
    /// The players run on the players' share of these.
    pub cores: &'a Cores,
    /// The most files that this process, and a server that it has started, may open.
    pub open_files: Option<u64>,
    /// If this completes, the test ends early and reports on what it has. It is polled inside the
    /// test's Tokio runtime.
    pub interruption: BoxFuture<'static, ()>,
    pub progress: &'a dyn Fn(Progress<'_>),
}

impl<'a> LoadTest<'a> {
    pub fn run(self, plan: &Plan) -> Result<Report, LoadError> {
        let (runtime, tester) = self.start()?;
        runtime.block_on(tester.run(plan))
    }

    /// Runs trials from `first` on, to find the most players that pass. Returns the report of the
    /// largest trial that passed. If none passed, or one had a violation, returns that trial's.
    pub fn find_capacity(
        self,
        first: &Plan,
        on_trial: &dyn Fn(&Trial),
    ) -> Result<Report, LoadError> {
        let (runtime, tester) = self.start()?;
        runtime.block_on(capacity::search(&tester, first, on_trial))
    }

    fn start(self) -> Result<(Runtime, Tester<'a>), LoadError> {
        let Self { target, cores, open_files, interruption, progress } = self;
        let runtime = cores.runtime().map_err(LoadError::OwnServer)?;
        let (interrupt, is_interrupted) = watch::channel(false);
        runtime.spawn(async move {
            interruption.await;
            interrupt.send_replace(true);
        });
        Ok((runtime, Tester { target, open_files, interruption: is_interrupted, progress }))
    }
}
