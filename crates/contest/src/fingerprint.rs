//! Telling whether two matches played alike. `stateHash` cannot, since it covers the seed.
//!
//! Tournament folders store these, so what goes into them is a stored format.

use std::sync::Arc;

use tickpit_protocol::{Position, UnitView};
use tickpit_session::Session;
use xxhash_rust::xxh3::xxh3_64;

/// Equal for matches that are as long, in which the units spent and lost the same energy, and ended as
/// far from each other and from each zone. So a match and its mirror image count as one, and so does a
/// match with the seats swapped.
pub fn fingerprint(session: &Session) -> u64 {
    side_fingerprint(session, &[])
}

/// As [`fingerprint`], but it also matters which of the units were these players'.
pub fn side_fingerprint(session: &Session, side: &[Arc<str>]) -> u64 {
    let world = session.spectate(&mut Some(session.map_version()));
    let units = world.units.iter().map(|unit| unit.me.position);
    let landmarks = Vec::from_iter(units.chain(world.zones.iter().map(|zone| zone.position)));
    let of_unit = |unit: &UnitView| {
        let Position { x, y, .. } = unit.me.position;
        let centimetres = |to: &Position| {
            (100.0 * ((to.x - x).powi(2) + (to.y - y).powi(2)).sqrt()).round() as u64
        };
        let ledger = unit.energy_ledger;
        let energy = [ledger.gained, ledger.actions, ledger.running, ledger.damage, ledger.drained];
        let distances = of_unordered(landmarks.iter().map(centimetres));
        combine(
            energy
                .map(f64::to_bits)
                .into_iter()
                .chain([distances, side.contains(&unit.me.id).into()]),
        )
    };
    combine([session.tick(), of_unordered(world.units.iter().map(of_unit))])
}

pub fn combine(parts: impl IntoIterator<Item = u64>) -> u64 {
    xxh3_64(&Vec::from_iter(parts.into_iter().flat_map(u64::to_le_bytes)))
}

pub fn of_unordered(parts: impl IntoIterator<Item = u64>) -> u64 {
    let mut parts = Vec::from_iter(parts);
    parts.sort_unstable();
    combine(parts)
}
