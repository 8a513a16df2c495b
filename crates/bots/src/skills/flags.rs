//! What a player knows of where the flags are, in `capture`.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use tickpit_geometry::DVec2;
use tickpit_protocol::{FlagState, FlagStatus, Zone, ZoneKind, seconds};

use crate::sense::Sense;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FlagWatch(BTreeMap<Arc<str>, Trail>);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Trail {
    state: Option<FlagState>,
    /// What the other sides had scored, which rises when this flag is captured.
    captures: f64,
    /// When it last went back. What is known from before then is out of date.
    since_seconds: f64,
    /// The stand that it is on, or goes back to.
    stand: Option<DVec2>,
    /// Where it was last known to be, and when.
    seen: Option<(DVec2, f64)>,
    empty_stands: BTreeSet<Arc<str>>,
}

/// The nearest base of the unit's team.
pub(crate) fn own_base<'a>(sense: &Sense<'a>) -> Option<&'a Zone> {
    let away = |zone: &Zone| zone.position.xy().distance(sense.position());
    let bases = sense.memory.zones_of(ZoneKind::Base).filter(|base| base.team == sense.me().team);
    bases.min_by(|a, b| away(a).total_cmp(&away(b)))
}

/// Where a flag may be when it is home: on its team's stands, or else in its base.
fn stands<'a>(sense: &Sense<'a>, flag: &FlagStatus) -> impl Iterator<Item = &'a Zone> + use<'a> {
    let (team, memory) = (Some(flag.team.clone()), sense.memory);
    let has_stands = memory.zones_of(ZoneKind::Stand).any(|zone| zone.team == team);
    let kind = if has_stands { ZoneKind::Stand } else { ZoneKind::Base };
    memory.zones_of(kind).filter(move |zone| zone.team == team)
}

impl FlagWatch {
    /// Call it at every decision.
    pub fn look(&mut self, sense: &Sense<'_>) {
        let (seen, now) = (sense.observation, sense.now_seconds);
        for flag in &sense.params().flags {
            let trail = self.0.entry(flag.id.clone()).or_default();
            let others = sense.params().side_scores.iter().filter(|(side, _)| **side != flag.team);
            let captures = others.map(|(_, score)| score).sum();
            if std::mem::replace(&mut trail.captures, captures) != captures {
                let left = stands(sense, flag).filter(|it| Some(it.position.xy()) == trail.stand);
                let empty_stands = left.map(|it| it.id.clone()).collect();
                *trail = Trail { captures, since_seconds: now, empty_stands, ..Trail::default() };
            }
            let earlier = trail.state.replace(flag.state);
            if flag.state == FlagState::Home && earlier.is_some_and(|it| it != FlagState::Home) {
                (trail.seen, trail.since_seconds) = (None, now);
            }
            let beacons = sense.signals.iter().filter(|signal| signal.from_id == flag.id);
            let beacons = beacons.filter_map(|it| Some((it.position?.xy(), seconds(it.tick))));
            let in_sight = seen.visible_objects.iter().find(|object| object.id == flag.id);
            for (at, when) in beacons.chain(in_sight.map(|it| (it.position.xy(), now))) {
                self.hear(sense, flag, at, when);
            }
            let Some(trail) = self.0.get_mut(&flag.id).filter(|_| in_sight.is_none()) else {
                continue;
            };
            trail
                .seen
                .take_if(|(at, _)| at.distance(sense.position()) < 2.0 && sense.has_in_view(*at));
            if flag.state == FlagState::Home {
                let in_view = |it: &&Zone| {
                    let is_listed = seen.arena.world_zones.iter().any(|zone| zone.id == it.id);
                    let at = it.position.xy();
                    is_listed
                        && (at.distance(sense.position()) > it.radius_meters
                            || sense.has_in_view(at))
                };
                for stand in stands(sense, flag).filter(in_view) {
                    trail.stand.take_if(|at| *at == stand.position.xy());
                    trail.empty_stands.insert(stand.id.clone());
                }
            }
            if stands(sense, flag).all(|stand| trail.empty_stands.contains(&stand.id)) {
                trail.empty_stands.clear();
            }
        }
    }

    /// Notes where a flag was at some time.
    pub fn hear(&mut self, sense: &Sense<'_>, flag: &FlagStatus, at: DVec2, when_seconds: f64) {
        let Some(trail) = self.0.get_mut(&flag.id) else { return };
        if when_seconds >= trail.seen.map_or(trail.since_seconds, |(_, known)| known) {
            trail.seen = Some((at, when_seconds));
            let under =
                stands(sense, flag).map(|it| it.position.xy()).find(|it| it.distance(at) < 1.5);
            trail.stand = under.filter(|_| flag.state == FlagState::Home).or(trail.stand);
        }
    }

    /// Notes that a teammate has found a stand empty.
    pub fn hear_empty(&mut self, flag: &FlagStatus, stand: &Zone, when_seconds: f64) {
        let trail = self.0.get_mut(&flag.id).filter(|trail| when_seconds > trail.since_seconds);
        trail.into_iter().for_each(|trail| _ = trail.empty_stands.insert(stand.id.clone()));
    }

    /// Where the flag was last known to be, and when.
    pub fn last_seen(&self, flag: &FlagStatus) -> Option<(DVec2, f64)> {
        self.0.get(&flag.id)?.seen
    }

    /// Where the flag probably is.
    pub fn place_of(&self, flag: &FlagStatus) -> Option<DVec2> {
        let trail = self.0.get(&flag.id)?;
        trail.seen.map(|(at, _)| at).or(trail.stand.filter(|_| flag.state == FlagState::Home))
    }

    pub fn empty_stands(&self, flag: &FlagStatus) -> impl Iterator<Item = &Arc<str>> {
        self.0.get(&flag.id).into_iter().flat_map(|trail| &trail.empty_stands)
    }

    /// The stands that the flag may be on.
    pub fn unsearched<'a>(
        &'a self,
        sense: &Sense<'a>,
        flag: &'a FlagStatus,
    ) -> impl Iterator<Item = &'a Zone> {
        stands(sense, flag).filter(|stand| self.empty_stands(flag).all(|id| *id != stand.id))
    }
}
