//! Checking a scenario: every name in a stage refers to something, and every position is valid.

use std::sync::Arc;

use tickpit_protocol::{Condition, HackTarget, ObjectKind, input::Key};
use tickpit_text::{quote, unknown};

use super::{Check, id_before_draw, places::Footing, under};
use crate::{
    Blueprint, Effect, Layout, Map, ObjectEntry, arena::DEFAULT_TIME_LIMIT_SECONDS,
    stages::TileChange,
};

const MAX_CONDITION_DEPTH: usize = 16;

/// What a stage can refer to: what the arena has, and what stages so far have brought in.
struct Names {
    zones: Vec<Arc<str>>,
    objects: Vec<(Arc<str>, ObjectKind)>,
    /// One for every object, also for those that a condition cannot name.
    used_ids: Vec<Arc<str>>,
    teams: Vec<Arc<str>>,
    /// Whether the seed may flip the map.
    may_flip: bool,
}

impl Names {
    /// A default id comes from the object's tile, so it names the object only if that is fixed.
    fn add_object(&mut self, object: &ObjectEntry) {
        self.used_ids.push(id_before_draw(object, self.used_ids.len()));
        if object.id.is_some() || object.site.place.is_none() && !self.may_flip {
            self.objects.push((object.id(), object.kind));
        }
    }
}

impl Check<'_> {
    /// Checks the stages in order, applying their changes to a copy of the map. Calls `each_map`
    /// with each changed map.
    pub(super) fn stages(
        &mut self,
        plan: &Blueprint,
        layout: &Layout,
        mut each_map: impl FnMut(&Map),
    ) {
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
            objects: Vec::new(),
            used_ids: Vec::new(),
            teams: file.teams().iter().chain(teams.flatten()).cloned().collect(),
            may_flip: !plan.flip.is_empty(),
        };
        let placed = layout.objects.iter().skip(file.objects.len());
        file.objects.iter().chain(placed).for_each(|object| names.add_object(object));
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
            let effects = stage.on_start.iter().zip(&layout.stages[index].on_start);
            for (index, (effect, drawn)) in effects.enumerate() {
                let path = under(&path, ["onStart".into(), index.into()]);
                self.effect(&path, effect, &map, &mut names);
                if let Effect::SetTile(change) = drawn {
                    self.change_tile(under(&path, ["setTile".into()]), change, &mut map);
                }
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

    fn change_tile(&mut self, path: Vec<Key>, change: &TileChange, map: &mut Map) {
        let (tile, ground) = (change.tile(), change.ground());
        let Some(at) = change.site.point() else { return };
        if ground.elevation_meters != 0.0 && !ground.terrain.has_floor() {
            self.report(path, "walls and gaps have no floor to raise; remove `elevationMeters`");
        } else if at != tile.as_dvec2() {
            self.report(path, format!("({}, {}) is no tile; use whole numbers", at.x, at.y));
        } else if !map.set_ground(tile, ground) {
            let message = if tile.min_element() > 0 && (map.size() - tile).min_element() > 1 {
                "a map holds 255 kinds of ground; use fewer heights".into()
            } else {
                format!("({}, {}) cannot change; choose a tile inside the outer ring", at.x, at.y)
            };
            self.report(path, message);
        }
    }

    fn effect(&mut self, path: &[Key], effect: &Effect, map: &Map, names: &mut Names) {
        let at = |keys: &[&str]| under(path, keys.iter().map(|&key| key.into()));
        match effect {
            Effect::Announce(text) if text.chars().count() > 2000 => {
                self.report(at(&["announce"]), "is too long; use at most 2000 characters");
            }
            Effect::Announce(_) | Effect::SetStats(_) => {}
            Effect::SetTile(change)
                if change.site.point().is_some() && change.site.place.is_none() => {}
            Effect::SetTile(change) => {
                self.site(map, at(&["setTile"]), &change.site, Footing::Anything)
            }
            Effect::SpawnBot(bot) => {
                let is_half_placed = bot.site.place.is_none() && bot.site.point().is_none();
                let needs_site = bot.site.is_given()
                    || bot.class.is_some()
                    || bot.facing_degrees.or(bot.energy).is_some();
                if is_half_placed && needs_site {
                    let message = "give it both `x` and `y` or a `place`, or leave it to a spawn";
                    self.report(at(&["spawnBot"]), message);
                } else if needs_site {
                    self.site(map, at(&["spawnBot"]), &bot.site, Footing::Floor);
                }
                self.class(at(&["spawnBot", "class"]), bot.class.as_ref());
                self.team_name(at(&["spawnBot", "team"]), bot.team.as_ref());
                names.teams.extend(bot.team.clone());
            }
            Effect::SpawnObject(object) => {
                self.site(map, at(&["spawnObject"]), &object.site, Footing::Floor);
                self.team_name(at(&["spawnObject", "team"]), object.team.as_ref());
                self.flag_team(at(&["spawnObject", "team"]), object);
                let id = id_before_draw(object, names.used_ids.len());
                self.id(at(&["spawnObject", "id"]), &id, !names.used_ids.contains(&id));
                names.add_object(object);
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
                if signal.place.is_some() {
                    self.site(map, at(&["signal"]), &signal.site(), Footing::Anything);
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
        if let Some(name) = self.options(&path, name).iter().find(|name| !known.contains(name)) {
            let known: std::collections::BTreeSet<_> = known.iter().map(|name| &**name).collect();
            self.report(path, unknown(what, name, known.iter().copied()));
        }
    }
}
