//! One simulated spectator, for one match.

use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use tickpit_client::{ClientError, Reconnect};
use tokio::time::Instant;

use crate::{audit::Violation, samples::Meter, shared::SharedState};

static TICK: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(r#""tick":"#));

pub(crate) struct Spectator {
    pub shared: Arc<SharedState>,
    pub arena_id: Arc<str>,
    pub meter: Meter,
    pub is_timed: bool,
}

impl Spectator {
    /// Watches until the match or the test ends.
    pub async fn watch(self) {
        let watching = async {
            let (mut reconnect, mut tick) = (Reconnect::without_limit(), 0);
            while let Err(error) = self.watch_on_a_stream(&mut tick).await {
                self.meter.samples().error_log.note_error(error.kind(), &error);
                if reconnect.wait_after(error).await.is_err() {
                    break;
                }
            }
        };
        tokio::select! {
            () = watching => {}
            () = self.shared.until_over() => {}
        }
    }

    async fn watch_on_a_stream(&self, last_tick: &mut u64) -> Result<(), ClientError> {
        // The host's token has no limit on the spectators of one address.
        let options = self.shared.plan.stream_options();
        let (mut stream, mut came) =
            (self.shared.client.spectate(&self.arena_id, &options).await?, None);
        loop {
            let text = stream.receive_text().await?;
            if text.starts_with(r#"{"type":"match-ended""#) {
                return Ok(());
            }
            let Some(tick) = tick_of(&text) else { continue };
            let (mut samples, now) = (self.meter.samples(), Instant::now());
            samples.counts.spectator_messages += 1;
            samples.counts.spectator_socket_bytes += stream.take_bytes_read();
            samples
                .spectator_gaps
                .extend(came.replace(now).filter(|_| self.is_timed).map(|then| now - then));
            if tick < *last_tick {
                let what = format!(
                    "a spectator of arena {}: tick {tick} came after {last_tick}",
                    self.arena_id
                );
                samples.error_log.note_violation(Violation::TickWentBack, what);
            }
            *last_tick = tick;
        }
    }
}

/// A world's first tick is that of its `state`.
fn tick_of(message: &str) -> Option<u64> {
    let rest = &message[TICK.find(message.as_bytes())? + TICK.needle().len()..];
    rest[..rest.find(',')?].parse().ok()
}
