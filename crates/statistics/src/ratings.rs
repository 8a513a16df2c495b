//! Ratings from one Bradley-Terry fit of all results, with a draw as half a win.
//!
//! Matches on one seed are not independent: a seat may decide both of a pair, and a map may suit a
//! player against everyone. So the fit's variance is scaled by how much the results really scatter,
//! from seed to seed where there are several, and otherwise from pair to pair.

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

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
    pub fn interval(self) -> Interval {
        Interval::around(self.elo, self.uncertainty)
    }
}

/// A meeting and its copies.
struct Evidence {
    players: [usize; 2],
    seed: u64,
    /// How many matches it counts as.
    weight: f64,
    mean_score: f64,
}

impl Evidence {
    /// How far the first player's points are above what is expected, and their binomial variance.
    fn residual(&self, strengths: &DVector<f64>) -> (f64, f64) {
        let expected = logistic(strengths[self.players[0]] - strengths[self.players[1]]);
        (self.weight * (self.mean_score - expected), self.weight * expected * (1.0 - expected))
    }
}

/// A rating for each player. Two players must be in the same order in all of their meetings.
pub fn ratings(players: usize, meetings: &[Meeting]) -> Vec<Rating> {
    let evidence = without_copies(meetings);
    let strengths = fit(players, &evidence);
    let covariance_with = |dispersion| precision(&evidence, &strengths, dispersion).inverse();
    let covariance = covariance_with(dispersion(&evidence, &strengths, &covariance_with(1.0)));
    // Results say nothing of the players' mean, and ratings are measured from it.
    let variance_of_mean = 1.0 / (PRIOR_PRECISION * players as f64);
    let rating = |player: usize| Rating {
        elo: MEAN_RATING + ELO_PER_LOGIT * strengths[player],
        uncertainty: ELO_PER_LOGIT
            * (covariance[(player, player)] - variance_of_mean).max(0.0).sqrt(),
    };
    (0..players).map(rating).collect()
}

/// Two players' meetings together weigh as much as they have different matches.
fn without_copies(meetings: &[Meeting]) -> Vec<Evidence> {
    let mut by_players = BTreeMap::<_, Vec<_>>::new();
    meetings
        .iter()
        .for_each(|meeting| by_players.entry(meeting.players).or_default().push(meeting));
    let mut evidence = Vec::new();
    for (players, meetings) in by_players {
        let legs = meetings.iter().flat_map(|meeting| &meeting.legs);
        let different = BTreeSet::from_iter(legs.clone().map(|leg| leg.fingerprint)).len();
        let weight_per_leg = different as f64 / legs.count() as f64;
        let mut kinds = BTreeMap::new();
        for &Meeting { seed, ref legs, .. } in meetings {
            let mut fingerprints = Vec::from_iter(legs.iter().map(|leg| leg.fingerprint));
            fingerprints.sort_unstable();
            let mean_score = legs.iter().map(|leg| leg.score).sum::<f64>() / legs.len() as f64;
            let blank = Evidence { players, seed, weight: 0.0, mean_score };
            kinds.entry(fingerprints).or_insert(blank).weight += weight_per_leg * legs.len() as f64;
        }
        evidence.extend(kinds.into_values());
    }
    evidence
}

/// The most probable strengths, in log-odds, by Newton's method.
fn fit(players: usize, evidence: &[Evidence]) -> DVector<f64> {
    let mut strengths = DVector::zeros(players);
    for _ in 0..MAX_ITERATIONS {
        let mut gradient = &strengths * -PRIOR_PRECISION;
        for each in evidence {
            let (residual, _) = each.residual(&strengths);
            gradient[each.players[0]] += residual;
            gradient[each.players[1]] -= residual;
        }
        let step = precision(evidence, &strengths, 1.0).solve(&gradient);
        let length = step.amax();
        // A long step could overshoot to where the likelihood is flat.
        strengths += step / length.max(1.0);
        if length < 1e-9 {
            break;
        }
    }
    strengths
}

/// What the prior and the results say of the strengths, if the results have this dispersion.
fn precision(
    evidence: &[Evidence],
    strengths: &DVector<f64>,
    dispersion: f64,
) -> Cholesky<f64, Dyn> {
    let mut precision = DMatrix::identity(strengths.len(), strengths.len()) * PRIOR_PRECISION;
    for each in evidence {
        let ([a, b], (_, variance)) = (each.players, each.residual(strengths));
        // Equals may split every pair, but nothing makes a rare upset less a matter of chance.
        let least = (2.0 * logistic(strengths[a] - strengths[b]) - 1.0).abs();
        let information = variance / dispersion.max(least);
        for (own, other) in [(a, b), (b, a)] {
            precision[(own, own)] += information;
            precision[(own, other)] -= information;
        }
    }
    precision.cholesky().expect("the prior makes it positive definite")
}

/// How many times the binomial variance the results have.
fn dispersion(evidence: &[Evidence], strengths: &DVector<f64>, covariance: &DMatrix<f64>) -> f64 {
    let (mut by_pair, mut by_seed) = (Vec::new(), BTreeMap::<_, Cluster>::new());
    for each in evidence {
        let ([a, b], (residual, variance)) = (each.players, each.residual(strengths));
        by_pair.push(Cluster { player: a, residual, opponents: vec![(b, variance)] });
        for (player, opponent, residual) in [(a, b, residual), (b, a, -residual)] {
            let cluster = by_seed.entry((player, each.seed)).or_default();
            (cluster.player, cluster.residual) = (player, cluster.residual + residual);
            cluster.opponents.push((opponent, variance));
        }
    }
    let of_pairs = scatter(by_pair.iter(), covariance, 1.0);
    // With one seed, or one opponent on each, this would only repeat what the pairs show.
    let seeds = BTreeSet::from_iter(evidence.iter().map(|each| each.seed));
    if seeds.len() == 1 || by_seed.len() == 2 * by_pair.len() {
        return of_pairs;
    }
    scatter(by_seed.values(), covariance, of_pairs)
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
fn scatter<'a>(
    clusters: impl Iterator<Item = &'a Cluster>,
    covariance: &DMatrix<f64>,
    assumed: f64,
) -> f64 {
    let (mut found, mut expected, mut expected_squares) = (0.0, 0.0, 0.0);
    for Cluster { player, residual, opponents } in clusters {
        let variance: f64 = opponents.iter().map(|(_, variance)| variance).sum();
        let signed = || {
            opponents
                .iter()
                .map(|&(other, variance)| (other, -variance))
                .chain([(*player, variance)])
        };
        // The fit has already absorbed this much of the cluster's variance.
        let fitted: f64 = (signed())
            .flat_map(|(a, x)| signed().map(move |(b, y)| x * y * covariance[(a, b)]))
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
