//! The real binary on a free loopback port, and a plain client for it.

use std::{
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Output, Stdio},
    sync::{Arc, Mutex},
    time::Duration,
};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async,
    tungstenite::{Error, Message},
};

pub const HOST: &str = "the-hosts-token";
pub const ANYONE: &str = "";

/// Only a test that would otherwise hang ever waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Names a PostgreSQL server, on which each test's servers then get a database in place of a folder.
pub const STORE_VARIABLE: &str = "BLACK_BOX_POSTGRES";

/// The binary, or the one that `TICKPIT` names, untouched by the `TICKPIT_*` variables of whoever
/// runs the tests.
pub fn tickpit() -> Command {
    let built = env!("CARGO_BIN_EXE_tickpit");
    let mut command = Command::new(std::env::var_os("TICKPIT").unwrap_or(built.into()));
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("TICKPIT_")) {
        command.env_remove(name);
    }
    command
}

/// A finished command's exit code, stdout and stderr.
pub fn outcome(output: Output) -> (i32, String, String) {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

pub struct Server {
    pub url: String,
    /// What it printed on starting.
    pub greeting: Vec<String>,
    child: Child,
    http: reqwest::Client,
    log: Arc<Mutex<String>>,
    folder: Arc<TempDir>,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}

/// Asks again and again, until there is an answer.
pub async fn eventually<T>(mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    let mut poll = tokio::time::interval(Duration::from_millis(20));
    let asking = async {
        loop {
            poll.tick().await;
            if let Some(answer) = attempt().await {
                return answer;
            }
        }
    };
    tokio::time::timeout(PATIENCE, asking).await.expect("it never came about")
}

/// All that the server sends before it closes the connection.
pub async fn rest_of(mut socket: TcpStream) -> String {
    let mut reply = String::new();
    tokio::time::timeout(PATIENCE, socket.read_to_string(&mut reply)).await.unwrap().unwrap();
    reply
}

pub struct Reply {
    pub status: u16,
    pub body: Value,
}

impl Reply {
    #[track_caller]
    pub fn data(mut self, status: u16) -> Value {
        assert_eq!((self.status, &self.body["ok"]), (status, &json!(true)), "{}", self.body);
        self.body["data"].take()
    }

    #[track_caller]
    pub fn error(mut self, status: u16, code: &str) -> Value {
        let found = (self.status, &self.body["ok"], self.body["error"]["code"].as_str());
        assert_eq!(found, (status, &json!(false), Some(code)), "{}", self.body);
        self.body["error"].take()
    }
}

/// An arena with its players seated.
pub struct Match {
    pub path: String,
    pub spectator_token: String,
    pub seats: Vec<Seat>,
}

#[derive(Clone)]
pub struct Seat {
    pub token: String,
    /// The path of the seat's routes.
    pub path: String,
    pub joined: Value,
}

impl Seat {
    pub fn of(joined: Value) -> Self {
        let url = text(&joined["frameUrl"]);
        let path = url[url.find("/api/").unwrap()..].strip_suffix("/frame").unwrap().to_owned();
        Self { token: text(&joined["token"]).into(), path, joined }
    }

    /// The request that opens its stream.
    #[cfg(unix)]
    pub fn handshake(&self) -> String {
        let Self { path, token, .. } = self;
        format!(
            "GET {path}/stream?token={token} HTTP/1.1\r\nhost: localhost\r\nconnection: upgrade\r\n\
             upgrade: websocket\r\nsec-websocket-version: 13\r\n\
             sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        )
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

/// A small room for two, face to face, on the manual clock, with these settings.
pub fn room(settings: Value) -> Value {
    let mut arena = json!({
        "clock": "manual",
        "map": {"rows": ["###########", "#.........#", "#.........#", "#.........#", "###########"]},
        "spawns": [{"x": 3, "y": 2}, {"x": 7, "y": 2, "facingDegrees": 180}],
    });
    arena.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    arena
}

/// The result that a replay is proved to lead to.
pub fn verified(replay: &[u8]) -> Value {
    let recording = tickpit_journal::Recording::open(std::io::Cursor::new(replay)).unwrap();
    json!(tickpit_journal::verify(recording).unwrap().result)
}

#[cfg(unix)]
fn database_for(folder: &TempDir, server: &str) -> String {
    let name = folder.path().file_name().unwrap().to_str().unwrap();
    if std::fs::create_dir(folder.path().join("has-database")).is_ok() {
        crate::postgres::sql(server, &format!("CREATE DATABASE \"{name}\""));
    }
    format!("{server}?dbname={name}")
}

pub fn wait() -> Value {
    json!({"actions": [{"type": "wait"}]})
}

impl Server {
    pub fn start() -> Self {
        Self::with_flags("")
    }

    pub fn with_flags(flags: &str) -> Self {
        Self::on(Arc::new(TempDir::new().unwrap()), flags)
    }

    /// Another server on this one's data folder.
    pub fn successor(&self, flags: &str) -> Self {
        Self::on(Arc::clone(&self.folder), flags)
    }

    pub fn on(folder: Arc<TempDir>, flags: &str) -> Self {
        Self::launch(folder, |command| {
            command.args(["--no-demo", "--host-token", HOST]).args(flags.split_whitespace())
        })
    }

    pub fn with(configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        Self::launch(Arc::new(TempDir::new().unwrap()), configure)
    }

    fn launch(folder: Arc<TempDir>, configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        Self::run_by(tickpit(), folder, configure)
    }

    /// `command` ends in the binary's path.
    pub fn run_by(
        mut command: Command,
        folder: Arc<TempDir>,
        configure: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Self {
        command.arg("serve").env("TICKPIT_PORT", "0").current_dir(&*folder);
        #[cfg(unix)]
        if let Ok(server) = std::env::var(STORE_VARIABLE) {
            // At one address, a successor takes the place of the last server at once.
            command.env("TICKPIT_DATABASE_URL", database_for(&folder, &server));
            command.env("TICKPIT_ADVERTISE_URL", "http://127.0.0.1:1");
        }
        let mut child =
            configure(command.stdout(Stdio::piped()).stderr(Stdio::piped())).spawn().unwrap();
        let (log, stderr) = (Arc::<Mutex<String>>::default(), child.stderr.take().unwrap());
        let lines = Arc::clone(&log);
        std::thread::spawn(move || {
            for line in BufReader::new(stderr).lines() {
                *lines.lock().unwrap() += &(line.unwrap() + "\n");
            }
        });
        let mut greeting = Vec::new();
        for line in BufReader::new(child.stdout.take().unwrap()).lines() {
            greeting.push(line.unwrap());
            if greeting.last().unwrap().contains("Host token") {
                break;
            }
        }
        let url = greeting[0].strip_prefix("listening on ").unwrap().to_owned();
        let http = reqwest::Client::builder().no_proxy().timeout(PATIENCE).build().unwrap();
        Self { url, greeting, child, http, log, folder }
    }

    /// With SIGKILL.
    pub fn kill(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }

    /// Kills it, and starts another on its data folder.
    pub fn restart(&mut self) {
        self.kill();
        *self = self.successor("");
    }

    #[cfg(unix)]
    pub fn pid(&self) -> rustix::process::Pid {
        rustix::process::Pid::from_child(&self.child)
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(self.pid(), signal).unwrap();
    }

    #[cfg(unix)]
    pub fn terminate(&self) {
        self.signal(rustix::process::Signal::TERM);
    }

    pub async fn exit_code(&mut self) -> Option<i32> {
        eventually(async || self.child.try_wait().unwrap()).await.code()
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("tickpit-data")
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// Waits for a line of the log with this in it.
    pub async fn logged(&self, part: &str) -> String {
        eventually(async || self.log().lines().find(|line| line.contains(part)).map(String::from))
            .await
    }

    /// One line of `/metrics`, or 0 if it is not there yet.
    pub async fn metric(&self, name: &str) -> f64 {
        let page = self.page("/metrics").await;
        let value = page.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.map_or(0.0, |value| value.parse().unwrap())
    }

    pub async fn replay(&self, session_id: &Value, token: &str) -> Vec<u8> {
        let request =
            self.request("GET", &format!("/api/matches/{}/replay", text(session_id)), token);
        request.send().await.unwrap().error_for_status().unwrap().bytes().await.unwrap().into()
    }

    pub fn request(&self, method: &str, path: &str, token: &str) -> reqwest::RequestBuilder {
        let request = self.http.request(method.parse().unwrap(), format!("{}{path}", self.url));
        if token.is_empty() { request } else { request.bearer_auth(token) }
    }

    /// Sends the body as `curl -d` does: labelled as a form.
    pub async fn send(&self, method: &str, path: &str, token: &str, body: impl ToString) -> Reply {
        let request = self
            .request(method, path, token)
            .header("content-type", "application/x-www-form-urlencoded");
        let response = request.body(body.to_string()).send().await.unwrap();
        Reply { status: response.status().as_u16(), body: response.json().await.unwrap() }
    }

    pub async fn get(&self, path: &str, token: &str) -> Reply {
        self.send("GET", path, token, "").await
    }

    pub async fn post(&self, path: &str, token: &str, body: impl ToString) -> Reply {
        self.send("POST", path, token, body).await
    }

    pub async fn page(&self, path: &str) -> String {
        self.request("GET", path, ANYONE)
            .send()
            .await
            .unwrap()
            .error_for_status()
            .unwrap()
            .text()
            .await
            .unwrap()
    }

    /// Creates an arena and seats these players.
    pub async fn lobby(&self, arena: Value, players: &[&str]) -> Match {
        let created = self.post("/api/arenas", HOST, arena).await.data(201);
        let path = format!("/api/arenas/{}", text(&created["arenaId"]));
        let mut seats = Vec::new();
        for gaii in players {
            seats.push(Seat::of(
                self.post(&format!("{path}/players"), ANYONE, json!({"gaii": gaii}))
                    .await
                    .data(201),
            ));
        }
        Match { path, spectator_token: text(&created["spectatorToken"]).into(), seats }
    }

    /// Starts a match of ada and bob in the small room.
    pub async fn duel(&self, settings: Value) -> (Match, Seat, Seat) {
        let game = self.lobby(room(settings), &["ada", "bob"]).await;
        self.host_action(&game, "start").await;
        let (ada, bob) = (game.seats[0].clone(), game.seats[1].clone());
        (game, ada, bob)
    }

    pub async fn host_action(&self, game: &Match, verb: &str) -> Value {
        self.post(&format!("{}/{verb}", game.path), HOST, "").await.data(200)
    }

    pub async fn step(&self, game: &Match, steps: u32) -> Value {
        self.post(&format!("{}/step", game.path), HOST, json!({"steps": steps})).await.data(200)
    }

    pub async fn act(&self, seat: &Seat, command: impl ToString) -> Reply {
        self.post(&format!("{}/actions", seat.path), &seat.token, command).await
    }

    pub async fn frame(&self, seat: &Seat, query: &str) -> Value {
        self.get(&format!("{}/frame?{query}", seat.path), &seat.token).await.data(200)["frame"]
            .take()
    }

    /// Opens a WebSocket, or returns the refusal.
    pub async fn connect(&self, path: &str) -> Result<Socket, Reply> {
        match connect_async(format!("{}{path}", self.url.replacen("http", "ws", 1))).await {
            Ok((socket, _)) => Ok(Socket(socket)),
            Err(Error::Http(response)) => {
                let body = serde_json::from_slice(response.body().as_ref().unwrap()).unwrap();
                Err(Reply { status: response.status().as_u16(), body })
            }
            Err(error) => panic!("{error}"),
        }
    }

    /// A connection on which this has been written.
    pub async fn raw(&self, request: &str) -> TcpStream {
        let mut socket = TcpStream::connect(self.url.trim_start_matches("http://")).await.unwrap();
        socket.write_all(request.as_bytes()).await.unwrap();
        socket
    }

    pub async fn stream(&self, seat: &Seat, query: &str) -> Socket {
        self.connect(&format!("{}/stream?token={}&{query}", seat.path, seat.token))
            .await
            .ok()
            .unwrap()
    }
}

pub struct Socket(pub WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    pub async fn send(&mut self, message: impl ToString) {
        self.0.send(Message::text(message.to_string())).await.unwrap();
    }

    pub async fn command(&mut self, mut command: Value) {
        command["type"] = "command".into();
        self.send(command).await;
    }

    /// The next message. A close comes as `{"type": "closed", "code"}`.
    pub async fn next(&mut self) -> Value {
        loop {
            return match tokio::time::timeout(PATIENCE, self.0.next())
                .await
                .unwrap()
                .unwrap()
                .unwrap()
            {
                Message::Text(text) => serde_json::from_str(&text).unwrap(),
                Message::Close(Some(close)) => {
                    json!({"type": "closed", "code": u16::from(close.code)})
                }
                Message::Ping(_) => continue,
                other => panic!("{other:?}"),
            };
        }
    }

    /// Passes over messages until one of this type.
    pub async fn until(&mut self, kind: &str) -> Value {
        loop {
            let message = self.next().await;
            if message["type"] == kind {
                return message;
            }
        }
    }

    /// The next message, which must be a frame.
    pub async fn frame(&mut self) -> Value {
        let mut message = self.next().await;
        assert_eq!(message["type"], "player-frame", "{message}");
        message["frame"].take()
    }
}
