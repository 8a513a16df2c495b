//! The finished matches that are being simulated again, for their frames and their chase views. Each has
//! a thread of its own, which loads the rest of its match while nobody asks for anything.

mod requests;
mod worker;

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use axum::http::StatusCode;
use parking_lot::Mutex;
pub(crate) use requests::{Part, Request};
use tickpit_feel::Looks;
use tickpit_protocol::{Error, ErrorCode};
use tickpit_session::OpenRecording;
use tokio::{sync::oneshot, time::timeout};
use worker::Job;

use crate::{
    background,
    http::{Answer, reply},
};

const MAX_OPEN: usize = 8;
const NICENESS: i32 = 15;

/// A request that would wait longer is told to ask again. Its match goes on loading.
const TIMEOUT: Duration = Duration::from_secs(20);

struct OpenRerun {
    key: String,
    /// Each waiting request has a clone.
    jobs: Arc<mpsc::Sender<Job>>,
}

pub(crate) struct Reruns {
    looks: Arc<Looks>,
    /// The one that was asked for last is at the end.
    open: Mutex<Vec<OpenRerun>>,
}

impl Reruns {
    pub fn new(looks: Arc<Looks>) -> Self {
        Self { looks, open: Mutex::default() }
    }

    /// `key` tells one recording from another.
    pub async fn answer(&self, key: &str, open: OpenRecording, request: Request) -> Answer {
        let (reply, outcome) = oneshot::channel();
        let _hold = self.submit(key, open, Job { request, reply })?;
        let later = |why| ErrorCode::Unavailable.because(format!("{why}; ask again"));
        let outcome = timeout(TIMEOUT, outcome).await;
        let outcome = outcome.map_err(|_| later("the match is still being simulated"))?;
        let body = outcome.map_err(|_| later("the match's simulation has stopped"))??;
        Ok(reply::json(StatusCode::OK, body))
    }

    fn submit(
        &self,
        key: &str,
        recording: OpenRecording,
        mut job: Job,
    ) -> Result<Arc<mpsc::Sender<Job>>, Error> {
        let mut open = self.open.lock();
        if let Some(index) = open.iter().position(|it| it.key == key) {
            let found = open.remove(index);
            match found.jobs.send(job) {
                Ok(()) => {
                    let hold = Arc::clone(&found.jobs);
                    open.push(found);
                    return Ok(hold);
                }
                // Its thread was idle for long, or failed.
                Err(mpsc::SendError(unsent)) => job = unsent,
            }
        }
        if open.len() >= MAX_OPEN {
            let free = open.iter().position(|it| Arc::strong_count(&it.jobs) == 1);
            open.remove(free.ok_or_else(|| {
                let message = format!("{MAX_OPEN} finished matches are being simulated; try again");
                ErrorCode::ServerFull.because(message)
            })?);
        }
        let ((sender, jobs), looks) = (mpsc::channel(), Arc::clone(&self.looks));
        _ = sender.send(job);
        let work = move || worker::run(recording, &looks, &jobs);
        background::spawn("rerun", NICENESS, work).map_err(|cause| {
            ErrorCode::Unavailable.because(format!("no thread can start ({cause}); try again"))
        })?;
        let hold = Arc::new(sender);
        open.push(OpenRerun { key: key.into(), jobs: Arc::clone(&hold) });
        Ok(hold)
    }
}
