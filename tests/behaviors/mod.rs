//! A look's scripts, `tickpit feel`, and a server that reloads looks.

mod animator;
mod command;
mod context;
mod limits;
mod reload;

use std::{fs, path::PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::*;

/// A prop with the mech's rig runs the script under test. A second prop stands 3 m east of it.
const LOOK: &str = r##"
audio.buses = [{ name = "steps", parent = "sfx" }]
particles.flash = { color = "#ffffff", size = 0.1, speed = 1, seconds = 1, pool = 24 }
props = [
    { id = "dummy", rig = "mech", x = 3, y = 3, facingDegrees = 90, behavior = "test.js" },
    { id = "post", x = 6, y = 3, height = 0.5, tags = ["post"] },
]

[rigs.mech]
model = "mech.glb"

[rigs.mech.animator]
initial = "idle"
parameters = { pace = {}, speed = { source = "speed" } }
lookAt = { joints = ["torso"], maxYaw = 180, smoothing = 0.2 }
ik.leg = { joints = ["thigh_L", "shin_L", "foot_L"] }

[rigs.mech.animator.states]
idle = { clip = "idle" }
dazed = { clip = "stunned", speed = 0.5 }
shoot = { clip = "fire", once = { then = "dazed", event = "fired" } }
move = { blend = { parameter = "pace", points = [{ clip = "idle", at = 0 }, { clip = "run", at = 4 }] } }
"##;

/// Evaluates each of `steps` at its frame, and logs what it gave or threw. `events` has all so far.
const STEPPER: &str = "
const events = [];
export default {
  update(ctx) {
    for (const [frame, step] of steps) {
      if (frame !== ctx.frame) continue;
      try { console.log([step(ctx, ctx.animator) ?? null]); }
      catch (error) { console.log([`${error instanceof Error && error.name}: ${error.message}`]); }
    }
  },
  onEvent(ctx, event) { events.push({ ...event, frame: ctx.frame, delta: ctx.animator?.rootDelta() }); },
};";

/// A folder with the look `lab`, and `match.replay`: a duel of 3 s in a room with a platform and a
/// gap.
struct Lab(TempDir);

impl Lab {
    fn new() -> Self {
        let lab = Self(TempDir::new().unwrap());
        let mut rows = vec!["#..........#"; 9];
        (rows[0], rows[6], rows[8]) = ("############", "#.a1....._.#", "############");
        let spawns = json!([{"x": 7, "y": 4}, {"x": 10, "y": 4, "facingDegrees": 180}]);
        let arena = json!({"map": {"rows": rows}, "spawns": spawns, "timeLimitSeconds": 3, "agentStats": {"maxEnergy": 500}});
        fs::write(lab.path("room.json"), arena.to_string()).unwrap();
        lab.ok("run room.json --bot idle --bot hunter --seed 1 --replay match.replay");
        lab.ok("look new lab");
        lab.write("look.toml", LOOK);
        lab
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path("lab").join(name), contents).unwrap();
        self
    }

    #[track_caller]
    fn edit(&self, old: &str, new: &str) -> &Self {
        let text = fs::read_to_string(self.path("lab/look.toml")).unwrap();
        assert!(text.contains(old), "{old}");
        self.write("look.toml", text.replacen(old, new, 1))
    }

    fn run(&self, arguments: &str) -> (i32, String, String) {
        outcome(tickpit().current_dir(&self.0).args(arguments.split(' ')).output().unwrap())
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let (code, stdout, stderr) = self.run(arguments);
        assert_eq!(code, 0, "{arguments}: {stdout}{stderr}");
        stdout
    }

    #[track_caller]
    fn feel(&self, frame: u64) -> Value {
        let arguments = format!("feel match.replay --look lab --unit player-1 --frame {frame}");
        serde_json::from_str(&self.ok(&arguments)).unwrap()
    }

    /// Each step is a frame, and an expression of `ctx`, its animator `a`, and `events`.
    #[track_caller]
    fn steps<const N: usize>(&self, steps: [(u64, &str); N]) -> [Value; N] {
        let listed = steps.map(|(frame, code)| format!("[{frame}, (ctx, a) => ({code})]"));
        self.write("test.js", format!("const steps = [{}];{STEPPER}", listed.join(",\n")));
        let feel = self.feel(steps[N - 1].0);
        assert_eq!(feel["behavior_errors"], json!([]));
        let logged =
            |log: &Value| serde_json::from_str::<Value>(text(&log["text"])).unwrap()[0].take();
        Vec::from_iter(feel["behavior_logs"].as_array().unwrap().iter().map(logged))
            .try_into()
            .unwrap()
    }

    /// Checks how the error of each expression begins, as `name: message`.
    #[track_caller]
    fn throws<const N: usize>(&self, cases: [(&str, &str); N]) {
        for (found, (code, start)) in self.steps(cases.map(|case| (1, case.0))).iter().zip(cases) {
            assert!(found.as_str().is_some_and(|it| it.starts_with(start)), "{code}: {found}");
        }
    }
}

fn distance(a: &Value, b: &Value) -> f64 {
    let axis = |axis: usize| a[axis].as_f64().unwrap() - b[axis].as_f64().unwrap();
    (0..3).map(|it| axis(it).powi(2)).sum::<f64>().sqrt()
}
