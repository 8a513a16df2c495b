//! SIGKILL at seeded moments while clients play. `KILLS=100` asks for more than the usual few.

use std::{cell::RefCell, collections::BTreeMap, io::Cursor};

use futures_util::{SinkExt, StreamExt, future::join_all};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Map, Value, json};
use tickpit_journal::{Entry, Recording};
use tokio::sync::watch;
use tokio_tungstenite::tungstenite::Message;

use crate::server::*;

/// All that the server has told its clients, and so may never take back.
#[derive(Default)]
struct Told {
    seats: Vec<Seat>,
    /// By match, tick and player.
    positions: BTreeMap<(String, u64, String), Value>,
    results: BTreeMap<String, Value>,
    /// By seat's path and match: the latest command that was acked, and the id that it got.
    acks: BTreeMap<(String, String), (Value, Value)>,
    requests: u64,
}

struct Client<'a> {
    url: String,
    told: &'a RefCell<Told>,
    /// Counts what all clients have heard from this server.
    heard: &'a watch::Sender<u32>,
}

impl Client<'_> {
    /// Each of these returns `None` once the server is gone.
    async fn post(&self, path: &str, token: &str, body: Value) -> Option<Value> {
        let request = reqwest::Client::builder()
            .no_proxy()
            .build()
            .unwrap()
            .post(format!("{}{path}", self.url));
        let mut reply: Value =
            request.bearer_auth(token).json(&body).send().await.ok()?.json().await.ok()?;
        assert_eq!(reply["ok"], true, "{path}: {reply}");
        self.heard.send_modify(|count| *count += 1);
        Some(reply["data"].take())
    }

    /// Plays a match, a rematch, and then the same in a new arena, for ever.
    async fn keep_playing(&self, arena: &Value, seat: &mut Option<Seat>) -> Option<()> {
        loop {
            if seat.is_none() {
                let created = self.post("/api/arenas", HOST, arena.clone()).await?;
                let path = format!("/api/arenas/{}/players", text(&created["arenaId"]));
                *seat = Some(Seat::of(self.post(&path, HOST, json!({"gaii": "ada"})).await?));
                self.told.borrow_mut().seats.extend(seat.clone());
            }
            let held = seat.clone()?;
            if self.play(&held).await? == 1 {
                let path = format!("/api/arenas/{}/reset", text(&held.joined["arenaId"]));
                self.post(&path, HOST, json!({})).await?;
            } else {
                *seat = None;
            }
        }
    }

    /// Returns the generation of the match that it played to its end.
    async fn play(&self, seat: &Seat) -> Option<u64> {
        let url = format!("{}{}/stream?token={}&tiles=none", self.url, seat.path, seat.token);
        let (mut socket, _) =
            tokio_tungstenite::connect_async(url.replacen("http", "ws", 1)).await.ok()?;
        let (mut state, mut sent) = (Value::Null, BTreeMap::new());
        loop {
            let Message::Text(message) = socket.next().await?.ok()? else { continue };
            let mut message: Value = serde_json::from_str(&message).unwrap();
            self.heard.send_modify(|count| *count += 1);
            let command = {
                let told = &mut *self.told.borrow_mut();
                match text(&message["type"]) {
                    "match-ended" => {
                        let earlier = told
                            .results
                            .insert(text(&state["sessionId"]).into(), message["result"].clone());
                        assert!(earlier.is_none_or(|earlier| earlier == message["result"]));
                        return state["generation"].as_u64();
                    }
                    "ack" => {
                        let key = (seat.path.clone(), text(&state["sessionId"]).into());
                        let command = sent.remove(&message["requestId"].as_u64().unwrap()).unwrap();
                        told.acks.insert(key, (command, message["commandId"].take()));
                        continue;
                    }
                    "error" => continue,
                    _ => state = message["frame"]["state"].take(),
                }
                let (me, tick) =
                    (&message["frame"]["observation"]["self"], state["tick"].as_u64().unwrap());
                if state["phase"] != "lobby" {
                    let key = (text(&state["sessionId"]).into(), tick, text(&me["id"]).into());
                    let earlier = told.positions.insert(key, me["position"].clone());
                    assert!(earlier.is_none_or(|earlier| earlier == me["position"]));
                }
                if state["phase"] != "live" || state["awaitingYou"] == false {
                    continue;
                }
                told.requests += 1;
                let heading = told.requests * 37 % 360;
                let actions = json!([{"type": "move", "headingDegrees": heading}, {"type": "project", "energyAmount": 2}]);
                let command =
                    json!({"type": "command", "requestId": told.requests, "actions": actions});
                sent.insert(told.requests, command.clone());
                command
            };
            socket.send(Message::text(command.to_string())).await.ok()?;
        }
    }
}

async fn check_nothing_is_lost(server: &Server, told: &Told) {
    for (session_id, result) in &told.results {
        let stored = server.get(&format!("/api/matches/{session_id}"), ANYONE).await.data(200);
        assert_eq!(stored["result"], *result);
    }
    for seat in &told.seats {
        let frame = server.frame(seat, "tiles=none").await;
        assert_eq!(frame["playerId"], seat.joined["playerId"]);
        let (session_id, tick) =
            (text(&frame["state"]["sessionId"]), frame["state"]["tick"].as_u64().unwrap());
        let from_then_on = told.positions.range((session_id.to_owned(), tick + 1, String::new())..);
        assert!(
            from_then_on.take(1).all(|((other, ..), _)| other != session_id),
            "a tick was rewound"
        );

        // A command for a unit that is down runs nothing, and need not be remembered.
        let is_playing =
            frame["state"]["phase"] == "live" && frame["observation"]["self"]["alive"] == true;
        if let Some((command, id)) =
            told.acks.get(&(seat.path.clone(), session_id.into())).filter(|_| is_playing)
        {
            let resent = json!({"requestId": command["requestId"], "actions": command["actions"]});
            assert_eq!(server.act(seat, resent).await.data(202)["commandId"], *id);
        }
    }
}

/// Each replay verifies, shows every position that a client was shown, and runs no command twice.
/// Returns how many there are.
async fn check_history(server: &Server, told: &mut Told) -> usize {
    for arena in server.get("/api/arenas", HOST).await.data(200).as_array().unwrap() {
        let path = format!("/api/arenas/{}", text(&arena["arenaId"]));
        server.send("DELETE", &path, HOST, "").await.data(200);
    }
    let mut sessions: Vec<_> =
        told.positions.keys().map(|(session_id, ..)| session_id.clone()).collect();
    sessions.dedup();
    for session_id in &sessions {
        let replay = server.replay(&json!(session_id), ANYONE).await;
        let result = verified(&replay);
        assert!(result["abortCause"].is_null(), "{result}");
        assert!(told.results.get(session_id).is_none_or(|told| *told == result));

        let (mut recording, mut state) =
            (Recording::open(Cursor::new(replay)).unwrap(), Map::new());
        let mut commands = Vec::new();
        while let Some(entry) = recording.next_entry().unwrap() {
            if let Entry::Step(inputs) = &entry {
                commands.extend(inputs.iter().map(|input| (input.unit, input.command_id)));
            }
            let Entry::View(view) = entry else { continue };
            view.update(&mut state);
            for (id, unit) in state["units"].as_object().unwrap() {
                let shown = told.positions.remove(&(session_id.clone(), view.tick, id.clone()));
                assert!(shown.is_none_or(|shown| shown == unit["position"]), "the history differs");
            }
        }
        commands.sort();
        assert!(commands.windows(2).all(|pair| pair[0] != pair[1]), "a command ran twice");
    }
    assert_eq!(told.positions.keys().next(), None, "a client saw a tick that its replay lacks");
    sessions.len()
}

#[tokio::test]
async fn a_server_that_is_killed_again_and_again_loses_nothing() {
    let kills = std::env::var("KILLS").map_or(6, |count| count.parse().unwrap());
    let arena = |template, clock, seconds| json!({"template": template, "clock": clock, "timeLimitSeconds": seconds, "lobbySeconds": 0});
    // The lockstep matches run fast, and pass their snapshots.
    let arenas = [
        arena("skirmish", "realtime", 2),
        arena("wilds", "realtime", 30),
        arena("turf", "lockstep", 70),
        arena("pitch", "lockstep", 5),
    ];
    let (mut server, told) = (Server::start(), RefCell::new(Told::default()));
    let (mut rng, mut seats) = (ChaCha8Rng::seed_from_u64(1), [const { None }; 4]);
    for _ in 0..kills {
        let (heard, moment) = (watch::Sender::new(0), rng.random_range(1..30u32).pow(2));
        let client = Client { url: server.url.clone(), told: &told, heard: &heard };
        let playing =
            arenas.iter().zip(&mut seats).map(|(arena, seat)| client.keep_playing(arena, seat));
        let killing = async {
            heard.subscribe().wait_for(|&count| count >= moment).await.unwrap();
            server.kill();
        };
        let round = async { tokio::join!(join_all(playing), killing) };
        tokio::time::timeout(PATIENCE, round).await.unwrap();
        server = server.successor("");
        let so_far = told.take();
        check_nothing_is_lost(&server, &so_far).await;
        told.replace(so_far);
    }
    let mut told = told.into_inner();
    let (frames, results) = (told.positions.len(), told.results.len());
    assert!(frames > 0 && !told.acks.is_empty());
    let replays = check_history(&server, &mut told).await;
    println!(
        "{kills} kills: {} seats, {results} results, {frames} frames, {replays} replays",
        told.seats.len()
    );
}
