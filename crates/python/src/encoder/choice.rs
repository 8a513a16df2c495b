//! A policy's action, in whole numbers or in fractions, read into one form.

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, heading, round_degrees};

use super::Layout;

pub(super) const HEADINGS: usize = 16;
pub(super) const AIM_AT_ENEMY: usize = HEADINGS + 1;

/// A continuous aim that is shorter than this leaves the torso as it is.
const MIN_AIM_LENGTH: f64 = 0.1;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Deed {
    #[default]
    Nothing,
    LightShot,
    HeavyShot,
    Defend,
    Siphon,
    Recover,
    Scan,
    Tow,
    Hack,
    Release,
    Kick,
    Drone,
}

pub const DEEDS: [(&str, Deed); 12] = [
    ("nothing", Deed::Nothing),
    ("light-shot", Deed::LightShot),
    ("heavy-shot", Deed::HeavyShot),
    ("defend", Deed::Defend),
    ("siphon", Deed::Siphon),
    ("recover", Deed::Recover),
    ("scan", Deed::Scan),
    ("tow", Deed::Tow),
    ("hack", Deed::Hack),
    ("release", Deed::Release),
    ("kick", Deed::Kick),
    ("drone", Deed::Drone),
];

const NAMES: [&str; 5] = ["move", "speed", "aim", "deed", "signal"];
pub const ACTION_SIZES: [usize; 4] = [HEADINGS + 1, 2, AIM_AT_ENEMY + 1, DEEDS.len()];

/// The numbers of a continuous action that come before the deeds' scores.
pub const CONTINUOUS_NAMES: [&str; 5] = ["move_x", "move_y", "aim_x", "aim_y", "amount"];

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Aim {
    #[default]
    Unchanged,
    Degrees(f32),
    AtEnemy,
}

/// An action whose numbers are all in range. The default stands still. An episode keeps each one, so
/// it is small.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Choice {
    /// The heading, and the share of top speed.
    pub(super) drive: Option<(f32, f32)>,
    pub(super) aim: Aim,
    pub(super) deed: Deed,
    /// From 0 to 1, the share of the most that the deed can be. Without it the deed has its usual size.
    pub(super) amount: Option<f32>,
    /// 0 for no signal.
    pub(super) symbol: u8,
}

fn compass(number: usize) -> Option<f32> {
    (1..=HEADINGS).contains(&number).then(|| (number - 1) as f32 * 360.0 / HEADINGS as f32)
}

impl Layout {
    /// How many values each number of a discrete action has.
    pub(super) fn action_sizes(&self) -> impl Iterator<Item = usize> {
        ACTION_SIZES.into_iter().chain((self.symbols > 0).then_some(self.symbols + 1))
    }

    pub fn action_length(&self) -> usize {
        match self.is_continuous {
            true => CONTINUOUS_NAMES.len() + self.action_sizes().skip(3).sum::<usize>(),
            false => self.action_sizes().count(),
        }
    }

    /// Reads [`Layout::action_length`] numbers. Those of a discrete action are whole.
    pub fn choice(&self, numbers: &[f64]) -> Result<Choice, String> {
        if self.is_continuous { continuous(numbers) } else { self.discrete(numbers) }
    }

    fn discrete(&self, numbers: &[f64]) -> Result<Choice, String> {
        let mut whole = [0; NAMES.len()];
        for (index, (&number, size)) in numbers.iter().zip(self.action_sizes()).enumerate() {
            if !(0.0..size as f64).contains(&number) {
                return Err(format!("`{}` is {number}; give 0 to {}", NAMES[index], size - 1));
            }
            whole[index] = number as usize;
        }
        let [heading, speed, aim, deed, symbol] = whole;
        Ok(Choice {
            drive: compass(heading).map(|degrees| (degrees, [1.0, 0.5][speed])),
            aim: match aim {
                AIM_AT_ENEMY => Aim::AtEnemy,
                number => compass(number).map_or(Aim::Unchanged, Aim::Degrees),
            },
            deed: DEEDS[deed].1,
            amount: None,
            symbol: symbol as u8,
        })
    }
}

/// A number outside -1 to 1 is clipped, as learners expect.
fn continuous(numbers: &[f64]) -> Result<Choice, String> {
    if let Some(index) = numbers.iter().position(|number| !number.is_finite()) {
        return Err(format!("number {index} is {}; give -1 to 1", numbers[index]));
    }
    let clipped = |index: usize| numbers[index].clamp(-1.0, 1.0);
    let [way, aim] = [0, 2].map(|index| DVec2::new(clipped(index), clipped(index + 1)));
    let degrees = |way: DVec2| round_degrees(heading(way)) as f32;
    let highest = |scores: std::ops::Range<usize>| {
        let first = scores.start;
        scores
            .reduce(|best, next| if clipped(next) > clipped(best) { next } else { best })
            .map_or(0, |index| index - first)
    };
    let signals = CONTINUOUS_NAMES.len() + DEEDS.len();
    Ok(Choice {
        drive: (way != DVec2::ZERO).then(|| (degrees(way), way.length().min(1.0) as f32)),
        aim: if aim.length() < MIN_AIM_LENGTH {
            Aim::Unchanged
        } else {
            Aim::Degrees(degrees(aim))
        },
        deed: DEEDS[highest(CONTINUOUS_NAMES.len()..signals)].1,
        amount: Some((clipped(4) as f32 + 1.0) / 2.0),
        symbol: highest(signals..numbers.len()) as u8,
    })
}
