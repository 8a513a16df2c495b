//! From a player's frames to a policy's arrays, and from a policy's choice to a command.
//!
//! Training and served matches both go through here, and it is given nothing but frames, so it can
//! neither see through fog nor treat the two differently. The layout is a contract with trained
//! policies: never move or rescale a column.

mod choice;
mod compass;
mod own_unit;
mod rules;
mod surroundings;
mod tiles;

pub use choice::{ACTION_SIZES, Choice, DEEDS};
pub use own_unit::own_score;
pub use surroundings::first_objective;
use tickpit_geometry::{DVec2, IVec2};
use tickpit_player::KnownMap;
use tickpit_protocol::{AgentStats, Baseline, Frame, IncomingHit, Observation};

/// The rows of each list of things.
const ROWS: usize = 8;

/// The name, the length of each axis but the last, and the columns of each part, in order.
const PARTS: [(&str, &[usize], &[&str]); 7] = [
    ("self", &[], &own_unit::COLUMNS),
    ("players", &[ROWS], &surroundings::PLAYER_COLUMNS),
    ("objects", &[ROWS], &surroundings::OBJECT_COLUMNS),
    ("shots", &[ROWS], &surroundings::SHOT_COLUMNS),
    ("zones", &[ROWS], &surroundings::ZONE_COLUMNS),
    ("tiles", &[tiles::SIDE, tiles::SIDE], &tiles::COLUMNS),
    ("rules", &[], &rules::COLUMNS),
];

const fn part_length(part: usize) -> usize {
    let (_, axes, columns) = PARTS[part];
    let (mut length, mut axis) = (columns.len(), 0);
    while axis < axes.len() {
        length *= axes[axis];
        axis += 1;
    }
    length
}

/// The numbers in one observation: all its parts, end to end.
pub const LENGTH: usize = {
    let (mut length, mut part) = (0, 0);
    while part < PARTS.len() {
        length += part_length(part);
        part += 1;
    }
    length
};

pub fn parts() -> Vec<(&'static str, Vec<usize>, Vec<&'static str>)> {
    let shape = |axes: &[usize], columns: &[&str]| [axes, &[columns.len()]].concat();
    PARTS.map(|(name, axes, columns)| (name, shape(axes, columns), columns.to_vec())).to_vec()
}

/// A map with nothing seen. The size comes from outside, so it is checked.
pub fn empty_map(width: u32, height: u32) -> Result<KnownMap, String> {
    if width.max(height) > KnownMap::MAX_SIDE {
        return Err(format!("no map is {width} by {height}; use the baseline's size"));
    }
    Ok(KnownMap::new(IVec2::new(width as i32, height as i32)))
}

/// What one player's frames of one match add up to.
pub struct Perception {
    frame: Frame,
    baseline: Box<Baseline>,
    map: KnownMap,
    window: Option<tiles::Window>,
    /// The hits since the last observation, which may be several frames ago.
    hits: Vec<IncomingHit>,
    beacons: rules::Beacons,
}

impl Perception {
    pub fn new(mut frame: Frame) -> Result<Self, String> {
        let baseline = (frame.arena_baseline.take())
            .ok_or("the first frame has no `arenaBaseline`; begin with a stream's first frame")?;
        let map = empty_map(baseline.map_width, baseline.map_height)?;
        let mut perception = Self {
            frame,
            baseline,
            map,
            window: None,
            hits: Vec::new(),
            beacons: rules::Beacons::default(),
        };
        perception.remember();
        Ok(perception)
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Takes in the match's next frame, which `write` puts in the place of the last.
    pub fn take<T>(&mut self, write: impl FnOnce(&mut Frame) -> T) -> T {
        // A served unit that is down is asked for no action, and must not come back with old hits.
        if !self.frame.observation.me.alive {
            self.hits.clear();
        }
        let written = write(&mut self.frame);
        if let Some(baseline) = self.frame.arena_baseline.take() {
            self.baseline = baseline;
        }
        self.remember();
        written
    }

    fn remember(&mut self) {
        let seen = &self.frame.observation;
        if !seen.visible_tiles.is_empty() {
            self.map.learn(seen);
            self.window = None;
        }
        self.beacons.listen(seen);
        self.hits.extend_from_slice(&seen.incoming_hits);
    }

    /// Writes the observation into `LENGTH` zeroes.
    pub fn observe(&mut self, mut out: &mut [f32]) {
        let scene = Scene { seen: &self.frame.observation, stats: &self.baseline.agent_stats };
        let [me, players, objects, shots, zones, tiles, rules] =
            std::array::from_fn(|part| out.split_off_mut(..part_length(part)).unwrap_or_default());
        put(me, own_unit::row(&scene, self.map.size(), &self.hits));
        surroundings::write_players(&scene, &self.baseline, players);
        surroundings::write_objects(&scene, objects);
        surroundings::write_shots(&scene, shots);
        surroundings::write_zones(&scene, zones);
        tiles::write(&self.map, &mut self.window, scene.seen.me.position, tiles);
        put(rules, rules::row(&scene, &self.beacons));
        self.hits.clear();
    }
}

struct Scene<'a> {
    seen: &'a Observation,
    stats: &'a AgentStats,
}

impl Scene<'_> {
    fn here(&self) -> DVec2 {
        self.seen.me.position.xy()
    }

    fn pace(&self, velocity: DVec2) -> DVec2 {
        velocity / self.stats.max_speed_meters_per_second.max(0.1)
    }
}

/// 1 for the player's own side, -1 for another, and 0 for nobody.
fn allegiance(seen: &Observation, side: Option<&str>) -> f64 {
    let ours = seen.me.team.as_deref().unwrap_or(&seen.me.id);
    side.map_or(0.0, |side| if side == ours { 1.0 } else { -1.0 })
}

/// Whether two ids are equal, mostly without a call to `memcmp`: they differ at the end, or are shared.
#[inline]
fn is_same(one: &str, other: &str) -> bool {
    one.bytes().next_back() == other.bytes().next_back()
        && (std::ptr::eq(one, other) || one == other)
}

/// Brings a number of any size between -1 and 1, with 10 at a half.
fn squash(value: f64) -> f64 {
    value / (value.abs() + 10.0)
}

fn flag(is_set: bool) -> f64 {
    u8::from(is_set).into()
}

#[inline]
fn put<const N: usize>(out: &mut [f32], row: [f64; N]) {
    for (slot, value) in out[..N].iter_mut().zip(&row) {
        *slot = value.clamp(-1.0, 1.0) as f32;
    }
}
