//! The zones and bodies that a view lists. Each list is cut to its nearest, so that its length is bounded.

use std::sync::Arc;

use serde_json::json;
use tickpit_geometry::{heading, round_degrees};
use tickpit_protocol::{Observation, Player, Position, Zone, ZoneKind};

use crate::view::{MOST_OF_A_KIND, class_note, motion, place_of, whole_degrees};

/// A stage may be lost in any zone, so more of them are listed.
const MOST_ZONES: usize = 12;

/// The marks of other units, nearest first.
const UNIT_MARKS: &str = "ABCDEF";

pub(crate) struct Thing {
    pub id: Arc<str>,
    pub position: Position,
    name: String,
    details: String,
}

pub(crate) struct List {
    pub kind: &'static str,
    plural: &'static str,
    /// For the map, by row. The last stands for all later rows.
    marks: &'static str,
    most: usize,
    /// Nearest first.
    things: Vec<Thing>,
}

impl List {
    pub fn shown(&self) -> &[Thing] {
        &self.things[..self.things.len().min(self.most)]
    }

    /// Each shown thing's place and mark.
    pub fn marks(&self) -> impl Iterator<Item = (Position, char)> {
        let marks = self.marks.chars().chain(self.marks.chars().last().into_iter().cycle());
        self.shown().iter().map(|thing| thing.position).zip(marks)
    }

    pub fn lines(&self, from: Position) -> impl Iterator<Item = String> {
        let lines = self.shown().iter().zip(self.marks()).map(move |(thing, (at, mark))| {
            let away = at.xy() - from.xy();
            let (meters, degrees) =
                (away.length(), (round_degrees(heading(away)) * 10.0).round() / 10.0 % 360.0);
            let Thing { name, details, .. } = thing;
            format!(
                "{mark} {name} at {}, {meters:.1} m off at heading {degrees:.1}{details}",
                place_of(at)
            )
        });
        let more = self.things.len().saturating_sub(self.most);
        lines.chain((more > 0).then(|| format!("and {more} more {}, further off", self.plural)))
    }
}

pub(crate) fn enemies(seen: &Observation) -> impl Iterator<Item = &Player> {
    let players = seen.visible_players.iter().map(|it| &it.player);
    players.filter(|it| seen.me.is_foreign(&it.team))
}

fn thing(id: &Arc<str>, position: Position, name: String, details: String) -> Thing {
    Thing { id: Arc::clone(id), position, name, details }
}

fn team_note(team: Option<&Arc<str>>) -> String {
    team.map(|team| format!(", of {}", json!(team))).unwrap_or_default()
}

fn zone(zone: &Zone, role: &str) -> Thing {
    let notes = [
        zone.order.map(|order| format!(", order {order}")),
        Some(team_note(zone.team.as_ref())),
        zone.holder.as_ref().map(|holder| format!(", held by {}", json!(holder))),
    ];
    let notes: String = notes.into_iter().flatten().collect();
    let details = format!(", radius {}{notes}{role}", zone.radius_meters);
    thing(&zone.id, zone.position, format!("{} zone {}", zone.kind, zone.id), details)
}

/// In the order in which they are drawn, so that units cover the rest.
pub(crate) fn lists(seen: &Observation) -> [List; 8] {
    let list = |kind, plural, marks, most, mut things: Vec<Thing>| {
        let away = |thing: &Thing| thing.position.xy().distance(seen.me.position.xy());
        things.sort_by(|a, b| away(a).total_cmp(&away(b)));
        List { kind, plural, marks, most, things }
    };
    let (wanted, in_sight) = (&seen.arena.mode_params.objectives, &seen.arena.world_zones);
    // Stands are many, so they have a line of their own. Only a zone in sight says who holds it.
    let objectives = (wanted.iter().filter(|it| it.kind != ZoneKind::Stand)).map(|it| {
        zone(in_sight.iter().find(|each| each.id == it.id).unwrap_or(it), ", an objective")
    });
    let zones = in_sight
        .iter()
        .filter(|it| wanted.iter().all(|each| each.id != it.id))
        .map(|it| zone(it, ""));
    let objects = seen.visible_objects.iter().map(|it| {
        let energy = it.energy.map(|energy| format!(", holding {energy:.0} energy"));
        let (team, energy) = (team_note(it.team.as_ref()), energy.unwrap_or_default());
        let details = format!("{team}, {}{energy}", motion(it.velocity));
        thing(&it.id, it.position, format!("{} {}", it.kind, it.id), details)
    });
    let corpses = (seen.visible_corpses.iter()).map(|it| {
        thing(&it.id, it.position, format!("corpse {}", it.id), team_note(it.team.as_ref()))
    });
    let drones = (seen.visible_drones.iter()).map(|it| {
        thing(&it.id, it.position, format!("{} of {}", it.id, it.owner_id), String::new())
    });
    let shots = (seen.visible_projectiles.iter().filter(|shot| !shot.own))
        .map(|it| thing(&it.id, it.position, "shot".into(), format!(", {}", motion(it.velocity))));
    let mates = seen.teammates.iter().map(|it| {
        let details = format!("{}, energy {:.0}", class_note(it.class.as_ref()), it.energy_reserve);
        thing(&it.id, it.position, format!("teammate {} {}", it.id, json!(it.gaii)), details)
    });
    let enemies = enemies(seen).map(|it| {
        let (class, shield) =
            (class_note(it.class.as_ref()), if it.shielded { ", shielded" } else { "" });
        let details = format!(
            "{class}, {}, torso {:.0}{shield}",
            motion(it.velocity),
            whole_degrees(it.torso_facing_degrees)
        );
        thing(&it.id, it.position, format!("enemy {} {}", it.id, json!(it.gaii)), details)
    });
    [
        list("objective", "objectives", "Z", MOST_ZONES, objectives.collect()),
        list("zone", "zones", "z", MOST_ZONES, zones.collect()),
        list("object", "objects", "O", MOST_OF_A_KIND, objects.collect()),
        list("corpse", "corpses", "X", MOST_OF_A_KIND, corpses.collect()),
        list("drone", "drones", "^", MOST_OF_A_KIND, drones.collect()),
        list("shot", "shots", "*", MOST_OF_A_KIND, shots.collect()),
        list("teammate", "teammates", "T", MOST_OF_A_KIND, mates.collect()),
        list("enemy", "enemies", UNIT_MARKS, UNIT_MARKS.len(), enemies.collect()),
    ]
}
