//! Checks that the arena has the objectives that its mode needs, and that players can reach them.

use std::sync::Arc;

use tickpit_geometry::{DVec2, IVec2, rectangle, tile_at};
use tickpit_protocol::{ObjectKind, Terrain, ZoneKind};
use tickpit_text::quote;

use super::{Check, field};
use crate::{Layout, Map, Needs};

/// The tiles that can be reached from some spawn, in any state that the stages give the map.
pub(super) struct ReachableTiles(Vec<bool>);

impl ReachableTiles {
    pub fn of(layout: &Layout) -> Self {
        let mut reach = Self(vec![false; layout.map.tile_count()]);
        let starts = layout.spawns.iter().map(|spawn| tile_at(spawn.position()));
        let starts =
            if layout.spawns.is_empty() { layout.map.largest_area() } else { starts.collect() };
        for index in starts.into_iter().filter_map(|tile| layout.map.index(tile)) {
            reach.0[index] = true;
        }
        reach.extend(&layout.map);
        reach
    }

    pub fn extend(&mut self, map: &Map) {
        let starts =
            map.tiles().zip(&self.0).filter(|&(tile, &reached)| reached && map.is_standable(tile));
        let distances = map.distances_from(starts.map(|(tile, _)| tile));
        self.0
            .iter_mut()
            .zip(distances)
            .for_each(|(reached, distance)| *reached |= distance != u32::MAX);
    }

    fn comes_within(&self, map: &Map, at: DVec2, meters: f64) -> bool {
        let (first, last) = (tile_at(at - meters), tile_at(at + meters).min(map.size()));
        rectangle(first.max(IVec2::ZERO), last).any(|tile| {
            map.index(tile).is_some_and(|index| self.0[index])
                && (tile == tile_at(at) || tile.as_dvec2().distance(at) <= meters)
        })
    }
}

impl Check<'_> {
    pub(super) fn mode(&mut self, layout: &Layout) {
        let (file, mode) = (self.file, self.file.mode.unwrap_or_default());
        let needs = Needs::of(mode);
        for key in file.mode_params.given().filter(|key| !needs.settings.contains(key)) {
            let message =
                format!("the mode `{mode}` has no such setting; remove it, or change `mode`");
            self.report(["modeParams".into(), key.into()], message);
        }
        self.checkpoints();
        self.kick_off(layout, needs);
        // In a scenario the stages define the objectives, and may spawn whatever those need.
        if !file.stages.is_empty() {
            return;
        }
        if let Some(kind) =
            needs.zone.filter(|&kind| layout.zones.iter().all(|zone| zone.kind != kind))
        {
            self.report(
                ["mode".into()],
                format!("`{mode}` is played for zones of kind `{kind}`; add one to `zones`"),
            );
        }
        if !needs.is_team_game {
            return;
        }
        if let Some(kind) =
            needs.object.filter(|&kind| layout.objects.iter().all(|object| object.kind != kind))
        {
            self.report(
                ["mode".into()],
                format!("`{mode}` is played with a `{kind}`; add one to `objects`"),
            );
        }
        let has_base = |team: &Arc<str>| {
            let mut bases = layout.zones.iter().filter(|zone| zone.kind == ZoneKind::Base);
            bases.any(|zone| zone.team.as_ref().is_none_or(|owner| owner == team))
        };
        if let Some(team) =
            file.teams().iter().find(|team| needs.zone == Some(ZoneKind::Base) && !has_base(team))
        {
            let message = format!("{} has nowhere to bring a flag; give it a `base`", quote(team));
            self.report(["zones".into()], message);
        }
        for (index, zone) in file.zones.iter().enumerate() {
            if [needs.zone, needs.other_zone].contains(&Some(zone.kind)) && zone.team.is_none() {
                self.report(
                    field("zones", index, "team"),
                    "is missing; name the team that defends it",
                );
            }
        }
    }

    fn checkpoints(&mut self) {
        let zones = self.file.zones.iter().enumerate();
        let checkpoints = zones.filter(|(_, zone)| zone.kind == ZoneKind::Checkpoint);
        if checkpoints.clone().any(|(_, zone)| zone.order.is_some()) {
            for (index, _) in checkpoints.filter(|(_, zone)| zone.order.is_none()) {
                self.report(
                    field("zones", index, "order"),
                    "is missing; give every checkpoint one, or none of them",
                );
            }
        }
    }

    /// A ball that starts in a goal would score on every tick, and so would a flag in another's base.
    fn kick_off(&mut self, layout: &Layout, needs: Needs) {
        let Some(kind) = needs.zone.filter(|_| needs.is_team_game) else { return };
        let scores = |at: DVec2, team: &Option<Arc<str>>| {
            layout.zones.iter().any(|zone| {
                let is_own = needs.object == Some(ObjectKind::Flag) && zone.team == *team;
                zone.kind == kind && !is_own && zone.position().distance(at) <= zone.radius_meters()
            })
        };
        for (index, object) in layout.objects.iter().enumerate() {
            if Some(object.kind) != needs.object || !scores(object.position(), &object.team) {
                continue;
            }
            if index < self.file.objects.len() {
                let message = format!("starts inside a {kind}; move it out");
                self.report(["objects".into(), index.into()], message);
            } else if object.kind == ObjectKind::Flag {
                let id = quote(&object.id());
                let message = format!("{id} starts inside another team's base; move them apart");
                self.report(["zones".into()], message);
            }
        }
        let zones = layout.zones.iter().enumerate();
        for (index, zone) in zones.filter(|(_, zone)| Some(zone.kind) == needs.other_zone) {
            let path = ["zones".into(), index.into()];
            if scores(zone.position(), &zone.team) {
                self.report(path, format!("is inside another team's {kind}; move it out"));
            } else if layout.map.ground(tile_at(zone.position())).terrain == Terrain::Gap {
                self.report(
                    path,
                    "is over a gap, where a flag would fall; move it onto a floor tile",
                );
            }
        }
    }

    pub(super) fn objectives(&mut self, layout: &Layout, reach: &ReachableTiles) {
        let (file, map) = (self.file, &layout.map);
        if !reach.0.contains(&true) {
            return;
        }
        let needs = Needs::of(file.mode.unwrap_or_default());
        let goals: Vec<_> = layout.stages.iter().flat_map(|stage| stage.win.goals()).collect();
        for (index, zone) in layout.zones.iter().enumerate().take(file.zones.len()) {
            let id = zone.id(index);
            let is_goal = goals.iter().any(|goal| goal.zone() == Some(&id));
            let is_in_a_wall = map.ground(tile_at(zone.position())).terrain.is_solid();
            if (is_goal || zone.kind != ZoneKind::Marker)
                && !is_in_a_wall
                && !reach.comes_within(map, zone.position(), zone.radius_meters())
            {
                self.report(
                    ["zones".into(), index.into()],
                    "no spawn has a way to this zone; open a path or move it",
                );
            }
        }
        for (index, object) in layout.objects.iter().enumerate().take(file.objects.len()) {
            let id = object.id();
            let is_goal = goals.iter().any(|goal| goal.body() == Some(&id));
            let is_prize = needs.object.is_some()
                && !matches!(object.kind, ObjectKind::Crate | ObjectKind::Corpse);
            let has_floor = map.is_standable(tile_at(object.position()));
            if (is_goal || is_prize)
                && has_floor
                && !reach.comes_within(map, object.position(), TOW_REACH_METERS)
            {
                self.report(
                    ["objects".into(), index.into()],
                    "no spawn has a way to this object; open a path or move it",
                );
            }
        }
    }
}

/// Near enough to tow from a neighbouring tile, and too near for a wall to be in between.
const TOW_REACH_METERS: f64 = 1.0;
