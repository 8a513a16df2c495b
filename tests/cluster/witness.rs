//! A player that sends a command after every frame, through any fault, and remembers which were acked.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tickpit_journal::{Entry, Recording};
use tokio_tungstenite::{connect_async, tungstenite::Message};

use super::*;

pub struct Witness {
    game: Match,
    is_done: Arc<AtomicBool>,
    player: JoinHandle<Vec<String>>,
}

impl Witness {
    /// Opens a match on this node, and plays it through `url`.
    pub async fn start(node: &Server, url: &str) -> Self {
        let settings = json!({"clock": "realtime", "mode": "sandbox", "timeLimitSeconds": 3000});
        let (game, ada, _) = node.duel(settings).await;
        let url = format!(
            "{}{}/stream?tiles=none&token={}",
            url.replacen("http", "ws", 1),
            ada.path,
            ada.token
        );
        let is_done = Arc::<AtomicBool>::default();
        let flag = Arc::clone(&is_done);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        Self { game, is_done, player: thread::spawn(move || runtime.block_on(play(&url, &flag))) }
    }

    /// Ends the match, and checks that it ran just the commands that were acked, in order. Returns how many.
    pub async fn check(self, node: &Server) -> usize {
        self.is_done.store(true, Relaxed);
        eventually(async || self.player.is_finished().then_some(())).await;
        let acked = self.player.join().unwrap();
        let replay = node.replay(&end_and_verify(node, &self.game).await["sessionId"], HOST).await;
        let mut replay = Recording::open(std::io::Cursor::new(replay)).unwrap();
        let mut ran = Vec::new();
        while let Some(entry) = replay.next_entry().unwrap() {
            if let Entry::Step(commands) = entry {
                ran.extend(commands.iter().map(|command| command.command_id.to_string()));
            }
        }
        assert!(
            !acked.is_empty() && ran == acked,
            "{} were acked, and {} ran",
            acked.len(),
            ran.len()
        );
        acked.len()
    }
}

/// Returns the ids of its commands, once the last has had time to run.
async fn play(url: &str, is_done: &AtomicBool) -> Vec<String> {
    let (mut acked, mut tick, mut frames_left) = (Vec::new(), 0, 10);
    let (mut retry, mut needs_ack) = (tokio::time::interval(Duration::from_millis(250)), false);
    loop {
        retry.tick().await;
        let Ok((mut socket, _)) = connect_async(url).await else { continue };
        let mut is_on_its_way = false;
        while let Some(Ok(message)) = socket.next().await {
            let Message::Text(message) = message else { continue };
            let message: Value = serde_json::from_str(&message).unwrap();
            if message["type"] == "ack" {
                acked.push(text(&message["commandId"]).to_owned());
                needs_ack = false;
            }
            // An ack or a refusal.
            is_on_its_way &= message["requestId"].is_null();
            let Some(now) = message["frame"]["state"]["tick"].as_u64() else { continue };
            assert!(now >= std::mem::replace(&mut tick, now), "tick {now} was shown again");
            needs_ack |= !is_done.load(Relaxed);
            if !needs_ack {
                frames_left -= 1;
                if frames_left == 0 {
                    return acked;
                }
            } else if !std::mem::replace(&mut is_on_its_way, true) {
                let command = json!({"type": "command", "requestId": acked.len(), "actions": [{"type": "wait"}]});
                _ = socket.send(Message::text(command.to_string())).await;
            }
        }
    }
}
