//! The public scoreboard while a match runs, and the ranking when it is over.

use std::{cmp::Ordering, collections::BTreeMap, sync::Arc};

use tickpit_protocol::{
    EndReason, ModeParams, Standing,
    space::{round3, seconds},
};

use crate::{World, unit::Unit, world::Stage};

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub reason: EndReason,
    /// The winning side's player ids. Empty for a draw.
    pub winners: Vec<Arc<str>>,
    pub ranking: Vec<Standing>,
}

impl World {
    fn players(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(|unit| unit.has_played())
    }

    pub(crate) fn scoreboard(&self) -> ModeParams {
        let mut team_scores = BTreeMap::new();
        for unit in self.players() {
            if let Some(team) = &unit.team {
                *team_scores.entry(team.clone()).or_insert(0.0) += self.mode.score(unit);
            }
        }
        let has_teams = !team_scores.is_empty();
        for team in &self.arena.teams {
            team_scores.entry(team.clone()).or_insert(0.0);
        }
        let teams = || team_scores.keys().cloned();
        let objective = self.mode.objective().filter(|_| !self.arena.hide_objectives);
        ModeParams {
            mode: self.arena.mode,
            time_limit_seconds: self.arena.time_limit_seconds,
            time_remaining_seconds: round3(seconds(
                self.time_limit_ticks().saturating_sub(self.tick),
            )),
            alive_count: self.units.iter().filter(|unit| unit.is_up()).count() as u32,
            scores: self.players().map(|unit| (unit.id.clone(), self.mode.score(unit))).collect(),
            objectives: self
                .zones
                .iter()
                .filter(|zone| Some(zone.kind) == objective)
                .cloned()
                .collect(),
            team_progress: has_teams.then(|| teams().map(|team| (team, 0.0)).collect()),
            team_tile_counts: has_teams.then(|| teams().map(|team| (team, 0)).collect()),
            team_scores: has_teams.then_some(team_scores),
        }
    }

    /// How the match came out, once it has ended.
    pub fn verdict(&self) -> Option<Verdict> {
        let Stage::Ended(reason) = self.stage else { return None };
        let mut sides = vec![Vec::new(); self.sides.len()];
        for unit in self.players() {
            sides[unit.side].push(unit);
        }
        let mut sides: Vec<_> = (sides.into_iter().filter(|members| !members.is_empty()))
            .map(|members| (self.mode.merit(self, &members), members))
            .collect();
        sides.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(Ordering::Equal));

        let mut ranking = Vec::new();
        for (merit, members) in &sides {
            let rank = 1 + sides.iter().take_while(|(other, _)| other != merit).count() as u32;
            ranking.extend(members.iter().map(|unit| self.standing(unit, rank)));
        }
        let winners = match &sides[..] {
            _ if reason == EndReason::Aborted => &[][..],
            [first, second, ..] if first.0 == second.0 => &[],
            [(_, members), ..] if self.mode.crowns(members) => members,
            _ => &[],
        };
        Some(Verdict {
            reason,
            winners: winners.iter().map(|unit| unit.id.clone()).collect(),
            ranking,
        })
    }

    fn standing(&self, unit: &Unit, rank: u32) -> Standing {
        Standing {
            rank,
            player_id: unit.id.clone(),
            gaii: unit.gaii.clone(),
            team: unit.team.clone(),
            score: self.mode.score(unit),
            eliminations: unit.record.eliminations,
            damage_dealt: round3(unit.record.damage_dealt),
            damage_taken: round3(unit.energy.ledger().damage),
            alive: unit.is_up(),
            down_reason: unit.down.map(|down| down.reason),
            down_tick: unit.down.map(|down| down.tick),
        }
    }
}
