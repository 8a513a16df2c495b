//! The standard load with no sockets: a match of `rover`s, recorded so that it can be timed alone.

use std::{path::Path, sync::Arc, time::Duration};

use serde_json::json;
use tickpit_arena::{Arena, Document, Layout, Template};
use tickpit_bots::HouseBot;
use tickpit_journal::{Entry, Header, Recording};
use tickpit_protocol::{BotKind, Command, Frame, FrameOptions, JoinRequest, TilesMode};
use tickpit_session::{Channel, FrameRequest, Identity, Session};
use tickpit_sim::{Execute, World};

use crate::Outcome;

const TEAM_SIZE: usize = 4;
const STEPS_PER_COMMAND: usize = 4;

pub struct Scene {
    header: Header,
    pub arena: Arc<Arena>,
    pub layout: Arc<Layout>,
    pub journal: Vec<u8>,
    lobby: Vec<Entry>,
    pub steps: Vec<Vec<Execute>>,
    /// The first player's frames, as JSON.
    pub frames: Vec<Vec<u8>>,
}

impl Scene {
    pub fn record(units: usize, map_side: u32, steps: usize, seed: u64) -> Outcome<Self> {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("arenas/loadtest.toml");
        let template = Template::read(&path, &std::fs::read(&path)?).map_err(|_| "a bad arena")?;
        let teams: Vec<_> = (0..units / TEAM_SIZE).map(|team| format!("team-{team}")).collect();
        let changes = json!({
            "maxPlayers": units,
            "teams": teams,
            "map": {"generate": {"width": map_side, "height": map_side, "style": "rooms"}},
        });
        let changes =
            Document::parse(changes.to_string().as_bytes(), None).map_err(|_| "bad JSON")?;
        let arena = changes.over(&template.document).arena("scene").map_err(|_| "a bad arena")?;
        let identity = Identity::new("0123456789abcdef", seed);
        let mut session = Session::recorded(Arc::new(arena), identity, Duration::ZERO);
        let frames = play(&mut session, units, steps)?;

        let mut journal = Vec::new();
        session.take_journal(|bytes| journal.extend_from_slice(bytes));
        let mut recording = Recording::open_journal(&journal[..])?;
        let (header, mut lobby, mut steps) = (recording.header.clone(), Vec::new(), Vec::new());
        while let Some(entry) = recording.next_entry()? {
            match entry {
                Entry::Step(inputs) => steps.push(inputs),
                Entry::Join(_) | Entry::Start {} => lobby.push(entry),
                _ => {}
            }
        }
        drop(recording);
        let arena = Arc::new(header.arena()?);
        Ok(Self { layout: header.layout(&arena)?, header, arena, journal, lobby, steps, frames })
    }

    /// The scene's world, before the first step.
    pub fn world(&self) -> World {
        let mut world = World::laid_out(
            self.arena.clone(),
            self.layout.clone(),
            self.header.seed,
            tickpit_sim::Rules::LATEST,
        );
        self.lobby.iter().for_each(|entry| _ = entry.apply_to(&mut world));
        world
    }
}

fn play(session: &mut Session, units: usize, steps: usize) -> Outcome<Vec<Vec<u8>>> {
    let mut players = Vec::new();
    for unit in 0..units {
        let request = JoinRequest { gaii: format!("load-{unit}"), ..JoinRequest::default() };
        let seat = session.join(&request, Duration::ZERO)?;
        players.push((seat.number, HouseBot::new(BotKind::Rover, unit as u64)));
    }
    let options = FrameOptions { tiles: TilesMode::Delta, ..FrameOptions::default() };
    let (request, mut frames) = (FrameRequest { channel: Channel::Stream, options }, Vec::new());
    for step in 0..steps {
        for (unit, (player, bot)) in players.iter_mut().enumerate() {
            let is_due = (step + unit) % STEPS_PER_COMMAND == 0;
            let mut text = Vec::new();
            if is_due || unit == 0 {
                session.write_frame(*player, &request, &mut text)?;
                let mut frame: Frame = serde_json::from_slice(&text)?;
                bot.remember(&mut frame);
                if let Some(actions) = is_due.then(|| bot.decide(&frame, 0.2)).flatten() {
                    session.submit(*player, Command::new(actions), Duration::ZERO)?;
                }
            }
            frames.extend((unit == 0).then_some(text));
        }
        session.play_turn();
    }
    Ok(frames)
}
