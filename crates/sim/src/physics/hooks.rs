//! What rapier is told about each possible contact: whether the two collide at all, given their
//! heights, and the exact shape of a contact with the terrain.

use rapier2d::prelude::*;
use serde::{Deserialize, Serialize};
use tickpit_arena::Map;
use tickpit_geometry::{DVec2, tile_at};

use super::{narrow, widen};
use crate::body::{BodyId, heights_meet};

/// Set in the user data of an outline, whose low bits are its level. A body's user data is the
/// index of its slot.
pub(super) const OUTLINE: u128 = 1 << 64;

/// Rapier slows a body that would reach a contact within this many ticks.
const LOOKAHEAD_TICKS: f64 = 1.3;

const EPSILON_METERS: f64 = 1e-3;

/// What the hooks need to know of a body.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Slot {
    pub id: BodyId,
    pub level: usize,
    pub z: f64,
    pub footing_z: f64,
    /// How far the body would move in this tick if nothing touched it.
    pub travel: DVec2,
    pub radius_meters: f64,
    pub overhang_meters: f64,
    /// Whether the body is near nothing. If so, rapier still has it at the position where it was
    /// last near something.
    pub is_parked: bool,
}

pub(super) fn slot_of<'a>(slots: &'a [Slot], collider: &Collider) -> Option<&'a Slot> {
    (collider.user_data & OUTLINE == 0).then(|| &slots[collider.user_data as usize])
}

pub(super) struct Hooks<'a> {
    pub map: &'a Map,
    pub origin: DVec2,
    pub slots: &'a [Slot],
    /// The level above every floor, whose outline is of the walls alone.
    pub top_level: usize,
}

/// A contact with an outline, in map coordinates.
struct TerrainContact {
    point: DVec2,
    /// Points from the outline to the body.
    outward: DVec2,
    /// Negative for an overlap.
    gap_meters: f64,
    is_corner: bool,
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let (one, other) = (&pair.colliders[pair.collider1], &pair.colliders[pair.collider2]);
        // A body that overlaps a ledge also collides with the outline of the walls alone, since
        // walls must still push it.
        let is_stopped_by = |body: &Slot, outline: &Collider| {
            let level = level_of(outline);
            level == body.level || (level == self.top_level && body.overhang_meters > 0.0)
        };
        let collides = match (slot_of(self.slots, one), slot_of(self.slots, other)) {
            (Some(body), _) | (_, Some(body)) if body.is_parked => false,
            (Some(one), Some(other)) => heights_meet(one.z, other.z),
            (Some(body), None) => is_stopped_by(body, other),
            (None, Some(body)) => is_stopped_by(body, one),
            (None, None) => false,
        };
        collides.then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }

    /// Called for contacts between a body and an outline.
    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        let (one, other) = (&pair.colliders[pair.collider1], &pair.colliders[pair.collider2]);
        let body_is_first = slot_of(self.slots, one).is_some();
        let (disc, outline) = if body_is_first { (one, other) } else { (other, one) };
        let (Some(body), Some(manifold)) = (slot_of(self.slots, disc), pair.rigid_mut()) else {
            return;
        };
        let centre = widen(disc.translation()) + self.origin;
        manifold.solver_contacts.retain(|contact| {
            let on_outline = if body_is_first { contact.anchor2 } else { contact.anchor1 };
            let found =
                TerrainContact::exact(centre, widen(on_outline) + self.origin, body.radius_meters);
            let Some(touch) =
                found.and_then(|touch| self.adjust_contact(touch, body, level_of(outline)))
            else {
                return false;
            };
            let on_outline = narrow(touch.point - self.origin);
            let on_body = narrow(centre - self.origin - touch.outward * body.radius_meters);
            (contact.anchor1, contact.anchor2, *manifold.normal) = if body_is_first {
                (on_body, on_outline, narrow(-touch.outward))
            } else {
                (on_outline, on_body, narrow(touch.outward))
            };
            contact.dist = touch.gap_meters as f32;
            true
        });
    }
}

fn level_of(outline: &Collider) -> usize {
    (outline.user_data & !OUTLINE) as usize
}

impl TerrainContact {
    /// Puts rapier's contact point back on the grid. Its rounding depends on which way the segment
    /// runs, and would make one side of a mirrored map play differently from the other.
    fn exact(centre: DVec2, rough: DVec2, radius_meters: f64) -> Option<Self> {
        let away = (centre - rough).abs();
        let on_grid = rough.floor() + 0.5;
        let is_corner = away.min_element() > 1e-4 && rough.distance(on_grid) < EPSILON_METERS;
        let point = match (is_corner, away.x > away.y) {
            (true, _) => on_grid,
            (false, true) => centre.with_x(on_grid.x),
            (false, false) => centre.with_y(on_grid.y),
        };
        // A centre exactly on the edge does not show which way is out.
        let distance =
            Some(centre.distance(point)).filter(|&distance| distance > EPSILON_METERS)?;
        let outward = (centre - point) / distance;
        Some(Self { point, outward, gap_meters: distance - radius_meters, is_corner })
    }
}

impl Hooks<'_> {
    /// The contact as the solver should have it, or none if it would only do harm.
    fn adjust_contact(
        &self,
        mut touch: TerrainContact,
        body: &Slot,
        level: usize,
    ) -> Option<TerrainContact> {
        let walls_only = level == self.top_level;
        let footing_z = if walls_only { f64::MAX } else { body.footing_z };
        if touch.is_corner && self.is_shielded(&touch, footing_z) {
            return None;
        }
        let approach = -body.travel.dot(touch.outward);
        // Slowed a tick early, the body would hit the wall softer than it should.
        let comes_next_tick = (approach..approach * LOOKAHEAD_TICKS).contains(&touch.gap_meters);
        // Rapier treats a corner as a wall across the path, and would deflect a body that just
        // misses the corner.
        let sideways = body.travel.normalize_or_zero().perp_dot(touch.outward).abs();
        let misses = sideways * (body.radius_meters + touch.gap_meters)
            > body.radius_meters - EPSILON_METERS;
        let passes_by = touch.is_corner && misses && (0.0..approach).contains(&touch.gap_meters);
        if (comes_next_tick && approach > EPSILON_METERS) || passes_by {
            return None;
        }
        if !walls_only && touch.gap_meters < 0.0 {
            touch.gap_meters = (touch.gap_meters + body.overhang_meters).min(0.0);
        }
        Some(touch)
    }

    /// Whether a face of the outline stands between a segment's end and the body. Such a contact
    /// would kick a body that slides along that face as it nears the end.
    fn is_shielded(&self, corner: &TerrainContact, footing_z: f64) -> bool {
        let half = 0.5 * corner.outward.signum();
        let around = [half, half.with_x(-half.x), half.with_y(-half.y)];
        around
            .iter()
            .any(|&offset| self.map.ground(tile_at(corner.point + offset)).stops_body_at(footing_z))
    }
}
