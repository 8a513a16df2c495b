//! A run's results, for people: one match in full, or many as win rates.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use tickpit_protocol::{EndReason, MatchResult, space::seconds};

use super::play::{Plan, Played};
use crate::table::{row, write_table};

/// The normal quantile for 95% confidence.
const Z: f64 = 1.959_964;

pub struct Tally<'a> {
    plan: &'a Plan,
    matches: u32,
    draws: u32,
    ticks: u64,
    /// For each entrant.
    wins: Vec<u32>,
    endings: BTreeMap<EndReason, u32>,
    latest: Option<MatchResult>,
}

impl<'a> Tally<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let wins = vec![0; plan.entrants.len()];
        Self { plan, matches: 0, draws: 0, ticks: 0, wins, endings: BTreeMap::new(), latest: None }
    }

    pub fn add(&mut self, Played { result, player_ids }: Played) {
        self.matches += 1;
        self.draws += u32::from(result.winners.is_empty());
        self.ticks += result.ticks;
        *self.endings.entry(result.reason).or_default() += 1;
        for (wins, id) in self.wins.iter_mut().zip(&player_ids) {
            *wins += u32::from(result.winners.contains(id));
        }
        self.latest = Some(result);
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match &self.latest {
            Some(result) if self.matches == 1 => write_match(out, result),
            _ => self.write_rates(out),
        }
    }

    fn write_rates(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { plan, matches, draws, .. } = *self;
        let (name, seed) = (&plan.arena.name, plan.first_seed);
        let mean_seconds = seconds(self.ticks) / f64::from(matches);
        writeln!(
            out,
            "{name}: {matches} matches from seed {seed}, {mean_seconds:.1} s each on average\n"
        )?;
        let mut rows = vec![row!["PLAYER", "WON", "DRAWN", "LOST", "WIN RATE", "95% INTERVAL"]];
        for (index, (entrant, &wins)) in plan.entrants.iter().zip(&self.wins).enumerate() {
            let [rate, low, high] =
                rate_with_interval(wins, matches).map(|share| format!("{:.1}%", 100.0 * share));
            rows.push(row![
                format!("{}. {entrant}", index + 1),
                wins,
                draws,
                matches - wins - draws,
                rate,
                format!("{low} to {high}")
            ]);
        }
        write_table(out, &rows)?;
        let endings: Vec<_> =
            self.endings.iter().map(|(reason, count)| format!("{reason} {count}")).collect();
        writeln!(out, "\nEnded by: {}", endings.join(", "))
    }
}

fn write_match(out: &mut impl Write, result: &MatchResult) -> io::Result<()> {
    writeln!(out, "{}: {}\n", result.name, result.headline())?;
    let mut rows = vec![row!["RANK", "PLAYER", "TEAM", "SCORE", "DEALT", "TAKEN", "FATE"]];
    for standing in &result.ranking {
        let fate = match standing.down_reason.zip(standing.down_tick) {
            Some((reason, tick)) => format!("down at {:.1} s: {reason}", seconds(tick)),
            None => "up".into(),
        };
        let [dealt, taken] =
            [standing.damage_dealt, standing.damage_taken].map(|damage| format!("{damage:.1}"));
        rows.push(row![
            standing.rank,
            standing.gaii,
            standing.team.as_deref().unwrap_or("-"),
            standing.score,
            dealt,
            taken,
            fate
        ]);
    }
    write_table(out, &rows)?;
    writeln!(out, "\nseed {}, state hash {}", result.seed, result.state_hash)
}

/// The share of successes, and Wilson's interval for it, which stays honest near 0 and 1.
fn rate_with_interval(successes: u32, trials: u32) -> [f64; 3] {
    let (count, rate) = (f64::from(trials), f64::from(successes) / f64::from(trials));
    let centre = rate + Z * Z / (2.0 * count);
    let spread = Z * (rate * (1.0 - rate) / count + Z * Z / (4.0 * count * count)).sqrt();
    let bound = |edge: f64| (edge / (1.0 + Z * Z / count)).clamp(0.0, 1.0);
    [rate, bound(centre - spread), bound(centre + spread)]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_is_wilsons() {
        let percent = |wins, matches| {
            super::rate_with_interval(wins, matches).map(|share| (share * 1000.0).round() / 10.0)
        };
        assert_eq!(percent(50, 100), [50.0, 40.4, 59.6]);
        assert_eq!(percent(10, 10), [100.0, 72.2, 100.0]);
    }
}
