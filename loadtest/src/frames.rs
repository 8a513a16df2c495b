//! Reading frames cheaply. Parsing each one whole would cost the players more than the server.
//!
//! So only what the audit needs is picked out of a frame, by its key. A quote in a string is escaped,
//! so no name or signal can pass for one. The whole is parsed just when a bot has to decide.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::{Deserialize, de::DeserializeOwned};
use tickpit_protocol::{
    ActionType, Baseline, CommandId, Frame, IncomingHit, NoticeKind, Outcome, Phase, Signal, Tile,
};
use xxhash_rust::xxh3::xxh3_64;

/// What a frame has for the audit.
#[derive(Debug, Default)]
pub(crate) struct Mail {
    pub is_live: bool,
    pub has_ended: bool,
    pub tick: u64,
    /// On the lockstep clock, the next turn and whether it waits for this player.
    pub turn: Option<(u64, bool)>,
    pub is_alive: bool,
    /// The earlier commands' results, and the latest one's.
    pub results: [Vec<ResultPart>; 2],
    pub notices: Vec<NoticeKind>,
    pub signals: Vec<Signal>,
    pub hits: Vec<IncomingHit>,
}

/// A part of an action's result.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ResultPart {
    pub command_id: CommandId,
    pub r#type: ActionType,
    pub outcome: Outcome,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct State {
    phase: Phase,
    tick: u64,
    frame_id: u64,
    turn: Option<u64>,
    awaiting_you: Option<bool>,
}

/// In the order of [`FINDERS`], whose patterns end at the start of the value.
#[derive(Clone, Copy)]
enum Key {
    Frame,
    Baseline,
    State,
    Me,
    Earlier,
    Results,
    Notices,
    Hits,
    Signals,
    Tiles,
    Alive,
    Revision,
}

static FINDERS: LazyLock<[Finder<'static>; 12]> = LazyLock::new(|| {
    [
        r#""frame":{"#,
        r#""arenaBaseline":{"#,
        r#""state":{"#,
        r#""self":{"#,
        r#""earlierActionResults":["#,
        r#""actionResults":["#,
        r#""notices":["#,
        r#""incomingHits":["#,
        r#""teamSignals":["#,
        r#""visibleTiles":["#,
        r#""alive":"#,
        r#""arenaBaselineRevision":""#,
    ]
    .map(Finder::new)
});

impl Key {
    /// The text from the last character of the key's pattern on.
    fn seek(self, text: &[u8]) -> Option<&[u8]> {
        let finder = &FINDERS[self as usize];
        Some(&text[finder.find(text)? + finder.needle().len() - 1..])
    }

    fn value<T: DeserializeOwned>(self, text: &[u8]) -> Option<T> {
        T::deserialize(&mut serde_json::Deserializer::from_slice(self.seek(text)?)).ok()
    }

    fn list<T: DeserializeOwned>(self, text: &[u8]) -> Option<Vec<T>> {
        match self.seek(text)? {
            [b'[', b']', ..] => Some(Vec::new()),
            list => Vec::deserialize(&mut serde_json::Deserializer::from_slice(list)).ok(),
        }
    }
}

#[derive(Default)]
pub(crate) struct FrameReader {
    pub last_frame_id: u64,
    /// The latest message, without its tiles.
    latest: Vec<u8>,
    /// With `tiles=all` nearly all tiles are the last frame's: the length and the hash of its list.
    known_tiles: (usize, u64),
    /// What comes only once, and has come since the bot last had a frame.
    baseline: Option<Box<Baseline>>,
    tiles: Vec<Tile>,
    hits: Vec<IncomingHit>,
    signals: Vec<Signal>,
}

impl FrameReader {
    /// Takes in a message or a reply with a frame in it, written with no spaces as a server writes it.
    pub fn read(&mut self, text: &[u8]) -> Option<Mail> {
        let tiles = &Key::Tiles.seek(text)?[1..];
        let head = &text[..text.len() - tiles.len()];
        // The tiles come last, and only a name in them could hold a bracket.
        let (tiles, tail) = tiles.split_at(memchr::memrchr(b']', tiles)?);
        if tail[1..].iter().any(|&byte| byte != b'}') {
            return None;
        }
        let State { phase, tick, frame_id, turn, awaiting_you } = Key::State.value(head)?;
        let me = Key::Me.seek(head)?;
        let rest = &me[FINDERS[Key::Results as usize].find(me)?..];
        let earlier = Key::Earlier.seek(rest).map_or(Some(Vec::new()), |_| Key::Earlier.list(rest));
        let mail = Mail {
            is_live: phase == Phase::Live,
            has_ended: phase == Phase::Ended,
            tick,
            turn: turn.zip(awaiting_you),
            is_alive: Key::Alive.seek(me)?.starts_with(b":true"),
            results: [earlier?, Key::Results.list(rest)?],
            notices: Key::Notices.list(rest)?,
            signals: Key::Signals.list(rest)?,
            hits: Key::Hits.list(rest)?,
        };
        self.read_tiles(tiles)?;
        self.last_frame_id = frame_id;
        self.hits.extend_from_slice(&mail.hits);
        self.signals.extend_from_slice(&mail.signals);
        self.baseline =
            Key::Baseline.value(&head[..head.len() - me.len()]).or(self.baseline.take());
        self.latest.clear();
        self.latest.extend_from_slice(head);
        self.latest.extend_from_slice(tail);
        Some(mail)
    }

    fn read_tiles(&mut self, list: &[u8]) -> Option<()> {
        let (length, hash) = self.known_tiles;
        let added = match list.split_at_checked(length) {
            Some((old, added)) if xxh3_64(old) == hash => added.strip_prefix(b",").unwrap_or(added),
            _ => list,
        };
        if !added.is_empty() {
            self.tiles
                .extend(serde_json::from_slice::<Vec<Tile>>(&[b"[", added, b"]"].concat()).ok()?);
            self.known_tiles = (list.len(), xxh3_64(list));
        }
        Some(())
    }

    pub fn baseline_revision(&self) -> String {
        Key::Revision.value(&self.latest).unwrap_or_default()
    }

    /// The latest frame, with all that has come since the last call.
    pub fn frame(&mut self) -> Option<Frame> {
        let text = str::from_utf8(Key::Frame.seek(&self.latest)?).ok()?;
        let mut frame = Frame::deserialize(&mut serde_json::Deserializer::from_str(text)).ok()?;
        frame.arena_baseline = self.baseline.take();
        frame.observation.visible_tiles = std::mem::take(&mut self.tiles);
        frame.observation.incoming_hits = std::mem::take(&mut self.hits);
        frame.observation.team_signals = std::mem::take(&mut self.signals);
        Some(frame)
    }
}
