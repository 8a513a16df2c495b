//! Telling whether two matches went the same way. `stateHash` cannot, since it covers the seed.

use std::hash::{DefaultHasher, Hash, Hasher};

use tickpit_session::Session;

/// Equal for matches that are as long, and in which the units spent and lost the same energy. So a match
/// and its mirror image count as one, and so does a match with the seats swapped.
pub fn fingerprint(session: &Session) -> u64 {
    let units = session.spectate(&mut Some(session.map_version())).units;
    let ledgers = units.iter().map(|unit| {
        let ledger = unit.energy_ledger;
        [ledger.gained, ledger.actions, ledger.running, ledger.damage, ledger.drained]
            .map(f64::to_bits)
    });
    let mut ledgers: Vec<_> = ledgers.collect();
    ledgers.sort_unstable();
    let mut hasher = DefaultHasher::new();
    (session.tick(), ledgers).hash(&mut hasher);
    hasher.finish()
}
