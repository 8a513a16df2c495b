//! Which team a new seat is on.

use std::sync::Arc;

use tickpit_protocol::{Error, ErrorCode};
use tickpit_text::{quote, unknown};

use crate::Session;

impl Session {
    pub(crate) fn check_team(
        &self,
        team: &str,
        takes_a_bots_seat: bool,
    ) -> Result<Arc<str>, Error> {
        let arena = self.arena();
        if !arena.teams.is_empty() && !arena.teams.iter().any(|known| &**known == team) {
            return Err(Error::invalid(
                "team",
                &unknown("team", team, arena.teams.iter().map(|known| &**known)),
            ));
        }
        // An author who placed a spawn for every seat has thereby set the teams' sizes.
        let spawns = arena.plan.listed_spawns();
        let is_sized = spawns.len() >= arena.max_players as usize
            && spawns.iter().any(|spawn| spawn.team.as_deref() == Some(team));
        if is_sized && !takes_a_bots_seat && !self.has_free_spawn(team) {
            let message = format!("team {} is full; name another, or none", quote(team));
            return Err(ErrorCode::TeamFull.because(message).in_field("team"));
        }
        Ok(team.into())
    }

    fn has_free_spawn(&self, team: &str) -> bool {
        self.world
            .free_spawns()
            .any(|(_, spawn)| spawn.team.as_deref().is_none_or(|own| own == team))
    }

    /// The smallest team with a spawn left. An arena that lists no teams has those of its spawns.
    pub(crate) fn default_team(&self) -> Option<Arc<str>> {
        let arena = self.arena();
        let mut teams: Vec<_> = arena.teams.iter().collect();
        if teams.is_empty() {
            let free: Option<Vec<_>> =
                self.world.free_spawns().map(|(_, spawn)| spawn.team.as_ref()).collect();
            teams = free?;
        }
        let size = |team: &Arc<str>| {
            let seated =
                self.players().filter(|seat| seat.team.as_ref() == Some(team)).count() as u32;
            let coming = arena
                .bots
                .iter()
                .filter(|bot| !self.has_seated_own_bots && bot.team.as_ref() == Some(team));
            seated + coming.map(|bot| bot.count()).sum::<u32>()
        };
        teams.dedup();
        teams.into_iter().min_by_key(|team| (!self.has_free_spawn(team), size(team))).cloned()
    }
}
