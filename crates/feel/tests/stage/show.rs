//! A match that a test plays by hand, and stages of it.

use std::{
    io::Cursor,
    sync::{Arc, LazyLock},
    time::Duration,
};

use glam::DVec3;
use serde_json::{Value, json};
use tickpit_arena::{Arena, Document, Problems};
use tickpit_feel::{ANIMATOR_FIELDS, Files, Look, Query, Stage};
use tickpit_journal::Recording;
use tickpit_protocol::{Command, JoinRequest, input::Input};
use tickpit_session::{Identity, PlayerNumber, Session};

pub const DEFAULT: &str = include_str!("../../../../arenas/looks/default.toml");

pub fn assets() -> Files {
    static FILES: LazyLock<Files> = LazyLock::new(|| tickpit_mech::files().into_iter().collect());
    FILES.clone()
}

pub fn read_look(text: &str, mut files: Files) -> Result<Look, Problems> {
    files.insert("look.toml".into(), text.into());
    Look::new("test", files)
}

#[track_caller]
pub fn look(text: &str) -> Arc<Look> {
    Arc::new(read_look(text, assets()).unwrap_or_else(|problems| panic!("{problems}")))
}

pub fn default_look() -> Arc<Look> {
    static LOOK: LazyLock<Arc<Look>> = LazyLock::new(|| look(DEFAULT));
    Arc::clone(&LOOK)
}

/// The default look's text, with some of it replaced.
#[track_caller]
pub fn edited(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(DEFAULT.to_owned(), |text, (old, new)| {
        assert_eq!(text.matches(old).count(), 1, "{old}");
        text.replace(old, new)
    })
}

pub fn query(text: &str) -> Query {
    let pairs: Vec<_> = text.split('&').filter_map(|pair| pair.split_once('=')).collect();
    let get = |name: &str| pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned());
    Query::parse(get, ANIMATOR_FIELDS).unwrap()
}

pub fn feel(stage: &Stage<'_>, text: &str) -> Value {
    query(text).trim_feel(&stage.feel(&query(text)).body)
}

pub fn entity(stage: &Stage<'_>, id: &str) -> Value {
    json!(stage.entities(&query(&format!("id={id}"))).body)[0].take()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

pub fn point(value: &Value) -> DVec3 {
    DVec3::from_array(serde_json::from_value(value.clone()).unwrap())
}

/// One key of each item.
pub fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
pub fn near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected}");
}

/// A match under test, with its journal so far.
pub struct Show {
    pub session: Session,
    journal: Vec<u8>,
}

/// A hall of 30 x 9 with ada in its middle, facing east, and bob 4 m ahead of her.
pub fn hall(settings: Value) -> Show {
    let mut rows = vec![format!("#{}#", ".".repeat(28)); 9];
    (rows[0], rows[8]) = ("#".repeat(30), "#".repeat(30));
    let mut file = json!({
        "mode": "sandbox",
        "clock": "manual",
        "map": {"rows": rows},
        "spawns": [{"x": 10, "y": 4}, {"x": 14, "y": 4, "facingDegrees": 180}],
    });
    file.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    let players = file["spawns"].as_array().unwrap().len();
    let arena = Document::parse(file.to_string().as_bytes(), None).unwrap().arena("hall").unwrap();
    Show::of(arena, &["ada", "bob", "cy", "dee"][..players], 1)
}

/// A bundled arena, played by its house bots.
pub fn bundled(name: &str, seed: u64, steps: u32) -> Show {
    let text =
        std::fs::read(format!("{}/../../arenas/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut show = Show::of(Document::parse(&text, None).unwrap().arena(name).unwrap(), &[], seed);
    show.step(steps);
    show
}

impl Show {
    fn of(arena: Arena, players: &[&str], seed: u64) -> Self {
        let identity = Identity::new("show", seed);
        let mut session = Session::recorded(arena.into(), identity, Duration::ZERO);
        for gaii in players {
            session
                .join(&JoinRequest { gaii: (*gaii).into(), ..Default::default() }, Duration::ZERO)
                .unwrap();
        }
        session.start(Duration::ZERO).unwrap();
        Self { session, journal: Vec::new() }
    }

    /// Runs one action for player 1, 2 and so on, in one step.
    pub fn act(&mut self, player: u32, action: Value) -> &mut Self {
        let command = Command::from_json(json!({"actions": [action]})).unwrap();
        self.session.submit(PlayerNumber(player), command, Duration::ZERO).unwrap();
        self.step(1)
    }

    pub fn go(&mut self, player: u32, degrees: f64, speed: f64) -> &mut Self {
        self.act(player, json!({"type": "move", "headingDegrees": degrees, "speedMetersPerSecond": speed, "durationSeconds": 5}))
    }

    pub fn shoot(&mut self, player: u32, energy: f64) -> &mut Self {
        self.act(player, json!({"type": "project", "energyAmount": energy}))
    }

    pub fn step(&mut self, steps: u32) -> &mut Self {
        self.session.step(steps);
        self
    }

    pub fn journal(&mut self) -> Vec<u8> {
        self.session.take_journal(|bytes| self.journal.extend(bytes));
        self.journal.clone()
    }

    /// A stage at the start of the match that has been played so far.
    pub fn stage_of(&mut self, look: &Arc<Look>, unit: &str) -> Stage<'static> {
        Stage::new(Recording::open(Cursor::new(self.journal())).unwrap(), Arc::clone(look), unit)
            .unwrap()
    }

    /// Ada's stage, at the end of the match that has been played so far.
    pub fn stage(&mut self, look: &Arc<Look>) -> Stage<'static> {
        let mut stage = self.stage_of(look, "player-1");
        stage.advance_to(u64::MAX).unwrap();
        stage
    }

    pub fn feel(&mut self, look: &Arc<Look>) -> Value {
        feel(&self.stage(look), "")
    }

    /// The result of `read` on ada's stage at each tick, from tick 0.
    pub fn film<T>(&mut self, look: &Arc<Look>, read: impl Fn(&Stage<'_>) -> T) -> Vec<T> {
        let mut stage = self.stage_of(look, "player-1");
        let frames = (0..=self.session.tick()).map(|frame| {
            stage.advance_to(frame).unwrap();
            read(&stage)
        });
        frames.collect()
    }
}
