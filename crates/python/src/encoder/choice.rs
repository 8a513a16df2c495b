//! A policy's action, four whole numbers, and the command that it stands for.

use std::sync::Arc;

use tickpit_geometry::direction;
use tickpit_protocol::{Action, ObjectKind, Observation, Place, Position, VisiblePlayer};

use super::Perception;

const HEADINGS: usize = 16;
const AIM_AT_ENEMY: usize = HEADINGS + 1;

/// What a shield or a siphon is worth.
const ENERGY_AMOUNT: f64 = 10.0;
const MIN_SHOT_ENERGY: f64 = 2.0;
const SCAN_RANGE_METERS: f64 = 10.0;
const DRONE_RANGE_METERS: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Deed {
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

const NAMES: [&str; 4] = ["move", "speed", "aim", "deed"];
pub const ACTION_SIZES: [usize; 4] = [HEADINGS + 1, 2, AIM_AT_ENEMY + 1, DEEDS.len()];

/// An action whose numbers are all in range.
#[derive(Clone, Copy, Default)]
pub struct Choice([usize; 4]);

impl Choice {
    pub fn new(numbers: [i64; 4]) -> Result<Self, String> {
        let mut choice = Self::default();
        for (index, number) in numbers.into_iter().enumerate() {
            let (name, size) = (NAMES[index], ACTION_SIZES[index]);
            choice.0[index] = (usize::try_from(number).ok().filter(|&number| number < size))
                .ok_or_else(|| format!("`{name}` is {number}; give 0 to {}", size - 1))?;
        }
        Ok(choice)
    }
}

fn compass(number: usize) -> Option<f64> {
    (1..=HEADINGS).contains(&number).then(|| (number - 1) as f64 * 360.0 / HEADINGS as f64)
}

impl Perception {
    /// The command for a choice that is to stand for this long.
    pub fn command(&self, choice: Choice, seconds: f64) -> Vec<Action> {
        let Choice([heading, speed, aim, deed]) = choice;
        let (seen, deed) = (&self.frame.observation, DEEDS[deed].1);
        let mut actions = Vec::with_capacity(3);
        // Any move would end the recovery, which stops the unit by itself.
        if deed != Deed::Recover {
            let (heading_degrees, share) = (compass(heading), [1.0, 0.5][speed]);
            let top = self.baseline.agent_stats.max_speed_meters_per_second;
            actions.push(Action::Move {
                heading_degrees,
                waypoints: None,
                speed_meters_per_second: Some(heading_degrees.map_or(0.0, |_| share * top)),
                duration_seconds: (seconds > 1.0).then_some(seconds),
            });
        }
        let aim = match aim {
            AIM_AT_ENEMY => (enemies(seen))
                .min_by(|a, b| a.distance_meters.total_cmp(&b.distance_meters))
                .map(|enemy| enemy.bearing_degrees),
            number => compass(number),
        };
        actions.extend(aim.map(|heading_degrees| Action::Aim { heading_degrees }));
        actions.extend(self.carry_out(deed, aim.unwrap_or(seen.me.torso_facing_degrees)));
        actions
    }

    /// None for a deed that needs a target, when none is in sight.
    fn carry_out(&self, deed: Deed, heading_degrees: f64) -> Option<Action> {
        let seen = &self.frame.observation;
        let shot = |share: f64| Action::Project {
            energy_amount: MIN_SHOT_ENERGY
                .max(share * self.baseline.agent_stats.project_max_energy),
        };
        let (objects, corpses) = (seen.visible_objects.iter(), seen.visible_corpses.iter());
        Some(match deed {
            Deed::Nothing => return None,
            Deed::LightShot => shot(0.25),
            Deed::HeavyShot => shot(1.0),
            Deed::Defend => Action::Defend { energy_amount: ENERGY_AMOUNT, duration_seconds: None },
            Deed::Siphon => {
                let units = enemies(seen).map(|it| (&it.player.id, it.player.position));
                let cells = objects.filter(|it| it.kind == ObjectKind::EnergyCell);
                let target_id = nearest(seen, units.chain(cells.map(|it| (&it.id, it.position))))?;
                Action::Siphon { target_id, energy_amount: ENERGY_AMOUNT }
            }
            Deed::Recover => Action::Recover,
            Deed::Scan => Action::Scan {
                arc_degrees: None,
                range_meters: Some(SCAN_RANGE_METERS),
                duration_seconds: None,
                heading_degrees: None,
            },
            Deed::Tow => {
                let loads = objects.filter(|it| it.towable).map(|it| (&it.id, it.position));
                let bodies = loads.chain(corpses.map(|it| (&it.id, it.position)));
                Action::Tow { target_id: nearest(seen, bodies)? }
            }
            Deed::Hack => {
                let theirs = corpses.filter(|it| is_foreign(seen, &it.team));
                Action::Hack { target_id: nearest(seen, theirs.map(|it| (&it.id, it.position)))? }
            }
            Deed::Release => Action::Release { what: None },
            Deed::Kick => Action::Kick { heading_degrees, power: None },
            Deed::Drone => {
                let way = DRONE_RANGE_METERS * direction(heading_degrees);
                Action::Drone {
                    target: Place::rounded(seen.me.position.xy() + way),
                    drone_id: None,
                }
            }
        })
    }
}

fn is_foreign(seen: &Observation, team: &Option<Arc<str>>) -> bool {
    team.is_none() || *team != seen.me.team
}

fn enemies(seen: &Observation) -> impl Iterator<Item = &VisiblePlayer> {
    seen.visible_players.iter().filter(|visible| is_foreign(seen, &visible.player.team))
}

fn nearest<'a>(
    seen: &Observation,
    bodies: impl Iterator<Item = (&'a Arc<str>, Position)>,
) -> Option<Arc<str>> {
    let away = |position: Position| position.xy().distance_squared(seen.me.position.xy());
    bodies.min_by(|a, b| away(a.1).total_cmp(&away(b.1))).map(|(id, _)| Arc::clone(id))
}
