//! Ratings from one Bradley-Terry fit of all results, with a draw as half a win.
//!
//! Matches on one seed are not independent: a seat may decide both of a pair, and a map may suit a
//! player against everyone. So the fit's variance is scaled by how much the results really scatter,
//! from seed to seed where there are several, and otherwise from pair to pair.

mod precision;

use std::collections::{BTreeMap, BTreeSet};

use precision::{Covariance, Precision};

use crate::{ELO_PER_LOGIT, Interval, logistic};

const MEAN_RATING: f64 = 1500.0;

/// The deviation of a normal prior. It keeps the rating of a player that never lost finite.
const PRIOR_ELO: f64 = 700.0;
const PRIOR_PRECISION: f64 = (ELO_PER_LOGIT / PRIOR_ELO) * (ELO_PER_LOGIT / PRIOR_ELO);

/// What is assumed of the scatter counts as this many observations of it.
const PRIOR_FREEDOM: f64 = 3.0;

const MAX_ITERATIONS: usize = 100;

/// The matches of two players on one seed.
#[derive(Debug, Clone)]
pub struct Meeting {
    pub players: [usize; 2],
    pub seed: u64,
    pub legs: Vec<Leg>,
    /// The most that each of its legs counts for, up to 1.
    pub most_weight: f64,
}

impl Meeting {
    pub fn new(players: [usize; 2], seed: u64, legs: Vec<Leg>) -> Self {
        Self { players, seed, legs, most_weight: 1.0 }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Leg {
    /// What the meeting's first player scored: 1, 0.5 or 0.
    pub score: f64,
    /// Equal for two players' matches that played alike.
    pub fingerprint: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rating {
    /// On the Elo scale. The players' mean is 1500.
    pub elo: f64,
    /// One standard deviation.
    pub uncertainty: f64,
}

impl Rating {
    /// That of a player with no results.
    pub const PRIOR: Self = Self { elo: MEAN_RATING, uncertainty: PRIOR_ELO };

    pub fn interval(self) -> Interval {
        Interval::around(self.elo, self.uncertainty)
    }
}

/// A meeting and its copies, or all the meetings of two players.
#[derive(Clone, Copy)]
struct Evidence {
    players: [usize; 2],
    seed: u64,
    /// How many matches it counts as.
    weight: f64,
    mean_score: f64,
}

impl Evidence {
    /// How far the first player's points are above what is expected, and their binomial variance.
    fn residual(&self, strengths: &[f64]) -> (f64, f64) {
        let expected = logistic(strengths[self.players[0]] - strengths[self.players[1]]);
        (self.weight * (self.mean_score - expected), self.weight * expected * (1.0 - expected))
    }
}

/// A rating for each player. Two players must be in the same order in all of their meetings.
pub fn ratings(players: usize, meetings: &[Meeting]) -> Vec<Rating> {
    let evidence = without_copies(meetings);
    let totals = by_pair(&evidence);
    let strengths = fit(players, &totals);
    let covariance_with = |dispersion| precision(&totals, &strengths, dispersion).covariance();
    let covariance = covariance_with(dispersion(&evidence, &strengths, &covariance_with(1.0)));
    let rating = |player: usize| Rating {
        elo: MEAN_RATING + ELO_PER_LOGIT * strengths[player],
        uncertainty: ELO_PER_LOGIT * covariance.between(player, player).max(0.0).sqrt(),
    };
    (0..players).map(rating).collect()
}

/// Two players' meetings together weigh as much as they have different matches.
fn without_copies(meetings: &[Meeting]) -> Vec<Evidence> {
    let mut sorted = Vec::from_iter(meetings);
    sorted.sort_by_key(|meeting| meeting.players);
    let mut evidence = Vec::with_capacity(meetings.len());
    for meetings in sorted.chunk_by(|a, b| a.players == b.players) {
        let legs = meetings.iter().flat_map(|meeting| &meeting.legs);
        let different = BTreeSet::from_iter(legs.clone().map(|leg| leg.fingerprint)).len();
        let weight_per_leg = different as f64 / legs.count() as f64;
        let mut kinds = BTreeMap::new();
        for &&Meeting { players, seed, ref legs, most_weight } in meetings {
            let mut fingerprints = Vec::from_iter(legs.iter().map(|leg| leg.fingerprint));
            fingerprints.sort_unstable();
            let mean_score = legs.iter().map(|leg| leg.score).sum::<f64>() / legs.len() as f64;
            let blank = Evidence { players, seed, weight: 0.0, mean_score };
            kinds.entry(fingerprints).or_insert(blank).weight +=
                weight_per_leg.min(most_weight) * legs.len() as f64;
        }
        evidence.extend(kinds.into_values());
    }
    evidence
}

fn by_pair(evidence: &[Evidence]) -> Vec<Evidence> {
    let total = |of_a_pair: &[Evidence]| {
        let weight: f64 = of_a_pair.iter().map(|each| each.weight).sum();
        let points: f64 = of_a_pair.iter().map(|each| each.weight * each.mean_score).sum();
        Evidence { weight, mean_score: points / weight, ..of_a_pair[0] }
    };
    evidence.chunk_by(|a, b| a.players == b.players).map(total).collect()
}

/// The most probable strengths, in log-odds, by Newton's method.
fn fit(players: usize, evidence: &[Evidence]) -> Vec<f64> {
    let mut strengths = vec![0.0; players];
    for _ in 0..MAX_ITERATIONS {
        let mut gradient = Vec::from_iter(strengths.iter().map(|it| it * -PRIOR_PRECISION));
        for each in evidence {
            let (residual, _) = each.residual(&strengths);
            gradient[each.players[0]] += residual;
            gradient[each.players[1]] -= residual;
        }
        let step = precision(evidence, &strengths, 1.0).solve(&gradient);
        let length = step.iter().fold(0.0, |longest, it| it.abs().max(longest));
        // A long step could overshoot to where the likelihood is flat.
        strengths.iter_mut().zip(step).for_each(|(it, step)| *it += step / length.max(1.0));
        if length < 1e-9 {
            break;
        }
    }
    strengths
}

/// What the prior and the results say of the strengths, if the results have this dispersion.
fn precision(evidence: &[Evidence], strengths: &[f64], dispersion: f64) -> Precision {
    let information = |each: &Evidence| {
        let ([a, b], (_, variance)) = (each.players, each.residual(strengths));
        // Equals may split every pair, but nothing makes a rare upset less a matter of chance.
        let least = (2.0 * logistic(strengths[a] - strengths[b]) - 1.0).abs();
        (each.players, variance / dispersion.max(least))
    };
    Precision::new(strengths.len(), PRIOR_PRECISION, evidence.iter().map(information).collect())
}

/// How many times the binomial variance the results have.
fn dispersion(evidence: &[Evidence], strengths: &[f64], covariance: &Covariance) -> f64 {
    let of_a_pair = |each: &Evidence| {
        let ([player, opponent], (residual, variance)) = (each.players, each.residual(strengths));
        Cluster { player, residual, opponents: vec![(opponent, variance)] }
    };
    let of_pairs = scatter(evidence.iter().map(of_a_pair), covariance, 1.0);
    // With one seed, or one opponent on each, the seeds would only repeat what the pairs show.
    let seeds = BTreeSet::from_iter(evidence.iter().map(|each| each.seed)).len();
    if seeds == 1 || seeds == evidence.len() {
        return of_pairs;
    }
    let mut by_seed = BTreeMap::<_, Cluster>::new();
    for each in evidence {
        let ([a, b], (residual, variance)) = (each.players, each.residual(strengths));
        for (player, opponent, residual) in [(a, b, residual), (b, a, -residual)] {
            let cluster = by_seed.entry((player, each.seed)).or_default();
            (cluster.player, cluster.residual) = (player, cluster.residual + residual);
            cluster.opponents.push((opponent, variance));
        }
    }
    if by_seed.len() == 2 * evidence.len() {
        return of_pairs;
    }
    scatter(by_seed.into_values(), covariance, of_pairs)
}

/// Some of one player's meetings, which may all go the same way.
#[derive(Default)]
struct Cluster {
    player: usize,
    residual: f64,
    /// Each opponent, with the binomial variance of that meeting.
    opponents: Vec<(usize, f64)>,
}

/// Compares the clusters' squared residuals with what independent matches would leave.
fn scatter(clusters: impl Iterator<Item = Cluster>, covariance: &Covariance, assumed: f64) -> f64 {
    let (mut found, mut expected, mut expected_squares) = (0.0, 0.0, 0.0);
    for Cluster { player, residual, opponents } in clusters {
        let variance: f64 = opponents.iter().map(|(_, variance)| variance).sum();
        let signed = || {
            opponents
                .iter()
                .map(|&(other, variance)| (other, -variance))
                .chain([(player, variance)])
        };
        // The fit has already absorbed this much of the cluster's variance.
        let fitted: f64 = (signed())
            .flat_map(|(a, x)| signed().map(move |(b, y)| x * y * covariance.between(a, b)))
            .sum();
        let left = (variance - fitted).max(0.0);
        found += residual * residual;
        expected += left;
        // Between unequal players an upset is rare, which makes a squared residual far less steady. This
        // is half the fourth cumulant of a pair of matches.
        let skew = opponents.iter().map(|&(_, it)| it * (0.5 - it * 1.5).max(0.0)).sum::<f64>();
        expected_squares += left * (variance + skew / variance.max(1e-12));
    }
    if expected < 1e-9 {
        return assumed;
    }
    // Satterthwaite's degrees of freedom, since clusters between unequal players show little.
    let freedom = expected * expected / expected_squares;
    (freedom * found / expected + PRIOR_FREEDOM * assumed) / (freedom + PRIOR_FREEDOM)
}
