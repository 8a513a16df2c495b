//! What a stranger's recording may hold: nothing that the simulation could not run, and no command that
//! breaks the rules.
//!
//! These are not the checks on a new request. Those may get stricter with any release, and a match
//! that was once accepted must verify for good.

use std::sync::LazyLock;

use serde_json::json;
use tickpit_arena::{Arena, Layout};
use tickpit_protocol::{Action, ArenaPatch, input::Shape};

use crate::{Header, JournalError};

// The most that any rules version has allowed. These may widen, and never narrow.
const LEAST_SHOT_ENERGY: f64 = 2.0;
const MAX_ACTIONS: usize = 8;
const MAX_WAYPOINTS: usize = 32;
const MAX_SIGNAL_CHARACTERS: usize = 256;

pub(crate) fn check_header(Header { arena, layout, .. }: &Header) -> Result<(), JournalError> {
    let refusal = |part, mistake| JournalError::unreadable(format!("in its {part}, {mistake}"));
    Arena::check_ranges(arena).map_err(|mistake| refusal("arena", mistake))?;
    layout.iter().try_for_each(Layout::check_ranges).map_err(|mistake| refusal("layout", mistake))
}

pub(crate) fn check_patch(patch: &ArenaPatch) -> Result<(), String> {
    static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<ArenaPatch>);
    SHAPE.check_stored(&json!(patch)).map_err(|mistake| mistake.to_string())
}

pub(crate) fn check_actions(actions: &[Action]) -> Result<(), String> {
    if !(1..=MAX_ACTIONS).contains(&actions.len()) {
        return Err(format!("it has {} actions", actions.len()));
    }
    for (index, action) in actions.iter().enumerate() {
        let kind = action.action_type();
        if actions[..index].iter().any(|earlier| earlier.action_type() == kind) {
            return Err(format!("it has `{kind}` twice"));
        }
        if !is_allowed(action) {
            return Err(format!("its `{kind}` is out of range"));
        }
    }
    Ok(())
}

fn is_allowed(action: &Action) -> bool {
    let are_amounts = |amounts: &[Option<f64>]| amounts.iter().flatten().all(|&it| it >= 0.0);
    match *action {
        Action::Move {
            heading_degrees,
            ref waypoints,
            speed_meters_per_second,
            duration_seconds,
        } => {
            let has_course = match (heading_degrees, waypoints) {
                (None, None) => speed_meters_per_second == Some(0.0),
                (None, Some(waypoints)) => (1..=MAX_WAYPOINTS).contains(&waypoints.len()),
                (Some(_), waypoints) => waypoints.is_none(),
            };
            has_course && are_amounts(&[speed_meters_per_second, duration_seconds])
        }
        Action::Scan { arc_degrees, range_meters, duration_seconds, heading_degrees: _ } => {
            are_amounts(&[arc_degrees, range_meters, duration_seconds])
        }
        Action::Project { energy_amount } => energy_amount >= LEAST_SHOT_ENERGY,
        Action::Defend { energy_amount, duration_seconds } => {
            are_amounts(&[Some(energy_amount), duration_seconds])
        }
        Action::Siphon { energy_amount, target_id: _ } => energy_amount >= 0.0,
        Action::Kick { power, heading_degrees: _ } => are_amounts(&[power]),
        Action::Signal { ref message, position: _ } => {
            message.chars().count() <= MAX_SIGNAL_CHARACTERS
        }
        Action::Aim { .. }
        | Action::Recover
        | Action::Tow { .. }
        | Action::Hack { .. }
        | Action::Release { .. }
        | Action::Drone { .. }
        | Action::Wait
        | Action::Withdraw => true,
    }
}
