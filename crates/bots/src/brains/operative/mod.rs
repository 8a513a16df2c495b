//! `operative`: reads the stage's win condition from its frames, and works through its goals.

mod care;
mod clues;
mod survey;
mod team;

use std::{collections::BTreeSet, sync::Arc};

use clues::Clues;
use serde::{Deserialize, Serialize};
use tickpit_protocol::{Action, BotKind, Condition, HackTarget, ModeName, Signal};

use super::{Brain, hunter::Hunter};
use crate::{
    SeededRng,
    memory::Sighting,
    orders::Orders,
    sense::Sense,
    skills::{Fighter, Hauler, HeatGauge, Navigator, Patrol, Rest},
};

/// An enemy this near is dealt with before the task.
const GUARD_METERS: f64 = 7.0;

/// A torso slower than this, in degrees per second, is too slow for looking round.
const STIFF_TORSO: f64 = 45.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Operative {
    fighter: Fighter,
    #[serde(default)]
    clues: Clues,
    hauler: Hauler,
    #[serde(default)]
    heat: HeatGauge,
    hunter: Hunter,
    patrol: Patrol,
    rest: Rest,
    /// Plays for the score, as the mode's own bot would.
    specialist: Option<super::AnyBrain>,
    /// The latest signal that it has received or overheard.
    heard: Option<Signal>,
    /// The latest position that a signal suggested going to.
    tip: Option<tickpit_geometry::DVec2>,
    /// The current stage. `done` holds the goals of this stage that are met and need no more work.
    stage: u32,
    done: BTreeSet<usize>,
}

impl Brain for Operative {
    fn decide(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        let params = &sense.observation.arena.mode_params;
        let Some(win) = &params.win_condition else {
            return self.play_the_mode(sense, rng, orders);
        };
        let stage = params.scenario.as_ref().map_or(0, |stage| stage.stage);
        if std::mem::replace(&mut self.stage, stage) != stage {
            self.done.clear();
            self.clues.begin_stage();
        }
        self.patrol.look(sense);
        self.heat.read_by_reserve(sense);
        sense.signals.iter().for_each(|signal| self.clues.hear(&signal.message));
        self.heard = sense.signals.last().cloned().or(self.heard.take());
        self.tip = sense
            .signals
            .iter()
            .rev()
            .find_map(|signal| signal.position)
            .map(|place| place.xy())
            .or(self.tip);
        let goals: Vec<_> =
            win.goals().into_iter().map(|it| self.clues.filled(sense, it)).collect();
        team::report(sense, &goals, orders);
        let keep_out = &care::forbidden_zones(sense, &goals);
        self.work(&Sense { keep_out, pace: self.heat.pace(sense), ..*sense }, goals, rng, orders);
    }
}

impl Operative {
    fn work(
        &mut self,
        sense: &Sense<'_>,
        goals: Vec<Condition>,
        rng: &mut SeededRng,
        orders: &mut Orders,
    ) {
        if sense.stats.max_speed_meters_per_second == 0.0 && sense.nearest_target().is_none() {
            orders.look_round(sense);
        }
        if sense.stats.max_aim_degrees_per_second < STIFF_TORSO {
            self.patrol.scan_now_and_then(
                sense,
                sense.me().resolved_max_sight_range_meters,
                orders,
            );
        }

        let is_hunt = goals.iter().any(|goal| matches!(goal, Condition::TeamDown(_)));
        if !is_hunt && self.fighter.guard(sense, GUARD_METERS, rng, orders) {
            return;
        }
        // The bot has one life and is in no hurry, so with enemies about it recharges before each
        // fight.
        let has_enemies =
            sense.params().alive_count as usize > 1 + sense.observation.teammates.len();
        let (below, until) = if has_enemies { (0.7, 0.98) } else { (0.15, 0.4) };
        let is_pressed = sense
            .nearest_target()
            .is_some_and(|enemy| enemy.position.xy().distance(sense.position()) < GUARD_METERS);
        if !is_pressed
            && (care::refuel(sense, &goals, orders) || self.rest.take(sense, below, until, orders))
        {
            return;
        }
        // Fetching and fighting come before reaching a zone, since the unit must still be in the
        // zone at the end.
        let mut goals: Vec<_> = goals.into_iter().enumerate().collect();
        team::keep_own_zone(sense, &mut goals);
        goals.sort_by_key(|(_, goal)| {
            matches!(goal, Condition::ReachZone(_) | Condition::SurviveSeconds(_))
        });
        if !goals.into_iter().any(|(index, goal)| {
            !self.done.contains(&index) && self.pursue(index, &goal, sense, rng, orders)
        }) {
            orders.add(Action::Recover);
            orders.look_round(sense);
        }
    }

    /// Works on one goal. Returns false if the goal needs nothing more from the unit just now.
    fn pursue(
        &mut self,
        index: usize,
        goal: &Condition,
        sense: &Sense<'_>,
        rng: &mut SeededRng,
        orders: &mut Orders,
    ) -> bool {
        let (me, navigator) = (sense.me(), Navigator::new(sense));
        let is_under_way = match goal {
            Condition::ReachZone(zone) => {
                sense.memory.zone(zone).is_some_and(|zone| navigator.go_into(zone, orders))
            }
            Condition::ObjectInZone { object, zone } => {
                let (body, zone) = (sense.memory.sighting(object), sense.memory.zone(zone));
                if body.zip(zone).is_some_and(|(body, zone)| {
                    body.is_in_sight
                        && body.position.distance(zone.position.xy()) < zone.radius_meters
                }) {
                    self.done.insert(index);
                    orders.add(Action::Release { what: None });
                    return false;
                }
                match &me.towing_id {
                    Some(load) if load == object => {
                        zone.is_some_and(|zone| self.hauler.deliver(sense, zone, orders))
                    }
                    Some(_) => {
                        orders.add(Action::Release { what: Some(tickpit_protocol::Tether::Tow) });
                        true
                    }
                    None => body.is_some_and(|body| self.hauler.fetch(sense, body, orders)),
                }
            }
            Condition::Hacked(target) => {
                let wanted =
                    |id: &Arc<str>| !matches!(target, HackTarget::Corpse(corpse) if corpse != id);
                if *target == HackTarget::Any(false)
                    || me.hacking_corpse_id.as_ref().is_some_and(wanted)
                {
                    return false;
                }
                let mut corpses = sense
                    .memory
                    .sightings()
                    .filter(|body| body.is_corpse && me.is_foreign(&body.team));
                corpses
                    .find(|body| wanted(&body.id))
                    .is_some_and(|corpse| hack_corpse(sense, corpse, &navigator, orders))
            }
            // The condition never reveals the text to send, so the bot repeats what it has heard.
            Condition::SignalContains(_) => {
                if let Some(heard) = &self.heard {
                    orders.add(Action::Signal { message: heard.message.clone(), position: None });
                }
                return false;
            }
            Condition::TeamDown(_) => {
                self.hunter.decide(sense, rng, orders);
                true
            }
            Condition::ScoreAtLeast(_) => {
                self.play_the_mode(sense, rng, orders);
                true
            }
            // The way to where a ring ends may be long and roundabout, so the unit sets off at once.
            Condition::SurviveSeconds(_) => {
                return sense.params().ring.is_some_and(|ring| {
                    let (eye, meters) =
                        (ring.position.xy(), (ring.end_radius_meters / 2.0).max(1.5));
                    eye.distance(sense.position()) > meters
                        && navigator.go_near(eye, meters, orders)
                });
            }
            Condition::ExploredFraction(_) => false,
            _ => return false,
        };
        if !is_under_way {
            self.tip.take_if(|tip| {
                tip.distance(sense.position()) < 0.5 || !navigator.go_to(*tip, orders)
            });
        }
        if !is_under_way && self.tip.is_none() {
            self.patrol.search(sense, rng, orders);
            if !survey::fly_drones(sense, orders) {
                self.patrol.send_drone(sense, orders);
            }
        }
        true
    }

    fn play_the_mode(&mut self, sense: &Sense<'_>, rng: &mut SeededRng, orders: &mut Orders) {
        let kind = match sense.observation.arena.mode_params.mode {
            ModeName::Sandbox | ModeName::LastStanding => BotKind::Hunter,
            ModeName::Control => BotKind::Holder,
            ModeName::Territory => BotKind::Painter,
            ModeName::Salvage => BotKind::Courier,
            ModeName::Race => BotKind::Racer,
            ModeName::Football => BotKind::Striker,
            ModeName::Capture => BotKind::Raider,
        };
        self.specialist.get_or_insert_with(|| super::of_kind(kind)).decide(sense, rng, orders);
    }
}

/// Goes to a corpse and hacks it. Returns false if there is no path to the corpse.
fn hack_corpse(
    sense: &Sense<'_>,
    corpse: &Sighting,
    navigator: &Navigator<'_>,
    orders: &mut Orders,
) -> bool {
    let way = corpse.position - sense.position();
    if way.length() > sense.stats.hack_range_meters - 0.1 || !sense.has_line_to(corpse.position) {
        return navigator.go_to(corpse.position, orders);
    }
    orders.look_along(way);
    orders.halt();
    orders.add(Action::Hack { target_id: corpse.id.clone() });
    true
}
