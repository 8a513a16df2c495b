//! The baseline for the cost of a frame, called the floor: a bare axum server that sends one
//! ready-made frame to each socket 20 times per second, and reads the commands only to drop them.
//! It has just enough routes for the load tester to accept it as a server, so the same players
//! drive both.

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, Utf8Bytes, WebSocket},
    },
    routing::{any, get, post},
    serve::ListenerExt,
};
use rustix::time::{ClockId, clock_gettime};
use serde_json::{Value, json};
use tickpit_catalog::ArenaText;
use tickpit_protocol::TemplateSummary;

use crate::{Outcome, scene::Scene};

/// The variable that gives the size of the frame.
pub const FRAME_BYTES: &str = "FLOOR_FRAME_BYTES";

const STEP: Duration = Duration::from_millis(50);
const READ_BUFFER_BYTES: usize = 4 * 1024;

struct Frames {
    /// The first frame has the baseline and some tiles, without which a bot would send no commands.
    first: Utf8Bytes,
    ready_made: Utf8Bytes,
}

pub fn serve() -> Outcome<()> {
    let frames = Arc::new(frames(std::env::var(FRAME_BYTES)?.parse()?)?);
    let template = ArenaText::bundled("loadtest")?.check()?.arena.summary();
    std::thread::spawn(|| {
        _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(0);
    });
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tickpit_server::listen("127.0.0.1", 0).await?;
        let address = listener.local_addr()?;
        println!("listening on http://{address}");
        let upgrade = async |State(frames), upgrade: WebSocketUpgrade| {
            upgrade.read_buffer_size(READ_BUFFER_BYTES).on_upgrade(|socket| stream(socket, frames))
        };
        let routes = lobby(&address.to_string(), &template)
            .route("/stream", get(upgrade))
            .with_state(frames);
        Ok(axum::serve(listener.tap_io(|socket| _ = socket.set_nodelay(true)), routes).await?)
    })
}

async fn stream(mut socket: WebSocket, frames: Arc<Frames>) {
    let (mut steps, mut frame) = (tokio::time::interval(STEP), &frames.first);
    loop {
        tokio::select! {
            _ = steps.tick() => {
                let text = std::mem::replace(&mut frame, &frames.ready_made).clone();
                if socket.send(Message::Text(text)).await.is_err() {
                    return;
                }
            }
            command = socket.recv() => if !matches!(command, Some(Ok(_))) {
                return;
            }
        }
    }
}

/// Builds real frames. The ready-made frame is padded to `bytes` with tiles, and then with spaces.
fn frames(bytes: usize) -> Outcome<Frames> {
    let scene = Scene::record(8, 64, 40, 1)?;
    let wrap = |frame: &str, spaces: usize| {
        format!(r#"{{"type":"player-frame",{}"frame":{frame}}}"#, " ".repeat(spaces))
    };
    let smallest = scene.frames.iter().min_by_key(|frame| frame.len()).ok_or("no frames")?;
    let (head, _) =
        str::from_utf8(smallest)?.split_once(r#""visibleTiles":["#).ok_or("no tiles")?;
    let tile = r#"{"x":0,"y":0,"terrain":"wall","blocksMovement":true}"#;
    let tiles = vec![tile; bytes.saturating_sub(head.len() + 100) / (tile.len() + 1)].join(",");
    let frame = format!(r#"{head}"visibleTiles":[{tiles}]}}}}"#);
    Ok(Frames {
        first: wrap(str::from_utf8(&scene.frames[0])?, 0).into(),
        ready_made: wrap(&frame, bytes.saturating_sub(wrap(&frame, 0).len())).into(),
    })
}

fn lobby(address: &str, template: &TemplateSummary) -> Router<Arc<Frames>> {
    let reply = |data: Value| {
        let text = json!({"ok": true, "data": data}).to_string();
        move || std::future::ready(text.clone())
    };
    let summary = json!({
        "arenaId": "floor", "name": "", "mode": "sandbox", "clock": "realtime", "maxPlayers": 8,
        "players": [], "slowedSeconds": 0,
        "state": {"phase": "live", "generation": 1, "sessionId": "", "tick": 0, "timeSeconds": 0},
    });
    let seat = json!({
        "arenaId": "floor", "playerId": "", "gaii": "", "team": "red", "token": "", "frameUrl": "",
        "actionsUrl": "", "streamUrl": format!("ws://{address}/stream?token="),
    });
    let metrics = async || {
        let time = Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default();
        format!("process_cpu_seconds_total {}\n", time.as_secs_f64())
    };
    Router::new()
        .route("/metrics", get(metrics))
        .route("/api/templates", get(reply(json!([template]))))
        .route("/api/arenas", post(reply(json!({"arenaId": "floor", "spectatorToken": ""}))))
        .route("/api/arenas/floor/players", post(reply(seat)))
        .fallback(any(reply(summary)))
}
