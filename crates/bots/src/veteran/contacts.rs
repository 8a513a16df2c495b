//! The enemies that the unit knows of, in sight or not, and how each has moved.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use tickpit_geometry::{DVec2, direction, first_blocked, tile_at};
use tickpit_protocol::{NoticeKind, Player};

use crate::sense::Sense;

const MAX_SAMPLES: usize = 80;

/// Only the latest are remembered, which bounds the work in a crowd.
const MAX_CONTACTS: usize = 8;

/// An enemy is taken to keep its course for this long after it was last seen.
const COAST_SECONDS: f64 = 0.8;

/// A sighting is good enough to fire at for this long.
const CURRENT_SECONDS: f64 = 0.55;

const FORGET_SECONDS: f64 = 12.0;

/// The id of a contact that is known only from its shots.
const UNKNOWN: &str = "";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sample {
    pub seconds: f64,
    pub position: DVec2,
    pub velocity: DVec2,
    /// Across the unit's line of sight to it.
    pub across: DVec2,
    /// Whether the unit fired at it then.
    pub was_fired_at: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Contact {
    pub id: Arc<str>,
    /// The rest is as it was at this time.
    pub seconds: f64,
    pub position: DVec2,
    pub velocity: DVec2,
    pub z: f64,
    /// Known only while it is in sight.
    pub torso_degrees: Option<f64>,
    pub is_shielded: bool,
    pub is_towing: bool,
    pub radius_meters: f64,
    pub shot_speed: f64,
    /// False once the unit has looked where it should be, or has seen its corpse.
    pub is_placed: bool,
    pub samples: VecDeque<Sample>,
}

impl Contact {
    pub fn position_at(&self, seconds: f64) -> DVec2 {
        self.position + self.velocity * (seconds - self.seconds).clamp(0.0, COAST_SECONDS)
    }

    pub fn is_in_sight(&self, sense: &Sense<'_>) -> bool {
        self.torso_degrees.is_some() && self.seconds == sense.now_seconds
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Contacts(BTreeMap<Arc<str>, Contact>);

impl Contacts {
    /// Call it at every decision.
    pub fn look(&mut self, sense: &Sense<'_>) {
        let (seen, now) = (sense.observation, sense.now_seconds);
        let mut enemies: Vec<_> =
            seen.visible_players.iter().filter(|it| sense.is_enemy(&it.player)).collect();
        enemies.sort_by(|a, b| a.distance_meters.total_cmp(&b.distance_meters));
        enemies.iter().take(MAX_CONTACTS).for_each(|it| self.see(sense, &it.player));
        let fallen = seen.notices.iter().filter_map(|notice| match &notice.kind {
            NoticeKind::PlayerDown { player_id, .. } => Some(player_id),
            _ => None,
        });
        let fallen: Vec<_> = fallen.chain(seen.visible_corpses.iter().map(|it| &it.id)).collect();
        for contact in self.0.values_mut().filter(|contact| contact.seconds < now) {
            let at = contact.position_at(now);
            let is_gone = now - contact.seconds > 1.5
                && at.distance(sense.position()) < 2.5
                && sense.has_in_view(at);
            contact.is_placed &= !is_gone
                && !fallen.contains(&&contact.id)
                && now - contact.seconds < FORGET_SECONDS;
        }
        if enemies.is_empty() {
            self.guess_from_shots(sense);
        } else {
            self.0.remove(UNKNOWN);
        }
        while self.0.len() > MAX_CONTACTS {
            let oldest = self.0.values().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
            oldest.map(|it| it.id.clone()).map(|id| self.0.remove(&id));
        }
    }

    fn see(&mut self, sense: &Sense<'_>, enemy: &Player) {
        let (position, velocity) = (enemy.position.xy(), enemy.velocity.xy());
        let contact = self.place(sense, &enemy.id, position, velocity, sense.now_seconds);
        let stats = sense.baseline.stats_of(enemy.team.as_ref(), enemy.class.as_ref());
        contact.shot_speed = stats.projectile_speed_meters_per_second;
        (contact.z, contact.radius_meters) = (enemy.position.z, enemy.body_radius_meters);
        (contact.is_shielded, contact.is_towing) = (enemy.shielded, enemy.towing_id.is_some());
        contact.torso_degrees = Some(enemy.torso_facing_degrees);
        let across = (position - sense.position()).normalize_or(DVec2::X).perp();
        contact.samples.push_back(Sample {
            seconds: sense.now_seconds,
            position,
            velocity,
            across,
            was_fired_at: false,
        });
        if contact.samples.len() > MAX_SAMPLES {
            contact.samples.pop_front();
        }
    }

    /// Takes in a teammate's sighting, unless the unit has a later one.
    pub fn hear(
        &mut self,
        sense: &Sense<'_>,
        id: &Arc<str>,
        position: DVec2,
        velocity: DVec2,
        seconds: f64,
    ) {
        if self.0.get(id).is_none_or(|known| known.seconds < seconds) {
            self.place(sense, id, position, velocity, seconds);
        }
    }

    fn place(
        &mut self,
        sense: &Sense<'_>,
        id: &Arc<str>,
        position: DVec2,
        velocity: DVec2,
        seconds: f64,
    ) -> &mut Contact {
        let contact = self.0.entry(id.clone()).or_insert_with(|| Contact {
            id: id.clone(),
            radius_meters: sense.stats.body_radius_meters,
            shot_speed: sense.stats.projectile_speed_meters_per_second,
            ..Contact::default()
        });
        (contact.position, contact.velocity, contact.seconds) = (position, velocity, seconds);
        contact.z =
            sense.map.ground(tile_at(position)).map_or(0.0, |ground| ground.elevation_meters);
        (contact.is_placed, contact.torso_degrees) = (true, None);
        contact
    }

    /// A hit from something unseen gives a direction, and no range.
    fn guess_from_shots(&mut self, sense: &Sense<'_>) {
        let Some(degrees) = sense.threat_degrees() else { return };
        let (here, way) = (sense.position(), direction(degrees) * 8.0);
        let is_solid = |tile| sense.map.terrain(tile).is_some_and(|it| it.is_solid());
        let share = first_blocked(here, here + way, is_solid).unwrap_or(1.0);
        // It is dated back, so that it is looked for and not fired at.
        let seconds = sense.now_seconds - 2.0 * CURRENT_SECONDS;
        self.place(sense, &UNKNOWN.into(), here + 0.9 * share * way, DVec2::ZERO, seconds);
    }

    pub fn note_shot_at(&mut self, id: &str) {
        let latest = self.0.get_mut(id).and_then(|contact| contact.samples.back_mut());
        latest.into_iter().for_each(|sample| sample.was_fired_at = true);
    }

    pub fn all(&self) -> impl Iterator<Item = &Contact> {
        self.0.values()
    }

    /// Those whose place is known, if only roughly.
    pub fn placed(&self) -> impl Iterator<Item = &Contact> {
        self.all().filter(|contact| contact.is_placed)
    }

    /// Those whose place is known well enough to fire at.
    pub fn current(&self, sense: &Sense<'_>) -> impl Iterator<Item = &Contact> {
        let now = sense.now_seconds;
        self.placed().filter(move |contact| now - contact.seconds <= CURRENT_SECONDS)
    }

    /// The nearest whose place has been known within this many seconds.
    pub fn nearest(&self, sense: &Sense<'_>, within_seconds: f64) -> Option<&Contact> {
        let away = |it: &Contact| it.position_at(sense.now_seconds).distance(sense.position());
        let recent = self.placed().filter(|it| sense.now_seconds - it.seconds <= within_seconds);
        recent.min_by(|a, b| away(a).total_cmp(&away(b)))
    }
}
