//! Who plays whom, of those who wait for a rated match.

use std::time::Duration;

use tickpit_statistics::Rating;

/// By now a bot takes any opponent. With the time to open its arena, that is within a second.
const PATIENCE: Duration = Duration::from_millis(600);

/// Two who finish a match come back together. Once they have played from both seats, they wait this
/// long for another match to end, since a third would count for little.
const REMATCH_PATIENCE: Duration = Duration::from_secs(15);

/// A gap of this many Elo points between two settled ratings costs 1.
const CLOSE_ELO: f64 = 150.0;
const COST_OF_EACH_RECENT_MEETING: f64 = 0.5;
const COST_OF_A_REMATCH: f64 = 2.0;
/// It leaves the anchors to those who have nobody else.
const COST_OF_AN_ANCHOR: f64 = 1.0;

/// The cost that is taken at once. It grows without bound as the wait nears `PATIENCE`.
const FIRST_TOLERANCE: f64 = 0.5;

/// How far up and down the table an opponent is looked for, so that a long queue costs little.
const NEIGHBOURS: usize = 24;

pub(super) struct Candidate<'a> {
    pub name: &'a str,
    pub rating: Rating,
    pub waited: Duration,
    /// The latest first.
    pub recent_opponents: &'a [String],
}

impl Candidate<'_> {
    /// `None` while it would rather wait.
    fn cost_against(&self, other: &Self, are_others_playing: bool) -> Option<f64> {
        let in_a_row = |one: &Self, other: &Self| {
            one.recent_opponents.iter().take_while(|it| *it == other.name).count()
        };
        let rematches = in_a_row(self, other).min(in_a_row(other, self));
        if rematches >= 2 && are_others_playing && self.waited.max(other.waited) < REMATCH_PATIENCE
        {
            return None;
        }
        let (own, theirs) = (self.rating, other.rating);
        let reach = CLOSE_ELO.hypot(own.uncertainty.hypot(theirs.uncertainty));
        let meetings = self.recent_opponents.iter().filter(|it| *it == other.name).count();
        Some(
            (own.elo - theirs.elo).abs() / reach
                + COST_OF_EACH_RECENT_MEETING * meetings as f64
                + if rematches > 0 { COST_OF_A_REMATCH } else { 0.0 },
        )
    }

    fn tolerance(&self) -> f64 {
        FIRST_TOLERANCE / (1.0 - self.waited.div_duration_f64(PATIENCE)).max(0.0).powi(2)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Opponent {
    Waiting(usize),
    Anchor(usize),
}

/// Pairs by index, the most pressing first: who has run out of patience, and then whose rating is least sure.
pub(super) fn pair(
    waiting: &[Candidate<'_>],
    anchors: &[Candidate<'_>],
    are_others_playing: bool,
) -> Vec<(usize, Opponent)> {
    let mut by_rating = Vec::from_iter(0..waiting.len());
    by_rating.sort_by(|&a, &b| waiting[a].rating.elo.total_cmp(&waiting[b].rating.elo));
    let urgency = |place: &usize| {
        let Candidate { waited, rating, .. } = waiting[by_rating[*place]];
        if waited >= PATIENCE { (1, waited.as_millis()) } else { (0, rating.uncertainty as u128) }
    };
    let mut places = Vec::from_iter(0..waiting.len());
    places.sort_by_key(|place| std::cmp::Reverse(urgency(place)));
    let (mut is_taken, mut pairs) = (vec![false; waiting.len()], Vec::new());
    for place in places {
        let (index, own) = (by_rating[place], &waiting[by_rating[place]]);
        if is_taken[index] {
            continue;
        }
        let is_free = |other: &&usize| !is_taken[**other];
        let below = by_rating[..place].iter().rev().filter(is_free).take(NEIGHBOURS);
        let above = by_rating[place + 1..].iter().filter(is_free).take(NEIGHBOURS);
        let players = below.chain(above).filter_map(|&other| {
            Some((own.cost_against(&waiting[other], are_others_playing)?, Opponent::Waiting(other)))
        });
        let house_bots = anchors.iter().enumerate().filter_map(|(anchor, other)| {
            Some((COST_OF_AN_ANCHOR + own.cost_against(other, false)?, Opponent::Anchor(anchor)))
        });
        let best = players.chain(house_bots).min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, opponent)) = best.filter(|(cost, _)| *cost <= own.tolerance()) {
            is_taken[index] = true;
            if let Opponent::Waiting(other) = opponent {
                is_taken[other] = true;
            }
            pairs.push((index, opponent));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::{Opponent::*, *};

    fn bot<'a>(name: &'a str, elo: f64, waited_ms: u64, recent: &'a [String]) -> Candidate<'a> {
        let (rating, waited) =
            (Rating { elo, uncertainty: 30.0 }, Duration::from_millis(waited_ms));
        Candidate { name, rating, waited, recent_opponents: recent }
    }

    #[test]
    fn near_ratings_meet_at_once_and_far_ones_after_a_wait() {
        let field =
            |waited_ms| [1500.0, 1900.0, 1520.0, 700.0].map(|elo| bot("", elo, waited_ms, &[]));
        assert_eq!(pair(&field(0), &[], true), [(0, Waiting(2))]);
        assert_eq!(pair(&field(300), &[], true).len(), 1);
        assert_eq!(pair(&[bot("", 700.0, 600, &[]), bot("", 2900.0, 0, &[])], &[], true).len(), 1);
    }

    #[test]
    fn the_least_sure_rating_gets_the_only_opponent_unless_another_has_run_out_of_patience() {
        let mut field = [1500.0, 1505.0, 1600.0].map(|elo| bot("", elo, 0, &[]));
        field[2].rating.uncertainty = 300.0;
        assert_eq!(pair(&field, &[], true), [(2, Waiting(1))]);
        field[0].waited = PATIENCE;
        assert_eq!(pair(&field, &[], true), [(0, Waiting(1))]);
    }

    #[test]
    fn a_new_opponent_goes_before_a_nearer_one_that_was_just_met() {
        let [ada, bob] = ["ada", "bob"].map(|name| [name.to_owned()]);
        let field =
            [bot("ada", 1500.0, 600, &bob), bot("bob", 1500.0, 0, &ada), bot("cy", 1800.0, 0, &[])];
        assert_eq!(pair(&field, &[], true), [(0, Waiting(2))]);
    }

    #[test]
    fn a_third_match_in_a_row_waits_for_others_who_are_playing_or_goes_to_an_anchor() {
        let [ada, bob] = ["ada", "bob"].map(|name| [name.to_owned(), name.to_owned()]);
        let both =
            |waited_ms| [bot("ada", 1500.0, waited_ms, &bob), bot("bob", 1500.0, waited_ms, &ada)];
        let counts = [(600, false), (600, true), (15_000, true)]
            .map(|(ms, busy)| pair(&both(ms), &[], busy).len());
        assert_eq!(counts, [1, 0, 1]);
        let anchors = [bot("idle", 600.0, 0, &[]), bot("hunter", 1400.0, 0, &[])];
        assert_eq!(pair(&both(600), &anchors, true), [(0, Anchor(1)), (1, Anchor(1))]);
    }

    #[test]
    fn nobody_is_paired_twice_and_at_most_one_is_left_once_patience_has_run_out() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in (0..40).chain([501]) {
            let field = Vec::from_iter(
                (0..count).map(|_| bot("", 3000.0 * rng.f64(), rng.u64(600..900), &[])),
            );
            let index = |opponent| if let Waiting(index) = opponent { index } else { count };
            let mut paired = Vec::from_iter(
                pair(&field, &[], true).into_iter().flat_map(|(a, b)| [a, index(b)]),
            );
            assert_eq!(paired.len(), count / 2 * 2);
            paired.sort_unstable();
            assert!(paired.is_sorted_by(|a, b| a < b && *b < count));
        }
    }
}
