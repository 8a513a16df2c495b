//! Accounts and leagues, on the real binary.

mod access;
mod accounts;
#[cfg(unix)]
mod clients;
mod queue;
mod seasons;

use std::{collections::BTreeMap, fs, sync::Arc};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::*;

pub const LEAGUE: &str = "/api/leagues/class";

/// A folder for a server, whose `arenas` has `pit` for two and `yard` for two teams of two.
pub fn folder_with_arenas() -> Arc<TempDir> {
    let folder = Arc::new(TempDir::new().unwrap());
    let (arenas, teams) = (folder.path().join("arenas"), ["red", "red", "blue", "blue"]);
    let spawns =
        Vec::from_iter((0..4).map(|it| json!({"x": 2 + 2 * it, "y": 2, "team": teams[it]})));
    fs::create_dir(&arenas).unwrap();
    for (name, settings) in [
        ("pit", json!({"timeLimitSeconds": 1})),
        ("long", json!({"timeLimitSeconds": 60, "turnSeconds": 0.05})),
        ("vault", json!({"timeLimitSeconds": 1, "private": true})),
        ("blitz", json!({"timeBankSeconds": 0.1})),
        ("yard", json!({"timeLimitSeconds": 1, "spawns": spawns})),
    ] {
        fs::write(arenas.join(format!("{name}.json")), room(settings).to_string()).unwrap();
    }
    folder
}

pub fn withdraw() -> Value {
    json!({"actions": [{"type": "withdraw"}]})
}

/// A server with the league `class`, and the accounts ada, bob, cy and dee.
pub struct Class {
    pub server: Server,
    pub keys: BTreeMap<&'static str, String>,
}

impl Class {
    pub async fn with(mut settings: Value) -> Self {
        let (server, mut keys) =
            (Server::on(folder_with_arenas(), "--arenas arenas"), BTreeMap::new());
        for name in ["ada", "bob", "cy", "dee"] {
            keys.insert(name, account(&server, name).await);
        }
        settings["name"] = "class".into();
        settings.as_object_mut().unwrap().entry("template").or_insert("pit".into());
        server.post("/api/leagues", HOST, settings).await.data(201);
        Self { server, keys }
    }

    /// With SIGKILL, and on the same port.
    pub fn restart(&mut self) {
        self.server.kill();
        let port = self.server.url.rsplit(':').next().unwrap();
        self.server = self.server.successor(&format!("--arenas arenas --port {port}"));
    }

    pub async fn queue(&self, name: &str, body: Value) -> Reply {
        self.server.post(&format!("{LEAGUE}/queue"), &self.keys[name], body).await
    }

    pub async fn pair(&self, names: [&str; 2]) -> [Value; 2] {
        let replies =
            tokio::join!(self.queue(names[0], json!({})), self.queue(names[1], json!({})));
        [replies.0.data(200), replies.1.data(200)]
    }

    /// Lets the first side win, and returns the result.
    pub async fn decide(&self, [winner, loser]: &[Value; 2]) -> Value {
        for (side, command) in [(winner, wait()), (loser, withdraw())] {
            for seat in seats_in(side) {
                self.server.act(&seat, &command).await.data(202);
            }
        }
        self.result_of(winner).await
    }

    pub async fn play(&self, winner: &str, loser: &str) -> Value {
        self.decide(&self.pair([winner, loser]).await).await
    }

    /// Loses one to a house bot.
    pub async fn play_challenge(&self, name: &str) {
        let (path, body) = (format!("{LEAGUE}/challenges"), json!({"opponent": "idle"}));
        let own = self.server.post(&path, &self.keys[name], body).await.data(200);
        self.server.act(&seats_in(&own)[0], withdraw()).await.data(202);
        self.result_of(&own).await;
    }

    pub async fn result_of(&self, assignment: &Value) -> Value {
        let path = format!("/api/matches/{}", text(&assignment["sessionId"]));
        let found = async || Some(self.server.get(&path, HOST).await).filter(|it| it.status == 200);
        eventually(found).await.data(200)["result"].take()
    }

    pub async fn read(&self, path: &str) -> Value {
        self.server.get(&format!("{LEAGUE}{path}"), ANYONE).await.data(200)
    }

    /// Waits until the table has this many results, and gives these columns of each row.
    pub async fn table(&self, matches: u64, columns: &[&str]) -> Vec<String> {
        let fitted =
            async || Some(self.read("/standings").await).filter(|it| it["matches"] == matches);
        rows(&eventually(fitted).await["standings"], columns)
    }
}

pub async fn account(server: &Server, name: &str) -> String {
    text(&server.post("/api/accounts", HOST, json!({"name": name})).await.data(201)["key"]).into()
}

pub fn seats_in(assignment: &Value) -> Vec<Seat> {
    assignment["seats"].as_array().unwrap().iter().cloned().map(Seat::of).collect()
}

/// Each item's fields, with spaces between.
pub fn rows(list: &Value, columns: &[&str]) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let row = |item: &Value| Vec::from_iter(columns.iter().map(|it| cell(&item[it]))).join(" ");
    list.as_array().unwrap().iter().map(row).collect()
}

#[tokio::test]
async fn templates_come_change_and_go_with_no_restart_and_a_broken_file_keeps_what_it_had() {
    let Class { server, .. } = &Class::with(json!({})).await;
    let file = server.data().with_file_name("arenas").join("new.json");
    let width = async || {
        server.get("/api/templates/new", ANYONE).await.body["data"]["map"]["width"].as_u64()
    };
    fs::write(&file, room(json!({})).to_string()).unwrap();
    server.post("/api/leagues", HOST, json!({"name": "later", "template": "new"})).await.data(201);
    assert_eq!(width().await, Some(11));

    fs::write(&file, "{\"map\": 3}").unwrap();
    assert!(server.logged("passed over").await.contains("new.json"));
    assert_eq!(width().await, Some(11));
    fs::write(&file, json!({"map": {"generate": {"width": 20}}}).to_string()).unwrap();
    eventually(async || width().await.filter(|&it| it == 20)).await;
    fs::remove_file(&file).unwrap();
    eventually(async || width().await.is_none().then_some(())).await;

    let key = account(server, "eve").await;
    let challenge =
        server.post("/api/leagues/later/challenges", &key, json!({"opponent": "idle"})).await;
    assert!(
        text(&challenge.error(503, "unavailable")["message"]).contains("unknown template `new`")
    );
}
