//! From a player's frames to a policy's arrays, and from a policy's choice to a command.
//!
//! Training and served matches both go through here, and it is given nothing but frames, so it can
//! neither see through fog nor treat the two differently. The layout is a contract with trained
//! policies: never move or rescale a column.

mod choice;
mod command;
mod compass;
mod contact;
mod cooldowns;
mod goal;
mod layout;
mod own_unit;
mod rays;
mod rules;
mod signals;
mod surroundings;
mod tiles;

pub use choice::{ACTION_SIZES, CONTINUOUS_NAMES, Choice, DEEDS};
pub use command::{OUTCOME_SLOTS, outcomes};
pub use compass::way_of;
pub use goal::Goal;
pub use layout::{Encoding, Layout, parts};
use layout::{Part, ROWS};
pub use own_unit::{MAX_STUN, on_map, own_score};
pub use signals::MAX_SYMBOLS;
pub use surroundings::first_objective;
use tickpit_geometry::{DVec2, IVec2};
use tickpit_player::KnownMap;
use tickpit_protocol::{
    AgentStats, Baseline, IncomingHit, SelectedFrame, SelectedPlayer, Selection,
};

/// A map with nothing seen. The size comes from outside, so it is checked.
pub fn empty_map(width: u32, height: u32) -> Result<KnownMap, String> {
    if width.max(height) > KnownMap::MAX_SIDE {
        return Err(format!("no map is {width} by {height}; use the baseline's size"));
    }
    Ok(KnownMap::new(IVec2::new(width as i32, height as i32)))
}

/// What one player's frames of one match add up to.
#[derive(Clone)]
pub struct Perception {
    latest: command::Situation,
    baseline: Box<Baseline>,
    map: KnownMap,
    window: Option<tiles::Window>,
    /// The hits since the last action, which may be several frames ago.
    hits: Vec<IncomingHit>,
    beacons: rules::Beacons,
    cooldowns: cooldowns::Cooldowns,
    signals: signals::Signals,
    goal: Option<Goal>,
    /// From the frames that the policy has acted on, since a served match has others in between.
    contact: Option<contact::Contact>,
    /// A scenario's stage, and the seconds that it had left when it was first seen.
    stage: (u32, f64),
}

impl Perception {
    pub fn new(frame: &SelectedFrame<'_, '_>) -> Result<Self, String> {
        let baseline = (frame.arena_baseline)
            .ok_or("the first frame has no `arenaBaseline`; begin with a stream's first frame")?;
        let mut perception = Self {
            latest: command::Situation::of(frame),
            baseline: Box::new(baseline.clone()),
            map: empty_map(baseline.map_width, baseline.map_height)?,
            window: None,
            hits: Vec::new(),
            beacons: rules::Beacons::default(),
            cooldowns: cooldowns::Cooldowns::default(),
            signals: signals::Signals::default(),
            goal: None,
            contact: None,
            stage: (0, 0.0),
        };
        perception.remember(frame.observation);
        Ok(perception)
    }

    pub fn is_up(&self) -> bool {
        self.latest.is_up
    }

    pub fn goal(&self) -> Option<&Goal> {
        self.goal.as_ref()
    }

    /// Takes in the match's next frame.
    pub fn take(&mut self, frame: &SelectedFrame<'_, '_>) {
        // A unit that is down is asked for no action, and must not come back with old news.
        if !self.latest.is_up {
            self.mark_old();
        }
        if let Some(baseline) = frame.arena_baseline {
            (*self.baseline).clone_from(baseline);
        }
        self.cooldowns.note(frame.observation, &self.baseline.agent_stats, self.latest.tick);
        self.latest = command::Situation::of(frame);
        self.remember(frame.observation);
    }

    fn remember(&mut self, seen: &Selection<'_>) {
        if !seen.visible_tiles.is_empty() {
            self.map.learn(&seen.me, seen.visible_tiles);
            self.window = None;
        }
        self.beacons.listen(seen);
        self.signals.listen(seen);
        self.goal = goal::follow(self.goal.take(), seen);
        self.hits.extend_from_slice(seen.incoming_hits);
        if let Some(stage) = &seen.arena.mode_params.scenario
            && stage.stage != self.stage.0
        {
            self.stage = (stage.stage, stage.seconds_remaining);
        }
    }

    fn latest_contact(&self) -> Option<contact::Contact> {
        let tick = self.latest.tick;
        self.latest.enemy.map(|(position, _)| contact::Contact { position, tick }).or(self.contact)
    }

    fn mark_old(&mut self) {
        self.hits.clear();
        self.signals.mark_old();
    }

    /// Writes the observation of the frame that it took last into [`Layout::observation_length`] numbers.
    pub fn observe(&mut self, seen: &Selection<'_>, layout: &Layout, mut rest: &mut [f32]) {
        let scene = Scene { seen, stats: &self.baseline.agent_stats };
        let (position, tick) = (seen.me.position, self.latest.tick);
        for &(part, length) in &layout.parts {
            let out = rest.split_off_mut(..length).unwrap_or_default();
            // The largest part is written whole.
            if part != Part::Tiles {
                out.fill(0.0);
            }
            match part {
                Part::OwnUnit => {
                    put(out, own_unit::row(&scene, self.map.size(), &self.hits, self.stage.1));
                }
                Part::Players => surroundings::write_players(&scene, &self.baseline, out),
                Part::Objects => surroundings::write_objects(&scene, out),
                Part::Shots => surroundings::write_shots(&scene, out),
                Part::Zones => surroundings::write_zones(&scene, out),
                Part::Tiles => tiles::write(&self.map, &mut self.window, position, out),
                Part::Rules => put(out, rules::row(&scene, &self.beacons)),
                Part::Cooldowns => put(out, self.cooldowns.row(tick)),
                Part::Goal => self.goal.iter().for_each(|it| put(out, goal::row(&scene, it))),
                Part::Signals => self.signals.write(&scene, out),
                Part::Rays => rays::write(&self.map, position, out),
                Part::Contact => {
                    self.latest_contact().iter().for_each(|it| put(out, it.row(&scene, tick)))
                }
            }
        }
    }
}

struct Scene<'a, 'parts> {
    seen: &'a Selection<'parts>,
    stats: &'a AgentStats,
}

impl Scene<'_, '_> {
    fn here(&self) -> DVec2 {
        self.seen.me.position.xy()
    }

    /// A 1, then the direction and the distance to a point.
    fn toward(&self, at: DVec2) -> [f64; 4] {
        let way = at - self.here();
        [1.0, way.normalize_or_zero().x, way.normalize_or_zero().y, squash(way.length())]
    }

    fn pace(&self, velocity: DVec2) -> DVec2 {
        velocity / self.stats.max_speed_meters_per_second.max(0.1)
    }
}

fn enemies<'a, 'b>(seen: &'a Selection<'b>) -> impl Iterator<Item = &'a SelectedPlayer<'b>> {
    seen.visible_players.iter().filter(|visible| seen.me.is_foreign(&visible.player.team))
}

fn nearest_enemy<'a, 'b>(seen: &'a Selection<'b>) -> Option<&'a SelectedPlayer<'b>> {
    enemies(seen).min_by(|a, b| a.distance_meters.total_cmp(&b.distance_meters))
}

/// 1 for the player's own side, -1 for another, and 0 for nobody.
fn allegiance(seen: &Selection<'_>, side: Option<&str>) -> f64 {
    let ours = &**seen.me.side();
    side.map_or(0.0, |side| if side == ours { 1.0 } else { -1.0 })
}

/// Whether two ids are equal, mostly without a call to `memcmp`: they differ at the end, or are shared.
#[inline]
fn is_same(one: &str, other: &str) -> bool {
    one.bytes().next_back() == other.bytes().next_back()
        && (std::ptr::eq(one, other) || one == other)
}

/// Brings a number of any size between -1 and 1, with 10 at a half.
pub fn squash(value: f64) -> f64 {
    value / (value.abs() + 10.0)
}

pub fn flag(is_set: bool) -> f64 {
    u8::from(is_set).into()
}

#[inline]
pub fn put<const N: usize>(out: &mut [f32], row: [f64; N]) {
    for (slot, value) in out[..N].iter_mut().zip(&row) {
        *slot = value.clamp(-1.0, 1.0) as f32;
    }
}
