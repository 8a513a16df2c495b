//! Which unit and frame of a finished match to watch.

use std::sync::Arc;

use tickpit_protocol::{Error, ErrorCode, MatchResult};
use tickpit_text::unknown;

/// By default, the last. `field` is the parameter that gave it.
pub fn tick_to_watch(result: &MatchResult, field: &str, tick: Option<i64>) -> Result<u64, Error> {
    let last = result.ticks;
    let within = |tick: i64| {
        let outside =
            || Error::invalid(field, &format!("{tick} is not in the match; write 0 to {last}"));
        u64::try_from(tick).ok().filter(|&tick| tick <= last).ok_or_else(outside)
    };
    tick.map_or(Ok(last), within)
}

/// The id of the player with this id or gaii. By default, that of the first who is up at `frame`.
pub fn unit_to_watch(
    result: &MatchResult,
    unit: Option<&str>,
    frame: u64,
) -> Result<Arc<str>, Error> {
    // In the order of joining: `player-10` comes after `player-9`.
    let mut players: Vec<_> = result.ranking.iter().collect();
    players.sort_by_key(|player| (player.player_id.len(), &player.player_id));
    let found = match unit {
        Some(name) => (players.iter().find(|player| &*player.player_id == name))
            .or_else(|| players.iter().rfind(|player| &*player.gaii == name)),
        None => players
            .iter()
            .find(|it| it.down_tick.is_none_or(|tick| tick > frame))
            .or(players.first()),
    };
    found.map(|player| Arc::clone(&player.player_id)).ok_or_else(|| {
        let ids = players.iter().map(|player| &*player.player_id);
        let names = players.iter().map(|player| &*player.gaii);
        let message = unit.map_or_else(
            || "the match had no unit to watch".into(),
            |it| unknown("unit", it, ids.chain(names)),
        );
        ErrorCode::NotFound.because(message).in_field("unit")
    })
}
