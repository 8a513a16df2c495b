//! What operatives of one team do for each other: pass on what only one of them can know, and share out zones.

use tickpit_protocol::{Action, Condition, Place};

use crate::{orders::Orders, sense::Sense};

const REPORT_SECONDS: f64 = 1.0;

/// Signals what the unit has overheard, or else where it sees a zone that the scoreboard hides.
pub(super) fn report(sense: &Sense<'_>, goals: &[Condition], orders: &mut Orders) {
    let seen = sense.observation;
    if seen.teammates.is_empty() {
        return;
    }
    if let Some(overheard) = seen.intercepted_signals.iter().flatten().next_back() {
        let position = overheard.position.map(|at| Place::rounded(at.xy()));
        return orders.add(Action::Signal { message: overheard.message.clone(), position });
    }
    let is_hidden = |id: &&str| sense.params().objectives.iter().all(|zone| &*zone.id != *id);
    let mut found = goals
        .iter()
        .filter_map(Condition::zone)
        .filter(is_hidden)
        .filter_map(|id| sense.memory.zone(id));
    if let Some(zone) =
        found.next().filter(|_| sense.now_seconds % REPORT_SECONDS < sense.interval_seconds)
    {
        orders.add(Action::Signal {
            message: zone.id.clone(),
            position: Some(Place::rounded(zone.position.xy())),
        });
    }
}

/// Of several zones that must all be reached at once, drops those that are the teammates'. The nearest
/// pair of a unit and a zone is settled first, so every teammate works out the same shares.
pub(super) fn keep_own_zone(sense: &Sense<'_>, goals: &mut Vec<(usize, Condition)>) {
    let place_of = |goal: &Condition| match goal {
        Condition::ReachZone(id) => Some(sense.memory.zone(id)?.position.xy()),
        _ => None,
    };
    let mut zones: Vec<_> =
        goals.iter().filter_map(|(index, goal)| Some((*index, place_of(goal)?))).collect();
    if zones.len() < 2
        || !matches!(sense.params().win_condition.as_deref(), Some(Condition::All(_)))
    {
        return;
    }
    let mates = sense.observation.teammates.iter().map(|mate| (&mate.id, mate.position.xy()));
    let mut units: Vec<_> = mates.chain([(&sense.me().id, sense.position())]).collect();
    units.sort_by_key(|unit| unit.0);
    while !zones.is_empty() {
        let pairs =
            (0..units.len()).flat_map(|unit| (0..zones.len()).map(move |zone| (unit, zone)));
        let apart = |&(unit, zone): &(usize, usize)| units[unit].1.distance(zones[zone].1);
        let Some((unit, zone)) = pairs.min_by(|a, b| apart(a).total_cmp(&apart(b))) else { break };
        let (taken, _) = zones.remove(zone);
        if *units.remove(unit).0 == sense.me().id {
            return goals.retain(|(index, goal)| *index == taken || place_of(goal).is_none());
        }
    }
}
