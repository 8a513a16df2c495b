//! Threads that share a batch's work, and that a forked child replaces with its own.

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

pub struct Workers {
    threads: usize,
    /// With the id of the process whose threads it has.
    pool: Option<(u32, ThreadPool)>,
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        Self { threads, pool: None }
    }

    pub fn run<T: Send>(
        &mut self,
        jobs: &mut [T],
        work: impl Fn(&mut T) -> Result<(), String> + Send + Sync,
    ) -> Result<(), String> {
        if self.threads == 1 {
            return jobs.iter_mut().try_for_each(work);
        }
        self.abandon_inherited_pool();
        let (_, pool) = match &self.pool {
            Some(pool) => pool,
            None => {
                let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
                let refusal =
                    |cause| format!("cannot start {} threads ({cause}); use fewer", self.threads);
                self.pool.insert((std::process::id(), pool.map_err(refusal)?))
            }
        };
        pool.install(|| jobs.par_iter_mut().try_for_each(work))
    }

    /// A fork copies no threads. Even dropping their pool could wait for a lock that one of them held.
    fn abandon_inherited_pool(&mut self) {
        std::mem::forget(self.pool.take_if(|(process, _)| *process != std::process::id()));
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.abandon_inherited_pool();
    }
}
