//! Checking a scenario: every name in a stage refers to something, and every position is valid.

use std::sync::Arc;

use tickpit_protocol::{Condition, HackTarget, ObjectKind, input::Key};
use tickpit_text::{quote, unknown};

use super::Check;
use crate::{Effect, Layout, Map, arena::DEFAULT_TIME_LIMIT_SECONDS};

const MAX_CONDITION_DEPTH: usize = 16;

/// What a stage can refer to: what the arena has, and what stages so far have brought in.
struct Names {
    zones: Vec<Arc<str>>,
    objects: Vec<(Arc<str>, ObjectKind)>,
    teams: Vec<Arc<str>>,
}

fn under(path: &[Key], keys: impl IntoIterator<Item = Key>) -> Vec<Key> {
    path.iter().cloned().chain(keys).collect()
}

impl Check<'_> {
    /// Checks the stages in order, applying their changes to a copy of the map. Calls `each_map`
    /// with each changed map.
    pub(super) fn stages(&mut self, layout: &Layout, mut each_map: impl FnMut(&Map)) {
        let file = self.file;
        if file.solution.is_some() && file.stages.is_empty() {
            self.report(
                ["solution".into()],
                "only a scenario has a solution; add `stages` or remove it",
            );
        }
        if !file.stages.is_empty() && file.max_players() == 0 {
            self.report(["maxPlayers".into()], "a scenario needs a player; make it 1 or more");
        }
        let teams = (file.spawns.iter().map(|spawn| &spawn.team))
            .chain(file.bots.iter().map(|bot| &bot.team))
            .chain(file.seats.iter().map(|seat| &seat.team))
            .chain(file.objects.iter().map(|object| &object.team));
        let mut names = Names {
            zones: layout.zones.iter().enumerate().map(|(index, zone)| zone.id(index)).collect(),
            objects: layout.objects.iter().map(|object| (object.id(), object.kind)).collect(),
            teams: file.teams().iter().chain(teams.flatten()).cloned().collect(),
        };
        let mut map = layout.map.clone();
        for (index, stage) in file.stages.iter().enumerate() {
            let path = ["stages".into(), index.into()];
            if let Some(name) = &stage.name {
                self.name(under(&path, ["name".into()]), name);
            }
            let is_too_long =
                stage.time_limit_seconds.is_some_and(|limit| limit > DEFAULT_TIME_LIMIT_SECONDS);
            if is_too_long && file.time_limit_seconds.is_none() {
                let message = format!(
                    "the arena itself ends after {DEFAULT_TIME_LIMIT_SECONDS} s; set its `timeLimitSeconds` too"
                );
                self.report(under(&path, ["timeLimitSeconds".into()]), message);
            }
            for (index, effect) in stage.on_start.iter().enumerate() {
                self.effect(
                    &under(&path, ["onStart".into(), index.into()]),
                    effect,
                    &mut map,
                    &mut names,
                );
            }
            if stage.on_start.iter().any(|effect| matches!(effect, Effect::SetTile(_))) {
                each_map(&map);
            }
            self.condition(&under(&path, ["win".into()]), &stage.win, &names, 1);
            if let Some(lose) = &stage.lose {
                self.condition(&under(&path, ["lose".into()]), lose, &names, 1);
            }
        }
    }

    fn effect(&mut self, path: &[Key], effect: &Effect, map: &mut Map, names: &mut Names) {
        let at = |keys: &[&str]| under(path, keys.iter().map(|&key| key.into()));
        match effect {
            Effect::Announce(text) if text.chars().count() > 2000 => {
                self.report(at(&["announce"]), "is too long; use at most 2000 characters");
            }
            Effect::Announce(_) | Effect::SetStats(_) => {}
            Effect::SetTile(change) => {
                let ground = change.ground();
                if ground.elevation_meters != 0.0 && !ground.terrain.has_floor() {
                    self.report(
                        at(&["setTile"]),
                        "walls and gaps have no floor to raise; remove `elevationMeters`",
                    );
                } else if !map.set_ground(change.tile(), ground) {
                    let (tile, (x, y)) = (change.tile(), (change.x, change.y));
                    let message = if tile.min_element() > 0 && (map.size() - tile).min_element() > 1
                    {
                        "a map holds 255 kinds of ground; use fewer heights".into()
                    } else {
                        format!("({x}, {y}) cannot change; choose a tile inside the outer ring")
                    };
                    self.report(at(&["setTile"]), message);
                }
            }
            Effect::SpawnBot(bot) => {
                match bot.spawn() {
                    Some(spawn) => self.place(map, at(&["spawnBot"]), spawn.position()),
                    None if bot.x.or(bot.y).or(bot.facing_degrees).or(bot.energy).is_some() => {
                        self.report(
                            at(&["spawnBot"]),
                            "give it both `x` and `y`, or leave it to a spawn",
                        );
                    }
                    None => {}
                }
                self.team_name(at(&["spawnBot", "team"]), bot.team.as_ref());
                names.teams.extend(bot.team.clone());
            }
            Effect::SpawnObject(object) => {
                self.place(map, at(&["spawnObject"]), object.position());
                self.team_name(at(&["spawnObject", "team"]), object.team.as_ref());
                let id = object.id();
                let is_new = names.objects.iter().all(|(known, _)| *known != id);
                self.id(at(&["spawnObject", "id"]), &id, is_new);
                names.objects.push((id, object.kind));
                names.teams.extend(object.team.clone());
            }
            Effect::Signal(signal) => {
                self.refer(at(&["signal", "team"]), "team", &signal.team, &names.teams);
                let is_on_map = |point: &tickpit_protocol::Point| {
                    map.index(tickpit_geometry::tile_at(point.xy())).is_some()
                };
                if !signal.position.iter().all(is_on_map) {
                    self.report(at(&["signal", "position"]), "is off the map; move it onto it");
                }
            }
        }
    }

    fn condition(&mut self, path: &[Key], condition: &Condition, names: &Names, depth: usize) {
        if depth > MAX_CONDITION_DEPTH {
            return self.report(
                path.to_vec(),
                format!("conditions nest at most {MAX_CONDITION_DEPTH} deep; flatten them"),
            );
        }
        let at = |keys: &[&str]| under(path, keys.iter().map(|&key| key.into()));
        let ids = |corpses_only: bool| {
            let objects = names
                .objects
                .iter()
                .filter(|(_, kind)| !corpses_only || *kind == ObjectKind::Corpse);
            let players =
                (1..=self.file.unit_count()).map(|number| format!("player-{number}").into());
            objects.map(|(id, _)| id.clone()).chain(players).collect::<Vec<_>>()
        };
        match condition {
            Condition::ReachZone(zone) => {
                self.refer(at(&["reachZone"]), "zone", zone, &names.zones)
            }
            Condition::TeamDown(team) => self.refer(at(&["teamDown"]), "team", team, &names.teams),
            Condition::Hacked(HackTarget::Corpse(corpse)) => {
                self.refer(at(&["hacked"]), "corpse", corpse, &ids(true))
            }
            Condition::ObjectInZone { object, zone } => {
                self.refer(at(&["objectInZone", "object"]), "object", object, &ids(false));
                self.refer(at(&["objectInZone", "zone"]), "zone", zone, &names.zones);
            }
            Condition::SignalContains(text) if !(1..=256).contains(&text.chars().count()) => {
                self.report(
                    at(&["signalContains"]),
                    format!("no signal could hold {}; use 1 to 256 characters", quote(text)),
                );
            }
            Condition::Not(part) => self.condition(&at(&["not"]), part, names, depth + 1),
            Condition::All(parts) | Condition::Any(parts) => {
                let list =
                    at(&[if matches!(condition, Condition::All(_)) { "all" } else { "any" }]);
                if parts.is_empty() {
                    self.report(list.clone(), "is empty; list at least one condition");
                }
                for (index, part) in parts.iter().enumerate() {
                    self.condition(&under(&list, [index.into()]), part, names, depth + 1);
                }
            }
            _ => {}
        }
    }

    fn refer(&mut self, path: Vec<Key>, what: &str, name: &Arc<str>, known: &[Arc<str>]) {
        if !known.contains(name) {
            let known: std::collections::BTreeSet<_> = known.iter().map(|name| &**name).collect();
            self.report(path, unknown(what, name, known.iter().copied()));
        }
    }
}
