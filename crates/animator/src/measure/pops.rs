//! Detects pops: ticks in which a joint suddenly turns much further than in the neighbouring ticks.

use glam::DQuat;

use crate::{FeelPop, FeelPops, Pose, Rig, round4};

/// A pop turns a joint by more than 15°. This is the sine of half that angle.
const LEAST_SINE: f64 = 0.130_526;

/// A pop is also more than this many times the joint's turn in the ticks before and after.
const TIMES_ITS_NEIGHBOURS: f64 = 3.0;

const MAX_RECENT: usize = 8;

#[derive(Debug, Clone, Default)]
pub(crate) struct Pops {
    joints: Vec<Trace>,
    /// The latest tick, with the state that played in it. A tick can be judged only after the next
    /// tick.
    latest: (u64, Option<usize>),
    pub found: Option<FeelPops>,
}

#[derive(Debug, Clone, Copy)]
struct Trace {
    rotation: DQuat,
    /// The sine of half the joint's turn in each of the last two ticks. Keeping the sine saves an
    /// arcsine per joint.
    turns: [f64; 2],
}

fn degrees(sine: f64) -> f64 {
    (2.0 * libm::asin(sine.min(1.0))).to_degrees()
}

impl Pops {
    pub fn watch<'a>(
        &mut self,
        rig: &Rig,
        pose: &Pose,
        (frame, state): (u64, Option<usize>),
        name_of: impl Fn(usize) -> &'a str,
    ) {
        let rotations = rig.joints.iter().map(|&joint| pose.0[joint].rotation);
        if self.joints.is_empty() {
            self.joints =
                rotations.clone().map(|rotation| Trace { rotation, turns: [0.0; 2] }).collect();
        }
        let mut worst: Option<(f64, usize)> = None;
        for ((trace, rotation), &joint) in self.joints.iter_mut().zip(rotations).zip(&rig.joints) {
            let ([before, turn], cosine) = (trace.turns, trace.rotation.dot(rotation));
            let after = (1.0 - cosine * cosine).max(0.0).sqrt();
            if turn > worst.map_or(LEAST_SINE, |(turn, _)| turn)
                && degrees(turn) > TIMES_ITS_NEIGHBOURS * degrees(before.max(after))
            {
                worst = Some((turn, joint));
            }
            *trace = Trace { rotation, turns: [turn, after] };
        }
        let (frame, state) = std::mem::replace(&mut self.latest, (frame, state));
        if let Some((turn, joint)) = worst {
            let (joint, state) = (rig.name(joint).into(), state.map(|state| name_of(state).into()));
            self.record(FeelPop { frame, joint, degrees: round4(degrees(turn)), state });
        }
    }

    fn record(&mut self, pop: FeelPop) {
        let first = || FeelPops { count: 0, worst: pop.clone(), recent: Vec::new() };
        let found = self.found.get_or_insert_with(first);
        found.count += 1;
        if pop.degrees > found.worst.degrees {
            found.worst = pop.clone();
        }
        if found.recent.len() == MAX_RECENT {
            found.recent.remove(0);
        }
        found.recent.push(pop);
    }
}
