//! Whether a condition holds.

use std::sync::Arc;

use tickpit_geometry::tile_at;
use tickpit_protocol::{Condition, HackTarget, ticks};

use super::Progress;
use crate::{World, log::LogEvent, modes::is_in, unit::Unit};

impl World {
    pub(super) fn holds(&self, condition: &Condition, scenario: &Progress) -> bool {
        let zone = |id: &Arc<str>| self.zones.iter().find(|zone| zone.id == *id);
        let mut living = self.cast().filter(|unit| unit.is_up());
        match condition {
            Condition::SurviveSeconds(seconds) => {
                self.tick - scenario.began_tick >= ticks(seconds.0)
            }
            Condition::ReachZone(id) => {
                zone(id).is_some_and(|zone| living.any(|unit| is_in(zone, &unit.body)))
            }
            Condition::ObjectInZone { object, zone: id } => {
                // What a depot has taken in stays there for this purpose.
                let mut props = self.props.iter().filter(|prop| {
                    prop.id == *object && (prop.body.is_in_play() || prop.is_delivered)
                });
                zone(id).is_some_and(|zone| props.any(|prop| is_in(zone, &prop.body)))
            }
            Condition::TeamDown(team) => {
                let mut members = self.players().filter(|unit| unit.team.as_ref() == Some(team));
                members.clone().next().is_some() && !members.any(Unit::is_up)
            }
            Condition::ExploredFraction(fraction) => self.explored_fraction(scenario) >= fraction.0,
            Condition::EnergyBelow(least) => living.any(|unit| unit.energy.reserve() < least.0),
            Condition::Hacked(target) => {
                let mut tapped =
                    living.filter_map(|unit| unit.hack).map(|corpse| &self.props[corpse].id);
                match target {
                    HackTarget::Any(wanted) => tapped.next().is_some() == *wanted,
                    HackTarget::Corpse(corpse) => tapped.any(|id| id == corpse),
                }
            }
            Condition::SignalContains(phrase) => scenario.phrases_heard.contains(phrase),
            Condition::ScoreAtLeast(least) => {
                self.cast().any(|player| self.side_score(player) >= least.0 - 1e-9)
            }
            Condition::All(parts) => parts.iter().all(|part| self.holds(part, scenario)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(part, scenario)),
            Condition::Not(part) => !self.holds(part, scenario),
        }
    }

    /// Of a condition that holds, the part that made it hold.
    pub(super) fn deciding_part<'a>(
        &self,
        condition: &'a Condition,
        scenario: &Progress,
    ) -> &'a Condition {
        let Condition::Any(parts) = condition else { return condition };
        parts
            .iter()
            .find(|part| self.holds(part, scenario))
            .map_or(condition, |part| self.deciding_part(part, scenario))
    }

    /// The units that the scenario is played by.
    fn cast(&self) -> impl Iterator<Item = &Unit> {
        self.players().filter(|unit| unit.is_player)
    }

    /// A side can have points that no player is credited with, such as an own goal's.
    fn side_score(&self, player: &Unit) -> f64 {
        let points = self.sides[player.side].points;
        if points > 0.0 {
            return points;
        }
        let mut totals = Vec::new();
        self.total_by_side(&mut totals);
        totals[player.side].unwrap_or(0.0)
    }

    fn explored_fraction(&self, scenario: &Progress) -> f64 {
        let tiles = scenario.explorable.get_or_init(|| {
            let distances = self
                .map
                .distances_from(self.cast().map(|unit| tile_at(unit.origin.spawn.position())));
            (0..distances.len()).filter(|&tile| distances[tile] != u32::MAX).collect()
        });
        let seen = tiles.iter().filter(|&&tile| self.cast().any(|unit| unit.sight.knows(tile)));
        seen.count() as f64 / tiles.len().max(1) as f64
    }

    /// Notes which of the stage's phrases the players' signals of this step held.
    pub(super) fn listen_for_phrases(&mut self) {
        let Some(scenario) = &mut self.scenario else { return };
        for event in &self.log.events {
            let LogEvent::Signalled { sender: Some(sender), signal, .. } = event else {
                continue;
            };
            if !self.units[*sender].is_player {
                continue;
            }
            let (message, stages) = (signal.message.to_lowercase(), Arc::clone(&scenario.stages));
            let stage = &stages[scenario.results.len()];
            let mut unsearched: Vec<_> = [&stage.win].into_iter().chain(&stage.lose).collect();
            while let Some(condition) = unsearched.pop() {
                unsearched.extend(condition.parts());
                if let Condition::SignalContains(phrase) = condition
                    && message.contains(&phrase.to_lowercase())
                    && !scenario.phrases_heard.contains(phrase)
                {
                    scenario.phrases_heard.push(phrase.clone());
                }
            }
        }
    }
}
