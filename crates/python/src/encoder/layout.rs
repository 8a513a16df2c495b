//! Which parts an observation has, and what an action is. Training and `PolicyBot` share this.

use pyo3::FromPyObject;
use tickpit_text::unknown;

use super::{contact, cooldowns, goal, own_unit, rays, rules, signals, surroundings, tiles};

/// The rows of each list of things.
pub(super) const ROWS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Part {
    OwnUnit,
    Players,
    Objects,
    Shots,
    Zones,
    Tiles,
    Rules,
    Cooldowns,
    Goal,
    Signals,
    Rays,
    Contact,
}

/// Each part, its name, the length of each axis but the last, and its columns.
const PARTS: [(Part, &str, &[usize], &[&str]); 12] = [
    (Part::OwnUnit, "self", &[], &own_unit::COLUMNS),
    (Part::Players, "players", &[ROWS], &surroundings::PLAYER_COLUMNS),
    (Part::Objects, "objects", &[ROWS], &surroundings::OBJECT_COLUMNS),
    (Part::Shots, "shots", &[ROWS], &surroundings::SHOT_COLUMNS),
    (Part::Zones, "zones", &[ROWS], &surroundings::ZONE_COLUMNS),
    (Part::Tiles, "tiles", &[tiles::SIDE, tiles::SIDE], &tiles::COLUMNS),
    (Part::Rules, "rules", &[], &rules::COLUMNS),
    (Part::Cooldowns, "cooldowns", &[], &cooldowns::COLUMNS),
    (Part::Goal, "goal", &[], &goal::COLUMNS),
    (Part::Signals, "signals", &[signals::MAX_SYMBOLS + 1], &signals::COLUMNS),
    (Part::Rays, "rays", &[rays::COUNT], &rays::COLUMNS),
    (Part::Contact, "contact", &[], &contact::COLUMNS),
];

/// The name, the shape and the columns of every part.
pub fn parts() -> Vec<(&'static str, Vec<usize>, Vec<&'static str>)> {
    let shape = |axes: &[usize], columns: &[&str]| [axes, &[columns.len()]].concat();
    PARTS.map(|(_, name, axes, columns)| (name, shape(axes, columns), columns.to_vec())).to_vec()
}

/// Read from the attributes of the package's `Encoding`, which has checked the number.
#[derive(FromPyObject)]
pub struct Encoding {
    parts: Vec<String>,
    signals: usize,
    continuous_actions: bool,
}

#[derive(Debug, Clone)]
pub struct Layout {
    /// In order, each with how many numbers it has.
    pub(super) parts: Vec<(Part, usize)>,
    /// How many symbols an action may signal.
    pub(super) symbols: usize,
    pub is_continuous: bool,
}

impl Layout {
    pub fn new(Encoding { parts, signals, continuous_actions }: Encoding) -> Result<Self, String> {
        let find = |wanted: &String| {
            let found = PARTS.iter().find(|(_, name, ..)| name == wanted);
            let &(part, _, axes, columns) =
                found.ok_or_else(|| unknown("part", wanted, PARTS.iter().map(|it| it.1)))?;
            Ok((part, axes.iter().product::<usize>() * columns.len()))
        };
        let parts = parts.iter().map(find).collect::<Result<_, String>>()?;
        Ok(Self { parts, symbols: signals, is_continuous: continuous_actions })
    }

    /// The numbers in one observation: its parts, end to end.
    pub fn observation_length(&self) -> usize {
        self.parts.iter().map(|(_, length)| length).sum()
    }
}
