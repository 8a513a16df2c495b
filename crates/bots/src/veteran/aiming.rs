//! Where to aim: at where the target has gone before, from states like its present one.
//!
//! Each past sighting says how far the target then strayed from a straight course while a shot would have
//! flown. The most common stray gives the aim, and how common it is gives the chance of a hit.

use tickpit_geometry::{DVec2, first_blocked, heading, tile_at, turn_between};

use super::contacts::{Contact, Contacts, Sample};
use crate::sense::Sense;

// What is assumed counts as this many sightings: that the target keeps its course, and each other stray.
const STRAIGHT_PRIOR: f64 = 0.15;
const STRAY_PRIOR: f64 = 0.04;

/// A target may move otherwise when it is not fired at, so such a sighting counts for less.
const UNDISTURBED_WEIGHT: f64 = 0.35;

/// A sighting this old counts for half.
const HALF_WEIGHT_SECONDS: f64 = 10.0;

/// Strays are counted in this many bins on each side of none.
const HALF_BINS: usize = 30;
const BIN_METERS: f64 = 0.1;

/// Two sightings further apart than this are not one stretch of movement.
const MAX_SAMPLE_GAP_SECONDS: f64 = 0.55;

pub(super) struct Solution {
    pub heading_degrees: f64,
    pub hit_chance: f64,
    /// Until the torso has turned to the heading.
    pub turn_seconds: f64,
    pub muzzle: DVec2,
    pub impact: DVec2,
}

/// Whether the ground lets a shot from this height through.
pub(super) fn has_line_of_fire(sense: &Sense<'_>, from: DVec2, z: f64, to: DVec2) -> bool {
    let stops = |tile| sense.map.ground(tile).is_some_and(|ground| ground.stops_shot_from(z));
    !stops(tile_at(to)) && first_blocked(from, to, stops).is_none()
}

/// `own_velocity` is what the unit's new move asks for.
pub(super) fn solve(
    sense: &Sense<'_>,
    contacts: &Contacts,
    target: &Contact,
    own_velocity: DVec2,
) -> Solution {
    let (me, stats, here) = (sense.me(), sense.stats, sense.position());
    let age = sense.now_seconds - target.seconds;
    let lead = |stray: DVec2| {
        let (mut muzzle, mut impact, mut turning, mut seconds) = (here, target.position, 0.0, 0.0);
        for _ in 0..3 {
            turning = turn_between(me.torso_facing_degrees, heading(impact - muzzle)).abs()
                / stats.max_aim_degrees_per_second;
            let change = (own_velocity - me.velocity.xy())
                .clamp_length_max(stats.max_acceleration * turning);
            muzzle = here + (me.velocity.xy() + 0.5 * change) * turning;
            let flight = (impact.distance(muzzle) - target.radius_meters).max(0.0)
                / stats.projectile_speed_meters_per_second;
            seconds = age + turning + flight;
            impact = target.position + target.velocity * seconds + stray;
        }
        (muzzle, impact, turning, seconds)
    };
    let (.., seconds) = lead(DVec2::ZERO);
    let across = leaning((target.position - here).normalize_or(DVec2::X).perp(), target.velocity);
    let (stray, hit_chance) = likeliest_stray(sense, contacts, target, across, seconds);
    let (muzzle, impact, turn_seconds, _) = lead(across * stray);
    Solution { heading_degrees: heading(impact - muzzle), hit_chance, turn_seconds, muzzle, impact }
}

/// The axis, turned the way that the target moves along it, so that left and right teach the same lesson.
fn leaning(axis: DVec2, velocity: DVec2) -> DVec2 {
    if axis.dot(velocity) < 0.0 { -axis } else { axis }
}

fn likeliest_stray(
    sense: &Sense<'_>,
    contacts: &Contacts,
    target: &Contact,
    across: DVec2,
    seconds: f64,
) -> (f64, f64) {
    let mut bins = [0.0; 2 * HALF_BINS + 1];
    let mut count = |stray: f64, weight: f64| {
        let bin = (stray / BIN_METERS).round() + HALF_BINS as f64;
        bins[bin.clamp(0.0, 2.0 * HALF_BINS as f64) as usize] += weight;
    };
    // With nothing learnt, the target keeps its course or strays as far as its motor lets it.
    let (speed, stats) = (target.velocity.dot(across), sense.stats);
    let reach = 0.5 * stats.max_acceleration * seconds * seconds;
    let onward = reach.min((stats.max_speed_meters_per_second - speed).max(0.0) * seconds);
    count(0.0, STRAIGHT_PRIOR);
    (0..=8).for_each(|part| count(-reach + (reach + onward) * f64::from(part) / 8.0, STRAY_PRIOR));

    let latest = target.samples.len().checked_sub(1).filter(|_| target.is_in_sight(sense));
    let swerve = latest.map_or(0.0, |index| swerve_at(target, index, across));
    for contact in contacts.all() {
        let kinship = if contact.id == target.id { 1.0 } else { 0.4 };
        for (index, sample) in contact.samples.iter().enumerate() {
            let Some(later) = position_after(contact, index, seconds) else { continue };
            let axis = leaning(sample.across, sample.velocity);
            let unlike = (
                sample.velocity.dot(axis) - speed,
                (swerve_at(contact, index, axis) - swerve) * 0.7,
            );
            let likeness = 1.0 / (1.0 + unlike.0 * unlike.0 + unlike.1 * unlike.1);
            let under_fire = if sample.was_fired_at { 1.0 } else { UNDISTURBED_WEIGHT };
            let recency = 1.0 / (1.0 + (sense.now_seconds - sample.seconds) / HALF_WEIGHT_SECONDS);
            let stray = (later - sample.position - sample.velocity * seconds).dot(axis);
            count(stray, kinship * likeness * likeness * under_fire * recency);
        }
    }

    let width = ((target.radius_meters / BIN_METERS).round() as usize).clamp(1, HALF_BINS);
    // Strays near the middle of the body count a little more, which centres the aim among equals.
    let rate = |centre: usize| {
        let window = bins[centre - width..=centre + width].iter().zip(0..);
        let weigh = |(weight, place): (&f64, usize)| {
            let off = place.abs_diff(width);
            weight * if off == width { 0.5 } else { 1.0 - 0.02 * off as f64 }
        };
        window.map(weigh).sum::<f64>()
    };
    let rated = (width..bins.len() - width).map(|centre| (centre, rate(centre)));
    let (centre, weight) = rated.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((HALF_BINS, 0.0));
    ((centre as f64 - HALF_BINS as f64) * BIN_METERS, weight / bins.iter().sum::<f64>())
}

/// How its velocity along the axis had changed since the sighting before.
fn swerve_at(contact: &Contact, index: usize, axis: DVec2) -> f64 {
    let (now, before) = (contact.samples[index], contact.samples[index.saturating_sub(1)]);
    let is_one_stretch = now.seconds - before.seconds <= MAX_SAMPLE_GAP_SECONDS;
    if is_one_stretch { (now.velocity - before.velocity).dot(axis) } else { 0.0 }
}

/// Where it was this long after a sighting, if it was watched until then.
fn position_after(contact: &Contact, index: usize, seconds: f64) -> Option<DVec2> {
    let mut from: Sample = contact.samples[index];
    let when = from.seconds + seconds;
    for &to in contact.samples.range(index + 1..) {
        let gap = to.seconds - from.seconds;
        if gap > MAX_SAMPLE_GAP_SECONDS {
            return None;
        }
        if to.seconds >= when {
            let (part, elapsed) = ((when - from.seconds) / gap.max(1e-9), when - from.seconds);
            let bend = to.position - from.position - from.velocity * gap;
            return Some(from.position + from.velocity * elapsed + bend * part * part);
        }
        from = to;
    }
    None
}
