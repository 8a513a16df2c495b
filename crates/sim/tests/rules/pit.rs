//! A small arena to try a rule in, and short ways to write commands.

use serde_json::{Value, json};
use tickpit_arena::Document;
use tickpit_protocol::{
    Command, CommandId, FrameOptions, Observation, Outcome, Phase, SelfView, State, UnitView,
    WorldView, input::Input,
};
use tickpit_sim::{Entrant, Execute, Mail, Rules, TileCursor, UnitId, World};

pub const A: UnitId = 0;
pub const B: UnitId = 1;
pub const C: UnitId = 2;

pub struct Pit {
    pub world: World,
    mail: Vec<Vec<Mail>>,
    commands_sent: Vec<u32>,
}

/// A started sandbox with one unit on each spawn.
pub fn pit(map: &str, spawns: &[Value]) -> Pit {
    pit_with(map, spawns, json!({}))
}

pub fn pit_with(map: &str, spawns: &[Value], settings: Value) -> Pit {
    let mut pit = lobby(map, spawns, settings);
    pit.world.start();
    pit.collect_mail();
    (0..spawns.len()).for_each(|unit| _ = pit.frame(unit));
    pit
}

pub fn lobby(map: &str, spawns: &[Value], settings: Value) -> Pit {
    lobby_under(Rules::LATEST, map, spawns, settings)
}

pub fn lobby_under(rules: Rules, map: &str, spawns: &[Value], settings: Value) -> Pit {
    let mut file = json!({"mode": "sandbox", "seed": 1, "map": {"rows": map}, "spawns": spawns});
    for (key, value) in settings.as_object().unwrap() {
        match key.as_str() {
            "legend" => file["map"][key] = value.clone(),
            _ => file[key] = value.clone(),
        }
    }
    let document = Document::parse(file.to_string().as_bytes(), None).unwrap();
    let arena = document.arena("pit").unwrap_or_else(|problems| panic!("{problems}"));
    let seed = arena.seed.unwrap();
    let layout = arena.plan.layout(seed);
    let world = World::laid_out(arena.into(), layout, seed, rules);
    let mut pit = Pit { world, mail: vec![], commands_sent: vec![] };
    for spawn in spawns {
        pit.join(spawn["team"].as_str());
    }
    pit
}

/// An empty walled room with this much floor.
pub fn room(width: usize, height: usize) -> String {
    let wall = "#".repeat(width + 2);
    format!("{wall}\n{}{wall}", format!("#{}#\n", ".".repeat(width)).repeat(height))
}

impl Pit {
    pub fn join(&mut self, team: Option<&str>) -> UnitId {
        self.enter(team, None)
    }

    /// Brings in a unit as one of the arena's own bots.
    pub fn summon(&mut self, team: &str, spawn: Value) -> UnitId {
        self.enter(Some(team), Some(serde_json::from_value(spawn).unwrap()))
    }

    fn enter(&mut self, team: Option<&str>, spawn: Option<tickpit_arena::Spawn>) -> UnitId {
        self.mail.push(Vec::new());
        self.commands_sent.push(0);
        let number = self.mail.len() as u32;
        let gaii = format!("unit {number}").into();
        self.world.join(Entrant {
            id: format!("player-{number}").into(),
            gaii,
            team: team.map(Into::into),
            is_player: spawn.is_none(),
            spawn,
        })
    }

    pub fn collect_mail(&mut self) {
        self.world.news(|unit, notice| self.mail[unit].push(notice));
    }

    pub fn command(&mut self, unit: UnitId, actions: &[Value]) -> Execute {
        let command = Command::from_json(json!({"actions": actions})).unwrap();
        command.check().unwrap();
        self.commands_sent[unit] += 1;
        Execute {
            unit,
            command_id: CommandId(self.commands_sent[unit]),
            actions: command.actions,
            debug: None,
        }
    }

    /// One step, in which each of these units executes its command.
    pub fn step(&mut self, commands: &[(UnitId, &[Value])]) {
        let inputs: Vec<_> =
            commands.iter().map(|(unit, actions)| self.command(*unit, actions)).collect();
        self.world.step(&inputs);
        self.collect_mail();
    }

    /// One step with one command, and the frame that follows it.
    pub fn act(&mut self, unit: UnitId, actions: &[Value]) -> Observation {
        self.step(&[(unit, actions)]);
        self.frame(unit)
    }

    /// One step with one action, and its outcome.
    pub fn outcome(&mut self, unit: UnitId, action: Value) -> Outcome {
        self.act(unit, &[action]).action_results[0].outcome
    }

    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds * 20.0).round() as u32 {
            self.step(&[]);
        }
        self
    }

    /// The unit's observation with all its known tiles and its mail, which this empties.
    pub fn frame(&mut self, unit: UnitId) -> Observation {
        let mut frame = self.glance(unit);
        for mail in self.mail[unit].drain(..) {
            match mail {
                Mail::Notice(notice) => {
                    frame.events.push(notice.text.clone());
                    frame.notices.push(notice);
                }
                Mail::Line(line) => frame.events.push(line),
                Mail::Results(results) => frame.action_results = results,
                Mail::Hit(hit) => frame.incoming_hits.push(hit),
                Mail::TeamSignal(signal) => frame.team_signals.push(signal),
                Mail::InterceptedSignal(signal) => {
                    frame.intercepted_signals.get_or_insert_default().push(signal);
                }
            }
        }
        frame.visible_tiles = self.world.tiles_since(unit, TileCursor::default());
        frame
    }

    /// The unit's observation without tiles or mail.
    pub fn glance(&self, unit: UnitId) -> Observation {
        let options =
            FrameOptions { action_debug: true, contact_feedback: true, ..Default::default() };
        self.world.select(unit, options).to_observation()
    }

    pub fn me(&self, unit: UnitId) -> SelfView {
        self.glance(unit).me
    }

    pub fn energy(&self, unit: UnitId) -> f64 {
        self.me(unit).energy_reserve
    }

    pub fn speed(&self, unit: UnitId) -> f64 {
        self.me(unit).velocity.xy().length()
    }

    pub fn sees(&self, unit: UnitId, other: UnitId) -> bool {
        let id = self.world.player_id(other);
        self.glance(unit).visible_players.iter().any(|seen| seen.player.id == *id)
    }

    /// The unit's `modeParams`.
    pub fn params(&self, unit: UnitId) -> Value {
        json!(self.glance(unit).arena.mode_params)
    }

    /// Why the match ended, and who won.
    pub fn ending(&self) -> (tickpit_protocol::EndReason, Vec<String>) {
        let verdict = self.world.verdict().expect("the match has ended");
        (verdict.reason, verdict.winners.iter().map(ToString::to_string).collect())
    }

    pub fn known(&self, unit: UnitId) -> String {
        self.world.known_rows(unit).join("\n")
    }

    pub fn spectate(&self) -> WorldView {
        spectate(&self.world)
    }

    /// The unit as a spectator sees it, heat included.
    pub fn inside(&self, unit: UnitId) -> UnitView {
        self.spectate().units.remove(unit)
    }
}

pub fn spectate(world: &World) -> WorldView {
    world.spectate(State {
        phase: Phase::Live,
        generation: 1,
        session_id: "test".into(),
        tick: world.tick(),
        time_seconds: 0.0,
        turn: None,
        awaiting_you: None,
        time_bank_seconds: None,
        frame_id: None,
    })
}

/// A map without the indentation that it has in a test.
pub fn drawn(map: &str) -> String {
    map.split_whitespace().collect::<Vec<_>>().join("\n")
}

#[track_caller]
pub fn near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "expected {expected} ± {tolerance}, got {actual}"
    );
}

pub fn at(x: impl Into<f64>, y: impl Into<f64>, facing: impl Into<f64>) -> Value {
    json!({"x": x.into(), "y": y.into(), "facingDegrees": facing.into()})
}

/// Adds a field to a spawn, an object or an action.
pub trait With {
    fn with(self, key: &str, value: impl Into<Value>) -> Value;
}

impl With for Value {
    fn with(mut self, key: &str, value: impl Into<Value>) -> Value {
        self[key] = value.into();
        self
    }
}

pub fn object(id: &str, kind: &str, x: impl Into<f64>, y: impl Into<f64>) -> Value {
    json!({"id": id, "kind": kind, "x": x.into(), "y": y.into()})
}

pub fn plain(kind: &str) -> Value {
    json!({"type": kind})
}

/// A move at top speed for 30 seconds.
pub fn go(heading: impl Into<f64>) -> Value {
    plain("move").with("headingDegrees", heading.into()).with("durationSeconds", 30)
}

pub fn go_at(heading: impl Into<f64>, speed: impl Into<f64>) -> Value {
    go(heading).with("speedMetersPerSecond", speed.into())
}

pub fn through(points: &[(i32, i32)]) -> Value {
    plain("move")
        .with("waypoints", points.iter().map(|(x, y)| json!({"x": x, "y": y})).collect::<Value>())
}

pub fn aim(heading: impl Into<f64>) -> Value {
    plain("aim").with("headingDegrees", heading.into())
}

pub fn fire(amount: impl Into<f64>) -> Value {
    plain("project").with("energyAmount", amount.into())
}

pub fn defend(amount: impl Into<f64>) -> Value {
    plain("defend").with("energyAmount", amount.into())
}

pub fn siphon(target: &str, amount: impl Into<f64>) -> Value {
    on("siphon", target).with("energyAmount", amount.into())
}

pub fn on(kind: &str, target: &str) -> Value {
    plain(kind).with("targetId", target)
}

pub fn signal(message: &str) -> Value {
    plain("signal").with("message", message)
}

pub fn drone(x: i32, y: i32) -> Value {
    plain("drone").with("target", json!({"x": x, "y": y}))
}
