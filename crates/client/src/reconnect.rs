//! When to try again after a failure that may be temporary, such as a restart of the server.

use std::time::{Duration, Instant};

use crate::ClientError;

const PAUSE: Duration = Duration::from_millis(250);

/// The reconnect policy: try again four times a second, for as long as the errors are
/// [temporary](ClientError::is_temporary) and the time limit has not passed.
#[derive(Debug)]
pub struct Reconnect {
    /// Counted from the first failure of an outage. `None` never gives up.
    limit: Option<Duration>,
    failing_since: Option<Instant>,
}

impl Reconnect {
    /// Gives up on an outage that has lasted this long.
    pub fn within(limit: Duration) -> Self {
        Self { limit: Some(limit), failing_since: None }
    }

    /// Gives up only on an error that is not temporary.
    pub fn without_limit() -> Self {
        Self { limit: None, failing_since: None }
    }

    /// Ends the outage, so that the next one gets the whole time limit.
    pub fn connected(&mut self) {
        self.failing_since = None;
    }

    /// Waits until it is time to try again, or returns the error if the caller should give up.
    pub async fn wait_after(&mut self, error: ClientError) -> Result<(), ClientError> {
        if !self.should_retry(&error, Instant::now()) {
            return Err(error);
        }
        tokio::time::sleep(PAUSE).await;
        Ok(())
    }

    /// Repeats a call until it succeeds or the policy gives up.
    pub async fn retry<T, F>(mut self, call: impl Fn() -> F) -> Result<T, ClientError>
    where
        F: Future<Output = Result<T, ClientError>>,
    {
        loop {
            match call().await {
                Ok(value) => return Ok(value),
                Err(error) => self.wait_after(error).await?,
            }
        }
    }

    fn should_retry(&mut self, error: &ClientError, now: Instant) -> bool {
        let outage = now - *self.failing_since.get_or_insert(now);
        error.is_temporary() && self.limit.is_none_or(|limit| outage < limit)
    }
}

#[cfg(test)]
mod tests {
    use tickpit_protocol::ErrorCode;

    use super::*;

    fn dropped() -> ClientError {
        ClientError::Dropped("the server hung up".into())
    }

    #[test]
    fn each_outage_gets_the_whole_limit_from_its_first_failure() {
        let (mut policy, start) = (Reconnect::within(Duration::from_secs(60)), Instant::now());
        for began in [100, 1000] {
            let retries = [0, 59, 60].map(|seconds| {
                policy.should_retry(&dropped(), start + Duration::from_secs(began + seconds))
            });
            assert_eq!(retries, [true, true, false]);
            policy.connected();
        }
    }

    #[test]
    fn without_a_limit_only_a_lasting_error_ends_the_retries() {
        let (mut policy, start) = (Reconnect::without_limit(), Instant::now());
        let refused = |code: ErrorCode| ClientError::Refused(code.because("no"));
        assert!(policy.should_retry(&dropped(), start));
        let later = start + Duration::from_secs(86_400);
        assert!(policy.should_retry(&refused(ErrorCode::Unavailable), later));
        assert!(!policy.should_retry(&refused(ErrorCode::NotFound), later));
        assert!(!policy.should_retry(&ClientError::Closed(4001, "replaced".into()), later));
    }
}
