//! A session with a clock that a test turns by hand.

use std::time::Duration;

use serde_json::{Value, json};
use tickpit_arena::Document;
use tickpit_protocol::{
    Command, CommandId, Error, FrameOptions, JoinRequest, TilesMode, input::Input,
};
use tickpit_session::{Channel, FrameRequest, Identity, PlayerNumber, Session};

pub const ADA: PlayerNumber = PlayerNumber(1);
pub const BOB: PlayerNumber = PlayerNumber(2);

pub struct Table {
    pub session: Session,
    pub now: Duration,
    journal: Vec<u8>,
}

pub fn identity(seed: u64) -> Identity {
    Identity::new(format!("session-{}", seed % 2), seed)
}

/// A lobby for two, face to face in a small room, with these settings.
pub fn lobby(settings: Value) -> Table {
    let mut file = json!({
        "map": {"rows": ["###########", "#.........#", "#.........#", "#.........#", "###########"]},
        "spawns": [{"x": 3, "y": 2}, {"x": 7, "y": 2, "facingDegrees": 180}],
    });
    file.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    let arena = Document::parse(file.to_string().as_bytes(), None).unwrap().arena("table").unwrap();
    Table::of(Session::recorded(arena.into(), identity(1), Duration::ZERO), Vec::new())
}

/// The same with ada and bob seated, the match started, and their first frames read.
pub fn started(settings: Value) -> Table {
    let mut table = lobby(settings);
    table.join("ada").unwrap();
    table.join("bob").unwrap();
    table.session.start(table.now).unwrap();
    table.poll(ADA);
    table.poll(BOB);
    table
}

pub fn manual() -> Table {
    started(json!({"clock": "manual"}))
}

impl Table {
    pub fn of(session: Session, journal: Vec<u8>) -> Self {
        Self { session, now: Duration::ZERO, journal }
    }

    /// The journal so far, as a server would have written it by now.
    pub fn journal(&mut self) -> Vec<u8> {
        self.session.take_journal(|bytes| self.journal.extend(bytes));
        self.journal.clone()
    }

    pub fn join(&mut self, gaii: &str) -> Result<Value, Error> {
        self.join_with(json!({"gaii": gaii}))
    }

    /// Returns the seat's player id and team.
    pub fn join_with(&mut self, request: Value) -> Result<Value, Error> {
        let seat = self.session.join(&JoinRequest::from_json(request)?, self.now)?;
        Ok(json!([seat.player_id, seat.team]))
    }

    pub fn send(&mut self, player: PlayerNumber, command: Value) -> Result<CommandId, Error> {
        self.session.submit(player, Command::from_json(command)?, self.now)
    }

    pub fn act(&mut self, player: PlayerNumber, action: Value) -> CommandId {
        self.send(player, json!({"actions": [action]})).unwrap()
    }

    pub fn wait(&mut self, player: PlayerNumber) -> CommandId {
        self.act(player, json!({"type": "wait"}))
    }

    /// Lets time pass, and wakes the session on the dot whenever it asks.
    pub fn pass(&mut self, seconds: f64) -> &mut Self {
        let end = self.now + Duration::from_secs_f64(seconds);
        while let Some(due) = self.session.next_deadline().filter(|&due| due <= end) {
            self.now = self.now.max(due);
            self.session.advance(self.now);
        }
        self.now = end;
        self
    }

    pub fn phase(&self) -> &'static str {
        self.session.phase().name()
    }

    pub fn frame(&mut self, player: PlayerNumber, channel: Channel, tiles: TilesMode) -> Value {
        let request =
            FrameRequest { channel, options: FrameOptions { tiles, ..Default::default() } };
        let mut text = Vec::new();
        self.session.write_frame(player, &request, &mut text).unwrap();
        serde_json::from_slice(&text).unwrap()
    }

    pub fn poll(&mut self, player: PlayerNumber) -> Value {
        self.frame(
            player,
            Channel::Poll { baseline_revision: None, last_frame_id: None },
            TilesMode::All,
        )
    }

    pub fn stream(&mut self, player: PlayerNumber) -> Value {
        self.frame(player, Channel::Stream, TilesMode::Delta)
    }

    pub fn names(&self) -> Vec<&str> {
        self.session.players().map(|seat| &*seat.gaii).collect()
    }
}

/// One field of each item of a list in a frame's observation.
pub fn column(frame: &Value, list: &str, field: &str) -> Vec<Value> {
    let items = frame["observation"][list].as_array().map_or(&[][..], Vec::as_slice);
    items.iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
pub fn code<T: std::fmt::Debug>(outcome: Result<T, Error>) -> &'static str {
    outcome.unwrap_err().code.name()
}
