//! The command that a choice stands for, which choices can work, and how the last one went.

use std::sync::Arc;

use tickpit_geometry::{DVec2, direction, round3};
use tickpit_protocol::{
    Action, ActionType, MIN_SHOT_ENERGY, ObjectKind, Outcome, Place, Position, SelectedFrame,
    Selection,
};

use super::{
    Layout, Perception,
    choice::{ACTION_SIZES, AIM_AT_ENEMY, Aim, Choice, DEEDS, Deed},
    enemies, nearest_enemy, signals,
};

// A deed's usual size, and the most that a continuous action gives it.
const SHIELD_ENERGY: [f64; 2] = [10.0, 20.0];
const SIPHON_ENERGY: [f64; 2] = [10.0, 10.0];
const SCAN_RANGE_METERS: [f64; 2] = [10.0, 20.0];
const DRONE_RANGE_METERS: [f64; 2] = [10.0, 20.0];

/// A frame's numbers are rounded, so a mask allows what is this little out of range.
const MASK_SLACK: f64 = 0.01;

/// The pieces of a choice that have an outcome.
pub const OUTCOME_SLOTS: [&str; 4] = ["move", "aim", "deed", "signal"];

/// What a command needs of the latest frame, which is only lent.
#[derive(Clone)]
pub(super) struct Situation {
    pub tick: u64,
    pub is_up: bool,
    position: Position,
    torso_degrees: f64,
    /// The position and the bearing of the nearest enemy in sight.
    pub enemy: Option<(DVec2, f64)>,
    /// The nearest body in sight that can be siphoned, towed and hacked.
    targets: [Option<Target>; 3],
}

type Target = (Arc<str>, Position);

impl Situation {
    pub fn of(frame: &SelectedFrame<'_, '_>) -> Self {
        let seen = frame.observation;
        let (objects, corpses) = (seen.visible_objects.iter(), seen.visible_corpses.iter());
        let units = enemies(seen).map(|it| (&it.player.id, it.player.position));
        let cells = objects.clone().filter(|it| it.kind == ObjectKind::EnergyCell);
        let loads = objects.filter(|it| it.towable).map(|it| (&it.id, it.position));
        let theirs = corpses.clone().filter(|it| seen.me.is_foreign(&it.team));
        Self {
            tick: frame.state.tick,
            is_up: seen.me.alive,
            position: seen.me.position,
            torso_degrees: seen.me.torso_facing_degrees,
            enemy: nearest_enemy(seen).map(|it| (it.player.position.xy(), it.bearing_degrees)),
            targets: [
                nearest(seen, units.chain(cells.map(|it| (&it.id, it.position)))),
                nearest(seen, loads.chain(corpses.map(|it| (&it.id, it.position)))),
                nearest(seen, theirs.map(|it| (&it.id, it.position))),
            ],
        }
    }

    fn target(&self, deed: Deed) -> Option<&Target> {
        let index = [Deed::Siphon, Deed::Tow, Deed::Hack].iter().position(|&each| each == deed)?;
        self.targets[index].as_ref()
    }
}

impl Layout {
    /// The flags of a mask: one for each value of each number of a discrete action.
    pub fn mask_length(&self) -> usize {
        if self.is_continuous { 0 } else { self.action_sizes().sum() }
    }
}

impl Perception {
    /// The command for a choice that is to stand for this long. What the unit has felt and heard so
    /// far is then old news.
    pub fn command(&mut self, choice: Choice, seconds: f64) -> Vec<Action> {
        self.mark_old();
        self.contact = self.latest_contact();
        let latest = &self.latest;
        let mut actions = Vec::with_capacity(4);
        // Any move would end the recovery, which stops the unit by itself.
        if choice.deed != Deed::Recover {
            let top = self.baseline.agent_stats.max_speed_meters_per_second;
            actions.push(Action::Move {
                heading_degrees: choice.drive.map(|(degrees, _)| degrees.into()),
                waypoints: None,
                speed_meters_per_second: Some(
                    choice.drive.map_or(0.0, |(_, share)| f64::from(share) * top),
                ),
                duration_seconds: (seconds > 1.0).then_some(seconds),
            });
        }
        let aim = match choice.aim {
            Aim::Unchanged => None,
            Aim::Degrees(degrees) => Some(degrees.into()),
            Aim::AtEnemy => latest.enemy.map(|(_, bearing)| bearing),
        };
        actions.extend(aim.map(|heading_degrees| Action::Aim { heading_degrees }));
        actions.extend(self.carry_out(choice, aim.unwrap_or(latest.torso_degrees)));
        actions.extend((choice.symbol > 0).then(|| Action::Signal {
            message: signals::message_of(choice.symbol.into()),
            position: Some(Place::rounded(latest.position.xy())),
        }));
        actions
    }

    /// None for a deed that needs a target, when none is in sight.
    fn carry_out(
        &self,
        Choice { deed, amount, .. }: Choice,
        heading_degrees: f64,
    ) -> Option<Action> {
        let amount = amount.map(f64::from);
        let sized = |[usual, most]: [f64; 2]| amount.map_or(usual, |share| round3(share * most));
        let shot = |share| Action::Project {
            energy_amount: self.shot_energy(share * amount.unwrap_or(1.0)),
        };
        let target = || Some(Arc::clone(&self.latest.target(deed)?.0));
        Some(match deed {
            Deed::Nothing => return None,
            Deed::LightShot => shot(0.25),
            Deed::HeavyShot => shot(1.0),
            Deed::Defend => {
                Action::Defend { energy_amount: sized(SHIELD_ENERGY), duration_seconds: None }
            }
            Deed::Siphon => {
                Action::Siphon { target_id: target()?, energy_amount: sized(SIPHON_ENERGY) }
            }
            Deed::Recover => Action::Recover,
            Deed::Scan => Action::Scan {
                arc_degrees: None,
                range_meters: Some(sized(SCAN_RANGE_METERS)),
                duration_seconds: None,
                heading_degrees: None,
            },
            Deed::Tow => Action::Tow { target_id: target()? },
            Deed::Hack => Action::Hack { target_id: target()? },
            Deed::Release => Action::Release { what: None },
            Deed::Kick => Action::Kick { heading_degrees, power: amount },
            Deed::Drone => {
                let way = sized(DRONE_RANGE_METERS) * direction(heading_degrees);
                Action::Drone {
                    target: Place::rounded(self.latest.position.xy() + way),
                    drone_id: None,
                }
            }
        })
    }

    fn shot_energy(&self, share: f64) -> f64 {
        MIN_SHOT_ENERGY.max(share * self.baseline.agent_stats.project_max_energy)
    }

    /// Writes [`Layout::mask_length`] flags. It rules out only what the frames show will fail or do nothing.
    pub fn write_mask(&self, seen: &Selection<'_>, layout: &Layout, out: &mut [bool]) {
        if layout.is_continuous {
            return;
        }
        out.fill(seen.me.alive);
        // Each number must have a value left.
        let mut first = 0;
        for size in layout.action_sizes() {
            out[first] = true;
            first += size;
        }
        if seen.me.alive {
            let (aims, deeds) =
                out[ACTION_SIZES[0] + ACTION_SIZES[1]..].split_at_mut(ACTION_SIZES[2]);
            aims[AIM_AT_ENEMY] = self.latest.enemy.is_some();
            deeds
                .iter_mut()
                .zip(DEEDS)
                .for_each(|(flag, (_, deed))| *flag = self.may_work(seen, deed));
        }
    }

    #[inline]
    fn may_work(&self, seen: &Selection<'_>, deed: Deed) -> bool {
        let (me, stats) = (&*seen.me, &self.baseline.agent_stats);
        let may = |action| {
            seen.arena.allowed_actions.contains(&action)
                && self.cooldowns.is_ready(action, self.latest.tick)
        };
        let strength = if me.stun_executes_remaining > 0 { 0.5 } else { 1.0 };
        let can_pay = |energy: f64| strength * energy < me.energy_reserve;
        let shoots =
            |share| may(ActionType::Project) && !me.overheated && can_pay(self.shot_energy(share));
        let reaches = |meters: f64| {
            let point = |at: Position| at.xy().extend(at.z);
            (self.latest.target(deed)).is_some_and(|&(_, at)| {
                point(at).distance(point(me.position)) <= meters + MASK_SLACK
            })
        };
        match deed {
            Deed::Nothing => true,
            Deed::LightShot => shoots(0.25),
            Deed::HeavyShot => shoots(1.0),
            Deed::Defend => may(ActionType::Defend) && can_pay(SHIELD_ENERGY[0]),
            Deed::Siphon => may(ActionType::Siphon) && reaches(stats.siphon_range_meters),
            Deed::Recover => me.energy_reserve < stats.max_energy,
            Deed::Scan => may(ActionType::Scan),
            Deed::Tow => {
                me.towing_id.is_none() && reaches(self.baseline.tow_params.attach_range_meters)
            }
            Deed::Hack => reaches(stats.hack_range_meters),
            Deed::Release => me.towing_id.is_some() || me.hacking_corpse_id.is_some(),
            Deed::Kick => may(ActionType::Kick),
            Deed::Drone => {
                let own = seen.visible_drones.iter().filter(|drone| *drone.owner_id == me.id);
                own.count() < stats.max_drones as usize
            }
        }
    }
}

/// For each of [`OUTCOME_SLOTS`], how it went, from the frame that followed the choice.
pub fn outcomes(seen: &Selection<'_>, choice: Choice) -> [Option<Outcome>; OUTCOME_SLOTS.len()] {
    let results = seen.action_results;
    let is_asked = [
        choice.deed != Deed::Recover,
        choice.aim != Aim::Unchanged,
        choice.deed != Deed::Nothing,
        choice.symbol > 0,
    ];
    // What was asked for and has no result was lost to a stun, or had no target to be sent with.
    let is_stunned = results.first().is_some_and(|it| it.outcome == Outcome::FullStunned);
    let unanswered = if is_stunned { Outcome::FullStunned } else { Outcome::NoTarget };
    let mut outcomes = is_asked.map(|it| (it && !results.is_empty()).then_some(unanswered));
    for result in results {
        let slot = match result.action_type {
            ActionType::Move => 0,
            ActionType::Aim => 1,
            ActionType::Signal => 3,
            _ => 2,
        };
        outcomes[slot] = Some(result.outcome);
    }
    outcomes
}

fn nearest<'a>(
    seen: &Selection<'_>,
    bodies: impl Iterator<Item = (&'a Arc<str>, Position)>,
) -> Option<Target> {
    let away = |position: Position| position.xy().distance_squared(seen.me.position.xy());
    bodies.min_by(|a, b| away(a.1).total_cmp(&away(b.1))).map(|(id, at)| (Arc::clone(id), at))
}
