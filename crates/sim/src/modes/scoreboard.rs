//! The public scoreboard while a match runs, and the ranking when it is over.

use std::{cmp::Ordering, collections::BTreeMap, sync::Arc};

use smallvec::SmallVec;
use tickpit_arena::Needs;
use tickpit_geometry::round3;
use tickpit_protocol::{
    Criterion, EndReason, Margin, ModeParams, ScenarioResult, SideStanding, Standing, Table, Zone,
    seconds,
};

use super::{RankKey, Side, TeamEntry};
use crate::{World, unit::Unit, world::MatchPhase};

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub reason: EndReason,
    /// The winning side's player ids. Empty for a draw.
    pub winners: Vec<Arc<str>>,
    pub ranking: Vec<Standing>,
    pub score_counts: Criterion,
    pub sides: Vec<SideStanding>,
    pub decided_by: Option<Margin>,
    pub scenario: Option<ScenarioResult>,
}

/// The scoreboard's columns as they last were. Scores change seldom, and a table is costly to build.
#[derive(Default)]
pub(crate) struct Tables {
    scores: Column<f64>,
    side_scores: Column<f64>,
    team_scores: Column<f64>,
    team_progress: Column<f64>,
    team_tile_counts: Column<u32>,
    /// It is kept only to reuse its memory.
    side_totals: Vec<Option<f64>>,
}

#[derive(Default)]
struct Column<V> {
    entries: Vec<(Arc<str>, V)>,
    table: Table<V>,
}

impl<V: Copy + PartialEq> Column<V> {
    fn of<'a>(&mut self, entries: impl Iterator<Item = (&'a Arc<str>, V)> + Clone) -> Table<V> {
        let by_address = |(name, value): (&Arc<str>, V)| (Arc::as_ptr(name), value);
        let kept = self.entries.iter().map(|(name, value)| by_address((name, *value)));
        if !kept.eq(entries.clone().map(by_address)) {
            self.entries = entries.map(|(name, value)| (Arc::clone(name), value)).collect();
            self.table = BTreeMap::from_iter(self.entries.clone()).into();
        }
        self.table.clone()
    }
}

impl World {
    pub(crate) fn public_scoreboard(&self, tables: &mut Tables) -> ModeParams {
        let scores = self.players().map(|unit| (&unit.id, round3(self.mode.score(unit))));
        self.total_by_side(&mut tables.side_totals);
        let mut teams = SmallVec::<[(_, TeamEntry); 4]>::new();
        if self.players().any(|unit| unit.team.is_some()) {
            let sides = self.sides.iter().zip(&tables.side_totals).filter(|(side, _)| side.is_team);
            teams.extend(sides.map(|(side, total)| {
                (&side.name, self.mode.team_entry(self, side, total.unwrap_or(0.0)))
            }));
        }
        let (has_teams, teams) = (!teams.is_empty(), teams.iter().copied());
        let mut params = ModeParams {
            mode: self.arena.mode,
            time_limit_seconds: self.arena.time_limit_seconds,
            time_remaining_seconds: round3(seconds(
                self.time_limit_ticks().saturating_sub(self.tick),
            )),
            alive_count: self.units.iter().filter(|unit| unit.is_up()).count() as u32,
            scores: tables.scores.of(scores),
            side_scores: self.side_scores(tables, has_teams),
            objectives: if self.arena.hide_objectives { Vec::new() } else { self.objectives() },
            team_scores: has_teams
                .then(|| tables.team_scores.of(teams.clone().map(|(team, it)| (team, it.score)))),
            team_progress: has_teams.then(|| {
                tables.team_progress.of(teams.clone().map(|(team, it)| (team, round3(it.progress))))
            }),
            team_tile_counts: has_teams
                .then(|| tables.team_tile_counts.of(teams.map(|(team, it)| (team, it.tiles)))),
            respawn_delay_seconds: self.arena.respawn.map(|respawn| respawn.delay_seconds),
            ring: self.reported_ring(),
            ..ModeParams::default()
        };
        self.describe_stage(&mut params);
        self.mode.describe(self, &mut params);
        params
    }

    /// Fills in, by side, the sum of its players' scores, or `None` if it has had no player.
    pub(crate) fn total_by_side(&self, totals: &mut Vec<Option<f64>>) {
        totals.clear();
        totals.resize(self.sides.len(), None);
        for unit in self.players() {
            *totals[unit.side].get_or_insert(0.0) += self.mode.score(unit);
        }
    }

    /// Lists every side that has had a player, and every team that the team tables list.
    fn side_scores(&self, tables: &mut Tables, has_teams: bool) -> Table<f64> {
        tables.side_scores.of(self.sides.iter().zip(&tables.side_totals).filter_map(
            |(side, total)| {
                let total = total.or((has_teams && side.is_team).then_some(0.0))?;
                Some((&side.name, round3(self.mode.side_score(side, total))))
            },
        ))
    }

    /// Where the zones of the mode and of the stage are. Who is in one is for those who can see it.
    fn objectives(&self) -> Vec<Zone> {
        let needs = Needs::of(self.arena.mode);
        let is_wanted = |zone: &&Zone| {
            [needs.zone, needs.other_zone].contains(&Some(zone.kind))
                || self.stage_names_zone(&zone.id)
        };
        self.zones
            .iter()
            .filter(is_wanted)
            .map(|zone| Zone { holder: None, contested: None, ..zone.clone() })
            .collect()
    }

    /// How the match came out, once it has ended.
    pub fn verdict(&self) -> Option<Verdict> {
        let MatchPhase::Ended(reason) = self.phase else { return None };
        let scenario = self.scenario_result(reason);
        let mut rosters = vec![Vec::new(); self.sides.len()];
        for unit in self.players() {
            rosters[unit.side].push(unit);
        }
        let rank_key = |side: &Side, members: &[&Unit]| -> RankKey {
            let Some(scenario) = &scenario else { return self.mode.rank_key(side, members) };
            [(members.iter().any(|unit| unit.is_player) == scenario.passed).into(), 0.0, 0.0]
        };
        let mut sides: Vec<_> =
            (self.sides.iter().zip(rosters).filter(|(_, members)| !members.is_empty()))
                .map(|(side, members)| (rank_key(side, &members), side, members))
                .collect();
        sides.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(Ordering::Equal));

        let (mut ranking, mut side_standings, mut totals) = (Vec::new(), Vec::new(), Vec::new());
        self.total_by_side(&mut totals);
        for (rank_key, side, members) in &sides {
            let rank = 1 + sides.iter().take_while(|other| other.0 != *rank_key).count() as u32;
            ranking.extend(members.iter().map(|unit| self.standing(unit, rank)));
            let total = totals[members[0].side].unwrap_or(0.0);
            let score = round3(self.mode.side_score(side, total));
            side_standings.push(SideStanding { rank, side: side.name.clone(), score });
        }
        let winners = match (&scenario, &sides[..]) {
            (Some(scenario), _) => {
                self.players().filter(|unit| unit.is_player && scenario.passed).collect()
            }
            _ if reason == EndReason::Aborted => Vec::new(),
            (_, [first, second, ..]) if first.0 == second.0 => Vec::new(),
            (_, [(_, side, members), ..]) if self.mode.has_won(self, side, members) => {
                members.clone()
            }
            _ => Vec::new(),
        };
        let decided_by = match &sides[..] {
            [first, second, ..] if scenario.is_none() && !winners.is_empty() => {
                self.margin(first.0, second.0)
            }
            _ => None,
        };
        Some(Verdict {
            reason,
            winners: winners.iter().map(|unit| unit.id.clone()).collect(),
            ranking,
            score_counts: self.mode.score_counts(),
            sides: side_standings,
            decided_by,
            scenario,
        })
    }

    fn margin(&self, winner: RankKey, runner_up: RankKey) -> Option<Margin> {
        let item = (0..winner.len()).find(|&item| winner[item] != runner_up[item])?;
        // A key negates what it is better to have less of.
        let [winner, runner_up] = [winner, runner_up].map(|key| round3(key[item].abs()));
        let criterion = *self.mode.ranks_by().get(item)?;
        Some(Margin { criterion, winner, runner_up, is_tie_break: item > 0 })
    }

    fn standing(&self, unit: &Unit, rank: u32) -> Standing {
        Standing {
            rank,
            player_id: unit.id.clone(),
            gaii: unit.gaii.clone(),
            team: unit.team.clone(),
            score: round3(self.mode.score(unit)),
            eliminations: unit.record.eliminations,
            damage_dealt: round3(unit.record.damage_dealt),
            damage_taken: round3(unit.energy.ledger().damage),
            alive: unit.is_up(),
            down_reason: unit.down.map(|down| down.reason),
            down_tick: unit.down.map(|down| down.tick),
            forfeit: None,
            energy: Some(Box::new(unit.energy.report())),
            failed_commands: unit.failures.by_outcome(),
        }
    }
}
