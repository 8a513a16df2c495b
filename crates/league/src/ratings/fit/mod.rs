//! From a season's results to its standings. They depend on the results alone, and not on their order.

use std::{cmp::Reverse, collections::HashMap};

use tickpit_protocol::{LeagueStanding, Verdict};
use tickpit_statistics::{Leg, Meeting, ratings};

/// A version's matches against one account count as this many at most, or as twice its median against others.
const LEAST_CAP: f64 = 4.0;
/// The median is of at least this many opponents, with none for each that it has not met.
const LEAST_OPPONENTS: usize = 5;
/// A version ranks below all others until its matches count as this many.
const LEAST_WEIGHT: f64 = 10.0;
/// It is provisional, and ranks by the low end of its interval, until they count as this share of the median
/// account's matches. Otherwise a bot could take new names until one of them had ten lucky matches.
const SETTLED_SHARE: f64 = 0.05;
const MAX_SETTLED_WEIGHT: f64 = 200.0;

#[derive(Default)]
pub(super) struct Results {
    /// Each name and version, with its number.
    entrants: HashMap<(String, String), u32>,
    played: Vec<Played>,
}

struct Played {
    entrants: [u32; 2],
    verdicts: [Verdict; 2],
    forfeits: [bool; 2],
    fingerprint: u64,
    started_at_ms: u64,
}

pub(super) struct PlayedSide {
    pub name: String,
    pub version: String,
    pub verdict: Verdict,
    pub has_forfeited: bool,
}

impl Results {
    pub fn count(&self) -> u64 {
        self.played.len() as u64
    }

    pub fn add(&mut self, started_at_ms: u64, fingerprint: u64, sides: [PlayedSide; 2]) {
        let verdicts = sides.each_ref().map(|side| side.verdict);
        let forfeits = sides.each_ref().map(|side| side.has_forfeited);
        let entrants = sides.map(|side| {
            let next = self.entrants.len() as u32;
            *self.entrants.entry((side.name, side.version)).or_insert(next)
        });
        self.played.push(Played { entrants, verdicts, forfeits, fingerprint, started_at_ms });
    }

    /// Each player's current version, best first, and then all earlier versions, the latest first.
    pub fn standings(&self) -> Vec<LeagueStanding> {
        let mut sorted = Vec::from_iter(&self.entrants);
        sorted.sort_unstable();
        // By an entrant's number: its row, and its account's first row.
        let (mut row_of, mut account_of) = (vec![0; sorted.len()], vec![0; sorted.len()]);
        let mut rows = Vec::new();
        for versions in sorted.chunk_by(|a, b| a.0.0 == b.0.0) {
            let account = rows.len();
            for &((name, version), &number) in versions {
                (row_of[number as usize], account_of[number as usize]) = (rows.len(), account);
                rows.push(blank(name, version));
            }
        }
        let weights = self.weights(&account_of);
        let (mut total_weight, mut last_played) = (vec![0.0; rows.len()], vec![0; rows.len()]);
        let mut meetings = Vec::with_capacity(self.played.len());
        for (played, most_weight) in self.played.iter().zip(weights) {
            let players = played.entrants.map(|number| row_of[number as usize]);
            for (side, row) in players.into_iter().enumerate() {
                tally(&mut rows[row], played.verdicts[side], played.forfeits[side]);
                total_weight[row] += most_weight;
                last_played[row] = played.started_at_ms.max(last_played[row]);
            }
            let own = usize::from(players[0] > players[1]);
            let score = played.verdicts[own].score_against(played.verdicts[1 - own]);
            let legs = vec![Leg { score, fingerprint: played.fingerprint ^ score.to_bits() }];
            let meeting =
                Meeting::new([players[own], players[1 - own]], meetings.len() as u64, legs);
            meetings.push(Meeting { most_weight, ..meeting });
        }
        let settled_weight = settled_weight(&rows);
        // Rounding depends on the order of the sum.
        let is_under = |row: usize, weight: f64| total_weight[row] < weight - 1e-6;
        for (row, rating) in ratings(rows.len(), &meetings).into_iter().enumerate() {
            let (standing, interval) = (&mut rows[row], rating.interval());
            [standing.rating, standing.low, standing.high] =
                [interval.estimate, interval.low, interval.high]
                    .map(|it| (10.0 * it).round() / 10.0);
            standing.provisional = is_under(row, settled_weight);
        }
        let entry = |(row, standing)| Entry {
            standing,
            last_played_ms: last_played[row],
            is_new: is_under(row, LEAST_WEIGHT),
        };
        ranked(rows.into_iter().enumerate().map(entry).collect())
    }

    /// What each match counts for. So a friend who loses on purpose is one opponent among the others,
    /// however often it does, and under however many versions.
    fn weights(&self, account_of: &[usize]) -> Vec<f64> {
        let key = |played: &Played, side: usize| {
            (played.entrants[side] as usize, account_of[played.entrants[1 - side] as usize])
        };
        let mut counts = HashMap::<_, u32>::new();
        for played in &self.played {
            (0..2).for_each(|side| *counts.entry(key(played, side)).or_default() += 1);
        }
        let mut by_entrant = vec![Vec::new(); account_of.len()];
        counts.iter().for_each(|(&(entrant, _), &count)| by_entrant[entrant].push(count));
        let accounts = std::collections::HashSet::<_>::from_iter(account_of).len();
        let caps = Vec::from_iter(by_entrant.into_iter().map(|mut counts| {
            counts.resize(counts.len().max(LEAST_OPPONENTS.min(accounts - 1)), 0);
            counts.sort_unstable();
            LEAST_CAP.max(2.0 * f64::from(counts[(counts.len() - 1) / 2]))
        }));
        let share = |key: (usize, usize)| caps[key.0] / f64::from(counts[&key]);
        self.played.iter().map(|it| share(key(it, 0)).min(share(key(it, 1))).min(1.0)).collect()
    }
}

/// An account's rows are next to each other.
fn settled_weight(rows: &[LeagueStanding]) -> f64 {
    let accounts = rows.chunk_by(|a, b| a.name == b.name);
    let mut played =
        Vec::from_iter(accounts.map(|it| it.iter().map(|row| row.played).sum::<u32>()));
    played.sort_unstable();
    let median = played.get(played.len().saturating_sub(1) / 2).copied().unwrap_or(0);
    (SETTLED_SHARE * f64::from(median)).clamp(LEAST_WEIGHT, MAX_SETTLED_WEIGHT)
}

fn blank(name: &str, version: &str) -> LeagueStanding {
    let (rank, played, wins, draws, losses, forfeits, rating, low, high) = Default::default();
    LeagueStanding {
        rank,
        name: name.into(),
        version: version.into(),
        rating,
        low,
        high,
        played,
        wins,
        draws,
        losses,
        forfeits,
        provisional: true,
        anchor: version.is_empty(),
    }
}

fn tally(standing: &mut LeagueStanding, verdict: Verdict, has_forfeited: bool) {
    standing.played += 1;
    standing.forfeits += u32::from(has_forfeited);
    match verdict {
        Verdict::Win => standing.wins += 1,
        Verdict::Draw => standing.draws += 1,
        Verdict::Loss => standing.losses += 1,
    }
}

struct Entry {
    standing: LeagueStanding,
    /// When its last match began.
    last_played_ms: u64,
    is_new: bool,
}

impl Entry {
    /// New versions are only compared with each other.
    fn merit(&self) -> f64 {
        let LeagueStanding { provisional, low, rating, .. } = self.standing;
        if provisional && !self.is_new { low } else { rating }
    }
}

fn ranked(mut entries: Vec<Entry>) -> Vec<LeagueStanding> {
    entries.sort_by_key(|it| Reverse(it.last_played_ms));
    let mut seen = std::collections::HashSet::new();
    let (mut current, earlier): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|it| seen.insert(it.standing.name.clone()));
    current.sort_by(|a, b| {
        (a.is_new.cmp(&b.is_new).then(b.merit().total_cmp(&a.merit())))
            .then_with(|| a.standing.name.cmp(&b.standing.name))
    });
    current.iter_mut().zip(1..).for_each(|(it, rank)| it.standing.rank = rank);
    current.into_iter().chain(earlier).map(|it| it.standing).collect()
}

#[cfg(test)]
mod tests;
